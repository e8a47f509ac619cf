// Package promptfoo reads the results of promptfoo.
package promptfoo

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Results is its output as JSON.
var Results = reader.Format{Name: promptfooFormat, Matches: isPromptfoo, Container: promptfooResults}

// Lines is its output as JSON lines.
var Lines = reader.Format{Name: promptfooFormat, Matches: isPromptfooRow, Gather: promptfooLines, Row: readPromptfooRow}

const promptfooFormat = "promptfoo"

func isPromptfoo(v jsonindex.Value) bool {
	if inner := v.Get("results"); inner.IsObject() {
		return inner.Get("results").IsArray() && (inner.Has("stats") || isPromptfooRow(inner.Get("results").First()))
	}
	return v.Has("stats") && v.Get("results").First().Has("prompt")
}

func isPromptfooRow(v jsonindex.Value) bool {
	return v.Has("success", "vars") && v.Get("prompt").Has("raw")
}

// promptfooResults lists the runs in the JSON that promptfoo writes.
func promptfooResults(_ *reader.Input, v jsonindex.Value) []reader.Row {
	return promptfooRows(v.At("results", "results").Or(v.Get("results")).List())
}

// promptfooLines lists the runs in the JSON lines that promptfoo writes.
func promptfooLines(records []jsonindex.Value) []reader.Row {
	others := lists.Map(lists.Without(records, isPromptfooRow), func(v jsonindex.Value) reader.Row { return reader.Row{Value: v} })
	return append(promptfooRows(lists.Where(records, isPromptfooRow)), others...)
}

// promptfooRows labels results with their case and arm, and numbers their repeats, which promptfoo does not.
func promptfooRows(results []jsonindex.Value) (rows []reader.Row) {
	cases, armOf, repeats := caseNames(results), armNames(results), map[[2]string]int{}
	for i, result := range results {
		cell := [2]string{cases[i], armOf(result)}
		repeats[cell]++
		repeat := strconv.Itoa(repeats[cell])
		rows = append(rows, reader.Row{Value: result, Read: func(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
			d.Run.Case, d.Run.Arm, d.Run.Repeat = cell[0], cell[1], repeat
			return readPromptfooRow(d, v)
		}})
	}
	return rows
}

// caseNames names each result's test by its description, unless several tests share that.
func caseNames(results []jsonindex.Value) []string {
	names, firstTest, isShared := lists.Map(results, testIdentity), map[string]string{}, map[string]bool{"": true}
	for i, described := range lists.Map(results, description) {
		firstTest[described] = cmp.Or(firstTest[described], names[i])
		isShared[described] = isShared[described] || firstTest[described] != names[i]
	}
	for i, described := range lists.Map(results, description) {
		if !isShared[described] {
			names[i] = described
		}
	}
	return names
}

func description(result jsonindex.Value) string { return result.At("testCase", "description").Text() }

// testIdentity names a test by what it is given and asked, since each repeat has its own testIdx.
func testIdentity(result jsonindex.Value) string {
	vars := result.Get("vars")
	if vars.Any("__repeatIndex", "__evalStepId").Exists() { // These differ between the repeats of one test.
		vars = result.At("testCase", "vars")
	}
	var digest jsonindex.Digest
	digest.Add(vars)
	digest.Add(result.At("testCase", "assert"))
	return "test-" + digest.Sum()[:8]
}

// armNames names a result's column of promptfoo's table, which is one prompt with one configuration of a provider.
// The name has the prompt only where there are several, and a number only where columns would share it.
func armNames(results []jsonindex.Value) func(result jsonindex.Value) string {
	name := providerLabel
	if len(lists.Set(results, promptLabel)) > 1 {
		name = func(result jsonindex.Value) string { return providerLabel(result) + " " + promptName(result) }
	}
	column := func(result jsonindex.Value) int { return pick.Count(result.Get("promptIdx")) }
	columns := map[string][]int{}
	for _, alike := range lists.Group(results, name) {
		columns[name(alike[0])] = slices.Sorted(maps.Keys(lists.Set(alike, column)))
	}
	return func(result jsonindex.Value) string {
		if place, _ := slices.BinarySearch(columns[name(result)], column(result)); place > 0 {
			return name(result) + " #" + strconv.Itoa(place+1)
		}
		return name(result)
	}
}

func promptLabel(result jsonindex.Value) string {
	return result.Get("prompt").Any("label", "display").Text()
}

// promptName is short, and the same in any order of the rows. A label that nobody set is the whole template.
func promptName(result jsonindex.Value) string {
	label := promptLabel(result)
	if len(label) <= 24 {
		return label
	}
	var digest jsonindex.Digest
	digest.AddText(label)
	return "prompt-" + digest.Sum()[:6]
}

