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
// A file keeps to one line, whatever the width, so that the list can be searched.
func Files(w io.Writer, results *engine.Results, files []archive.File, opts Options) error {
	if err := write(w, nil, opts, func(r *report) { r.Paragraph(whatWasRead(results)...) }); err != nil {
		return err
	}
	byRun, useWidth := map[string][]archive.File{}, 0
	for _, file := range files {
		byRun[file.Run], useWidth = append(byRun[file.Run], file), max(useWidth, len(file.Use))
	}
	var text strings.Builder
	section := func(title, runID string) {
		for i, file := range byRun[runID] {
			if i == 0 {
				fmt.Fprintf(&text, "\n%s\n", oneLine(title))
			}
			fmt.Fprintf(&text, "  %-*s  %s\n", useWidth, file.Use, oneLine(file.Source))
		}
	}
	for i := range results.Runs {
		run := &results.Runs[i]
		labels := fmt.Sprintf("%s, case %s, arm %s, repeat %s", run.Iteration, run.Case, run.Arm, run.Repeat)
		section(strings.TrimPrefix(labels, ", "), run.ID)
	}
	section("Of several runs, or of none", "")
	_, err := io.WriteString(w, text.String())
	return err
}

func oneLine(text string) string { return strings.ReplaceAll(Sanitize(text), "\n", " ") }
