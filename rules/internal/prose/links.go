package prose

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Each part of these patterns stops at the next mark of its own kind, which keeps a search for all matches linear.
const (
	codeSpan = "``+([^`].*?)``+|`([^`]+)`"
	// linkText may hold one more pair of brackets, as the link round an image does.
	linkText = `(!?)\[((?:\\.|[^\\\[\]]|\[[^\[\]]*\])*)\]`
	// linkTarget is an address in brackets, perhaps with a title.
	linkTarget = `\((?:<([^<>]*)>|((?:[^ ()]|\([^ ()]*\))*)(?: "[^"]*"| '[^']*')?)\)`
	// addressPart leaves out what cannot be in a bare address, such as the punctuation of Chinese.
	addressPart = `[^\x00- |<>\x60"“”()\x{3000}-\x{3004}\x{3008}-\x{303f}！-／：-＠［-｀｛-･]`
)

var (
	linkPattern = lazy.Regexp(`\\.|` + codeSpan + `|` + linkText + `(?:\[([^\[\]]*)\])?(?:` + linkTarget + `)?` +
		`|(https?://(?:` + addressPart + `|\(` + addressPart + `*\))+)`)
	// definitionPattern is a line such as `[docs]: https://example.com "Title"`. A footnote is not one.
	definitionPattern = lazy.Regexp(`^\[([^^\]][^\]]*)\]:\s*<?(\S+?)>?(?:\s+["'(].*)?$`)
	markupPattern     = lazy.Regexp(codeSpan + `|` + linkText + linkTarget + `|\*\*((?:\x60[^\x60]+\x60|.)+?)\*\*`)
)

// Link is a link in a text. For a bare address, Text is the address.
type Link struct{ Text, URL string }

// Links returns the links outside code: inline ones, references that are defined, and bare web addresses. An image
// is not a link.
func Links(text string) []Link {
	var passages []string
	definitions := map[string]string{}
	for l := range document(text) {
		if l.kind < quoteLine || !strings.Contains(l.body, "[") && !strings.Contains(l.body, "://") {
			continue
		}
		if match := definitionPattern().FindStringSubmatch(l.body); match != nil {
			label := strings.ToLower(match[1])
			definitions[label] = cmp.Or(definitions[label], match[2])
		} else {
			passages = append(passages, l.body)
		}
	}
	var found []Link
	for _, passage := range passages {
		found = appendLinks(found, passage, definitions)
	}
	return found
}

func appendLinks(found []Link, passage string, definitions map[string]string) []Link {
	for _, match := range linkPattern().FindAllStringSubmatch(passage, -1) {
		isImage, text, label, target := match[3] != "", match[4], match[5], match[6]+match[7]
		bare := strings.TrimRight(match[8], "?!.,:;*_'") // these belong to the sentence
		switch url := cmp.Or(target, definitions[strings.ToLower(cmp.Or(label, text))]); {
		case label != "" && target != "": // a citation before a link
			found = append(found, Link{plainText(label), target})
		case bare != "" && !strings.HasSuffix(bare, "://"):
			found = append(found, Link{bare, bare})
		case url != "" && !isImage:
			found = append(found, Link{plainText(text), url})
		case url == "" && text != "": // Brackets that are no link may hold one.
			found = appendLinks(found, text+" "+label, definitions)
		}
	}
	return found
}

// plainText returns a heading, a cell or a label as it reads: without emphasis, backticks or the targets of links.
func plainText(text string) string {
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, "*_`[") {
		return text
	}
	plain := strings.TrimSpace(withoutMarkup(text))
	if last := len(plain) - 1; !strings.Contains(text, "`") && last >= 2 && plain[0] == plain[last] && plain[1] != plain[0] {
		return trimEmphasis(plain)
	}
	return plain
}

func withoutMarkup(text string) string {
	isUnpaired := strings.Count(text, "`")%2 == 1 // Which backticks make a pair cannot be told.
	return markupPattern().ReplaceAllStringFunc(text, func(marked string) string {
		match := markupPattern().FindStringSubmatch(marked)
		code, label, bold := match[1]+match[2], match[4], match[7]
		if code != "" && isUnpaired {
			return marked
		}
		return code + withoutMarkup(label+bold)
	})
}
