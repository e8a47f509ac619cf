package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW [PATH...]",
		Short: "Show what changed between two suites, sets of runs or saved results",
		Long: `Show which verdicts changed, and why. It exits with 1 only if something got worse.

OLD and NEW can each be:
  a suite (.yaml)     which is checked on PATH, or on the runs that it names
  a folder of runs    which is checked against rescore.yaml, or --rules
  saved results       from rescore check --save`,
		Example: `  rescore diff old.yaml rescore.yaml runs/
  rescore diff archive/iteration-1 archive/iteration-2
  rescore diff baseline.json rescore.yaml`,
		Args: needs(2, "two things to compare, OLD and NEW"),
		RunE: func(command *cobra.Command, args []string) error {
			return a.diff(command.Context(), args[:2], args[2:])
		},
	}
	findingsFlag(command, &a.report.Findings)
	a.reportFlags(command)
	a.archiveFlags(command)
	a.onlyFlag(command)
	return command
}

func (a *app) diff(ctx context.Context, names, paths []string) (err error) {
	if len(paths) > 0 && !slices.ContainsFunc(names, isSuite) {
		return errors.New("a PATH after OLD and NEW is only for comparing suites, and neither is one; a suite's name ends in .yaml")
	}
	var sides [2]*engine.Results
	var jobs [2]*job
	for i, name := range names {
		side := *a
		side.overrides.Only = nil // a rule may be on one side only
		switch {
		case isSuite(name):
			side.suites = []string{name}
			jobs[i], err = side.prepare(paths, true)
		case isResults(name):
			sides[i], err = a.loadSaved(name)
		default:
			jobs[i], err = side.prepare([]string{name}, true)
		}
		if err = cmp.Or(a.protect(nil, name), err); err != nil {
			return err
		}
	}
	if jobs[0] != nil && jobs[1] != nil {
		sides, err = engine.ScoreBoth(ctx, [2]*rules.Suite{jobs[0].suite, jobs[1].suite}, [2]engine.Options{jobs[0].beside(jobs[1]), jobs[1].beside(jobs[0])})
	} else if i := slices.IndexFunc(jobs[:], func(j *job) bool { return j != nil }); i >= 0 {
		sides[i], err = engine.Score(ctx, jobs[i].suite, jobs[i].options)
	}
	if err != nil {
		return err
	}
	before, after := a.override(sides[0]), a.override(sides[1])
	if len(a.overrides.Only) > 0 && len(before.Rules)+len(after.Rules) == 0 {
		return errors.New("neither side has a rule or group that --only names")
	}
	difference := analysis.Diff(before, after)
	return conclude(a, reports.Diff, difference, difference.Outcome)
}

// beside lets a suite that was copied elsewhere, as by `git show`, use the other side's runs and observations.
func (j *job) beside(other *job) engine.Options {
	options := j.options
	if ownRuns := slices.Equal(options.Paths, j.suite.Archive.Paths); ownRuns && !slices.ContainsFunc(options.Paths, isPath) {
		options.Paths = other.options.Paths
	}
	if !exists(j.storePath) {
		options.Observations = other.store
	}
	return options
}

// isSuite goes by the name, except for JSON, where a suite and results both have a list of rules.
func isSuite(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	byName := strings.HasPrefix(name, "builtin:") || extension == ".yaml" || extension == ".yml" || exists(filepath.Join(name, "rescore.yaml"))
	return byName || gjson.Get(startOf(name), "rules").IsArray() && !isResults(name)
}

func isResults(name string) bool {
	start := startOf(name)
	listed := gjson.Get(start, "rules")
	hasConflict := strings.Contains(start, "<<<<<<<") && strings.Contains(start, "\n\"rules\":[") // Loading it names the conflict.
	return hasConflict || listed.Get("0.hash").Exists() || listed.Raw == "[]" && gjson.Get(start, "version").Exists()
}

// startOf returns "" for what is no plain file, or cannot be read. Reading that as a recording reports the error.
func startOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, _ := os.Open(path)
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(textfile.NewReader(file), 1<<20))
	return string(start)
}
