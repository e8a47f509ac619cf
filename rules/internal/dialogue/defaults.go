package dialogue

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/prose"
)

func hasDigit(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return '0' <= r && r <= '9' })
}

// Proposals returns the sentences in which the assistant commits to a value. Where no words say so, that is the reply's
// first statement, unless the reply puts the choice off or hands it back.
func (t Text) Proposals() []string {
	var found []string
	var first string
	var isValue, isTerse, isEvasive bool
	for c, isQuestion := range proposalBook().sentences(t, nil) {
		if c.commitsToValue(isQuestion) || isQuestion && c.floatsValue() {
			found = append(found, c.source)
		}
		if first == "" && !isQuestion && c.words(filler) > 0 {
			first, isValue, isTerse = c.source, c.looksLikeValue(), prose.Words(c.source) <= longestName
			// "That's a tough one" and "I see" are about the conversation.
			isChatter := c.lead()&(self|that|not) != 0 && !isValue
			isEvasive = c.has(or|versus|offer|condition|evades) || isChatter
		}
		handsBack := isQuestion && c.tail(longestName).has(pick) && !c.has(or|versus)
		if putsOff := c.has(evades) && !isTerse; putsOff || handsBack {
			isEvasive = true
		}
	}
	if len(found) > 0 || isEvasive || first == "" {
		return found
	}
	if asks, _ := t.Asks(); !isValue && slices.ContainsFunc(asks, func(a Ask) bool { return a.Kind != Confirm }) {
		return nil
	}
	return []string{first}
}

// commitsToValue leaves out what is only supposed, denied or left open.
func (c clause) commitsToValue(isQuestion bool) bool {
	at := c.first(commits)
	if at < 0 {
		return false
	}
	if before := c.head(at); before.has(condition|evades) && !before.has(but) {
		return false
	}
	for s := range c.statements {
		if at := s.first(commits); at >= 0 && !s.has(evades|or|versus) && !s.head(at).has(not) {
			return !isQuestion || s.lead()&commits != 0
		}
	}
	return false
}

// floatsValue reports a question such as "周五怎么样？"
func (c clause) floatsValue() bool {
	at := c.first(proposes)
	if at <= 0 || c.after(at) < len(c.tokens) || c.has(you|self|evades|or|versus) {
		return false
	}
	return c.head(at).words(filler|that) > 0 && c.words(proposes|filler) <= longestName
}

// looksLikeValue reports a statement such as "Blue, with white text" or "The stop is **8%**".
func (c clause) looksLikeValue() bool {
	const longestValue = 2
	for s := range c.statements {
		// The "a" of "A slow pace" is no word of the value, but the "is" of "Porto is quiet" makes a sentence.
		if words := s.words(filler | self | that | s.lead()&glue); words > 0 {
			isShort := words <= longestValue || s.has(amount)
			isChatter := s.has(not|self) || s.lead()&that != 0 || strings.ContainsAny(c.source, "!！")
			isName := isShort && !isChatter
			return isName || strings.Contains(c.source, "**") || hasDigit(c.source)
		}
	}
	return false
}
