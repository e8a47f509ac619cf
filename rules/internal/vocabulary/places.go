package vocabulary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// placeOf returns the place of one of a run's calls or files. It is zero for one that is not among them.
func placeOf[T any](item *T, all []T, part transcripts.Part) transcripts.Place {
	for i := range all {
		if &all[i] == item {
			return transcripts.Place{Part: part, Index: i}
		}
	}
	return transcripts.Place{}
}

func (s *Subject) placeOfFile(file *transcripts.File) transcripts.Place {
	if file != nil && file == s.Run.Narrative {
		return transcripts.Place{Part: transcripts.PartNarrative}
	}
	return placeOf(file, s.Run.Files.Value, transcripts.PartFile)
}

// textAt returns the text that the spans of a place refer to, or "" if it can have none.
func (s *Subject) textAt(place transcripts.Place) string {
	switch place.Part {
	case transcripts.PartReply:
		return s.Run.Turns.Value[place.Index].Reply
	case transcripts.PartFile:
		return s.artifacts()[place.Index].shown()
	case transcripts.PartNarrative:
		return s.artifacts()[len(s.Run.Files.Value)].shown()
	case transcripts.PartCall:
		made := &s.Run.Calls.Value[place.Index]
		return cmp.Or(made.Command, made.Args.String())
	case transcripts.PartArguments:
		return s.Run.Calls.Value[place.Index].Args.String()
	case transcripts.PartOutput:
		return s.Run.Calls.Value[place.Index].Output.String()
	case transcripts.PartAnswer:
		return s.Run.Answer.Value
	}
	return ""
}

// finder returns where something stands in a text, or nil.
type finder func(text string) []transcripts.Span

// search moves a location to a place, if something is found there. In a reply, its position becomes that of the message.
func (s *Subject) search(at *Location, find finder, place transcripts.Place) bool {
	text := s.textAt(place)
	place.Spans = find(text)
	if isJSON := place.Part == transcripts.PartCall || place.Part == transcripts.PartArguments; isJSON && place.Spans == nil {
		place.Spans = find.inJSON(text)
	}
	if place.Spans == nil {
		return false
	}
	if at.Place = place; place.Part == transcripts.PartReply {
		t := &s.Run.Turns.Value[place.Index]
		at.Turn = t.Number
		for _, message := range t.Messages {
			if message.Offset <= place.Spans[0].Start {
				at.Position = message.Position
			}
		}
	}
	return true
}

// searchHit moves a location to the part of the run in which a check found something. Names such as replies and output
// join several parts, so where none holds the whole text, it is the first with the line of the hit.
func (s *Subject) searchHit(at *Location, why lang.Explanation, line transcripts.Span) bool {
	places := s.placesNear(at.Place)
	searchFor := func(context transcripts.Span, index func(text, part string) int) bool {
		find := func(text string) []transcripts.Span {
			start := index(text, why.Searched[context.Start:context.End])
			if start < 0 {
				return nil
			}
			return []transcripts.Span{{Start: start + why.Found.Start - context.Start, End: start + why.Found.End - context.Start}}
		}
		return slices.ContainsFunc(places, func(place transcripts.Place) bool { return s.search(at, find, place) })
	}
	return searchFor(transcripts.Span{End: len(why.Searched)}, strings.LastIndex) || searchFor(line, strings.Index)
}

// placesNear returns a place with the rest of its call, or with the rest of the run if no item is being checked.
// The answer is last, since it is often one of the others.
func (s *Subject) placesNear(place transcripts.Place) []transcripts.Place {
	places := []transcripts.Place{place}
	if place.Part == transcripts.PartCall {
		return append(places, transcripts.Place{Part: transcripts.PartArguments, Index: place.Index}, transcripts.Place{Part: transcripts.PartOutput, Index: place.Index})
	}
	if s.Item != nil {
		return places
	}
	for i := range s.Run.Turns.Value {
		places = append(places, transcripts.Place{Part: transcripts.PartReply, Index: i})
	}
	for i := range s.Run.Files.Value {
		places = append(places, transcripts.Place{Part: transcripts.PartFile, Index: i})
	}
	return append(places, transcripts.Place{Part: transcripts.PartAnswer})
}

