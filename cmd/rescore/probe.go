package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/observations"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

func (a *app) probeCommand() *cobra.Command {
	var options observations.ProbeOptions
	command := &cobra.Command{
		Use:   "probe [PATH...]",
		Short: "Run the suite's probes in a sandbox, and record what they say",
		Long: `Run the suite's probes, which are programs that test what a run produced. Each runs in a sandbox that
holds the run's files, unless its result is already stored. rescore check then reads the stored results.

It exits with 0 when every result is stored, even if the programs failed.`,
		Example: `  rescore probe
  rescore probe runs/ --force
  rescore probe archive/ --prune`,
		RunE: func(command *cobra.Command, paths []string) error {
			return a.observe(paths, func(j *job) error { return a.probe(command.Context(), j, options) })
		},
	}
	a.archiveFlags(command)
	a.onlyFlag(command)
	flags := command.Flags()
	flags.BoolVar(&options.Force, "force", false, "run recorded probes again")
	flags.BoolVar(&options.Prune, "prune", false, "drop the stored results that no rule needs for these runs")
	flags.BoolVar(&options.NoSandbox, "no-sandbox", false, "run the recorded code with your own rights, and no sandbox")
	flags.IntVarP(&options.Workers, "jobs", "j", 0, "run `N` probes at once (default one for each core)")
	return command
}

// observe does some work on the store of observations, which scores the archive as often as that takes.
func (a *app) observe(paths []string, work func(*job) error) error {
	j, err := a.prepare(paths, true)
	if err != nil {
		return err
	}
	if slices.Contains(j.options.Paths, "-") {
		return errors.New("this command reads the recordings more than once, so it cannot take them from standard input; save them to a file")
	}
	j.options.Progress, j.isFiltered = nil, a.scoring.Where != "" || len(a.overrides.Only) > 0
	if err = work(j); err == nil {
		a.concludeReading(j.runs, j.problems)
	}
	return err
}

// pass is an [observations.Pass].
func (j *job) pass(ctx context.Context, stored rules.Observations) (complete bool, err error) {
	j.options.Observations = stored
	results, err := engine.Score(ctx, j.suite, j.options)
	if err != nil {
		return false, err
	}
	j.runs, j.problems = len(results.Runs), results.Problems
	return !j.isFiltered && j.runs > 0 && len(j.problems) == 0, nil
}

func (a *app) probe(ctx context.Context, j *job, options observations.ProbeOptions) error {
	options.Dir, options.Progress = j.suite.Dir, showProgress[int](a.progress, "probing")
	summary, err := j.store.RunProbes(ctx, j.pass, options)
	if err == nil || summary.Recorded > 0 {
		a.print("Recorded %s in %s (%d did not exit with 0), and reused %d.",
			wording.Count(summary.Recorded, "observation"), j.storePath, summary.Failed, summary.Reused)
	}
	if options.Prune && err == nil {
		a.print("Dropped %s.", wording.Count(summary.PrunedProbes, "stale probe outcome"))
	}
	if summary.PrunedJudges > 0 {
		a.print("Moved %s to %s.", wording.Count(summary.PrunedJudges, "stale judgement"), summary.PrunedFile)
	}
	if summary.KeptJudges > 0 {
		a.print("Kept %s that no rule reaches, since other replies are still missing.", wording.Count(summary.KeptJudges, "judgement"))
	}
	return err
}
