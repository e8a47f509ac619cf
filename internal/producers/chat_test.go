//go:build producers

package producers

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// chatCompletions is the protocol of OpenAI that other providers have taken up.
var chatCompletions = api{
	model: func(w http.ResponseWriter, r *http.Request, body string) string {
		if r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return ""
		}
		return gjson.Get(body, "model").String()
	},
	respond: func(w http.ResponseWriter, _ *http.Request, body, id string, served *reply) {
		served.Usage.Written = 0
		spent := object{
			"prompt_tokens": served.Usage.Input, "completion_tokens": served.Usage.Output, "total_tokens": served.Usage.Input + served.Usage.Output,
			"prompt_tokens_details":     object{"cached_tokens": served.Usage.Cached},
			"completion_tokens_details": object{"reasoning_tokens": served.Usage.Reasoning},
		}
		var calls []object
		finish := "stop"
		for i, c := range served.Calls {
			calls = append(calls, object{"index": i, "id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Args}})
			finish = "tool_calls"
		}
		response := func(kind string, spent object, choices ...object) object {
			return object{"id": id, "object": kind, "created": 1, "model": served.Model, "choices": append([]object{}, choices...), "usage": spent}
		}
		if !gjson.Get(body, "stream").Bool() {
			message := object{"role": "assistant", "content": served.Text, "tool_calls": calls}
			writeJSON(w, response("chat.completion", spent, object{"index": 0, "message": message, "finish_reason": finish}))
			return
		}
		const chunk = "chat.completion.chunk"
		for _, piece := range pieces(served.Text) {
			writeEvent(w, "", response(chunk, nil, object{"index": 0, "delta": object{"role": "assistant", "content": piece}}))
		}
		for _, c := range calls {
			writeEvent(w, "", response(chunk, nil, object{"index": 0, "delta": object{"role": "assistant", "tool_calls": []object{c}}}))
		}
		writeEvent(w, "", response(chunk, nil, object{"index": 0, "delta": object{}, "finish_reason": finish}))
		writeEvent(w, "", response(chunk, spent))
		fmt.Fprint(w, "data: [DONE]\n\n")
	},
}
