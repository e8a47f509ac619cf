package formats

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// item reads a Responses item that is not a message. For a result, it returns the kind of the call that it answers.
func (d *draft) item(item jsonindex.Value, kind string) transcripts.Kind {
	id := item.Any("call_id", "callId", "id").Text()
	switch {
	case kind == "reasoning":
		d.reply(false)
	case strings.HasSuffix(kind, "_output"), kind == "function_call_result":
		d.replying = false
		return d.result(id, itemResult(item))
	case kind == "function_call", kind == "custom_tool_call":
		d.reply(false)
		d.Call(id, item.Get("name").Text(), item.Any("arguments", "input"))
	case strings.HasSuffix(kind, "_call"):
		d.reply(false)
		args := item.Any("arguments", "action", "operation").Or(item)
		if kind == "apply_patch_call" {
			args = withPatch(args)
		}
		d.Call(id, cmp.Or(item.Get("name").Text(), strings.TrimSuffix(kind, "_call")), args)
		if !item.Any("call_id", "callId").IsSet() { // A hosted tool has no result item.
			failed := item.Get("status").Text() == "failed" || item.Get("error").IsSet()
			d.Settle(assemble.Result{Output: outputOf(item.Any("output", "outputs", "results", "error")), Failed: failed})
		}
	case kind == "item_reference":
		d.lacksHistory()
	case isToolType(kind):
		d.suspect(&d.unread.sure, "an item has the unknown type "+quoted(kind))
	case isToolPart(item):
		d.suspect(&d.unread.likely, "an item has the unknown type "+quoted(kind))
	}
	return ""
}

func itemResult(item jsonindex.Value) assemble.Result {
	output := item.Any("output", "tools")
	result := assemble.Result{Output: outputOf(output), Failed: reportsFailure(output) || item.Get("status").Text() == "failed"}
	if output.First().Has("outcome") { // A shell call has an output for each of its commands.
		result.Output = transcripts.Lazy(output.Raw(), shellOutputs)
		for command := range output.Items() {
			outcome := command.Get("outcome")
			result.Failed = result.Failed || outcome.Get("type").Text() == "timeout" || isNonZero(outcome.Any("exit_code", "exitCode"))
		}
	}
	return result
}

func shellOutputs(raw string) string {
	var text strings.Builder
	for command := range jsonindex.Parse(raw).Items() {
		text.WriteString(command.Get("stdout").Text() + command.Get("stderr").Text())
	}
	return text.String()
}

// withPatch adds to the operation of an apply_patch_call the same change as a whole patch, from which files are rebuilt.
func withPatch(operation jsonindex.Value) jsonindex.Value {
	action := map[string]string{"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}[operation.Get("type").Text()]
	if action == "" {
		return operation
	}
	lines := []string{"*** Begin Patch", "*** " + action + " File: " + operation.Get("path").Text()}
	if diff := strings.TrimSuffix(operation.Get("diff").Text(), "\n"); diff != "" {
		lines = append(lines, diff)
	}
	patch := jsonString(strings.Join(append(lines, "*** End Patch"), "\n"))
	return jsonindex.Parse(strings.TrimSuffix(operation.Raw(), "}") + `,"patch":` + patch + "}")
}

// isHostedResult reports a result that the API produced itself, in the middle of one response.
func isHostedResult(item jsonindex.Value) bool {
	kind := item.Get("type").Text()
	return kind == "shell_call_output" || kind == "tool_search_output"
}

// lacksHistory notes a request that refers to earlier items and does not hold them.
func (d *draft) lacksHistory() {
	d.Run.AddGap(transcripts.SubagentFacts, "The earlier part of the conversation is held by the API, and is not in the recording.")
}
