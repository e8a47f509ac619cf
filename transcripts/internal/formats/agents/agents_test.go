package agents_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/formatstest"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
)

func TestFixtures(t *testing.T) { formatstest.Check(t) }

func TestOnlyWhatARecordingLacksIsAGap(t *testing.T) {
	const work = reader.CallFacts
	want := map[string]transcripts.Facts{
		"claude-turns/cut.jsonl":                 transcripts.AllFacts,
		"claude-turns/hidden-calls-stream.jsonl": work | transcripts.FactSteps,
		"claude-turns/preloaded.jsonl":           transcripts.SubagentFacts,
		"claude-usage/placeholder.jsonl":         reader.SpendingFacts,
		"claude-usage/resumed-stream.jsonl":      transcripts.FactStart | transcripts.SubagentFacts | transcripts.FactSeconds,
		"codex-scripts/guessed.jsonl":            work,
		"codex-threads/cut.jsonl":                transcripts.AllFacts,
	}
	got := map[string]transcripts.Facts{}
	for _, name := range []string{"claude-turns", "claude-usage", "codex-scripts", "codex-threads"} {
		for _, run := range formatstest.Runs(t, name) {
			for _, gap := range run.Gaps {
				got[name+"/"+run.ID] |= gap.Facts
			}
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatASubagentsLogLacksItsRunLacksToo(t *testing.T) {
	run := formatstest.Run(t, "cursor-losses", "big/big.jsonl")
	formatstest.CheckGap(t, run, transcripts.FactCalls, true)
	formatstest.CheckGap(t, run, transcripts.FactTurns, false)
}

func TestAnAdvisorsTokensGoToItsOwnModel(t *testing.T) {
	byModel := formatstest.Run(t, "claude-usage", "advisor.jsonl").TokensByModel
	if len(byModel) != 2 || byModel["m"].Total.Value != 110 || byModel["big"].Total.Value != 550 {
		t.Errorf("got %v", byModel)
	}
}

func TestARunKeepsItsFormerHashWhenMoreOfItsFilesAreRead(t *testing.T) {
	whole := formatstest.Run(t, "claude-usage", "compacted.jsonl")
	runs, _ := formatstest.Scan(t, formatstest.Load(t, "testdata/claude-usage.txtar")[0].Unpack(t, func(name string, data []byte) []byte {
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

func TestAUserIsUnknownOnlyWhereTheirWordsWereNotKept(t *testing.T) {
	keepsNoPrompt := []string{"claude-json", "codex-exec", "gemini-json", "opencode-stream", "qwen-stream"}
	for _, name := range []string{"claude-stream", "claude-session", "codex", "gemini-headless", "opencode", "qwen"} {
		for _, run := range formatstest.Runs(t, name) {
			for _, turn := range run.Turns.Value {
				want := turn.User == "" && (run.Format == "claude-stream" || slices.Contains(keepsNoPrompt, run.Format) || !run.Prompt.Known)
				if turn.UserUnknown != want {
					t.Errorf("%s, turn %d of %s: unknown is %v", name, turn.Number, run.ID, turn.UserUnknown)
				}
			}
		}
	}
}

func TestALogWithoutItsStartHasNoPromptAndKeepsItsAnswer(t *testing.T) {
	run := formatstest.Run(t, "incomplete", "z-headless.jsonl")
	formatstest.CheckGap(t, run, transcripts.FactStart, true)
	formatstest.CheckGap(t, run, transcripts.FactTurns, false)
	if run.Prompt.Known || !run.Turns.Value[0].UserUnknown {
		t.Errorf("the prompt is %v, and the first turn %+v", run.Prompt, run.Turns.Value[0])
	}
}
