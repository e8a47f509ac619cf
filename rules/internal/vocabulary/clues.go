package vocabulary

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// Location is where in a run a finding is.
type Location struct {
	Position transcripts.Position
	Turn     int
	Place    transcripts.Place
	// Texts are what the finding quotes. If Within is not empty, only that stretch of the last text is quoted.
	Texts  []string
	Within transcripts.Span
	// Withholds is set where the finding is only about a file's being there, and must show nothing of its content.
	Withholds bool
}

// pointAt notes texts that came from somewhere in the run. Only a failure pays for finding out where. The file that
// was read last is kept, as a likely place.
func (s *Subject) pointAt(texts ...string) {
	s.Notes.Clue = lang.Clue{Position: s.Run.Position, Texts: texts, File: s.Notes.Clue.File}
}

// Locate returns the best place for a finding about the current item, or about the run if there is none.
// The explanation tells which lines of a config the check read, and where it found a word that it looked for.
func (s *Subject) Locate(why lang.Explanation) Location {
	clue := s.bestClue()
	at := Location{Position: clue.Position, Turn: clue.Turn, Texts: clue.Texts}
	var keys []transcripts.Span
	if len(clue.Texts) > 0 {
		keys = keysRead(&clue, why.Parts)
		s.placeClue(&at, &clue, keys)
	}
	isPath := clue.File != nil && why.Searched == clue.File.Path
	isName := clue.Call != nil && why.Searched == clue.Call.Name
	aboutContent := func(part lang.Part) bool { return !part.OnlyPresence }
	switch {
	case why.Searched != "" && !isPath && !isName && len(at.Place.Spans) <= 1:
		s.moveToHit(&at, why, len(keys) > 0)
	case len(keys) > 0:
		at.Within = fromKey(clue.Texts[len(clue.Texts)-1], keys[len(keys)-1].Start)
	case quotesCall(&clue):
	case why.Missed:
		at.Texts, at.Place.Spans = nil, nil
	case why.Lacks, why.LacksInPart && s.spansAll(at.Place):
		at.Place.Spans = nil
	case quotesFile(&clue) && len(why.Parts) > 0 && !slices.ContainsFunc(why.Parts, aboutContent):
		at.Texts, at.Withholds = []string{clue.File.Path}, true
	}
	return at
}

// spansAll reports a place that singles out nothing in its text.
func (s *Subject) spansAll(place transcripts.Place) bool {
	return len(place.Spans) == 1 && place.Spans[0].End-place.Spans[0].Start >= len(strings.TrimSpace(s.textAt(place)))
}

// placeClue finds the part of the run that a clue quotes. Keys are the lines that were read, if that is a config.
func (s *Subject) placeClue(at *Location, clue *lang.Clue, keys []transcripts.Span) {
	switch q := (quotation{clue.Texts, keys}); {
	case quotesCall(clue):
		at.Place = placeOf(clue.Call, s.Run.Calls.Value, transcripts.PartCall)
	case quotesFile(clue):
		at.Place = s.placeOfFile(clue.File)
		if at.Place.Spans = keys; len(keys) > 0 || !clue.OfItem {
			return
		}
		// Of a file that is an item, only what the check picked out of it is quoted, such as its questions.
		at.Texts = []string{clue.File.Path}
		if noted := &s.Notes.Clue; len(noted.Texts) > 0 && !quotesFile(noted) && s.search(at, quotation{texts: noted.Texts}.spansIn, at.Place) {
			at.Texts = slices.Concat(clue.Texts[:1], noted.Texts)
		}
	case 0 < clue.Turn && clue.Turn <= len(s.Run.Turns.Value):
		s.searchTurn(at, q, clue.Turn-1)
	case clue.Position == s.Run.Position:
		s.searchRun(at, q, clue.File)
	}
}

// bestClue prefers what the check last looked at to the whole item, as long as that lies inside the item.
func (s *Subject) bestClue() lang.Clue {
	clue := s.Notes.Clue
	switch item := s.Item.(type) {
	case nil:
		if clue.Position.Source == "" {
			return s.Clue()
		}
		return clue
	case *record[turn]:
		if clue.Turn == 0 && clue.Position == s.Run.Position && len(clue.Texts) > 0 && strings.Contains(item.data.Reply, clue.Texts[0]) {
			clue.Turn = item.data.Number
		}
		if clue.Turn == item.data.Number {
			return clue
		}
	}
	whole := s.Item.Clue()
	if whole.File != nil {
		whole.Key, whole.OfItem = clue.Key, true
	}
	return whole
}

// quotesCall reports a clue that quotes a call. It is false once a probe or a judge has put its own words in the clue.
func quotesCall(clue *lang.Clue) bool {
	return clue.Call != nil && len(clue.Texts) > 1 && clue.Texts[0] == clue.Call.Name
}

// quotesFile reports a clue that quotes a whole file, after its name.
func quotesFile(clue *lang.Clue) bool {
	return clue.File != nil && len(clue.Texts) > 1 && strings.TrimSuffix(clue.Texts[0], ":") == clue.File.Path
}

// shownBeforeHit is how many bytes of a long line an excerpt shows before what was found in it.
const shownBeforeHit = 80

// moveToHit quotes the line on which a check found something, and says where that is if the text is the run's.
// A location that is at a key of a config stays there.
func (s *Subject) moveToHit(at *Location, why lang.Explanation, atKey bool) {
	line := lineAround(why.Searched, why.Found)
	at.Texts, at.Within = []string{why.Searched}, line
	if early := why.Found.Start - shownBeforeHit; early > line.Start {
		at.Within.Start = wordStart(why.Searched[:why.Found.Start], early)
	}
	if atKey || !s.searchHit(at, why, line) {
		return
	}
	switch place := at.Place; place.Part {
	case transcripts.PartCall, transcripts.PartArguments, transcripts.PartOutput:
		at.Texts = []string{s.Run.Calls.Value[place.Index].Name, why.Searched}
	case transcripts.PartFile:
		file, number := &s.Run.Files.Value[place.Index], 1+strings.Count(s.textAt(place)[:place.Spans[0].Start], "\n")
		at.Position, at.Turn, at.Texts = file.Position, file.Turn, []string{file.Path + ":", why.Searched}
		switch {
		case document.Is(file.Path): // its Markdown has lines of its own
		case file.Turn == 0 && file.Position.Line == 0:
			at.Position.Line = number
		default: // the position is that of the call that wrote it
			at.Texts[0] = fmt.Sprintf("%s:%d:", file.Path, number)
		}
	}
}

// wordStart returns the start of the first word after an offset, else of the last word. A credential that was cut in two
// would not be recognised and masked.
func wordStart(text string, from int) int {
	separates := func(r rune) bool {
		return r <= ' ' || unicode.Is(unicode.Han, r) || strings.ContainsRune(`;{}<>"`, r)
	}
	at := strings.LastIndexFunc(text, separates)
	if next := strings.IndexFunc(text[from:], separates); next >= 0 {
		at = from + next
	}
	if at < 0 {
		return 0
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return at + size
}

// lineAround widens a span to whole lines.
func lineAround(text string, span transcripts.Span) transcripts.Span {
	rest, _, _ := strings.Cut(text[span.End:], "\n")
	return transcripts.Span{Start: strings.LastIndexByte(text[:span.Start], '\n') + 1, End: span.End + len(rest)}
}
