package lang

import (
	"regexp"
	"slices"
)

const (
	// topicOptional is for a path that the expression expects to be absent at times: it compares it with nil, or uses "?.".
	topicOptional = "optional"
	// patternSuffix ends the topic of a regular expression for names.
	patternSuffix = "_patterns"
)

// About returns the type of texts that are names of one kind, such as those of tools.
func (t Type) About(topic string) Type {
	t.topic = topic
	return t
}

// seek notes the texts that a term is known to hold, after spell has had each.
func (l *lowerer) seek(topic string, t *term, spell func(string) string) {
	if topic == "" {
		return
	}
	for _, value := range slices.Concat(itemsOrSelf(t.value), t.possible) {
		if named, ok := value.(map[string]Value); ok {
			value = named["name"]
		}
		if name, ok := value.(string); ok {
			l.Uses.Sought[topic] = append(l.Uses.Sought[topic], spell(name))
		}
	}
}

func itemsOrSelf(value Value) []Value {
	if list, ok := value.([]Value); ok {
		return list
	}
	return []Value{value}
}

func asWritten(name string) string { return name }

// seekPattern notes the regular expression that does what a text operator does with a name.
func (l *lowerer) seekPattern(operator string, left, right *term) {
	ends := map[string][2]string{"startsWith": {"^", ""}, "endsWith": {"", "$"}}[operator]
	switch {
	case left.typ.topic == "":
	case operator == "matches":
		l.seek(left.typ.topic+patternSuffix, right, asWritten)
	default:
		l.seek(left.typ.topic+patternSuffix, right, func(part string) string { return ends[0] + regexp.QuoteMeta(part) + ends[1] })
	}
}
