package assemble

import (
	"encoding/json"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Arguments that repeat a key or hold NaN mean different things to different decoders. They are rewritten here, once,
// so that every later reading agrees: a key keeps its last value, as it does for the agents, and NaN is null.

// strictArguments returns the arguments that a JSON string holds, or its text where that is not JSON.
func strictArguments(quoted string) string {
	text := jsonindex.Unquote(quoted)
	if args := jsonindex.Parse(text); isAmbiguous(args) {
		return strict(args)
	}
	return text
}

func isAmbiguous(v jsonindex.Value) bool {
	for item := range v.Items() {
		if isAmbiguous(item) {
			return true
		}
	}
	seen := map[string]bool{}
	for key, member := range v.Members() {
		if seen[key] || isAmbiguous(member) {
			return true
		}
		seen[key] = true
	}
	return v.Raw() == "NaN" || strings.TrimPrefix(v.Raw(), "-") == "Infinity"
}

// notFinite matches the numbers that JSON lacks. It matches strings too, so as to pass over their text.
var notFinite = lazy.Regexp(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

func strict(v jsonindex.Value) string {
	valid := notFinite().ReplaceAllStringFunc(v.Raw(), func(token string) string {
		if token[0] == '"' {
			return token
		}
		return "null"
	})
	var value any
	decoder := json.NewDecoder(strings.NewReader(valid))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // The index has validated all else.
	text, _ := json.Marshal(value)
	return string(text)
}

// stringsIn appends the strings at any depth of a value.
func stringsIn(v jsonindex.Value, found []string) []string {
	for item := range v.Items() {
		found = stringsIn(item, found)
	}
	for _, member := range v.Members() {
		found = stringsIn(member, found)
	}
	if v.IsString() {
		found = append(found, v.Text())
	}
	return found
}

// Arguments makes the arguments of a call from some members of the objects in which a stream keeps more than those.
func Arguments(wanted func(key string) bool, objects ...jsonindex.Value) jsonindex.Value {
	var members []string
	for _, object := range objects {
		for key, member := range object.Members() {
			if wanted(key) {
				quoted, _ := json.Marshal(key) // A string always has a JSON form.
				members = append(members, string(quoted)+":"+member.Raw())
			}
		}
	}
	return jsonindex.Parse("{" + strings.Join(members, ",") + "}")
}
