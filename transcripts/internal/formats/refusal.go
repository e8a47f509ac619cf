package formats

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/formats/text/tables"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// refusal says why no format took a file, and whether that is a problem. If it is not, the file is passed over.
func (f *Reader) refusal() (transcripts.Problem, bool) {
	expected := f.In.Named || f.promisesJSON()
	switch err := f.Stream.Err(); {
	case f.Fault != nil:
		return *f.Fault, true
	case f.invalid != nil && (expected || f.suspect.Line > 0 || isCutRecording(f.held[0])):
		return *f.invalid, true
	case err != nil && expected:
		return f.In.Problem(0, "cannot be read: %s", records.Cause(err)), true
	case f.IsEmpty:
		return f.In.Problem(0, "the file is empty; record the run again or remove the file"), expected
	case !f.In.Named && f.suspect.Line == 0:
		return transcripts.Problem{}, false
	}
	return f.In.Problem(f.suspect.Line, "not a recording of a known format: %s", f.likelyCause()), true
}

// likelyCause says in one line why a file was not recognised, and what to do.
func (f *Reader) likelyCause() string {
	switch {
	case f.Hint != "":
		return f.Hint
	case !f.IsJSON:
		return "it is not text; name a recording, or the folder that holds one"
	case len(f.held) == 0:
		return "it holds no records; record the run again or remove the file"
	}
	v := jsonindex.Parse(cmp.Or(f.suspect.Text, f.held[0].Text))
	if advice, _ := tables.SuggestFields(v); advice != "" {
		return describeRecord(v) + "; " + advice
	}
	if f.suspect.Line > 0 {
		return "it seems to hold messages, but not as `role` and `content`; convert them, or set `fields:` in the suite"
	}
	return describeRecord(v) + "; set `fields:` in the suite to say where the prompt and the answer are"
}

// describeRecord names a record's first keys, so that the user can see what was taken for a run.
func describeRecord(v jsonindex.Value) string {
	const maxKeys = 5
	var keys []string
	for key := range v.Members() {
		if len(keys) == maxKeys {
			keys = append(keys, "…")
			break
		}
		keys = append(keys, pick.Quoted(key))
	}
	if len(keys) == 0 {
		return "it is JSON with no keys"
	}
	return "it is JSON with the keys " + strings.Join(keys, ", ")
}

// resemblesRecording reports a record that no format took, though it seems to hold messages or a model's answer.
func resemblesRecording(v jsonindex.Value) bool {
	if v.IsArray() {
		v = v.First()
	}
	_, isRun := tables.SuggestFields(v)
	return isRun || resemblesMessage(v) || v.Any("messages", "conversations", "conversation", "traj").First().IsObject() ||
		resemblesMessage(v.Any("history", "contents", "chat_messages", "chat_history", "turns", "transcript").First())
}

// resemblesMessage reports a speaker with their words, in the forms that agents save.
func resemblesMessage(v jsonindex.Value) bool {
	speaker := v.Any("type", "source", "sender").Text()
	hasRole := v.Get("role").IsString() && v.Any("content", "parts", "text", "message").Exists()
	isUsers := (speaker == reader.UserRole || speaker == "human") && v.Any("content", "text", "action", "data").IsSet()
	return hasRole || isUsers || chat.IsMessage(v.Get("message")) || v.Get("parts").First().Has("part_kind")
}

// isCutRecording reports that a file's first record is the start of a recording, and all that it holds.
func isCutRecording(first records.Record) bool {
	return first.Last && pick.Contains(first.Text, `"role"`, `"sessionId"`, `"session_id"`)
}
