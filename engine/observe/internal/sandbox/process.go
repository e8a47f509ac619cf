package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rescore/rescore/rules"
)

// pipeGrace is how long to wait for output from children that outlive an unconfined program.
const pipeGrace = time.Second

// RunTrusted runs the user's own command outside any sandbox, in this process's folder and environment, with a text as its input.
func RunTrusted(ctx context.Context, args []string, input string, timeout time.Duration) (rules.ProbeResult, error) {
	command := exec.Command(args[0], args[1:]...)
	command.Stdin = strings.NewReader(input)
	return supervise(ctx, command, timeout, nil)
}

// supervise runs a command to its end, its time limit or the end of ctx, and then kills whatever it started.
// The clock starts once awaitLaunch, if given, returns.
func supervise(ctx context.Context, command *exec.Cmd, timeout time.Duration, awaitLaunch func()) (rules.ProbeResult, error) {
	var stdout, stderr capture
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = pipeGrace
	group, err := startGroup(command)
	if err != nil {
		return rules.ProbeResult{}, fmt.Errorf("cannot start the program: %w", err)
	}
	defer group.close()
	defer context.AfterFunc(ctx, group.kill)()
	if awaitLaunch != nil {
		awaitLaunch()
	}
	var expired atomic.Bool
	timer := time.AfterFunc(timeout, func() {
		expired.Store(true)
		group.kill()
	})
	defer timer.Stop()

	err = command.Wait()
	if ctx.Err() != nil {
		return rules.ProbeResult{}, ctx.Err()
	}
	if command.ProcessState == nil {
		return rules.ProbeResult{}, err
	}
	code, killed := exitStatus(command.ProcessState)
	result := rules.ProbeResult{ExitCode: code, Stdout: stdout.String(), Stderr: stderr.String(), Truncated: stdout.cut() || stderr.cut()}
	if killed && expired.Load() {
		result.ExitCode, result.TimedOut = exitTimedOut, true
	}
	return result, nil
}
