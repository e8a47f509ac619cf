package main

import (
	"bytes"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rescore/rescore/cmd/rescore/internal/reports"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts/archive"
)

// caseRulesExperiment writes a synthetic experiment in which most cases have a rule of their own.
func caseRulesExperiment(t *testing.T, seed int64, cases int) *rules.Suite {
	t.Helper()
	random, dir := rand.New(rand.NewSource(seed)), t.TempDir()
	var suite, rows strings.Builder
	suite.WriteString("runs: rows.jsonl\nfields: {case: id, arm: arm, repeat: repeat}\nrules: [{name: shared, check: answer != 'awful'}]\ncases:\n")
	for c := range cases {
		fmt.Fprintf(&suite, "  - id: c%d\n", c)
		if random.Intn(5) > 0 {
			fmt.Fprintf(&suite, "    rules: [{name: r%d, group: g%d, scored: %t, check: answer == 'good'}]\n", c, c%2, random.Intn(4) > 0)
		}
		for n := range 4 {
			fmt.Fprintf(&rows, `{"id":"c%d","arm":%q,"repeat":%d,"messages":[{"role":"user","content":"hi"},{"role":"assistant","content":%q}]}`+"\n",
				c, []string{"with_skill", "without_skill"}[n%2], n/2+1, []string{"good", "good", "bad", "awful"}[random.Intn(4)])
		}
	}
	for name, text := range map[string]string{"rescore.yaml": suite.String(), "rows.jsonl": rows.String()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return must(rules.Load(dir, rules.Options{}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSparseResultsGiveTheSameReports(t *testing.T) {
	for seed := range int64(5) {
		old, now := caseRulesExperiment(t, seed, 8), caseRulesExperiment(t, seed+100, 7)
		var texts [2]bytes.Buffer
		for i := range texts {
			w, options, asJSON := &texts[i], engine.Options{Sparse: i == 1}, reports.Options{Format: reports.JSON}
			before, results := must(engine.Score(t.Context(), old, options)), must(engine.Score(t.Context(), now, options))
			errs := []error{
				results.WriteJSON(w), results.Only([]string{"g1"}).WriteJSON(w),
				reports.Diff(w, analysis.Diff(before, results), asJSON),
				reports.Compare(w, must(analysis.Compare(results, analysis.CompareOptions{})), asJSON),
				reports.Audit(w, analysis.Audit(results), asJSON),
			}
			checking := analysis.Check(results, analysis.GateOptions{})
			for _, by := range []string{"rule", "case", "group", "run"} {
				errs = append(errs, reports.Check(w, checking, reports.Options{By: by, Findings: 3}))
			}
			errs = append(errs, reports.Check(w, checking, reports.Options{Format: reports.JUnit}))
			for _, err := range errs {
				must(0, err)
			}
		}
		if texts[0].String() != texts[1].String() {
			t.Fatalf("seed %d: the reports differ\nwith every verdict:\n%s\nsparse:\n%s", seed, &texts[0], &texts[1])
		}
	}
}

// Each shard is small enough to be saved with every verdict, and the whole is not.
func TestManyCaseRulesAreSavedSparselyAndOpenWhole(t *testing.T) {
	suite, dir := caseRulesExperiment(t, 1, 200), t.TempDir()
	save := func(name string, shard archive.Shard) string {
		path := filepath.Join(dir, name)
		must(0, must(engine.Score(t.Context(), suite, engine.Options{Sparse: true, Shard: shard})).Save(path))
		return path
	}
	whole := save("whole.json", archive.Shard{})
	saved := must(os.ReadFile(whole))
	if bytes.Contains(saved, []byte(`"skip"`)) {
		t.Error("the file holds skips of other cases' rules")
	}
	var merged bytes.Buffer
	must(0, must(engine.LoadSparse(save("1.json", archive.Shard{Index: 1, Count: 2}), save("2.json", archive.Shard{Index: 2, Count: 2}))).WriteJSON(&merged))
	if !bytes.Equal(merged.Bytes(), saved) {
		t.Error("the merged shards differ from the whole")
	}
	for _, results := range []*engine.Results{must(engine.Load(whole)), must(engine.Score(t.Context(), suite, engine.Options{}))} {
		for _, run := range results.Runs {
			for i, rule := range results.Rules {
				if run.Verdicts[i].Rule != rule.Name {
					t.Fatalf("verdict %d of %s is not that of %s", i, run.ID, rule.Name)
				}
			}
		}
	}
	var table bytes.Buffer
	results := must(engine.LoadSparse(whole))
	must(0, reports.Check(&table, analysis.Check(results, analysis.GateOptions{}), reports.Options{Findings: 1}))
	if lines := strings.Count(table.String(), "\n"); lines > 160 || !strings.Contains(table.String(), "other case rules") {
		t.Errorf("the report has %d lines:\n%s", lines, &table)
	}
}
