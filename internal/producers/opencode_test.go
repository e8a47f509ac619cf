//go:build producers

package producers

import (
	"slices"
	"testing"
)

var openCode = agent{
	pkg: "opencode-ai",
	api: chatCompletions,
	env: []string{
		// The skill tool needs ripgrep, which OpenCode would otherwise download.
		"PATH=" + modulesDir + "/@qwen-code/qwen-code/vendor/ripgrep/x64-linux:/usr/bin:/bin",
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_PURE=1",
	},
	files: map[string]string{
		"opencode.json": `{"model": "local/stand-in", "permission": "allow", "provider": {"local": {
			"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "{url}/v1", "apiKey": "none"},
			"models": {"stand-in": {"limit": {"context": 100000, "output": 4000}, "cost": {"input": 2, "output": 10, "cache_read": 1}}}}}}`,
		".agents/skills/alpha/SKILL.md": alphaSkill,
	},
	asides: []reply{{Role: byChore, When: holding("title generator"), Text: "A title"}},
	price: func(served reply) float64 {
		return float64(2*(served.Usage.Input-served.Usage.Cached)+served.Usage.Cached+10*served.Usage.Output) / 1e6
	},
}

const openCodeProgram = modulesDir + "/opencode-linux-x64/bin/opencode"

func askOpenCode(s *stage, words, saveAs string, flags ...string) {
	s.prompt(words, saveAs, slices.Concat([]string{openCodeProgram, "run", "--format", "json"}, flags, []string{words})...)
}

// exportOpenCode saves the session whose id a saved file holds under a key.
func exportOpenCode(s *stage, saved, key, saveAs string) {
	s.run(saveAs, openCodeProgram, "export", s.find(saved, key))
}

func TestOpenCode(t *testing.T) {
	both := []recording{{name: "stream", path: "stream.jsonl"}, {name: "export", path: "export.json"}}
	once := func(s *stage) {
		askOpenCode(s, `Say "yes" and begin.`, "stream.jsonl")
		exportOpenCode(s, "stream.jsonl", "sessionID", "export.json")
	}
	tools := toolbox{
		shell: call{Name: "bash", Args: `{"command": %q, "description": "Run it"}`},
		read:  call{Name: "read", Args: `{"filePath": %q}`},
		write: call{Name: "write", Args: `{"filePath": %q, "content": %q}`},
		edit:  call{Name: "edit", Args: `{"filePath": %q, "oldString": %q, "newString": %q}`},
		skill: call{Name: "skill", Args: `{"name": %q}`},
		agent: call{Name: "task", Args: `{"subagent_type": "general", "description": "Help", "prompt": %q}`},
	}
	openCode.test(t,
		scenario{name: "tools", script: tools.work(), play: once, recordings: both},
		scenario{name: "failed-calls", script: tools.failures(), play: once, recordings: both},
		scenario{name: "subagent", script: tools.delegation(reply{Text: "Helped."}),
			play: func(s *stage) {
				once(s)
				exportOpenCode(s, "export.json", "sessionId", "export-child.json")
			},
			recordings: []recording{both[0], {name: "export", path: "export*.json"}}},
		scenario{name: "subagent-not-exported", script: tools.delegation(reply{Text: "Helped."}), play: once, recordings: both[1:]},
		scenario{name: "resume", script: tools.twoTurns(), recordings: both, play: func(s *stage) {
			askOpenCode(s, "Begin.", "stream.jsonl")
			askOpenCode(s, "再来一次。", "stream.jsonl", "--continue")
			exportOpenCode(s, "stream.jsonl", "sessionID", "export.json")
		}},
		scenario{name: "fork", script: tools.twoTurns(),
			play: func(s *stage) {
				askOpenCode(s, "Begin.", "first.jsonl")
				askOpenCode(s, "再来一次。", "stream.jsonl", "--continue", "--fork")
				exportOpenCode(s, "stream.jsonl", "sessionID", "export.json")
			},
			recordings: []recording{{name: "stream", path: "stream.jsonl", processes: []int{2}}, both[1]}},
		scenario{name: "compaction", play: once, recordings: both, script: []reply{
			{Text: "Looking.", Calls: []call{tools.run("echo hi")}, Usage: usage{Input: 99_000, Output: 10}},
			{Role: bySummariser, Text: "So far, so good."},
			{Text: "Done."},
		}},
		scenario{name: "typed-skill", script: []reply{{Text: "Hello."}},
			play: func(s *stage) {
				s.prompt("/alpha now", "stream.jsonl", openCodeProgram, "run", "--format", "json", "--command", "alpha", "now")
				exportOpenCode(s, "stream.jsonl", "sessionID", "export.json")
			},
			recordings: amended(alsoLoaded("alpha"), both[1])},
		question("question", colourQuestion, func(s *stage) {
			s.sit(openCodeProgram, "--prompt", "Do it.")
			s.run("sessions.json", openCodeProgram, "session", "list", "--format", "json")
			exportOpenCode(s, "sessions.json", "id", "export.json")
		}, both[1]),
		// With nobody to ask, OpenCode refuses the call and ends the turn.
		scenario{name: "refused-call", script: []reply{{Text: "Starting.", Calls: []call{tools.run("echo hi").failing()}}}, play: once, recordings: both,
			files: map[string]string{".opencode/opencode.json": `{"agent": {"build": {"permission": {"bash": "ask"}}}}`}},
		scenario{name: "api-error", script: tools.endingIn(reply{Status: 400}), play: once, recordings: both},
		scenario{name: "killed", script: tools.endingIn(reply{Kill: true}), play: once, recordings: both},
	)
}
