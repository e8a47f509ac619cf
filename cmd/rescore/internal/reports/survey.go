package reports

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts/archive"
)

// Survey writes what an archive holds.
func Survey(w io.Writer, survey *engine.Survey, opts Options) error {
	return write(w, survey, opts, func(r *report) {
		r.Paragraph(whatWasRead(survey.Results)...)
		table := r.Table("found", "names (and in how many runs, unless in all)")
		add := func(kind string, counts []engine.Count, limit int) {
			names := lists.Map(counts, func(c engine.Count) string {
				if c.Runs < len(survey.Results.Runs) {
					return fmt.Sprintf("%s (%d)", c.Name, c.Runs)
				}
				return c.Name
			})
			if len(names) > 0 {
				table.Row(doc.Strong.Text(kind), doc.Plain.Text(wording.FirstFew(names, limit)))
			}
		}
		const few = 6
		add("formats", survey.Formats, few)
		add("iterations", survey.Iterations, few)
		add("cases", survey.Cases, few)
		add("arms", survey.Arms, few)
		add("skills", survey.Skills, few)
		add("tools", survey.Tools, listLimit)
		add("files", survey.Files, few)
		facts := slices.Sorted(maps.Keys(survey.Recorded))
		add("recorded", lists.Map(facts, func(name string) engine.Count { return engine.Count{Name: name, Runs: survey.Recorded[name]} }), len(facts))
		r.addProblems(survey.Results.Problems)
	})
}

// Files writes what each file of an archive was taken for, under the labels of the run that it belongs to.
func Files(w io.Writer, results *engine.Results, files []archive.File, opts Options) error {
	opts.Width = 0 // A file keeps to one line, so that the list can be searched.
	return write(w, files, opts, func(r *report) {
		r.Paragraph(whatWasRead(results)...)
		byRun, useWidth := lists.Index(files, func(file archive.File) string { return file.Run }), 0
		for _, file := range files {
			useWidth = max(useWidth, len(file.Use))
		}
		section := func(title, runID string) {
			for i, file := range byRun[runID] {
				if i == 0 {
					r.Heading(title)
				}
				r.Finding(doc.Span{}, doc.Plain.Textf("  %-*s  %s", useWidth, file.Use, file.Source))
			}
		}
		for _, run := range results.All() {
			labels := fmt.Sprintf("%s, case %s, arm %s, repeat %s", run.Iteration, run.Case, run.Arm, run.Repeat)
			section(strings.TrimPrefix(labels, ", "), run.ID)
		}
		section("Of several runs, or of none", "")
	})
}
