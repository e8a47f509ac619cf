package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

func line(n int) transcripts.Position { return transcripts.Position{Source: "log", Line: n} }

func busyTurn() *transcripts.Run {
	calls := []transcripts.Call{
		{Name: "Read", Args: transcripts.Plain("{}"), Turn: 1, Position: line(3)},
		{Name: "Bash", Args: transcripts.Plain("{}"), Output: transcripts.Plain("no such file"), Answered: true, Turn: 1, Position: line(5)},
	}
	return &transcripts.Run{
		Calls: transcripts.Known(calls),
		Files: transcripts.Known([]transcripts.File{{Path: "plan.yaml", Text: transcripts.Known("days: 30")}}),
		Turns: transcripts.Known([]transcripts.Turn{{
			Number: 1, User: "去哪里？", Reply: "Looking.\n\n好的。去哪里？\n  几天？", Calls: calls, Position: line(1),
			Messages: []transcripts.Message{{Position: line(2)}, {Offset: 10, CallsBefore: 1, Position: line(4)}},
		}}),
	}
}

// sketch writes an entry's text with its marks in brackets.
func sketch(e *entry) string {
	text := e.Title
	for _, p := range e.passages() {
		marked := p.text()
		for _, m := range slices.Backward(p.marks) {
			marked = marked[:m.start] + "[" + marked[m.start:m.end] + "]" + marked[m.end:]
		}
		text += marked
	}
	return text
}

func TestCallsStandBetweenMessages(t *testing.T) {
	var got []string
	for _, e := range layOut(busyTurn(), nil).Entries {
		got = append(got, sketch(e))
	}
	if got := strings.Join(got, "|"); got != "去哪里？|Looking.|Read{}|好的。去哪里？\n  几天？|Bash{}no such file" {
		t.Errorf("got %q", got)
	}
}

func TestRunWithoutTranscriptSaysSo(t *testing.T) {
	got := string(layOut(&transcripts.Run{Prompt: transcripts.Known("Plan it"), Answer: transcripts.Known("Done")}, nil).fit(trimmed))
	wantAll(t, got, "Plan it", "Done", `"unrecorded":["turns","tool calls","files"]`)
}

func at(kind transcripts.Part, index int, offsets ...int) transcripts.Place {
	place := transcripts.Place{Part: kind, Index: index}
	for pair := range slices.Chunk(offsets, 2) {
		place.Spans = append(place.Spans, transcripts.Span{Start: pair[0], End: pair[1]})
	}
	return place
}

func TestFindingsArePinnedInPlace(t *testing.T) {
	for name, c := range map[string]struct {
		finding rules.Finding
		want    string
	}{
		"the first message":   {rules.Finding{Place: at(transcripts.PartReply, 0, 0, 4)}, "[Look]ing."},
		"the second message":  {rules.Finding{Place: at(transcripts.PartReply, 0, 19, 31, 34, 43)}, "好的。[去哪里？]\n  [几天？]"},
		"a call":              {rules.Finding{Turn: 1, Place: at(transcripts.PartCall, 0)}, "Read{}"},
		"a line of a file":    {rules.Finding{Place: at(transcripts.PartFile, 0, 0, 4)}, "plan.yaml[days]: 30"},
		"the end of the turn": {rules.Finding{Turn: 1}, "Bash{}no such file"},
		"the whole run":       {rules.Finding{Excerpt: "Looking."}, ""},
		"a turn not there":    {rules.Finding{Turn: 9, Place: at(transcripts.PartReply, 8, 0, 4)}, ""},
	} {
		talk := layOut(busyTurn(), nil)
		talk.pinFindings([]rules.Verdict{{Findings: []rules.Finding{c.finding}}})
		got := ""
		for _, e := range append(talk.Entries, talk.Files...) {
			if len(e.Findings) > 0 {
				got += sketch(e)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongRunKeepsItsEndsAndItsFindings(t *testing.T) {
	var turns []transcripts.Turn
	for i := range 5000 {
		turns = append(turns, transcripts.Turn{Number: i + 1, Reply: fmt.Sprintf("start-%d. %s end-%d.", i+1, strings.Repeat("长", 2000), i+1)})
	}
	talk := layOut(&transcripts.Run{Turns: transcripts.Known(turns)}, nil)
	talk.pinFindings([]rules.Verdict{{Findings: []rules.Finding{{Turn: 2500, Place: at(transcripts.PartReply, 2499, 6013, 6022)}}}})
	for _, allowed := range []allowance{trimmed, abridged} {
		got := string(talk.fit(allowed))
		wantAll(t, got, "start-1.", "start-5000.", `end-2500.","marks":[[`, "steps left out", `"after":`)
		if len(got) > 2*allowed.bytes {
			t.Errorf("%d bytes for an allowance of %d", len(got), allowed.bytes)
		}
	}
}

func TestEditsBecomeDiffs(t *testing.T) {
	const patch = "*** Begin Patch\n-a\n+b\n*** End Patch"
	for args, want := range map[string]string{
		`{"old_string":"a\nb\nc","new_string":"a\nB\nc"}`:                           "@@\n a\n-b\n+B\n c\n",
		`{"edits":[{"oldString":"a","newString":""},{"old_str":"","new_str":"b"}]}`: "@@\n-a\n@@\n+b\n",
		fmt.Sprintf(`{"input":%q}`, patch):                                          patch,
		patch:                                                                       patch,
		`{"cell":3}`:                                                                "",
	} {
		if got := diffOf(args); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func FuzzPassageAccountsForEveryByte(f *testing.F) {
	f.Add("好的。去哪里？\n 几天？", uint8(9), uint8(21), uint8(7))
	f.Add("a\xffb 😀 c", uint8(1), uint8(8), uint8(200))
	f.Fuzz(func(t *testing.T, text string, start, end, limit uint8) {
		e := entry{Text: newPassage(transcripts.Plain(text), 1, nil)}
		new(conversation).pinAt(&e, &rules.Finding{Place: at(0, 0, int(start), int(end))}, pin{})
		shown := e.Text
		shown.show(int(limit))
		if text[shown.Before:len(text)-shown.After] != shown.Text || len(shown.Text) > int(limit) || utf8.ValidString(text) && !utf8.ValidString(shown.Text) {
			t.Errorf("%+v is not a part of the text within %d bytes", shown, limit)
		}
	})
}
