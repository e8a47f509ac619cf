package collect_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rescore/rescore/cmd/rescore/internal/collect"
)

const (
	casePrompt = "Greet the new colleague in Chinese."
	// with and without are the folders of the workspace's two runs, as they were on the machine that made the logs.
	with    = "/project/greet-workspace/iteration-1/eval-1/with_skill"
	without = "/project/greet-workspace/iteration-1/eval-1/without_skill"
)

type object = map[string]any

// step is a call and its arguments, or with no tool, what the human says next.
type step struct {
	tool string
	args object
}

func write(path, text string) step { return step{"Write", object{"file_path": path, "content": text}} }
func read(path string) step        { return step{"Read", object{"file_path": path}} }
func bash(command string) step     { return step{"Bash", object{"command": command}} }
func says(text string) step        { return step{"", object{"text": text}} }

var loadSkill = step{"Skill", object{"skill": "greet"}}

func task(folder string) string { return casePrompt + "\nSave outputs to: " + folder + "/outputs/" }

// session returns a synthetic log of Claude Code.
func session(prompt string, steps ...step) string {
	var log strings.Builder
	lines := 0
	add := func(role string, block object) {
		lines++
		line, _ := json.Marshal(object{
			"type": role, "uuid": fmt.Sprint(lines), "parentUuid": fmt.Sprint(lines - 1), "sessionId": "a", "cwd": "/project",
			"timestamp": fmt.Sprintf("2026-01-01T10:%02d:00Z", lines),
			"message":   object{"id": fmt.Sprint("m", lines), "content": []object{block}},
		})
		log.Write(append(line, '\n'))
	}
	add("user", object{"type": "text", "text": prompt})
	for i, s := range steps {
		if s.tool == "" {
			add("assistant", object{"type": "text", "text": "Yes."})
			add("user", object{"type": "text", "text": s.args["text"]})
			continue
		}
		add("assistant", object{"type": "tool_use", "id": fmt.Sprint("t", i), "name": s.tool, "input": s.args})
		add("user", object{"type": "tool_result", "tool_use_id": fmt.Sprint("t", i), "content": "ok"})
	}
	add("assistant", object{"type": "text", "text": "Done."})
	return log.String()
}

