package learn

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/learn/draft"
	"github.com/rescore/rescore/internal/learn/terms"
)

// outputName is the let that holds all that a run produced.
const outputName = "output"

// documents are the files that are not text, and that a rule can read all the same.
var documents = terms.SetOf(".xlsx .docx .pptx .pdf")

// outputExpression joins the answer and the files. It leaves out the kinds of file that have no text, since one of
// those would make the whole unknown.
func outputExpression(runs []*run) string {
	unreadable, answered := terms.Set{}, true
	if len(runs) == 0 {
		unreadable = terms.SetOf("png jpg gif zip")
	}
	for _, r := range runs {
		answered = answered && (r.Answer.Known || len(r.Files.Value) == 0)
		for _, file := range r.Files.Value {
			if extension := path.Ext(file.Path); file.Content != nil && extension != "" && !documents[strings.ToLower(extension)] {
				unreadable[regexp.QuoteMeta(strings.ReplaceAll(extension[1:], "`", ""))] = true
			}
		}
	}
	files := "files"
	if len(unreadable) > 0 {
		files = "filter(files, not (.path matches `\\.(" + strings.Join(slices.Sorted(maps.Keys(unreadable)), "|") + ")$`))"
	}
	answer := `answer ?? ""`
	if !answered || len(runs) == 0 {
		answer = `recorded("answer") ? (answer ?? "") : ""`
	}
	return `join(uniq(concat([` + answer + `], map(` + files + `, .text ?? ""))), "\n\n")`
}

// scopeOf says where the checks for some runs should look: in the answer where that is all there is, or else in the
// files too. Runs that kept nothing but the agent's own account of its work are checked on that.
func scopeOf(runs []*run) draft.Scope {
	scope := draft.Scope{Text: outputName, Answer: "answer"}
	files, tools := terms.Set{}, terms.Set{}
	answers, beyondAnswer, unanswered, narrative := false, false, false, ""
	for _, r := range runs {
		answers = answers || r.Answer.Known
		unanswered = unanswered || !r.Answer.Known && len(r.Files.Value) > 0
		for _, file := range r.Files.Value {
			files[file.Path] = true
			beyondAnswer = beyondAnswer || !r.Answer.Known || strings.TrimSpace(file.Text.Value) != strings.TrimSpace(r.Answer.Value)
		}
		for _, call := range r.Calls.Value {
			tools[call.Name] = true
		}
		if r.Narrative != nil {
			narrative = "file(" + strconv.Quote(path.Base(r.Narrative.Path)) + ")"
		}
	}
	scope.Files, scope.Tools = slices.Sorted(maps.Keys(files)), slices.Sorted(maps.Keys(tools))
	switch {
	case unanswered:
		scope.Answer = outputName
	case answers && !beyondAnswer:
		scope.Text = "answer"
	case !answers && narrative != "":
		scope.Text, scope.Answer = narrative, narrative
	}
	return scope
}
