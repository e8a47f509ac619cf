package pdf

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/document/markdown"
)

// layOut groups lines into paragraphs by their spacing. A short one in larger type than most of the text is a heading.
func layOut(out *markdown.Writer, pages [][]line) {
	headingSizes := largeSizes(pages)
	for _, lines := range pages {
		out.NewPage()
		for len(lines) > 0 {
			texts := []string{lines[0].text}
			level := slices.Index(headingSizes, lines[0].size) + 1
			for n := 1; n < len(lines) && lines[n].continues(lines[n-1]) && (level == 0 || lines[n].alignsWith(lines[n-1])); n++ {
				texts = append(texts, lines[n].text)
			}
			text := strings.Join(texts, "\n")
			if level > 0 && mayBeHeading(text) {
				out.Heading(level, text)
			} else {
				out.Paragraph(text)
			}
			lines = lines[len(texts):]
		}
	}
}

func (l line) continues(previous line) bool {
	const widestLeading = 1.7 // in multiples of the type's size
	drop := previous.bottom - l.top
	return l.size == previous.size && 0 <= drop && drop <= widestLeading*l.size
}

// alignsWith tells the second line of a heading from another heading below a centred title.
func (l line) alignsWith(previous line) bool {
	left, right := l.left-previous.left, l.right-previous.right
	return min(math.Abs(left), math.Abs(right), math.Abs(left+right)/2) <= 2*l.size
}

func mayBeHeading(text string) bool {
	const longest = 120
	last, _ := utf8.DecodeLastRuneInString(text)
	return utf8.RuneCountInString(text) <= longest && last != '.' && last != '。' && strings.ContainsFunc(text, unicode.IsLetter)
}

// largeSizes returns the sizes that are clearly above the most used one, largest first.
func largeSizes(pages [][]line) []float64 {
	const clearly = 1.15
	use := map[float64]int{}
	for _, lines := range pages {
		for _, l := range lines {
			use[l.size] += len(l.text)
		}
	}
	sizes, body := slices.Sorted(maps.Keys(use)), 0.0
	for _, size := range sizes {
		if size > 0 && (body == 0 || use[size] > use[body]) {
			body = size
		}
	}
	slices.Reverse(sizes)
	return slices.DeleteFunc(sizes, func(size float64) bool { return size == 0 || size < clearly*body })
}
