package formula

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/lazy"
)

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
	"LEFT": {"tN", func(a arguments) Value { return substring(a.text(0), 0, a.whole(1, 1)) }},
	"MID":  {"tnn", func(a arguments) Value { return substring(a.text(0), a.whole(1, 0)-1, a.whole(2, 0)) }},
	"RIGHT": {"tN", func(a arguments) Value {
		return substring(a.text(0), max(utf8.RuneCountInString(a.text(0))-a.whole(1, 1), 0), a.whole(1, 1))
	}},
	"FIND": {"ttN", func(a arguments) Value { return position(a.text(0), a.text(1), a.whole(2, 1)) }},
	"SEARCH": {"ttN", func(a arguments) Value {
		if strings.ContainsAny(a.text(0), "*?~") {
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
	"HYPERLINK": {"tT", func(a arguments) Value { return a.text(len(a) - 1) }},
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

// numberFormat matches a code such as $#,##0.00 or +0.0%: signs, the digits on each side of the point, and more signs.
var numberFormat = lazy.Regexp(`^([-+($€£¥ ]*)(#,##|#*)(0+)(?:\.(0+))?([%)x \p{Han}]*)$`)

// format is TEXT, for the common codes of numbers and dates. It is nil for the others.
func format(number float64, code string) Value {
	sections, sign := strings.Split(code, ";"), ""
	switch {
	case number < 0 && len(sections) > 1:
		code = sections[1]
	case number < 0:
		sign = "-"
	case number == 0 && len(sections) > 2:
		code = sections[2]
	default:
		code = sections[0]
	}
	match := numberFormat().FindStringSubmatch(code)
	if match == nil {
		return formatDate(number, code)
	}
	before, grouped, leastDigits, decimals, after := match[1], match[2] == "#,##", len(match[3]), len(match[4]), match[5]
	number = roundTo(math.Abs(number)*math.Pow(100, float64(strings.Count(after, "%"))), decimals, math.Round)
	if number == 0 {
		sign = ""
	} else if finite(number) == errNumber {
		return nil
	}
	whole, fraction, hasPoint := strings.Cut(strconv.FormatFloat(number, 'f', decimals, 64), ".")
	whole = strings.Repeat("0", max(leastDigits-len(whole), 0)) + whole
	for at := len(whole) - 3; grouped && at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if hasPoint {
		whole += "." + fraction
	}
	return sign + before + whole + after
}

func formatDate(days float64, code string) Value {
	layouts := [][2]string{
		{"hh:mm:ss", "15:04:05"}, {"hh:mm", "15:04"}, {"yyyy", "2006"}, {"yy", "06"}, {"mmmm", "January"}, {"mmm", "Jan"},
		{"mm", "01"}, {"m", "1"}, {"dddd", "Monday"}, {"ddd", "Mon"}, {"dd", "02"}, {"d", "2"},
	}
	if code = strings.ToLower(code); !isDay(days) || strings.Contains(code, "mmmmm") {
		return nil
	}
	var text strings.Builder
next:
	for code != "" {
		for _, layout := range layouts {
			if rest, found := strings.CutPrefix(code, layout[0]); found {
				text.WriteString(timeOf(days).Format(layout[1]))
				code = rest
				continue next
			}
		}
		separator, size := utf8.DecodeRuneInString(code)
		if !strings.ContainsRune("-/., 年月日", separator) {
			return nil
		}
		text.WriteRune(separator)
		code = code[size:]
	}
	return text.String()
}
