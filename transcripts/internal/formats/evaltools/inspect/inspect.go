// Package inspect reads the logs of Inspect AI.
package inspect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// JSON is a log in one JSON file.
var JSON = reader.Format{Name: inspectFormat, Matches: isInspect, Container: inspectSamples}

const inspectFormat = "inspect"

func isInspect(v jsonindex.Value) bool { return v.Get("eval").IsObject() && v.Has("version", "status") }

func inspectSamples(in *reader.Input, v jsonindex.Value) []reader.Row {
	if rows := reader.RowsOf(v.Get("samples"), inspectReader(in, v)); len(rows) > 0 {
		return append(rows, unfinished(in, v, len(rows))...)
	}
	return nil
}

// unfinished returns a problem for a log that stopped before it had all its samples, unless a retry took its place.
func unfinished(in *reader.Input, header jsonindex.Value, samples int) []reader.Row {
	planned := header.At("eval", "dataset", "sample_ids").Len() * max(1, pick.Count(header.At("eval", "config", "epochs")))
	if hasAll := planned > 0 && samples >= planned; hasAll || header.Get("status").Text() == "success" || isRetried(in, header) {
		return nil
	}
	return []reader.Row{in.Unreadable(0, "the evaluation did not finish, so samples may be missing; finish it with `inspect eval-retry`")}
}

// inspectReader returns the reader of the samples of a log.
func inspectReader(in *reader.Input, header jsonindex.Value) reader.RowReader {
	model, retried := header.At("eval", "model").Text(), isRetried(in, header)
	scorer, key := headline(header)
	return chat.Rows(func(d *chat.Draft, sample jsonindex.Value) *transcripts.Run {
		if d.Run.Model, d.BelongsElsewhere = model, retried; retried {
			return nil
		}
		d.Label(sample)
		d.FailurePrefix, d.Join = "", func(parts []string) string { return strings.Join(parts, "\n") }
		events := readInspectEvents(sample, model)
		inspectDialogue(d, sample.Get("messages").List(), events)
		output := sample.Get("output")
		if answer := cmp.Or(output.Get("completion").Text(), pick.Text(output.Get("choices").First().At("message", "content"), "\n")); d.Replies == 0 && answer != "" {
			d.Say(answer) // A solver may set the output, and add no message.
		}
		d.Stop(output.Get("choices").First().Get("stop_reason"))
		d.Run.Failed = transcripts.Known(sample.Get("error").IsSet())
		events.setSpend(d.Draft, sample)
		if limit := sample.At("limit", "type").Text(); limit != "" {
			d.Note("Inspect stopped the sample at its " + limit + " limit.")
		}
		d.Run.Score = sampleScore(sample, scorer, key)
		if sample.Get("invalidation").IsSet() {
			d.Run.Score = transcripts.Maybe[float64]{}
			d.Note("The sample was marked as invalid, so its score is unknown.")
		}
		run := d.Finish()
		chat.DoubtNoCalls(run) // A solver of the task's own may carry out what the model writes.
		return run
	})
}

// headline returns the scorer whose result Inspect shows for a log, and the key to take where its value has several.
// That is the one that the task declares, or else the first.
func headline(header jsonindex.Value) (scorer, key string) {
	declared, scores := header.At("results", "headline").Or(header.At("eval", "headline_metric")), header.At("results", "scores")
	scorer, key = declared.Get("scorer").Text(), declared.Get("score").Text()
	shown := scores.Find(func(score jsonindex.Value) bool {
		return slices.Contains([]string{"", score.Get("scorer").Text()}, scorer) && slices.Contains([]string{"", score.Get("name").Text()}, key)
	})
	if shown = shown.Or(scores.First()); shown.IsSet() {
		scorer, key = shown.Any("scorer", "name").Text(), shown.Get("name").Text()
	}
	first := header.At("eval", "scorers").First().Get("name").Text() // Samples leave out the package in this name.
	return cmp.Or(scorer, first[strings.LastIndex(first, "/")+1:]), key
}

func sampleScore(sample jsonindex.Value, scorer, key string) transcripts.Maybe[float64] {
	for name, score := range sample.Get("scores").Members() {
		if value := score.Get("value"); name == scorer || scorer == "" {
			return pick.Score(value.Get(key).Or(value))
		}
	}
	return pick.Score(sample.At("score", "value"))
}

