package page

import (
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// longestWholeMark is the longest text that is marked from end to end. A mark over all of a longer one points at nothing.
const longestWholeMark = 240

// pin refers to a finding of the run's verdict on a rule.
type pin struct {
	Rule    string `json:"rule"`
	Finding int    `json:"finding"`
	// Quoted reports that the finding's excerpt is the entry's own text, which then needs no repeating.
	Quoted bool `json:"quoted,omitempty"`
}

// pinFindings attaches each finding to the entry at its place, or else to the end of its turn. The scripts show the
// remaining ones, which are about the whole run, above the conversation.
func (c *conversation) pinFindings(verdicts []rules.Verdict) {
	byPart, turnEnds := map[part][]*entry{}, map[int]*entry{}
	for e := range c.all() {
		if e.part.kind != 0 {
			byPart[e.part] = append(byPart[e.part], e)
		}
		if e.Turn != 0 && e.Kind != kindFile {
			turnEnds[e.Turn] = e
		}
	}
	for _, verdict := range verdicts {
		for i, finding := range verdict.Findings {
			place, p := finding.Place, pin{Rule: verdict.Rule, Finding: i}
			if entries := byPart[part{place.Part, place.Index}]; len(entries) > 0 {
				pinAt(entries, place.Spans, p)
			} else if e := turnEnds[finding.Turn]; e != nil {
				e.Findings = append(e.Findings, p)
			}
		}
	}
}

// pinAt marks the spans in the entry that holds the last of them. Only a reply has several entries, one for each message.
func pinAt(entries []*entry, spans []transcripts.Span, p pin) {
	e := entries[0]
	for _, next := range entries {
		if len(spans) > 0 && next.offset <= spans[len(spans)-1].Start {
			e = next
		}
	}
	if p.Quoted = e.Text != nil; p.Quoted {
		length := len(e.Text.text())
		for _, span := range spans {
			start, end := max(span.Start-e.offset, 0), min(span.End-e.offset, length)
			switch {
			case start >= end:
				p.Quoted = false
			case end-start < length || length <= longestWholeMark:
				e.Text.marks = append(e.Text.marks, mark{transcripts.Span{Start: start, End: end}, len(e.Findings)})
			}
		}
	}
	e.Findings = append(e.Findings, p)
}
