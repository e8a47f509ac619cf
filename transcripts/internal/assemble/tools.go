package assemble

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// kindOf knows the built-in tools of the common agents. A bare "search" or "create" could be anything.
func kindOf(name string) transcripts.Kind {
	switch strings.ToLower(name) {
	case "read", "read_file", "readfile", "read_many_files", "notebookread", "view_image", "view_file":
		return transcripts.KindRead
	case "write", "write_file", "writefile", "create_file", "write_to_file":
		return transcripts.KindWrite
	case "edit", "multiedit", "notebookedit", "edit_file", "replace", "patch", "apply_patch", "applypatch", "apply_patch_call", "file_change",
		"str_replace", "strreplace", "editnotebook", "str_replace_editor", "str_replace_based_edit_tool", "text_editor", "file_editor",
		"text_editor_code_execution":
		return transcripts.KindEdit
	case "bash", "powershell", "shell", "shell_command", "exec_command", "exec", "write_stdin", "local_shell", "container.exec",
		"command_execution", "run_shell_command", "execute_bash", "bash_command", "bash_session", "terminal", "run_terminal_cmd",
		"execute_command", "bash_code_execution", "monitor", "bash_tool":
		return transcripts.KindShell
	case "grep", "glob", "ls", "list_dir", "list_directory", "list_files", "search_files", "search_file_content", "grep_search",
		"grep_files", "rg", "file_search", "codebase_search", "semanticsearch", "semsearch":
		return transcripts.KindSearch
	case "websearch", "webfetch", "web_search", "web_fetch", "google_web_search", "web_extract", "web_search_preview", "web.run", "web.search":
		return transcripts.KindWeb
	case "skill", "activate_skill", "skill_view", "load_skill":
		return transcripts.KindSkill
	case "task", "agent", "spawn_agent", "collab_tool_call", "delegate_task", "delegate_to_agent", "invoke_agent", "workflow":
		return transcripts.KindAgent
	case "askuserquestion", "ask_user_question", "ask_user", "request_user_input", "request_user_input_async", "askquestion", "ask_user_input_v0":
		return transcripts.KindAsk
	}
	return transcripts.KindOther
}

// kindByArguments knows the built-in tools whose names are too common to go by alone.
func kindByArguments(name string, args jsonindex.Value) transcripts.Kind {
	switch {
	case name == "view" && args.Has("path"):
		return transcripts.KindRead
	case name == "create" && args.Has("path", "file_text"):
		return transcripts.KindWrite
	case name == "list" && args.Has("path"):
		return transcripts.KindSearch
	case name == "question" && args.Get("questions").IsArray():
		return transcripts.KindAsk
	}
	return transcripts.KindOther
}

// changesNoFile knows the tools of no kind that leave files alone. After any other, the list of files is partial.
// With nothing to type, write_stdin only waits.
func changesNoFile(name string) bool {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case "todowrite", "todoread", "todolist", "todo", "writetodos", "updatetodo", "updateplan", "updatetopic", "reportintent",
		"taskcreate", "taskupdate", "tasklist", "taskget", "taskoutput", "taskstop", "tasktracker", "taskcomplete",
		"toolsearch", "enterplanmode", "exitplanmode", "think", "finish", "structuredoutput", "lsp", "sendmessage",
		"bashoutput", "killshell", "killbash", "readbash", "stopbash", "listbash", "wait", "writestdin",
		"waitagent", "closeagent", "readagent", "listagents", "sendinput", "resumeagent",
		"listmcpresources", "listmcpresourcetemplates", "readmcpresource", "listmcpresourcestool", "readmcpresourcetool",
		"readlints", "updatetodos", "readtodos", "createplan", "switchmode", "await", "awaitshell", "presentfiles", "conversationsearch":
		return true
	}
	return false
}

// keepsStatus knows the shell tools whose results always tell whether the line failed.
func keepsStatus(name string) bool {
	return slices.Contains([]string{"Bash", "command_execution", "exec_command", "shell_command"}, name)
}

// keepsFolder is false for the shell tools that start a new shell for each call.
func keepsFolder(name string) bool {
	return !slices.Contains([]string{"command_execution", "exec_command", "shell_command", "exec", "local_shell", "run_shell_command"}, name)
}

// isAnsweredLater knows the questions whose result only says that they were put. The answer is a message of its own.
func isAnsweredLater(name string) bool {
	return name == "ask_user_input_v0" || name == "request_user_input_async"
}