// isRetried reports a log beside which a later one of the same task is read, into which Inspect carried its samples.
// A retry keeps the task's id, and Inspect names a log by its time, its task and that id.
func isRetried(in *reader.Input, header jsonindex.Value) bool {
	taskID := header.At("eval", "task_id").Text()
	isAttempt := func(file string) bool {
		name := filepath.Base(kin.Unpacked(file))
		return strings.HasPrefix(name, "20") && strings.Contains(name, "_"+taskID) && in.Kin.Reads(file) &&
			slices.Contains([]string{".eval", ".json"}, filepath.Ext(name))
	}
	const shortestID = 16
	if len(taskID) < shortestID || !isAttempt(in.Path) {
		return false
	}
	return slices.ContainsFunc(in.Kin.List(filepath.Dir(in.Path)).Files, func(file string) bool {
		// "NAME-recovered" follows "NAME".
		return isAttempt(file) && cmp.Or(strings.Compare(kin.Stem(file), kin.Stem(in.Path)), strings.Compare(file, in.Path)) > 0
	})
}

// inspectDialogue reads a sample's messages, and adds the calls that only its events hold: those of agents that were
// used as tools, and those that a filter or a compaction took out of the messages.
func inspectDialogue(d *chat.Draft, messages []jsonindex.Value, events *inspectEvents) {
	events.match(messages)
	lastReply, handedOffUntil := -1, -1
	for i, message := range messages {
		if message.Get("role").Text() == reader.AssistantRole {
			lastReply = i
		}
	}
	for i, message := range messages {
		role := message.Get("role").Text()
		d.Subagent = i <= handedOffUntil
		if role == reader.AssistantRole {
			events.addCallsBefore(d.Draft, i, i == lastReply)
		}
		if role == reader.UserRole && isInspectNudge(message) {
			continue
		}
		d.Message(message)
		if role == reader.ToolRole && !d.Subagent {
			handedOffUntil = i + events.handoffLength(messages[i:])
		}
		if i == lastReply {
			submission(d, message)
		}
	}
	d.Subagent = false
	events.addCallsBefore(d.Draft, len(messages), true)
}

// isInspectNudge reports a message that Inspect's own agents write as the user.
func isInspectNudge(message jsonindex.Value) bool {
	if source := message.Get("source").Text(); source == "input" || source == "operator" {
		return false
	}
	text := pick.Text(message.Get("content"), "\n")
	return message.At("metadata", "summary").IsTrue() ||
		strings.HasPrefix(text, "The ") && strings.HasSuffix(text, " agent has completed its work.") ||
		pick.StartsWith(strings.TrimSpace(text), "Please proceed to the next step using your best judgement",
			"Your submission was incorrect. Please proceed and attempt to find the correct answer")
}

// handoffLength returns how many of the messages after a tool's result are the work of an agent that took over. Inspect
// puts that agent's name before its replies, and by default hands the results of its calls back as the user's.
func (e *inspectEvents) handoffLength(messages []jsonindex.Value) int {
	agent, found := strings.CutPrefix(messages[0].Get("function").Text(), "transfer_to_")
	if name, announced := strings.CutPrefix(pick.Text(messages[0].Get("content"), ""), "Successfully transferred to "); announced {
		agent, found = strings.TrimSuffix(name, "."), true
	}
	if !found {
		return 0
	}
	for i, message := range messages[1:] {
		role, text := message.Get("role").Text(), pick.Text(message.Get("content"), "")
		isUnmarkable := text == "" && !message.Has("id")
		isDelegated := strings.HasPrefix(text, "["+agent+"]") || e.delegated[message.Get("id").Text()] || isUnmarkable
		switch {
		case role == reader.AssistantRole && !isDelegated, message.Get("source").Text() == "operator":
			return i
		case role == reader.UserRole && pick.StartsWith(text, "The "+agent+" agent has completed", "The "+agent+" exceeded its"):
			return i + 1
		}
	}
	return len(messages) - 1
}

// submission makes the answer that the last reply gave to the submit tool a part of that reply.
func submission(d *chat.Draft, reply jsonindex.Value) {
	for call := range reply.Get("tool_calls").Items() {
		answer := call.At("arguments", "answer").Label()
		if call.Get("function").Text() == "submit" && !strings.HasSuffix(pick.Text(reply.Get("content"), "\n"), answer) {
			d.Say(answer)
		}
	}
}
