//go:build producers

package producers

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
)

// modelInBody returns the model that a request to this endpoint names, and answers a request to any other.
func modelInBody(endpoint string) func(http.ResponseWriter, *http.Request, string) string {
	return func(w http.ResponseWriter, r *http.Request, body string) string {
		var request struct{ Model string }
		if !strings.HasSuffix(r.URL.Path, endpoint) || json.Unmarshal([]byte(body), &request) != nil {
			http.NotFound(w, r)
		}
		return request.Model
	}
}

// writeTyped writes an event that repeats its name as its type.
func writeTyped(w http.ResponseWriter, name string, event object) {
	event["type"] = name
	writeEvent(w, name, event)
}

// anthropicMessages is Anthropic's protocol, streamed.
var anthropicMessages = api{
	model: modelInBody("/messages"),
	respond: func(w http.ResponseWriter, _ *http.Request, _, id string, served *reply) {
		spent := served.Usage
		writeTyped(w, "message_start", object{"message": object{
			"id": id, "type": "message", "role": "assistant", "model": served.Model, "content": []object{},
			"usage": object{
				"input_tokens": spent.Input - spent.Cached - spent.Written, "output_tokens": 1,
				"cache_read_input_tokens": spent.Cached, "cache_creation_input_tokens": spent.Written,
			},
		}})
		index, stop := 0, "end_turn"
		block := func(start object, kind, key, content string) {
			writeTyped(w, "content_block_start", object{"index": index, "content_block": start})
			for _, piece := range pieces(content) {
				writeTyped(w, "content_block_delta", object{"index": index, "delta": object{"type": kind, key: piece}})
			}
			writeTyped(w, "content_block_stop", object{"index": index})
			index++
		}
		if served.Text != "" {
			block(object{"type": "text", "text": ""}, "text_delta", "text", served.Text)
		}
		for _, c := range served.Calls {
			block(object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": object{}}, "input_json_delta", "partial_json", c.Args)
			stop = "tool_use"
		}
		writeTyped(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": spent.Output}})
		writeTyped(w, "message_stop", object{})
	},
}

const (
	claudeProgram = modulesDir + "/@anthropic-ai/claude-code-linux-x64/claude"
	claudeModel   = "claude-opus-5-6"
)

// claudeHost plays a program that talks to Claude Code as a human would. It sends each prompt once the last has been
// answered, and picks the first option of every question.
const claudeHost = `
const [program, prompts, ...flags] = process.argv.slice(2);
const child = require("child_process").spawn(program, flags, {stdio: ["pipe", "pipe", "inherit"]});
const send = (event) => child.stdin.write(JSON.stringify(event) + "\n");
const queue = prompts.split("|");
const next = () => queue.length ? send({type: "user", message: {role: "user", content: queue.shift()}}) : child.stdin.end();
require("readline").createInterface({input: child.stdout}).on("line", (line) => {
  console.log(line);
  const {type, request, request_id} = JSON.parse(line);
  if (type === "result") next();
  if (type !== "control_request") return;
  const answers = Object.fromEntries((request.input.questions ?? []).map((q) => [q.question, q.options[0].label]));
  send({type: "control_response", response: {subtype: "success", request_id, response: {behavior: "allow", updatedInput: {...request.input, answers}}}});
});
next();
`

var claudeCode = agent{
	pkg: "@anthropic-ai/claude-code",
	api: anthropicMessages,
	env: []string{"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"},
	files: map[string]string{
		".claude/skills/alpha/SKILL.md":  alphaSkill,
		".claude/skills/forked/SKILL.md": "---\nname: forked\ndescription: Works apart.\ncontext: fork\n---\nWork apart.\n",
		".claude/agents/helper.md":       "---\nname: helper\ndescription: Helps.\nskills: [alpha]\nmodel: haiku\n---\nYou help.\n",
		"~/host.cjs":                     claudeHost,
	},
	// These are the prices that this version has built in, in dollars for a million tokens of plain input.
	price: func(served reply) float64 {
		spent, input, cached := served.Usage, 4.0, 0.2
		if served.Model != claudeModel {
			input, cached = 0.1, 0.01
		}
		plain := float64(spent.Input - spent.Cached - spent.Written)
		return (input*(plain+1.25*float64(spent.Written)+5*float64(spent.Output)) + cached*float64(spent.Cached)) / 1e6
	},
}

func claudeFlags(flags ...string) []string {
	return append([]string{
		"-p", "--model", claudeModel, "--output-format", "stream-json", "--verbose", "--permission-mode", "default",
		"--allowedTools=Bash,Read,Write,Edit,Skill,Agent,Workflow",
	}, flags...)
}

func askClaude(s *stage, words, saveAs string, flags ...string) {
	s.prompt(words, saveAs, slices.Concat([]string{claudeProgram}, claudeFlags(flags...), []string{"--", words})...)
}

// talkToClaude says all the prompts to one process. The ledger has only the first.
func talkToClaude(s *stage, prompts []string, flags ...string) {
	argv := []string{nodeDir + "/bin/node", homeDir + "/host.cjs", claudeProgram, strings.Join(prompts, "|")}
	flags = append(flags, "--input-format", "stream-json", "--permission-prompt-tool", "stdio")
	s.prompt(prompts[0], "stream.jsonl", append(argv, claudeFlags(flags...)...)...)
}

var (
	claudeStream  = recording{name: "stream", path: "stream.jsonl"}
	claudeSession = recording{name: "session", path: "home/.claude/projects"}

	claudeTools = toolbox{
		shell: call{Name: "Bash", Args: `{"command": %q}`},
		read:  call{Name: "Read", Args: `{"file_path": %q}`},
		write: call{Name: "Write", Args: `{"file_path": %q, "content": %q}`},
		edit:  call{Name: "Edit", Args: `{"file_path": %q, "old_string": %q, "new_string": %q}`},
		skill: call{Name: "Skill", Args: `{"skill": %q}`},
		agent: call{Name: "Agent", Args: `{"description": "Help", "prompt": %q, "run_in_background": false}`},
	}
)

// amended returns recordings whose truth is corrected in one way.
func amended(amend func(*truth), recordings ...recording) []recording {
	recordings = slices.Clone(recordings)
	for i := range recordings {
		recordings[i].amend = amend
	}
	return recordings
}

func alsoSaid(words ...string) func(*truth) {
	return func(want *truth) { want.prompts = append(want.prompts, words...) }
}

func alsoLoaded(skill string) func(*truth) {
	return func(want *truth) { want.skills = append(want.skills, skill) }
}

func claudeOnce(flags ...string) func(*stage) {
	return func(s *stage) { askClaude(s, "Do it.", "stream.jsonl", flags...) }
}

func TestClaude(t *testing.T) {
	tools, both := claudeTools, []recording{claudeStream, claudeSession}
	question := call{Name: "AskUserQuestion", Kind: transcripts.KindAsk, Args: `{"questions": [{"question": "Which colour?", "header": "Colour",
		"multiSelect": false, "options": [{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}]}]}`}
	refusal := reply{Status: http.StatusBadRequest}
	claudeCode.test(t,
		scenario{name: "tools", script: tools.work(), play: claudeOnce(), recordings: both},
		scenario{name: "failed-calls", script: tools.failures(), play: claudeOnce(), recordings: both},
		scenario{name: "partial-events", script: tools.work(), play: claudeOnce("--include-partial-messages"), recordings: both[:1]},
		scenario{name: "json", script: []reply{{Text: "Done."}},
			play: func(s *stage) {
				s.prompt("Do it.", "result.json", claudeProgram, "--model", claudeModel, "--output-format", "json", "-p", "Do it.")
			},
			recordings: []recording{{name: "json", path: "result.json"}}},
		// Only a stream that replays its prompts has any trace of a skill that the prompt named.
		scenario{name: "slash-skill", script: []reply{{Text: "Hello."}},
			play:       func(s *stage) { talkToClaude(s, []string{"/alpha now"}, "--replay-user-messages") },
			recordings: amended(alsoLoaded("alpha"), both...)},
		scenario{name: "question", script: []reply{{Text: "One question.", Calls: []call{question}}, {Text: "Red it is."}},
			play:       func(s *stage) { talkToClaude(s, []string{"Do it."}) },
			recordings: amended(alsoSaid("Red"), both...)},
		scenario{name: "two-turns", script: []reply{{Calls: []call{tools.run("sleep 3")}}, {Text: "Which size?"}, {Text: "Done."}},
			play:       func(s *stage) { talkToClaude(s, []string{"Do it.", "大的。"}) },
			recordings: amended(alsoSaid("大的。"), both...)},
		scenario{name: "structured-output", script: []reply{{Calls: []call{{Name: "StructuredOutput", Args: `{"colour": "red"}`}}}},
			play:       claudeOnce("--json-schema", `{"type": "object"}`),
			recordings: amended(func(want *truth) { want.replies = []string{`{"colour":"red"}`} }, both...)},
		scenario{name: "max-turns", script: []reply{{Calls: []call{tools.run("echo hi")}}}, play: claudeOnce("--max-turns", "1"),
			recordings: amended(func(want *truth) { want.failed = true }, both...)},
		scenario{name: "api-error", play: claudeOnce(), recordings: both, // it tries four times
			script: append(tools.endingIn(refusal), refusal, refusal, refusal)},
		scenario{name: "killed", script: tools.endingIn(reply{Kill: true}), play: claudeOnce(), recordings: both},
	)
}

func TestClaudeSubagents(t *testing.T) {
	tools, both := claudeTools, []recording{claudeStream, claudeSession}
	custom := tools
	custom.agent.Args = `{"description": "Help", "subagent_type": "helper", "prompt": %q, "run_in_background": false}`
	// A subagent in the background works at the same time as its parent, so requests are told apart by the parent's prompt.
	background := func(start call) []reply {
		isMain := holding("Do it.")
		isSubagent := func(body string) bool { return !isMain(body) }
		return []reply{
			{When: isMain, Calls: []call{start}},
			{When: isMain, Text: "It has started."},
			{When: isSubagent, Role: bySubagent, Calls: []call{tools.run("sleep 2")}},
			{When: isSubagent, Role: bySubagent, Text: "Slept."},
			{When: isMain, Text: "It has ended."},
		}
	}
	claudeCode.test(t,
		scenario{name: "subagent", script: tools.delegation(reply{Text: "Written."}), play: claudeOnce(), recordings: both},
		scenario{name: "preloaded-skill", script: custom.delegation(reply{Text: "Written."}), play: claudeOnce(),
			recordings: amended(alsoLoaded("alpha"), both...)},
		scenario{name: "nested-subagent", play: claudeOnce(), recordings: both,
			script: slices.Insert(tools.delegation(reply{Text: "Written."}), 1,
				reply{Role: bySubagent, Calls: []call{tools.agent.with(transcripts.KindAgent, "Go deeper.")}},
				reply{Role: bySubagent, Calls: []call{tools.run("echo deep")}},
				reply{Role: bySubagent, Text: "Went."})},
		scenario{name: "background-subagent", play: claudeOnce(), recordings: both, script: background(
			call{Name: "Agent", Args: `{"description": "Help", "prompt": "Sleep.", "run_in_background": true}`})},
		scenario{name: "workflow", play: claudeOnce(), recordings: both, script: background(
			call{Name: "Workflow", Kind: transcripts.KindAgent, Args: `{"script": "export const meta = {name: 'w', description: 'd'}\nawait agent('Sleep.')"}`})},
		scenario{name: "forked-skill", script: []reply{{Role: bySubagent, Calls: []call{tools.run("echo hi")}}, {Text: "Done apart."}},
			play:       func(s *stage) { askClaude(s, "/forked now", "stream.jsonl") },
			recordings: amended(alsoLoaded("forked"), both...)},
		scenario{name: "killed-in-subagent", play: claudeOnce(), recordings: both, script: tools.delegation(reply{Kill: true})[:3]},
	)
}

func TestClaudeSessions(t *testing.T) {
	tools, both := claudeTools, []recording{claudeStream, claudeSession}
	then := func(saveAs string, flags ...string) func(*stage) {
		return func(s *stage) {
			claudeOnce()(s)
			askClaude(s, "再来一次。", saveAs, append(flags, "--continue")...)
		}
	}
	summary := reply{Role: bySummariser, Text: "<summary>So far, so good.</summary>"}
	second := recording{name: "second stream", path: "second.jsonl", processes: []int{2}}
	claudeCode.test(t,
		scenario{name: "resume", script: tools.twoTurns(), play: then("stream.jsonl"), recordings: both},
		scenario{name: "resume-apart", script: tools.twoTurns(), play: then("second.jsonl"), recordings: []recording{second}},
		scenario{name: "fork", script: append(tools.delegation(reply{Text: "Written."}), reply{Text: "Forked."}),
			play:       then("second.jsonl", "--fork-session"),
			recordings: []recording{second, {name: "session", path: claudeSession.path, runs: 2}}},
		scenario{name: "compaction", script: slices.Insert(tools.twoTurns(), 2, summary), recordings: both, play: func(s *stage) {
			claudeOnce()(s)
			s.prompt("", "stream.jsonl", slices.Concat([]string{claudeProgram}, claudeFlags("--continue", "/compact"))...)
			askClaude(s, "再来一次。", "stream.jsonl", "--continue")
		}},
		scenario{name: "automatic-compaction", play: claudeOnce(), recordings: both, script: []reply{
			{Calls: []call{tools.run("echo one")}},
			{Calls: []call{tools.run("echo two")}, Usage: usage{Input: 395_000, Output: 10}},
			summary,
			{Text: "Done."},
		}},
		scenario{name: "killed-then-resumed", script: append(tools.endingIn(reply{Kill: true}), reply{Text: "Done."}),
			play:       then("stream.jsonl"),
			recordings: amended(func(want *truth) { want.killed = false }, both...)},
	)
}
