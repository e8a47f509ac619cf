package dialogue

import (
	"strings"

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
	if p.List == 0 || r.passages[p.List-1].List < 0 {
		if r.lastList < 0 || p.Labelled || !r.about[r.lastList].taken || r.about[r.lastList].asked {
			r.lastList = p.List
		}
	}
	if list.last = index; list.taken {
		r.choices = append(r.choices, p.Text)
	}
	return list.role
}

// openList decides the role of a list from its first item and from the passage that introduces it.
func (r *reader) openList(first int) {
	list, item := &r.about[first], r.passages[first]
	lead, leadText := passageFacts{ask: -1}, ""
	if first > 0 {
		lead, leadText = r.about[first-1], r.passages[first-1].Text
		if parent := r.passages[first-1].List; parent >= 0 && (r.about[parent].role == offered || r.about[parent].role == ignored) {
			list.role = ignored
			return
		}
	}
	if lead.lastCues&forOthers != 0 {
		list.role = ignored
		return
	}
	if lead.ask < 0 || r.asks[lead.ask].dropped {
		list.taken = item.Labelled || lead.lastCues&offer != 0 && endsInColon(leadText) && !asksQuestion(item.Text)
		return
	}
	a := &r.asks[lead.ask]
	introduces := endsInColon(leadText) && r.previousAsked
	switch {
	case a.cues&request != 0 && !item.Labelled && (asksQuestion(item.Text) || a.cues&(wh|offer|pick) == 0 && (introduces || a.cues&vague != 0)):
		list.role, a.dropped = wanted, true
	case a.Kind == Choice && r.passages[first-1].List >= 0, a.cues == 0:
		list.role = ignored // The items are notes on a question or a detail.
		list.asked = a.Kind == Choice
	case item.Labelled, a.cues&(pick|offer) != 0 && a.cues&report == 0,
		a.Kind != Confirm && !asksQuestion(item.Text) && (r.previousAsked || lead.lastCues&(report|details) == 0),
		introduces && a.cues&(approval|report|decision|vague) == 0:
		list.role, list.taken, list.asked, a.Kind = offered, true, true, Choice
	}
}

// sumsUpDetails reports whether a request straight after a list of required details only asks for them again.
func (r *reader) sumsUpDetails(a ask, c clause) bool {
	if a.passage == 0 || r.passages[a.passage].List >= 0 || r.passages[a.passage-1].List < 0 {
		return false
	}
	return r.about[r.passages[a.passage-1].List].role == wanted && a.cues&request != 0 && a.cues&wh == 0 && c.lead()&addition == 0 && !c.introduces()
}

func asksQuestion(passage string) bool {
	for _, isQuestion := range prose.SentencesOf(passage) {
		if isQuestion {
			return true
		}
	}
	return false
}

// pointBack makes an ask a choice where it is about the list before it.
func (r *reader) pointBack(index int, c clause) {
	a := &r.asks[index]
	if r.lastList < 0 || r.passages[a.passage].List >= 0 {
		return
	}
	list := &r.about[r.lastList]
	var lead passageFacts
	if r.lastList > 0 {
		lead = r.about[r.lastList-1]
	}
	points := a.cues&pick != 0 || a.cues&pickNamed != 0 && r.listIsAbout(c)
	switch {
	case list.asked:
		a.dropped = points
	case list.taken:
		if points || a.Kind == Open && a.cues&(vague|preference|decision) != 0 || a.Kind == Confirm && a.cues&offer != 0 {
			a.Kind, list.asked = Choice, true
		}
	case points && list.role == told && list.last > r.lastList && lead.lastCues&report == 0:
		for _, p := range r.passages[r.lastList : list.last+1] {
			if p.List == r.lastList {
				r.choices = append(r.choices, p.Text)
			}
		}
		a.Kind, list.taken, list.asked = Choice, true, true
	}
}

// listIsAbout reports whether the word after "which" occurs in the latest list's first item or its introduction.
func (r *reader) listIsAbout(c clause) bool {
	const stem, searched = 5, 1000
	at := c.after(c.first(pickNamed))
	if at == len(c.tokens) {
		return true
	}
	noun := strings.ToLower(c.part(at, at+1).String())
	noun = noun[:min(len(noun), stem)]
	for _, p := range r.passages[max(r.lastList-1, 0) : r.lastList+1] {
		if strings.Contains(strings.ToLower(p.Text[:min(len(p.Text), searched)]), noun) {
			return true
		}
	}
	return false
}
