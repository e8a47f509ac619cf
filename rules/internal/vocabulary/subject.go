package vocabulary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/document/webpage"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// Subject is one run under one suite. It is the root record of the language.
type Subject struct {
	Run *transcripts.Run
	// CaseLabel is the run's own case, or the id of the suite's case for a run that nothing labelled.
	CaseLabel string
	Case      Case
	Vars      map[string]lang.Value
	Skill     string
	// AsSeen takes a partial recording for a whole one, to show what it holds.
	AsSeen bool
	// FilesAsSeen does the same for the files that a log shows.
	FilesAsSeen bool
	// Item is the turn, call or artifact that a rule is being checked on.
	Item lang.Record
	// Notes are those of the machine that evaluates the rules.
	Notes *lang.Notes

	// These fields are made on first use.
	turns, calls, files, replies, record lang.Value
	produced                             []artifact
	// page is the HTML that was parsed last, from pageSource.
	page       *webpage.Page
	pageSource string
}

// Case is the suite's case that a run matched. It is zero where none did.
type Case struct {
	ID, Prompt    string
	ShouldTrigger *bool
	Tags          []string
	Vars          map[string]lang.Value
}

// Root is the shape of a Subject: the names of the language.
func Root() *lang.Shape { return &names.Shape }

// Shape implements lang.Record.
func (s *Subject) Shape() *lang.Shape { return Root() }

// Field implements lang.Record.
func (s *Subject) Field(index int) lang.Value { return names.getters[index](s) }

// Clue implements lang.Record.
func (s *Subject) Clue() lang.Clue { return lang.Clue{Position: s.Run.Position} }

func (s *Subject) subject() *Subject { return s }

// subjectOf also finds a Subject that is embedded in the machine's root.
func subjectOf(m *lang.Machine) *Subject { return m.Root.(interface{ subject() *Subject }).subject() }

// Items returns what a rule with this scope is checked on: a list of records, which may be partial, or unknown.
func (s *Subject) Items(each string) lang.Value {
	switch each {
	case "turn":
		return s.allTurns()
	case "call":
		return s.allCalls()
	}
	return s.allFiles()
}

// notKept is the value of what the recording does not carry.
func (s *Subject) notKept(what string) *lang.Unknown {
	return &lang.Unknown{Why: fmt.Sprintf("this %s recording does not keep %s", s.Run.Format, what)}
}

func (s *Subject) keptIf(known bool, value lang.Value, what string) lang.Value {
	if !known {
		return s.notKept(what)
	}
	return value
}

func kept[T any](s *Subject, fact transcripts.Maybe[T], what string) lang.Value {
	return s.keptIf(fact.Known, fact.Value, what)
}

// whole gives all that a run has of something, once. It is a lower bound where the recording lacks a part of these facts, or its start.
func (s *Subject) whole(slot *lang.Value, facts transcripts.Facts, compute func() lang.Value) lang.Value {
	return cached(slot, func() lang.Value { return s.atLeast(facts|transcripts.FactStart, compute()) })
}

func (s *Subject) allTurns() lang.Value {
	return s.whole(&s.turns, transcripts.FactTurns, func() lang.Value {
		all := mapped(s.Run.Turns.Value, func(t *transcripts.Turn) turn { return turn{Turn: t, subject: s} })
		return s.keptIf(s.Run.Turns.Known, turns.list(all), "the turns")
	})
}

func (s *Subject) allCalls() lang.Value {
	return s.whole(&s.calls, transcripts.FactCalls, func() lang.Value { return s.callList(s.Run.Calls.Value) })
}

func (s *Subject) callList(list []transcripts.Call) lang.Value {
	made := mapped(list, func(c *transcripts.Call) call { return call{Call: c, subject: s} })
	return s.keptIf(s.Run.Calls.Known, calls.list(made), "the tool calls")
}

func (s *Subject) allFiles() lang.Value {
	return cached(&s.files, func() lang.Value {
		list := artifacts.list(s.artifacts()[:len(s.Run.Files.Value)])
		if s.Run.Files.Known && s.Run.Unlisted != "" && !s.FilesAsSeen {
			return lang.Partial(list, s.Run.Unlisted+wayOut)
		}
		return s.atLeast(transcripts.FactFiles, s.keptIf(s.Run.Files.Known, list, "the files"))
	})
}

