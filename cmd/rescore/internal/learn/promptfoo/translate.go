// Package promptfoo translates promptfoo's assertions into checks that decide the same. Start with [OfConfig] or [OfResult].
package promptfoo

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// Format is that of a run from promptfoo's results.
const Format = "promptfoo"

// Translation is one assertion. It has a Check, a Judge, or the reason WhyNot.
type Translation struct {
	// Text is that of its grades. Also is set where one that must replay them has another in results saved as JSON lines.
	Text                 string
	Also                 []string
	Check, Judge, WhyNot string
	// EveryTest is set for one of defaultTest, and Optional where the test's threshold lets it fail.
	EveryTest, Optional bool
}

// OfResult translates the assertions that a run was graded on, by their texts. It returns nil for a run of another format.
func OfResult(run *transcripts.Run) map[string]Translation {
	if run.Format != Format {
		return nil
	}
	row, byText := gjson.Parse(run.Record.String()), map[string]Translation{}
	for _, grade := range run.Grades.Value {
		byText[wording.Key(grade.Text)] = Translation{Text: wording.Key(grade.Text), WhyNot: "it is a set of assertions"}
	}
	for _, assertion := range row.Get("gradingResult.componentResults.#.assertion").Array() {
		if t := translate(assertion, row.Get("vars").Map()); byText[t.Text].Text != "" {
			t.Optional = row.Get("testCase.threshold").Exists()
			byText[t.Text] = t
		}
	}
	return byText
}

func translate(assertion gjson.Result, vars map[string]gjson.Result) Translation {
	kind, value := assertion.Get("type").String(), assertion.Get("value")
	t := Translation{Text: wording.Key(kind)}
	if value.String() != "" {
		t.Text = wording.Key(kind + ": " + value.String())
	}
	if members := assertion.Get("assert").Array(); len(members) > 0 {
		t.Text += ": " + strings.Join(lists.Map(members, func(member gjson.Result) string { return translate(member, vars).Text }), "; ")
	}
	var err error
	switch weight := assertion.Get("weight"); {
	case assertion.Get("transform").Exists():
		err = errors.New("it transforms the output first")
	case weight.Exists() && weight.Float() == 0:
		err = errors.New("its weight is 0, so it always passes")
	case kind == "llm-rubric":
		t.Judge, err = text(value, vars)
	default:
		t.Check, err = check(kind, assertion, vars)
	}
	if err != nil {
		t.Check, t.Judge, t.WhyNot = "", "", err.Error()
	}
	return t
}

// check returns the check of an assertion, which means nothing beside an error.
func check(kind string, assertion gjson.Result, vars map[string]gjson.Result) (check string, err error) {
	kind, inverse := strings.CutPrefix(kind, "not-")
	value, threshold := assertion.Get("value"), assertion.Get("threshold")
	// An empty output is nil, and so would fail a check that promptfoo passes.
	const answer = `(answer ?? "")`
	subject, fold := answer, func(text string) string { return text }
	if !inverse && kind != "equals" {
		subject = "answer"
	}
	if strings.HasPrefix(kind, "icontains") {
		kind, subject, fold = kind[1:], "lower("+strings.Trim(subject, "()")+")", strings.ToLower
	}
	switch {
	case kind == "equals" && value.IsObject() && !inverse:
		return fmt.Sprintf("json(answer) == json(%q)", value.Get("@ugly").Raw), nil
	case kind == "contains" || kind == "equals" || kind == "starts-with":
		operator := map[string]string{"contains": "contains", "equals": "==", "starts-with": "startsWith"}[kind]
		var sought string
		sought, err = text(value, vars)
		check = fmt.Sprintf("%s %s %q", subject, operator, fold(sought))
	case kind == "contains-any" || kind == "contains-all":
		var items []string
		items, err = list(value, vars)
		quoted := lists.Map(items, func(item string) string { return strconv.Quote(fold(item)) })
		check = fmt.Sprintf("%s([%s], %s contains #)", strings.TrimPrefix(kind, "contains-"), strings.Join(quoted, ", "), subject)
	case kind == "regex":
		check, err = regex(value, vars)
		check = answer + " matches " + check
	case kind == "is-json" && !value.Exists():
		check = `len(json("[" + ` + answer + ` + "]") ?? []) == 1` // in brackets, a lone number or text parses too
	case kind == "word-count" && (value.Type == gjson.Number || value.IsObject()):
		low, high := value.Float(), value.Float()
		if value.IsObject() {
			low, high = value.Get("min").Float(), gjson.Parse(cmp.Or(value.Get("max").Raw, "999999999")).Float()
		}
		check = fmt.Sprintf("len(extract(%s, `[^%s]+`)) in %.0f..%.0f", answer, spaces, low, high)
	case kind == "cost" && threshold.Type == gjson.Number:
		check = "cost <= " + threshold.String()
	case kind == "latency" && threshold.Type == gjson.Number:
		check = "seconds <= " + strconv.FormatFloat(threshold.Float()/1000, 'f', -1, 64)
	default:
		return "", errors.New("no check decides exactly the same")
	}
	if inverse {
		check = "not (" + check + ")"
	}
	return check, err
}

