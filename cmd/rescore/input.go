package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/record"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/observations"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

var errNoSuite = errors.New("there is no rescore.yaml here; write one with `rescore init PATH` or `rescore learn WORKSPACE`, name one with -r FILE, or try -r builtin:conversation")

// input is the flags that say which suite to load and which runs to score.
type input struct {
	suites       []string
	overrides    rules.Options
	scoring      engine.Options
	observations string
	results      []string
	// allVerdicts gives every run a verdict for every rule, also for the rules of other cases.
	allVerdicts bool
}

func (in *input) suiteFlags(command *cobra.Command) {
	command.Flags().StringArrayVarP(&in.suites, "rules", "r", nil, "the suite: a `FILE`, its folder or builtin:NAME; repeatable (default rescore.yaml)")
	in.skillFlag(command)
	_ = command.RegisterFlagCompletionFunc("rules", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if typed == "" || typed[0] != 'b' {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return rules.Packs(), cobra.ShellCompDirectiveDefault
	})
}

func (in *input) archiveFlags(command *cobra.Command) {
	in.suiteFlags(command)
	flags := command.Flags()
	in.layoutFlag(command)
	flags.StringVar(&in.overrides.Arms.Candidate, "candidate-arm", "", "the `ARM` under test (default with_skill, or a similar name)")
	flags.StringVar(&in.overrides.Arms.Baseline, "baseline-arm", "", "the `ARM` to compare with, whose failures do not count (default without_skill)")
	flags.StringVar(&in.scoring.Where, "where", "", "use only the runs for which `EXPR` is true, as in 'run.case == \"refund\"'")
	flags.StringVar(&in.scoring.Feedback, "feedback", "", "read reviewers' comments from a feedback.json `FILE`")
	flags.StringVar(&in.observations, "observations", "", "the `FILE` of stored probe results and judge replies (default observations.jsonl)")
}

func (in *input) skillFlag(command *cobra.Command) {
	command.Flags().StringVar(&in.overrides.Skill, "skill", "", "the `NAME` of the skill under test")
}

func (in *input) layoutFlag(command *cobra.Command) {
	command.Flags().StringVar(&in.overrides.Layout, "layout", "", "read case, arm and repeat from paths by a `PATTERN`, as in {arm}/{case}_run{repeat}.jsonl")
}

func (in *input) onlyFlag(command *cobra.Command) {
	command.Flags().StringSliceVar(&in.overrides.Only, "only", nil, "use only this `RULE` or group of rules; repeatable")
}

// resultFlags are for the commands that can also work from saved results.
func (in *input) resultFlags(command *cobra.Command) {
	in.archiveFlags(command)
	in.onlyFlag(command)
	command.Flags().StringArrayVar(&in.results, "results", nil, "use the results saved in `FILE` instead of the recordings; several are merged")
}

// loadSuite loads the suite that the flags name, or the one in the working folder. If there is neither and none is
// required, it returns a suite with no rules.
func (a *app) loadSuite(required bool) (*rules.Suite, error) {
	path, options := "", a.overrides
	if last := len(a.suites) - 1; last >= 0 {
		path, options.Include = a.suites[last], a.suites[:last]
	} else if exists(defaultSuite()) {
		path = "."
	} else if required {
		return nil, errNoSuite
	}
	suite, err := rules.Load(path, options)
	if err != nil {
		return nil, err
	}
	return suite, a.protect(nil, suite.Files...)
}

// defaultSuite is the suite's file in the working folder, which may be yet to be written.
func defaultSuite() string {
	if !exists("rescore.yaml") && exists("rescore.yml") {
		return "rescore.yml"
	}
	return "rescore.yaml"
}

