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
	var blocks []string
	language = languageOf(language)
	for s := scanLines(text); s.next(); {
		if s.kind == fenceOpen && (language == "" || s.fence.language == language) {
			code, _ := s.skipBlock()
			blocks = append(blocks, dedent(strings.ReplaceAll(code, "\r\n", "\n"), s.fence.indent))
		}
	}
	return blocks
}

// skipBlock passes over the block that the current line opens.
func (s *lineScanner) skipBlock() (code string, isClosed bool) {
	for start := s.end; ; {
		switch {
		case !s.next():
			return s.text[start:], false
		case s.kind == fenceClose:
			return s.text[start:s.start], true
		case s.kind == lastCodeLine:
			return s.text[start : s.offset+len(s.body)-s.fence.length], true
		}
	}
}

// dedent removes the same indentation from every line, up to limit, so that their relative depth is kept.
func dedent(block string, limit int) string {
	lines := strings.SplitAfter(block, "\n")
	for _, line := range lines {
		if _, columns := cutIndent(line, limit); strings.TrimSpace(line) != "" {
			limit = min(limit, columns)
		}
	}
	for i, line := range lines {
		lines[i], _ = cutIndent(line, limit)
	}
	return strings.Join(lines, "")
}
