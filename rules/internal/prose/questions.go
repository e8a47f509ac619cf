package prose

import "strings"

// Questions returns the sentences that end in a question mark, leaving out code, URLs, block quotes and the headers of tables.
// Each is a substring of the text, without the list or heading marker before it.
func Questions(text string) []string {
	if !hasQuestionMark(text) {
		return nil
	}
	var found []string
	for l := range speech(text) {
		if l.joinWrapped(); l.kind != textLine && l.kind != tableRow || !hasQuestionMark(l.body) {
			continue
		}
		_, passage := cutHeading(l.body)
		if m, ok := parseMarker(passage); ok {
			passage = m.rest
		}
		if isQuotedInItem := strings.HasPrefix(passage, "> "); !isQuotedInItem {
			found = appendQuestions(found, trimCheckbox(passage))
		}
	}
	return found
}

func hasQuestionMark(text string) bool {
	// Both of the longer marks end in this byte, which is far rarer than their first.
	return strings.IndexByte(text, '?') >= 0 ||
		strings.IndexByte(text, 0x9f) >= 0 && (strings.Contains(text, "？") || strings.Contains(text, "؟"))
}

func appendQuestions(found []string, passage string) []string {
	for sentence, asks := range SentencesOf(passage) {
		if asks && strings.ContainsFunc(sentence, isLetterOrDigit) {
			found = append(found, trimEmphasis(trimUnopened(sentence)))
		}
	}
	return found
}

// AsksQuestion reports whether a sentence of a passage ends in a question mark.
func AsksQuestion(passage string) bool {
	return hasQuestionMark(passage) && appendQuestions(nil, passage) != nil
}

// trimUnopened drops a final quote or bracket that an earlier sentence opened.
func trimUnopened(sentence string) string {
	for _, pair := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}, {"(", ")"}, {"（", "）"}} {
		if rest, ok := strings.CutSuffix(sentence, pair[1]); ok && !strings.Contains(rest, pair[0]) {
			sentence = rest
		}
	}
	return sentence
}
