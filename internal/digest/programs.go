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

// addPrograms lists the commands that a run ran, where they make a sequence, and the scripts that it wrote.
func (w *Work) addPrograms(calls []transcripts.Call, files []transcripts.File) {
	for i := range files {
		if name := baseName(files[i].Path); isScript(name) {
			text := files[i].Text
			if !text.Known {
				text = files[i].Added
			}
			w.addScript(name, text.Value, minFileWords)
		}
	}
	for i, read := 0, 0; i < len(calls) && read < maxShellCalls; i++ {
		if call := &calls[i]; call.Command != "" && !call.Failed {
			w.addLine(shell.CommandsOf(call, call.Command))
			read++
		}
	}
	if len(w.Commands) < 2 {
		w.Commands = nil
	}
}

// addLine reads the commands of one shell line.
func (w *Work) addLine(commands []shell.Command) {
	for _, command := range commands {
		switch program, args := command.Program(); {
		case program == "":
		case shell.Is(program, shell.Interpreter) && shell.InlineCode(args) != "":
			w.addScript(program+" "+args[0], shell.InlineCode(args), minInlineWords)
		case command.Input == "":
			w.addCommand(command.Launched()[0], program, args)
		case shell.Is(program, shell.Interpreter):
			w.addScript(program+" <<", command.Input, minInlineWords)
		default:
			for _, write := range command.Changes(shell.NoScript).Written {
				if isScript(write.Path) {
					w.addScript(baseName(write.Path), command.Input, minFileWords)
				}
			}
		}
	}
}

func (w *Work) addScript(name, text string, minWords int) {
	if len(w.Scripts) == maxScripts {
		return
	}
	if sketch, words := NewSketch(text); words >= minWords {
		if script := (Script{description(name), sketch}); !slices.Contains(w.Scripts, script) {
			w.Scripts = append(w.Scripts, script)
		}
	}
}

// addCommand keeps a program with its subcommand, module or script. The other arguments differ from case to case.
func (w *Work) addCommand(invoked, program string, args []string) {
	if len(w.Commands) == maxCommands || !isName(program) || isShipped(invoked) {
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
	if !isRoutine(program, step) && (len(w.Commands) == 0 || w.Commands[len(w.Commands)-1] != step) {
		w.Commands = append(w.Commands, description(step))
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
