package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Show replays one run as Table, Markdown or one line of JSON. The rules are those of scored's verdicts, of which
// there are none without a suite. Text ends in a blank line, so that runs can follow each other.
func Show(w io.Writer, recording *transcripts.Run, scored *engine.Run, ruleList []rules.Rule, opts Options) error {
	recording = secrets.For(recording, opts.RevealSecrets).Run(recording)
	if opts.Format == JSON {
		return jsonLines(w).Encode(newShownRun(recording, scored))
	}
	r := &replay{report: report{Options: opts}, recording: recording, scored: scored, rules: ruleList}
	r.addHeader()
	for _, turn := range recording.Turns.Value {
		r.addTurn(fmt.Sprintf("Turn %d", turn.Number), &turn)
		r.addFindings(turn.Number)
	}
	// This is what is left of a run whose turns were not recorded.
	whole := transcripts.Turn{User: recording.Prompt.Value, Calls: recording.Calls.Value, Reply: recording.Answer.Value}
	if len(recording.Turns.Value) == 0 && len(whole.User)+len(whole.Calls)+len(whole.Reply) > 0 {
		r.addTurn("Prompt and answer", &whole)
	}
	// The agent's own account is no record of what it really did.
	if narrative := recording.Narrative; narrative != nil {
		r.Heading("The agent's own account (" + narrative.Path + ")")
		r.Pre(doc.Span{}, nil, doc.Plain.Span(r.cut(cmp.Or(narrative.Text.Value, "(it has no text that could be read)"), messageAllowance)))
	}
	r.addFiles()
	r.addAssessment()
	r.addVerdicts()
	if r.clipped {
		r.Closing(doc.Dim.Text("Long text was cut short; --full shows it all."))
	}
	if err := r.render(w); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// replay builds the document of one run.
type replay struct {
	report
	recording *transcripts.Run
	scored    *engine.Run
	rules     []rules.Rule
	clipped   bool
}

// allowance is how much of a text is shown.
type allowance struct{ lines, bytes int }

var (
	messageAllowance = allowance{lines: 40, bytes: 3000}
	outputAllowance  = allowance{lines: 4, bytes: 200}
	fileAllowance    = allowance{lines: 8, bytes: 600}
)

func (r *replay) cut(text string, room allowance) string {
	if r.Full {
		return text
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")
	lines := strings.SplitN(text, "\n", room.lines+1)
	kept := wording.Clip(strings.Join(lines[:min(len(lines), room.lines)], "\n"), room.bytes)
	if kept == text {
		return text
	}
	r.clipped = true
	return strings.TrimSuffix(strings.TrimRight(kept, " \t\r\n"), "…") + "…"
}

// gutter pads a label, so that what follows the labels lines up.
func gutter(label doc.Span) doc.Span { return label.Tone.Spanf("%-5s", label.Text) }

// addFindings shows the findings about a turn. Those about the whole run, or a turn that it lacks, count as turn 0's.
func (r *replay) addFindings(turn int) {
	for i, verdict := range r.scored.EachVerdict() {
		for _, finding := range verdict.Findings {
			if finding.Turn == turn || turn == 0 && finding.Turn > len(r.recording.Turns.Value) {
				title := doc.Text{doc.Strong.Span(verdict.Rule), doc.Plain.Span("  "), doc.Code.Spanf("%s", finding.Position)}
				r.Finding(gutter(findingLabel(&r.rules[i], verdict.Status)), title, findingEvidence(finding)...)
			}
		}
	}
}

func (r *replay) say(who doc.Span, text string) {
	if strings.TrimSpace(text) != "" {
		r.Pre(gutter(who), nil, doc.Plain.Span(r.cut(text, messageAllowance)))
	}
}

func (r *replay) addTurn(title string, turn *transcripts.Turn) {
	if turn.Position.Line > 0 {
		title += fmt.Sprintf(" (line %d)", turn.Position.Line)
	}
	r.Heading(title)
	r.say(doc.Strong.Span("user"), turn.User)
	if turn.UserUnknown {
		r.Pre(gutter(doc.Strong.Span("user")), nil, doc.Dim.Span("(not recorded)"))
	}
	messages := turn.Messages
	if len(messages) == 0 {
		messages = []transcripts.Message{{CallsBefore: len(turn.Calls)}}
	}
	// Each message ends where the next starts, and the calls between them come between them.
	end := transcripts.Message{Offset: len(turn.Reply), CallsBefore: len(turn.Calls)}
	made, said := 0, messages[0].Offset
	for _, next := range append(slices.Clip(messages), end) {
		r.say(doc.Good.Span("agent"), turn.Reply[said:next.Offset])
		said = next.Offset
		for ; made < min(next.CallsBefore, len(turn.Calls)); made++ {
			r.addCall(&turn.Calls[made], len(turn.Asks) > 0)
		}
	}
	for _, ask := range turn.Asks {
		r.say(doc.Good.Span("asks"), strings.Join(append([]string{ask.Question}, ask.Choices...), "\n- "))
	}
}

func (r *replay) addCall(call *transcripts.Call, asksShown bool) {
	title := doc.Strong.Text(call.Name)
	if call.Subagent {
		title = append(title, doc.Dim.Span(" (subagent)"))
	}
	if call.Failed {
		title = append(title, doc.Plain.Span(" "), doc.Bad.Span("failed"))
	} else if !call.Answered {
		title = append(title, doc.Dim.Span(" (no result)"))
	}
	if call.Kind == transcripts.KindAsk && asksShown && !call.Failed && !r.Full {
		// Its question follows, and its answer starts the next turn.
		r.Pre(gutter(doc.Dim.Span("call")), title, doc.Span{})
		return
	}
	subject := cmp.Or(call.Command, call.Path)
	if subject == "" || r.Full && call.Command == "" {
		subject = call.Args.String()
	}
	if !r.Full {
		subject = r.cut(wording.OneLine(subject), outputAllowance)
	}
	title = append(title, doc.Plain.Span("  "), doc.Code.Span(subject))
	r.Pre(gutter(doc.Dim.Span("call")), title, doc.Dim.Span(r.cut(call.Output.String(), outputAllowance)))
}

func (r *replay) addFiles() {
	if len(r.recording.Files.Value) == 0 && r.recording.Unlisted == "" {
		return
	}
	r.Heading("Files")
	add := func(path, about, text string) {
		r.Pre(gutter(doc.Dim.Span("file")), doc.Text{doc.Code.Span(path), doc.Dim.Span("  " + about)}, doc.Plain.Span(r.cut(text, fileAllowance)))
	}
	for _, file := range r.recording.Files.Value {
		var about []string
		if file.Size.Known {
			about = append(about, wording.Count(file.Size.Value, "byte"))
		}
		switch {
		case file.InDoubt:
			about = append(about, "it may not be there")
		case !file.Text.Known && file.Content != nil:
			about = append(about, "not plain text")
		case !file.Text.Known:
			about = append(about, "its text is unknown")
		}
		add(file.Path, strings.Join(about, "; "), file.Text.Value)
	}
	if why := r.recording.Unlisted; why != "" {
		add("…", "there may be more: "+why, "")
	}
}

func (r *replay) addAssessment() {
	run := r.recording
	if !run.Score.Known && len(run.Grades.Value) == 0 && !run.Feedback.Known {
		return
	}
	r.Heading("Recorded grades and feedback")
	if run.Score.Known {
		r.say(doc.Dim.Span("score"), fmt.Sprint(run.Score.Value))
	}
	for _, grade := range run.Grades.Value {
		label := doc.Warn.Span("?")
		if grade.Passed != nil && *grade.Passed {
			label = doc.Good.Span("pass")
		} else if grade.Passed != nil {
			label = doc.Bad.Span("fail")
		}
		r.Pre(gutter(label), doc.Plain.Text(wording.OneLine(grade.Text)), doc.Dim.Span(r.cut(grade.Evidence, outputAllowance)))
	}
	if run.Feedback.Known {
		r.say(doc.Strong.Span("human"), cmp.Or(strings.TrimSpace(run.Feedback.Value), "(satisfied: no comment)"))
	}
}

// addVerdicts shows the findings about the whole run, then the rules by status.
func (r *replay) addVerdicts() {
	if len(r.scored.Verdicts) == 0 {
		return
	}
	r.Heading("Verdicts")
	r.addFindings(0)
	names := map[rules.Status][]string{}
	for i, verdict := range r.scored.EachVerdict() {
		name := verdict.Rule
		if verdict.Status == rules.Fail && !r.rules[i].Gates() {
			name += " (warn)"
		}
		names[verdict.Status] = append(names[verdict.Status], name)
	}
	present := lists.Where(worstFirst, func(status rules.Status) bool { return names[status] != nil })
	r.List(lists.Map(present, func(status rules.Status) doc.Text {
		return doc.Text{statusTone[status].Span(string(status)), doc.Plain.Span(": " + strings.Join(names[status], ", "))}
	})...)
}
