package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules"
)

// Reply is one record of a file of replies.
type Reply struct {
	Line      int
	ID, Model string
	Result    rules.JudgeResult
	// Err says why there is no Result. It is a Failure where the provider gave no answer.
	Err error
}

// Failure is a provider's account of a request that it did not answer in full.
type Failure string

func (f Failure) Error() string { return string(f) }

// Read reads a record a line, or the whole text as one record or a list of them. Each record may be of any form.
func Read(text string) (replies []Reply) {
	if json.Valid([]byte(text)) { // unlike gjson's, this check limits depth
		line, offset := 1, 0
		for _, record := range gjson.Parse(text).Array() { // an object is a list of one
			line, offset = line+strings.Count(text[offset:record.Index], "\n"), record.Index
			replies = append(replies, readRecord(record, line))
		}
		return replies
	}
	for i, line := range strings.Split(text, "\n") {
		switch line = strings.TrimSpace(textfile.TrimMark(line)); {
		case line == "":
		case json.Valid([]byte(line)):
			replies = append(replies, readRecord(gjson.Parse(line), i+1))
		default:
			replies = append(replies, Reply{Line: i + 1, Err: errors.New("the line is not JSON; write one reply a line")})
		}
	}
	return replies
}

func readRecord(record gjson.Result, line int) Reply {
	// An OpenAI result has both, and its id is the provider's own.
	reply := Reply{Line: line, ID: first(record, "custom_id", "id").String()}
	if reply.ID == "" {
		reply.Err = errors.New(`the reply has no "id" or "custom_id"; keep the one that its request had`)
		return reply
	}
	reply.Model = record.Get("model").Str
	if reply.Err = failure(record); reply.Err != nil {
		return reply
	}
	if record.Get("score").Type != gjson.Null {
		reply.Result, reply.Err = verdictOf(record, scoresOf(record))
		return reply
	}
	answer := first(record, "result.message", "response.body", "reply", "response", "output", "text", "content", "completion", "result")
	if answer.IsObject() {
		reply.Model = cmp.Or(answer.Get("model").Str, reply.Model)
	}
	reply.Result, reply.Err = readAnswer(answer)
	return reply
}

// failure returns what the envelope of a reply says went wrong.
func failure(record gjson.Result) error {
	detail := first(record, "result.error.error.message", "result.error.message", "response.body.error.message",
		"response.error.message", "error.message", "error")
	var cause []string
	if kind := record.Get("result.type").Str; kind != "" && kind != "succeeded" && kind != "message" {
		cause = append(cause, "the request is marked "+kind)
	}
	if status := record.Get("response.status_code"); status.Type == gjson.Number && status.Int()/100 != 2 {
		cause = append(cause, "HTTP status "+status.Raw)
	}
	if detail.Exists() && detail.Type != gjson.False {
		cause = append(cause, detail.String())
	}
	if cause == nil {
		return nil
	}
	return Failure(strings.Join(cause, ": "))
}

// readAnswer reads a model's text, a verdict, or a whole response of either provider.
func readAnswer(answer gjson.Result) (rules.JudgeResult, error) {
	switch {
	case !answer.Exists():
		return rules.JudgeResult{}, errors.New(`the line holds no reply; add "score" and "reason", or the model's text under "reply"`)
	case !answer.IsObject():
		return FindVerdict(visibleText(answer))
	case answer.Get("score").Exists():
		return verdictOf(answer, scoresOf(answer))
	}
	switch stop := first(answer, "stop_reason", "choices.0.finish_reason", "incomplete_details.reason").Str; stop {
	case "max_tokens", "length", "max_output_tokens":
		return rules.JudgeResult{}, Failure("the reply was cut off at its limit on tokens; export it again with a higher one")
	case "refusal", "content_filter":
		return rules.JudgeResult{}, Failure("the model stopped with " + stop)
	}
	if refusal := answer.Get("choices.0.message.refusal").Str; refusal != "" {
		return rules.JudgeResult{}, Failure("the model refused: " + refusal)
	}
	return FindVerdict(visibleText(first(answer, "choices.0.message.content", "content", `output.#(type=="message").content`, "message.content")))
}

// visibleText joins the text blocks of a message, which leaves out reasoning.
func visibleText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, block := range content.Array() {
		if kind := block.Get("type").Str; kind == "text" || kind == "output_text" {
			text.WriteString(block.Get("text").Str)
		}
	}
	return text.String()
}

// first returns the first of these values that is neither absent, null nor empty text.
func first(record gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := record.Get(path); value.Type != gjson.Null && value.Raw != `""` {
			return value
		}
	}
	return gjson.Result{}
}
