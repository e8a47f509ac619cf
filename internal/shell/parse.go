// Package shell tells what a recorded shell line ran, and which files that may have changed. It never runs anything.
//
// Start reading at [Parse]. What is known of each program is in the one table of programs.go.
package shell

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command of a line.
type Command struct {
	// Words have lost their quotes. An expansion stays as a word with a $ in it.
	Words []string
	// Outputs are the files that it redirects output to.
	Outputs []Output
	// Input is its here-document. ExactInput reports that the shell expands nothing in that.
	Input      string
	ExactInput bool
	// Dir is where the line's own cd commands have led, or "".
	Dir string
	// Conditional is set for a command that may not have run although the line succeeded.
	Conditional bool
}

// Output is a file that a command writes.
type Output struct {
	Path   string
	Append bool
	// isStdout is false for a redirection of errors.
	isStdout bool
}

// The parser recurses on nested syntax, so the limits on a line's size and brackets also bound its stack.
const maxLine, maxUnclosed, maxNestedShells, maxDir = 128 << 10, 500, 4, 4096

var errTooLarge = errors.New("the command is too long or too deeply nested to read")

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse returns the commands of a bash line in the order in which they run. Those of substitutions and of nested shells
// are among them. After an error, nothing is known of what the line did.
func Parse(line string) ([]Command, error) {
	var w walker
	w.script(line, scope{})
	return w.commands, w.err
}

// Line is what [Parse] gave for a text. Parsing is a good part of the cost of reading a log, so a call keeps its Line.
type Line struct {
	Text     string
	Commands []Command
	Err      error
}

// CommandsOf returns the commands of a text, and parses it unless it is this line's. The line may be nil.
// A text that does not parse gives the commands that were understood, if any.
func (l *Line) CommandsOf(text string) []Command {
	if l != nil && l.Text == text {
		return l.Commands
	}
	commands, _ := Parse(text)
	return commands
}

// Words returns the words of a line that is one command with no redirection, or nil.
func Words(line string) []string {
	file, err := parseFile(line)
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		return nil
	}
	call, _ := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if call == nil {
		return nil
	}
	return wordTexts(call.Args)
}

func parseFile(line string) (*syntax.File, error) {
	if len(line) > maxLine || strings.Count(line, "(")-strings.Count(line, ")") > maxUnclosed {
		return nil, errTooLarge
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(line), "")
}

type walker struct {
	commands []Command
	dir      string
	err      error
}

// scope is what a command takes over from the syntax round it.
type scope struct {
	conditional bool
	shells      int
	// substitutes is false where the text has nothing that could put a command inside a word.
	substitutes bool
}

func (w *walker) script(text string, s scope) {
	file, err := parseFile(text)
	if s.shells > maxNestedShells {
		err = errTooLarge
	}
	if err != nil {
		w.err = err
		return
	}
	s.substitutes = strings.ContainsAny(text, "({`")
	w.subshell(file.Stmts, s)
}

// subshell reads statements whose cd ends with them.
func (w *walker) subshell(statements []*syntax.Stmt, s scope) {
	dir := w.dir
	for _, statement := range statements {
		w.statement(statement, s)
	}
	w.dir = dir
}

// nested reads the statements anywhere within a node.
func (w *walker) nested(node syntax.Node, s scope) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch n := inner.(type) {
		case *syntax.CmdSubst:
			w.subshell(n.Stmts, s)
		case *syntax.Subshell:
			w.subshell(n.Stmts, s)
		case *syntax.Stmt:
			w.statement(n, s)
		default:
			return true
		}
		return false
	})
}

func (w *walker) statement(statement *syntax.Stmt, s scope) {
	c := Command{Dir: w.dir, Conditional: s.conditional}
	for _, redirect := range statement.Redirs {
		w.nested(redirect, s)
		c.redirect(redirect)
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		if s.substitutes {
			w.nested(command, s)
		}
		c.Words = wordTexts(command.Args)
	case *syntax.BinaryCmd:
		w.binary(command, s)
	case *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CaseClause, *syntax.FuncDecl:
		w.nested(command, scope{true, s.shells, s.substitutes})
	default:
		w.nested(command, s)
	}
	if len(c.Words)+len(c.Outputs) > 0 {
		w.add(c, s)
	}
}

func (w *walker) binary(command *syntax.BinaryCmd, s scope) {
	w.statement(command.X, s)
	left := len(w.commands) - 1
	w.statement(command.Y, scope{s.conditional || command.Op == syntax.OrStmt, s.shells, s.substitutes})
	// In `cat <<EOF | tee file`, the here-document reaches the second command as it is.
	if command.Op == syntax.Pipe && left >= 0 && left+2 == len(w.commands) {
		if from, to := &w.commands[left], &w.commands[left+1]; slices.Equal(from.Words, []string{"cat"}) && len(from.Outputs) == 0 && to.Input == "" {
			to.Input, to.ExactInput = from.Input, from.ExactInput
		}
	}
}

func (w *walker) add(c Command, s scope) {
	name, args := c.Program()
	script, isScript := inlineScript(name, args, c.Input)
	switch {
	case isScript:
		w.script(script, scope{conditional: s.conditional, shells: s.shells + 1})
		if len(c.Outputs) == 0 {
			return
		}
		c.Words, c.Input, c.ExactInput = nil, "", false
	case name == "cd" || name == "pushd":
		if to := operands(args); len(to) > 0 && len(w.dir) < maxDir {
			w.dir = Resolve(w.dir, to[0])
		}
	}
	w.commands = append(w.commands, c)
}

// inlineScript returns the line that a program hands to another shell.
func inlineScript(name string, args []string, input string) (string, bool) {
	switch {
	case name == "eval":
		return strings.Join(args, " "), true
	case !Is(name, Shell):
		return "", false
	case len(operands(args)) == 0:
		return input, input != ""
	default:
		code := InlineCode(args)
		return code, code != ""
	}
}

func (c *Command) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		c.Input, c.ExactInput = hereDocument(r)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		if file := wordText(r.Word); isFile(file) {
			c.Outputs = append(c.Outputs, Output{file, r.Op == syntax.AppOut || r.Op == syntax.AppAll, r.N == nil || r.N.Value == "1"})
		}
	}
}

// isFile is false for a name that stands for a stream or a device.
func isFile(name string) bool {
	return name != "" && name != "-" && name != "$null" && !strings.EqualFold(name, "nul") && !strings.HasPrefix(name, "/dev/")
}

// Resolve returns the path of a file that is named from a folder, on whichever system the run was recorded.
func Resolve(dir, file string) string {
	file = Slashed(file)
	if len(dir) > maxDir || path.IsAbs(file) || strings.HasPrefix(file, "~") || len(file) > 1 && file[1] == ':' {
		return path.Clean(file)
	}
	return path.Join(Slashed(dir), file)
}

// Slashed writes a Windows path with forward slashes.
func Slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }
