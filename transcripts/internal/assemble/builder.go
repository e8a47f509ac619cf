// Package assemble builds a run from the events that a reader finds, so that turns, calls, skills and files mean the
// same in every format. Start at [Builder].
package assemble

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Builder collects the events of one run, in order.
type Builder struct {
	// Run holds the facts that a reader sets directly. Finish adds those that follow from the events.
	Run transcripts.Run
	// At, Time and Subagent apply to the events that are added next. Time is in milliseconds, and 0 where unknown.
	At       transcripts.Position
	Time     int64
	Subagent bool
	// EarlyResults lets a result wait for its call, in formats whose call ids are unique.
	EarlyResults bool
	// NoCalls is set where the recording would not show calls if there were any, so that they are unknown.
	NoCalls bool

	// aside holds the calls and skills that Finish puts among the events by their time.
	events, aside []event
	// calls is the block of memory that holds the latest calls, and has room for more.
	calls []Call
	// unanswered maps an id to the latest call that waits under it.
	unanswered map[string]*Call
	early      map[string]Result
	// batch holds the calls made since the last result or human message, for results that carry no id.
	batch    []*Call
	draining bool
	// round goes up with each human message and each rewind. Calls of different rounds are never copies of each other.
	round int
	// message holds the reply that is arriving in pieces.
	message strings.Builder
	// rewound holds the spans of time whose events were taken back.
	rewound    [][2]int64
	overflowed bool
	args       jsonindex.Index
}

type eventKind uint8

const (
	promptEvent eventKind = iota
	// turnEvent starts a turn without being a prompt.
	turnEvent
	replyEvent
	callEvent
	skillEvent
	// withdrawnEvent holds the place of an event that was taken back, so that marks stay valid.
	withdrawnEvent
)

type event struct {
	kind eventKind
	text string
	call *Call
	at   transcripts.Position
	time int64
}

func (b *Builder) add(kind eventKind, text string, c *Call) {
	if b.overflowed = b.overflowed || len(b.events) >= MaxEvents; !b.overflowed {
		b.events = append(b.events, event{kind, text, c, b.At, b.Time})
	}
}

// MaxEvents is the most messages and calls in one run.
const MaxEvents = 250_000

// Overflowed reports that events were dropped for being more than MaxEvents, so that the run is not to be used.
func (b *Builder) Overflowed() bool { return b.overflowed }

// Emptied returns a builder with no events that reuses this one's memory.
func (b *Builder) Emptied() Builder {
	clear(b.events)
	clear(b.calls)
	return Builder{events: b.events[:0], calls: b.calls[:0]}
}

// Len returns the number of events. Just before an event is added, it is the mark by which that can be taken back.
func (b *Builder) Len() int { return len(b.events) }

// IsEmpty reports that nothing was said or done, even by a subagent.
func (b *Builder) IsEmpty() bool { return len(b.events)+len(b.aside) == 0 }

// Human starts a turn with a human message. What a subagent is told is no such thing.
func (b *Builder) Human(text string) {
	if !b.Subagent {
		b.add(promptEvent, text, nil)
		b.round, b.batch = b.round+1, b.batch[:0]
	}
}

// UnrecordedHuman starts a turn whose human message the recording did not keep.
func (b *Builder) UnrecordedHuman() {
	b.add(turnEvent, "", nil)
	b.round++
}

// Interject starts a turn with what the human typed in answer to a call. That is never the run's prompt.
func (b *Builder) Interject(text string) {
	if !b.Subagent && text != "" {
		b.add(turnEvent, text, nil)
	}
}

// Say adds an assistant message. Even an empty one shows that the assistant took a turn.
func (b *Builder) Say(text string) {
	if !b.Subagent {
		b.add(replyEvent, text, nil)
	}
}

// SayMore adds a piece to the assistant's message if that is the latest event, and otherwise starts one.
func (b *Builder) SayMore(piece string) {
	if len(b.events) == 0 || b.events[len(b.events)-1].kind != replyEvent {
		b.Say(piece)
		return
	}
	reply := &b.events[len(b.events)-1]
	if b.message.String() != reply.text {
		b.message.Reset()
		b.message.WriteString(reply.text)
	}
	b.message.WriteString(piece)
	reply.text = b.message.String()
}

// Skill notes a skill that loaded with no call.
func (b *Builder) Skill(name string) { b.add(skillEvent, name, nil) }

// Note adds a caveat, once.
func (b *Builder) Note(sentence string) {
	if !slices.Contains(b.Run.Notes, sentence) {
		b.Run.Notes = append(b.Run.Notes, sentence)
	}
}
