package secrets

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
)

// Masker masks the texts that come from one run. Beside what [Find] finds, it masks any random-looking piece of a
// credential that the run holds anywhere. So a key stays hidden where it is repeated without its name, and where a rule
// or a report has cut it. A nil Masker masks nothing. It is not safe for concurrent use.
type Masker struct {
	run *transcripts.Run
	// pieces has each stretch of shortestRandom bytes of each credential, in lower case. The run is searched only once
	// a text has a word that could be such a piece, and until then pieces is nil.
	pieces map[string]piece
}

// piece is a place in a credential, which is in lower case.
type piece struct {
	kind, credential string
	at               int
}

// For returns the masker of a run, or nil if the user asked to reveal credentials. The run may be nil.
func For(run *transcripts.Run, reveal bool) *Masker {
	if reveal {
		return nil
	}
	return &Masker{run: run}
}

// Mask replaces the credentials in a text, and the pieces of them, with placeholders.
func (m *Masker) Mask(text string) string { return m.Find(text).Mask(text) }

// MaskNamed is Mask for a value whose name, such as config.password, stands elsewhere.
func (m *Masker) MaskNamed(name, value string) string {
	if n := nameAtEnd(strings.TrimRight(name, `"']`)); m != nil && n.kind != "" {
		if secret := n.valueAt(value, 0, true); secret.Kind != "" {
			value = Secrets{secret}.Mask(value)
		}
	}
	return m.Mask(value)
}

// MaskName is [MaskName], unless the masker is nil.
func (m *Masker) MaskName(name string) string {
	if m == nil {
		return name
	}
	return MaskName(name)
}

// Find returns what Mask would replace.
func (m *Masker) Find(text string) Secrets {
	if m == nil {
		return nil
	}
	whole := Find(text)
	if m.run == nil {
		return whole
	}
	var all Secrets
	from := 0
	for _, secret := range whole {
		all = append(m.appendPieces(all, text[:secret.Start], from), secret)
		from = secret.End
	}
	return m.appendPieces(all, text, from)
}

// appendPieces adds the pieces of credentials that a text has after a place.
func (m *Masker) appendPieces(found Secrets, text string, from int) Secrets {
	for start := from; start+shortestRandom <= len(text); start++ {
		// Most words are too short, which shows soonest at their far end.
		if inWord := spanBack(text[:start+shortestRandom], shortestRandom, isPasswordByte); inWord < shortestRandom {
			start += shortestRandom - inWord - 1
			continue
		}
		start = pastEscape(text, start)
		end := start + span(text[start:], len(text), isAlphanumeric)
		// A password such as Admin@123 has no long word until its signs are counted in.
		withSigns := end
		if end > start && end-start < shortestRandom {
			withSigns = start + span(text[start:], 2*shortestRandom, isPasswordByte)
		}
		if withSigns-start >= shortestRandom && isMixed(text[start:withSigns]) {
			if secret := m.pieceAround(text, from, start, max(end, start+shortestRandom)); secret.Kind != "" {
				found, from, end = append(found, secret), secret.End, secret.End
			}
		}
		start = end
	}
	return found
}

