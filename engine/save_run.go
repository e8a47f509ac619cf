package engine

import (
	"strconv"
	"strings"

	"github.com/segmentio/asm/ascii"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// The methods of this file write the same bytes as encoding/json, in a third of the time. Runs are nearly all of a
// results file. The tests fail if a field is added to a type and not here.

// facts writes a run up to its verdicts.
func (l *lineWriter) facts(r *Run) {
	l.text(`{"id":`, r.ID)
	l.text(`,"case":`, r.Case)
	l.text(`,"arm":`, r.Arm)
	l.text(`,"repeat":`, r.Repeat)
	l.optionalText(`,"iteration":`, r.Iteration)
	l.text(`,"hash":`, r.Hash)
	l.optionalText(`,"former_hash":`, r.FormerHash)
	l.optionalText(`,"prompt_hash":`, r.PromptHash)
	l.text(`,"status":`, string(r.Status))
	l.text(`,"source":`, r.Source)
	l.number(`,"line":`, r.Line)
	l.optionalNumber(`,"index":`, r.Index)
	l.text(`,"format":`, r.Format)
	l.optionalText(`,"model":`, r.Model)
	l.optional(`,"damaged":`, true, r.Damaged)
	l.knownBool(`,"failed":`, r.Failed)
	optionalList(l, `,"partial":[`, r.Partial, (*lineWriter).item)
	l.knownNumber(`,"tokens":`, r.Tokens)
	l.knownNumber(`,"tokens_written":`, r.TokensWritten)
	l.optional(`,"tokens_by_model":`, r.TokensByModel, len(r.TokensByModel) > 0)
	l.optional(`,"seconds":`, r.Seconds, r.Seconds != nil)
	l.optional(`,"cost":`, r.Cost, r.Cost != nil)
	l.knownNumber(`,"steps":`, r.Steps)
	l.optional(`,"work":`, r.Work, r.Work != nil)
	l.optional(`,"skills":`, &r.Skills, r.Skills != nil)
	l.optionalText(`,"suite_case":`, r.SuiteCase)
	l.knownBool(`,"should_trigger":`, r.ShouldTrigger)
	l.optionalText(`,"prompt":`, r.Prompt)
	l.knownBool(`,"triggered":`, r.Triggered)
	l.optionalText(`,"skill":`, r.Skill)
	l.optional(`,"score":`, r.Score, r.Score != nil)
	optionalList(l, `,"grades":[`, r.Grades, (*lineWriter).grade)
	l.optional(`,"feedback":`, r.Feedback, r.Feedback != nil)
	optionalList(l, `,"notes":[`, r.Notes, (*lineWriter).item)
	optionalList(l, `,"resolved":[`, r.Resolved, (*lineWriter).item)
}

func (l *lineWriter) verdict(v *rules.Verdict) {
	l.text(`{"rule":`, v.Rule)
	l.text(`,"status":`, string(v.Status))
	optionalList(l, `,"findings":[`, v.Findings, (*lineWriter).finding)
	l.optionalNumber(`,"omitted":`, v.Omitted)
	optionalList(l, `,"absent":[`, v.Absent, (*lineWriter).item)
	l.optionalText(`,"observed":`, v.Observed)
	l.WriteByte('}')
}

func (l *lineWriter) finding(f *rules.Finding) {
	l.text(`{"source":`, f.Source)
	l.number(`,"line":`, f.Line)
	l.optionalNumber(`,"turn":`, f.Turn)
	l.text(`,"message":`, f.Message)
	optionalList(l, `,"values":[`, f.Values, func(l *lineWriter, v *rules.Value) {
		l.text(`{"expr":`, v.Expr)
		l.text(`,"value":`, v.Value)
		l.WriteByte('}')
	})
	l.optionalText(`,"excerpt":`, f.Excerpt)
	l.WriteByte('}')
}

func (l *lineWriter) grade(g *transcripts.Grade) {
	l.text(`{"text":`, g.Text)
	if l.knownBool(`,"passed":`, g.Passed); g.Passed == nil {
		l.WriteString(`,"passed":null`)
	}
	l.optionalText(`,"evidence":`, g.Evidence)
	l.WriteByte('}')
}

func (l *lineWriter) item(text *string) { l.text("", *text) }

func optionalList[T any](l *lineWriter, opening string, items []T, write func(*lineWriter, *T)) {
	for i := range items {
		l.WriteString(opening)
		opening = ","
		write(l, &items[i])
	}
	if len(items) > 0 {
		l.WriteByte(']')
	}
}

func (l *lineWriter) number(before string, n int) {
	l.Write(strconv.AppendInt(append(l.AvailableBuffer(), before...), int64(n), 10))
}

func (l *lineWriter) optionalNumber(before string, n int) {
	if n != 0 {
		l.number(before, n)
	}
}

func (l *lineWriter) knownNumber(before string, n *int) {
	if n != nil {
		l.number(before, *n)
	}
}

func (l *lineWriter) knownBool(before string, b *bool) {
	if b != nil {
		l.Write(strconv.AppendBool(append(l.AvailableBuffer(), before...), *b))
	}
}

// text escapes quotes, which are common in findings, and leaves all rarer escapes to encoding/json.
func (l *lineWriter) text(before, text string) {
	l.WriteString(before)
	if !ascii.ValidPrintString(text) || strings.IndexByte(text, '\\') >= 0 {
		l.value(text)
		return
	}
	out := append(l.AvailableBuffer(), '"')
	for quote := strings.IndexByte(text, '"'); quote >= 0; quote = strings.IndexByte(text, '"') {
		out, text = append(append(out, text[:quote]...), `\"`...), text[quote+1:]
	}
	l.Write(append(append(out, text...), '"'))
}

func (l *lineWriter) optionalText(before, text string) {
	if text != "" {
		l.text(before, text)
	}
}
