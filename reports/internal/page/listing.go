package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// listing is a run's row in the page. assets/types.js describes its JSON.
type listing struct {
	ID       string `json:"id"`
	ReviewID string `json:"reviewId"`
	// Content, Hash and FormerHash tie feedback to this recording. Saved results have no Content.
	Content    string `json:"content,omitempty"`
	Hash       string `json:"hash"`
	FormerHash string `json:"formerHash,omitempty"`
	// Loaded is the review that came with the archive, or from --feedback.
	Loaded *transcripts.Review `json:"loaded,omitempty"`

	Iteration string       `json:"iteration"`
	Case      string       `json:"case"`
	Arm       string       `json:"arm"`
	Repeat    string       `json:"repeat"`
	Baseline  bool         `json:"baseline,omitempty"`
	Status    rules.Status `json:"status"`
	Facts     []string     `json:"facts,omitempty"`
	Notes     []string     `json:"notes,omitempty"`
	// Passed has the indexes of the rules that held, and Verdicts those that failed or are unknown.
	Passed   []int               `json:"passed,omitempty"`
	Verdicts []rules.Verdict     `json:"verdicts,omitempty"`
	Grades   []transcripts.Grade `json:"grades,omitempty"`
}

func listingOf(results *engine.Results, run *engine.Run, known recorded, loaded *transcripts.Review) listing {
	l := listing{
		ID: run.ID, ReviewID: known.reviewID, Content: known.content, Hash: run.Hash, FormerHash: run.FormerHash, Loaded: loaded,
		Iteration: run.Iteration, Case: run.Case, Arm: run.Arm, Repeat: run.Repeat, Baseline: results.Arms.IsBaseline(run.Arm),
		Status: run.Status, Facts: factsOf(results, run, known.incomplete), Notes: slices.Clone(run.Notes), Grades: run.Grades,
	}
	if known.incomplete != 0 {
		l.Notes = append(l.Notes, "This recording is partial. It may lack some of the run's "+nameFacts(known.incomplete)+".")
	}
	if run.Damaged {
		l.Notes = append(l.Notes, "Part of this recording could not be read. The overview lists the problems.")
	}
	if run.Failed != nil && *run.Failed {
		l.Notes = append(l.Notes, "The run ended in an error.")
	}
	for rule, verdict := range run.EachVerdict() {
		switch verdict.Status {
		case rules.Pass:
			l.Passed = append(l.Passed, rule)
		case rules.Fail, rules.Unknown:
			l.Verdicts = append(l.Verdicts, rules.Verdict{Rule: verdict.Rule, Status: verdict.Status, Findings: verdict.Findings, Omitted: verdict.Omitted})
		}
	}
	return l
}

func incompleteFacts(recording *transcripts.Run) (facts transcripts.Facts) {
	for _, gap := range recording.Gaps {
		facts |= gap.Facts
	}
	return facts
}

func nameFacts(facts transcripts.Facts) string {
	var names []string
	for _, fact := range []struct {
		bit  transcripts.Facts
		name string
	}{
		{transcripts.FactTurns, "turns"}, {transcripts.FactCalls, "tool calls"}, {transcripts.FactSkills, "skills"}, {transcripts.FactFiles, "files"},
		{transcripts.FactTokens, "tokens"}, {transcripts.FactSeconds, "time"}, {transcripts.FactCost, "cost"}, {transcripts.FactSteps, "steps"},
	} {
		if facts&fact.bit != 0 {
			names = append(names, fact.name)
		}
	}
	return strings.Join(names, ", ")
}

func factsOf(results *engine.Results, run *engine.Run, incomplete transcripts.Facts) []string {
	var facts []string
	if tally := results.Scored(run); tally.Decided() > 0 {
		score := fmt.Sprintf("score %d/%d", tally.Pass, tally.Decided())
		if tally.Unknown > 0 {
			score += fmt.Sprintf(" with %d unknown", tally.Unknown)
		}
		facts = append(facts, score)
	}
	for _, m := range measures() {
		switch value, ok := m.of(run); {
		case ok && incomplete&m.fact != 0:
			facts = append(facts, "at least "+m.format(value)+m.unit)
		case ok:
			facts = append(facts, m.format(value)+m.unit)
		}
	}
	if run.Score != nil {
		facts = append(facts, fmt.Sprintf("recorded score %.4g", *run.Score))
	}
	if len(run.Skills) > 0 {
		facts = append(facts, "loaded "+clip(strings.Join(run.Skills, ", ")))
	}
	if run.Model != "" {
		facts = append(facts, clip(run.Model))
	}
	return facts
}

// defaultReviewID is the run's path in its iteration, with hyphens for slashes.
func defaultReviewID(run *engine.Run) string {
	parts := strings.Split(run.ID, "/")
	if run.Iteration != "" {
		folder := slices.Index(parts, "iteration-"+run.Iteration)
		if folder < 0 && !isNumber(run.Iteration) {
			folder = slices.Index(parts, run.Iteration)
		}
		parts = parts[folder+1:]
	}
	return strings.Join(parts, "-")
}

// isNumber tells a bare iteration number, which may as well be a case's folder, from a folder's name.
func isNumber(label string) bool { return strings.Trim(label, "0123456789") == "" }

func commentOf(run *engine.Run) string {
	if run.Feedback == nil {
		return ""
	}
	return strings.TrimSpace(*run.Feedback)
}
