package dialogue

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/prose"
)

const (
	// longestListed is the most tokens of an alternative that only a comma sets apart. A longer piece is a clause of its own.
	longestListed = 8
	// longestName is the most tokens of an alternative that is a mere name, such as "macOS".
	longestName = 4
)

// alternatives returns what a question or a request offers within itself, or nil.
func (c clause) alternatives(kind Kind) []string {
	if lettered := prose.InlineOptions(c.String()); len(lettered) > 1 {
		return lettered
	}
	// Each try reads the whole clause, so an endless one would take quadratic time.
	for i, t := range c.head(longestQuotation).tokens {
		if t.cues&(or|versus) != 0 && i > 0 && c.separatesAlternatives(i, kind) {
			if found := c.around(i); found != nil {
				return found
			}
		}
	}
	if !c.takesExamples(kind) {
		// Two answers to "Please confirm" are a yes and a no, but three are a choice.
		if answers := c.slashed(); c.has(approval) && len(answers) > 2 {
			return answers
		}
		return nil
	}
	if found := c.examples(); found != nil {
		return found
	}
	return c.slashed()
}

// separatesAlternatives tells the "or" of "weekly or monthly?" from that of "any goals or preferences?".
func (c clause) separatesAlternatives(at int, kind Kind) bool {
	before, rest := c.head(at).withoutAsides(plain), c.rest(at)
	afterComma := c.tokens[at-1].cues&comma != 0
	isExtent := rest.head(1).has(extent) && !afterComma && !rest.has(comma)
	switch {
	case c.tokens[at].cues&versus != 0:
		return true
	case len(rest.tokens) == 0, isExtent:
		return false
	case c.tokens[at-1].cues&(comma|pause) != 0 && rest.lead()&(yesNo|wh) != 0:
		return !rest.has(escape|courtesy) || len(before.series()) > 1
	case before.has(example):
		isOwnClause := kind == Confirm && afterComma && !c.has(anyOf)
		areAnswers := c.takesExamples(kind) && !c.has(details)
		return isOwnClause || areAnswers
	case before.has(whether | invitation):
		return !before.has(anyOf)
	case kind == Confirm:
		return !c.asksWhetherAtAll(at, before, rest)
	}
	// An open question offers a choice only after its own words have ended, as in "Which market: US or China?"
	start := before.first(wh | request | politeRequest)
	if start < 0 {
		return true
	}
	listsDetails := before.has(request) && !before.has(wh|pause|opening|preference)
	return before.part(start, max(start, at-1)).has(punctuation) && !listsDetails
}

// asksWhetherAtAll reports whether a yes answers a question, in spite of the "or" at an index.
func (c clause) asksWhetherAtAll(at int, before, rest clause) bool {
	// Chinese marks a yes-or-no question at its end.
	endsAsYesNo := c.tail(1).has(anyOf)
	if rest.has(escape|courtesy) && len(before.series()) == 1 {
		return true
	}
	// "Shall I fix any of them or move on to the tests?" sets two actions apart, and "any tips or tricks" only two words.
	opener := before.head(longestName)
	hasSecondAction := len(rest.tokens) > longestName && opener.has(yesNo) && opener.has(direct) && !opener.has(anyOf)
	if c.tokens[at-1].cues&comma == 0 && !hasSecondAction {
		return before.has(anyOf|approval|particular) || endsAsYesNo
	}
	isWish := before.has(preference|direct) && before.lead()&anyOf == 0
	isOffer := (isWish || before.has(self)) && !before.has(approval|escape)
	return (before.has(anyOf|approval) || endsAsYesNo) && !isOffer
}

// takesExamples reports whether examples would be answers to pick from. Those of details that are all wanted are not,
// nor are those of something that the reader may or may not have.
func (c clause) takesExamples(kind Kind) bool {
	if kind == Confirm {
		return c.has(preference) && !c.has(courtesy|wh)
	}
	return !c.has(details) || c.has(wh)
}

