// Package process runs a program so that nothing it started outlives it. Start with [Run].
package process

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"time"
)

// ExitTimedOut is the status of a program that was stopped at its time limit, as with timeout(1).
const ExitTimedOut = 124

// grace is how long a program gets to tidy up, and how long to wait for output from children that outlive it.
const grace = time.Second

// Limits say when and how a program is stopped.
type Limits struct {
	Timeout time.Duration
	// Gentle asks the program to end before it is killed. An agent then saves its log, and ends the tools that it started.
	Gentle bool
	// AwaitLaunch, if set, delays the clock until it returns.
	AwaitLaunch func()
}

// End is how a program ended.
type End struct {
	ExitCode int
	TimedOut bool
}

// Run runs a command to its end, its time limit or the end of ctx, and then kills whatever it started.
func Run(ctx context.Context, command *exec.Cmd, limits Limits) (End, error) {
	if err := ctx.Err(); err != nil {
		return End{}, err
	}
	command.WaitDelay = grace
	group, err := startGroup(command)
	if err != nil {
		return End{}, fmt.Errorf("cannot start the program: %w", err)
	}
	defer group.close()
	clock, ended := time.NewTimer(math.MaxInt64), make(chan error, 1)
	go func() {
		if limits.AwaitLaunch != nil {
			limits.AwaitLaunch()
		}
		clock.Reset(limits.Timeout)
		ended <- command.Wait()
	}()
	expired := false
	select {
	case err = <-ended:
	case <-ctx.Done():
		err = group.stop(ended, limits.Gentle)
	case <-clock.C:
		expired, err = true, group.stop(ended, limits.Gentle)
	}
	if ctx.Err() != nil {
		return End{}, ctx.Err()
	}
	if command.ProcessState == nil {
		return End{}, err
	}
	code, killed := exitStatus(command.ProcessState)
	mayBeStopped := killed || limits.Gentle // A program that is asked to end chooses its own status.
	if mayBeStopped && expired {
		return End{ExitTimedOut, true}, nil
	}
	return End{ExitCode: code}, nil
}

// stop ends the group, and waits for the end of its first program.
func (g *group) stop(ended <-chan error, gently bool) error {
	if gently {
		g.terminate()
		select {
		case err := <-ended:
			return err
		case <-time.After(grace):
		}
	}
	g.kill()
	return <-ended
}

// Output gathers what a program prints. It refuses more at its limit, so that a program cannot fill the memory.
type Output struct {
	Limit      int
	Overflowed bool
	text       strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	if o.text.Len()+len(data) > o.Limit {
		o.Overflowed = true
		return 0, errors.New("too much output")
	}
	return o.text.Write(data)
}

func (o *Output) String() string { return o.text.String() }
