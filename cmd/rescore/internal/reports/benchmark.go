package reports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// benchmarkFile is skill-creator's benchmark.json. What the recordings do not say is null.
type benchmarkFile struct {
	Metadata benchmarkMetadata `json:"metadata"`
	Runs     []benchmarkRun    `json:"runs"`
	Summary  json.RawMessage   `json:"run_summary"`
	Notes    []string          `json:"notes"`
}

type benchmarkMetadata struct {
	SkillName     string  `json:"skill_name"`
	SkillPath     *string `json:"skill_path"`
	ExecutorModel *string `json:"executor_model"`
	AnalyzerModel *string `json:"analyzer_model"`
	Timestamp     *string `json:"timestamp"`
	EvalsRun      []int   `json:"evals_run"`
	// RunsPerConfiguration is the most repeats that a case has in an arm.
	RunsPerConfiguration int `json:"runs_per_configuration"`
}

type benchmarkRun struct {
	EvalID        int                    `json:"eval_id"`
	EvalName      string                 `json:"eval_name"`
	Configuration string                 `json:"configuration"`
	RunNumber     int                    `json:"run_number"`
	Result        benchmarkResult        `json:"result"`
	Expectations  []benchmarkExpectation `json:"expectations"`
	Notes         []string               `json:"notes"`
}

type benchmarkResult struct {
	PassRate    float64  `json:"pass_rate"`
	Passed      int      `json:"passed"`
	Failed      int      `json:"failed"`
	Total       int      `json:"total"`
	TimeSeconds *float64 `json:"time_seconds"`
	Tokens      *int     `json:"tokens"`
	ToolCalls   *int     `json:"tool_calls"`
	Errors      *int     `json:"errors"`
}

type benchmarkExpectation struct {
	Text     string `json:"text"`
	Passed   bool   `json:"passed"`
	Evidence string `json:"evidence"`
}

// writeBenchmark writes the iteration that a comparison is of as the benchmark.json that skill-creator's viewer reads.
// The viewer shows a null verdict as a failure, so what was not decided is left out, and named in the notes.
func writeBenchmark(w io.Writer, comparison *analysis.Comparison) error {
	ids := evalIDs(comparison.Cases)
	file := benchmarkFile{
		Metadata: benchmarkMetadata{SkillName: comparison.Skill, EvalsRun: append([]int{}, slices.Sorted(maps.Values(ids))...)},
		Summary:  benchmarkSummary(comparison), Notes: slices.Concat([]string{comparison.Conclusion}, comparison.Warnings, comparison.Notes),
	}
	var undecided, models []string
	for _, arm := range viewerOrder(comparison) {
		for _, repeats := range arm.Repeats {
			file.Metadata.RunsPerConfiguration = max(file.Metadata.RunsPerConfiguration, len(repeats.Runs))
			for i, run := range repeats.Runs {
				if run.Model != "" {
					models = append(models, run.Model)
				}
				if entry := newBenchmarkRun(comparison.Results, run, ids[run.Case], i+1); entry.Result.Total > 0 {
					file.Runs = append(file.Runs, entry)
				} else {
					undecided = append(undecided, run.ID)
				}
			}
		}
	}
	file.Runs = lists.SortedBy(file.Runs, func(run benchmarkRun) int { return run.EvalID })
	if models != nil {
		file.Metadata.ExecutorModel = new(strings.Join(lists.SortedSet(models), ", "))
	}
	if undecided != nil {
		file.Notes = append(file.Notes, "Left out, with no decided verdict: "+wording.FirstFew(undecided, listLimit)+".")
	}
	for _, problem := range comparison.Problems {
		file.Notes = append(file.Notes, "Could not be read: "+problem.String())
	}
	return writeJSON(w, file)
}

// evalIDs gives each case the number in its name, as in "3" or "eval-3-rename", or else the first that is free.
func evalIDs(cases []analysis.Breakdown) map[string]int {
	ids, taken := map[string]int{}, map[int]bool{}
	for _, c := range cases {
		digits, _, _ := strings.Cut(strings.TrimPrefix(c.Name, "eval-"), "-")
		if id, err := strconv.Atoi(digits); err == nil && !taken[id] {
			ids[c.Name], taken[id] = id, true
		}
	}
	next := 1
	for _, c := range cases {
		if _, numbered := ids[c.Name]; !numbered {
			for taken[next] {
				next++
			}
			ids[c.Name], taken[next] = next, true
		}
	}
	return ids
}

