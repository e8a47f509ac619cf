package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// These limits keep a report short, unless all is asked for.
const (
	// listLimit is how many items of a list a report shows before it counts the rest.
	listLimit = 10
	// breakdownRows is how many rules or cases a comparison or an agreement shows.
	breakdownRows = 30
	// nameLimit is how many bytes of a rule's name or of a query are shown, and proseLimit of a comment or a reason.
	nameLimit, proseLimit = 120, 400
)

// report is a document in the making, and how it is to be written.
type report struct {
	doc.Document
	Options
}

// write writes a value as JSON, or else the document that build makes of it.
func write(w io.Writer, value any, opts Options, build func(*report)) error {
	r := &report{Options: opts}
	if opts.Format == JSON {
		return writeJSON(w, value)
	}
	build(r)
	return r.render(w)
}

// writeAnalysis is like write, and puts what was read before the body, and the problems and the outcome after it.
func writeAnalysis(w io.Writer, value any, basis *analysis.Basis, opts Options, body func(*report)) error {
	return write(w, value, opts, func(r *report) {
		r.Paragraph(whatWasRead(basis.Results)...)
		body(r)
		r.addProblems(basis.Problems)
		r.addClosing(basis.Outcome)
	})
}

func (r *report) render(w io.Writer) error {
	switch r.Format {
	case Table, "":
		return r.Terminal(w, r.Width, r.Color)
	case Markdown:
		return r.Markdown(w)
	}
	return fmt.Errorf("this report does not come in the format %q", r.Format)
}

func (o Options) showsAll() bool { return o.Findings < 0 }

// limit returns n, or no limit where all is asked for.
func (o Options) limit(n int) int {
	if o.showsAll() {
		return math.MaxInt
	}
	return n
}

// mostUrgent keeps items that are within a limit as they are. Of more, it takes those of the lowest rank.
func mostUrgent[T any, Rank cmp.Ordered](items []T, limit int, rank func(T) Rank) []T {
	if len(items) <= limit {
		return items
	}
	return lists.SortedBy(items, rank)[:limit]
}

// whatWasRead is like "12 runs: 2 cases × 2 arms × 3 repeats (claude-session)".
func whatWasRead(results *engine.Results) doc.Text {
	about := ""
	if len(results.Runs) > 0 {
		about = ": " + experimentShape(results.All())
	}
	if results.Shard.Count > 0 {
		about += fmt.Sprintf("; shard %d/%d", results.Shard.Index, results.Shard.Count)
	}
	if results.Where != "" {
		about += "; where " + results.Where
	}
	if results.PassedOver > 0 {
		about += "; " + wording.Count(results.PassedOver, "other file") + " passed over"
	}
	return doc.Text{doc.Strong.Span(wording.Count(len(results.Runs), "run")), doc.Plain.Span(about)}
}

// experimentShape gives a range of repeats where they differ, and says where an arm or an iteration lacks a case.
func experimentShape(runs []*engine.Run) string {
	cases, arms, iterations := len(lists.Set(runs, engine.ByCase)), len(lists.Set(runs, engine.ByArm)), len(lists.Set(runs, engine.ByIteration))
	repeats := slices.Collect(maps.Values(lists.Counts(runs, analysis.PlaceOf)))
	shape := wording.Count(cases, "case") + " × " + wording.Count(arms, "arm") + " × "
	if least := slices.Min(repeats); least < slices.Max(repeats) {
		shape += fmt.Sprintf("%d–", least)
	}
	shape += wording.Count(slices.Max(repeats), "repeat")
	if iterations > 1 {
		shape += " × " + wording.Count(iterations, "iteration")
	}
	if len(repeats) < cases*arms*iterations {
		shape += ", with gaps"
	}
	formats := lists.Set(runs, func(run *engine.Run) string { return run.Format })
	return shape + " (" + strings.Join(slices.Sorted(maps.Keys(formats)), ", ") + ")"
}

// addProblems has an item for each cause, such as that a file could not be read, which names the first few of its places.
func (r *report) addProblems(problems []transcripts.Problem) {
	causes := lists.Group(problems, func(problem transcripts.Problem) string { return problem.Message })
	r.addSection("Problems", lists.Map(causes, func(alike []transcripts.Problem) doc.Text {
		places := lists.Map(alike, func(problem transcripts.Problem) string { return problem.Position.String() })
		return doc.Text{doc.Code.Span(wording.FirstFew(places, r.limit(listLimit))), doc.Plain.Span(": " + alike[0].Message)}
	}))
}

const moreInJSON = "and %d more; --format json has them all"

// addSection adds a headed list of the first few items. An empty one is left out.
func (r *report) addSection(title string, items []doc.Text) {
	if len(items) > r.limit(listLimit) {
		items = append(items[:listLimit:listLimit], doc.Dim.Textf(moreInJSON, len(items)-listLimit))
	}
	if len(items) > 0 {
		r.Heading(title)
		r.List(items...)
	}
}

// addCount adds an aside about n things, unless there are none. The format's argument is like "3 runs".
func (r *report) addCount(n int, noun, format string) {
	if n > 0 {
		r.Aside(format, wording.Count(n, noun))
	}
}

// addClosing says why the exit status is what it is.
func (r *report) addClosing(outcome analysis.Outcome) {
	verdict := map[analysis.Exit]doc.Span{
		analysis.Held: doc.Good.Span("Passed"), analysis.Failed: doc.Bad.Span("Failed"),
		analysis.NotJudged: doc.Bad.Span("Nothing checked"), analysis.Incomplete: doc.Warn.Span("Incomplete"),
	}[outcome.Exit]
	if outcome.Ungated {
		verdict = doc.Strong.Span("Done")
	}
	r.Closing(doc.Text{verdict, doc.Plain.Spanf(" (exit %d): %s", outcome.Exit, outcome.Reasons[0])}, lists.Map(outcome.Reasons[1:], doc.Plain.Text)...)
}
