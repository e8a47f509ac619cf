package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/vocabulary"
)

const (
	mostFindings = 20
	excerptBytes = 240
)

// undecided makes the verdict unknown, unless it has failed. One finding is enough: the reason rarely differs by turn.
func (j *scoring) undecided(why string) {
	verdict := &j.verdict
	if verdict.Status == Fail || verdict.Status == Unknown {
		return
	}
	place := j.Clue()
	if j.Item != nil {
		place = j.Item.Clue()
	}
	verdict.Status = Unknown
	verdict.Findings = []Finding{{Position: place.Position, Turn: place.Turn, Message: strings.Clone(why)}}
}

// fail adds the finding for a program that the machine has just run. absent is nil where it came to false.
func (j *scoring) fail(program *lang.Program, absent *lang.Absent) {
	verdict, b, m := &j.verdict, j.body, &j.machine
	if verdict.Status != Fail {
		verdict.Status, verdict.Findings = Fail, nil
	}
	if len(verdict.Findings) == mostFindings {
		verdict.Omitted++
		return
	}
	why := m.Explain(program)
	at := j.Locate(why)
	finding := Finding{Position: at.Position, Turn: at.Turn, Place: at.Place, Excerpt: excerpt(quoted(at)), Message: b.checkText}
	finding.Values = slices.Grow(finding.Values, len(why.Parts))
	for _, part := range why.Parts {
		if _, isText := part.Value.(string); isText && at.Withholds {
			continue
		}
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
		finding.Cause = absent.Reason()
		finding.Message += ": " + finding.Cause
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

// quoted returns the texts of a location, cut to the stretch that matters.
func quoted(at vocabulary.Location) []string {
	if at.Within.End == 0 {
		return at.Texts
	}
	last := len(at.Texts) - 1
	whole := at.Texts[last]
	text := whole[at.Within.Start:at.Within.End]
	if before := strings.TrimRight(whole[:at.Within.Start], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
		text = "…" + text
	}
	if after := whole[at.Within.End:]; after != "" && after[0] != '\n' {
		text += "…"
	}
	return append(at.Texts[:last:last], text)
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
	out := make([]byte, 0, 2*(excerptBytes+utf8.UTFMax)) // This is as long as it gets, so it stays on the stack.
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			if len(out) > 0 {
				out = append(out, ' ')
			}
			if out = append(out, word[:min(len(word), excerptBytes+utf8.UTFMax)]...); len(out) > excerptBytes {
				return wording.Clip(validText(out), excerptBytes)
			}
		}
	}
	return validText(out)
}

func validText(data []byte) string {
	if utf8.Valid(data) { // This is many times quicker than the repair.
		return string(data)
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}