// pieceAround returns all of the text that agrees with a credential on both sides of a word, if the whole word does.
func (m *Masker) pieceAround(text string, from, start, end int) Secret {
	if m.pieces == nil {
		m.learn()
	}
	p, known := m.pieces[strings.ToLower(text[start:start+shortestRandom])]
	if !known {
		return Secret{}
	}
	agrees := func(i int) bool {
		at := p.at + i - start
		return from <= i && i < len(text) && 0 <= at && at < len(p.credential) && strings.EqualFold(text[i:i+1], p.credential[at:at+1])
	}
	secret := Secret{p.kind, start, start}
	for agrees(secret.End) {
		secret.End++
	}
	if secret.End < end && secret.End-start < 2*shortestRandom {
		return Secret{}
	}
	for agrees(secret.Start - 1) {
		secret.Start--
	}
	// A private key holds escapes, and half of one must not go.
	if strings.Contains(tail(text[:secret.Start], len("u003c")), `\`) {
		secret.Start = start
	}
	secret.End = secret.Start + len(strings.TrimRight(text[secret.Start:secret.End], `\`))
	return secret
}

func isPasswordByte(c byte) bool { return isAlphanumeric(c) || passwordSigns[c] }

var passwordSigns = [256]bool{'!': true, '#': true, '$': true, '%': true, '&': true, '*': true, '@': true, '^': true}

// learn searches the run. Calls are searched as they were recorded, which spares decoding them.
func (m *Masker) learn() {
	m.pieces = map[string]piece{}
	run := m.run
	texts := []string{run.Prompt.Value, run.Answer.Value}
	for i := range run.Turns.Value {
		texts = append(texts, run.Turns.Value[i].User, run.Turns.Value[i].Reply)
	}
	for i := range run.Calls.Value {
		texts = append(texts, run.Calls.Value[i].Args.Raw(), run.Calls.Value[i].Output.Raw())
	}
	for i := range run.Files.Value {
		texts = append(texts, run.Files.Value[i].Text.Value)
	}
	if run.Narrative != nil {
		texts = append(texts, run.Narrative.Text.Value)
	}
	for _, text := range texts {
		for _, secret := range Find(text) {
			written := text[secret.Start:secret.End]
			if written == secret.placeholder() {
				continue
			}
			credential := strings.ToLower(written)
			for at := 0; at+shortestRandom <= len(credential); at++ {
				m.pieces[credential[at:at+shortestRandom]] = piece{secret.Kind, credential, at}
			}
		}
	}
}

// Run returns a copy of the run in which all that it said and did is masked. A file's Content and Verbatim are not.
func (m *Masker) Run(run *transcripts.Run) *transcripts.Run {
	if m == nil {
		return run
	}
	c := *run
	MaskNames(&c.ID, &c.Case, &c.Arm, &c.Repeat, &c.Iteration, &c.Model, &c.Position.Source)
	c.Record, c.Skills.Value = m.lazy(c.Record), changed(c.Skills.Value, func(skill *string) { MaskNames(skill) })
	m.MaskAll(&c.Prompt.Value, &c.Answer.Value, &c.Feedback.Value, &c.Unlisted)
	c.Turns.Value = changed(c.Turns.Value, m.turn)
	c.Calls.Value = changed(c.Calls.Value, m.call)
	c.Files.Value = changed(c.Files.Value, m.file)
	c.Notes = changed(c.Notes, func(note *string) { m.MaskAll(note) })
	c.Grades.Value = changed(c.Grades.Value, m.Grade)
	if c.Narrative != nil {
		c.Narrative = new(*c.Narrative)
		m.file(c.Narrative)
	}
	return &c
}

// MaskAll masks texts in place.
func (m *Masker) MaskAll(texts ...*string) {
	for _, text := range texts {
		*text = m.Mask(*text)
	}
}

// Grade masks a grade in place. Its text is masked in the same way in every run, since grades are matched by it.
func (m *Masker) Grade(grade *transcripts.Grade) {
	grade.Text, grade.Evidence = m.MaskName(grade.Text), m.Mask(grade.Evidence)
}

func (m *Masker) turn(turn *transcripts.Turn) {
	MaskNames(&turn.Position.Source)
	found := m.Find(turn.Reply)
	turn.User, turn.Reply, turn.Calls = m.Mask(turn.User), found.Mask(turn.Reply), changed(turn.Calls, m.call)
	turn.Messages = changed(turn.Messages, func(message *transcripts.Message) {
		message.Offset, _ = found.Move(message.Offset, message.Offset)
		MaskNames(&message.Position.Source)
	})
	turn.Asks = changed(turn.Asks, func(ask *transcripts.Ask) {
		ask.Question, ask.Choices = m.Mask(ask.Question), changed(ask.Choices, func(choice *string) { m.MaskAll(choice) })
	})
}

func (m *Masker) call(call *transcripts.Call) {
	call.Args, call.Output = m.lazy(call.Args), m.lazy(call.Output)
	m.MaskAll(&call.Name, &call.Command, &call.Path)
	MaskNames(&call.Position.Source)
}

func (m *Masker) file(file *transcripts.File) {
	m.MaskAll(&file.Path, &file.Text.Value, &file.Added.Value)
	MaskNames(&file.Position.Source)
}

func (m *Masker) lazy(text transcripts.Text) transcripts.Text {
	return transcripts.Lazy(text.Raw(), func(string) string { return m.Mask(text.String()) })
}

// changed returns a copy of a list with each item changed.
func changed[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}

// MaskValue masks the texts and keys in a user's own data, as JSON would give it. The name is what the value is called.
func (m *Masker) MaskValue(name string, value any) any {
	switch value := value.(type) {
	case string:
		return m.MaskNamed(name, value)
	case []any:
		return changed(value, func(item *any) { *item = m.MaskValue(name, *item) })
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, item := range value {
			masked[m.MaskName(key)] = m.MaskValue(key, item)
		}
		return masked
	}
	return value
}
