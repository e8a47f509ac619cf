package reports

import (
	"fmt"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// addHeader gives a run's labels and totals, and says what its recording lacks.
func (r *replay) addHeader() {
	run := r.recording
	r.Heading("Run " + run.ID)
	var labels []string
	for _, label := range [][3]string{
		{"iteration", run.Iteration, ""}, {"case", run.Case, run.ID}, {"arm", run.Arm, transcripts.DefaultArm},
		{"repeat", run.Repeat, "1"}, {"model", run.Model, ""}, {"format", run.Format, ""},
	} {
		switch name, value, usual := label[0], label[1], label[2]; {
		case value == usual:
		case strings.HasPrefix(value, name):
			labels = append(labels, value)
		default:
			labels = append(labels, name+" "+value)
		}
	}
	totals, missing := runTotals(run, r.scored)
	var lines []doc.Text
	add := func(tone doc.Tone, lead string, items ...string) {
		if len(items) > 0 {
			lines = append(lines, tone.Text(lead+strings.Join(items, ", ")))
		}
	}
	add(doc.Plain, "", totals...)
	add(doc.Plain, "Skills loaded: ", run.Skills.Value...)
	add(doc.Dim, "Not recorded: ", missing...)
	add(doc.Warn, "Recorded only in part: ", r.scored.Partial...)
	for _, note := range run.Notes {
		add(doc.Dim, "", note)
	}
	if run.Failed.Value {
		add(doc.Bad, "", "The run ended in an error.")
	}
	if run.Damaged {
		add(doc.Warn, "", "Part of the recording could not be read.")
	}
	r.Finding(doc.Span{}, doc.Plain.Text(strings.Join(labels, ", ")), lines...)
}

// runTotals says what the recording kept, and names what it did not.
func runTotals(run *transcripts.Run, scored *engine.Run) (totals, missing []string) {
	for _, total := range []struct {
		name  string
		known bool
		text  string
	}{
		{"turns", run.Turns.Known, wording.Count(len(run.Turns.Value), "turn")},
		{"calls", run.Calls.Known, wording.Count(len(run.Calls.Value), "call")},
		{"files", run.Files.Known, wording.Count(len(run.Files.Value), "file")},
		{"steps", run.Steps.Known, wording.Count(run.Steps.Value, "step")},
		{"tokens", run.Tokens.Total.Known, wording.Count(run.Tokens.Total.Value, "token")},
		{"seconds", run.Seconds.Known, fmt.Sprintf("%.1f s", run.Seconds.Value)},
		{"cost", run.Cost.Known, fmt.Sprintf("$%.4f", run.Cost.Value)},
	} {
		switch {
		case !total.known:
			missing = append(missing, total.name)
		case scored.Exact(total.name):
			totals = append(totals, total.text)
		default:
			totals = append(totals, "at least "+total.text)
		}
	}
	return totals, missing
}