func providerLabel(result jsonindex.Value) string {
	provider := result.Get("provider")
	return cmp.Or(provider.Get("label").Text(), provider.Get("id").Or(provider).Text(), transcripts.DefaultArm)
}

func readPromptfooRow(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
	response := v.Get("response")
	if d.Run.Case == "" { // It stands alone among the rows of another format.
		d.Run.Case, d.Run.Arm = cmp.Or(description(v), testIdentity(v)), providerLabel(v)
	}
	d.SetModel(v.At("provider", "id"))
	prompt, raw := v.At("prompt", "raw").Text(), jsonindex.Parse(pick.TextOrJSON(response.Get("raw")))
	output, isSure := withoutThinking(pick.TextOrJSON(response.Get("output")), raw)
	// With a simulated user, the output is the whole dialogue as text, and the messages are kept beside it.
	dialogue := response.At("metadata", "messages")
	simulated := strings.HasPrefix(output, "User: ") && chat.IsMessage(dialogue.First())
	switch asked := jsonindex.Parse(prompt); {
	case simulated:
		chat.On(d).Messages(dialogue)
	case chat.IsMessage(asked.First()):
		chat.On(d).Messages(asked)
	case prompt == "" || prompt == "[prompt stripped]":
		d.UnrecordedHuman()
	default:
		d.Human(prompt)
	}
	showsCalls := providerCalls(d, response.At("metadata", "toolCalls"))
	if !simulated {
		d.Say(output)
	}
	d.Stop(response.Get("finishReason"))
	promptfooVerdict(d, v)

	if response.Get("cached").IsTrue() {
		d.Note("The response came from promptfoo's cache, so its time and cost are unknown.")
	} else {
		// A row has the cost 0 where promptfoo has no price for the model. The response then has none.
		cost, priced := response.Get("cost").Or(v.Get("cost")).Float()
		d.Run.Seconds, d.Run.Cost = pick.SecondsOfMillis(v.Get("latencyMs")), pick.Maybe(cost, priced && (cost > 0 || response.Get("cost").IsSet()))
	}
	if promptfooTokens(d, response.Get("tokenUsage"), raw); simulated && d.Run.Tokens.Total.Known {
		d.Note("The tokens may include those of the simulated user.")
	}
	d.NoCalls = !showsCalls
	run := d.Finish()
	if !isSure || output == "[output stripped]" {
		run.Answer, run.Turns = transcripts.Maybe[string]{}, transcripts.Maybe[[]transcripts.Turn]{}
		run.Notes = append(run.Notes, "The output was stripped, or does not show where the model's thinking ends; set `showThinking: false`.")
	}
	return run
}

// markedThinking is a block of thinking whose end promptfoo marks, as for Anthropic's API and for Bedrock.
var markedThinking = lazy.Regexp(`(?ms)^(?:Thinking: .*?\nSignature: \S*|Redacted Thinking: \S*|\A<thinking>.*?</thinking>)(?:\n\n|\z)`)

// withoutThinking takes out the thinking that promptfoo puts before an answer. Raw is the provider's own response, if
// that was kept. For most providers only a blank line ends the thinking, so with several the answer is not sure.
func withoutThinking(output string, raw jsonindex.Value) (answer string, isSure bool) {
	if pick.Contains(output, "Thinking: ", "<thinking>") {
		output = markedThinking().ReplaceAllString(output, "")
	}
	for item := range raw.Get("output").Items() {
		if summary := item.Get("summary"); summary.First().Exists() {
			output = strings.TrimPrefix(strings.TrimPrefix(output, "Reasoning: "+strings.Join(pick.Column(summary, "text"), "\n")), "\n")
		}
	}
	_, answer, found := strings.Cut(output, "\n\n")
	if !found || !strings.HasPrefix(output, "Thinking: ") {
		return output, true
	}
	if content := raw.Get("choices").First().At("message", "content"); content.Exists() && strings.HasSuffix(output, content.Text()) {
		return content.Text(), true
	}
	answer = strings.TrimLeft(answer, "\n")
	return answer, !strings.Contains(answer, "\n\n")
}

// providerCalls reads the calls that the provider for Claude's Agent SDK lists. It reports false for any other list.
func providerCalls(d *reader.Draft, calls jsonindex.Value) bool {
	if !calls.IsArray() || calls.First().Exists() && !calls.First().Has("name", "input") {
		return false
	}
	for call := range calls.Items() {
		d.Subagent = call.Get("parentToolUseId").IsSet()
		chat.On(d).ToolCall(call)
	}
	d.Subagent = false
	return true
}

