package vocabulary

import (
	"cmp"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

var (
	text     = lang.TypeText
	number   = lang.TypeNumber
	boolean  = lang.TypeBool
	anything = lang.TypeAny
	texts    = lang.TypeList(text)
)

var names = newTable("recording", nil,
	newField("run", runs.Type(), "the run's labels and how it ended",
		func(s *Subject) lang.Value { return runs.record(s) }),
	newField("case", cases.Type(), "the suite's case that the run matched; empty where none did",
		func(s *Subject) lang.Value { return cases.record(s) }),
	newField("vars", lang.TypeMapping, "the suite's `vars`",
		func(s *Subject) lang.Value { return s.Vars }),
	newField("skill", text, "the skill under test, without a prefix such as `plugin:`",
		func(s *Subject) lang.Value { return textOrNil(s.skillName()) }),
	newField("turns", lang.TypeList(turns.Type()), "each human message, with all that the assistant did until the next",
		(*Subject).allTurns),
	newField("turn", turns.Type(), "the turn being checked, or the one that holds the call being checked",
		(*Subject).currentTurn).in("turn", "call"),
	newField("prompt", text, "the first human message, else the case's prompt", (*Subject).prompt),
	newField("answer", text, "the last visible assistant message; nil where there is none", (*Subject).answer),
	newField("replies", text, "all visible assistant messages, joined by blank lines", (*Subject).allReplies),
	newField("calls", lang.TypeList(calls.Type()), "every tool call, including those of subagents", (*Subject).allCalls),
	newField("call", calls.Type(), "the call being checked",
		func(s *Subject) lang.Value { return s.Item }).in("call"),
	newField("skills", lang.TypeList(text.About("skills")), "the skills that really loaded, in order, each once; being listed as available does not count",
		(*Subject).skills),
	newField("triggered", boolean, "whether the skill under test loaded, which is `skill in skills`", (*Subject).triggered),
	newField("files", lang.TypeList(artifacts.Type()), "the files that the run produced, in the order of their last change",
		(*Subject).allFiles),
	newField("output", text, "the answer and the text of each file, joined by blank lines; a file with no text, such as an image, is left out",
		(*Subject).output),
	newField("artifact", artifacts.Type(), "the file being checked",
		func(s *Subject) lang.Value { return s.Item }).in("artifact"),
	newField("tokens", usages.Type(), "the tokens spent, including those of subagents",
		func(s *Subject) lang.Value {
			t := &s.Run.Tokens
			return s.keptIf(t.Total.Known || t.Input.Known || t.Output.Known || t.Cached.Known, usages.record(s), "tokens")
		}),
	newField("seconds", number, "the duration, without the time spent waiting for the human where the format shows it",
		func(s *Subject) lang.Value {
			return s.atLeast(transcripts.FactSeconds, kept(s, s.Run.Seconds, "the duration"))
		}),
	newField("cost", number, "dollars, as recorded, or else from the suite's `prices`",
		func(s *Subject) lang.Value { return s.atLeast(transcripts.FactCost, kept(s, s.Run.Cost, "the cost")) }),
	newField("steps", number, "the number of model responses",
		func(s *Subject) lang.Value {
			return s.atLeast(transcripts.FactSteps, kept(s, s.Run.Steps, "the number of model responses"))
		}),
	newField("grades", lang.TypeList(grades.Type()), "the verdicts that an earlier grader recorded",
		func(s *Subject) lang.Value {
			return s.keptIf(s.Run.Grades.Known, grades.list(s.Run.Grades.Value), "grades")
		}),
	newField("feedback", text, "a reviewer's comment: `\"\"` if they had no complaint, and nil if nobody reviewed the run", (*Subject).feedback),
)

var runs = newTable("run", nil,
	newField("id", text, "its path in the archive, then `#` and a key where a file holds several runs",
		func(s *Subject) lang.Value { return s.Run.ID }),
	newField("case", text.About("cases"), "the label of its case", func(s *Subject) lang.Value { return s.CaseLabel }),
	newField("arm", text.About("arms"), "the label of its arm", func(s *Subject) lang.Value { return s.Run.Arm }),
	newField("repeat", text, "the label of its repeat", func(s *Subject) lang.Value { return s.Run.Repeat }),
	newField("iteration", text, "the label of its iteration, or `\"\"`", func(s *Subject) lang.Value { return s.Run.Iteration }),
	newField("model", text, "the model's name", func(s *Subject) lang.Value { return s.keptIf(s.Run.Model != "", s.Run.Model, "the model's name") }),
	newField("format", text, "the format of the recording", func(s *Subject) lang.Value { return s.Run.Format }),
	newField("score", number, "a recorded reward", func(s *Subject) lang.Value { return kept(s, s.Run.Score, "a score") }),
	newField("failed", boolean, "whether it ended in an error",
		func(s *Subject) lang.Value { return kept(s, s.Run.Failed, "how the run ended") }),
)

var cases = newTable("case", nil,
	newField("id", text, "its id, else its position from 1", func(s *Subject) lang.Value { return textOrNil(s.Case.ID) }),
	newField("prompt", text, "its prompt or query", func(s *Subject) lang.Value { return textOrNil(s.Case.Prompt) }),
	newField("should_trigger", boolean, "whether the skill should load; nil where the case does not say", func(s *Subject) lang.Value {
		return boolOrNil(cmp.Or(s.Case.ShouldTrigger, s.Run.ShouldTrigger.Pointer()))
	}),
	newField("tags", texts, "its tags", func(s *Subject) lang.Value { return lang.ListOf(s.Case.Tags) }),
	newField("vars", lang.TypeMapping, "its own `vars`", func(s *Subject) lang.Value { return s.Case.Vars }),
)

var grades = newTable("grade", nil,
	newField("text", text, "the expectation", func(g *transcripts.Grade) lang.Value { return g.Text }),
	newField("passed", boolean, "nil where the grader did not decide", func(g *transcripts.Grade) lang.Value { return boolOrNil(g.Passed) }),
	newField("evidence", text, "the grader's reason", func(g *transcripts.Grade) lang.Value { return g.Evidence }),
)
