// Package dialogue finds what an assistant asks, offers, declines, proposes and sums up, and what a user leaves to it.
//
// It knows no language itself. A table for each language lists the phrases that give each cue, and the rest of the
// package reasons about cues and punctuation. Every function takes time linear in its text. Start reading at the cues in
// this file, then english.go, then [Text.Asks], [Text.Declines] and [Text.Proposals].
package dialogue

// cue is what a phrase signals. One phrase can signal several things, so cues are bits.
type cue uint64

// Cues about asking.
const (
	// filler may come before the real start of a clause: "so", "please".
	filler cue = 1 << iota
	// addition brings in another matter: "also".
	addition
	// again says the same in other words: "that is".
	again
	// wh asks for an open answer: "what", "how".
	wh
	// yesNo opens or closes a question that a yes answers: "is it".
	yesNo
	// direct makes a question even where the question mark is missing: "would you".
	direct
	// request asks for information: "please provide".
	request
	// politeRequest is a request only in a question or after "if": "you can tell me".
	politeRequest
	// approval asks for a go-ahead: "please confirm".
	approval
	// invitation asks only where it is about a decision: "let me know if".
	invitation
	// decision is about going ahead: "proceed".
	decision
	// courtesy marks an offer of more help, which asks nothing: "anything else".
	courtesy
	// vague points at details that are named elsewhere: "these details".
	vague
	// details names information in general, whose examples are all wanted and so are no choice.
	details
	// you addresses the reader.
	you
	// reply starts the answer to a rhetorical question: "because".
	reply
	// purpose says why something is asked: "will help".
	purpose
	// forOthers introduces questions that are not put to the reader: "ask yourself".
	forOthers
	// once is a condition that is expected to hold: "when you have it".
	once
	// and joins two questions in one sentence, or the last of several things that all hold.
	and
)

// Cues about choices.
const (
	// or stands between alternatives, or between two words for one thing.
	or cue = and << (iota + 1)
	// versus always stands between alternatives.
	versus
	// anyOf asks whether there is something at all, so an "or" after it offers nothing: "do you have any".
	anyOf
	// particular does so more weakly, and only for two words: "a specific brand or model".
	particular
	// extent completes the words before an "or", and is no alternative: "or more".
	extent
	// example brings in examples: "such as".
	example
	// whether brings in the alternatives of an indirect question.
	whether
	// preference asks what the reader would like.
	preference
	// pick asks the reader to pick among things that are named elsewhere: "which one".
	pick
	// pickNamed does so for the things that the next word names: "which".
	pickNamed
	// offer introduces alternatives: "options".
	offer
	// report introduces a list of steps, changes or facts.
	report
	// notation shows how to write an answer, so its slashes offer nothing: "mm/dd/yyyy".
	notation
	// escape is an alternative that names nothing: "something else".
	escape
)

// Cues about limitations.
const (
	// self is the assistant or its tool.
	self cue = escape << (iota + 1)
	// cannot states a limitation where its subject is self.
	cannot
	// lacks does so too, where means follows it: "I don't have the permission".
	lacks
	means
	// limit states a limitation by itself: "not supported".
	limit
	// barred states a limitation where there is regret too, and otherwise a mere fact: "not possible".
	barred
	// regret is an apology, or an appeal to a policy.
	regret
	// condition makes the rest of its clause hypothetical.
	condition
	// not is any other negation: "don't".
	not
	// only narrows what is done.
	only
	// covers is a word for doing what was asked, or for being on offer: "handle", "included".
	covers
	// hedge makes a limit one of certainty or a piece of advice, whatever it names: "guarantee".
	hedge
	// aside is the stuff of routine disclaimers: "financial advice".
	aside
	// that stands for something said before: "one of those".
	that
	// glue is a small word that names nothing: "is", "the".
	glue
	// expert is someone to whom a request is passed on: "specialist".
	expert
	// elsewhere starts a setting in which a limit holds: "in a cash account".
	elsewhere
	// demurs turns a thing down without a negation, by putting it off or passing it on: "on the roadmap", "yourself".
	demurs
	// but ends one statement and starts another within a sentence.
	but
)

// Cues about settling things.
const (
	// commits puts a value forward: "I'd go with".
	commits cue = but << (iota + 1)
	// proposes ends a question that puts forward what stands before it, as "how about" starts one.
	proposes
	// evades puts a choice off: "it depends".
	evades
	// recap looks back on what was said: "you told me".
	recap
	// ahead looks at what is still to be done or picked: "next steps".
	ahead
	// amount is a number in words.
	amount
)

// Punctuation, which is the same in every language.
const (
	comma cue = amount << (iota + 1)
	// pause is a colon, a semicolon or a dash.
	pause
	opening
	closing

	punctuation = comma | pause | opening | closing
	// plain marks a phrase that signals nothing, to hide a shorter phrase within it: "can't wait".
	plain cue = 0
)

// language is the table of one language.
//
// In a phrase, {a|b} stands for either a or b, and {a|} for a or nothing. A phrase that starts with ^ counts only at the
// start of a clause. Case and emphasis are ignored. Where phrases overlap, the one that starts first wins, and of those
// the longest.
type language map[cue][]string

var languages = []language{english, chinese} // What users say has tables of its own: see [Handovers].
