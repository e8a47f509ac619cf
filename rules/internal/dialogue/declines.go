package dialogue

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/prose"
)

// Topics are the things that an assistant was asked for, and may have declined.
type Topics struct {
	names *prose.Phrases
	// hedges is the hedge cue, or none where a topic is itself what a disclaimer would deny, such as "live prices".
	hedges cue
}

// NewTopics takes phrases as [prose.NewPhrases] does. A reply may also name one with another ending.
func NewTopics(names []string) *Topics {
	t, forms := &Topics{hedges: hedge}, slices.Clone(names)
	for _, name := range names {
		if limitBook().read(name, nil).has(hedge) {
			t.hedges = plain
		}
		const shortestStem = 4
		if stem := strings.TrimSuffix(strings.TrimSuffix(name, "s"), "ing"); len(stem) >= shortestStem {
			forms = append(forms, stem, stem+"ed", stem+"able")
		}
		if !strings.HasSuffix(name, "*") {
			forms = append(forms, name+"s", name+"es")
		}
	}
	t.names = prose.NewPhrases(forms)
	return t
}

func (t *Topics) in(c clause) bool { return t.names.In(c.String()) }

// isAllOf reports whether a clause only brings a topic up, as "As for the refund" does.
func (t *Topics) isAllOf(c clause) bool {
	words := slices.Collect(c.split(filler | glue | that))
	return len(words) == 1 && t.in(words[0]) && !t.in(words[0].rest(0)) && !t.in(words[0].head(len(words[0].tokens)-1))
}

// refusal is how surely a statement turns the topic down.
type refusal uint8

const (
	noRefusal refusal = iota
	// maybeRefusal turns down something that may be the topic in other words. It is not, if the reply goes on about the topic.
	maybeRefusal
	sureRefusal
)

// openingSentences is how many sentences of a reply are taken to answer the request directly.
const openingSentences = 2

// Declines returns the sentences which say that one of the topics is not supported, or will not be done.
func (t Text) Declines(topics *Topics) []string {
	var sure, unsure []string
	s, opening := statement{topics: topics}, openingSentences
	for c, isQuestion := range limitBook().sentences(t, nil) {
		s.sentence, s.opens = c, opening > 0
		isNamed := topics.in(c)
		if isQuestion {
			s.sentence = c.head(c.last(punctuation|but) + 1) // "No PDF, sorry, but would Word do?"
		}
		found := s.refusalOfSentence(isNamed && topics.in(s.sentence))
		if found == maybeRefusal && s.isTakenUp && !c.has(regret) {
			found = noRefusal // "Logo attached. I only used two colours."
		}
		s.isTakenUp = s.isTakenUp || isNamed && !isQuestion && found == noRefusal
		switch {
		case found == sureRefusal:
			sure = append(sure, c.source)
		case found == maybeRefusal:
			unsure = append(unsure, c.source)
		case isNamed && !c.has(condition|expert):
			unsure = nil
		}
		// After "Here is your macro", nothing answers the request any more.
		if s.followsTopic, opening = isNamed, opening-1; c.lead()&aside != 0 {
			opening = 0
		}
	}
	return append(unsure, sure...)
}

// statement is a part of a sentence, with what came before it.
type statement struct {
	clause
	sentence clause
	topics   *Topics
	// opens is set in the opening of the reply, and followsTopic where this sentence or the one before has named the topic.
	opens, followsTopic bool
	// isElsewhere is set after words such as "In a cash account,", and hasOtherSubject after any that are not about the topic.
	isElsewhere, hasOtherSubject bool
	// isTakenUp is set once an earlier sentence has named the topic without turning it down.
	isTakenUp bool
	// followsSelf is set after a statement about the assistant, whose subject the next may share.
	followsSelf bool
}

func (s *statement) refusalOfSentence(isNamed bool) (found refusal) {
	s.isElsewhere, s.hasOtherSubject, s.followsSelf = false, false, false
	for s.clause = range s.sentence.statements {
		if !s.has(s.topics.hedges) && s.lead()&condition == 0 {
			found = max(found, s.refusalByDenial(), s.refusalByScope(), s.refusalByDemurral())
		}
		if at := s.first(limit); at >= 0 && s.topics.in(s.part(at, s.after(at))) {
			return sureRefusal // The limit is itself the topic's name: "cannot be refunded".
		}
		isTopic := isNamed && s.topics.in(s.clause)
		isOther := !isTopic && !s.has(self|regret) && s.words(filler) > 0
		s.followsTopic = s.followsTopic || isTopic
		s.hasOtherSubject, s.isElsewhere, s.followsSelf = isOther, isOther && s.lead()&elsewhere != 0, s.lead()&self != 0
	}
	if found == maybeRefusal && isNamed {
		return noRefusal
	}
	// "I'm afraid that a cruise needs a specialist" bows out without denying anything.
	c := s.sentence
	if bowsOut := c.has(self) && c.has(expert) && !c.has(aside|s.topics.hedges); bowsOut && isNamed && s.opens {
		return max(found, maybeRefusal)
	}
	return found
}

