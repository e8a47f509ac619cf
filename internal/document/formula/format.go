package formula

import (
	"math"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// decoration matches what a format puts beside the digits: quoted or escaped text, padding, a currency, a colour or a sign.
const decoration = `"[^"]*"|[\\_*].|\[\$[^\]]*\]|\[[A-Za-z]+\]|[-+()$€£¥￥%x \p{Han}]`

var (
	decorations = lazy.Regexp(decoration)
	// numberFormat matches a code such as $#,##0.00 or +0.0%: decorations, the digits on each side of the point, and more decorations.
	numberFormat = lazy.Regexp(`^((?:` + decoration + `)*)(#,##|#*)(0+)(?:\.(0+))?((?:` + decoration + `)*)$`)
)

// format is TEXT, for the common codes of numbers and dates. It is nil for the others.
func format(a arguments) Value {
	if text, isText := a.values[0].(string); isText && !hasDigit(text) {
		return text
	}
	number, _ := a.convert(a.values[0], 'n').(float64) // what does not convert is refused
	if text, ok := FormatNumber(number, a.text(1)); ok {
		return text
	}
	return formatDate(number, a.text(1))
}

// FormatNumber writes a number as a format such as 0.0% shows it. It reports false for dates and for rare formats.
func FormatNumber(number float64, code string) (string, bool) {
	sections, sign := strings.Split(code, ";"), ""
	switch {
	case strings.ContainsAny(code, "<=>"): // conditions choose the section
		return "", false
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
		return "", false
	}
	number = math.Abs(number)
	show := func(piece string) string {
		switch piece[0] {
		case '%':
			number *= 100
		case '"':
			return strings.Trim(piece, `"`)
		case '\\':
			return piece[1:]
		case '_':
			return " "
		case '*':
			return ""
		case '[':
			_, currency, _ := strings.Cut(strings.TrimSuffix(piece, "]"), "$")
			currency, _, _ = strings.Cut(currency, "-")
			return currency
		}
		return piece
	}
	before, after := decorations().ReplaceAllStringFunc(match[1], show), decorations().ReplaceAllStringFunc(match[5], show)
	grouped, leastDigits, decimals := match[2] == "#,##", len(match[3]), len(match[4])
	if number = roundTo(number, decimals, math.Round); number == 0 {
		sign = ""
	}
	whole, fraction, hasPoint := strings.Cut(strconv.FormatFloat(number, 'f', decimals, 64), ".")
	whole = strings.Repeat("0", max(leastDigits-len(whole), 0)) + whole
	for at := len(whole) - 3; grouped && at > 0; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	if hasPoint {
		whole += "." + fraction
	}
	return sign + before + whole + after, isFinite(number)
}

// dateLayouts has Go's layout for each part of a date's format.
var dateLayouts = map[string]string{
	"yyyy": "2006", "yy": "06", "mmmm": "January", "mmm": "Jan", "mm": "01", "m": "1", "dddd": "Monday", "ddd": "Mon", "dd": "02", "d": "2",
	"hh:mm:ss": "15:04:05", "hh:mm": "15:04",
}

var datePart = lazy.Regexp(`hh:mm(:ss)?|y+|m+|d+|[^-/., 年月日]`)

func formatDate(days float64, code string) Value {
	isUnderstood := isDay(days)
	text := datePart().ReplaceAllStringFunc(strings.ToLower(code), func(part string) string {
		isUnderstood = isUnderstood && dateLayouts[part] != ""
		return Time(days).Format(dateLayouts[part])
	})
	if !isUnderstood {
		return nil
	}
	return text
}
