package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rescore/rescore/internal/lazy"
)

// expansion stands for what the shell fills in where that has no short name.
const expansion = "$_"

// readWords gives a command the words and the variables of a call.
func (c *Command) readWords(call *syntax.CallExpr) {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		text, expands := wordText(word.Parts, false)
		if words[i] = text; expands {
			c.expanded = append(c.expanded, text)
		}
	}
	for _, variable := range call.Assigns {
		if variable.Value != nil {
			text, _ := wordText(variable.Value.Parts, false)
			c.given = append(c.given, text)
		}
	}
	*c = c.running(words...)
}

// wordText returns a word without its quotes, and whether the shell may make something else of it than that text.
func wordText(parts []syntax.WordPart, inQuotes bool) (word string, expands bool) {
	texts := make([]string, 0, 4)
	for _, part := range parts {
		text, isFilledIn := expansion, true
		switch p := part.(type) {
		case *syntax.Lit:
			text, isFilledIn = unescape(p.Value, inQuotes), !inQuotes && strings.ContainsAny(p.Value, "*?[{")
		case *syntax.SglQuoted:
			text, isFilledIn = p.Value, p.Dollar
		case *syntax.DblQuoted:
			text, isFilledIn = wordText(p.Parts, true)
		case *syntax.ParamExp:
			if p.Short && p.Param != nil {
				text = "$" + p.Param.Value
			}
		}
		texts, expands = append(texts, text), expands || isFilledIn
	}
	return strings.Join(texts, ""), expands
}

var (
	quotedEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`")
	// bareEscape tells an escape from the backslash of a Windows path by what follows: nobody escapes a plain character.
	bareEscape  = lazy.Regexp(`(?s)^\\(.)|\\([^.\w[:^ascii:]])`)
	leadingTabs = lazy.Regexp(`(?m)^\t+`)
)

func unescape(text string, inQuotes bool) string {
	switch {
	case !strings.Contains(text, `\`):
		return text
	case inQuotes:
		return quotedEscapes.Replace(text)
	}
	return bareEscape().ReplaceAllString(text, "$1$2")
}

// hereDocument returns the body of a here-document, and whether the command received just that.
func hereDocument(r *syntax.Redirect) (body string, exact bool) {
	if r.Hdoc == nil {
		return "", true
	}
	if body = r.Hdoc.Lit(); body == "" {
		body, _ = wordText(r.Hdoc.Parts, true)
		return body, false
	}
	if r.Op == syntax.DashHdoc {
		body = leadingTabs().ReplaceAllString(body, "")
	}
	quoted := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)
	return body, quoted || !strings.Contains(body, `\`)
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// hasFlag reports whether an argument is one of these flags, which spaces separate. A flag of one letter is also found
// among others, as in -fsSLo. A longer one is found by its start, so --out finds --output=a.
func hasFlag(args []string, flags string) bool {
	for flag := range strings.FieldsSeq(flags) {
		for i, arg := range args {
			found := strings.HasPrefix(arg, flag)
			if len(flag) == 2 && strings.HasPrefix(arg, "-") {
				letters, _, _ := strings.Cut(arg[1:], "-")
				found = strings.Contains(letters, flag[1:])
			}
			if discards := i+1 < len(args) && args[i+1] == "/dev/null"; found && !discards {
				return true
			}
		}
	}
	return false
}

// isShortFlags reports an argument such as -o or -fsSLo.
func isShortFlags(arg string) bool {
	const most = 6
	return len(arg) > 1 && len(arg) <= 1+most && arg[0] == '-' && arg[1] != '-'
}

func hasAny(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}

// isAmong reports whether a word is in a list that spaces separate.
func isAmong(word, list string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// InlineCode returns the program that an interpreter or a shell is given with -c or -e.
func InlineCode(args []string) string {
	for i, arg := range args {
		endsInC := isShortFlags(arg) && strings.HasSuffix(arg, "c")
		if takesCode := arg == "-e" || endsInC; takesCode && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			return args[i+1]
		}
		if !strings.HasPrefix(arg, "-") {
			break
		}
	}
	return ""
}
