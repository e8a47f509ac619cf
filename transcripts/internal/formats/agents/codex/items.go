package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// This file turns the items of a rollout, which record what a tool carried out, into calls.

// The kinds of item that stand for a call, under the name of the tool.
const (
	commandTool = "exec_command"
	patchTool   = "apply_patch"
	mcpTool     = "mcp"
	searchTool  = "web_search"
)

// itemKinds maps the types of items, and of the events that older rollouts have in their place, to those kinds.
var itemKinds = map[string]string{
	"CommandExecution": commandTool, "exec_command_end": commandTool,
	"FileChange": patchTool, "patch_apply_end": patchTool,
	"McpToolCall": mcpTool, "mcp_tool_call_end": mcpTool, "DynamicToolCall": mcpTool,
	"WebSearch": searchTool, "web_search_end": searchTool,
	"ImageView": "view_image",
}

func itemFailed(item jsonindex.Value) bool {
	status, result := item.Get("status").Text(), item.Get("result")
	hasError := item.Get("error").IsSet() || result.Has("Err") || result.Get("Ok").Or(result).Get("isError").IsTrue()
	return hasError || status == "failed" || status == "declined" || pick.IsNonZero(item.Get("exit_code")) || item.Get("success").IsFalse()
}

// callsUnrecordedTool reports whether a script names a tool that leaves no item, such as the one that updates a plan.
func callsUnrecordedTool(script string) bool {
	return slices.ContainsFunc(strings.Split(script, "await tools.")[1:], func(call string) bool {
		return !pick.StartsWith(call, commandTool, patchTool, "shell_command", "write_stdin", "view_image", "mcp__", "web__")
	})
}

// callOf returns the call that the model would have made to get an item directly.
func callOf(kind string, item jsonindex.Value, dir string) (name string, args jsonindex.Value) {
	switch kind {
	case commandTool:
		return kind, jsonindex.Parse(`{"command":` + cmp.Or(item.Get("command").Raw(), `""`) + `,"workdir":` + pick.JSONString(localPath(item.Get("cwd").Text())) + "}")
	case patchTool:
		return kind, jsonindex.Parse(pick.JSONString(patchOf(item.Get("changes"), dir)))
	case searchTool:
		return kind, item.Get("action").Or(jsonindex.Parse(`{"query":` + pick.JSONString(item.Get("query").Text()) + "}"))
	case mcpTool:
		call := item.Get("invocation").Or(item)
		if name = call.Get("tool").Text(); call.Has("server") {
			name = "mcp__" + call.Get("server").Text() + "__" + name
		}
		return name, call.Get("arguments")
	}
	return kind, jsonindex.Parse(`{"path":` + pick.JSONString(localPath(item.Get("path").Text())) + "}")
}

// localPath returns the path that a file: URL names, and any other text as it is.
func localPath(text string) string {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "file" {
		return text
	}
	if path := address.Path; len(path) > 2 && path[2] == ':' {
		return path[1:] // It starts with a drive letter.
	}
	return address.Path
}

// patchOf writes the recorded changes to files as a patch, with paths from the working folder as the model gives them.
func patchOf(changes jsonindex.Value, dir string) string {
	relative := func(path string) string {
		if rest, inside := strings.CutPrefix(path, dir); inside && dir != "" && pick.StartsWith(rest, "/", `\`) {
			return rest[1:]
		}
		return path
	}
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n")
	for path, change := range changes.Members() {
		switch path = relative(path); change.Get("type").Text() {
		case "add":
			patch.WriteString("*** Add File: " + path + "\n")
			for line := range strings.Lines(change.Get("content").Text()) {
				patch.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			patch.WriteString("*** Delete File: " + path + "\n")
		default:
			patch.WriteString("*** Update File: " + path + "\n")
			if moved := change.Get("move_path").Text(); moved != "" {
				patch.WriteString("*** Move to: " + relative(moved) + "\n")
			}
			if _, hunks, found := strings.Cut(change.Get("unified_diff").Text(), "@@"); found {
				hunks, _, _ = strings.Cut(hunks, "\n\nMoved to: ")
				patch.WriteString("@@" + strings.TrimSuffix(hunks, "\n") + "\n")
			}
		}
	}
	return patch.String() + "*** End Patch"
}
