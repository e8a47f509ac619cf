package chat

import (
	"cmp"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// AssistantContent reads what the model said and called in content that is a string or a list of blocks.
// Citations split one answer into many blocks, so adjacent text is one message.
func (d *Draft) AssistantContent(content jsonindex.Value) {
	if !content.IsArray() {
		d.Say(pick.Text(content, ""))
		return
	}
	texts := make([]string, 0, 4)
	flush := func() {
		if len(texts) > 0 {
			d.Say(d.Join(texts))
			texts = texts[:0]
		}
	}
	before := d.Len()
	for block := range content.Items() {
		switch kind := block.Get("type").Text(); {
		case kind == "tool_call":
			flush()
			d.toolCalls(block.Get("value").Or(block))
		case strings.HasSuffix(kind, "tool_use"):
			flush()
			d.SawBlocks, d.SawSkillCall = true, d.SawSkillCall || block.Get("name").Text() == "Skill"
			d.ToolCall(block)
		case strings.HasSuffix(kind, "tool_result"):
			d.ToolResult(block, "")
		case kind == "thinking" || kind == "redacted_thinking":
			d.SawBlocks = true
		case pick.PartText(block).IsString():
			texts = append(texts, pick.PartText(block).Text())
		default:
			d.checkReplyPart(block)
		}
	}
	if flush(); d.Len() == before {
		d.Say("")
	}
}

// ToolResult reads a result's block, and returns the kind of the call that it answers. Answer is the human's, for a question.
func (d *Draft) ToolResult(block jsonindex.Value, answer string) transcripts.Kind {
	d.SawBlocks = true
	content := block.Get("content")
	failed := block.Get("is_error").IsTrue() || strings.HasSuffix(content.Get("type").Text(), "_error") ||
		pick.IsNonZero(content.Get("return_code")) || content.First().Get("success").IsFalse()
	return d.AnswerCall(block.Get("tool_use_id").Text(), assemble.Result{Output: pick.Output(content), Failed: failed, Answer: answer})
}

// toolCalls reads a call, or a list of them, that may be written as JSON inside a string.
func (d *Draft) toolCalls(v jsonindex.Value) {
	switch v = pick.Decoded(v); {
	case v.IsArray():
		for call := range v.Items() {
			d.ToolCall(call)
		}
	case v.IsObject():
		d.ToolCall(v)
	default:
		d.Call("", "", v)
	}
}

// ToolCall reads a call in any form that [CallOf] knows. Inspect and some harnesses keep the result in it too.
func (d *Draft) ToolCall(call jsonindex.Value) {
	name, args := CallOf(call)
	if name == "" && strings.Contains(call.Raw(), `"`) {
		d.Suspect(&d.Unread.Sure, "a call does not give its tool's name under `name`")
	}
	d.Call(call.Any("id", "tool_call_id", "call_id").Label(), name, args)
	if result := call.Any("result", "output"); result.IsSet() {
		d.Settle(assemble.Result{Output: pick.Output(result), Failed: IsFlaggedFailed(call)})
	}
}

// CallOf returns the tool and the arguments of a call in the form of Chat Completions, or in any of the flatter ones.
func CallOf(call jsonindex.Value) (name string, args jsonindex.Value) {
	function := call.Any("function", "custom")
	if function.IsObject() {
		call = function
	}
	name = cmp.Or(function.Text(), call.Any("name", "function_name", "tool_name", "toolName").Text())
	return name, call.Any("arguments", "args", "input", "parameters", "params", "tool_input", "tool_args")
}

// IsFlaggedFailed reports a result that has an error flag, under any of its usual names.
func IsFlaggedFailed(result jsonindex.Value) (failed bool) {
	for key, v := range result.Members() {
		switch key {
		case "error", "is_error", "isError", "tool_call_error":
			failed = failed || v.IsSet() && !v.IsFalse() && v.Raw() != `""`
		case "status":
			failed = failed || v.Text() == "error" || v.Text() == "failed"
		case "success":
			failed = failed || v.IsFalse()
		}
	}
	return failed
}
