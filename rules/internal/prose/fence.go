package prose

import (
	"cmp"
	"strings"
)

// fence is the opening of a block of code.
type fence struct {
	char           byte
	length, indent int
	language       string
	nested         int // blocks open inside a Markdown block
}

// openedBy reports whether a line opens a block, perhaps after a list marker or a colon, and if so becomes that fence.
func (f *fence) openedBy(body string, indent int) bool {
	const longestMarker = len("99. ")
	at := 0
	if c := body[0]; c == '-' || c == '*' || c == '+' || isDigit(c) {
		at = strings.IndexByte(head(body, longestMarker), ' ') + 1
	}
	char := byteAt(body, at)
	if char != '`' && char != '~' {
		return f.openedAfterProse(body, indent)
	}
	length := runLength(body[at:], char)
	info := body[at+length:]
	if length < 3 || strings.IndexByte(info, char) >= 0 {
		return false
	}
	*f = fence{char: char, length: length, indent: indent + at, language: languageOf(info)}
	return true
}

// openedAfterProse reads a fence that ends the line introducing it. Were it missed, its closing fence would open a block.
func (f *fence) openedAfterProse(body string, indent int) bool {
	at := strings.IndexByte(body, '`')
	if at < 0 || !strings.HasPrefix(body[at:], "```") || strings.Contains(body[at:], " ") {
		return false
	}
	last := lastRune(strings.TrimRight(body[:at], " "))
	named := len(body) > at+runLength(body[at:], '`')
	followsStop := named && strings.ContainsRune(".。", last)
	isIntroduced := followsStop || strings.ContainsRune(":：", last)
	return isIntroduced && f.openedBy(body[at:], indent)
}

// closedBy reports whether a line of the block ends it. Models often put a block inside a Markdown block without
// lengthening the outer fence, and mean it to nest.
func (f *fence) closedBy(body string, indent int) bool {
	length := runLength(body, f.char)
	switch {
	case length < f.length || indent >= f.indent+tabWidth:
		return false
	case length < len(body):
		if f.language == "markdown" && strings.IndexByte(body[length:], f.char) < 0 {
			f.nested = 1
		}
		return false
	}
	f.nested--
	return f.nested < 0
}

// endsLineOfCode reports whether a fence at the end of a line of code, as in "}```", closes the block. It does where
// no closing fence follows, for else all the prose after it would count as code.
func (f *fence) endsLineOfCode(body, rest string) bool {
	if body == "" || body[len(body)-1] != f.char || body[0] == f.char || f.language == "markdown" {
		return false
	}
	closer := body[len(strings.TrimRight(body, string(f.char))):]
	if len(closer) != f.length {
		return false
	}
	_, after, more := strings.Cut(rest, closer)
	return !more || isAlnum(byteAt(after, 0))
}

// languageOf gives the usual name of the language in an info string such as "py", "{.python}" or "yml title=a.yml".
func languageOf(info string) string {
	name := strings.ToLower(strings.TrimLeft(info, " \t{."))
	if end := strings.IndexAny(name, " \t{}:,"); end >= 0 {
		name = name[:end]
	}
	return cmp.Or(usualNames[name], name)
}

var usualNames = map[string]string{
	"py": "python", "py3": "python", "python3": "python",
	"sh": "bash", "shell": "bash", "zsh": "bash", "shellscript": "bash",
	"ps1": "powershell", "pwsh": "powershell",
	"js": "javascript", "mjs": "javascript", "cjs": "javascript", "node": "javascript",
	"c++": "cpp", "cxx": "cpp", "cc": "cpp",
	"c#": "csharp", "cs": "csharp",
	"txt": "text", "plain": "text", "plaintext": "text",
	"ts":     "typescript",
	"golang": "go",
	"rs":     "rust",
	"rb":     "ruby",
	"kt":     "kotlin",
	"yml":    "yaml",
	"ndjson": "jsonl",
	"docker": "dockerfile",
	"make":   "makefile",
	"md":     "markdown",
	"htm":    "html",
	"tex":    "latex",
}
