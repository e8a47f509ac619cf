package vocabulary

import (
	"strings"

	"github.com/rescore/rescore/transcripts"
)

// placeOfMatch narrows a place to what a check found in a text. It returns the place as it is if the text is not the run's.
func (s *Subject) placeOfMatch(place transcripts.Place, searched string, found transcripts.Span) transcripts.Place {
	narrowed := func(to transcripts.Place, shift int) transcripts.Place {
		to.Spans = []transcripts.Span{{Start: found.Start + shift, End: found.End + shift}}
		return to
	}
	if start := strings.LastIndex(s.textAt(place), searched); start >= 0 {
		return narrowed(place, start)
	}
	if s.Item != nil || place.Part == transcripts.PartCall {
		return place
	}
	// Names such as replies and output join several parts of the run, so the lines of the match tell which one it is in.
	from := strings.LastIndexByte(searched[:found.Start], '\n') + 1
	rest, _, _ := strings.Cut(searched[found.End:], "\n")
	lines := searched[from : found.End+len(rest)]
	for _, part := range s.textParts() {
		if start := strings.Index(s.textAt(part), lines); start >= 0 {
			return narrowed(part, start-from)
		}
	}
	return place
}

// textParts lists the replies, the files and the answer. The answer is last, since it is often one of the others.
func (s *Subject) textParts() []transcripts.Place {
	var parts []transcripts.Place
	for i := range s.Run.Turns.Value {
		parts = append(parts, transcripts.Place{Part: transcripts.PartReply, Index: i})
	}
	for i := range s.Run.Files.Value {
		parts = append(parts, transcripts.Place{Part: transcripts.PartFile, Index: i})
	}
	return append(parts, transcripts.Place{Part: transcripts.PartAnswer})
}

// textAt returns the text that the spans of a place refer to, or "" if it can have none.
func (s *Subject) textAt(place transcripts.Place) string {
	switch place.Part {
	case transcripts.PartReply:
		return s.Run.Turns.Value[place.Index].Reply
	case transcripts.PartFile:
		return s.textOf(&s.Run.Files.Value[place.Index])
	case transcripts.PartNarrative:
		return s.textOf(s.Run.Narrative)
	case transcripts.PartAnswer:
		return s.Run.Answer.Value
	}
	return ""
}
