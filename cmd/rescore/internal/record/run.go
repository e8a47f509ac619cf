package record

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/process"
)

const (
	// skillVariable gives any other command the skill's folder.
	skillVariable = "RESCORE_SKILL"
	// Each run may cost money, so no more are started after this many in a row have failed.
	mostFailuresInARow = 5
	longestOutput      = 256 << 20
)

// Record makes the missing runs. It calls done with each one that is kept, one call at a time, and says how it ended.
func (p *Plan) Record(ctx context.Context, done func(run *Run, outcome string)) error {
	return process.Batch(ctx, p.options.Workers, len(p.Missing), mostFailuresInARow, func(i int) (func() bool, error) {
		run := p.Missing[i]
		outcome, err := p.record(ctx, run)
		if err != nil {
			return nil, fmt.Errorf("cannot record %s: %w", run.Path, err)
		}
		return func() bool {
			done(run, outcome)
			return run.Record.Failure() == ""
		}, nil
	})
}

// attempt is a run under way.
type attempt struct {
	*Run
	plan *Plan
	// work is the agent's folder, inside aside. Neither name tells the case or the arm.
	aside, work string
	launch      agents.Launch
	session     string
	// stdout and stderr hold what all the turns printed.
	stdout, stderr string
}

func (p *Plan) record(ctx context.Context, run *Run) (outcome string, err error) {
	// The run is put together in a hidden folder, and appears at once. Making that first shows that it can be kept.
	runs := filepath.Dir(p.Folder)
	if err := os.MkdirAll(runs, 0o777); err != nil {
		return "", err
	}
	stage, err := os.MkdirTemp(runs, ".recording-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)
	a := &attempt{Run: run, plan: p}
	if a.aside, a.work, err = agents.NewFolders(); err != nil {
		return "", err
	}
	if err = a.prepare(); err == nil {
		err = a.converse(ctx)
	}
	if err == nil {
		if outcome, err = a.save(context.WithoutCancel(ctx), filepath.Join(stage, "run")); err != nil {
			return "", fmt.Errorf("%w; what the agent did is still in %s", err, a.aside)
		}
	}
	_ = os.RemoveAll(a.aside) // A leftover in the temporary folder does no harm.
	return outcome, err
}

func (p *Plan) launch(arm *arm, work string) (agents.Launch, error) {
	if p.agent == nil {
		return agents.Launch{Args: p.command}, nil
	}
	return p.agent.Work(p.command, agents.Task{Folder: work, Skill: p.skill, Given: arm.hash != ""})
}

func (a *attempt) skillFolder() string {
	if a.plan.agent == nil {
		return filepath.Join(a.aside, "skills", a.plan.skill)
	}
	return filepath.Join(a.work, a.plan.agent.Skills, a.plan.skill)
}

func (a *attempt) prepare() (err error) {
	if a.launch, err = a.plan.launch(a.arm, a.work); err != nil {
		return err
	}
	return cmp.Or(writeFiles(a.work, a.task.files), writeFiles(a.skillFolder(), a.arm.files), a.launch.WriteFiles())
}

// converse sends the user's messages, each to a process of its own, until one fails.
func (a *attempt) converse(ctx context.Context) error {
	started, launch := time.Now(), a.launch
	for i, message := range a.task.messages {
		if i > 0 {
			launch.Args = a.plan.agent.Resume(a.launch.Args, a.session)
		}
		command := launch.Command(a.work, message)
		command.Env = slices.DeleteFunc(command.Env, func(setting string) bool { return strings.HasPrefix(setting, skillVariable+"=") })
		if a.plan.agent == nil && a.arm.hash != "" {
			command.Env = append(command.Env, skillVariable+"="+a.skillFolder())
		}
		stdout, stderr := process.Output{Limit: longestOutput}, process.Output{Limit: longestOutput}
		command.Stdout, command.Stderr = &stdout, &stderr
		end, err := process.Run(ctx, command, process.Limits{Timeout: a.plan.options.Timeout - time.Since(started), Gentle: true})
		if err != nil {
			return err
		}
		a.stdout, a.stderr = a.stdout+stdout.String(), a.stderr+stderr.String()
		a.session = cmp.Or(a.session, agents.Session(stdout.String()))
		// The turn is paid for, so these make a failed run, which is kept.
		fail := func(why string) { end.ExitCode, a.stderr = cmp.Or(end.ExitCode, 1), a.stderr+"\nrescore: "+why+"\n" }
		if isLast := i == len(a.task.messages)-1; stdout.Overflowed {
			fail(fmt.Sprintf("the command printed more than %d MiB", longestOutput>>20))
		} else if !isLast && a.session == "" && end.ExitCode == 0 {
			fail("the agent printed no session id, so the conversation cannot be continued")
		}
		r := &a.Record
		r.Messages, r.ExitCode, r.TimedOut = slices.Clone(a.task.messages[:i+1]), end.ExitCode, end.TimedOut
		r.Started, r.Seconds = started.UTC().Truncate(time.Second), float64(time.Since(started).Milliseconds())/1000
		if r.Failure() != "" {
			break
		}
	}
	return nil
}
