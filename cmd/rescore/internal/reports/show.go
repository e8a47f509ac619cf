package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/doc"
	"github.com/rescore/rescore/engine"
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
	r := &replay{recording: recording, scored: scored, rules: ruleList, full: opts.Full, findings: map[int][]doc.Finding{}}
	r.placeFindings()
	r.addHeader()
	for i := range recording.Turns.Value {
		r.addTurn(&recording.Turns.Value[i])
	}
	r.addUnmarked()
	r.addNarrative()
	r.addFiles()
	r.addAssessment()
	r.addVerdicts()
	if r.clipped {
		r.Closing(doc.Dim.Text("Long text was cut short; --full shows it all."))
	}
	if err := render(w, &r.Document, opts); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// replay builds the document of one run.
type replay struct {
	doc.Document
	recording     *transcripts.Run
	scored        *engine.Run
	rules         []rules.Rule
	full, clipped bool
	// findings are by turn. Those of the whole run are under 0.
	findings map[int][]doc.Finding
}

// allowance is how much of a text is shown.
type allowance struct{ lines, bytes int }

var (
	messageAllowance = allowance{lines: 40, bytes: 3000}
	outputAllowance  = allowance{lines: 4, bytes: 200}
	fileAllowance    = allowance{lines: 8, bytes: 600}
)

func (r *replay) cut(text string, room allowance) string {
	if r.full {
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

func (r *replay) placeFindings() {
	for i, verdict := range r.scored.EachVerdict() {
		for j := range verdict.Findings {
			finding := &verdict.Findings[j]
			turn := finding.Turn
			if turn > len(r.recording.Turns.Value) {
				turn = 0
			}
			r.findings[turn] = append(r.findings[turn], doc.Finding{
				Label: gutter(findingLabel(&r.rules[i], verdict.Status)),
				Title: doc.Text{doc.Strong.Span(verdict.Rule), doc.Plain.Span("  "), doc.Code.Spanf("%s", finding.Position)},
				Lines: findingEvidence(finding),
			})
		}
	}
}

func (r *replay) say(who doc.Span, text string) {
	if strings.TrimSpace(text) != "" {
		r.Pre(doc.Pre{Label: gutter(who), Body: doc.Plain.Span(r.cut(text, messageAllowance))})
	}
}

func (r *replay) addTurn(turn *transcripts.Turn) {
	if turn.Position.Line > 0 {
		r.Heading(fmt.Sprintf("Turn %d (line %d)", turn.Number, turn.Position.Line))
	} else {
		r.Heading(fmt.Sprintf("Turn %d", turn.Number))
	}
	r.say(doc.Strong.Span("user"), turn.User)
	if turn.UserUnknown {
		r.Pre(doc.Pre{Label: gutter(doc.Strong.Span("user")), Body: doc.Dim.Span("(not recorded)")})
	}
	messages := turn.Messages
	if len(messages) == 0 {
		messages = []transcripts.Message{{CallsBefore: len(turn.Calls)}}
	}
	made := 0
	for i, message := range messages {
		for ; made < min(message.CallsBefore, len(turn.Calls)); made++ {
			r.addCall(&turn.Calls[made], len(turn.Asks) > 0)
		}
		end := len(turn.Reply)
		if i+1 < len(messages) {
			end = messages[i+1].Offset
		}
		r.say(doc.Good.Span("agent"), turn.Reply[message.Offset:end])
	}
	for ; made < len(turn.Calls); made++ {
		r.addCall(&turn.Calls[made], len(turn.Asks) > 0)
	}
	for _, ask := range turn.Asks {
		r.say(doc.Good.Span("asks"), strings.Join(append([]string{ask.Question}, ask.Choices...), "\n- "))
	}
	for _, finding := range r.findings[turn.Number] {
		r.Finding(finding)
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
	if call.Kind == transcripts.KindAsk && asksShown && !call.Failed && !r.full {
		// Its question follows, and its answer starts the next turn.
		r.Pre(doc.Pre{Label: gutter(doc.Dim.Span("call")), Title: title})
		return
	}
	subject := cmp.Or(call.Command, call.Path)
	if subject == "" || r.full && call.Command == "" {
		subject = call.Args.String()
	}
	if !r.full {
		subject = r.cut(wording.OneLine(subject), outputAllowance)
	}
	title = append(title, doc.Plain.Span("  "), doc.Code.Span(subject))
	r.Pre(doc.Pre{Label: gutter(doc.Dim.Span("call")), Title: title, Body: doc.Dim.Span(r.cut(call.Output.String(), outputAllowance))})
}

// addUnmarked shows what is left of a run whose turns were not recorded.
func (r *replay) addUnmarked() {
	run := r.recording
	isEmpty := run.Prompt.Value == "" && run.Answer.Value == "" && len(run.Calls.Value) == 0
	if len(run.Turns.Value) > 0 || isEmpty {
		return
	}
	r.Heading("Prompt and answer")
	r.say(doc.Strong.Span("user"), run.Prompt.Value)
	for i := range run.Calls.Value {
		r.addCall(&run.Calls.Value[i], false)
	}
	r.say(doc.Good.Span("agent"), run.Answer.Value)
}

// addNarrative shows the agent's own account of the run, which is no record of what it really did.
func (r *replay) addNarrative() {
	if narrative := r.recording.Narrative; narrative != nil {
		r.Heading("The agent's own account (" + narrative.Path + ")")
		r.Pre(doc.Pre{Body: doc.Plain.Span(r.cut(cmp.Or(narrative.Text.Value, "(it has no text that could be read)"), messageAllowance))})
	}
}

func (r *replay) addFiles() {
	if len(r.recording.Files.Value) == 0 && r.recording.Unlisted == "" {
		return
	}
	r.Heading("Files")
	add := func(path, about, text string) {
		r.Pre(doc.Pre{Label: gutter(doc.Dim.Span("file")), Title: doc.Text{doc.Code.Span(path), doc.Dim.Span("  " + about)},
			Body: doc.Plain.Span(r.cut(text, fileAllowance))})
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
		r.Pre(doc.Pre{Label: gutter(label), Title: doc.Plain.Text(wording.OneLine(grade.Text)), Body: doc.Dim.Span(r.cut(grade.Evidence, outputAllowance))})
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
	for _, finding := range r.findings[0] {
		r.Finding(finding)
	}
	var byStatus []doc.Text
	for _, status := range []rules.Status{rules.Fail, rules.Unknown, rules.Pass, rules.Skip} {
		var names []string
		for i, verdict := range r.scored.EachVerdict() {
			switch {
			case verdict.Status != status:
			case status == rules.Fail && !r.rules[i].Gates():
				names = append(names, verdict.Rule+" (warn)")
			default:
				names = append(names, verdict.Rule)
			}
		}
		if len(names) > 0 {
			byStatus = append(byStatus, doc.Text{statusTone(status).Span(string(status)), doc.Plain.Span(": " + strings.Join(names, ", "))})
		}
	}
	r.List(byStatus...)
}