// searchRun looks in the turns, the file that was read last, which may be nil, the answer and the other files, each time
// from the last one back. An answer that is one of the files is placed in that file.
func (s *Subject) searchRun(at *Location, q quotation, likely *transcripts.File) bool {
	for i := range slices.Backward(s.Run.Turns.Value) {
		if s.searchTurn(at, q, i) {
			return true
		}
	}
	const answer = 1
	places := []transcripts.Place{s.placeOfFile(likely), answer: {Part: transcripts.PartAnswer}}
	for i, file := range slices.Backward(s.Run.Files.Value) {
		if places = append(places, transcripts.Place{Part: transcripts.PartFile, Index: i}); file.Text.Value == s.Run.Answer.Value {
			places[answer] = places[len(places)-1]
		}
	}
	return slices.ContainsFunc(places, func(place transcripts.Place) bool { return s.search(at, q.spansIn, place) })
}

// searchTurn looks in the reply and the structured questions of the turn with an index.
func (s *Subject) searchTurn(at *Location, q quotation, index int) bool {
	if s.search(at, q.spansIn, transcripts.Place{Part: transcripts.PartReply, Index: index}) {
		return true
	}
	all := s.Run.Turns.Value
	ask := slices.IndexFunc(all[index].Asks, func(a transcripts.Ask) bool { return strings.HasPrefix(a.Question, firstLine(q.texts[0])) })
	if ask < 0 {
		return false
	}
	at.Position, at.Turn, at.Place = all[index].Asks[ask].Position, all[index].Number, transcripts.Place{Part: transcripts.PartAsk, Index: ask}
	for earlier := range index {
		at.Place.Index += len(all[earlier].Asks)
	}
	return true
}

// quotation is texts that were taken from one part of a run.
type quotation struct {
	texts []string
	// marks, if any, are all that matters of the only text: the lines of a config that were read.
	marks []transcripts.Span
}

// spansIn returns where the quotation stands in a text, or nil if the first of its texts is not there.
func (q quotation) spansIn(text string) []transcripts.Span {
	const mostSpans = 32
	first, found := lastSpan(text, q.texts[0])
	if !found {
		return nil
	}
	var spans []transcripts.Span
	add := func(part string, from int) bool {
		start := strings.Index(text[min(from, len(text)):], part)
		if start >= 0 {
			spans = append(spans, transcripts.Span{Start: from + start, End: from + start + len(part)})
		}
		return start >= 0
	}
	for _, mark := range q.marks {
		add(q.texts[0][mark.Start:mark.End], first.Start+mark.Start) // It lies further on where a fenced block lost its indentation.
	}
	if spans != nil {
		return spans
	}
	rest := q.texts[1:min(len(q.texts), mostSpans)]
	spans = append(make([]transcripts.Span, 0, 1+len(rest)), first) // Results keep these, so no room is wasted.
	for _, next := range rest {
		if !add(next, spans[len(spans)-1].End) {
			add(next, 0)
		}
	}
	return spans
}

// jsonEscape takes the two halves of a surrogate pair as one.
var jsonEscape = lazy.Regexp(`(?i:\\ud[89ab]..\\ud[c-f]..)|\\u[[:xdigit:]]{4}|\\["\\/bfnrt]`)

// inJSON searches the strings of some JSON as rules read them, without their escapes.
func (find finder) inJSON(args string) []transcripts.Span {
	decode := func(escape string) string { return gjson.Parse(`"` + escape + `"`).Str }
	recordedAt := func(offset int) int {
		for _, escape := range jsonEscape().FindAllStringIndex(args, -1) {
			if start, end := escape[0], escape[1]; start < offset {
				offset += end - start - len(decode(args[start:end]))
			}
		}
		return offset
	}
	spans := find(jsonEscape().ReplaceAllStringFunc(args, decode))
	for i, span := range spans {
		spans[i] = transcripts.Span{Start: recordedAt(span.Start), End: recordedAt(span.End)}
	}
	return spans
}

// lastSpan finds a part of a text. A fenced block loses its indentation and its line endings, so where the whole part
// is not there, its first line stands for it.
func lastSpan(text, part string) (transcripts.Span, bool) {
	start := len(text) - len(part)
	if !strings.HasSuffix(text, part) {
		start = strings.LastIndex(text, part)
	}
	if line := firstLine(part); start < 0 && len(line) < len(part) {
		part, start = line, strings.LastIndex(text, line)
		if !strings.ContainsAny(text[:max(start, 0)], "`~") {
			start = -1 // no fence comes before it
		}
	}
	return transcripts.Span{Start: start, End: start + len(part)}, start >= 0 && part != ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
