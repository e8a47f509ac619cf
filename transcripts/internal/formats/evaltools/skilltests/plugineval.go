package skilltests

import (
	"cmp"
	"strconv"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// PluginEval is the output of `claude plugin eval`.
var PluginEval = reader.Format{Name: "plugin-eval", Matches: isPluginEval, Container: pluginEvalRuns, Detail: reader.SummaryOnly}

func isPluginEval(v jsonindex.Value) bool {
	return v.Has("schemaVersion", "claudeVersion") && v.Get("cases").IsArray()
}

// pluginArms gives the arms of `claude plugin eval` the names by which every command knows a candidate and a baseline.
var pluginArms = map[string]string{"with": "with_skill", "without": "without_skill"}

// pluginEvalRuns lists the runs in the results of `claude plugin eval`. These name a trace for each run, but that lies
// in a temporary folder outside the archive, so it is not read.
func pluginEvalRuns(in *reader.Input, report jsonindex.Value) []reader.Row {
	var rows []reader.Row
	for test := range report.Get("cases").Items() {
		for arm, runs := range test.Get("arms").Members() {
			for i, result := range runs.List() {
				labels := transcripts.Labels{Case: test.Get("name").Text(), Arm: cmp.Or(pluginArms[arm], arm), Repeat: strconv.Itoa(i + 1)}
				rows = append(rows, reader.Row{Value: result, Read: func(d *reader.Draft, result jsonindex.Value) *transcripts.Run {
					d.Run.Labels, d.Key = labels, labels.Case+"/"+labels.Arm+"/"+labels.Repeat
					return readPluginRun(d, report, test, result)
				}})
			}
		}
	}
	if report.Get("partial").IsTrue() {
		rows = append(rows, in.Unreadable(0, "the evaluation did not finish, so runs may be missing; run it again"))
	}
	return rows
}

func readPluginRun(d *reader.Draft, report, test, result jsonindex.Value) *transcripts.Run {
	prompt := test.Get("promptMarkdown").Text()
	d.Digest.AddText(prompt)
	d.SetModel(report.At("suite", "modelOverride").Or(test.Get("model")))
	d.Run.Prompt = pick.Maybe(prompt, prompt != "")
	d.Run.Failed = transcripts.Known(result.Any("error", "aborted").IsSet())
	d.Run.Seconds, d.Run.Score = pick.Maybe(result.Get("durationSeconds").Float()), pick.Maybe(result.Get("score").Float())
	if cost, ok := result.Get("costUsd").Float(); ok {
		judging, _ := result.Get("judgeCostUsd").Float()
		d.Run.Cost = transcripts.Known(max(0, cost-judging))
	}

	var grades []transcripts.Grade
	for grader := range result.Get("graders").Items() {
		// An unscored grader only shows whether the plugin was used. Counting it would favour the arm that has it.
		if scored := grader.Get("scored"); scored.IsFalse() || !scored.IsSet() && grader.Get("withOnly").IsTrue() {
			continue
		}
		grade := transcripts.Grade{Text: grader.Get("name").Text(), Evidence: grader.Get("explanation").Text()}
		if passed := grader.Get("passed").IsTrue(); passed || !pick.StartsWith(grade.Evidence, "skipped:", "grader threw:") {
			grade.Passed = &passed
		} else {
			d.Run.Score = transcripts.Maybe[float64]{}
			d.Note(reader.GraderOutage)
		}
		grades = append(grades, grade)
	}
	d.Run.Grades = pick.Maybe(grades, len(grades) > 0)
	return new(d.Run)
}
