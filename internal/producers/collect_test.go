//go:build producers

package producers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/collect"
	"github.com/rescore/rescore/transcripts"
)

const (
	workspaceDir = "alpha-workspace"
	caseDir      = workspaceDir + "/iteration-1/eval-1"
	casePrompt   = "Greet the new colleague. 用中文。"
	grading      = `{"expectations": [{"text": "Says hello", "passed": true, "evidence": "It does."}]}`
)

var workspaceFiles = map[string]string{
	caseDir + "/eval_metadata.json": `{"eval_id": 1, "eval_name": "greeting", "prompt": "` + casePrompt + `"}`,
}

// executorTask is how a session in the manner of skill-creator asks a subagent for a run.
func executorTask(arm string) string {
	return fmt.Sprintf("Execute this task:\n- Task: %s\n- Save outputs to: %s/%s/%s/outputs/", casePrompt, projectDir, caseDir, arm)
}

// graderTask names the same folder and the same prompt as the run's own task.
var graderTask = fmt.Sprintf("Grade the answer to %q in %s/%s/with_skill/outputs/", casePrompt, projectDir, caseDir)

func claudeEvaluation() []reply {
	tools := claudeTools
	delegate := func(task string) []call { return []call{tools.agent.with(transcripts.KindAgent, task)} }
	by := func(calls ...call) reply { return reply{Role: bySubagent, Calls: calls} }
	say := func(text string) reply { return reply{Role: bySubagent, Text: text} }
	return []reply{
		{Calls: delegate(executorTask("with_skill"))},
		by(tools.load("alpha")),
		by(delegate("Look up the name.")...), by(tools.run("echo Lin")), say("It is Lin."),
		by(tools.create(caseDir+"/with_skill/outputs/greeting.md", "你好，Lin。\n")), say("Greeted with the skill."),
		{Calls: delegate(executorTask("without_skill"))},
		by(tools.run(fmt.Sprintf("mkdir -p %[1]s && cd %[1]s && echo Hello > greeting.md", caseDir+"/without_skill/outputs"))), say("Greeted without it."),
		{Calls: delegate(graderTask)},
		by(tools.view(caseDir + "/with_skill/outputs/greeting.md")), by(tools.create(caseDir+"/with_skill/grading.json", grading)), say("Graded."),
		{Calls: []call{tools.create(caseDir+"/without_skill/grading.json", grading)}},
		{Text: "Both are done."},
	}
}

func codexEvaluation() []reply {
	addressed := func(name string) func(string) bool { return holding(`"recipient":"/root/` + name + `"`) }
	isHelper := addressed("with_skill/helper")
	isFirst := func(body string) bool { return addressed("with_skill")(body) && !isHelper(body) }
	isMain := func(body string) bool { return !strings.Contains(body, `"recipient":"/root/`) }
	delegate := func(name, task string) []call {
		return []call{
			{Name: "spawn_agent", Kind: transcripts.KindAgent, Args: fmt.Sprintf(`{"task_name": %q, "message": %q}`, name, task)},
			{Name: "wait_agent", Args: `{"timeout_ms": 60000}`},
		}
	}
	create := func(file, line string) []call {
		return codexScript(codexPatch("*** Add File: "+caseDir+"/"+file+"\n+"+line, caseDir+"/"+file, line+"\n"))
	}
	load := codexCommand("cat .agents/skills/alpha/SKILL.md")
	load.Skill = "alpha"
	return []reply{
		{When: isMain, Calls: delegate("with_skill", executorTask("with_skill"))},
		{When: isFirst, Role: bySubagent, Calls: codexScript(load)},
		{When: isFirst, Role: bySubagent, Calls: delegate("helper", "Look up the name.")},
		{When: isHelper, Role: bySubagent, Calls: codexScript(codexCommand("sleep 1; echo Lin"))},
		{When: isHelper, Role: bySubagent, Text: "It is Lin."},
		{When: isFirst, Role: bySubagent, Calls: create("with_skill/outputs/greeting.md", "你好，Lin。")},
		{When: isFirst, Role: bySubagent, Text: "Greeted with the skill."},
		{When: isMain, Calls: delegate("without_skill", executorTask("without_skill"))},
		{When: addressed("without_skill"), Role: bySubagent, Calls: create("without_skill/outputs/greeting.md", "Hello")},
		{When: addressed("without_skill"), Role: bySubagent, Text: "Greeted without it."},
		{When: isMain, Calls: delegate("grader", graderTask)},
		{When: addressed("grader"), Role: bySubagent, Calls: codexScript(codexCommand("cat " + caseDir + "/with_skill/outputs/greeting.md"))},
		{When: addressed("grader"), Role: bySubagent, Calls: create("with_skill/grading.json", grading)},
		{When: addressed("grader"), Role: bySubagent, Text: "Graded."},
		{When: isMain, Calls: create("without_skill/grading.json", grading)},
		{When: isMain, Text: "Both are done."},
	}
}

