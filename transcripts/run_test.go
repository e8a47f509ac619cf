package transcripts_test

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/rescore/rescore/transcripts"
)

func TestACloneIsEqualAndSharesNothing(t *testing.T) {
	const text = "recorded"
	calls := []transcripts.Call{{Name: text, Output: transcripts.Plain(text)}}
	run := &transcripts.Run{
		ID: text, Calls: transcripts.Known(calls), Narrative: &transcripts.File{Path: text},
		Turns:         transcripts.Known([]transcripts.Turn{{Reply: text, Calls: calls, Asks: []transcripts.Ask{{Choices: []string{text}}}}}),
		TokensByModel: map[string]transcripts.Usage{text: {Total: transcripts.Known(3)}},
	}
	clone := run.Clone()
	if !reflect.DeepEqual(clone, run) {
		t.Errorf("got %+v", clone)
	}
	turn := clone.Turns.Value[0]
	for i, copied := range []string{clone.ID, clone.Calls.Value[0].Output.Raw(), clone.Narrative.Path, turn.Reply, turn.Calls[0].Name, turn.Asks[0].Choices[0]} {
		if unsafe.StringData(copied) == unsafe.StringData(run.ID) {
			t.Errorf("text %d is shared", i)
		}
	}
}

func TestAnotherRecordClosesPartOfAGap(t *testing.T) {
	var run transcripts.Run
	run.AddGap(transcripts.FactFiles|transcripts.FactCalls, "The log stops early.")
	run.CloseGaps(transcripts.FactFiles)
	if _, open := run.Gap(transcripts.FactFiles); open {
		t.Error("the files are still incomplete")
	}
	if why, _ := run.Gap(transcripts.AllFacts); why != "The log stops early." || len(run.Notes) != 1 {
		t.Errorf("got %q and the notes %q", why, run.Notes)
	}
}
