package markup

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rescore/rescore/internal/lazy"
)

// markdownParser has no blocks of HTML, so that Markdown between tags such as <details> is still formatted.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
			itemParser{parser.NewListItemParser()}, parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewRawHTMLParser(),
			emphasisParser{parser.NewEmphasisParser()}, strikethroughParser{extension.NewStrikethroughParser()},
		)...),
		// Definitions of links stay paragraphs, since a reviewer should see every source that is cited.
		parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
	)
})

func inOrder[T any](parsers ...T) []util.PrioritizedValue {
	ordered := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		ordered[i] = util.Prioritized(p, i)
	}
	return ordered
}

var (
	itemNumber = lazy.Regexp(`^\s*(\d*)`)
	// specialName matches a name such as __init__ or _config_.yml.
	specialName = lazy.Regexp(`^(__\w+__|_\w+_\.\w)`)
)

// itemParser keeps the number that an item was written with, where CommonMark would count on from the first.
type itemParser struct{ parser.BlockParser }

func (p itemParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	item, state := p.BlockParser.Open(parent, reader, context)
	if item != nil {
		item.SetAttributeString("number", string(itemNumber().FindSubmatch(line)[1]))
	}
	return item, state
}

// emphasisParser leaves alone the marks that are part of a name or a sum. It also takes the asterisks in "**注意：**这是",
// which CommonMark leaves as text because no space follows.
type emphasisParser struct{ parser.InlineParser }

func (p emphasisParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	line, segment := block.PeekLine()
	if name := specialName().Find(line); name != nil {
		block.Advance(len(name))
		return ast.NewTextSegment(segment.WithStop(segment.Start + len(name)))
	}
	before := block.PrecendingCharacter()
	delimiter, ok := p.InlineParser.Parse(parent, block, context).(*parser.Delimiter)
	if !ok {
		return nil
	}
	after := '\n'
	if delimiter.Length < len(line) {
		after, _ = utf8.DecodeRune(line[delimiter.Length:])
	}
	if delimiter.Char == '*' {
		opensAfterHan := unicode.Is(unicode.Han, before) && !unicode.IsSpace(after)
		closesBeforeHan := !unicode.IsSpace(before) && unicode.Is(unicode.Han, after)
		delimiter.CanOpen = delimiter.CanOpen || opensAfterHan
		delimiter.CanClose = delimiter.CanClose || closesBeforeHan || strings.ContainsRune("：。！？）」”", before)
	}
	switch {
	case isAlphanumeric(before) && isAlphanumeric(after), before == '/' && after == '/': // 120*60, 2**10, src/**/a
		delimiter.CanOpen, delimiter.CanClose = false, false
	case delimiter.Length == 1:
		delimiter.CanOpen = delimiter.CanOpen && startsPhrase(before, after)
	}
	return delimiter
}

func isAlphanumeric(r rune) bool { return r < utf8.RuneSelf && util.IsAlphaNumeric(byte(r)) }

// startsPhrase tells a single mark that opens emphasis from those in 长*宽*高, (a+b)*c, COUNT(*) and *.py.
func startsPhrase(before, after rune) bool {
	if unicode.IsSpace(before) {
		return !strings.ContainsRune("./,", after)
	}
	endsOperand := unicode.In(before, unicode.L, unicode.N, unicode.Pe) || strings.ContainsRune("/.%", before)
	return !endsOperand && unicode.In(after, unicode.L, unicode.N)
}

// strikethroughParser needs two tildes, since one means "about", or a range as in "3~5".
type strikethroughParser struct{ parser.InlineParser }

func (p strikethroughParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); len(line) < 2 || line[1] != '~' {
		return nil
	}
	return p.InlineParser.Parse(parent, block, context)
}

// safeLength returns how much of a text can be parsed quickly. The parser's time grows with the square of the number
// of unmatched marks in a paragraph, so the text ends before a paragraph that has too many.
func safeLength(source string) int {
	const mostMarks = 4000
	paragraph, end, marks := 0, 0, 0
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" {
			paragraph, marks = end, 0
		}
		for _, c := range []byte(line) {
			if strings.IndexByte("*_~`[<>", c) >= 0 {
				marks++
			}
		}
		// Each level of a list needs a marker or some indentation at the start of a line.
		tooDeep := len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789")) > 8*mostNested
		switch {
		case marks > mostMarks || tooDeep:
			return paragraph
		case end+len(line) > mostFormatted:
			return end
		}
		end += len(line)
	}
	return end
}
