package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
)

const (
	mostFindings = 20
	excerptBytes = 240
)

// undecided makes a verdict unknown, unless it has failed. One finding is enough: the reason rarely differs by turn.
func (j *scoring) undecided(verdict *Verdict, unknown *lang.Unknown) {
	if verdict.Status == Fail || verdict.Status == Unknown {
		return
	}
	place := j.Clue()
	if j.Item != nil {
		place = j.Item.Clue()
	}
	verdict.Status = Unknown
	verdict.Findings = []Finding{{Position: place.Position, Turn: place.Turn, Message: strings.Clone(unknown.Why)}}
}

// fail adds the finding for a program that the machine has just run. absent is nil where it came to false.
func (j *scoring) fail(verdict *Verdict, b *body, program *lang.Program, absent *lang.Absent) {
	if verdict.Status != Fail {
		verdict.Status, verdict.Findings = Fail, nil
	}
	if len(verdict.Findings) == mostFindings {
		verdict.Omitted++
		return
	}
	m := &j.machine
	why := m.Explain(program)
	at := j.Locate(why)
	finding := Finding{Position: at.Position, Turn: at.Turn, Place: at.Place, Excerpt: excerpt(at.Texts), Message: b.checkText}
	finding.Values = slices.Grow(finding.Values, len(why.Parts))
	for _, part := range why.Parts {
		missing, isAbsent := part.Value.(*lang.Absent)
		if isAbsent && absent == nil && missing.Why != "" {
			absent = missing // as in `x != nil`, which is false for a reason
		}
		if !isAbsent || missing != absent || missing.Path == "" { // the message names that one
			finding.Values = append(finding.Values, publicValue(part))
		}
	}
	switch {
	case program != b.check:
		finding.Message = "when " + wording.OneLine(program.Source)
	case b.message != nil:
		finding.Message = b.message.show(m)
	}
	if absent != nil {
		finding.Message += ": " + absent.Reason()
	}
	// What made the rule apply, such as the phrase that the human used, is half of the explanation.
	if program == b.check && b.when != nil && b.when.HasRemarks {
		m.Run(b.when)
		for _, part := range m.Explain(b.when).Parts {
			if part.Remark != "" {
				finding.Values = append(finding.Values, publicValue(part))
			}
		}
	}
	verdict.Findings = append(verdict.Findings, finding)
}

func publicValue(part lang.Part) Value {
	value := Value{Expr: part.Expr, Value: lang.Show(part.Value)}
	if part.Remark != "" {
		value.Value += " (" + part.Remark + ")"
	}
	return value
}

// excerpt joins texts on one line, and cuts them short. It reads no more of them than it keeps.
func excerpt(texts []string) string {
	var buffer [excerptBytes + 2*len("…")]byte
	out, gap := buffer[:0], false
	for _, text := range texts {
		for text != "" {
			if !gap {
				n := plainPrefix(text, excerptBytes-len(out))
				if out, text = append(out, text[:n]...), text[n:]; text == "" {
					break
				}
			}
			r, size := utf8.DecodeRuneInString(text)
			switch text = text[size:]; {
			case unicode.IsSpace(r):
				gap = len(out) > 0
				continue
			case len(out) >= excerptBytes:
				return string(append(out, "…"...))
			case gap:
				out = append(out, ' ')
			}
			out, gap = utf8.AppendRune(out, r), false
		}
		gap = len(out) > 0
	}
	return string(out)
}

// plainPrefix measures, up to a limit, the visible ASCII words that start a text with single spaces between them.
func plainPrefix(text string, limit int) int {
	n, spaced := 0, byte(1)
	for limit = min(limit, len(text)); n < limit; n++ {
		c := text[n]
		space := byte(0)
		if c == ' ' {
			space = 1
		}
		if c-' ' >= utf8.RuneSelf-' ' || space&spaced != 0 {
			break
		}
		spaced = space
	}
	return max(0, n-int(spaced))
}
