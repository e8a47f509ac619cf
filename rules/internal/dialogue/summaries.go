package dialogue

import (
	"strings"

	"github.com/rescore/rescore/rules/internal/prose"
)

// A summary has several things in it: fewestCued where words say that it looks back, and else fewestUncued.
const fewestCued, fewestUncued = 2, 3

// notSettled are the cues of things that are still to be done, given or picked.
const notSettled = ahead | offer | example

// Summaries returns the sentences that restate what is settled. For a list, a table or a block that does, it returns the
// passage with which that starts.
func (t Text) Summaries() []string {
	var found []string
	for i, announced := 0, false; i < len(t); {
		p, end := t[i], t.endOfRun(i)
		isRun := end-i >= fewestCued
		cued := !isRun && t[i:end].looksBack()
		switch {
		case isRun:
			if t.restatesInRun(i, end, announced) {
				found = append(found, p.Text)
			}
		case cued && p.BeforeCode:
			found = append(found, p.Text)
		case cued, announced:
			found = append(found, t[i:end].restatement()...)
		case i == 0:
			found = t[:1].rowsOfValues()
		}
		opensList := end < len(t) && t[end].List == end
		i, announced = end, cued && (p.Heading || p.IsBold() || opensList)
	}
	return found
}

// looksBack reports whether a text of one passage, or none, speaks of what was said before.
func (t Text) looksBack() bool {
	book := summaryBook()
	if len(t) == 0 || !book.sieve.MayHold(t[0].Text) {
		return false
	}
	for c := range book.sentences(t, book.sieve.MayHold) {
		for s := range c.statements {
			if s.has(notSettled) {
				break
			}
			if s.has(recap) && s.lead()&condition == 0 {
				return true
			}
		}
	}
	return false
}

// endOfRun passes over the items of a list, or over lines that each hold a setting.
func (t Text) endOfRun(first int) int {
	isItem := func(p prose.Passage) bool {
		return p.List == t[first].List && (p.List >= 0 || isSetting(p.Text))
	}
	end := first
	for end < len(t) && isItem(t[end]) {
		end++
	}
	return max(end, first+1)
}

// isSetting reports an item such as "Stop loss: 8%", or a row with two cells.
func isSetting(item string) bool {
	const longestName, longestValue, longest = 6, 10, 160
	if len(item) > longest {
		return false
	}
	for _, mark := range [...]string{":", "：", "|"} {
		if name, value, found := strings.Cut(item, mark); found {
			words := prose.Words(value)
			return 0 < words && words <= longestValue && prose.Words(name) <= longestName && !strings.ContainsAny(value, "|`?")
		}
	}
	return false
}

// restatesInRun reports whether some items are settled things. Either the words around them say so, or they are settings
// that are neither a table of facts nor there to pick from.
func (t Text) restatesInRun(first, end int, announced bool) bool {
	settings := 0
	for _, p := range t[first:end] {
		if p.Labelled || prose.AsksQuestion(p.Text) {
			return false
		}
		if !announced && isSetting(p.Text) {
			settings++
		}
	}
	next := t[end:min(end+1, len(t))]
	areSettings := settings >= fewestUncued && 2*settings > end-first
	cued := announced || next.looksBack()
	if !cued && !areSettings {
		return false
	}
	lead := you
	for c, isQuestion := range summaryBook().sentences(t[max(first-1, 0):first], func(sentence string) bool { return ends(t[first-1].Text, sentence) }) {
		if lead = c.cues; c.has(notSettled) || isQuestion && !c.has(recap) {
			return false
		}
	}
	if cued {
		return true
	}
	for c := range summaryBook().sentences(next, nil) {
		if c.has(pick|offer) && !c.has(or|versus) {
			return false
		}
	}
	return len(next) > 0 || lead&you != 0
}

// restatement returns the statements of a paragraph that looks back, if they name several things.
func (t Text) restatement() []string {
	const shortestPair = 10
	var said []string
	all := 0
	for c, isQuestion := range summaryBook().sentences(t, nil) {
		if isNewQuestion := isQuestion && !c.has(recap); isNewQuestion && all > 0 {
			break
		}
		things := c.things()
		if restates := !isQuestion || c.has(recap) && things >= fewestCued; !restates || things == 0 {
			continue
		}
		if saysEnough := c.has(pause) || c.words(filler|recap) >= shortestPair; c.has(recap) && things >= fewestCued && saysEnough {
			return []string{c.source}
		}
		said, all = append(said, c.source), all+things
	}
	if all < fewestUncued {
		return nil
	}
	return said
}

// things counts the stretches of a sentence that say something of their own, up to one that looks ahead. Those before a
// colon only announce the others.
func (c clause) things() (count int) {
	for from, end := c.first(pause)+1, c.next(0, notSettled); from < end; {
		to := c.next(from, comma|pause|and)
		if s := c.part(from, to); to <= end && s.words(filler|recap) > 0 && !s.has(or) {
			count++
		}
		from = to + 1
	}
	return count
}

// rowsOfValues returns sentences such as "Vegetarian, two people, five dinners a week, no peanuts".
func (t Text) rowsOfValues() (found []string) {
	const bytesOfValue = 42
	hasShortPieces := func(sentence string) bool {
		count := commas(sentence)
		return count >= fewestCued && len(sentence) <= bytesOfValue*(count+1)
	}
	if commas(t[0].Text) < fewestCued {
		return nil
	}
	for c, isQuestion := range summaryBook().sentences(t, hasShortPieces) {
		if !isQuestion && !c.has(notSettled|or|condition) && c.isRowOfValues() {
			found = append(found, c.source)
		}
	}
	return found
}

func commas(text string) int {
	return strings.Count(text, ",") + strings.Count(text, "，") + strings.Count(text, "、")
}

func (c clause) isRowOfValues() bool {
	const longestValue = 6
	values, amounts := 0, 0
	for s := range c.rest(c.first(pause)).statements {
		if words := s.words(filler); 0 < words && words <= longestValue {
			values++
		}
		if s.has(amount) || hasDigit(s.String()) {
			amounts++
		}
	}
	switch {
	case c.has(pause):
		return values >= fewestUncued && amounts > 0
	case c.lead()&comma != 0: // An "OK" shows that the values are the user's.
		return values >= fewestUncued
	}
	return values > fewestUncued && amounts >= fewestCued
}
