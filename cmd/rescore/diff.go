package main

import (
	"bytes"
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

type diffFlags struct {
	input
	output
	findings int
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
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
			sides, err := a.diffSides(command.Context(), &f, [2]string(args), args[2:])
			if err != nil {
				return err
			}
			difference := analysis.Diff(sides[0], sides[1])
			return a.conclude(&f.output, difference.Outcome, func(w io.Writer, options reports.Options) error {
				options.Findings = f.findings
				return reports.Diff(w, difference, options)
			})
		},
	}
	findingsFlag(command, &f.findings)
	f.flags(command)
	f.archiveFlags(command)
	f.onlyFlag(command)
	return command
}

type sideKind int

const (
	archiveSide sideKind = iota
	suiteSide
	resultsSide
)

func kindOfSide(name string) sideKind {
	extension := strings.ToLower(filepath.Ext(name))
	if strings.HasPrefix(name, "builtin:") || extension == ".yaml" || extension == ".yml" || exists(filepath.Join(name, "rescore.yaml")) {
		return suiteSide
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return archiveSide
	}
	file, err := os.Open(name)
	if err != nil {
		return archiveSide // reading it as one reports the error
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(textfile.NewReader(file), 1<<20))
	switch listed := gjson.GetBytes(head, "rules"); {
	case bytes.Contains(head, []byte("<<<<<<<")) && bytes.Contains(head, []byte("\n\"rules\":[")):
		return resultsSide // loading it names the merge conflict
	case listed.Get("0.hash").Exists(), listed.Raw == "[]" && gjson.GetBytes(head, "version").Exists():
		return resultsSide
	case listed.IsArray():
		return suiteSide
	}
	return archiveSide
}

func (a *app) diffSides(ctx context.Context, f *diffFlags, names [2]string, paths []string) (sides [2]*engine.Results, err error) {
	kinds := [2]sideKind{kindOfSide(names[0]), kindOfSide(names[1])}
	if len(paths) > 0 && !slices.Contains(kinds[:], suiteSide) {
		return sides, errors.New("a PATH after OLD and NEW is only for comparing suites, and neither is one; a suite's name ends in .yaml")
	}
	var jobs [2]*job
	for i, name := range names {
		if kinds[i] == resultsSide {
			if err = (&job{inputs: names[:]}).protect(f.path); err == nil {
				sides[i], err = a.masked(engine.LoadSparse(name))
			}
		} else if jobs[i], err = a.sideJob(f, kinds[i], name, paths); err == nil {
			err = jobs[i].protect(f.path)
		}
		if err != nil {
			return sides, err
		}
	}
	if jobs[0] != nil && jobs[1] != nil {
		sides, err = a.scoreBoth(ctx, f, jobs)
	} else if i := slices.IndexFunc(jobs[:], func(j *job) bool { return j != nil }); i >= 0 {
		sides[i], err = a.score(ctx, jobs[i])
	}
	if err != nil {
		return sides, err
	}
	sides = [2]*engine.Results{f.override(sides[0]), f.override(sides[1])}
	if len(f.overrides.Only) > 0 && len(sides[0].Rules)+len(sides[1].Rules) == 0 {
		err = errors.New("neither side has a rule or group that --only names")
	}
	return sides, err
}

func (a *app) sideJob(f *diffFlags, kind sideKind, name string, paths []string) (*job, error) {
	in := f.input
	in.overrides.Only = nil // a rule may be on one side only
	if kind == archiveSide {
		return a.prepare(&in, []string{name}, true)
	}
	in.suites = []string{name}
	return a.prepare(&in, paths, true)
}

// scoreBoth lets a suite that was copied elsewhere, as by `git show`, use the other side's runs and observations.
func (a *app) scoreBoth(ctx context.Context, f *diffFlags, jobs [2]*job) ([2]*engine.Results, error) {
	bar := a.newProgress("scoring", true)
	defer bar.close()
	var options [2]engine.Options
	for i, j := range jobs {
		other := jobs[1-i]
		options[i] = j.options
		options[i].Progress = bar.update
		if ownRuns := slices.Equal(j.options.Paths, j.suite.Archive.Paths); ownRuns && !slices.ContainsFunc(j.options.Paths, isPath) {
			options[i].Paths = other.options.Paths
		}
		if !exists(f.storePath(j.suite)) {
			options[i].Observations = other.store
		}
	}
	return engine.ScoreBoth(ctx, [2]*rules.Suite{jobs[0].suite, jobs[1].suite}, options)
}
