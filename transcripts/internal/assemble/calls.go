package assemble

import (
	"cmp"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Call is a call of a run that is being built. Until Finish, a reader may correct it from a later record.
type Call struct {
	transcripts.Call
	// Withdrawn leaves the call out of the run.
	Withdrawn bool
	// Explained is set for a script whose log has a call for each thing that it did, or says that it lacks one.
	Explained bool
	meaning

	id    string
	round int
	// shadowed is an earlier unanswered call with the same id.
	shadowed *Call
}

// Result is what a tool returned.
type Result struct {
	Output transcripts.Text
	Failed bool
	// OutcomeUnknown and OutputUnknown are those of the call.
	OutcomeUnknown, OutputUnknown bool
	// Answer is what the human chose, where a structured question's result sets that apart from its output.
	Answer string
	// Skipped is set for a structured question that the human did not answer, so that its result starts no turn.
	Skipped bool
}

// Call adds a use of a tool. The arguments are an object, or a string that should hold one.
func (b *Builder) Call(id, name string, args jsonindex.Value) {
	if b.overflowed {
		return
	}
	c := b.newCall()
	c.id, c.round, c.Subagent, c.Position = id, b.round, b.Subagent, b.At
	b.describe(c, name, args)
	// A call may be logged again. Some producers give every call the same id, so it must be the same in all else too.
	if first := b.unanswered[id]; first != nil && first.round == b.round && !first.Answered && c.isLike(first) {
		b.batch = append(b.batch, first)
		return
	}
	b.add(callEvent, "", c)
	if b.draining {
		b.batch, b.draining = b.batch[:0], false
	}
	b.batch = append(b.batch, c)
	if result, ok := b.early[id]; ok {
		delete(b.early, id)
		b.answer(c, result)
	} else if id != "" {
		if b.unanswered == nil {
			b.unanswered = map[string]*Call{}
		}
		c.shadowed, b.unanswered[id] = b.unanswered[id], c
	}
}

func (b *Builder) newCall() *Call {
	if len(b.calls) == cap(b.calls) {
		const smallestBlock, largestBlock = 4, 64
		b.calls = make([]Call, 0, min(max(2*cap(b.calls), smallestBlock), largestBlock))
	}
	b.calls = b.calls[:len(b.calls)+1]
	return &b.calls[len(b.calls)-1]
}

// Restate is Call for streams that give a call again as it goes on. It keeps its place, and takes the latest arguments.
func (b *Builder) Restate(id, name string, args jsonindex.Value) {
	if c := b.unanswered[id]; c != nil && c.round == b.round {
		b.describe(c, name, args)
		b.batch = append(b.batch, c)
	} else {
		b.Call(id, name, args)
	}
}

func (c *Call) isLike(other *Call) bool {
	return c.Name == other.Name && c.Subagent == other.Subagent && c.Args.Raw() == other.Args.Raw()
}

// Latest returns the call that was just added. Where there is none, it returns one that is of no run.
func (b *Builder) Latest() *Call {
	if len(b.batch) == 0 {
		return &Call{}
	}
	return b.batch[len(b.batch)-1]
}

// Settle answers the call that was just added, for formats that keep a call and its result together.
func (b *Builder) Settle(result Result) { b.answer(b.Latest(), result) }

// Result answers the latest unanswered call with this id or, with no id, the first of the last batch of calls.
// It returns the kind of that call, which is empty if there is none.
func (b *Builder) Result(id string, result Result) transcripts.Kind {
	c := b.unanswered[id]
	switch {
	case c != nil && c.shadowed != nil:
		b.unanswered[id] = c.shadowed
	case c != nil:
		delete(b.unanswered, id)
	case id != "" && b.EarlyResults:
		if b.early == nil {
			b.early = map[string]Result{}
		}
		b.early[id] = result
		return ""
	case id != "" && b.unanswered != nil:
		return ""
	default:
		for len(b.batch) > 0 && b.batch[0].Answered {
			b.batch = b.batch[1:]
		}
		if len(b.batch) == 0 {
			return ""
		}
		c = b.batch[0]
	}
	b.draining = true
	b.answer(c, result)
	return c.Kind
}

func (b *Builder) answer(c *Call, result Result) {
	c.Output, c.Failed, c.Answered = result.Output, result.Failed, true
	c.OutcomeUnknown, c.OutputUnknown = result.OutcomeUnknown, result.OutputUnknown
	if c.Kind == transcripts.KindAsk && !c.Failed && !c.Subagent && !isAnsweredLater(c.Name) && !result.Skipped {
		output := result.Output.String()
		b.add(turnEvent, cmp.Or(result.Answer, Chosen(jsonindex.Parse(output).Get("answers")), output), nil)
	}
}

// withdrawEchoes takes back the calls that were logged again after their result. Unlike a second call with the same id,
// such a copy gets no result of its own, though the run goes on.
func (b *Builder) withdrawEchoes() {
	answered := map[string]*Call{}
	for _, e := range b.events[:max(0, len(b.events)-1)] {
		switch c := e.call; {
		case c == nil || b.unanswered[c.id] == nil:
		case c.Answered:
			answered[c.id] = c
		case c == b.unanswered[c.id] && answered[c.id] != nil && c.isLike(answered[c.id]):
			c.Withdrawn = true
		}
	}
}
