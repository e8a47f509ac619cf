package formats

import (
	"cmp"
	"strconv"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

func isPluginEval(v jsonindex.Value) bool {
	return v.Has("schemaVersion", "claudeVersion") && v.Get("cases").IsArray()
}

// pluginArms gives the arms of `claude plugin eval` the names by which every command knows a candidate and a baseline.
var pluginArms = map[string]string{"with": "with_skill", "without": "without_skill"}

// pluginEvalRuns lists the runs in the results of `claude plugin eval`. These name a trace for each run, but that lies
// in a temporary folder outside the archive, so it is not read.
func pluginEvalRuns(_ *Input, report jsonindex.Value) []row {
	var rows []row
	for test := range report.Get("cases").Items() {
		for arm, runs := range test.Get("arms").Members() {
			repeat := 0
			for result := range runs.Items() {
				repeat++
				labels := transcripts.Labels{Case: test.Get("name").Text(), Arm: cmp.Or(pluginArms[arm], arm), Repeat: strconv.Itoa(repeat)}
				rows = append(rows, row{result, func(d *draft, result jsonindex.Value) *transcripts.Run {
					d.Run.Labels, d.key = labels, labels.Case+"/"+labels.Arm+"/"+labels.Repeat
					return readPluginRun(d, report, test, result)
				}})
			}
		}
	}
	return rows
}

func readPluginRun(d *draft, report, test, result jsonindex.Value) *transcripts.Run {
	prompt := test.Get("promptMarkdown").Text()
	d.digest.AddText(prompt)
	d.setModel(report.At("suite", "modelOverride").Or(test.Get("model")))
	d.Run.Prompt = maybe(prompt, prompt != "")
	d.Run.Failed = known(result.Any("error", "aborted").IsSet())
	d.Run.Seconds, d.Run.Score = maybe(result.Get("durationSeconds").Float()), maybe(result.Get("score").Float())
	if cost, ok := result.Get("costUsd").Float(); ok {
		judging, _ := result.Get("judgeCostUsd").Float()
		d.Run.Cost = known(max(0, cost-judging))
	}
	if report.Get("partial").IsTrue() {
		d.Note("The evaluation did not finish, so some of its runs may be missing.")
	}

	var grades []transcripts.Grade
	for grader := range result.Get("graders").Items() {
		// An unscored grader only shows whether the plugin was used. Counting it would favour the arm that has it.
		if scored := grader.Get("scored"); scored.IsFalse() || !scored.IsSet() && grader.Get("withOnly").IsTrue() {
			continue
		}
		grade := transcripts.Grade{Text: grader.Get("name").Text(), Evidence: grader.Get("explanation").Text()}
		if passed := grader.Get("passed").IsTrue(); passed || !hasAnyPrefix(grade.Evidence, "skipped:", "grader threw:") {
			grade.Passed = &passed
		} else {
			d.Run.Score = transcripts.Maybe[float64]{}
			d.Note(graderOutageNote)
		}
		grades = append(grades, grade)
	}
	d.Run.Grades = maybe(grades, len(grades) > 0)
	return d.withoutDialogue()
}
