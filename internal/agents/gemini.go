package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/subpath"
)

// Gemini CLI refuses to run in a folder that it was not told to trust. The folder is new, and holds only what rescore put there.
const geminiTrust = "GEMINI_CLI_TRUST_WORKSPACE=true"

var gemini = Agent{
	Ask: func(command []string, aside string) (Launch, error) {
		policy := filepath.Join(aside, "no-tools.toml")
		args := withValue(withValue(geminiHeadless(command), "--extensions -e", "none"), "--allowed-mcp-server-names", "none")
		return Launch{
			Args: append(args, "--policy", policy), Env: []string{geminiTrust},
			Files: map[string]string{policy: "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"},
		}, nil
	},
	// Only a backslash keeps @path from being attached, and it reaches the model.
	defuse: func(question string) string {
		if !strings.Contains(question, "@") {
			return question
		}
		return strings.ReplaceAll(question, "@", `\@`) + "\n\nA backslash was added before each at sign above. Read the text without it."
	},
	Forget: func(folder string) {
		for _, state := range geminiState(folder) {
			_ = os.RemoveAll(state) // What stays is an ordinary session.
		}
	},
	Work: func(command []string, task Task) (Launch, error) {
		launch := Launch{Args: withValue(geminiHeadless(command), "--output-format -o", "stream-json"), Env: []string{geminiTrust}}
		if !task.Given { // Otherwise the run's copy wins over the user's.
			launch.Files = map[string]string{filepath.Join(task.Folder, ".gemini", "settings.json"): `{"skills": {"disabled": [` + toJSON(task.Skill) + `]}}`}
		}
		// Gemini CLI does not offer a tool that it would have to ask about, so no refusal would tell the user.
		if _, found := valueOf(command, "-y", "--yolo", "--approval-mode", "--allowed-tools", "--policy"); !found {
			launch.Note = "Unless your policies allow it, gemini loads no skill and writes no file here; see its --allowed-tools and --approval-mode."
		}
		return launch, nil
	},
	Skills: ".gemini/skills",
	Resume: func(args []string, session string) []string { return withValue(args, "--resume", session) },
	Logs: func(session, folder string) map[string]string {
		logs := map[string]string{}
		for _, state := range geminiState(folder) {
			for _, path := range subpath.Glob(state, "chats/*.jsonl") {
				if firstRecord(path).Get("sessionId").Str == session {
					logs[LogName] = path
					break
				}
			}
			for _, path := range subpath.Glob(state, "chats/"+session+"/*.jsonl") {
				logs[session+"/"+filepath.Base(path)] = path
			}
		}
		return logs
	},
	Refused: func(stdout, _ string) int {
		return countEvents(stdout, "error.type", "tool_not_registered", "policy_violation")
	},
}

// geminiHeadless drops a -p that has no prompt after it, which would be a usage error. A pipe is enough to make it headless.
func geminiHeadless(command []string) []string {
	i := slices.IndexFunc(command, func(arg string) bool { return arg == "-p" || arg == "--prompt" })
	hasPrompt := i+1 < len(command) && !strings.HasPrefix(command[i+1], "-")
	if i < 0 || hasPrompt {
		return command
	}
	return slices.Concat(command[:i], command[i+1:])
}

// geminiState returns the folders in which Gemini CLI keeps what happened in one working folder, and in no other.
func geminiState(folder string) (states []string) {
	for _, marker := range subpath.Glob(filepath.Join(home("GEMINI_CLI_HOME", ""), ".gemini"), "*/*/.project_root") {
		if root, _ := os.ReadFile(marker); strings.EqualFold(strings.TrimSpace(string(root)), folder) {
			states = append(states, filepath.Dir(marker))
		}
	}
	return states
}
