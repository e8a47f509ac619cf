package formats

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

const inspectFormat = "inspect"

func isInspect(v jsonindex.Value) bool { return v.Get("eval").IsObject() && v.Has("version", "status") }

func inspectSamples(in *Input, v jsonindex.Value) []row {
	return rowsOf(v.Get("samples"), inspectReader(in, v))
}

// inspectReader keeps nothing of the header, whose index may be used again.
func inspectReader(in *Input, header jsonindex.Value) rowReader {
	model, finished := strings.Clone(header.At("eval", "model").Text()), header.Get("status").Text() == "success"
	attempts := in.Kin.inspectAttempts(in.Path, header.At("eval", "task_id").Text())
	return func(d *draft, sample jsonindex.Value) *transcripts.Run {
		if len(attempts) > 1 {
			if d.belongsElsewhere = attempts[len(attempts)-1] != in.Path; d.belongsElsewhere {
				return nil
			}
			d.Note("The folder has earlier logs of the same task id. Inspect carries their samples over, so only the last is read.")
		}
		if d.Run.Model = model; !finished {
			d.Note("The evaluation did not finish, so some of its samples may be missing.")
		}
		d.label(sample)
		d.failurePrefix, d.partSeparator = "", "\n"
		events := readInspectEvents(sample, model)
		d.inspectDialogue(slices.Collect(sample.Get("messages").Items()), events)
		if output := sample.Get("output"); d.replies == 0 { // A solver may set the output, and add no message.
			if answer := cmp.Or(output.Get("completion").Text(), textOf(output.Get("choices").First().At("message", "content"), "\n")); answer != "" {
				d.Say(answer)
			}
		}
		d.Run.Failed = known(sample.Get("error").IsSet())
		events.setSpend(d, sample)
		if limit := sample.At("limit", "type").Text(); limit != "" {
			d.Note("Inspect stopped the sample at its " + limit + " limit.")
		}
		d.Run.Score = scoreOf(sample.At("score", "value"))
		for _, score := range sample.Get("scores").Members() {
			d.Run.Score = scoreOf(score.Get("value"))
			break // The first scorer is the one that Inspect shows.
		}
		if sample.Get("invalidation").IsSet() {
			d.Run.Score = transcripts.Maybe[float64]{}
			d.Note("The sample was marked as invalid, so its score is unknown.")
		}
		return d.finishChat()
	}
}

// inspectAttempts returns the logs of one task that are read, the latest last. A retry keeps the task's id, and Inspect
// names a log by its time, its task and that id.
func (k *Kin) inspectAttempts(path, taskID string) []string {
	isAttempt := func(file string) bool {
		name := filepath.Base(file)
		return strings.HasPrefix(name, "20") && strings.Contains(name, "_"+taskID) && k.read[file]
	}
	const shortestID = 16
	if k == nil || len(taskID) < shortestID || !isAttempt(path) {
		return nil
	}
	logs := slices.DeleteFunc(slices.Clone(k.list(filepath.Dir(path)).files), func(file string) bool {
		return !isAttempt(file) || !slices.Contains([]string{".eval", ".json"}, filepath.Ext(Unpacked(file)))
	})
	slices.SortStableFunc(logs, func(a, b string) int { return strings.Compare(stem(a), stem(b)) }) // "NAME-recovered" follows "NAME".
	return logs
}

// inspectDialogue reads a sample's messages, and adds the calls that only its events hold: those of agents that were
// used as tools, and those that a filter or a compaction took out of the messages.
func (d *draft) inspectDialogue(messages []jsonindex.Value, events *inspectEvents) {
	events.match(messages)
	d.Reserve(len(messages) + 1)
	lastReply, handedOffUntil := -1, -1
	for i, message := range messages {
		if message.Get("role").Text() == assistantRole {
			lastReply = i
		}
	}
	for i, message := range messages {
		role := message.Get("role").Text()
		d.Subagent = i <= handedOffUntil
		if role == assistantRole {
			events.addCallsBefore(d, i, i == lastReply)
		}
		if role == userRole && isInspectNudge(message) {
			continue
		}
		d.message(message)
		if role == toolRole && !d.Subagent {
			handedOffUntil = i + handoffLength(messages[i:])
		}
		if i == lastReply {
			d.submission(message)
		}
	}
	d.Subagent = false
	events.addCallsBefore(d, len(messages), true)
}

// isInspectNudge reports a message that Inspect's own agents write as the user.
func isInspectNudge(message jsonindex.Value) bool {
	if source := message.Get("source").Text(); source == "input" || source == "operator" {
		return false
	}
	text := textOf(message.Get("content"), "\n")
	return message.At("metadata", "summary").IsTrue() ||
		strings.HasPrefix(text, "The ") && strings.HasSuffix(text, " agent has completed its work.") ||
		hasAnyPrefix(strings.TrimSpace(text), "Please proceed to the next step using your best judgement",
			"Your submission was incorrect. Please proceed and attempt to find the correct answer")
}

// handoffLength returns how many of the messages after a tool's result are the work of an agent that took over.
// Inspect closes them with a message that it writes as the user.
func handoffLength(messages []jsonindex.Value) int {
	const transferred = "Successfully transferred to "
	if !strings.HasPrefix(opening(messages[0].Get("content")), transferred) {
		return 0
	}
	announcement := textOf(messages[0].Get("content"), "")
	agent := strings.TrimSuffix(strings.TrimPrefix(announcement, transferred), ".")
	for i, message := range messages[1:] {
		content := message.Get("content")
		switch role := message.Get("role").Text(); {
		case role == userRole && hasAnyPrefix(opening(content), "The "+agent+" agent has completed", "The "+agent+" exceeded its"):
			return i + 1
		case role == toolRole && strings.HasPrefix(opening(content), announcement):
			return 0
		}
	}
	return 0
}

// submission makes the answer that the last reply gave to the submit tool a part of that reply.
func (d *draft) submission(reply jsonindex.Value) {
	for call := range reply.Get("tool_calls").Items() {
		answer := call.At("arguments", "answer").Label()
		if call.Get("function").Text() == "submit" && !strings.HasSuffix(textOf(reply.Get("content"), "\n"), answer) {
			d.Say(answer)
		}
	}
}

// scoreOf reads a number, a boolean, or one of the words that graders use.
func scoreOf(v jsonindex.Value) transcripts.Maybe[float64] {
	text := strings.TrimSpace(v.Label())
	switch strings.ToLower(text) {
	case "c", "yes", "true":
		return known(1.0)
	case "p":
		return known(0.5)
	case "i", "n", "no", "false":
		return known(0.0)
	}
	return numberOf(text)
}

func numberOf(text string) transcripts.Maybe[float64] {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return transcripts.Maybe[float64]{}
	}
	return known(n)
}
