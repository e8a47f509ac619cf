package chat

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// IsItem reports an item of the Responses API.
func IsItem(v jsonindex.Value) bool {
	switch kind := v.Get("type").Text(); kind {
	case "message":
		return v.Has("role") && !v.Has("stop_reason")
	case "reasoning":
		return v.Any("summary", "encrypted_content").Exists()
	default:
		return (strings.HasSuffix(kind, "_call") || strings.HasSuffix(kind, "_call_output")) && v.Any("call_id", "status").Exists()
	}
}

// Item reads a Responses item that is not a message. For a result, it returns the kind of the call that it answers.
func (d *Draft) Item(item jsonindex.Value, kind string) transcripts.Kind {
	id := item.Any("call_id", "callId", "id").Text()
	switch {
	case kind == "reasoning":
		d.CountReply(false)
	case strings.HasSuffix(kind, "_output"), kind == "function_call_result":
		d.Replying = false
		return d.AnswerCall(id, itemResult(item))
	case kind == "function_call", kind == "custom_tool_call":
		d.CountReply(false)
		d.Call(id, item.Get("name").Text(), item.Any("arguments", "input"))
	case strings.HasSuffix(kind, "_call"):
		d.CountReply(false)
		d.Call(id, cmp.Or(item.Get("name").Text(), strings.TrimSuffix(kind, "_call")), withPatch(item.Any("arguments", "action", "operation").Or(item)))
		if !item.Any("call_id", "callId").IsSet() { // A hosted tool has no result item.
			d.Settle(assemble.Result{Output: pick.Output(item.Any("output", "outputs", "results", "error")), Failed: IsFlaggedFailed(item)})
		}
	case kind == "item_reference":
		d.LacksHistory()
	case IsToolType(kind):
		d.Suspect(&d.Unread.Sure, "an item has the unknown type "+pick.Quoted(kind))
	case IsToolPart(item):
		d.Suspect(&d.Unread.Likely, "an item has the unknown type "+pick.Quoted(kind))
	}
	return ""
}

func itemResult(item jsonindex.Value) assemble.Result {
	output := item.Any("output", "tools")
	failed := pick.ReportsFailure(output) || item.Get("status").Text() == "failed"
	if !output.First().Has("outcome") {
		return assemble.Result{Output: pick.Output(output), Failed: failed}
	}
	var printed strings.Builder
	for command := range output.Items() { // A shell call has an output for each of its commands.
		outcome := command.Get("outcome")
		failed = failed || outcome.Get("type").Text() == "timeout" || pick.IsNonZero(outcome.Any("exit_code", "exitCode"))
		printed.WriteString(command.Get("stdout").Text() + command.Get("stderr").Text())
	}
	return assemble.Result{Output: transcripts.Plain(printed.String()), Failed: failed}
}

// withPatch adds to the operation of an apply_patch_call the same change as a whole patch, from which files are rebuilt.
func withPatch(operation jsonindex.Value) jsonindex.Value {
	action := map[string]string{"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}[operation.Get("type").Text()]
	if action == "" {
		return operation
	}
	change := strings.TrimSuffix("*** "+action+" File: "+operation.Get("path").Text()+"\n"+operation.Get("diff").Text(), "\n")
	patch := pick.JSONString("*** Begin Patch\n" + change + "\n*** End Patch")
	return jsonindex.Parse(strings.TrimSuffix(operation.Raw(), "}") + `,"patch":` + patch + "}")
}

// LacksHistory notes a request that refers to earlier items and does not hold them.
func (d *Draft) LacksHistory() {
	d.LacksStart("The earlier part of the conversation is held by the API, and is not in the recording.")
}
