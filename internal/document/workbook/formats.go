package workbook

import (
	"cmp"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/document/formula"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/lazy"
)

// style is how a cell shows a number.
type style struct {
	// Format is the code of the number format, such as "0.0%" or "General".
	Format string

	showsDate, showsClock bool
	from1904              bool // the workbook's dates count from 1904, not from 1900
}

var general = &style{Format: "General"}

// builtInFormat returns the code of a number format that files name only by its id.
func builtInFormat(id int) string {
	switch {
	case id == 32, id == 34, id == 55:
		return "h:mm"
	case id == 33, id == 35, id == 56:
		return "h:mm:ss"
	case 27 <= id && id <= 36, 50 <= id && id <= 58: // the dates of East Asian editions, whose codes differ by language
		return "yyyy-mm-dd"
	}
	codes := map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: `"$"#,##0_);\("$"#,##0\)`, 6: `"$"#,##0_);[Red]\("$"#,##0\)`,
		7: `"$"#,##0.00_);\("$"#,##0.00\)`, 8: `"$"#,##0.00_);[Red]\("$"#,##0.00\)`, 9: "0%", 10: "0.00%", 11: "0.00E+00",
		12: "# ?/?", 13: "# ??/??", 14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
		19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm", 37: "#,##0_);(#,##0)", 38: "#,##0_);[Red](#,##0)",
		39: "#,##0.00_);(#,##0.00)", 40: "#,##0.00_);[Red](#,##0.00)",
		41: `_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)`, 42: `_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`,
		43: `_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)`, 44: `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`,
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mmss.0", 48: "##0.0E+0", 49: "@",
	}
	return cmp.Or(codes[id], general.Format)
}

// readStyles returns the cell styles by their index.
func readStyles(root *office.Node, from1904 bool) (all []*style) {
	const longestCode = 255 // as in Excel
	byID := map[int]*style{}
	for _, format := range root.Child("numFmts").All("numFmt") {
		if code := format.Attr("formatCode"); code != "" && len(code) <= 4*longestCode {
			byID[format.Int("numFmtId", -1)] = newStyle(code, from1904)
		}
	}
	for _, node := range root.Child("cellXfs").All("xf") {
		id := node.Int("numFmtId", 0)
		if byID[id] == nil {
			byID[id] = newStyle(builtInFormat(id), from1904)
		}
		all = append(all, byID[id])
	}
	return all
}

var (
	// literal matches what a format shows as it is, and a colour, a currency or a condition. It leaves a duration such as [h].
	literal = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]`)
	// quantity matches a duration, or a digit other than the fraction of a second.
	quantity = lazy.Regexp(`[\[#?]|^[^hs]*0`)
)

func newStyle(format string, from1904 bool) *style {
	s, code := &style{Format: format, from1904: from1904}, literal().ReplaceAllString(strings.ToLower(format), "")
	if !quantity().MatchString(code) {
		s.showsClock = strings.ContainsAny(code, "hs")
		s.showsDate = strings.ContainsAny(code, "yd") || strings.Contains(code, "m") && !s.showsClock
	}
	return s
}

// isoDate returns a number as a date, a time or both, if its format shows it so.
func (s *style) isoDate(days float64) (string, bool) {
	const lastDay, falseLeapDay = 2958465, 60 // Excel takes 1900 for a leap year
	if isNumber := !s.showsDate && !s.showsClock; isNumber || days < 0 || days > lastDay {
		return "", false
	}
	date := formula.Time(days)
	if s.from1904 {
		date = date.AddDate(0, 0, daysTo1904)
	} else if days < falseLeapDay {
		date = date.AddDate(0, 0, 1)
	}
	switch {
	case !s.showsDate && days < 1:
		return date.Format(time.TimeOnly), true
	case !s.showsClock:
		return date.Format(time.DateOnly), true
	}
	return strings.TrimSuffix(date.Format(dateAndTime), "T00:00:00"), true
}

const dateAndTime, daysTo1904 = "2006-01-02T15:04:05", 1462

// readISODate returns the number for a date that a file stores as text, or else that text.
func readISODate(text string, from1904 bool) any {
	for _, layout := range []string{time.RFC3339, dateAndTime, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil && from1904 {
			return formula.Days(t) - daysTo1904
		} else if err == nil {
			return formula.Days(t)
		}
	}
	return text
}
