package prose

import (
	"iter"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// frontmatter is empty, or has a key before anything but comments. A text that merely opens with a rule has none.
var frontmatter = lazy.Regexp(func() string {
	const comments, key = `(?:(?:#.*|[ \t\r]*)\n)*`, `(?:[^*#: \n][^: \n]*)?(?: [^: \n]*){0,2}:`
	return `^\x{feff}?---[ \t\r]*\n(|` + comments + key + `(?:.*\n)+?)(?:---|\.\.\.)[ \t\r]*(?:\n|$)`
}())

// Frontmatter returns the YAML between the two lines of --- with which a text begins.
func Frontmatter(text string) (yaml string, found bool) {
	if match := frontmatter().FindStringSubmatch(text); match != nil {
		return match[1], true
	}
	return "", false
}

// boldLevel is the level of a line that is wholly bold. For Section it serves as a heading below all the real ones.
const boldLevel = 7

// Heading is a heading of a text. Its level counts from 1.
type Heading struct {
	Level int
	Text  string
}

func (h Heading) isReal() bool { return 0 < h.Level && h.Level < boldLevel }

// document yields the lines after a text's front matter, each with its heading if it is one. A heading ends after its underline.
func document(text string) iter.Seq2[line, Heading] {
	return func(yield func(line, Heading) bool) {
		s := scanLines(text)
		s.end = max(s.end, len(frontmatter().FindString(text)))
		for apart := true; s.next(); {
			l, h := s.line, Heading{}
			if l.kind == textLine {
				h, l.end = readHeading(s, apart)
			}
			if !yield(l, h) {
				return
			}
			s.end, apart = l.end, l.kind == blankLine || l.kind == fenceClose || l.kind == lastCodeLine || h.Level > 0
		}
	}
}

// readHeading takes an underline only for a line that stands apart, since a rule may also follow a paragraph or a list.
func readHeading(s lineScanner, apart bool) (h Heading, end int) {
	h.Level, h.Text = cutHeading(s.body)
	_, isBulleted := cutBullet(s.body)
	switch end = s.end; {
	case h.Level > 0, strings.ContainsRune(".。!！", lastRune(strings.TrimRight(s.body, "*"))):
	case isBold(s.body):
		h.Level = boldLevel
	case apart && !isBulleted && s.next() && s.kind == ruleLine:
		h.Level, end = 1+strings.IndexByte("=-", s.body[0]), s.end
	}
	return h, end
}

func isBold(body string) bool {
	inner, opened := strings.CutPrefix(body, "**")
	if !opened {
		return false
	}
	_, after, closed := strings.Cut(inner, "**")
	return closed && (after == "" || after == ":" || after == "：")
}

// Headings returns the headings that are marked with # or underlined, without their inline markup.
func Headings(text string) []Heading {
	var found []Heading
	for _, h := range document(text) {
		if h.isReal() {
			found = append(found, Heading{h.Level, plainText(h.Text)})
		}
	}
	return found
}

// Tables returns the cells of each table, header first, without their inline markup. Rows may differ in length.
func Tables(text string) [][][]string {
	var tables [][][]string
	hasHeader := false
	for l := range document(text) {
		switch hasHeader = l.kind == tableHeader || hasHeader && l.kind > tableHeader; {
		case l.kind == tableHeader:
			tables = append(tables, [][]string{splitRow(l.body)})
		case l.kind == tableRow && hasHeader:
			tables[len(tables)-1] = append(tables[len(tables)-1], splitRow(l.body))
		}
	}
	return tables
}

func splitRow(line string) []string {
	var cells []string
	line = strings.TrimPrefix(line, "|")
	for start, i := 0, 0; start < len(line); i++ {
		if isBar := byteAt(line, i) == '|' && byteAt(line, i-1) != '\\'; isBar || i == len(line) {
			cells, start = append(cells, plainText(strings.ReplaceAll(line[start:i], `\|`, "|"))), i+1
		}
	}
	return cells
}