var variable = lazy.Regexp(`\{\{\s*(\w+)\s*\}\}`)

// text fills in a value's variables. It refuses all else that promptfoo's templates can do.
func text(value gjson.Result, vars map[string]gjson.Result) (string, error) {
	isPlain := func(v gjson.Result) bool {
		isReference := strings.HasPrefix(v.Str, "file://") || strings.HasPrefix(v.Str, "package:")
		return v.Type != gjson.Null && v.Type != gjson.JSON && !isReference
	}
	if !isPlain(value) {
		return "", errors.New("its value is not a plain text")
	}
	filled := variable().ReplaceAllStringFunc(value.String(), func(use string) string {
		if v := vars[strings.Trim(use, "{} \t\n")]; isPlain(v) {
			return v.String()
		}
		return use
	})
	if strings.Contains(filled, "{{") || strings.Contains(filled, "{%") || strings.Contains(filled, "{#") {
		return "", errors.New("its template needs more than plain variables")
	}
	return filled, nil
}

// list reads a list, or a text with commas between its items.
func list(value gjson.Result, vars map[string]gjson.Result) (items []string, err error) {
	if len(value.Array()) == 0 {
		return nil, errors.New("it has no value")
	}
	for _, item := range value.Array() {
		filled, err := text(item, vars)
		switch {
		case err != nil:
			return nil, err
		case value.IsArray():
			items = append(items, filled)
		case strings.Contains(filled, `"`):
			return nil, errors.New("promptfoo's releases split a text with quotes in different ways")
		default:
			items = lists.Where(lists.Map(strings.Split(filled, ","), strings.TrimSpace), func(part string) bool { return part != "" })
		}
	}
	return items, nil
}

// spaces are what \s finds in JavaScript. In Go it finds only some of ASCII's.
const spaces = `\s\v\pZ\x{FEFF}`

var (
	// regexPart is a class, or an escape outside one.
	regexPart = lazy.Regexp(`(?s)\[(?:\\.|[^\]\\])*\]|\\.`)
	escape    = lazy.Regexp(`(?s)\\.`)
	// These mean something else in JavaScript, or nothing.
	goOnly = lazy.Regexp(`^(?:\\.|[^\\])*?(?:\\[pPAzQa]|\\x\{|\[\[:|\[\^?\]|\(\?[^:<])`)
)

// regex returns the literal of a JavaScript pattern.
func regex(value gjson.Result, vars map[string]gjson.Result) (string, error) {
	pattern, err := text(value, vars)
	if err != nil {
		return "", err
	}
	exact := !goOnly().MatchString(pattern)
	pattern = regexPart().ReplaceAllStringFunc(pattern, func(part string) string {
		if part[0] != '[' {
			return cmp.Or(map[string]string{`\s`: "[" + spaces + "]", `\S`: "[^" + spaces + "]"}[part], part)
		}
		exact = exact && (!strings.Contains(part, `\S`) || strings.Contains(part, `\s`))
		return escape().ReplaceAllStringFunc(part, func(e string) string { return cmp.Or(map[string]string{`\s`: spaces}[e], e) })
	})
	if _, err := regexp.Compile(pattern); err != nil || !exact {
		return "", errors.New("its regular expression would be read differently here")
	}
	if strconv.CanBackquote(pattern) {
		return "`" + pattern + "`", nil
	}
	return strconv.Quote(pattern), nil
}
