package dialogue

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/prose"
)

// role is what the items of a list are.
type role uint8

const (
	// told items are read as any other prose.
	told role = iota
	// wanted items are details that the user must give.
	wanted
	// offered items are alternatives.
	offered
	// ignored items are not put to the user, whatever they say.
	ignored
)

// nearby is how many passages apart a list and a question about it may be, where no word ties them together.
const nearby = 2

// passageFacts is what later passages need to know of one that has been read.
type passageFacts struct {
	// lastCues are those of its last sentence, where that asks something or introduces a list.
	lastCues cue
	// ask is the index of its last ask, or -1.
	ask int

	// The first item of a list keeps the rest.
	role role
	// last is the index of its latest item.
	last int
	// taken is set once the items are among the choices, and asked once an ask is about them.
	taken, asked bool
}

// placeInList notes a passage in its list, and returns the list's role. A paragraph is told.
func (r *reader) placeInList(index int) role {
	p := r.passages[index]
	if p.List < 0 {
		return told
	}
	list := &r.about[p.List]
	if p.List == index {
		r.openList(index)
	}
	isOuter := p.List == 0 || r.passages[p.List-1].List < 0
	if takesOver := p.Labelled || p.Lettered || !r.awaitsPick(); isOuter && takesOver {
		r.lastList = p.List
	}
	if list.last = index; list.taken {
		r.choices = append(r.choices, p.Text)
	}
	return list.role
}

// awaitsPick reports whether the latest list looks like alternatives that nothing has asked about yet. The lists after it
// are then notes on them.
func (r *reader) awaitsPick() bool {
	if r.lastList < 0 || r.about[r.lastList].asked {
		return false
	}
	return r.about[r.lastList].taken || r.passages[r.lastList].Lettered
}

// openList decides the role of a list from its items and from the passage that introduces it.
func (r *reader) openList(first int) {
	list, item := &r.about[first], r.passages[first]
	lead, leadText, parent := passageFacts{ask: -1}, "", -1
	if first > 0 {
		lead, leadText, parent = r.about[first-1], r.passages[first-1].Text, r.passages[first-1].List
	}
	itemAsks, leadAsks := prose.AsksQuestion(item.Text), lead.ask >= 0 && !r.asks[lead.ask].dropped
	if isHidden := parent >= 0 && r.about[parent].role.hidesItems(); isHidden || !leadAsks && lead.lastCues&forOthers != 0 {
		list.role = ignored
		return
	}
	if !leadAsks {
		announced := lead.lastCues&offer != 0 && prose.EndsInColon(leadText)
		if list.taken = item.Labelled || announced && !itemAsks; list.taken && lead.lastCues&decision != 0 {
			r.menu = r.previous
		}
		// A few words may stand between a question and its menu.
		isMenu := list.taken || item.Lettered || lead.lastCues&offer != 0
		if last := len(r.asks) - 1; isMenu && last >= 0 && r.asks[last].isOpenNear(first) {
			list.role, list.taken, list.asked, r.asks[last].Kind = offered, true, true, Choice
		}
		return
	}
	a := &r.asks[lead.ask]
	introduces := prose.EndsInColon(leadText) && r.previousAsked
	wantsList := a.cues&(wh|offer|pick) == 0 && (introduces || a.cues&vague != 0)
	// "What next? - Fix it? - Or wait?" asks once, though each answer has a question mark.
	areAnswers := itemAsks && (r.hasItemWithOr(first) || !askBook().read(item.Text, r.tokens).has(wh|yesNo|request|or|versus))
	followsOpenAsk := a.Kind != Confirm && (r.previousAsked || lead.lastCues&(report|details) == 0 && a.cues&request == 0)
	asksFurther := itemAsks && a.cues&pick == 0
	areDetails, areOptions := wantsList || asksFurther, !itemAsks || areAnswers
	illustrates := lead.lastCues&example != 0 && a.Kind == Confirm && !clause{cues: a.cues}.takesExamples(Confirm)
	switch {
	case a.cues&reply != 0 && a.cues&(you|self) == 0:
		a.dropped = true // The list answers a "why".
	case a.cues&request != 0 && !item.Labelled && areDetails:
		list.role, a.dropped = wanted, true
	case a.Kind == Choice && parent >= 0, a.cues == 0, illustrates:
		list.role, list.asked = ignored, a.Kind == Choice // The items are notes on a question or a detail.
	case item.Labelled, a.cues&(pick|offer) != 0 && a.cues&report == 0, followsOpenAsk && areOptions,
		introduces && areOptions && a.cues&(approval|report|decision|vague) == 0, a.Kind == Confirm && r.hasItemWithOr(first):
		list.role, list.taken, list.asked, a.Kind = offered, true, true, Choice
	}
}

