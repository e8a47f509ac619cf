package engine

import (
	"strconv"
	"unicode/utf8"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// verdict writes the same bytes as encoding/json, in a third of the time. Verdicts are most of a results file.
func (l *lineWriter) verdict(v *rules.Verdict) {
	l.text(`{"rule":`, v.Rule)
	l.text(`,"status":`, string(v.Status))
	optionalList(l, `,"findings":[`, v.Findings, (*lineWriter).finding)
	if v.Omitted != 0 {
		l.number(`,"omitted":`, v.Omitted)
	}
	optionalList(l, `,"absent":[`, v.Absent, (*lineWriter).item)
	if v.Observed != "" {
		l.text(`,"observed":`, v.Observed)
	}
	l.WriteByte('}')
}

func (l *lineWriter) finding(f *rules.Finding) {
	l.text(`{"source":`, f.Source)
	l.number(`,"line":`, f.Line)
	if f.Turn != 0 {
		l.number(`,"turn":`, f.Turn)
	}
	l.text(`,"message":`, f.Message)
	optionalList(l, `,"values":[`, f.Values, func(l *lineWriter, v *rules.Value) {
		l.text(`{"expr":`, v.Expr)
		l.text(`,"value":`, v.Value)
		l.WriteByte('}')
	})
	if f.Excerpt != "" {
		l.text(`,"excerpt":`, f.Excerpt)
	}
	l.WriteByte('}')
}

func (l *lineWriter) grade(g *transcripts.Grade) {
	l.text(`{"text":`, g.Text)
	l.WriteString(`,"passed":`)
	if g.Passed == nil {
		l.WriteString("null")
	} else {
		l.WriteString(strconv.FormatBool(*g.Passed))
	}
	if g.Evidence != "" {
		l.text(`,"evidence":`, g.Evidence)
	}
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

// text leaves whatever may need an escape to encoding/json.
func (l *lineWriter) text(before, text string) {
	l.WriteString(before)
	if !isPlainASCII(text) {
		l.value(text)
		return
	}
	l.WriteByte('"')
	l.WriteString(text)
	l.WriteByte('"')
}

func isPlainASCII(text string) bool {
	var escaped byte
	for i := range len(text) {
		escaped |= mayEscape[text[i]]
	}
	return escaped == 0
}

var mayEscape = func() (table [256]byte) {
	for c := range table {
		if c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			table[c] = 1
		}
	}
	return table
}()