// viewerOrder puts the baseline second, since the viewer sets the first two arms beside the delta.
func viewerOrder(comparison *analysis.Comparison) []analysis.ArmSummary {
	arms := comparison.Arms
	if comparison.Delta == nil {
		return arms
	}
	last := len(arms) - 1
	return slices.Concat(arms[:1], arms[last:], arms[1:last])
}

func newBenchmarkRun(results *engine.Results, run *engine.Run, id, position int) benchmarkRun {
	tally := results.Scored(run)
	rate, _ := tally.Rate()
	entry := benchmarkRun{
		EvalID: id, EvalName: run.Case, Configuration: run.Arm, RunNumber: position, Notes: append([]string{}, run.Notes...),
		Result: benchmarkResult{PassRate: fourDecimals(rate), Passed: tally.Pass, Failed: tally.Fail, Total: tally.Decided()},
	}
	// The viewer would take a lower bound for the whole.
	if run.Exact("tokens") {
		entry.Result.Tokens = run.Tokens
	}
	if run.Exact("seconds") {
		entry.Result.TimeSeconds = run.Seconds
	}
	if number, err := strconv.Atoi(run.Repeat); err == nil {
		entry.RunNumber = number
	}
	if run.Work != nil && run.Exact("calls") {
		entry.Result.ToolCalls, entry.Result.Errors = run.Work.Calls, run.Work.Failed
	}
	graded := map[string]string{}
	for _, grade := range run.Grades {
		graded[wording.OneLine(grade.Text)] = grade.Evidence
	}
	for i, verdict := range run.EachVerdict() {
		switch {
		case !results.Rules[i].Scored, verdict.Status == rules.Skip:
		case verdict.Status == rules.Unknown:
			entry.Notes = append(entry.Notes, "Not decided: "+verdict.Rule)
		default:
			evidence := cmp.Or(graded[verdict.Rule], strings.TrimSpace(plainFindings(verdict.Findings)))
			entry.Expectations = append(entry.Expectations, benchmarkExpectation{verdict.Rule, verdict.Status == rules.Pass, evidence})
		}
	}
	return entry
}

// fourDecimals leaves alone a number that is too large to have any.
func fourDecimals(value float64) float64 {
	if math.Abs(value) > 1e15 {
		return value
	}
	return math.Round(value*1e4) / 1e4
}

type benchmarkMeasures[T any] struct {
	PassRate    *T `json:"pass_rate"`
	TimeSeconds *T `json:"time_seconds"`
	Tokens      *T `json:"tokens"`
}

type benchmarkSpread struct {
	Mean   float64 `json:"mean"`
	StdDev float64 `json:"stddev"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// benchmarkSummary is an object whose keys must keep their order: each arm, then the delta.
func benchmarkSummary(comparison *analysis.Comparison) json.RawMessage {
	var members []string
	add := func(key string, measures any) {
		member, _ := json.Marshal(map[string]any{key: measures}) // The numbers of a comparison are finite.
		members = append(members, string(member[1:len(member)-1]))
	}
	for _, arm := range viewerOrder(comparison) {
		arm.Score.Mean = arm.PassRate
		add(arm.Name, benchmarkMeasures[benchmarkSpread]{newBenchmarkSpread(arm.Score), newBenchmarkSpread(arm.Seconds), newBenchmarkSpread(arm.Tokens)})
	}
	add("delta", newBenchmarkDelta(cmp.Or(comparison.Delta, &analysis.Delta{})))
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

// newBenchmarkSpread gives a single value a deviation of 0, since the viewer cannot show a mean without one.
func newBenchmarkSpread(spread analysis.Spread) *benchmarkSpread {
	if spread.Mean == nil {
		return nil
	}
	return &benchmarkSpread{fourDecimals(*spread.Mean), fourDecimals(*cmp.Or(spread.StdDev, new(0.0))), fourDecimals(*spread.Min), fourDecimals(*spread.Max)}
}

func newBenchmarkDelta(delta *analysis.Delta) (signed benchmarkMeasures[string]) {
	if delta.PassRate != nil {
		signed.PassRate = new(fmt.Sprintf("%+.2f", *delta.PassRate))
	}
	if delta.Seconds != nil {
		signed.TimeSeconds = new(fmt.Sprintf("%+.1f", delta.Seconds.Difference))
	}
	if delta.Tokens != nil {
		signed.Tokens = new(fmt.Sprintf("%+.0f", delta.Tokens.Difference))
	}
	return signed
}
