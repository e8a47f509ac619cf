package prose

import "strings"

// Code returns the last of the Blocks in a language.
func Code(text, language string) (string, bool) {
	blocks := Blocks(text, language)
	if len(blocks) == 0 {
		return "", false
	}
	return blocks[len(blocks)-1], true
}

// Blocks returns the fenced blocks in a language, or in any if language is "". Their lines end in "\n", and lose the
// indentation of the fence. A block that is never closed runs to the end of the text.
func Blocks(text, language string) []string {
	type span struct{ start, end, indent int }
	var spans []span
	language, wanted := languageOf(language), false
	lines := scanLines(text)
	for lines.next() {
		switch {
		case lines.kind == fenceOpen:
			if wanted = language == "" || lines.fence.language == language; wanted {
				spans = append(spans, span{lines.end, lines.end, lines.fence.indent})
			}
		case lines.kind == codeLine && wanted:
			spans[len(spans)-1].end = lines.end
		case lines.kind == lastCodeLine && wanted:
			spans[len(spans)-1].end = lines.offset + len(lines.body) - lines.fence.length
		}
	}
	blocks := make([]string, len(spans))
	for i, s := range spans {
		blocks[i] = dedent(strings.ReplaceAll(lines.text[s.start:s.end], "\r\n", "\n"), s.indent)
	}
	return blocks
}

// dedent removes the same indentation from every line, up to limit, so that their relative depth is kept.
func dedent(block string, limit int) string {
	for line := range strings.Lines(block) {
		if limit == 0 {
			return block
		}
		if rest, columns := cutIndent(line, limit); strings.TrimSpace(rest) != "" {
			limit = min(limit, columns)
		}
	}
	var out strings.Builder
	out.Grow(len(block))
	for line := range strings.Lines(block) {
		rest, _ := cutIndent(line, limit)
		out.WriteString(rest)
	}
	return out.String()
}
