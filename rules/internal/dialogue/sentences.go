package dialogue

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/prose"
)

// readSentence adds what a sentence asks, or lets it complete the ask before it.
func (r *reader) readSentence(c clause, isQuestion bool, passage int) {
	if isQuoted := isQuestion && c.isQuoted(); isQuoted || len(c.tokens) == 0 {
		return
	}
	last := r.about[passage].ask
	if last < 0 && r.previousAsked && isQuestion && c.lead()&(or|versus) != 0 {
		last = len(r.asks) - 1 // "Or shall I wait?" goes on with the question before it, also from a line of its own.
	}
	follows := r.previousAsked && last >= 0
	rhetorical := r.previousAsked && r.answersItself(c, passage)
	r.previousAsked = true
	isQuestion = isQuestion || c.lacksQuestionMark()
	// Within a step of some instructions, "paste the key" is not put to the user.
	isPicking := c.has(pick) && !c.introduces() && !c.has(you|self|preference)
	isStep := r.passages[passage].List >= 0 && (isPicking || c.lead()&(request|approval|condition) == 0)
	switch {
	case last >= 0 && c.lead()&again != 0:
	case follows && c.spellsOut(r.asks[last], isQuestion):
		r.complete(last, c)
	case isQuestion:
		for _, part := range c.questions() {
			r.addQuestion(part, passage)
		}
	case c.requests() && !isStep:
		if last < 0 || !c.restates(r.asks[last]) {
			r.addAsk(c.withoutPromise(), c.ask(c.source, passage, false))
		}
	case rhetorical:
		r.asks[len(r.asks)-1].dropped = true
		fallthrough
	default:
		r.previousAsked = false
	}
}

// lacksQuestionMark reports a sentence such as "Would you like tea".
func (c clause) lacksQuestionMark() bool {
	isRequest := c.has(request) && !c.has(wh|yesNo)
	return c.has(direct) && !isRequest && c.lead()&condition == 0
}

func (r *reader) addQuestion(c clause, passage int) {
	text := c.source
	if len(c.tokens) > 0 && c.tokens[0].start > 0 && c.tokens[0].cues&and != 0 {
		text = text[c.tokens[0].start:]
	}
	// Words before a colon may only announce the question, as in "I need some details: is it urgent?"
	if colon := c.first(pause); colon >= 0 && c.first(wh|yesNo) > colon {
		c = c.rest(colon)
	}
	a := c.ask(text, passage, true)
	// "I need your ID. Could you provide it?" asks once.
	if last := r.about[passage].ask; last >= 0 && !r.asks[last].isQuestion && a.cues&request != 0 && c.lead()&addition == 0 {
		r.asks[last].dropped, a.cues = true, a.cues&^vague
		if r.asks[last].Kind == Choice {
			a.Kind = Choice
		}
	}
	r.addAsk(c, a)
}

func (c clause) ask(text string, passage int, isQuestion bool) ask {
	if c.has(politeRequest) {
		c.cues |= request
	}
	return ask{Ask: Ask{text, c.kind(isQuestion)}, cues: c.cues, passage: passage, isQuestion: isQuestion}
}

func (r *reader) addAsk(c clause, a ask) {
	if r.sumsUpDetails(a, c) || r.askedBefore(a) {
		r.previousAsked = false
		return
	}
	alternatives := c.alternatives(a.Kind)
	if alternatives == nil && !c.introduces() && a.cues&(pick|pickNamed) != 0 {
		alternatives = askBook().read(r.previous, nil).named()
	}
	if r.add(a, alternatives); alternatives == nil && !c.introduces() {
		r.pointBack(len(r.asks)-1, c)
		r.pointAtParagraphs(len(r.asks)-1, c)
	}
}

// askedBefore reports whether a paragraph repeats one of the last few questions, perhaps after a word such as "So,".
func (r *reader) askedBefore(a ask) bool {
	const searched, shortest = 4, 10
	if r.passages[a.passage].List >= 0 {
		return false
	}
	return slices.ContainsFunc(r.asks[max(0, len(r.asks)-searched):], func(earlier ask) bool {
		opening := len(a.Text) - len(earlier.Text)
		isSame := opening >= 0 && opening <= shortest && strings.EqualFold(a.Text[opening:], earlier.Text)
		return isSame && !earlier.dropped && len(earlier.Text) > shortest
	})
}

// kind tells an ask that wants a yes from one that wants more. Alternatives make either a choice later.
func (c clause) kind(isQuestion bool) Kind {
	bare := c.withoutAsides(plain)
	opener := bare.first(wh | yesNo)
	switch {
	case c.has(request), opener < 0 && c.has(pick):
		return Open
	case c.has(approval | invitation), opener < 0 && isQuestion:
		return Confirm
	case opener < 0:
		return Open
	}
	// In a language that marks a yes-or-no question at its end, that mark beats a word such as "what", unless a comma
	// makes them two questions.
	endsAsYesNo := c.tail(1).has(yesNo) && !bare.rest(opener).has(punctuation)
	if bare.tokens[opener].cues&wh != 0 && !endsAsYesNo {
		return Open
	}
	return Confirm
}

