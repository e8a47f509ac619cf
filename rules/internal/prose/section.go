package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/script"
)

// Section returns what stands under a heading, subsections included. Headings are compared as phrases are, and their
// numbering, emoji and final colon may be left out. Failing that, so may a label or a subtitle, and * stands for any
// text. Of several that fit equally well, it takes the last of the highest level.
func Section(text, heading string) (string, bool) {
	_, heading = cutHeading(strings.TrimSpace(heading))
	key, pieces := titleKey(plainText(heading)), lists.Map(strings.Split(strings.ReplaceAll(heading, "**", ""), "*"), titleKey)
	var start, end, level int
	best, open := noFit, false
	for l, h := range document(text) {
		if h.Level == 0 || key == "" {
			continue
		}
		if open && h.Level <= level {
			end, open = l.start, false
		}
		f := fitOf(h.Text, key, pieces)
		if winsTie := f == best && h.Level <= level; winsTie || f > best {
			best, start, end, level, open = f, l.end, len(text), h.Level, true
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text[start:end], "\r\n", "\n")), best != noFit
}

// fit is how well a title answers to what was asked for.
type fit uint8

const (
	noFit fit = iota
	fitsWildcard
	fitsWithoutSubtitle
	fitsWithoutLabel
	fitsWhole
)

// fitOf takes the key of the wanted heading, and its pieces between stars.
func fitOf(title, key string, pieces []string) fit {
	const longestLabel = 60
	plain := trimDecoration(plainText(title))
	unnumbered := trimDecoration(cutNumbering(plain))
	unlabelled := unnumbered[len(labelPattern().FindString(head(unnumbered, longestLabel))):]
	forms := []string{plain, unnumbered, unlabelled}
	isWanted := func(form string) bool { return titleKey(form) == key }
	switch {
	case isWanted(plain), isWanted(unnumbered):
		return fitsWhole
	case isWanted(unlabelled):
		return fitsWithoutLabel
	case slices.ContainsFunc(forms, func(form string) bool { return isWanted(cutSubtitle(form)) }):
		return fitsWithoutSubtitle
	case len(pieces) > 1 && slices.ContainsFunc(forms, func(form string) bool { return hasPieces(titleKey(form), pieces) }):
		return fitsWildcard
	}
	return noFit
}

func hasPieces(key string, pieces []string) bool {
	last := len(pieces) - 1
	key, ok := strings.CutPrefix(key, pieces[0])
	for i := 1; ok && i < last; i++ {
		_, key, ok = strings.Cut(key, pieces[i])
	}
	return ok && strings.HasSuffix(key, pieces[last])
}

// labelPattern matches what counts a section without naming it: "Section 4 —", "Step 3.2:", "Appendix B.", "Q1.",
// "第三章", "步骤一：", "IV." or a dash that a number left behind.
var labelPattern = lazy.Regexp(labelSource())

func labelSource() string {
	const (
		number    = `(?:[A-Z]?-?\d{1,3}(?:\.\d+)*[a-z]?|[IVX]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))`
		hanNumber = `(?:[一二三四五六七八九十百零]+|\d+(?:\.\d+)*|[A-Z])`
		mark      = `(?:\s*[:：、—–|·]+|\s+-+\s|[.)]\s)`
		counted   = `(?i:section|part|chapter|step|phase|stage|appendix|annex|slide|article|§)`
	)
	return `^(?:` + strings.Join([]string{
		`(?:[A-Za-z]+\.? #?|§\s*)?` + number + mark,
		counted + `\s*` + number + `\s`,
		`第\s*` + hanNumber + `\s*(?:部分|阶段|階段|[章节節步条條篇部课課页頁周天])` + mark + `?`,
		`\p{Han}{2}\s*` + hanNumber + mark,
		`(?:步骤|步驟|附录|附錄|附件|阶段|階段)\s*` + hanNumber + `\s`,
		`[—–-]+\s`,
	}, "|") + `)\s*`
}

// cutSubtitle drops what follows a title after a colon or a dash, or in brackets.
func cutSubtitle(title string) string {
	for _, mark := range [...]string{": ", "：", "—", " – ", " - ", " (", "（"} {
		title, _, _ = strings.Cut(title, mark)
	}
	return title
}

// cutNumbering drops a list marker, or the number of a subsection: "2.1 Cost", "2.1成本", "2 Cost".
func cutNumbering(title string) string {
	if m, ok := parseMarker(title); ok {
		return m.rest
	}
	rest := strings.TrimLeft(title, "0123456789.")
	number := title[:len(title)-len(rest)]
	isDotted, isSpaced := strings.Contains(number, "."), strings.HasPrefix(rest, " ")
	isSubsection, isChapter := isDotted && (isSpaced || script.IsCJK(firstRune(rest))), isSpaced && len(number) <= 2
	if isSubsection || isChapter {
		return rest
	}
	return title
}

func titleKey(title string) string { return trimDecoration(fold(title)) }

// trimDecoration drops emoji, title brackets and a colon from the ends of a title.
func trimDecoration(title string) string {
	return strings.TrimFunc(title, func(r rune) bool {
		return strings.ContainsRune(" :【】ℹ\ufe0f\u200d", r) || r >= utf8.RuneSelf && unicode.In(r, unicode.So, unicode.Sk)
	})
}