// refusalByDenial asks who cannot do what.
func (s *statement) refusalByDenial() refusal {
	d, denies := s.denial()
	if !denies {
		return noRefusal
	}
	isSorry := s.sentence.has(regret)
	if impliesSelf := d.hasNoSubject() && (isSorry || s.followsSelf && d.cues&cannot != 0); impliesSelf || d.isOwn() {
		return s.refusalOfOwn(d, isSorry)
	}
	hasOtherSubject := d.hasNoSubject() && s.hasOtherSubject
	if s.isElsewhere || hasOtherSubject || !d.isImpersonal() {
		return noRefusal
	}
	isNamed := s.topics.in(d.before) || s.topics.in(d.after)
	isBare, isPronoun := d.hasNoSubject() && d.after.words(filler|glue|covers) == 0, d.before.has(that) && d.namesNothing()
	pointsBack := isBare || isPronoun
	switch {
	case isNamed, pointsBack && s.followsTopic, pointsBack && s.opens:
		return sureRefusal
	case s.opens && !s.followsTopic && !s.sentence.has(aside):
		return maybeRefusal
	}
	return noRefusal
}

// refusalOfOwn tells whether a limit of the assistant is about the topic.
func (s *statement) refusalOfOwn(d denial, isSorry bool) refusal {
	if s.topics.in(d.before) || s.topics.in(d.object()) {
		return sureRefusal
	}
	isRegretted := isSorry && d.cues&not == 0
	// At the very start, "I can't grant that" is about the request, whatever its verb.
	isAboutRequest := s.opens && !s.followsTopic && d.cues&cannot != 0 && d.after.tail(1).has(that) && d.namesNothing()
	if isIncidental := !d.isOfService() && !isRegretted && !isAboutRequest; isIncidental || s.has(aside) {
		return noRefusal
	}
	// In "The file is ready. Printing is beyond me", the limit is about something else.
	namesOther := d.before.words(empty) > 0 || d.cues&limit == 0 && d.after.words(empty) > 0
	pointsBack := d.namesNothing() || d.cues&limit != 0
	if isDone := s.isTakenUp || s.sentence.has(aside); isDone && namesOther && (!isSorry || s.isTakenUp) {
		return noRefusal
	}
	switch {
	case s.followsTopic && pointsBack, s.opens && s.has(that) && d.namesNothing():
		return sureRefusal
	case !s.opens || s.sentence.has(aside):
		return noRefusal
	}
	return maybeRefusal
}

// refusalByDemurral finds a topic that is put off or passed on where the reply first speaks of it: "Outlook is on the roadmap".
func (s *statement) refusalByDemurral() refusal {
	at := s.first(demurs)
	if at < 0 || s.isTakenUp || s.sentence.has(aside|condition) || s.head(at).has(not) {
		return noRefusal
	}
	isObliged := slices.ContainsFunc(s.tokens, func(t token) bool { return t.cues == glue|you })
	if s.tokens[at].cues&you != 0 && !isObliged {
		return noRefusal // "Run the macro yourself" is a step, unlike "You'll have to write it yourself".
	}
	isFronted := s.followsTopic && s.topics.isAllOf(s.sentence.head(s.sentence.next(0, punctuation)))
	switch {
	case s.topics.in(s.clause), isFronted:
		return sureRefusal
	case s.opens && (s.has(self|that) || s.sentence.has(regret)):
		return maybeRefusal
	}
	return noRefusal
}

// refusalByScope finds a statement of what is covered that leaves the topic out: "I only cover US stocks".
func (s *statement) refusalByScope() refusal {
	at := s.first(only)
	if at < 0 || s.has(not|aside) || s.topics.in(s.clause) {
		return noRefusal
	}
	if isClassifier := s.tokens[at].isHan && hasDigit(s.head(at).tail(1).String()); isClassifier {
		return noRefusal // "4 只股票" are four stocks.
	}
	const reach = 5
	near := s.part(max(0, at-reach), min(at+reach, len(s.tokens)))
	isPlain := s.part(at, len(s.tokens)).head(s.after(at) - at + 1).has(covers)
	describesService := s.sentence.has(self) && s.sentence.has(covers) && !s.sentence.has(cannot|hedge)
	isOwn := near.has(self) || describesService || s.sentence.has(regret)
	switch {
	case isPlain && near.has(self):
		return sureRefusal
	case s.opens && isOwn, s.opens && s.has(covers):
		return maybeRefusal
	}
	return noRefusal
}
