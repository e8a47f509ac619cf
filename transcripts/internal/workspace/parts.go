package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// Complete adds the grades, timing, outputs and narrative to a run, and returns the problems with those.
// A run that has no recording starts with only its position. It may be called only once, but for several runs at a time.
func (s *Source) Complete(run *transcripts.Run, scratch *jsonindex.Index) []transcripts.Problem {
	d := s.run
	if run.Format == "" {
		run.Format = "skill-creator"
	}
	outputs, problems := readOutputs(d)
	for part := range d.sheets {
		if part.file.fault != nil {
			problems = append(problems, *part.file.fault)
		}
	}
	run.Notes = append(run.Notes, d.notes...)
	addGrades(d, run)
	d.spend().AddTo(run)
	if d.hasOutputs() || d.record != nil {
		addOutputs(d, run, outputs)
	}
	narrative, problem := readNarrative(d)
	if run.Narrative = narrative; problem != nil {
		problems = append(problems, *problem)
	}
	if d.hasCrashed() {
		run.Failed, run.Damaged = transcripts.Known(true), true
	}
	if d.record != nil {
		problems = append(problems, d.record.addTo(run)...)
	}
	run.Damaged = run.Damaged || len(problems) > 0
	now := hashedPartsOf(d, run, outputs)
	run.Hash = now.sum(scratch)
	s.setFormerHash(run, &now, outputs, scratch)
	if part := d.grading; part != nil && len(part.file.sheets) == 1 { // Gradings are most of what a survey keeps in memory.
		part.Raw, part.file.text, part.Grades.Value = "", "", nil
	}
	return problems
}

// addGrades takes the list of verdicts and not the grading's own summary, which is often missing or wrong.
func addGrades(d *draft, run *transcripts.Run) {
	switch s := d.grading; {
	case s == nil || s.file.fault != nil:
	case !s.Grades.Known:
		run.Notes = append(run.Notes, "Its "+s.file.name+" has no list of expectations, so grades are unknown.")
	case names.SaysBenchmark(s.file.name):
		run.Grades = s.Grades
		run.Notes = append(run.Notes, "Its grades come from "+s.file.name+", because it has no grading of its own.")
		if !run.Tokens.Total.Known && s.Spend.Total > 0 && (d.timing == nil || d.timing.Spend.Total == 0) {
			run.Notes = append(run.Notes, "Its tokens come from "+s.file.name+", where skill-creator sometimes counts characters instead.")
		}
	default:
		if run.Grades = s.Grades; s.IsByID && d.place.Eval.metadata != nil {
			texts := sheets.TextsByID(d.place.Eval.metadata.noted())
			for i, grade := range run.Grades.Value {
				run.Grades.Value[i].Text = cmp.Or(texts[grade.Text], grade.Text)
			}
		}
		if s.LeftOut != "" {
			run.Notes = append(run.Notes, fmt.Sprintf("Its %s also has verdicts under %.40q, which are left out. Give each arm a key or a file of its own.", s.file.name, s.LeftOut))
		}
		if d.isGraded() && !s.IsDecided() {
			run.Notes = append(run.Notes, "Its "+s.file.name+" says neither pass nor fail of any expectation, so all are undecided.")
		}
	}
}

// hashed is what goes into a run's hash, in this order. The order is fixed, because users have stored the hashes.
type hashed struct {
	recording string
	// sideFiles are JSON: the grading, the timing and the record, as far as the run has them.
	sideFiles []string
	// outputs has the path of each, and then what stands for its content.
	outputs    [][2]string
	hasOutputs bool
	narrative  *transcripts.File
}

func hashedPartsOf(d *draft, run *transcripts.Run, outputs []output) hashed {
	h := hashed{recording: run.Hash, hasOutputs: d.hasOutputs()}
	for s := range d.sheets {
		h.sideFiles = append(h.sideFiles, s.Raw)
	}
	if d.record != nil {
		h.sideFiles = append(h.sideFiles, d.record.text)
	}
	for i := range outputs {
		if o := &outputs[i]; o.role != outputClutter {
			h.outputs = append(h.outputs, [2]string{o.Path, o.hashed})
		}
	}
	if d.narrative != d.recording {
		h.narrative = run.Narrative
	}
	return h
}

func (h *hashed) equals(other *hashed) bool {
	return h.recording == other.recording && h.hasOutputs == other.hasOutputs && h.narrative == other.narrative &&
		slices.Equal(h.sideFiles, other.sideFiles) && slices.Equal(h.outputs, other.outputs)
}

func (h *hashed) sum(scratch *jsonindex.Index) string {
	if h.recording != "" && len(h.sideFiles) == 0 && !h.hasOutputs && h.narrative == nil {
		return h.recording
	}
	var digest jsonindex.Digest
	digest.AddText(h.recording)
	for _, text := range h.sideFiles {
		if text != "" {
			v, _ := scratch.Parse(text, 1)
			digest.Add(v)
		}
	}
	for _, output := range h.outputs {
		digest.AddText(output[0])
		digest.AddText(output[1])
	}
	if h.narrative != nil {
		digest.AddText(names.Narrative)
		digest.AddText(h.narrative.Text.Value)
	}
	return digest.Sum()
}

// AddPrompt gives a run whose recording has no prompt the one that its harness noted, which is then part of its hash.
func (s *Source) AddPrompt(run *transcripts.Run) {
	prompt := s.Place.Eval.Prompt
	if prompt == "" {
		if note := s.Place.Eval.note; note != "" && !run.Prompt.Known {
			run.Notes = append(run.Notes, note)
		}
		return
	}
	s.addPromptToFormerHash(run)
	if !run.Prompt.Known {
		run.Prompt, run.Hash = transcripts.Known(prompt), hashWithPrompt(run.Hash, prompt)
	}
}

func hashWithPrompt(hash, prompt string) string {
	var digest jsonindex.Digest
	digest.AddText(hash)
	digest.AddText(prompt)
	return digest.Sum()
}
