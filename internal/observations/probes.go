package observations

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/observations/sandbox"
	"github.com/rescore/rescore/internal/process"
)

// ProbeOptions adjust [Store.RunProbes].
type ProbeOptions struct {
	// Force runs recorded probes again.
	Force bool
	// Prune drops the observations that no rule reaches.
	Prune bool
	// NoSandbox runs programs with the user's own rights.
	NoSandbox bool
	// Workers is how many probes run at once; the default is one for each core.
	Workers int
	// Dir is where a program such as .venv/bin/python is looked for: the suite's folder. The default is the working folder.
	Dir string
	// Progress, if set, is called for one probe at a time. The total grows when results lead rules to further probes.
	Progress func(done, total int)
}

// ProbeSummary counts distinct observations, not the runs that share them.
type ProbeSummary struct {
	// Recorded probes were run and saved. Of those, Failed did not exit with 0.
	Recorded int
	Failed   int
	// Reused probes were in the store already.
	Reused int
	// PrunedProbes were dropped, and PrunedJudges moved to PrunedFile.
	PrunedProbes int
	PrunedJudges int
	PrunedFile   string
	// KeptJudges are replies that no rule reached, spared because other replies are missing and may yet lead to them.
	KeptJudges int
}

// RunProbes runs and saves the probes that rules reach and the store lacks, until no new one appears.
// A probe that cannot be set up is not recorded: the others still run, and the error names each cause once.
// The summary holds with an error too, and what had finished when ctx ended is saved.
func (s *Store) RunProbes(ctx context.Context, pass Pass, options ProbeOptions) (ProbeSummary, error) {
	before, session := s.entries(), s.newSession()
	session.forgetsProbes = options.Force
	p := &prober{ProbeOptions: options, revealSecrets: s.RevealSecrets, faults: map[fault][]string{}}
	err := session.fill(ctx, pass, probeKind, false, p.run)
	summary := ProbeSummary{Recorded: len(session.saved), Reused: session.reused(probeKind)}
	for _, saved := range session.saved {
		if *saved.ExitCode != 0 {
			summary.Failed++
		}
	}
	if err = errors.Join(err, p.explainFaults()); err == nil && options.Prune {
		err = s.prune(before, session, &summary)
	}
	return summary, err
}

// prober is the state of one call of RunProbes.
type prober struct {
	ProbeOptions
	revealSecrets bool
	runner        *sandbox.Runner // made when the first probe is missing
	done          int
	faults        map[fault][]string // the runs of each
}

// fault is why a probe could not be set up. A missing interpreter stops every run alike.
type fault struct{ probe, cause string }

func (p *prober) run(ctx context.Context, requests []*request, results chan<- *entry) (err error) {
	if p.runner == nil {
		if p.runner, err = sandbox.New(ctx, sandbox.Options{Project: p.Dir, Unconfined: p.NoSandbox, RevealSecrets: p.revealSecrets}); err != nil {
			return err
		}
	}
	total := p.done + len(requests)
	p.report(total)
	return process.Batch(ctx, cmp.Or(max(p.Workers, 0), runtime.GOMAXPROCS(0)), len(requests), 0, func(i int) (func() bool, error) {
		r := requests[i]
		result, err := p.runner.Run(ctx, r.probe)
		if err != nil && ctx.Err() != nil {
			return nil, err
		}
		return func() bool {
			if err == nil {
				results <- r.withProbe(result)
			} else {
				cause := fault{r.Name, err.Error()}
				p.faults[cause] = append(p.faults[cause], r.Run)
			}
			p.done++
			p.report(total)
			return true
		}, nil
	})
}

func (p *prober) report(total int) {
	if p.Progress != nil {
		p.Progress(p.done, total)
	}
}

func (p *prober) explainFaults() error {
	var lines []string
	for fault, runs := range p.faults {
		named := fmt.Sprintf("%q", slices.Min(runs))
		if len(runs) > 1 {
			named += fmt.Sprintf(" and %d more", len(runs)-1)
		}
		lines = append(lines, fmt.Sprintf("probe %q was not recorded for run %s: %s", fault.probe, named, fault.cause))
	}
	return errors.Join(lists.Map(lists.SortedSet(lines), errors.New)...)
}
