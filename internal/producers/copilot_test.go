//go:build producers

package producers

import "testing"

var copilot = agent{
	pkg:   "@github/copilot",
	api:   chatCompletions,
	env:   []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL={url}/v1", "COPILOT_MODEL=stand-in", "COPILOT_AUTO_UPDATE=false", "XDG_CACHE_HOME=/tmp/cache"},
	files: map[string]string{".github/skills/alpha/SKILL.md": alphaSkill},
}

const copilotProgram = modulesDir + "/@github/copilot-linux-x64/copilot"

func copilotCommand(words string, flags ...string) []string {
	return append([]string{copilotProgram, "--allow-all-tools", "--output-format", "json", "-p", words}, flags...)
}

func TestCopilot(t *testing.T) {
	both := []recording{{name: "stream", path: "stream.jsonl"}, {name: "session", path: "home/.copilot/session-state"}}
	once := func(s *stage) { s.prompt("Do it.", "stream.jsonl", copilotCommand("Do it.")...) }
	again := func(s *stage) {
		s.prompt("再来一次。", "stream.jsonl", copilotCommand("再来一次。", "--continue")...)
	}
	tools := toolbox{
		shell: call{Name: "bash", Args: `{"command": %q, "description": "Run it"}`},
		read:  call{Name: "view", Args: `{"path": %q}`},
		write: call{Name: "create", Args: `{"path": %q, "file_text": %q}`},
		edit:  call{Name: "edit", Args: `{"path": %q, "old_str": %q, "new_str": %q}`},
		skill: call{Name: "skill", Args: `{"skill": %q}`},
		agent: call{Name: "task", Args: `{"agent_type": "general-purpose", "name": "helper", "description": "Help", "mode": "sync", "prompt": %q}`},
	}
	copilot.test(t,
		scenario{name: "tools", script: tools.work(), play: once, recordings: both},
		scenario{name: "failed-calls", script: tools.failures(), play: once, recordings: both},
		scenario{name: "subagent", script: tools.delegation(reply{Text: "Helped."}), play: once, recordings: both},
		scenario{name: "resume", script: tools.twoTurns(), recordings: both, play: func(s *stage) {
			once(s)
			again(s)
		}},
		scenario{name: "compaction", script: tools.summarised(1), recordings: both, play: func(s *stage) {
			once(s)
			s.prompt("", "stream.jsonl", copilotCommand("/compact", "--continue")...)
			again(s)
		}},
		question("ask_user", `{"message": "Which colour?", "requestedSchema": {"properties": {"colour": {"type": "string", "enum": ["Red", "Blue"]}}}}`,
			func(s *stage) { s.sit(copilotProgram, "--allow-all-tools", "-i", "Do it.") }, both[1]),
		scenario{name: "autopilot", recordings: both,
			script: []reply{{Text: "Half is done."}, {Text: "All is done.", Calls: []call{{Name: "task_complete", Args: `{"summary": "Finished."}`}}}},
			play:   func(s *stage) { s.prompt("Do it.", "stream.jsonl", copilotCommand("Do it.", "--autopilot")...) }},
		scenario{name: "api-error", script: tools.endingIn(reply{Status: 400}), play: once, recordings: both},
		// The wait lets Copilot write its log, which it does in batches.
		scenario{name: "killed", script: []reply{{Calls: []call{tools.run("sleep 5")}}, {Kill: true}}, play: once, recordings: both},
		// Outside its terminal interface, Copilot passes a slash command to the model and loads nothing.
		scenario{name: "typed-skill", script: []reply{{Text: "Hello."}}, recordings: both,
			play: func(s *stage) { s.prompt("/alpha now", "stream.jsonl", copilotCommand("/alpha now")...) }},
	)
}
