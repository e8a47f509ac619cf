package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"
)

// breaksOnlyAtHyphens reports whether the program that made the file leaves words whole, unless it is told otherwise.
func (f *file) breaksOnlyAtHyphens() bool {
	producer := try(f.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.document, Tag: "Producer"})).Value
	return slices.ContainsFunc([]string{"Skia", "LibreOffice", "Microsoft", "WeasyPrint"}, func(name string) bool { return strings.Contains(producer, name) })
}

// joinHyphenated drops each hyphen that only the end of a line put into a word, and keeps that of "stop-loss".
// A PDF does not tell the two apart, so the document's own spelling decides, and then the habit of its maker.
func joinHyphenated(pages [][]line, leavesWordsWhole bool) {
	spelled := map[string]bool{}
	var broken []*line
	for _, lines := range pages {
		for i := range lines {
			if strings.Contains(lines[i].text, breakingHyphen) {
				broken = append(broken, &lines[i])
			}
			for word := range strings.FieldsFuncSeq(strings.ToLower(lines[i].text), endsWord) {
				spelled[word] = true
			}
		}
	}
	for word := range spelled {
		if strings.Contains(word, breakingHyphen) && spelled[strings.ReplaceAll(word, breakingHyphen, "")] {
			leavesWordsWhole = false
		}
	}
	for _, l := range broken {
		pieces := strings.Split(l.text, breakingHyphen)
		var text strings.Builder
		for i, after := range pieces[1:] {
			head, tail := lastWord(strings.ToLower(pieces[i])), firstWord(after)
			first, _ := utf8.DecodeRuneInString(tail)
			isCompound := spelled[head+"-"+tail] || spelled[head] && spelled[tail] || strings.Contains(head+tail, "-")
			keepsHyphen := leavesWordsWhole || isCompound || head == "" || !unicode.IsLower(first)
			isOneWord := head != "" && tail != "" && spelled[head+strings.ToLower(tail)]
			if text.WriteString(pieces[i]); keepsHyphen && !isOneWord {
				text.WriteByte('-')
			}
		}
		l.text = text.String() + pieces[len(pieces)-1]
	}
}

func endsWord(r rune) bool {
	return r != '-' && r != lineEndHyphen && (!unicode.IsLetter(r) || runsOn(r))
}

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return !endsWord(r) }))]
}

func lastWord(text string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return !endsWord(r) })):]
}
