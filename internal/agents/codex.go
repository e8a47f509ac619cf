package agents

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/textfile"
)

const codexSkills = ".agents/skills"

var codex = Agent{
	Ask: codexAsk,
	// Codex attaches the skill that $name mentions, whatever its settings.
	defuse: func(question string) string { return skillMention().ReplaceAllString(question, "$$"+wordJoiner+"$1") },
	Work: func(command []string, task Task) (Launch, error) {
		// A later rule overrides an earlier one, so every skill of this name is off but the run's own.
		rules := fmt.Sprintf("{name=%s,enabled=false}", toJSON(task.Skill))
		if task.Given {
			rules += fmt.Sprintf(",{path=%s,enabled=true}", toJSON(filepath.Join(task.Folder, codexSkills, task.Skill, "SKILL.md")))
		}
		launch := Launch{Args: append(withFlag(codexExec(command), "--json"), "-c", "skills.config=["+rules+"]")}
		// A command that the sandbox stops looks like any other that fails, so no refusal would tell the user.
		if _, found := valueOf(command, "-s", "--sandbox", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox"); !found {
			launch.Note = "Unless your settings allow it, codex writes no file here; see its --sandbox."
		}
		return launch, nil
	},
	Skills: codexSkills,
	Resume: func(args []string, session string) []string {
		return slices.Concat(args, []string{"resume", session, "-"})
	},
	Logs: codexLogs,
	Refused: func(stdout, stderr string) int {
		return strings.Count(stderr, "patch rejected") + countEvents(stdout, "item.status", "declined")
	},
}

var skillMention = lazy.Regexp(`\$([a-z])`)

func codexHome() string { return home("CODEX_HOME", ".codex") }

// codexExec is the command that reads a message from standard input, in a folder that is no repository.
func codexExec(command []string) []string {
	args := slices.DeleteFunc(slices.Clone(command), func(arg string) bool { return arg == "-" })
	if !slices.Contains(args, "exec") && !slices.Contains(args, "e") {
		args = slices.Insert(args, 1, "exec")
	}
	return withFlag(args, "--skip-git-repo-check")
}

// codexAsk has no one switch for tools. With no server to execute on, none can reach a file or a shell, whatever the user's
// flags allow. The settings take away the others. Unlike --disable, they are no error in a version that lacks the feature.
func codexAsk(command []string, _ string) (Launch, error) {
	settings := []string{"web_search=disabled", "agents.enabled=false", "project_doc_max_bytes=0", "skills.include_instructions=false"}
	for feature := range strings.FieldsSeq("shell_tool view_image code_mode_host multi_agent image_generation apps plugins hooks memories") {
		settings = append(settings, "features."+feature+"=false")
	}
	files := []string{"config.toml"}
	if profile, ok := valueOf(command, "-p", "--profile"); ok {
		files = append(files, profile+".config.toml")
	}
	if slices.Contains(command, "--ignore-user-config") {
		files = nil
	}
	for _, name := range files {
		var config struct {
			Servers map[string]struct{} `toml:"mcp_servers"`
		}
		path := filepath.Join(codexHome(), name)
		data, _ := os.ReadFile(path) // What cannot be read gives Codex no servers either.
		if err := toml.Unmarshal([]byte(textfile.TrimMark(string(data))), &config); err != nil {
			return Launch{}, fmt.Errorf("cannot tell which MCP servers to switch off: %s: %w", path, err)
		}
		for _, server := range slices.Sorted(maps.Keys(config.Servers)) {
			settings = append(settings, "mcp_servers."+server+".enabled=false")
		}
	}
	args := withFlag(codexExec(command), "--ephemeral")
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return Launch{Args: args, Env: []string{"CODEX_EXEC_SERVER_URL=none"}}, nil
}

// codexLogs takes the later rollouts of the same working folder for subagents. Their names sort by the time they began.
func codexLogs(session, folder string) map[string]string {
	logs := map[string]string{}
	for _, path := range subpath.Glob(codexHome(), "sessions/*/*/*/rollout-*.jsonl") {
		if strings.HasSuffix(path, session+".jsonl") {
			logs[LogName] = path
		} else if len(logs) > 0 && strings.HasPrefix(firstRecord(path).Get("payload.cwd").Str, folder) {
			logs["transcript/subagents/"+filepath.Base(path)] = path
		}
	}
	return logs
}

func firstRecord(path string) gjson.Result {
	file, err := os.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadString('\n')
	return gjson.Parse(line)
}
