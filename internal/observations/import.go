package observations

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/observations/batch"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/textfile"
)

// Replies is a file of judges' replies, in any of the forms that answer [Store.ExportJudges].
type Replies struct {
	Name   string
	Reader io.Reader
}

// ImportOptions adjust [Store.ImportJudges].
type ImportOptions struct {
	// Model is who judged, stored with the replies that do not say.
	Model string
}

// ImportSummary tells what became of the replies.
type ImportSummary struct {
	// Imported replies were saved; Replaced of them took the place of another. Unchanged ones were in the store already.
	Imported  int
	Replaced  int
	Unchanged int
	// Problems lists the replies that were not taken, in the order read, and then the requests with none.
	Problems []ImportProblem
}

// ImportProblem is a reply that was not taken, or a request that has none. Its texts are untrusted.
type ImportProblem struct {
	// Kind is "missing", "errored", "unparsable", "out_of_scale", "conflicting" or "stale".
	Kind, Message string
	// Source and Line place a reply from a file.
	Source string
	Line   int
	// Judge and Run name the request, where it is known.
	Judge, Run string
}

// reply is what a judge said, and what is wrong with it. The problem has no Kind if nothing is.
type reply struct {
	batch.Reply
	problem ImportProblem
}

// answers reports whether the reply is a usable one to a request, and notes why not.
func (r *reply) answers(asked *request) bool {
	p, score, scale := &r.problem, r.Result.Score, asked.judge
	p.Judge, p.Run, p.Kind = asked.Name, asked.Run, ""
	switch {
	case errors.As(r.Err, new(batch.Failure)):
		p.Kind, p.Message = "errored", r.Err.Error()
	case r.Err != nil:
		p.Kind, p.Message = "unparsable", r.Err.Error()
	case score < scale.Low || score > scale.High:
		p.Kind, p.Message = "out_of_scale", fmt.Sprintf("the score %g is not from %g to %g", score, scale.Low, scale.High)
	}
	return p.Kind == ""
}

// ImportJudges saves each reply that answers a request which rules reach, in place of any stored one, and lists the rest.
func (s *Store) ImportJudges(ctx context.Context, pass Pass, files []Replies, options ImportOptions) (summary ImportSummary, err error) {
	replies, err := s.readReplies(files)
	if err != nil {
		return summary, err
	}
	byKey := lists.Index(replies, func(r *reply) string { return r.ID })
	before, session := s.entries(), s.newSession()
	err = session.fill(ctx, pass, judgeKind, true, func(_ context.Context, requests []*request, results chan<- *entry) error {
		for _, r := range requests {
			chosen, old := choose(r, byKey[r.Key]), before[r.identity()]
			if chosen == nil {
				continue
			}
			fresh := r.withJudge(chosen.Result, cmp.Or(chosen.Model, options.Model))
			if old != nil && old.judgeResult() == chosen.Result && cmp.Or(fresh.Model, old.Model) == old.Model {
				summary.Unchanged++
				continue
			} else if old != nil {
				summary.Replaced++
			}
			results <- fresh
		}
		return nil
	})
	summary.Imported = len(session.saved)
	for _, r := range replies {
		if r.problem.Kind != "" {
			summary.Problems = append(summary.Problems, r.problem)
		}
	}
	for _, r := range session.requests(judgeKind, false) {
		if byKey[r.Key] == nil {
			summary.Problems = append(summary.Problems,
				ImportProblem{Kind: "missing", Judge: r.Name, Run: r.Run, Message: "there is no reply to this request; `rescore judge export` writes it"})
		}
	}
	return summary, err
}

// readReplies marks every reply as stale, until a rule reaches its request.
func (s *Store) readReplies(files []Replies) (replies []*reply, err error) {
	for _, file := range files {
		text, err := io.ReadAll(textfile.NewReader(file.Reader))
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file.Name, err)
		}
		for _, record := range batch.Read(secrets.For(nil, s.RevealSecrets).Mask(string(text))) {
			problem := ImportProblem{Kind: "stale", Source: file.Name, Line: record.Line,
				Message: "no rule makes this request now: the recording or the prompt has changed, or its run was not read"}
			if record.ID == "" {
				problem.Kind, problem.Message = "unparsable", record.Err.Error()
			}
			replies = append(replies, &reply{record, problem})
		}
	}
	return replies, nil
}

// choose returns the reply to keep, if any. A bad one is no problem where another is good, as after a retry.
func choose(asked *request, replies []*reply) *reply {
	good := lists.Where(replies, func(r *reply) bool { return r.answers(asked) })
	if len(good) == 0 {
		return nil
	}
	if slices.ContainsFunc(good, func(r *reply) bool { return r.Result.Score != good[0].Result.Score }) {
		for _, r := range good {
			r.problem.Kind = "conflicting"
			r.problem.Message = fmt.Sprintf("it gives the score %g, and another reply to the same request does not; keep one", r.Result.Score)
		}
		return nil
	}
	for _, r := range replies {
		r.problem.Kind = ""
	}
	return good[0]
}