// find returns the outcomes for the two runs: the name of a log, "ambiguous" or "none". Logs are named a, b and so on.
// In a log, {root} is the folder that holds the workspace.
func find(t *testing.T, files map[string]string, logs []string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{
		"greet-workspace/iteration-1/eval-1/eval_metadata.json":                `{"eval_id": 1, "prompt": "` + casePrompt + `"}`,
		"greet-workspace/iteration-1/eval-1/with_skill/outputs/greeting.md":    "你好",
		"greet-workspace/iteration-1/eval-1/without_skill/outputs/greeting.md": "Hello",
	}
	maps.Copy(all, files)
	for i, log := range logs {
		all[fmt.Sprintf("logs/%c.jsonl", 'a'+i)] = strings.ReplaceAll(log, "{root}", filepath.ToSlash(root))
	}
	for name, text := range all {
		if text == "" {
			continue
		}
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	report, err := collect.Find(t.Context(), collect.Options{Workspace: filepath.Join(root, "greet-workspace"), From: []string{filepath.Join(root, "logs")}})
	if err != nil || len(report.Problems) > 0 {
		t.Fatal(err, report)
	}
	var outcomes []string
	for _, finding := range report.Findings {
		outcome := map[collect.Status]string{collect.Ambiguous: "ambiguous", collect.NotFound: "none", collect.Present: "present"}[finding.Status]
		if finding.Status == collect.Found {
			outcome = strings.TrimSuffix(filepath.Base(finding.Files[0].Path), ".jsonl")
		}
		t.Log(finding.Run, outcome, finding.Why, finding.Logs)
		outcomes = append(outcomes, outcome)
	}
	return strings.Join(outcomes, " ")
}

// asSubagent makes a log that of a subagent, which the first call of a.jsonl started in its second turn.
func asSubagent(log string) map[string]string {
	return map[string]string{"logs/a/subagents/agent-x.jsonl": strings.NewReplacer(`"sessionId"`, `"agentId":"x","isSidechain":true,"sessionId"`,
		`"uuid":"`, `"uuid":"x`, `"parentUuid":"`, `"parentUuid":"x`, `"id":"`, `"id":"x`, `"tool_use_id":"`, `"tool_use_id":"x`,
		"T10:", "T10:04:", ":00Z", "Z").Replace(log)}
}

func handOn(prompt string) step { return step{"Agent", object{"prompt": prompt}} }

func TestFind(t *testing.T) {
	const greeting = "/outputs/greeting.md"
	executor := session(task(with), write(with+greeting, "你好"))
	elsewhere := func(from, to string) string { return strings.ReplaceAll(executor, from, to) }
	for _, c := range []struct {
		name, want string
		logs       []string
		// files are added to the workspace. An empty text removes a file.
		files map[string]string
	}{
		{name: "told to save there", want: "a b", logs: []string{session(task(with), bash("python3 greet.py")), session(task(without))}},
		{name: "wrote there unasked", want: "a none", logs: []string{session("Go.", write(with+greeting, "你好"))}},
		{name: "wrote through the shell", want: "none a", logs: []string{session("Go.", bash("cd "+without+"/outputs && echo Hello > greeting.md"))}},
		{name: "a relative path in Chinese", want: "a none", logs: []string{session("结果保存到greet-workspace/iteration-1/eval-1/with_skill/outputs。")}},
		{name: "a path of Windows", want: "a none", logs: []string{session(`Save to C:\Users\Lin Wei\greet-workspace\iteration-1\eval-1\with_skill\outputs`)}},
		{name: "this very folder", want: "a none", logs: []string{elsewhere("/project", "{root}")}},
		{name: "a backup of the log", want: "a none", logs: []string{executor, executor}},
		{name: "outputs moved into a repeat's folder", want: "a none", logs: []string{executor}, files: map[string]string{
			"greet-workspace/iteration-1/eval-1/with_skill" + greeting: "", "greet-workspace/iteration-1/eval-1/with_skill/run-1" + greeting: "你好",
		}},

		{name: "another skill's workspace", want: "none none", logs: []string{elsewhere("greet-workspace", "wave-workspace")}},
		{name: "another iteration", want: "none none", logs: []string{elsewhere("iteration-1", "iteration-11")}},
		{name: "another arm", want: "none none", logs: []string{elsewhere("with_skill", "with_skill_v2")}},
		{name: "another workspace of the same name", want: "none none", logs: []string{session(task("{root}/old" + with))}, files: map[string]string{"old" + with + greeting: "您好"}},
		{name: "the workspace that this is a copy of", want: "a none", logs: []string{elsewhere("/project", "{root}/old")}, files: map[string]string{
			"old" + strings.TrimPrefix(with, "/project") + greeting: "你好",
		}},

		{name: "a grader", want: "none none", logs: []string{session(task(with), read(with+greeting), write(with+"/grading.json", "{}"))}},
		{name: "a grader that only answers", want: "none none", logs: []string{session("Grade " + with + "/outputs against the assertions. The task was: " + casePrompt)}},
		{name: "a comparison", want: "none none", logs: []string{session(task(with) + " and " + without + "/outputs")}},
		{name: "a later question", want: "a none", logs: []string{executor, session("What is in "+with+"?", read(with+greeting))}},
		{name: "a later repair", want: "a none", logs: []string{
			session(task(with), write(with+greeting, "你号")), session("Mend the typo.", read(with+greeting), write(with+greeting, "你好")),
		}},
		{name: "one session for both runs", want: "none none", logs: []string{session("Try both.", write(with+greeting, "你好"), write(without+greeting, "Hello"))}},
		{name: "a script that was told where to write", want: "a none", logs: []string{
			session("Save outputs to: "+with+"/outputs/", bash("python3 greet.py "+with+"/outputs"), read(with+"/outputs/chart.png")),
		}},
		{name: "a long conversation", want: "none none", logs: []string{session("Write a skill.", says("Now try it."), write(with+greeting, "你好"))}},

		{name: "a second attempt that left the outputs", want: "b none", logs: []string{session(task(with), write(with+greeting, "嗨")), executor}},
		{name: "two attempts alike", want: "ambiguous none", logs: []string{executor, session(task(with), bash("ls"), write(with+greeting, "你好"))}},
		{name: "an attempt that was killed", want: "b none", logs: []string{strings.SplitAfter(executor, "\n")[0], session(task(with), bash("python3 greet.py"))}},

		{name: "a subagent that was given the task in other words", want: "agent-x none",
			logs:  []string{session("Try this: "+casePrompt, says("Go on."), handOn("Say hello. Save to "+with+"/outputs"))},
			files: asSubagent(session("Say hello. Save to "+with+"/outputs", write(with+greeting, "你好")))},
		{name: "a subagent whose session did the work", want: "none none",
			logs:  []string{session("Test it.", says("Go on."), handOn(task(with)), write(with+greeting, "你好"), bash("python3 tidy.py"))},
			files: asSubagent(session(task(with)))},
		{name: "a subagent whose session wrote another text", want: "none none",
			logs:  []string{session("Test it.", says("Go on."), handOn(task(with)), write(with+greeting, "你好"))},
			files: asSubagent(session(task(with), write(with+greeting, "嗨")))},
		{name: "a subagent whose text was repaired", want: "agent-x none",
			logs:  []string{session("Test it.", says("Go on."), handOn(task(with)), write(with+greeting, "你好"))},
			files: asSubagent(session(task(with), write(with+greeting, "你好\n啊")))},
		{name: "a session that has the prompt and hands a run on", want: "none none", logs: []string{session(casePrompt, handOn(task(with)))}},

		{name: "by prompt and skill", want: "b a", logs: []string{session(casePrompt), session(casePrompt, loadSkill)}},
		{name: "by prompt and outputs", want: "a b", logs: []string{session(casePrompt, write("greeting.md", "你好")), session(casePrompt, write("greeting.md", "Hello"))}},
		{name: "a skill that may not have triggered", want: "none ambiguous", logs: []string{session(casePrompt)}},
		{name: "the prompt was tried twice", want: "ambiguous none", logs: []string{session(casePrompt, loadSkill), session(casePrompt, loadSkill, bash("ls"))}},
		{name: "the prompt with other outputs", want: "none none", logs: []string{session(casePrompt, loadSkill, write("greeting.md", "嗨"))}},
		{name: "the prompt of two iterations", want: "ambiguous none ambiguous", logs: []string{session(casePrompt, loadSkill)}, files: map[string]string{
			"greet-workspace/iteration-2/eval-1/eval_metadata.json":    `{"eval_id": 1, "prompt": "` + casePrompt + `"}`,
			"greet-workspace/iteration-2/eval-1/with_skill" + greeting: "您好",
		}},
		{name: "a run that has its log", want: "present none", logs: []string{executor}, files: map[string]string{
			"greet-workspace/iteration-1/eval-1/with_skill/transcript.jsonl": executor,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := find(t, c.files, c.logs); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
