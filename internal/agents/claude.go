package agents

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/textfile"
)

var claude = Agent{
	Ask: func(command []string, _ string) (Launch, error) {
		// --tools adds to any that the user named, so all are denied as well.
		flags := []string{"--tools", "", "--disallowedTools", "*", "--safe-mode", "--no-session-persistence"}
		return Launch{Args: slices.Concat(withFlag(command, "-p --print"), flags), Env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}}, nil
	},
	Work:   claudeWork,
	Skills: ".claude/skills",
	Resume: func(args []string, session string) []string { return withValue(args, "--resume", session) },
	Logs:   claudeLogs,
	Refused: func(stdout, _ string) (refused int) {
		for _, event := range events(stdout) {
			refused += int(event.Get("permission_denials.#").Int())
		}
		return refused
	},
}

func claudeHome() string { return home("CLAUDE_CONFIG_DIR", ".claude") }

func claudeWork(command []string, task Task) (Launch, error) {
	settings := struct {
		Skills  map[string]string `json:"skillOverrides"`
		Plugins map[string]bool   `json:"enabledPlugins"`
	}{map[string]string{task.Skill: "off"}, map[string]bool{}}
	isCopy := func(file string) bool {
		return filepath.Base(filepath.Dir(file)) == task.Skill || skillfolder.Name(filepath.Dir(file)) == task.Skill
	}
	for _, file := range subpath.Glob(claudeHome(), "skills/*/SKILL.md") {
		if isCopy(file) {
			settings.Skills[filepath.Base(filepath.Dir(file))] = "off"
		}
	}
	if task.Given {
		settings.Skills[task.Skill] = "on"
	}
	launch := Launch{Args: withFlag(withValue(withFlag(command, "-p --print"), "--output-format", "stream-json"), "--verbose")}
	// One skill of a plugin cannot be switched off alone.
	for plugin, places := range readJSON(filepath.Join(claudeHome(), "plugins", "installed_plugins.json")).Get("plugins").Map() {
		for _, place := range places.Get("#.installPath").Array() {
			if slices.ContainsFunc(subpath.Glob(place.Str, "skills/*/SKILL.md"), isCopy) {
				settings.Plugins[plugin] = false
				launch.Note = "The plugin " + plugin + " has a copy of the skill, so it is switched off in every arm."
			}
		}
	}
	launch.Files = map[string]string{filepath.Join(task.Folder, ".claude", "settings.local.json"): toJSON(settings)}
	return withoutPersonalSkills(launch, task.Skill, slices.Collect(maps.Keys(settings.Plugins)))
}

// withoutPersonalSkills is for a user whose own copy has the skill's name. That copy would win over the one in the run's
// folder, and a switch by name hides both. So the user's whole source of settings is left out, in every arm alike, and
// the two files that hold their permissions and their servers are passed by hand.
func withoutPersonalSkills(launch Launch, skill string, plugins []string) (Launch, error) {
	own := filepath.Join(claudeHome(), "skills", skill)
	sources, choseSources := valueOf(launch.Args, "--setting-sources")
	_, choseSettings := valueOf(launch.Args, "--settings")
	settingsFile := filepath.Join(claudeHome(), "settings.json")
	settings := readJSON(settingsFile)
	// A file that is passed by hand overrides the switches in the run's folder.
	undoesOurs := settings.Get("skillOverrides").Map()[skill].Exists() ||
		slices.ContainsFunc(plugins, func(plugin string) bool { return settings.Get("enabledPlugins").Map()[plugin].Bool() })
	switch {
	case len(subpath.Glob(own, "SKILL.md")) == 0, choseSources && !strings.Contains(sources, "user"):
		return launch, nil
	case choseSources, choseSettings, undoesOurs:
		return launch, errors.New("claude would load " + own + " in place of the skill under test; add --setting-sources project,local to your command, which leaves out your own settings too")
	}
	launch.Args = append(launch.Args, "--setting-sources", "project,local")
	if settings.Exists() {
		launch.Args = append(launch.Args, "--settings", settingsFile)
	}
	state := filepath.Join(home("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	if len(readJSON(state).Get("mcpServers").Map()) > 0 && !slices.Contains(launch.Args, "--strict-mcp-config") {
		launch.Args = append(launch.Args, "--mcp-config", state)
	}
	launch.Note = strings.TrimSpace(launch.Note + " To hide " + own + ", every arm runs without your personal skills, subagents and CLAUDE.md.")
	return launch, nil
}

// readJSON returns nothing for a file that cannot be read, as the program itself would take it.
func readJSON(path string) gjson.Result {
	text, _ := textfile.Read(path)
	return gjson.Parse(text)
}

func claudeLogs(session, _ string) map[string]string {
	logs := map[string]string{}
	for _, log := range subpath.Glob(claudeHome(), "projects/*/"+session+".jsonl") {
		logs[LogName] = log
		beside := strings.TrimSuffix(log, ".jsonl")
		_ = fs.WalkDir(os.DirFS(beside), "subagents", func(name string, entry fs.DirEntry, err error) error { // Most sessions have none.
			if err == nil && entry.Type().IsRegular() {
				logs["transcript/"+name] = filepath.Join(beside, name)
			}
			return err
		})
	}
	return logs
}
