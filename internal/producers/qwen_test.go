//go:build producers

package producers

import "testing"

var qwen = agent{
	pkg: "@qwen-code/qwen-code",
	api: chatCompletions,
	env: []string{"OPENAI_BASE_URL={url}/v1", "OPENAI_API_KEY=none", "OPENAI_MODEL=stand-in"},
	files: map[string]string{
		"~/.qwen/settings.json": `{"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false},
			"memory": {"enableManagedAutoMemory": false}}`,
		".qwen/skills/alpha/SKILL.md": skillFile("alpha"),
	},
}

func qwenCommand(words string, flags ...string) []string {
	argv := []string{nodeDir + "/bin/node", modulesDir + "/@qwen-code/qwen-code/cli.js", "--auth-type", "openai", "-y", "-o", "stream-json", "-p", words}
	return append(argv, flags...)
}

func TestQwen(t *testing.T) {
	both := []recording{{name: "stream", path: "stream.jsonl"}, {name: "session", path: "home/.qwen/projects"}}
	once := func(s *stage) { s.prompt("Do it.", "stream.jsonl", qwenCommand("Do it.")...) }
	again := func(s *stage) {
		s.prompt("再来一次。", "stream.jsonl", qwenCommand("再来一次。", "--continue")...)
	}
	tools := toolbox{
		shell: call{Name: "run_shell_command", Args: `{"command": %q, "is_background": false}`},
		read:  call{Name: "read_file", Args: `{"file_path": %q}`},
		write: call{Name: "write_file", Args: `{"file_path": %q, "content": %q}`},
		edit:  call{Name: "edit", Args: `{"file_path": %q, "old_string": %q, "new_string": %q}`},
		skill: call{Name: "skill", Args: `{"skill": %q}`},
		agent: call{Name: "agent", Args: `{"subagent_type": "general-purpose", "description": "Help", "prompt": %q}`},
	}
	qwen.test(t,
		scenario{name: "tools", script: tools.work(), play: once, recordings: both},
		scenario{name: "failed-calls", script: tools.failures(), play: once, recordings: both},
		scenario{name: "subagent", script: tools.delegation(reply{Text: "Helped."}), play: once, recordings: both},
		scenario{name: "resume", script: tools.twoTurns(), recordings: both, play: func(s *stage) {
			once(s)
			again(s)
		}},
		scenario{name: "resume-alone", script: tools.twoTurns(), recordings: []recording{{name: "stream", path: "stream.jsonl", processes: []int{2}}},
			play: func(s *stage) {
				s.prompt("Do it.", "first.jsonl", qwenCommand("Do it.")...)
				again(s)
			}},
		scenario{name: "compaction", script: tools.summarised(1), recordings: both, play: func(s *stage) {
			once(s)
			s.prompt("", "stream.jsonl", qwenCommand("/compress", "--continue")...)
			again(s)
		}},
		scenario{name: "api-error", script: tools.endingIn(reply{Status: 400}), play: once, recordings: both},
		scenario{name: "killed", script: tools.endingIn(reply{Kill: true}), play: once, recordings: both},
	)
}
