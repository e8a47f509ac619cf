package engine

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Score scores every run of an archive against a suite. What cannot be read goes into the results' problems;
// the error is for paths that lead nowhere, a bad expression or a cancelled context.
func Score(ctx context.Context, suite *rules.Suite, options Options) (*Results, error) {
	results := new(Results)
	if err := scoreTogether(ctx, []*rules.Suite{suite}, []Options{options}, results); err != nil {
		return nil, err
	}
	return results, nil
}

// ScoreBoth is Score for two suites. Where they read the same recordings in the same way, it reads them once.
// Each suite has its own options, and where both are read at once the second's Where selects the runs.
func ScoreBoth(ctx context.Context, suites [2]*rules.Suite, options [2]Options) (both [2]*Results, err error) {
	a, b := options[0].forArchive(suites[0]), options[1].forArchive(suites[1])
	if reflect.DeepEqual([]any{a.Paths, a.Layout, a.Fields, a.Roles}, []any{b.Paths, b.Layout, b.Fields, b.Roles}) {
		both = [2]*Results{{}, {}}
		return both, scoreTogether(ctx, suites[:], options[:], both[:]...)
	}
	for i := 0; i < len(both) && err == nil; i++ {
		both[i], err = Score(ctx, suites[i], options[i])
	}
	return both, err
}

// scoreTogether fills in the results of each suite, in one pass over the runs that the last one selects.
func scoreTogether(ctx context.Context, suites []*rules.Suite, options []Options, all ...*Results) error {
	for i, results := range all {
		if err := results.begin(suites[i], &options[i]); err != nil {
			return err
		}
	}
	var scored [][]*Run // Runs are gathered by pointer, so that growing the list does not copy them again and again.
	tools, last := nameSet{names: map[string]bool{}}, len(suites)-1
	summary, err := walkUnpriced(ctx, suites[last], options[last], func(recording *transcripts.Run) (runs []*Run) {
		tools.add(recording.Calls.Value)
		for i, suite := range suites {
			runs = append(runs, ScoreRun(suite, recording, &options[i]))
		}
		return runs
	}, func(runs []*Run) error {
		scored = append(scored, runs)
		return nil
	})
	for i, results := range all {
		results.Problems, results.Runs = append([]transcripts.Problem{}, summary.Problems...), make([]Run, len(scored))
		results.PassedOver, results.Reviews, results.Tools = summary.PassedOver, summary.Reviews, slices.Sorted(maps.Keys(tools.names))
		for n, runs := range scored {
			if results.Runs[n] = *runs[i]; runs[i].bug != "" {
				results.Problems = append(results.Problems, transcripts.Problem{Position: runs[i].Position, Message: runs[i].bug})
			}
		}
		sortProblems(results.Problems)
		if !options[i].RevealSecrets {
			results.maskAllButRuns()
		}
		results.settle()
	}
	return err
}

// begin notes how the runs are about to be scored.
func (r *Results) begin(suite *rules.Suite, options *Options) (err error) {
	*r = Results{
		Version: formatVersion, Skill: suite.Skill, Arms: suite.Arms, Where: options.Where, Shard: options.Shard,
		Rules: append([]rules.Rule{}, suite.Rules...), Cases: suite.Cases, Sparse: options.Sparse,
	}
	if suite.SkillPath == "" {
		return nil
	}
	if r.SkillHash, err = skillfolder.Walk(suite.SkillPath, suite, options.Paths, nil); err != nil {
		return fmt.Errorf("cannot read the suite's skill_path: %w", err)
	}
	return nil
}

// nameSet gathers the names of tools from runs that are scored at once.
type nameSet struct {
	mutex sync.Mutex
	names map[string]bool
}

func (s *nameSet) add(calls []transcripts.Call) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i := range calls {
		if name := calls[i].Name; !s.names[name] {
			s.names[strings.Clone(name)] = true
		}
	}
}