func (s *Subject) currentTurn() lang.Value {
	switch item := s.Item.(type) {
	case *record[turn]:
		return item
	case *record[call]:
		list, known := seen(s.allTurns()).([]lang.Value)
		if !known {
			return s.allTurns()
		}
		if n := item.data.Turn; 1 <= n && n <= len(list) {
			return list[n-1]
		}
	}
	return nil
}

func (s *Subject) prompt() lang.Value {
	if s.Run.Prompt.Known && !s.lacksStart() {
		return s.Run.Prompt.Value
	}
	return s.keptIf(s.Case.Prompt != "", s.Case.Prompt, "the prompt, and no case of the suite gives it")
}

func (s *Subject) answer() lang.Value {
	switch why, cut := s.gap(transcripts.FactTurns); {
	case !s.Run.Answer.Known:
		return s.notKept("the answer")
	case cut:
		return &lang.Unknown{Why: why}
	case s.Run.Answer.Value == "" && !s.saidNothing():
		return lang.Nothing("the assistant wrote no message")
	}
	s.pointAt(s.Run.Answer.Value)
	return s.Run.Answer.Value
}

// saidNothing tells an empty message, which is text, from a run that never got as far as a message.
func (s *Subject) saidNothing() bool {
	return s.Run.Steps.Value > 0 && len(s.Run.Calls.Value) == 0 && !s.Run.Failed.Value
}

func (s *Subject) allReplies() lang.Value {
	return s.whole(&s.replies, transcripts.FactTurns, func() lang.Value {
		replies := mapped(s.Run.Turns.Value, func(t *transcripts.Turn) string { return t.Reply })
		replies = slices.DeleteFunc(replies, func(reply string) bool { return reply == "" })
		return s.keptIf(s.Run.Turns.Known, strings.Join(replies, "\n\n"), "the replies")
	})
}

func (s *Subject) skillName() string {
	name := cmp.Or(s.Skill, s.Run.Skill)
	return name[strings.LastIndexByte(name, ':')+1:]
}

func (s *Subject) triggered() lang.Value {
	switch {
	case s.Run.Triggered.Known:
		return s.Run.Triggered.Value
	case !s.Run.Skills.Known:
		return s.notKept("which skills loaded")
	case s.skillName() == "":
		return &lang.Unknown{Why: "no skill is under test; name it with `skill:` in the suite, or with --skill"}
	case slices.Contains(s.skillsOnlyNamed(), s.skillName()):
		return &lang.Unknown{Why: skillOnlyNamed}
	}
	return s.atLeast(transcripts.FactSkills, slices.Contains(s.Run.Skills.Value, s.skillName()))
}

func (s *Subject) skills() lang.Value {
	loaded := lang.ListOf(s.Run.Skills.Value)
	if s.Run.Skills.Known && len(s.skillsOnlyNamed()) > 0 {
		return lang.Partial(loaded, skillOnlyNamed)
	}
	return s.atLeast(transcripts.FactSkills, s.keptIf(s.Run.Skills.Known, loaded, "which skills loaded"))
}

const skillOnlyNamed = "a stream does not show a skill that the prompt names; use the agent's log"

var skillInPrompt = lazy.Regexp(`(?:^\s*/|\$)(?:[a-z][\w-]*:)?([a-z][\w-]*)(/?)`)

// skillsOnlyNamed returns the skills that a prompt asks for as /name or $name, where the recording leaves out the prompt
// and with it the sign that they loaded.
func (s *Subject) skillsOnlyNamed() []string {
	if turns := s.Run.Turns.Value; s.AsSeen || len(turns) == 0 || !turns[0].UserUnknown {
		return nil
	}
	var names []string
	prompt, _ := s.prompt().(string)
	for _, match := range skillInPrompt().FindAllStringSubmatch(prompt, -1) {
		if isFolder := match[2] != ""; !isFolder && !slices.Contains(s.Run.Skills.Value, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

func (s *Subject) feedback() lang.Value {
	s.Notes.Observe(fmt.Sprint("feedback ", s.Run.Feedback))
	if !s.Run.Feedback.Known {
		return lang.Nothing("nobody reviewed the run")
	}
	return s.Run.Feedback.Value
}