// suiteFlag names a suite in a command that is suggested to the user, unless it is the default.
func suiteFlag(flag, path string) string {
	if path == defaultSuite() {
		return ""
	}
	return " " + flag + " " + agents.Quote(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// job is a suite with the options for scoring it.
type job struct {
	suite     *rules.Suite
	store     *observations.Store
	storePath string
	options   engine.Options
	// isFiltered is set where the user left out some runs or rules.
	isFiltered bool
	// runs and problems are those of the last pass over the recordings.
	runs     int
	problems []transcripts.Problem
}

func (a *app) prepare(paths []string, suiteRequired bool) (*job, error) {
	suite, err := a.loadSuite(suiteRequired)
	if err != nil {
		return nil, err
	}
	if slices.Contains(paths, "") {
		return nil, errors.New("a PATH is empty, as an unset variable would leave it; for the working folder, give a dot")
	}
	if len(paths) == 0 {
		if paths = suite.Archive.Paths; record.IsAwaited(suite) {
			return nil, fmt.Errorf("%s: no such file or folder; to make the runs: rescore record -- claude", paths[0])
		}
	}
	j := &job{suite: suite, storePath: cmp.Or(a.observations, filepath.Join(suite.Dir, "observations.jsonl")), options: a.scoring}
	if j.store, err = observations.Open(j.storePath); err != nil {
		return nil, err
	}
	j.options.Paths, j.options.Stdin, j.options.Observations, j.options.Sparse = paths, os.Stdin, j.store, !a.allVerdicts
	j.options.RevealSecrets, j.store.RevealSecrets = a.revealSecrets, a.revealSecrets
	j.options.Progress = showProgress[int64](a.progress, "scoring")
	return j, a.protect(paths, j.storePath, a.scoring.Feedback)
}

// walk is [engine.Walk] for a job, and counts its runs. Work returns nil for a run that is to be left out.
func walk[T any](ctx context.Context, j *job, work func(*transcripts.Run) *T, emit func(*T) error) error {
	summary, err := engine.Walk(ctx, j.suite, j.options, work, func(value *T) error {
		if value == nil {
			return nil
		}
		j.runs++
		return emit(value)
	})
	j.problems = summary.Problems
	return err
}

// score scores the paths, or loads what --results names.
func (a *app) score(ctx context.Context, paths []string, suiteRequired bool) (*engine.Results, error) {
	if len(a.results) > 0 {
		return a.loadResults(paths)
	}
	j, err := a.prepare(paths, suiteRequired)
	if err != nil {
		return nil, err
	}
	return engine.Score(ctx, j.suite, j.options)
}

func (a *app) loadResults(paths []string) (*engine.Results, error) {
	if len(paths) > 0 {
		return nil, fmt.Errorf("--results is used instead of the recordings, so %s would not be read; give each file its own --results", paths[0])
	}
	if len(a.suites) > 0 || cmp.Or(a.overrides.Layout, a.scoring.Where, a.scoring.Feedback, a.observations) != "" || a.scoring.Shard.Count > 0 {
		return nil, errors.New("--rules, --layout, --where, --feedback, --observations and --shard need the recordings, so they cannot be used with --results")
	}
	results, err := a.loadSaved(a.results...)
	if err := cmp.Or(a.protect(nil, append(a.results, defaultSuite())...), err); err != nil {
		return nil, err
	}
	for _, name := range a.overrides.Only {
		if !slices.ContainsFunc(results.Rules, func(rule rules.Rule) bool { return rule.Name == name || rule.Group == name }) {
			return nil, fmt.Errorf("the results have no rule or group %s", name)
		}
	}
	return a.override(results), nil
}

// loadSaved hides the credentials in results, which may have been saved with them.
func (a *app) loadSaved(paths ...string) (*engine.Results, error) {
	load := engine.LoadSparse
	if a.allVerdicts {
		load = engine.Load
	}
	results, err := load(paths...)
	if err == nil && !a.revealSecrets {
		results.MaskSecrets()
	}
	return results, err
}

// override applies to saved results the flags that need no scoring.
func (in *input) override(results *engine.Results) *engine.Results {
	results.Skill = cmp.Or(in.overrides.Skill, results.Skill)
	results.Arms.Candidate = cmp.Or(in.overrides.Arms.Candidate, results.Arms.Candidate)
	results.Arms.Baseline = cmp.Or(in.overrides.Arms.Baseline, results.Arms.Baseline)
	if len(in.overrides.Only) > 0 {
		return results.Only(in.overrides.Only)
	}
	return results
}