// requests reports whether a sentence with no question mark asks for something.
func (c clause) requests() bool {
	at := c.first(request | approval)
	if at < 0 {
		isPolite := c.has(politeRequest) && c.has(condition) && !c.has(courtesy)
		invites := c.has(invitation) && c.has(decision|or) && !c.has(courtesy|anyOf)
		return isPolite || invites
	}
	// "If it fails, send me the log" signs off, and so does "If you want more, tell me", which names nothing to tell.
	before := c.head(at)
	namesNothing := c.rest(at).head(1).words(plain) == 0
	isWished := before.has(preference|once) && !before.has(courtesy) && !namesNothing
	isWanted := isWished || before.has(decision) || c.introduces()
	isSignOff := before.has(courtesy) || before.has(condition) && !c.has(approval)
	return isWanted || !isSignOff
}

// withoutPromise cuts "Send the log, I'll see if it is DNS or TLS" at the comma, since what follows offers nothing.
func (c clause) withoutPromise() clause {
	for i := c.next(0, request); i+1 < len(c.tokens); i++ {
		if c.tokens[i].cues&comma != 0 && c.tokens[i+1].cues&self != 0 {
			return c.head(i)
		}
	}
	return c
}

// restates reports whether a request only repeats the ask before it in its paragraph, as in "Which flight? Please give its number."
func (c clause) restates(before ask) bool {
	wantsMoreThanYes := before.Kind == Confirm && c.has(request)
	return before.cues&vague == 0 && c.lead()&addition == 0 && !c.introduces() && !wantsMoreThanYes
}

// introduces reports whether the sentence ends in a colon.
func (c clause) introduces() bool { return prose.EndsInColon(c.source) }

// isQuoted reports whether the question mark belongs to a quotation, and not to a question round it.
func (c clause) isQuoted() bool {
	text := strings.TrimRight(c.source, "*_")
	closed := strings.TrimRight(text, `"”」`)
	if len(closed) == len(text) {
		return false
	}
	return !c.has(wh|yesNo|request) || !strings.ContainsAny(closed, `"“「`)
}

// questions splits "Which market, and how often?" into its two questions.
func (c clause) questions() []clause {
	var parts []clause
	from := 0
	for i := 1; i+2 < len(c.tokens); i++ {
		if joins := c.tokens[i].cues&comma != 0 && c.tokens[i+1].cues&and != 0 && c.tokens[i+2].cues&(wh|yesNo|request) != 0; !joins {
			continue
		}
		if part := c.part(from, i); part.has(wh | yesNo | request) {
			part.source = part.source[:c.tokens[i].start]
			parts, from = append(parts, part), i+1
		}
	}
	return append(parts, c.part(from, len(c.tokens)))
}

// spellsOut reports whether a sentence only gives the choices or examples for the ask just before it.
func (c clause) spellsOut(before ask, isQuestion bool) bool {
	lead := c.lead()
	addsAlternative := lead&(or|versus) != 0 && isQuestion
	switch {
	case lead&(addition|and) != 0:
		return false
	case lead&example != 0, addsAlternative, c.isBracketedAnswers():
		return true
	case !isQuestion || c.has(wh|request) || before.cues&(wh|request) == 0:
		return false
	}
	return c.isName() || c.alternatives(Confirm) != nil
}

// isBracketedAnswers reports a sentence such as "(aisle or window)", which is all in brackets and says nothing of its own.
// One comma is not enough, since a remark such as "(roughly, in hours)" has one too.
func (c clause) isBracketedAnswers() bool {
	if c.tokens[0].cues&opening == 0 || c.next(0, closing) != len(c.tokens)-1 || c.has(wh|yesNo|request|self|purpose|condition) {
		return false
	}
	return c.has(or|versus) || len(c.examples()) > 2 || c.slashed() != nil
}

// isName reports whether a question is a bare answer, as in "Weekly?"
func (c clause) isName() bool {
	return len(c.tokens) <= longestName && !c.has(wh|yesNo|request|or|versus|comma)
}

// complete adds the choices of a sentence that spells out an ask.
func (r *reader) complete(index int, c clause) {
	a := &r.asks[index]
	asked := a.Text
	if a.cues&(vague|details) != 0 && !a.isQuestion && c.has(wh|yesNo) { // The example is the real question.
		a.Text, a.Kind, a.cues, a.isQuestion = c.source, c.kind(true), c.cues, true
	}
	takesExamples := clause{cues: a.cues}.takesExamples(a.Kind)
	switch lead := c.lead(); {
	case lead&(or|versus) != 0:
		if a.Kind == Choice {
			r.offer(index, []string{c.rest(0).String()})
		} else if a.Kind == Confirm && !c.has(escape|courtesy) {
			r.offer(index, []string{asked, c.rest(0).String()})
		}
	case lead&example != 0 && !c.has(yesNo), c.isBracketedAnswers():
		if takesExamples {
			r.offer(index, c.alternatives(Open))
		}
	case c.isName():
		r.offer(index, []string{c.String()})
	default:
		r.offer(index, c.part(c.start(), len(c.tokens)).alternatives(Confirm))
	}
}

// answersItself reports whether a statement shows the question just before it to be rhetorical.
func (r *reader) answersItself(c clause, passage int) bool {
	a := r.asks[len(r.asks)-1]
	if !a.isQuestion || a.cues&(you|request|direct|self) != 0 {
		return false
	}
	if a.passage == passage {
		return a.Kind != Choice && a.cues&pick == 0 && c.lead()&reply != 0 && !c.has(purpose)
	}
	return r.passages[a.passage].IsBold() && r.passages[passage].List < 0 && !c.has(purpose|example)
}
