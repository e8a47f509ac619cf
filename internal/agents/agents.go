// Package agents is the table of the agent programs that rescore knows. It says how to ask each one a question and
// nothing more, and how to have it work on a case. Start at [Agent]; each program's row is in the file of its name.
//
// Nothing here starts a process, or writes to the user's settings, skills or login.
package agents

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
)

var table = map[string]*Agent{"claude": &claude, "codex": &codex, "gemini": &gemini, "ollama": &ollama}

// Known returns the row of a program, or nil.
func Known(program string) *Agent {
	name := strings.ToLower(filepath.Base(program))
	for _, extension := range []string{".exe", ".cmd"} {
		name = strings.TrimSuffix(name, extension)
	}
	return table[name]
}

// Agent is one row. Its functions take the user's own command, whose first word is the program.
type Agent struct {
	// Ask takes away tools, attachments, project instructions and saved history. The launch runs in an empty folder, and
	// its files go in the folder aside.
	Ask func(command []string, aside string) (Launch, error)
	// defuse, if set, rewrites what the program would take for a reference to a file.
	defuse func(question string) string
	// Forget, if set, removes the history of a folder, where no flag keeps the program from saving it.
	Forget func(folder string)

	// Work gives a run the task's skill, and hides the user's own copy. It grants no permission.
	// It is nil for a program that has no skills, and then so are the fields below.
	Work func(command []string, task Task) (Launch, error)
	// Skills is where the skill's folder goes, from the folder of the run.
	Skills string
	// Resume returns the arguments that continue a session.
	Resume func(args []string, session string) []string
	// Logs returns the paths of a session's own logs, by the names that copies must have in a run's folder.
	Logs func(session, folder string) map[string]string
	// Refused counts the calls that were not permitted, from what the program printed.
	Refused func(stdout, stderr string) int
}

// LogName is the name of the main log among an agent's Logs.
const LogName = "transcript.jsonl"

// Task is one run of a case.
type Task struct {
	// Folder is the absolute path of the working folder.
	Folder string
	// Skill is the name of the skill under test. Given is false for a run that must do without it.
	Skill string
	Given bool
}

// Launch is a command as it really runs. It reads one message on its standard input.
type Launch struct {
	Args []string
	// Env is added to the user's environment.
	Env []string
	// Files are written first. Their paths are absolute.
	Files map[string]string
	// Note tells the user of a side effect, and may be empty.
	Note string
}

// String is the launch as one would type it.
func (l Launch) String() string {
	return strings.Join(slices.Concat(l.Env, lists.Map(l.Args, Quote)), " ")
}

// Quote writes an argument as it would be typed in a shell.
func Quote(arg string) string {
	if quoted, err := syntax.Quote(arg, syntax.LangBash); err == nil {
		return quoted
	}
	return arg
}

// Command returns the process to start in a folder, which may be "" for the working one.
func (l Launch) Command(folder, message string) *exec.Cmd {
	command := exec.Command(l.Args[0], l.Args[1:]...)
	command.Dir, command.Stdin = folder, strings.NewReader(message)
	command.Env = append(command.Environ(), l.Env...)
	return command
}

// NewFolders makes a private temporary folder, and in it an empty one to work in. Agents file their history under the
// working folder's path or name, so the name is unique and the path has no links.
func NewFolders() (aside, work string, err error) {
	if aside, err = os.MkdirTemp("", "rescore-"); err != nil {
		return "", "", err
	}
	aside = subpath.Real(aside)
	work = filepath.Join(aside, strings.Replace(filepath.Base(aside), "rescore", "work", 1))
	return aside, work, os.Mkdir(work, 0o777)
}

// WriteFiles writes the launch's files, and replaces none.
func (l Launch) WriteFiles() error {
	for path, text := range l.Files {
		if _, err := os.Lstat(path); err == nil {
			return &os.PathError{Op: "write the agent's settings to", Path: path, Err: os.ErrExist}
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// home returns the folder that a variable names, or else the one of this name in the user's home.
func home(variable, name string) string {
	user, _ := os.UserHomeDir() // With no home, nothing is found there.
	return cmp.Or(os.Getenv(variable), filepath.Join(user, name))
}

// toJSON is for values that always encode.
func toJSON[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// wordJoiner is invisible, and keeps a program from recognising the word that it stands in.
const wordJoiner = "\u2060"

// Question returns the text to send. At its start, a slash would make it one of the program's own commands.
func (a *Agent) Question(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "/") {
		text = wordJoiner + text
	}
	if a.defuse == nil {
		return text
	}
	return a.defuse(text)
}
