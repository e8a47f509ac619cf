package workspace

import (
	"path/filepath"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// RunFolder is a folder that is one run. It is safe for concurrent use.
type RunFolder struct {
	Path string
	// Transcript is the path of its recording, or "" where it has none.
	Transcript string

	root Root
	// The paths of its parts are "" for those that it lacks.
	grading, timing, outputs string
}

// Bare returns the run of a folder that has no readable recording, before Complete.
func (f *RunFolder) Bare() *transcripts.Run {
	return &transcripts.Run{Format: "skill-creator", Position: transcripts.Position{Source: f.root.Source(f.Path)}}
}

// Complete adds the folder's grades, timing and outputs to its run, and returns the problems with those.
func (f *RunFolder) Complete(run *transcripts.Run) []transcripts.Problem {
	run.Narrative = f.readNarrative()
	if f.grading+f.timing+f.outputs == "" && run.Hash != "" {
		return nil
	}
	var (
		problems []transcripts.Problem
		digest   tape.Digest
	)
	digest.AddText(run.Hash)
	read := func(path string) tape.Value {
		if path == "" {
			return tape.Value{}
		}
		v := f.root.readJSON(path, &problems)
		digest.Add(v)
		return v
	}
	grading, timing := read(f.grading), read(f.timing)
	run.Grades = gradesOf(grading)
	if grading.Exists() && !run.Grades.Known {
		run.Notes = append(run.Notes, "Its grading.json has no list of expectations, so grades are unknown.")
	}
	setSpend(run, timing, grading.Get("timing"))
	if f.outputs != "" {
		problems = append(problems, f.readOutputs(run, &digest)...)
	}
	run.Hash, run.Damaged = digest.Sum(), run.Damaged || len(problems) > 0
	return problems
}

// Holds reports whether a file is one that the run is read from.
func (f *RunFolder) Holds(path string) bool {
	return path == f.Transcript || f.outputs != "" && strings.HasPrefix(path, f.outputs+string(filepath.Separator))
}

// gradesOf reads the list and not the summary, which is often missing or wrong.
func gradesOf(grading tape.Value) transcripts.Maybe[[]transcripts.Grade] {
	list := grading.Any("expectations", "evaluations", "assertion_results", "assertions", "results").Or(grading)
	if !list.IsArray() {
		return transcripts.Maybe[[]transcripts.Grade]{}
	}
	var grades []transcripts.Grade
	for entry := range list.Items() {
		grade := transcripts.Grade{
			Text:     entry.Any("text", "expectation", "assertion", "description", "name", "id").Or(entry).Label(),
			Evidence: entry.Any("evidence", "reason", "reasoning").Text(),
		}
		switch strings.ToLower(entry.Any("passed", "pass", "met", "verdict", "result", "status").Label()) {
		case "true", "pass", "passed":
			grade.Passed = new(true)
		case "false", "fail", "failed":
			grade.Passed = new(false)
		}
		grades = append(grades, grade)
	}
	return transcripts.Known(grades)
}

// setSpend takes the first of each figure from the timings. Harnesses write 0 for a figure that they did not get.
func setSpend(run *transcripts.Run, timings ...tape.Value) {
	first := func(keys ...string) (float64, bool) {
		for _, timing := range timings {
			for _, key := range keys {
				if n, _ := timing.Get(key).Float(); n > 0 && n < 1<<40 {
					if strings.HasSuffix(key, "_ms") {
						n /= 1000
					}
					return n, true
				}
			}
		}
		return 0, false
	}
	// The total may include the grader's time, which the executor's leaves out.
	if seconds, ok := first("executor_duration_seconds", "total_duration_seconds", "duration_ms", "duration_seconds", "elapsed_ms", "elapsed_seconds"); ok {
		run.Seconds = transcripts.Known(seconds)
	}
	if cost, ok := first("total_cost_usd", "cost_usd"); ok && !run.Cost.Known {
		run.Cost = transcripts.Known(cost)
	}
	// A transcript's own count is of all that was spent, and a harness's may be of the last context alone.
	if run.Tokens.Total.Known {
		return
	}
	input, hasInput := first("input_tokens")
	output, hasOutput := first("output_tokens")
	if total, ok := first("total_tokens", "tokens"); ok {
		run.Tokens.Total = transcripts.Known(int(total))
	} else if hasInput && hasOutput {
		run.Tokens = transcripts.Usage{
			Input: transcripts.Known(int(input)), Output: transcripts.Known(int(output)), Total: transcripts.Known(int(input + output)),
		}
	}
}
