package reports

import (
	"cmp"
	"io"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// queryRows is how many queries a report shows.
const queryRows = 50

// Trigger writes a trigger test as a table, as JSON or as Markdown.
func Trigger(w io.Writer, t *analysis.Triggering, opts Options) error {
	return writeAnalysis(w, t, &t.Basis, opts, func(r *report) {
		if len(t.Cases) == 0 {
			return
		}
		subject := cmp.Or(t.Skill, "The skill")
		if t.Arm != transcripts.DefaultArm {
			subject = "In " + t.Arm + ", " + cmp.Or(t.Skill, "the skill")
		}
		r.Paragraph(doc.Strong.Spanf("%s loaded in %d of %s where it should, and in %d of %d where it should not.",
			subject, t.TP, wording.Count(t.TP+t.FN, "run"), t.FP, t.FP+t.TN))
		r.addSection("Warnings", lists.Map(t.Warnings, doc.Warn.Text))
		if t.Ranking != nil {
			r.addRanking(t.Ranking)
			r.Heading("Accuracy of " + t.Arm + " on all queries")
		} else {
			r.Heading("Accuracy")
		}
		r.addConfusion(t.Confusion)
		r.addQueries(t)
	})
}

func (r *report) addConfusion(c analysis.Confusion) {
	counts := r.Table("runs", "loaded", "did not load")
	counts.Row(doc.Plain.Text("should trigger"), countCell(c.TP, doc.Good, " right"), countCell(c.FN, doc.Bad, " missed"))
	counts.Row(doc.Plain.Text("should not"), countCell(c.FP, doc.Bad, " false"), countCell(c.TN, doc.Good, " right"))
	rates := r.Table("measure", "rate", "95% interval", "meaning")
	addRate := func(name string, rate doc.Text, interval *analysis.Interval, meaning string) {
		span := noNumber
		if interval != nil {
			span = doc.Plain.Textf("%s to %s", wording.Percent(interval.Low), wording.Percent(interval.High))
		}
		rates.Row(doc.Plain.Text(name), rate, span, doc.Dim.Text(meaning))
	}
	addRate("recall", shareCell(c.TP, c.FN), c.RecallInterval, "it loads when it should")
	addRate("precision", shareCell(c.TP, c.FP), c.PrecisionInterval, "a load is a wanted one")
	addRate("accuracy", shareCell(c.TP+c.TN, c.FP+c.FN), c.AccuracyInterval, "a run does as it should")
	rates.Row(doc.Plain.Text("F1"), f1Cell(c), nil, doc.Dim.Text("recall and precision in one"))
}

// shareCell is like "67% 2/3", in no colour, since a high share need not be good.
func shareCell(some, others int) doc.Text {
	if some+others == 0 {
		return noRate
	}
	percent := wording.Percent(float64(some) / float64(some+others))
	return doc.Text{doc.Plain.Spanf("%4s", percent), doc.Dim.Spanf(" %d/%d", some, some+others)}
}

// f1Cell leaves out the counts, since F1 is no share of runs.
func f1Cell(c analysis.Confusion) doc.Text { return shareCell(2*c.TP, c.FP+c.FN)[:1] }

func (r *report) addRanking(ranking *analysis.Ranking) {
	r.Heading("Ranking")
	table := r.Table("arm", "queries", "F1", "recall", "precision")
	table.Keys = 2
	addRow := func(arm doc.Text, part string, queries int, c analysis.Confusion) {
		sample := doc.Plain.Textf("%d %s", queries, part)
		if c.Unknown > 0 {
			sample = append(sample, doc.Warn.Spanf(" (%s unknown)", wording.Count(c.Unknown, "run")))
		}
		table.Row(arm, sample, f1Cell(c), shareCell(c.TP, c.FN), shareCell(c.TP, c.FP))
	}
	for i, arm := range ranking.Arms {
		addRow(doc.Plain.Textf("%d. %s", i+1, arm.Name), "training", ranking.TrainingQueries, arm.Confusion)
	}
	if ranking.HeldOut != nil {
		addRow(doc.Strong.Text("winner: "+ranking.Winner), "held out", ranking.HeldOutQueries, *ranking.HeldOut)
		r.Aside("The held-out queries had no part in picking the winner, so they show what to expect of it.")
	}
}

func (r *report) addQueries(t *analysis.Triggering) {
	r.Heading("By query")
	table := r.Table("result", "query", "should", "loaded", "loaded instead")
	table.Keys = 2
	for _, c := range lists.First(t.Cases, queryRows) {
		query := doc.Plain.Text(gist(cmp.Or(c.Prompt, c.Case), nameLimit))
		if t.Skill == "" && c.Skill != "" {
			query = append(doc.Dim.Text(c.Skill+": "), query...)
		}
		should, wrong := "no", "FALSE"
		if c.ShouldTrigger {
			should, wrong = "yes", "MISS"
		}
		result := map[rules.Status]string{rules.Pass: "ok", rules.Fail: wrong, rules.Unknown: "unknown"}[c.Status]
		loaded := withUnknown(shareCell(c.Triggered, c.Runs-c.Unknown-c.Triggered), c.Unknown)
		table.Row(statusTone[c.Status].Text(result), query, doc.Plain.Text(should), loaded, doc.Plain.Text(threeOf(c.Instead)))
	}
	if len(t.Cases) > queryRows {
		r.Aside(moreInJSON, len(t.Cases)-queryRows)
	}
}
