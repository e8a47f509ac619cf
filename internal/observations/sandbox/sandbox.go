// Package sandbox runs a probe's program in a fresh folder, confined by bubblewrap. Start with [Runner.Run].
//
// plan.go works out which of the host's programs a probe needs, stage.go writes its files, and bubblewrap.go confines it.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/rescore/rescore/internal/process"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/rules"
)

const (
	// workFolder is the program's working folder, the same on every machine so that tracebacks are too.
	workFolder = "/probe"

	memoryLimit = 2 << 30   // bytes of private memory, for each process
	diskLimit   = 512 << 20 // bytes, for each writable folder
	outputLimit = 64 << 10  // bytes kept, for each stream

	exitNotFound = 127 // as in the shell
)

// Options say how probes are run.
type Options struct {
	// Project is where a virtual environment that is named by a relative path is looked for.
	Project string
	// Unconfined programs get a fresh folder, a clean environment and the limits on time and output, and are otherwise free.
	Unconfined bool
	// RevealSecrets leaves credentials in the output.
	RevealSecrets bool
}

// Runner runs probes. It is safe for concurrent use.
type Runner struct {
	Options
	jail  bubblewrap
	tools sync.Map // a program's name to its func() (*tool, error), so that each is looked for once
}

// New returns a Runner, or explains why this machine cannot confine its programs.
func New(ctx context.Context, options Options) (*Runner, error) {
	removeAbandonedStages()
	options.Project = subpath.Real(options.Project)
	r := &Runner{Options: options}
	if options.Unconfined {
		return r, nil
	} else if err := r.confine(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("no sandbox: %w\n"+
			"Probes run code that a model wrote. --no-sandbox runs it with your own rights, files and network: "+
			"use it only for code you trust, or inside a disposable container", err))
	}
	return r, nil
}

// Run reports how the request's program ended. An error means that it had no fair chance to run, and says nothing about the code.
func (r *Runner) Run(ctx context.Context, request *rules.ProbeRequest) (rules.ProbeResult, error) {
	plan, err := r.plan(ctx, request)
	if errors.Is(err, errNotProduced) {
		return rules.ProbeResult{ExitCode: exitNotFound, Stderr: request.Args[0] + ": " + err.Error() + "\n"}, nil
	}
	if err != nil {
		return rules.ProbeResult{}, err
	}
	folder, err := os.MkdirTemp("", stagePrefix)
	if err != nil {
		return rules.ProbeResult{}, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	stage := stage(subpath.Real(folder))
	defer stage.remove()
	if err := stage.fill(request.Files); err != nil {
		return rules.ProbeResult{}, err
	}

	var result rules.ProbeResult
	if !r.Unconfined {
		result, err = r.jail.run(ctx, plan, stage, request.Timeout)
	} else {
		command := exec.Command(plan.args[0], plan.args[1:]...)
		command.Dir = stage.files()
		command.Env = plan.environment(stage.home(), os.Getenv("PATH"))
		result, err = supervise(ctx, command, process.Limits{Timeout: request.Timeout})
	}
	if err = cmp.Or(err, plan.excuse(result)); err != nil {
		return rules.ProbeResult{}, err
	}
	return forTheStore(withoutMachinePaths(result, plan, stage), request, r.RevealSecrets), nil
}
