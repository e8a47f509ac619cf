package prose

import "strings"

// Frontmatter returns the YAML between the two lines of --- with which a text begins.
func Frontmatter(text string) (yaml string, found bool) {
	yaml, _, found = cutFrontmatter(scanLines(text).text)
	return yaml, found
}

// cutFrontmatter also returns where the rest begins. A text that merely opens with a rule has no key under it.
func cutFrontmatter(text string) (yaml string, end int, found bool) {
	if !strings.HasPrefix(text, "---") {
		return "", 0, false
	}
	start, keyed := 0, false
	for line := range strings.Lines(text) {
		end += len(line)
		switch body := strings.TrimRight(line, " \t\r\n"); {
		case start == 0 && body != "---":
			return "", 0, false
		case start == 0:
			start = end
		case body == "---" || body == "...":
			yaml = text[start : end-len(line)]
			return yaml, end, keyed || yaml == ""
		case !keyed && body != "" && body[0] != '#':
			key, _, hasColon := strings.Cut(body, ":")
			if keyed = hasColon && !strings.HasPrefix(key, "*") && strings.Count(key, " ") <= 2; !keyed {
				return "", 0, false
			}
		}
	}
	return "", 0, false
}

// scanBody is scanLines for the part of a text after its front matter.
func scanBody(text string) lineScanner {
	lines := scanLines(text)
	if _, end, found := cutFrontmatter(lines.text); found {
		lines.end = end
	}
	return lines
}
