package vocabulary

import (
	"reflect"
	"strings"
	"testing"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

func TestAHitInJoinedTextsIsPlacedAtTheFirstCopyOfItsLine(t *testing.T) {
	const first, second = "Hi\nTODO\nTODO", "`a` Hi\nTODO"
	joined := first + "\n\n" + second
	hit := transcripts.Span{Start: strings.Index(joined, "TODO"), End: strings.Index(joined, "TODO") + len("TODO")}
	for part, run := range map[transcripts.Part]*transcripts.Run{
		transcripts.PartReply: {Turns: transcripts.Known([]transcripts.Turn{{Reply: first}, {Reply: second}})},
		transcripts.PartFile:  {Files: transcripts.Known([]transcripts.File{{Text: transcripts.Known(first)}, {Text: transcripts.Known(second)}})},
	} {
		s := &Subject{Run: run, Notes: &lang.Notes{}}
		want := transcripts.Place{Part: part, Spans: []transcripts.Span{hit}}
		if got := s.Locate(lang.Explanation{Searched: joined, Found: hit}).Place; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
