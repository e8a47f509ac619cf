// Command rescore scores recorded agent runs against declarative rules, without calling a model.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/reports"
	"github.com/rescore/rescore/rules"
)

const (
	exitInterrupted = 130
	// An interrupted command gets this long to save what is finished. One that is waiting for input never returns.
	interruptGrace = 2 * time.Second
)

// version is set by release builds, with -ldflags "-X main.version=…".
var version string

// app is the streams and the exit status of one invocation.
type app struct {
	stdin          io.Reader
	stdout, stderr *os.File
	exit           analysis.Exit
}

func main() {
	tuneGarbageCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second interrupt ends the process at once
		time.Sleep(interruptGrace)
		os.Exit(exitInterrupted)
	})
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	err := a.root().ExecuteContext(ctx)
	if ctx.Err() != nil {
		a.say("rescore: interrupted")
		os.Exit(exitInterrupted)
	}
	if err != nil {
		a.fail(err)
	}
	os.Exit(int(a.exit))
}

// say writes a line to standard error. Its text may come from a recording.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, reports.Sanitize(fmt.Sprintf(format, args...)))
}

// print is say for standard output.
func (a *app) print(format string, args ...any) {
	fmt.Fprintln(a.stdout, reports.Sanitize(fmt.Sprintf(format, args...)))
}

func (a *app) fail(err error) {
	a.exit = analysis.NotJudged
	if mistakes, ok := errors.AsType[rules.Mistakes](err); ok {
		a.say("%v\nrescore: %s, so nothing was judged", mistakes, wording.Count(len(mistakes), "mistake"))
	} else {
		a.say("rescore: %v", err)
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "rescore",
		Short: "Score recorded agent runs against declarative rules, without calling a model",
		Long: `rescore scores recorded agent runs against declarative rules. It never calls a model, so
re-scoring after a rule change is free, and CI needs no API key.

Exit status:
  0  everything held
  1  a rule failed, a threshold was missed or something regressed
  2  nothing could be judged: usage, a bad suite, no runs, or no rule applied
  3  nothing failed, but a recording is damaged or a gating rule is unknown`,
		Example: `  rescore check -r builtin:conversation ~/.claude/projects/my-project
  rescore init runs/ && rescore check
  rescore query 'tokens.total' runs/`,
		Version: buildVersion(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(a.initCommand(), a.learnCommand(), a.checkCommand(), a.showCommand(), a.queryCommand(), a.testCommand(), a.diffCommand(),
		a.agreeCommand(), a.compareCommand(), a.triggerCommand(), a.auditCommand(), a.probeCommand(), a.judgeCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