// isOpenNear reports an open question shortly before a passage.
func (a ask) isOpenNear(passage int) bool {
	return a.Kind == Open && !a.dropped && a.cues&wh != 0 && passage-a.passage <= nearby+1
}

func (r role) hidesItems() bool { return r == offered || r == ignored }

// hasItemWithOr reports whether "or" starts a later item of the list.
func (r *reader) hasItemWithOr(first int) bool {
	const longestMenu, longestOr = 8, 12
	return slices.ContainsFunc(r.passages[first+1:min(first+longestMenu, len(r.passages))], func(p prose.Passage) bool {
		return p.List == first && askBook().read(cut(p.Text, longestOr), r.tokens).head(1).has(or|versus)
	})
}

// sumsUpDetails reports whether a request straight after a list of required details only asks for them again.
func (r *reader) sumsUpDetails(a ask, c clause) bool {
	if a.passage == 0 || r.passages[a.passage].List >= 0 || r.passages[a.passage-1].List < 0 {
		return false
	}
	return r.about[r.passages[a.passage-1].List].role == wanted && a.cues&request != 0 && a.cues&wh == 0 && c.lead()&addition == 0 && !c.introduces()
}

// pointBack makes an ask a choice where it is about the list before it.
func (r *reader) pointBack(index int, c clause) {
	a := &r.asks[index]
	if r.lastList < 0 || r.passages[a.passage].List >= 0 {
		return
	}
	list := &r.about[r.lastList]
	isReport := r.lastList > 0 && r.about[r.lastList-1].lastCues&report != 0
	named := a.cues&pickNamed != 0 && (r.awaitsPick() || r.listIsAbout(c))
	points := named || a.cues&pick != 0
	switch {
	case list.asked:
		a.dropped = points
	case list.taken:
		wantsDecision := a.Kind == Open && a.cues&(vague|preference|decision) != 0
		isOffer := a.Kind == Confirm && a.cues&direct != 0 && a.passage-list.last <= nearby
		if points || wantsDecision || isOffer {
			a.Kind, list.asked = Choice, true
		}
	case points && list.role == told && list.last > r.lastList && !isReport:
		for _, p := range r.passages[r.lastList : list.last+1] {
			if p.List == r.lastList {
				r.choices = append(r.choices, p.Text)
			}
		}
		a.Kind, list.taken, list.asked = Choice, true, true
	}
}

// pointAtParagraphs makes "Which do you prefer?" a choice where no list gives the alternatives. They are then in a sentence
// shortly before it, or each has a paragraph with a title.
func (r *reader) pointAtParagraphs(index int, c clause) {
	const searched = 12
	a := r.asks[index]
	if isItem := r.passages[a.passage].List >= 0; isItem || a.dropped || len(r.choices) > 0 || !c.has(pick) || !c.has(you|preference|self) {
		return
	}
	if namesMore := c.rest(c.first(pick)).words(you|preference|filler) > 0; namesMore && !c.has(direct) {
		return
	}
	var titles []string
	for _, p := range r.passages[max(0, a.passage-searched):a.passage] {
		if hasTitle := p.Heading || strings.HasPrefix(p.Text, "**"); hasTitle && p.List < 0 {
			titles = append(titles, p.Text)
		}
	}
	if len(titles) < 2 {
		titles = r.alternativesInProse(a.passage)
	}
	r.offer(index, titles)
}

// alternativesInProse finds the last "A. Alternatively, B" in a short passage and the one before it.
func (r *reader) alternativesInProse(passage int) (found []string) {
	const longest = 1000
	previous := ""
	short := lists.Without(r.passages[max(0, passage-1):passage+1], func(p prose.Passage) bool { return len(p.Text) > longest })
	for c := range askBook().sentences(short, nil) {
		if c.lead()&(or|versus) != 0 && previous != "" {
			found = []string{previous, c.source}
		}
		previous = c.source
	}
	return found
}

// listIsAbout reports whether the word after "which" occurs in the latest list's first item or its introduction.
func (r *reader) listIsAbout(c clause) bool {
	const stem, searched = 5, 1000
	noun := strings.ToLower(c.rest(c.first(pickNamed)).head(1).String())
	return slices.ContainsFunc(r.passages[max(r.lastList-1, 0):r.lastList+1], func(p prose.Passage) bool {
		return strings.Contains(strings.ToLower(cut(p.Text, searched)), cut(noun, stem))
	})
}
