package digest

import (
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/transcripts"
)

const (
	maxCommands, maxScripts = 24, 8
	// maxShellCalls is how many of a run's shell calls are read.
	maxShellCalls = 200
	// A program of fewer words than this is too small to be worth adding to a skill. One-liners are common, so a program
	// that is passed as an argument needs more.
	minFileWords, minInlineWords = 8, 16
)

// Script is a program that a run wrote.
type Script struct{ Name, Sketch string }

type programs struct {
	commands []string
	scripts  []Script
}

// Programs lists the commands that a run ran, where they make a sequence, and the scripts that it wrote.
func Programs(calls []transcripts.Call, files []transcripts.File) (commands []string, scripts []Script) {
	var found programs
	for i := range files {
		if name := baseName(files[i].Path); isScript(name) {
			text := files[i].Text
			if !text.Known {
				text = files[i].Added
			}
			found.addScript(name, text.Value, minFileWords)
		}
	}
	for i, read := 0, 0; i < len(calls) && read < maxShellCalls; i++ {
		if call := &calls[i]; call.Command != "" && !call.Failed {
			found.addLine(shell.CommandsOf(call, call.Command))
			read++
		}
	}
	if len(found.commands) < 2 {
		return nil, found.scripts
	}
	return found.commands, found.scripts
}

// addLine reads the commands of one shell line.
func (p *programs) addLine(commands []shell.Command) {
	for _, command := range commands {
		switch program, args := command.Program(); {
		case program == "":
		case shell.Is(program, shell.Interpreter) && shell.InlineCode(args) != "":
			p.addScript(program+" "+args[0], shell.InlineCode(args), minInlineWords)
		case command.Input == "":
			p.addCommand(command.Launched()[0], program, args)
		case shell.Is(program, shell.Interpreter):
			p.addScript(program+" <<", command.Input, minInlineWords)
		default:
			for _, write := range command.Changes(shell.NoScript).Written {
				if isScript(write.Path) {
					p.addScript(baseName(write.Path), command.Input, minFileWords)
				}
			}
		}
	}
}

func (p *programs) addScript(name, text string, minWords int) {
	if len(p.scripts) == maxScripts {
		return
	}
	if sketch, words := NewSketch(text); words >= minWords {
		if script := (Script{description(name), sketch}); !slices.Contains(p.scripts, script) {
			p.scripts = append(p.scripts, script)
		}
	}
}

// addCommand keeps a program with its subcommand, module or script. The other arguments differ from case to case.
func (p *programs) addCommand(invoked, program string, args []string) {
	if len(p.commands) == maxCommands || !isName(program) || isShipped(invoked) {
		return
	}
	step := program
	switch {
	case len(args) == 0:
	case len(args) > 1 && args[0] == "-m" && shell.Is(program, shell.Interpreter):
		step += " -m " + args[1]
	case shell.Is(program, shell.Interpreter|shell.Shell):
		if isShipped(args[0]) {
			return
		}
		if isScript(args[0]) {
			step += " " + baseName(args[0])
		}
	case shell.Is(program, shell.Subcommands) && isName(args[0]):
		step += " " + args[0]
	}
	if !isRoutine(program, step) && (len(p.commands) == 0 || p.commands[len(p.commands)-1] != step) {
		p.commands = append(p.commands, description(step))
	}
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// isShipped reports a script that a skill already holds.
func isShipped(file string) bool { return strings.Contains(file, "skills/") }

func isName(word string) bool {
	return word != "" && isLetter(word[0]) && !strings.ContainsAny(word, " \n/$=<>{}\"'`")
}

func isScript(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".py", ".sh", ".bash", ".zsh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".r", ".ps1", ".lua", ".php":
		return true
	}
	return false
}

// isRoutine reports a step that any task has, such as looking around or moving files.
func isRoutine(program, step string) bool {
	subcommand, isGit := strings.CutPrefix(step, "git ")
	return shell.Is(program, shell.Routine) || step == "git" ||
		isGit && slices.Contains([]string{"status", "diff", "log", "show", "branch", "rev-parse", "ls-files", "grep"}, subcommand)
}
