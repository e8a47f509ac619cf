package reports

import (
	"strings"
	"testing"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/page"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func TestReviewHasConversationsOnlyOnceAdded(t *testing.T) {
	results := &engine.Results{Runs: []engine.Run{{ID: "a", Case: "a", Arm: transcripts.DefaultArm, Status: rules.Skip}}}
	review := page.New(page.DefaultBudget(), false)
	for _, added := range []bool{false, true} {
		if added {
			review.Add(&transcripts.Run{Answer: transcripts.Known("the recorded answer")}, &results.Runs[0])
		}
		var html strings.Builder
		if err := review.Write(&html, results, analysis.Outcome{Exit: analysis.NotJudged, Reasons: []string{"No rule applied."}}); err != nil {
			t.Fatal(err)
		}
		answer := strings.Contains(html.String(), "the recorded answer")
		notice := strings.Contains(html.String(), `"notice">Conversations are not in saved results`)
		if answer != added || notice == added {
			t.Errorf("added: %v, but answer shown: %v, notice shown: %v", added, answer, notice)
		}
	}
}
