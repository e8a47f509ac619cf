package formats

import (
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/assemble"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// partText returns the visible text of one part of a message's content.
func partText(part jsonindex.Value) jsonindex.Value {
	if part.IsString() {
		return part
	}
	switch part.Get("type").Text() {
	case "text", "input_text", "output_text", "":
		if !part.Get("thought").IsTrue() {
			return part.Any("text", "value", "content")
		}
	case "refusal":
		return part.Get("refusal")
	}
	return jsonindex.Value{}
}

// textOf returns the visible text of content that is a string or a list of parts.
func textOf(content jsonindex.Value, separator string) string {
	if !content.IsArray() {
		return partText(content).Or(content).Label()
	}
	var buffer [4]string
	texts := buffer[:0]
	for part := range content.Items() {
		if text := partText(part).Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// outputOf defers the decoding of a tool's output. Output that has no text parts stays JSON.
func outputOf(content jsonindex.Value) transcripts.Text {
	switch {
	case !content.IsSet():
		return transcripts.Text{}
	case content.IsString():
		return transcripts.Lazy(content.Raw(), jsonindex.Unquote)
	case content.IsArray():
		return transcripts.Lazy(content.Raw(), decodeParts)
	}
	return transcripts.Plain(content.Raw())
}

func decodeParts(raw string) string {
	parts := jsonindex.Parse(raw)
	for part := range parts.Items() {
		if kind := part.Get("type").Text(); strings.Contains(kind, "text") || strings.Contains(kind, "image") || part.Has("text") {
			return textOf(parts, "\n")
		}
	}
	return raw
}

// opening returns the undecoded start of the first text in some content, which is enough to see a fixed prefix.
func opening(content jsonindex.Value) string {
	if content.IsArray() {
		content = partText(content.First())
	}
	if !content.IsString() {
		return ""
	}
	return content.Raw()[1:]
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if prefix == "" || s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// between returns the text inside the first element with this tag.
func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// reportsFailure reads the ways in which Codex and agents like it say, inside a tool's output, that the tool failed.
func reportsFailure(output jsonindex.Value) bool {
	if output.IsObject() {
		return output.Get("success").IsFalse() || isNonZero(output.Get("exit_code").Or(output.At("metadata", "exit_code")))
	}
	head := opening(output)
	if strings.HasPrefix(head, "{") {
		// These are the ends of exit_code and success. A search is far quicker where it starts with a rare letter.
		if !strings.Contains(head, `xit_code\"`) && !strings.Contains(head, `ccess\"`) {
			return false
		}
		if inner := jsonindex.Parse(textOf(output, "")); inner.IsObject() {
			return reportsFailure(inner)
		}
	}
	if hasAnyPrefix(head, "Script failed", "apply_patch verification failed", "failed to parse function arguments", "failed in sandbox",
		"execution error:", "exec_command failed", "write_stdin failed", "exec command rejected", "patch rejected", "unsupported call",
		`aborted"`, "aborted by user") {
		return true
	}
	if !hasAnyPrefix(head, "Exit code", "Chunk ID:", "Wall time:", "Command:", "Process exited") {
		return false
	}
	header, _, _ := strings.Cut(head, `Output:`)
	return exitCodeAfter(header, "Process exited with code ") || exitCodeAfter(header, "Exit code: ") || exitCodeAfter(header, "Exit code ") ||
		strings.Contains(header, `\naborted by user`)
}

// exitCodeAfter reports whether a number other than zero follows the last of these labels.
func exitCodeAfter(text, label string) bool {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return false
	}
	digits := strings.TrimPrefix(text[at+len(label):], "-")
	code, _ := strconv.Atoi(digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))])
	return code != 0
}

func isNonZero(v jsonindex.Value) bool {
	n, _ := v.Float()
	return n != 0
}

// assistantContent reads what the model said and called in content that is a string or a list of blocks.
// Citations split one answer into many blocks, so adjacent text is one message.
func (d *draft) assistantContent(content jsonindex.Value) {
	if !content.IsArray() {
		d.Say(textOf(content, ""))
		return
	}
	var buffer [4]string
	texts := buffer[:0]
	flush := func() {
		if len(texts) > 0 {
			d.Say(strings.Join(texts, d.partSeparator))
			texts = texts[:0]
		}
	}
	before := d.Len()
	for block := range content.Items() {
		switch kind := block.Get("type").Text(); {
		case kind == "tool_call":
			flush()
			d.embeddedCalls(block.Get("value").Or(block))
		case strings.HasSuffix(kind, "tool_use"):
			flush()
			d.toolUse(block)
		case strings.HasSuffix(kind, "tool_result"):
			d.toolResult(block, "")
		case kind == "thinking" || kind == "redacted_thinking":
			d.sawBlocks = true
		default:
			if text := partText(block); text.IsString() {
				texts = append(texts, text.Text())
			} else {
				d.checkReplyPart(block)
			}
		}
	}
	if flush(); d.Len() == before {
		d.Say("")
	}
}

func (d *draft) toolUse(block jsonindex.Value) {
	name := block.Get("name").Text()
	if name == "" {
		d.suspect(&d.unread.sure, namelessCall)
	}
	d.sawBlocks, d.sawSkillCall = true, d.sawSkillCall || name == "Skill"
	d.Call(block.Get("id").Text(), name, block.Any("input", "arguments"))
	if block.Has("result") { // Inspect keeps a hosted tool's result in its call
		d.Settle(assemble.Result{Output: outputOf(block.Get("result")), Failed: block.Get("error").IsSet()})
	}
}

func (d *draft) toolResult(block jsonindex.Value, answer string) transcripts.Kind {
	d.sawBlocks = true
	content := block.Get("content")
	failed := block.Get("is_error").IsTrue() || strings.HasSuffix(content.Get("type").Text(), "_error") ||
		isNonZero(content.Get("return_code")) || content.First().Get("success").IsFalse()
	return d.result(block.Get("tool_use_id").Text(), assemble.Result{Output: outputOf(content), Failed: failed, Answer: answer})
}

// embeddedCalls reads {name, arguments}, or a list of them, that may be written as JSON inside a string.
func (d *draft) embeddedCalls(v jsonindex.Value) {
	inner := v
	if v.IsString() {
		inner = jsonindex.Parse(v.Text())
	}
	switch {
	case inner.IsArray():
		for call := range inner.Items() {
			d.toolCall(call)
		}
	case inner.IsObject():
		d.toolCall(inner)
	default:
		d.Call("", "", v)
	}
}

// toolCall reads a call in the form of Chat Completions, or in the flatter ones of harnesses.
func (d *draft) toolCall(call jsonindex.Value) {
	function := call.Any("function", "custom")
	name := function
	if !function.IsObject() {
		function = call
	}
	if !name.IsString() {
		name = function.Any("name", "function_name", "tool_name", "toolName")
	}
	if !name.Exists() && strings.Contains(call.Raw(), `"`) {
		d.suspect(&d.unread.sure, namelessCall)
	}
	args := function.Any("arguments", "args", "input", "parameters", "params", "tool_input", "tool_args")
	d.Call(call.Any("id", "tool_call_id", "call_id").Label(), name.Text(), args)
	if result := call.Any("result", "output"); result.IsSet() { // Some harnesses keep the result in its call.
		d.Settle(assemble.Result{Output: outputOf(result), Failed: isFlaggedFailed(call)})
	}
}

const namelessCall = "a call does not give its tool's name under `name`"

// textOrJSON returns a string's text, and any other value as it is written.
func textOrJSON(v jsonindex.Value) string {
	if v.IsObject() || v.IsArray() {
		return v.Raw()
	}
	return v.Label()
}
