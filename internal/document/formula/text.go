package formula

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const longestText = 4 * 32767 // Excel's limit is in characters

var textFunctions = map[string]function{
	"LEN":   {"t", func(a arguments) Value { return utf8.RuneCountInString(a.text(0)) }},
	"LOWER": {"t", func(a arguments) Value { return strings.ToLower(a.text(0)) }},
	"UPPER": {"t", func(a arguments) Value { return strings.ToUpper(a.text(0)) }},
	"PROPER": {"t", func(a arguments) Value {
		previous := ' '
		return strings.Map(func(r rune) rune {
			inWord := unicode.IsLetter(previous)
			if previous = r; inWord {
				return unicode.ToLower(r)
			}
			return unicode.ToUpper(r)
		}, a.text(0))
	}},
	"EXACT": {"tt", func(a arguments) Value { return a.text(0) == a.text(1) }},
	"TRIM": {"t", func(a arguments) Value {
		return strings.Join(strings.FieldsFunc(a.text(0), func(r rune) bool { return r == ' ' }), " ")
	}},
	"LEFT": {"tO", func(a arguments) Value { return substring(a.text(0), 0, a.whole(1, 1)) }},
	"MID":  {"tnn", func(a arguments) Value { return substring(a.text(0), a.whole(1, 0)-1, a.whole(2, 0)) }},
	"RIGHT": {"tO", func(a arguments) Value {
		return substring(a.text(0), max(utf8.RuneCountInString(a.text(0))-a.whole(1, 1), 0), a.whole(1, 1))
	}},
	"FIND": {"ttO", func(a arguments) Value { return position(a.text(0), a.text(1), a.whole(2, 1)) }},
	"SEARCH": {"ttO", func(a arguments) Value {
		if hasWildcard(a.text(0)) {
			return nil
		}
		return position(strings.ToLower(a.text(0)), strings.ToLower(a.text(1)), a.whole(2, 1))
	}},
	"SUBSTITUTE": {"ttt", func(a arguments) Value {
		if a.text(1) == "" {
			return a.text(0)
		} else if strings.Count(a.text(0), a.text(1))*len(a.text(2)) > longestText {
			return errValue
		}
		return strings.ReplaceAll(a.text(0), a.text(1), a.text(2))
	}},
	"REPT": {"tn", func(a arguments) Value {
		if times := a.whole(1, 0); times >= 0 && times*len(a.text(0)) <= longestText {
			return strings.Repeat(a.text(0), times)
		}
		return errValue
	}},
	"CHAR": {"n", func(a arguments) Value {
		if code := a.whole(0, 0); 0 < code && code < utf8.RuneSelf { // the rest depend on the reader's system
			return string(rune(code))
		}
		return nil
	}},
	"VALUE":     {"n", func(a arguments) Value { return a.number(0) }},
	"HYPERLINK": {"tT", func(a arguments) Value { return a.text(len(a.values) - 1) }},
	"CONCAT":    {"r+r", func(a arguments) Value { return a.join("", a.flatten(a.values...)) }},
	"TEXTJOIN": {"vbr+r", func(a arguments) Value {
		isSkipped := func(v Value) bool { return a.values[1] == true && cmp.Or[Value](v, "") == "" }
		return a.join(textOf(a.values[0]), slices.DeleteFunc(a.flatten(a.values[2:]...), isSkipped))
	}},
}

func (e *evaluation) join(separator string, values []Value) Value {
	if failure := firstError(values); failure != nil {
		return failure
	}
	texts, length := make([]string, len(values)), 0
	for i, value := range values {
		texts[i] = e.toText(value)
		length += len(texts[i]) + len(separator)
	}
	if length > longestText || !e.afford(length/4) {
		return errValue
	}
	return strings.Join(texts, separator)
}

func substring(text string, skip, length int) Value {
	if skip < 0 || length < 0 {
		return errValue
	}
	characters := []rune(text)
	return string(characters[min(skip, len(characters)):min(skip+length, len(characters))])
}

// position counts characters from 1.
func position(part, text string, from int) Value {
	rest, ok := substring(text, from-1, len(text)).(string)
	if before, _, found := strings.Cut(rest, part); ok && found {
		return from + utf8.RuneCountInString(before)
	}
	return errValue
}
