package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rescore/rescore/engine/observe/internal/batch"
	"github.com/rescore/rescore/engine/observe/internal/sandbox"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// JudgeOptions adjust [Store.RunJudges].
type JudgeOptions struct {
	// Command is a program and its arguments. It reads one prompt on its standard input, and prints the reply.
	Command []string
	// Timeout limits each request. The default is five minutes.
	Timeout time.Duration
	// Workers is how many requests are sent at once. The default is four.
	Workers int
	// Model is stored with each reply, as a record of who judged.
	Model string
	// Progress, if set, is called from RunJudges's goroutine. The total grows when replies lead rules to further requests.
	Progress func(done, total int)
}

// JudgeSummary counts distinct requests, not the runs that share them.
type JudgeSummary struct {
	// Stored replies are new, and Reused ones were in the store already.
	Stored, Reused int
	// Problems are the requests that were sent and gave no usable reply.
	Problems []ImportProblem
}

// Each request may cost money, so a command that fails this many times in a row is not tried again.
const mostFailuresInARow = 8

// RunJudges sends each request that has no reply to a command, and saves each reply as it arrives, until rules reach no
// new request. The summary holds with an error too.
func (s *Store) RunJudges(ctx context.Context, pass Pass, options JudgeOptions) (JudgeSummary, error) {
	if len(options.Command) == 0 {
		return JudgeSummary{}, errors.New("there is no command to send the requests to")
	}
	if _, err := exec.LookPath(options.Command[0]); err != nil {
		return JudgeSummary{}, fmt.Errorf("cannot run the command: %w; it runs with no shell, so give the program and each argument apart", err)
	}
	options.Timeout, options.Workers = cmp.Or(options.Timeout, 5*time.Minute), cmp.Or(max(options.Workers, 0), 4)
	a := &asker{store: s, options: options, sent: map[string]bool{}}
	err := a.askAll(ctx, pass)
	slices.SortFunc(a.summary.Problems, func(x, y ImportProblem) int { return cmp.Or(cmp.Compare(x.Judge, y.Judge), cmp.Compare(x.Run, y.Run)) })
	return a.summary, err
}

// asker is the state of one call of RunJudges.
type asker struct {
	store          *Store
	options        JudgeOptions
	sent           map[string]bool
	failuresInARow int
	summary        JudgeSummary
}

func (a *asker) askAll(ctx context.Context, pass Pass) error {
	for {
		seen, err := a.store.record(ctx, pass, nil)
		if err != nil {
			return err
		}
		missing := seen.missingJudges()
		a.summary.Reused = len(seen.judges) - len(missing) - a.summary.Stored
		if missing = slices.DeleteFunc(missing, func(request *rules.JudgeRequest) bool { return a.sent[request.Key] }); len(missing) == 0 {
			return nil
		}
		if err := a.askRound(ctx, missing); err != nil {
			return err
		}
	}
}

func (a *asker) askRound(ctx context.Context, requests []*rules.JudgeRequest) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	total := len(a.sent) + len(requests)
	replies := inParallel(ctx, a.options.Workers, requests, func(request *rules.JudgeRequest) (*reply, bool) {
		r := a.ask(ctx, request)
		return r, r.Err == nil || ctx.Err() == nil
	})
	unsaved := entries{}
	for r := range replies {
		if a.note(r, unsaved); a.failuresInARow == mostFailuresInARow {
			stop(fmt.Errorf("stopped after %d failures in a row; mend the command, and run this again to go on", mostFailuresInARow))
		}
		if a.options.Progress != nil {
			a.options.Progress(len(a.sent), total)
		}
		// Each save rewrites the file, so replies that are already waiting share one.
		if len(replies) > 0 {
			continue
		}
		if err := a.store.add(unsaved); err != nil {
			stop(err)
			continue
		}
		a.summary.Stored += len(unsaved)
		clear(unsaved)
	}
	return context.Cause(ctx)
}

func (a *asker) note(r *reply, unsaved entries) {
	a.sent[r.request.Key] = true
	if kind, message := fault(r); kind != "" {
		a.failuresInARow++
		a.summary.Problems = append(a.summary.Problems,
			ImportProblem{Kind: kind, ID: batch.ID(r.request.Key), Judge: r.request.Name, Run: r.request.Run, Message: message})
		return
	}
	a.failuresInARow = 0
	id := identity{judgeKind, r.request.Key}
	unsaved[id] = entry{identity: id, name: r.request.Name, run: r.request.Run, judge: r.Result, model: a.options.Model}
}

func (a *asker) ask(ctx context.Context, request *rules.JudgeRequest) *reply {
	const shownBytes = 300
	r := &reply{request: request}
	switch ended, err := sandbox.RunTrusted(ctx, a.options.Command, batch.Prompt(request), a.options.Timeout); {
	case err != nil:
		r.Err = batch.Failure(err.Error())
	case ended.TimedOut:
		r.Err = batch.Failure(fmt.Sprintf("the command gave no reply within %v; raise --timeout", a.options.Timeout))
	case ended.ExitCode != 0:
		said := cmp.Or(strings.TrimSpace(ended.Stderr), ended.Stdout)
		r.Err = batch.Failure(fmt.Sprintf("the command exited with %d: %s", ended.ExitCode, wording.Clip(wording.OneLine(said), shownBytes)))
	default:
		r.Result, r.Err = batch.ReadOutput(ended.Stdout)
	}
	return r
}
