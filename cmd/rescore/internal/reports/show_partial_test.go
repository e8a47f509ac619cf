package reports

import (
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func TestShowGivesGapsNarrativeAndUsage(t *testing.T) {
	usage := transcripts.Usage{Total: transcripts.Known(9), Written: transcripts.Known(4)}
	recording := &transcripts.Run{
		ID: "a", Tokens: usage, TokensByModel: map[string]transcripts.Usage{"small": usage},
		Narrative: &transcripts.File{Path: "transcript.md", Text: transcripts.Known("I read the file first.")},
	}
	recording.AddGap(transcripts.FactTokens|transcripts.FactCalls, "A subagent's log is missing.")
	suite, err := rules.Load("", rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for format, wanted := range map[Format][]string{
		Table: {"at least 9 tokens", "Recorded only in part: calls, tokens", "A subagent's log is missing.", "I read the file first."},
		JSON:  {`"partial":["calls","tokens"]`, `"tokens_written":4`, `"tokens_by_model":{"small":{"written":4,"total":9}}`, `"narrative":{"path":"transcript.md"`},
	} {
		var out strings.Builder
		if err := Show(&out, recording, engine.ScoreRun(suite, recording, &engine.Options{}), nil, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", format, want, &out)
			}
		}
	}
}