func promptfooTokens(d *reader.Draft, usage, raw jsonindex.Value) {
	if raw.Get("type").Text() == "result" && raw.Has("usage") { // Of Claude's Agent SDK, promptfoo's counts leave out the cache.
		meter.Ledger{d.Run.Model: meter.Of(raw.Get("usage"))}.SetTokens(&d.Run)
		return
	}
	spent, details := meter.FromCounts(usage.Get("prompt"), usage.Get("completion")), usage.Get("completionDetails")
	if read, written := details.Get("cacheReadInputTokens"), details.Get("cacheCreationInputTokens"); pick.Count(read)+pick.Count(written) <= spent.Input {
		spent = spent.WithCache(read, written)
	}
	meter.Ledger{d.Run.Model: spent}.SetTokens(&d.Run)
	if total := pick.Count(usage.Get("total")); total > 0 && transcripts.Known(total) != d.Run.Tokens.Total {
		d.Run.Tokens.Total, d.Run.TokensByModel = transcripts.Known(total), nil
	}
}

// promptfooVerdict reads whether the provider failed, and what the assertions made of its output.
func promptfooVerdict(d *reader.Draft, v jsonindex.Value) {
	response, grading := v.Get("response"), v.Get("gradingResult")
	// An ordinary failed assertion sets `error` too.
	erred := response.Get("error").IsSet() || v.Get("error").IsSet() && !grading.IsSet()
	if reason, ok := v.Get("failureReason").Count(); ok {
		const errorReason = 2
		erred = reason == errorReason
	}
	// An error that came after the provider had answered is the grader's.
	ungraded := erred && pick.TextOrJSON(response.Get("output")) != "" && !response.Get("error").IsSet()
	d.Run.Failed = transcripts.Known(erred && !ungraded)
	if grading.IsObject() {
		d.Run.Grades = transcripts.Known(promptfooGrades(grading, v.At("testCase", "assert")))
		ungraded = ungraded || grading.Get("componentResults").Find(isGraderOutage).Exists()
	}
	if d.Run.Score = pick.Maybe(v.Get("score").Float()); ungraded {
		d.Run.Score = transcripts.Maybe[float64]{}
		d.Note(reader.GraderOutage)
	}
}

// promptfooGrades gives one grade for each assertion. The members of a set follow it in the list, and are no grades
// of their own, since a set with a threshold passes though some of them fail.
func promptfooGrades(grading, assertions jsonindex.Value) []transcripts.Grade {
	var grades []transcripts.Grade
	declared := assertions.List()
	for rest := grading.Get("componentResults").List(); len(rest) > 0; {
		var declaration jsonindex.Value
		if len(grades) < len(declared) {
			declaration = declared[len(grades)]
		}
		result, end := rest[0], 1+countMembers(rest[0], rest[1:], declaration)
		grade := transcripts.Grade{Text: assertionText(result), Evidence: result.Get("reason").Text()}
		if end > 1 && !result.Get("assertion").Has("value") {
			grade.Text += ": " + strings.Join(lists.Map(rest[1:end], assertionText), "; ")
		}
		if passed := result.Get("pass").IsTrue(); passed || !slices.ContainsFunc(rest[:end], isGraderOutage) {
			grade.Passed = &passed
		}
		grades, rest = append(grades, grade), rest[end:]
	}
	return grades
}

// countMembers returns how many of the results that follow one are its members.
func countMembers(result jsonindex.Value, following []jsonindex.Value, declaration jsonindex.Value) int {
	if nested := result.Get("componentResults"); nested.First().Exists() {
		if len(following) == 0 || following[0].Get("reason").Text() != nested.First().Get("reason").Text() {
			return 0
		}
		return min(nested.Len(), len(following))
	}
	isSet := func(v jsonindex.Value) bool { return v.At("metadata", "assertionSet").IsObject() }
	if !isSet(result) {
		return 0
	}
	if next := slices.IndexFunc(following, isSet); next >= 0 {
		following = following[:next]
	}
	return min(len(following), cmp.Or(pick.Count(result.At("metadata", "assertionSet", "assertionCount")), declaration.Get("assert").Len(), len(following)))
}

func assertionText(result jsonindex.Value) string {
	assertion := result.Get("assertion")
	text := cmp.Or(assertion.Get("type").Text(), "assert-set")
	if value := pick.TextOrJSON(assertion.Get("value")); value != "" {
		text += ": " + value
	}
	return text
}

// isGraderOutage reports a result that failed because its grader did. Older releases say so only in the reason.
func isGraderOutage(result jsonindex.Value) bool {
	return result.At("metadata", "graderError").IsTrue() || !result.Get("pass").IsTrue() && pick.StartsWith(result.Get("reason").Text(),
		"API error:", "API call error:", "Could not extract JSON from", "llm-rubric produced malformed response")
}
