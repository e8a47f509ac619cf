//go:build producers

package producers

import "testing"

var qwen = agent{
	pkg: "newer-qwen-code",
	api: chatCompletions,
	env: []string{"OPENAI_BASE_URL={url}/v1", "OPENAI_API_KEY=none", "OPENAI_MODEL=stand-in"},
	files: map[string]string{
		"~/.qwen/settings.json": `{"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false},
			"memory": {"enableManagedAutoMemory": false}, "ui": {"enableFollowupSuggestions": false}}`,
		".qwen/skills/alpha/SKILL.md": alphaSkill,
	},
}

func qwenCommand(version agent, flags ...string) []string {
	return append([]string{nodeDir + "/bin/node", modulesDir + "/" + version.pkg + "/cli.js", "--auth-type", "openai", "-y"}, flags...)
}

// askQwen returns a play of one process.
func askQwen(version agent, words, saveAs string, flags ...string) func(*stage) {
	return func(s *stage) {
		s.prompt(words, saveAs, append(qwenCommand(version, "-o", "stream-json", "-p", words), flags...)...)
	}
}

var (
	qwenStream  = recording{name: "stream", path: "stream.jsonl"}
	qwenSession = recording{name: "session", path: "home/.qwen/projects"}

	qwenTools = toolbox{
		shell: call{Name: "run_shell_command", Args: `{"command": %q, "is_background": false}`},
		read:  call{Name: "read_file", Args: `{"file_path": %q}`},
		write: call{Name: "write_file", Args: `{"file_path": %q, "content": %q}`},
		edit:  call{Name: "edit", Args: `{"file_path": %q, "old_string": %q, "new_string": %q}`},
		skill: call{Name: "skill", Args: `{"skill": %q}`},
		agent: call{Name: "agent", Args: `{"subagent_type": "general-purpose", "description": "Help", "run_in_background": false, "prompt": %q}`},
	}
)

// qwenScenarios are those that both versions play.
func qwenScenarios(version agent) []scenario {
	tools, both := qwenTools, []recording{qwenStream, qwenSession}
	once, again := askQwen(version, "Do it.", "stream.jsonl"), askQwen(version, "再来一次。", "stream.jsonl", "--continue")
	return []scenario{
		{name: "tools", script: tools.work(), play: once, recordings: both},
		{name: "failed-calls", script: tools.failures(), play: once, recordings: both},
		{name: "subagent", script: tools.delegation(reply{Text: "Helped."}), play: once, recordings: both},
		{name: "resume", script: tools.twoTurns(), recordings: both, play: func(s *stage) {
			once(s)
			again(s)
		}},
		{name: "resume-alone", script: tools.twoTurns(), recordings: []recording{{name: "stream", path: "stream.jsonl", processes: []int{2}}},
			play: func(s *stage) {
				askQwen(version, "Do it.", "first.jsonl")(s)
				again(s)
			}},
		{name: "compaction", script: tools.summarised(1), recordings: both, play: func(s *stage) {
			once(s)
			s.prompt("", "stream.jsonl", qwenCommand(version, "-o", "stream-json", "-p", "/compress", "--continue")...)
			again(s)
		}},
		{name: "api-error", script: tools.endingIn(reply{Status: 400}), play: once, recordings: both},
		{name: "killed", script: tools.endingIn(reply{Kill: true}), play: once, recordings: both},
	}
}

func TestOlderQwen(t *testing.T) {
	older := qwen
	older.pkg = "@qwen-code/qwen-code"
	older.test(t, qwenScenarios(older)...)
}

func TestQwen(t *testing.T) {
	tools, both := qwenTools, []recording{qwenStream, qwenSession}
	qwen.test(t, append(qwenScenarios(qwen),
		scenario{name: "json", script: tools.work(), recordings: []recording{{name: "json", path: "result.json"}},
			play: func(s *stage) { s.prompt("Do it.", "result.json", qwenCommand(qwen, "-o", "json", "-p", "Do it.")...) }},
		scenario{name: "typed-skill", script: []reply{{Text: "Hello."}}, play: askQwen(qwen, "/alpha now", "stream.jsonl"),
			recordings: amended(alsoLoaded("alpha"), qwenSession)},
		question("ask_user_question", colourQuestion, func(s *stage) { s.sit(qwenCommand(qwen, "-i", "Do it.")...) }, qwenSession),
		scenario{name: "fork", script: tools.twoTurns(),
			play: func(s *stage) {
				askQwen(qwen, "Do it.", "first.jsonl")(s)
				askQwen(qwen, "再来一次。", "stream.jsonl", "--continue", "--fork-session")(s)
			},
			recordings: []recording{{name: "stream", path: "stream.jsonl", processes: []int{2}}, {name: "session", path: qwenSession.path, runs: 2}}},
		scenario{name: "killed-in-subagent", script: tools.killedDelegation(), play: askQwen(qwen, "Do it.", "stream.jsonl"), recordings: both},
	)...)
}
