package archive_test

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rescore/rescore/transcripts"
)

// agentRuns returns the runs of some fixtures, by the fixture's name and the run's id.
func agentRuns(t *testing.T, names ...string) map[string]*transcripts.Run {
	byID := map[string]*transcripts.Run{}
	for _, name := range names {
		path := filepath.Join("testdata", name+".txtar")
		parsed, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		runs, _ := scan(t, fixture{parsed, path}.unpack(t, asItIs))
		for _, run := range runs {
			byID[name+"/"+run.ID] = run
		}
	}
	return byID
}

func TestOnlyWhatARecordingLacksIsAGap(t *testing.T) {
	const work = transcripts.FactCalls | transcripts.FactSkills | transcripts.FactFiles
	want := map[string]transcripts.Facts{
		"claude-turns/cut.jsonl":                 transcripts.AllFacts,
		"claude-turns/hidden-calls-stream.jsonl": work | transcripts.FactSteps,
		"claude-turns/preloaded.jsonl":           transcripts.SubagentFacts,
		"codex-scripts/guessed.jsonl":            work,
		"codex-threads/cut.jsonl":                transcripts.AllFacts,
	}
	got := map[string]transcripts.Facts{}
	for id, run := range agentRuns(t, "claude-turns", "claude-usage", "codex-scripts", "codex-threads") {
		for _, gap := range run.Gaps {
			got[id] |= gap.Facts
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnAdvisorsTokensGoToItsOwnModel(t *testing.T) {
	byModel := agentRuns(t, "claude-usage")["claude-usage/advisor.jsonl"].TokensByModel
	if len(byModel) != 2 || byModel["m"].Total.Value != 110 || byModel["big"].Total.Value != 550 {
		t.Errorf("got %v", byModel)
	}
}

func TestARunKeepsItsFormerHashWhenMoreOfItsFilesAreRead(t *testing.T) {
	whole := agentRuns(t, "claude-usage")["claude-usage/compacted.jsonl"]
	parsed, err := txtar.ParseFile("testdata/claude-usage.txtar")
	if err != nil {
		t.Fatal(err)
	}
	runs, _ := scan(t, fixture{Archive: parsed}.unpack(t, func(name string, data []byte) []byte {
		if name != "compacted.jsonl" {
			return nil
		}
		return data
	}))
	if len(runs) != 1 {
		t.Fatalf("got %d runs", len(runs))
	}
	if runs[0].Hash == whole.Hash || runs[0].FormerHash != whole.FormerHash {
		t.Errorf("without the side call the hashes are %s and %s, and with it %s and %s", runs[0].Hash, runs[0].FormerHash, whole.Hash, whole.FormerHash)
	}
}
