package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
)

// This file reads what the programs print.

// events returns the lines that are JSON objects.
func events(stdout string) (list []gjson.Result) {
	for line := range strings.Lines(stdout) {
		if strings.HasPrefix(line, "{") && json.Valid([]byte(line)) {
			list = append(list, gjson.Parse(line))
		}
	}
	return list
}

// countEvents counts the events that have one of some texts at a path.
func countEvents(stdout, path string, texts ...string) int {
	return len(lists.Where(events(stdout), func(event gjson.Result) bool { return slices.Contains(texts, event.Get(path).Str) }))
}

var sessionID = lazy.Regexp(`^[\w][\w-]*$`)

// Session returns the id of the session that a stream of events begins, or "". It is safe in a path and as an argument.
func Session(stdout string) string {
	for _, event := range events(stdout) {
		if id := cmp.Or(event.Get("session_id").Str, event.Get("thread_id").Str); sessionID().MatchString(id) {
			return id
		}
	}
	return ""
}

// Reply returns the model's own text in what any command printed. The error is the program's account of a failure.
func Reply(stdout string) (string, error) {
	text := withoutCursorCodes(stdout)
	if strings.HasPrefix(strings.TrimSpace(text), "Thinking...\n") {
		_, text, _ = strings.Cut(text, "...done thinking.")
	}
	list := events(text)
	if json.Valid([]byte(text)) {
		list = gjson.Parse(text).Array() // An object is a list of one.
	} else if len(list) != strings.Count(strings.TrimSpace(text), "\n")+1 {
		return text, nil // A model may quote an event, so only a text with nothing else in it is a stream.
	}
	var pieces []string // of the last reply
	for _, event := range list {
		switch kind := event.Get("type").Str; {
		case event.Get("score").Exists(), event.Get("Score").Exists():
			return text, nil
		case event.Get("is_error").Bool(), kind == "turn.failed", event.Get("status").Str == "error" && kind == "result":
			return "", errors.New(cmp.Or(event.Get("error.message").Str, event.Get("result").Str, event.Get("subtype").Str, "the command reported an error"))
		case event.Get("structured_output").Exists():
			pieces = []string{event.Get("structured_output").String()}
		case event.Get("result").Exists():
			pieces = []string{event.Get("result").String()}
		case event.Get("response").Exists():
			pieces = []string{event.Get("response").String()}
		case event.Get("item.type").Str == "agent_message":
			pieces = []string{event.Get("item.text").String()}
		case kind == "message" && event.Get("delta").Bool():
			pieces = append(pieces, event.Get("content").Str)
		}
	}
	if pieces == nil {
		return text, nil
	}
	return strings.Join(pieces, ""), nil
}

// cursorCode matches any control sequence. First comes ollama's way to wrap a line: it goes back over the start of a
// word, erases that, and prints the word again on the next line.
var cursorCode = lazy.Regexp(`(?:\x1b\[(\d+)D)?\x1b\[K\r?\n|\x1b\[[0-?]*[ -/]*[@-~]`)

func withoutCursorCodes(text string) string {
	var shown []rune
	from := 0
	for _, at := range cursorCode().FindAllStringSubmatchIndex(text, -1) {
		shown, from = append(shown, []rune(text[from:at[0]])...), at[1]
		if at[2] >= 0 {
			back, _ := strconv.Atoi(text[at[2]:at[3]])
			shown = shown[:max(0, len(shown)-back)]
		}
	}
	return string(shown) + text[from:]
}
