package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts/archive"
)

var errStdinInSuite = errors.New("a suite cannot refer to standard input; save the recording to a file")

func (a *app) initCommand() *cobra.Command {
	var path string
	var listFiles bool
	command := &cobra.Command{
		Use:   "init [PATH...]",
		Short: "Write a starter suite for a skill, or for some recordings",
		Long: `Write a short suite to start from. It overwrites nothing. Without a PATH it looks in the working folder.

Given a skill's folder, it finds its evals.json and trigger queries, and the suite is ready for rescore record.
For runs that are kept inside it, name their folder. Given recordings, it says what is in them, and the suite
runs on them at once.

With --files it writes no suite. It lists each file with what it was taken for and the run that it belongs to,
and reads the files as ./rescore.yaml says, if there is one.`,
		Example: `  rescore init my-skill/
  rescore init runs/
  rescore init my-skill-workspace/ --files
  rescore init runs/ --layout '{arm}/{case}_run{repeat}.jsonl' -o evals/rescore.yaml`,
		RunE: func(command *cobra.Command, paths []string) error {
			if listFiles {
				return a.listFiles(command.Context(), paths)
			}
			return a.init(command.Context(), paths, path)
		},
	}
	a.layoutFlag(command)
	a.skillFlag(command)
	command.Flags().StringVarP(&path, "output", "o", defaultSuite(), "the suite `FILE` to write")
	command.Flags().BoolVar(&listFiles, "files", false, "list each file with what it was taken for, and write no suite")
	command.MarkFlagsMutuallyExclusive("files", "output")
	return command
}

func (a *app) init(ctx context.Context, paths []string, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and init overwrites nothing; name another file with -o", path)
	}
	if slices.Contains(paths, "-") {
		return errStdinInSuite
	}
	isNamed := len(paths) > 0
	if !isNamed {
		paths = []string{"."}
	}
	skill, isSkill := skillAt(paths)
	suite, err := rules.Load("", a.overrides)
	if err != nil {
		return err
	}
	survey, err := engine.TakeSurvey(ctx, suite, engine.Options{Paths: paths, Progress: showProgress[int64](a.progress, "reading")})
	if err != nil {
		return err
	}
	// A skill may hold examples that read like recordings. Only runs with labels show that it was evaluated.
	earlier := slices.DeleteFunc(survey.Results.All(), (*engine.Run).Unlabelled)
	wantsRuns := len(earlier) > 0 && (!isNamed || a.overrides.Layout != "")
	if isSkill && !wantsRuns {
		err := a.initSkill(skill, path)
		if err == nil && len(earlier) > 0 {
			a.print("The suite leaves out %s inside the skill, such as %s. To check those, give init their own folder, with -o.",
				wording.Count(len(earlier), "earlier run"), earlier[0].ID)
		}
		return err
	}
	if len(survey.Results.Runs) == 0 {
		a.concludeReading(0, survey.Results.Problems)
		return nil
	}
	runs := lists.Map(paths, func(runs string) string { return subpath.AsIn(path, runs) })
	if err := engine.WriteFile(path, func(w io.Writer) error { return reports.Starter(w, survey, runs, a.overrides.Layout) }); err != nil {
		return err
	}
	err = conclude(a, reports.Survey, survey, analysis.Outcome{})
	a.print("\nWrote %s. Next: rescore check%s", path, suiteFlag("-r", path))
	if survey.Recorded["grades"] > 0 {
		a.print("These runs were graded. To turn their assertions into rules: %s", learnMore(path))
	}
	if survey.Results.PassedOver > 0 || len(survey.Results.Problems) > 0 {
		a.print("To see what each file was taken for, run this again with --files.")
	}
	if isSkill {
		a.print("To record new runs of the skill instead, delete the suite and run: rescore init %s", agents.Quote(skill))
	}
	return err
}

func learnMore(suite string) string {
	return "rescore learn --update" + suiteFlag("-o", suite) + " -- claude -p"
}

// listFiles shows what each file under the paths was taken for.
func (a *app) listFiles(ctx context.Context, paths []string) error {
	suite, err := a.loadSuite(false)
	if err != nil {
		return err
	}
	if len(paths) == 0 && len(suite.Archive.Paths) == 0 {
		paths = []string{"."}
	}
	var files []archive.File
	suite.Archive.Account = func(file archive.File) { files = append(files, file) }
	results, err := engine.Score(ctx, suite, engine.Options{Paths: paths, Sparse: true, Progress: showProgress[int64](a.progress, "reading")})
	if err != nil {
		return err
	}
	err = a.write(func(w io.Writer, options reports.Options) error { return reports.Files(w, results, files, options) })
	a.concludeReading(len(results.Runs), results.Problems)
	return err
}
