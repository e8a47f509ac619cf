package page

import (
	"cmp"
	"slices"
	"strings"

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
	// Named reports a finding about a call or a file as a whole, which marks its name.
	Named bool `json:"named,omitempty"`
}

// pinFindings attaches each finding to the entry at its place, or else to the end of its turn. The scripts show the
// remaining ones, which are about the whole run, above the conversation.
func (c *conversation) pinFindings(verdicts []rules.Verdict) {
	byPart, turnEnds := map[part][]*entry{}, map[int]*entry{}
	for _, e := range slices.Concat(c.Entries, c.Files) {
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
			shows := part{place.Part, place.Index}
			if shows.kind == transcripts.PartOutput || shows.kind == transcripts.PartArguments {
				shows.kind = transcripts.PartCall
			}
			if entries := byPart[shows]; len(entries) > 0 {
				c.pinAt(entryAt(entries, place.Spans), &finding, p)
			} else if e := turnEnds[finding.Turn]; e != nil {
				e.Findings = append(e.Findings, p)
			}
		}
	}
}

// entryAt returns the entry that holds the last of the spans. Only a reply has several entries, one for each message.
func entryAt(entries []*entry, spans []transcripts.Span) *entry {
	e := entries[0]
	for _, next := range entries {
		if len(spans) == 0 || next.offset <= spans[len(spans)-1].Start {
			e = next
		}
	}
	return e
}

// pinAt marks what a finding points at. One that quotes nothing is about something that is missing, and marks nothing.
func (c *conversation) pinAt(e *entry, finding *rules.Finding, p pin) {
	spans, in := finding.Place.Spans, e.Text
	isWhole := len(spans) == 0 && finding.Excerpt != ""
	marksSomething := isWhole || len(spans) > 0
	switch {
	case finding.Place.Part == transcripts.PartOutput:
		in = e.Output
	case finding.Place.Part == transcripts.PartArguments:
	case e.command != "" && marksSomething:
		e.Command = cmp.Or(e.Command, newPassage(transcripts.Plain(e.command), messageShares, c.masker))
		if in = e.Command; isWhole {
			firstLine, _, _ := strings.Cut(e.command, "\n")
			in.mark(0, len(firstLine), len(e.Findings))
		}
	case e.Kind == kindCall:
		p.Named = isWhole
	case e.Kind == kindFile:
		p.Named = isWhole && strings.TrimSuffix(finding.Excerpt, ":") == e.Title
	}
	if p.Quoted = in != nil; p.Quoted {
		length := len(in.recorded())
		for _, span := range spans {
			start, end := max(span.Start-e.offset, 0), min(span.End-e.offset, length)
			switch {
			case start >= end:
				p.Quoted = false
			case end-start < length || length <= longestWholeMark || e.Kind == kindCall:
				in.mark(start, end, len(e.Findings))
			}
		}
	}
	e.Findings = append(e.Findings, p)
}
