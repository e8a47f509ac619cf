package archive

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats"
)

// CheckLayout reports what is wrong with a layout. A layout matches the end of a run's path, and holds the
// placeholders {case}, {arm}, {repeat} and {iteration}, with * for any part of a name and ** for any folders.
func CheckLayout(layout string) error {
	_, err := parseLayout(layout)
	return err
}

// layout is nil where none was given.
type layout struct {
	text string
	// patterns are tried in turn. The first takes only the usual arms, whose own underscores or hyphens would mislead the second.
	patterns [2]*regexp.Regexp
	// namesFile is set where the last part has an extension.
	namesFile bool
	// withoutFile is the layout less its last part, for a run folder that has lost that file. It may be nil.
	withoutFile *layout
}

var (
	layoutToken     = lazy.Regexp(`\{[^}]*\}|\*\*/?|[{}*]|[^{}*]+`)
	layoutWildcards = map[string]string{"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*"}
)

func parseLayout(text string) (*layout, error) {
	if text == "" {
		return nil, nil
	}
	clean := strings.Trim(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "./"), "/")
	pattern, followsVariable := "", false
	for _, token := range layoutToken().FindAllString(clean, -1) {
		isPlaceholder := slices.Contains([]string{"{case}", "{arm}", "{repeat}", "{iteration}"}, token)
		switch {
		case isPlaceholder && followsVariable:
			return nil, fmt.Errorf("layout %q: nothing separates %s from what comes before it", text, token)
		case isPlaceholder:
			pattern += "(?P<" + strings.Trim(token, "{}") + ">[^/]+)"
		case token == "{" || token == "}":
			return nil, fmt.Errorf("layout %q: a brace has no partner", text)
		case token[0] == '{':
			return nil, fmt.Errorf("layout %q: %s is no placeholder; use {case}, {arm}, {repeat} or {iteration}", text, token)
		default:
			pattern += cmp.Or(layoutWildcards[token], regexp.QuoteMeta(token))
		}
		followsVariable = isPlaceholder || strings.HasSuffix(token, "*")
	}
	if !strings.Contains(clean, "{") {
		return nil, fmt.Errorf("layout %q labels nothing; use {case}, {arm}, {repeat} or {iteration}", text)
	}
	l := &layout{text: text, namesFile: strings.Contains(path.Base(clean), ".")}
	usualArms := strings.ReplaceAll(strings.Join(arms.Names(), "|"), "_", "[-_ ]")
	for i, arm := range []string{usualArms, "[^/]+"} {
		var err error
		source := strings.ReplaceAll(pattern, "(?P<arm>[^/]+)", "(?P<arm>"+arm+")")
		if l.patterns[i], err = regexp.Compile("(?is)/" + source + "$"); err != nil {
			return nil, fmt.Errorf("layout %q: %w", text, err)
		}
	}
	if l.namesFile && strings.Contains(clean, "/") {
		l.withoutFile, _ = parseLayout(path.Dir(clean)) // It may label nothing, and then no folder fits.
	}
	return l, nil
}

// namesText reports a layout that ends in a kind of file that is no recording as a rule, such as "{case}/output.md".
func (l *layout) namesText() bool {
	extension := strings.ToLower(path.Ext(formats.Unpacked(l.text)))
	return l.namesFile && !strings.ContainsAny(extension, "*{") && !strings.Contains(extension, "json") && extension != ".eval"
}

// namesOneFile reports a layout whose last part is a plain name, so that a folder has only one file that fits.
func (l *layout) namesOneFile() bool {
	return !strings.ContainsAny(l.text[strings.LastIndexAny(l.text, `/\`)+1:], "*{")
}

// match labels a run from the path of its file or that of its run folder, either of which may be "".
// All paths are absolute, with forward slashes.
func (l *layout) match(root, file, folder string) (transcripts.Labels, bool) {
	plain := formats.Unpacked(file)
	candidates := []string{plain, file}
	switch {
	case l.namesFile && file == "":
		if l.withoutFile == nil {
			return transcripts.Labels{}, false
		}
		return l.withoutFile.match(root, "", folder)
	case strings.HasSuffix(l.text, "*"):
		candidates = append(candidates, folder+"/")
	case !l.namesFile:
		candidates = []string{folder, strings.TrimSuffix(plain, path.Ext(plain)), path.Dir(file)}
	}
	for _, candidate := range candidates {
		// A ** should not reach out of the archive, so folders above its root are added only as they are needed.
		for start := min(len(root), len(candidate)); start >= 0 && candidate != "."; start = strings.LastIndexByte(candidate[:start], '/') {
			if labels, ok := l.capture(candidate[start:]); ok {
				return labels, true
			}
		}
	}
	return transcripts.Labels{}, false
}

func (l *layout) capture(tail string) (transcripts.Labels, bool) {
	for _, pattern := range l.patterns {
		if found := pattern.FindStringSubmatchIndex(tail); found != nil {
			label := func(name string) string { return string(pattern.ExpandString(nil, "${"+name+"}", tail, found)) }
			return transcripts.Labels{Case: label("case"), Arm: label("arm"), Repeat: label("repeat"), Iteration: label("iteration")}, true
		}
	}
	return transcripts.Labels{}, false
}
