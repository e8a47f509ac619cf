package dialogue

// empty has the cues of the words that name no particular thing.
const empty = self | you | filler | regret | that | glue | covers | means

// denial is a negation with the rest of its statement.
type denial struct {
	cues          cue
	before, after clause
}

// denial finds the negation of a statement, unless that is only supposed.
func (c clause) denial() (d denial, found bool) {
	at := c.first(cannot | limit | barred)
	if at < 0 {
		at = c.first(lacks | not)
	}
	if at < 0 || c.tokens[at].cues&only != 0 {
		return d, false
	}
	d = denial{c.tokens[at].cues, c.head(at), c.rest(at)}
	// "I don't have your visa number" asks for something, and turns nothing down.
	if d.cues&lacks != 0 && !d.after.has(details) && !d.after.head(1).has(you) {
		d.cues |= cannot
	}
	return d, d.cues&(cannot|limit|barred|not) != 0 && !d.before.has(condition)
}

// isOwn reports whether it is about the assistant: "I can't", "outside my scope", "isn't a format that I can export".
func (d denial) isOwn() bool {
	if d.cues&self != 0 {
		return true
	}
	if at := d.before.last(self | you); at >= 0 {
		return d.before.tokens[at].cues&self != 0 && d.before.rest(at).words(filler|glue|regret|covers) <= 1
	}
	namesService := d.after.has(covers|only) || d.after.head(3).has(self)
	return d.after.has(self) && namesService
}

func (d denial) hasNoSubject() bool { return d.before.words(filler|regret|glue) == 0 }

// isImpersonal tells "Macros are not supported" and "不支持宏" from facts about something else, such as "Macros are not
// supported in .xlsx files" and "MongoDB doesn't support joins".
func (d denial) isImpersonal() bool {
	switch {
	case d.before.has(elsewhere | you):
		return false
	case d.hasNoSubject() && (d.cues&limit != 0 || d.after.head(longestName).has(means) || d.after.tail(2).has(means)): // "There is no macro support"
		return true
	case d.cues&limit != 0 && d.before.lead()&that != 0: // "This backtester doesn't support shorts"
		return true
	}
	return d.after.words(filler|covers|glue) == 0 && d.isOfService()
}

// object is what is denied. For a mere negation that comes straight after: "I don't like to rush the writing of letters"
// does not turn letters down.
func (d denial) object() clause {
	const reach = 7
	if d.cues&(cannot|limit) == 0 {
		return d.after.head(reach)
	}
	return d.after
}

// isOfService tells a denial of the service itself from one of something incidental, as "I can't preview it" is.
func (d denial) isOfService() bool {
	const reach = 4
	isBySelf := d.after.has(self) && !d.before.has(self)
	if isBySelf || d.cues&(limit|barred|covers) != 0 || d.after.head(reach).has(covers|only) {
		return true
	}
	// Chinese may put the verb first, as in 写不了.
	return d.cues&cannot != 0 && d.after.words(filler|glue|that|means) == 0
}

// namesNothing reports whether what is denied must have been named before: "I can't help with that".
func (d denial) namesNothing() bool {
	const spareWords = 2
	return d.before.words(empty)+d.after.words(empty) <= spareWords
}
