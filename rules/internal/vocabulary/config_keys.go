package vocabulary

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts"
)

// shownAfterKey is how many bytes of a config an excerpt shows, and the most that is marked on one of its lines.
const shownAfterKey = 100

// keysRead returns the stretches of a config, each from a key to the end of its line, that a check read.
// The key that it read last comes last.
func keysRead(clue *lang.Clue, parts []lang.Part) []transcripts.Span {
	if isOneText := len(clue.Texts) == 1 || quotesFile(clue); clue.Key == "" || !isOneText {
		return nil
	}
	config := clue.Texts[len(clue.Texts)-1]
	var spans []transcripts.Span
	for _, path := range pathsRead(clue.Key, parts) {
		if start, found := findKey(config, path); found {
			line, _, _ := strings.Cut(config[start:], "\n")
			line = strings.TrimSuffix(wording.Clip(line, shownAfterKey), "…")
			spans = append(spans, transcripts.Span{Start: start, End: start + len(strings.TrimRight(line, " \r"))})
		}
	}
	return spans
}

// pathsRead returns the keys of each part that is a plain path into the user's data, such as config.risk.limit.
// A path that leads to nothing is cut at lastKey, the last key that was found.
func pathsRead(lastKey string, parts []lang.Part) [][]string {
	var paths [][]string
	last := []string{lastKey}
	for _, part := range parts {
		path := strings.FieldsFunc(part.Expr, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		// The keys of the language's own names, such as vars, are not those of a config.
		isName := func(field lang.Field) bool { return field.Name == path[0] }
		if len(path) < 2 || strings.ContainsAny(part.Expr, `(" `) || slices.ContainsFunc(Root().Fields, isName) {
			continue
		}
		_, absent := part.Value.(*lang.Absent)
		switch end := slices.Index(path[1:], lastKey); {
		case end >= 0 && (absent || end == len(path)-2):
			if len(last) > 1 {
				paths = append(paths, last)
			}
			last = path[1 : end+2]
		case !absent:
			paths = append(paths, path[1:])
		}
	}
	return append(paths, last)
}

// findKey returns the offset of the key at the end of a path. Most keys occur once, and then nothing need be parsed.
func findKey(config string, path []string) (start int, found bool) {
	key, count := path[len(path)-1], 0
	for from := 0; count < 2; {
		i := strings.Index(config[from:], key)
		if i < 0 {
			return start, count == 1
		}
		if at, ok := keyAt(config, from+i, len(key)); ok {
			start, count = at, count+1
		}
		from += i + len(key)
	}
	node, _ := values.ParseNode(config)
	var keyNode *yaml.Node
	for ; node != nil && len(path) > 0; path = path[1:] {
		keyNode, node = child(node, path[0])
	}
	if node == nil {
		return 0, false
	}
	return offsetOf(config, keyNode), true
}

// child returns the key and the value at one step of a path. An item of a list is its own key.
func child(node *yaml.Node, step string) (key, value *yaml.Node) {
	for i, item := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && step == strconv.Itoa(i):
			return item, item
		case node.Kind == yaml.MappingNode && i%2 == 0 && step == item.Value:
			return item, node.Content[i+1]
		}
	}
	return nil, nil
}

// offsetOf turns a node's line and column, which counts characters, into a byte offset.
func offsetOf(config string, node *yaml.Node) int {
	line, column := 1, 1
	for offset, r := range config {
		if line == node.Line && column == node.Column {
			return offset
		}
		if column++; r == '\n' {
			line, column = line+1, 1
		}
	}
	return len(config)
}

// fromKey starts the excerpt of a long config at a key, which may lie far beyond what an excerpt holds.
func fromKey(config string, start int) transcripts.Span {
	if len(config) <= shownAfterKey || start == 0 {
		return transcripts.Span{}
	}
	return transcripts.Span{Start: start, End: start + len(strings.TrimSuffix(wording.Clip(config[start:], shownAfterKey), "…"))}
}

// keyAt reports whether a word is written as a key of YAML, JSON or TOML, and where that starts with its quote.
func keyAt(config string, start, length int) (int, bool) {
	before, after := config[:start], config[start+length:]
	if strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`) {
		before, after = before[:start-1], after[1:]
	}
	opens := before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n{,")
	closes := strings.HasPrefix(after, ":") || strings.HasPrefix(after, " =")
	return len(before), opens && closes
}
