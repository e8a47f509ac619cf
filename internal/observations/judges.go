package observations

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/rescore/rescore/internal/ask"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/observations/batch"
	"github.com/rescore/rescore/rules"
)

// ExportOptions adjust [Store.ExportJudges].
type ExportOptions struct {
	batch.Options
	// Force includes the requests that have a reply already.
	Force bool
}

// ExportJudges writes the requests that rules reach and the store has no reply to, each once, in order of judge and run.
func (s *Store) ExportJudges(ctx context.Context, pass Pass, w io.Writer, options ExportOptions) (count int, err error) {
	if err := options.Validate(); err != nil {
		return 0, err
	}
	session := s.newSession()
	if err := session.score(ctx, pass); err != nil {
		return 0, err
	}
	requests := lists.Map(session.requests(judgeKind, options.Force), func(r *request) *rules.JudgeRequest { return r.judge })
	if err := batch.Write(w, requests, options.Options); err != nil {
		return 0, fmt.Errorf("cannot write the requests: %w", err)
	}
	return len(requests), nil
}

// JudgeSummary counts distinct requests, not the runs that share them.
type JudgeSummary struct {
	// Stored replies are new, and Reused ones were in the store already.
	Stored, Reused int
	// Problems are the requests that were sent and gave no usable reply.
	Problems []ImportProblem
}

// RunJudges sends each request that has no reply to a command, and saves each reply as it arrives, until rules reach no
// new request. The model is stored with each reply, as a record of who judged. The summary holds with an error too.
func (s *Store) RunJudges(ctx context.Context, pass Pass, judge *ask.Command, model string) (JudgeSummary, error) {
	var problems []ImportProblem
	session := s.newSession()
	session.keepsToFirstRuns = true
	err := session.fill(ctx, pass, judgeKind, false, func(ctx context.Context, requests []*request, results chan<- *entry) error {
		if err := s.checkWritable(); err != nil {
			return err
		}
		questions := lists.Map(requests, func(r *request) string { return batch.Prompt(r.judge) })
		return judge.Each(ctx, questions, func(answer ask.Reply) (usable bool) {
			r, got := requests[answer.Index], &reply{}
			got.Result, got.Err = batch.FindVerdict(answer.Text)
			if answer.Err != nil {
				got.Err = batch.Failure(answer.Err.Error())
			}
			if usable = got.answers(r); usable {
				results <- r.withJudge(got.Result, model)
			} else {
				problems = append(problems, got.problem)
			}
			return usable
		})
	})
	slices.SortFunc(problems, func(a, b ImportProblem) int { return cmp.Or(cmp.Compare(a.Judge, b.Judge), cmp.Compare(a.Run, b.Run)) })
	return JudgeSummary{len(session.saved), session.reused(judgeKind), problems}, err
}