// around returns the alternatives that the "or" at an index joins. A remark in brackets is no part of one, unless it
// adds one, as "(or both)" does.
func (c clause) around(at int) []string {
	pieces := c.head(at).withoutAsides(plain).series()
	c, at = c.part(at, len(c.tokens)).withoutAsides(or|versus), 0
	for at < len(c.tokens) && c.tokens[at].cues&(or|versus) != 0 {
		from := c.after(at)
		if at = c.next(from, punctuation|or|versus); at > from {
			pieces = append(pieces, c.part(from, at))
		}
		if at < len(c.tokens) && c.tokens[at].cues&(comma|opening) != 0 {
			at++
		}
	}
	if len(pieces) < 2 {
		return nil
	}
	// The first piece holds the words of the question too. Where the next is a mere name, as many words make the first name.
	if next := len(pieces[1].tokens); next <= longestName {
		pieces[0] = pieces[0].tail(next)
	}
	return lists.Map(pieces, clause.String)
}

// series returns the pieces with which a clause ends, as "A" and "B" do in "Is it A, B".
func (c clause) series() []clause {
	var pieces []clause
	for {
		if c.tail(1).has(comma | pause) {
			c = c.head(len(c.tokens) - 1)
		}
		stop := c.last(punctuation | example | whether)
		piece := c.rest(stop)
		if leadsIn := len(pieces) > 0 && piece.has(wh); leadsIn || len(piece.tokens) == 0 {
			break
		}
		pieces, c = append(pieces, piece), c.head(stop+1)
		if !c.tail(1).has(comma) || len(piece.tokens) > longestListed || piece.has(yesNo|request|preference) {
			break
		}
	}
	slices.Reverse(pieces)
	return pieces
}

// examples returns the items of "such as A, B, C", of "(A, B, C)" or of "Which one: A, B, C?"
func (c clause) examples() []string {
	start := c.first(example | opening)
	if start < 0 && c.has(pick|pickNamed) {
		start = c.first(pause)
	}
	if start < 0 {
		return nil
	}
	for listed := range c.rest(start).split(closing | pause) {
		pieces := slices.DeleteFunc(slices.Collect(listed.split(punctuation|or|example)), func(piece clause) bool { return piece.String() == "etc" })
		if len(pieces) == 1 || slices.ContainsFunc(pieces, func(piece clause) bool { return len(piece.tokens) > longestListed }) {
			break
		} else if len(pieces) > 1 {
			return lists.Map(pieces, clause.String)
		}
	}
	return nil
}

// slashed returns the names that fill a pair of brackets or follow a colon, as in "Which format (PDF/Word/HTML)?"
// Elsewhere a slash more often joins two words for one thing.
func (c clause) slashed() []string {
	start := c.first(opening | pause)
	if start < 0 || c.tokens[start].cues&pause != 0 && !c.has(wh) {
		return nil
	}
	listed := c.part(start+1, c.next(start+1, closing))
	names := strings.Split(strings.ReplaceAll(listed.String(), "／", "/"), "/")
	if len(names) < 2 || listed.has(notation|yesNo|punctuation) || strings.HasSuffix(c.source[:listed.tokens[0].start], "/") {
		return nil
	}
	for i, name := range names {
		names[i] = strings.Trim(name, " *")
		isPathOrUnit := strings.ContainsAny(name, ".`") || len(names) == 2 && len(names[i]) == 1
		if words := len(appendTokens(nil, name)); words == 0 || words > longestName || isPathOrUnit {
			return nil
		}
	}
	return names
}

// named returns the alternatives of a statement that a question then points back at, as in "I can do A or B. Which one?"
func (c clause) named() []string {
	if at := c.first(or | versus); at > 0 {
		return c.around(at)
	}
	colon := c.first(pause)
	if colon < 0 {
		return nil
	}
	listed := c.rest(colon).withoutAsides(plain)
	if at := listed.first(and); at > 0 {
		return lists.Map(append(listed.head(at).series(), listed.rest(at)), clause.withRemark)
	}
	return nil
}

// withRemark is String with the brackets that follow, as in "Newark (EWR)".
func (c clause) withRemark() string {
	if len(c.tokens) == 0 {
		return ""
	}
	return c.String() + remark().FindString(c.source[c.tokens[len(c.tokens)-1].end:])
}

var remark = lazy.Regexp(`^ ?[(（][^)）]*[)）]`)
