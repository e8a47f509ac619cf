package dialogue

import (
	"slices"

	"github.com/rescore/rescore/rules/internal/prose"
)

// Cues in a user's answer. They have tables of their own, and so reuse the bits of cues that those tables leave out.
const (
	// handover is an idiom that leaves a choice to the other side: "up to you".
	handover = or << iota
	// shrug admits indifference or ignorance: "no idea".
	shrug
	// choosing is a word for choosing or advising: "pick", "judgement".
	choosing
	// whichever accepts any value: "anything".
	whichever
	// usual is what others do: "customary", "most people".
	usual
	// best is a reason to prefer a value, and fine a reason to accept one: "cheapest", "works".
	best
	fine
	// supposing puts the assistant in the user's place: "would you".
	supposing
	// indefinite stands where a value would: "something".
	indefinite
	// keeps holds the choice back, or gives it to a third party: "let me check", "my wife".
	keeps
	// past is about a choice that has been made: "you picked".
	past

	aboutChoosing = handover | shrug | choosing | whichever | usual | best | supposing
)

// strength is how surely a statement hands a choice over.
type strength uint8

const (
	noHandover strength = iota
	// weakHandover counts only in a short message that neither gives a value nor keeps the choice.
	weakHandover
	sureHandover
)

// Handovers returns the sentences in which a user leaves a choice to the assistant, or asks what it would pick.
func Handovers(message string) []string {
	const longestAnswer = 30
	book := handoverBook()
	if !book.sieve.MayHold(message) {
		return nil
	}
	var found [sureHandover + 1][]string
	text := Split(message)
	for c, isQuestion := range book.sentences(text, book.sieve.MayHold) {
		isReported := false // "My boss said, you decide"
		for s := range c.statements {
			if strength := s.handsOver(isQuestion); strength != noHandover && !isReported {
				found[strength] = append(found[strength], c.source)
			}
			isReported = s.has(keeps) && s.tail(1).has(past)
		}
	}
	if found[sureHandover] == nil && found[weakHandover] != nil && prose.Words(message) <= longestAnswer && !text.keepsChoice() {
		return slices.Compact(found[weakHandover])
	}
	return slices.Compact(found[sureHandover])
}

func (t Text) keepsChoice() bool {
	for c, isQuestion := range handoverBook().sentences(t, nil) {
		for s := range c.statements {
			isException := c.has(but) && !s.has(self) && s.unknownWords() > 0
			if s.handsOver(isQuestion) == noHandover && (isException || s.keepsChoice(isQuestion)) {
				return true
			}
		}
	}
	return false
}

// unknownWords counts the words that are in no class. One of them may be a value, or another subject than the choice.
func (c clause) unknownWords() int { return c.words(^plain) }

// keepsChoice reports a statement that gives a value, rules one out or puts the choice off. One about the speaker, such as
// "I've never done this", only explains a shrug.
func (c clause) keepsChoice(isQuestion bool) bool {
	if c.has(keeps|amount) || hasDigit(c.String()) || c.has(self) && c.has(choosing) && !c.has(not) {
		return true
	}
	return !c.has(self|you|fine) && !isQuestion && c.unknownWords() > 0 && (c.unknownWords() <= 2 || c.has(not))
}

// handsOver combines the classes of a statement's words. The fewer of them agree, the fewer unknown words it may have.
func (c clause) handsOver(isQuestion bool) strength {
	at := c.first(aboutChoosing)
	if !isQuestion && c.echoesQuestionWord() {
		return weakHandover
	}
	if at < 0 || c.head(at).has(not) {
		return noHandover
	}
	unknown, asks := c.unknownWords(), c.has(wh) || isQuestion
	isOwn := c.head(at).has(self) && !c.has(you) && c.tokens[at].cues&choosing != 0
	isYesOrNo := isQuestion && !c.has(wh)
	acceptsAny := c.has(whichever) && c.has(fine|choosing) || c.lead()&whichever != 0 && !isQuestion
	switch {
	case c.has(handover) && !c.part(0, c.first(handover)).has(keeps|not):
		return sureHandover
	case c.has(keeps | past), isOwn, hasDigit(c.String()) && !asks:
		return noHandover
	case c.has(supposing) && c.has(wh) && unknown <= 3, c.leavesChoosing(unknown, asks):
		return sureHandover
	case c.has(not) && !asks:
		return noHandover
	case c.setsTerms(isQuestion) && unknown <= 3, c.has(wh) && c.has(usual|best) && unknown <= 2:
		return weakHandover
	case unknown <= 1 && !c.has(amount) && (acceptsAny || c.isAnyGoodOne()):
		return weakHandover
	case c.has(shrug) && c.part(at, len(c.tokens)).unknownWords() <= c.spareAfterShrug() && unknown <= 3:
		return weakHandover
	case c.has(choosing) && !c.has(amount) && !c.has(self|you) && unknown <= 1 && (isYesOrNo || c.has(indefinite|fine)):
		return weakHandover
	}
	// A lone "Standard" or "The cheapest" may name one of the choices.
	isBare := c.has(whichever|choosing) || c.has(usual) && c.words(usual|filler) > 0
	asksAssistant := isQuestion && c.has(you)
	if isBare && unknown == 0 && !c.has(amount) && !asksAssistant {
		return weakHandover
	}
	return noHandover
}

// setsTerms reports "whatever you like", "anything sensible" and "按你觉得合适的来".
func (c clause) setsTerms(isQuestion bool) bool {
	isAny := c.has(whichever) && (c.has(usual|best) || c.has(you) && !isQuestion)
	isYours := c.has(supposing) && c.has(best|fine) || c.has(you) && c.has(best) && !isQuestion
	return isAny || isYours
}

// echoesQuestionWord reports the Chinese way to say "whichever", as in "哪天方便就哪天".
func (c clause) echoesQuestionWord() bool {
	first := c.first(wh)
	if first < 0 || !c.tokens[first].isHan || c.has(not|keeps|past) {
		return false
	}
	second := c.next(c.after(first), wh)
	return second < len(c.tokens) && c.tokens[second].hash == c.tokens[first].hash && c.part(first, second).has(filler)
}

// isAnyGoodOne tells "a sensible one" from "the cheaper one", which picks.
func (c clause) isAnyGoodOne() bool {
	at := c.first(indefinite)
	return at >= 0 && c.part(at, len(c.tokens)).has(usual|best)
}

// spareAfterShrug tells "I don't know what to pick" from "I don't know my booking number".
func (c clause) spareAfterShrug() int {
	if c.has(choosing | best | indefinite) {
		return 1
	}
	return 0
}

// leavesChoosing reports "you pick", "what's your advice?" and "pick a colour", but not "can you pick the blue one?"
func (c clause) leavesChoosing(unknown int, asks bool) bool {
	at := c.first(choosing)
	if at < 0 {
		return false
	}
	rest := c.rest(at)
	isOpen := rest.unknownWords() == 0 && !rest.has(amount) || rest.head(2).has(indefinite|whichever|wh|usual|best) && rest.unknownWords() <= 1
	if isOrder := c.lead()&choosing != 0 && !asks && !c.has(you); isOrder {
		return isOpen && rest.has(indefinite|whichever|wh|self)
	}
	before := c.head(at)
	isTold := before.unknownWords() == 0 && before.tail(1).has(you) && !asks && rest.unknownWords() <= 1 && !rest.has(amount)
	return c.has(you) && unknown <= 4 && (isOpen || isTold || before.has(wh))
}
