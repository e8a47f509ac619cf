package learn

import (
	"context"
	"errors"
	"os"

	"github.com/rescore/rescore/internal/ask"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// Model answers questions, as [ask.Command] does.
type Model interface {
	Each(ctx context.Context, questions []string, use func(ask.Reply) (usable bool)) error
}

// inquiry is a question about some assertions of one case.
type inquiry struct {
	about    []*assertion
	question string
}

// Ask has the model propose a rule for each assertion, and sends those with a fault back once. It says what it is about to
// ask, and returns how many questions got no usable reply.
func (p *Plan) Ask(ctx context.Context, model Model, journal Journal, say func(format string, args ...any)) (unanswered int, err error) {
	if err := os.MkdirAll(string(journal), 0o777); err != nil { // No reply is paid for that cannot be saved.
		return 0, err
	}
	p.blinder = newBlinder(p.arms)
	var open []inquiry
	for _, t := range p.tasks {
		if about := t.open(); len(about) > 0 {
			open = append(open, inquiry{about, p.question(about)})
		}
	}
	for _, announcement := range []string{"Asking %s, one for each case. A reply with a mistake is sent back once.", "Asking %s more, about rules with a mistake."} {
		unsent := lists.Without(open, func(q inquiry) bool { _, saved := journal.reply(q.question); return saved })
		if reused := len(open) - len(unsent); reused > 0 {
			say("Reusing %s from %s.", wording.Count(reused, "saved answer"), journal)
		}
		say(announcement, wording.Count(len(unsent), "question"))
		if err := send(ctx, model, unsent, journal, say); err != nil {
			return 0, err
		}
		var again []inquiry
		for _, q := range open {
			if reply, saved := journal.reply(q.question); !saved {
				unanswered++
			} else if faulty := p.takeReply(q.about, reply); len(faulty) > 0 {
				again = append(again, inquiry{faulty, p.retry(faulty)})
			}
		}
		if len(again) == 0 {
			break
		}
		open = again
	}
	return unanswered, nil
}

// send saves each usable reply in the journal as it arrives.
func send(ctx context.Context, model Model, inquiries []inquiry, journal Journal, say func(string, ...any)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	return model.Each(ctx, lists.Map(inquiries, func(q inquiry) string { return q.question }), func(reply ask.Reply) bool {
		q := inquiries[reply.Index]
		if reply.Err == nil && !looksLikeRules(reply.Text) {
			reply.Err = errors.New("the reply holds no rules: " + clip(reply.Text))
		}
		if reply.Err != nil {
			say("case %s: %v", q.about[0].task.name, reply.Err)
		} else if err := journal.save(q.question, reply.Text); err != nil {
			stop(err)
		}
		return reply.Err == nil
	})
}
