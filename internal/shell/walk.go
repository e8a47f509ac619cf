package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker lists the commands of a line, and works out which of them must have run if the line succeeded.
type walker struct {
	Line
	keepsStatus bool
	// derailed is set once the shell may have stopped, or a name may have been given another meaning.
	derailed bool
	err      error
}

// scope is what a command takes over from the syntax round it.
type scope struct {
	// checked is set where the line would have failed if the command had.
	checked bool
	// muted is set where its errors may not reach the line's output.
	muted                 bool
	conditional, deferred bool
	shells                int
}

func (s scope) unchecked() scope {
	s.checked = false
	return s
}

func (s scope) perhaps() scope {
	s.checked, s.conditional = false, true
	return s
}

func (s scope) later() scope {
	s.deferred = true
	return s.perhaps()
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
	w.list(file.Stmts, s)
}

// list reads statements that follow each other. Only the last one's exit status is kept.
func (w *walker) list(statements []*syntax.Stmt, s scope) {
	for i, statement := range statements {
		if i < len(statements)-1 {
			w.statement(statement, s.unchecked())
		} else {
			w.statement(statement, s)
		}
	}
}

// subshell reads something whose cd and exit end with it. Unless its status is checked, it may have stopped anywhere.
func (w *walker) subshell(s scope, read func(scope)) {
	folder, derailed := w.Folder, w.derailed
	s.conditional = s.conditional || !s.checked
	read(s)
	w.Folder, w.derailed = folder, derailed
}

// nested reads the statements anywhere within a node, as those of a loop or of a word. Each may or may not run.
func (w *walker) nested(node syntax.Node, s scope) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch n := inner.(type) {
		case *syntax.CmdSubst:
			w.subshell(s.perhaps(), func(s scope) { w.list(n.Stmts, s) })
		case *syntax.ProcSubst:
			w.subshell(s.later(), func(s scope) { w.list(n.Stmts, s) })
		case *syntax.Stmt:
			w.statement(n, s.perhaps())
		default:
			return true
		}
		return false
	})
}

// statement reads one statement, and reports whether it would have complained if it had failed.
func (w *walker) statement(statement *syntax.Stmt, s scope) (loud bool) {
	if statement.Background {
		s = s.later()
	}
	s.checked = s.checked && !statement.Negated
	c := Command{Folder: w.Folder}
	for _, redirect := range statement.Redirs {
		w.nested(redirect, s)
		c.redirect(redirect)
		s.muted = s.muted || mutes(redirect)
	}
	mayFailUnseen := s.muted && !s.checked
	c.Conditional, c.Deferred = s.conditional || w.derailed || mayFailUnseen, s.deferred
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.nested(command, s)
		c.readWords(command)
		loud = len(c.Words) > 0 && Is(c.Words[0], complains) && !s.muted
	case *syntax.BinaryCmd:
		loud = w.binary(command, s)
	case *syntax.Block:
		w.list(command.Stmts, s)
	case *syntax.Subshell:
		w.subshell(s, func(s scope) { w.list(command.Stmts, s) })
	case *syntax.FuncDecl:
		w.nested(command, s.later())
		w.derailed = true
	case *syntax.CoprocClause:
		w.nested(command, s.later())
	default:
		w.nested(command, s)
	}
	w.add(c, s)
	return loud && !statement.Negated
}

func (w *walker) binary(command *syntax.BinaryCmd, s scope) (loud bool) {
	switch command.Op {
	case syntax.AndStmt:
		if loud = w.statement(command.X, s); !loud && !s.checked {
			s = s.perhaps()
		}
		return w.statement(command.Y, s) && loud
	case syntax.OrStmt:
		w.statement(command.X, s.unchecked())
		w.statement(command.Y, s.perhaps())
		return false
	}
	first := len(w.Commands)
	w.subshell(s.unchecked(), func(inner scope) {
		// A simple command has no middle to stop in.
		inner.conditional = s.conditional || !isCall(command.X) || command.Op == syntax.PipeAll
		w.statement(command.X, inner)
	})
	if !isCall(command.Y) {
		s = s.perhaps()
	}
	dir := w.Dir
	w.statement(command.Y, s)
	w.DirInDoubt = w.DirInDoubt || w.Dir != dir // Shells differ on whether a cd outlasts its pipeline.
	// In `cat <<EOF | tee file`, the here-document reaches the second command as it is.
	if piped := w.Commands[first:]; len(piped) == 2 && isCall(command.X) && isCall(command.Y) && !readsInput(command.Y) {
		if cat := piped[0]; slices.Equal(cat.Words, []string{"cat"}) && cat.stdout == 0 {
			piped[1].Input, piped[1].exactInput = cat.Input, cat.exactInput
		}
	}
	return false
}

func isCall(statement *syntax.Stmt) bool {
	_, ok := statement.Cmd.(*syntax.CallExpr)
	return ok
}

func readsInput(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op.String()[0] == '<' })
}

func (w *walker) add(c Command, s scope) {
	name, args := c.Program()
	replacesShell := len(c.Words) > 0 && c.Words[0] == "exec"
	if script, isScript := inlineScript(name, args, c.Input); isScript && !c.takesOperands() {
		w.inline(c, script, s)
		// What is left of it is its redirections.
		c = Command{Folder: c.Folder, Conditional: c.Conditional, Deferred: c.Deferred, outputs: c.outputs}
	}
	if len(c.Words)+len(c.outputs) > 0 {
		w.Commands = append(w.Commands, c)
	}
	switch name {
	case "cd", "pushd", "popd":
		to := strings.Join(args, " ")
		isPlain := name != "popd" && len(args) == 1 && !strings.HasPrefix(to, "-") && len(w.Dir) < maxDir
		if isPlain {
			w.Dir = Resolve(w.Dir, to)
		}
		w.DirInDoubt = !isPlain || c.Conditional || len(c.expanded) > 0 || !w.Locates(to)
	case "source", ".":
		w.DirInDoubt = w.DirInDoubt || !activates(args)
	case "exit":
		// A line that succeeded did not reach `exit 1`.
		w.derailed = w.derailed || !w.keepsStatus || !slices.Equal(args, []string{"1"})
	case "set": // After `set -e`, only the exit status would show that the shell stopped.
		w.derailed = w.derailed || !w.keepsStatus
	case "return", "alias":
		w.derailed = true
	}
	w.derailed = w.derailed || replacesShell
}

// inline reads the line that a command hands to a shell.
func (w *walker) inline(c Command, script string, s scope) {
	s.shells++
	isPlain := len(c.launchers) == 0 && len(c.expanded) == 0 && (c.Input == "" || c.exactInput)
	if !isPlain || c.Conditional {
		s = s.perhaps()
	}
	switch c.name {
	case "eval":
		w.script(script, s.perhaps())
	case "trap":
		w.script(script, s.later())
	default:
		w.subshell(s, func(s scope) { w.script(script, s) })
	}
}

// inlineScript returns the line that a program hands to another shell.
func inlineScript(name string, args []string, input string) (string, bool) {
	switch {
	case name == "eval":
		return strings.Join(args, " "), true
	case name == "trap" && len(args) > 1:
		return args[0], true
	case !Is(name, Shell):
		return "", false
	case len(args) == 0:
		return input, input != ""
	}
	return args[len(args)-1], len(args) == 2 && isAmong(args[0], "-c -lc -ec")
}

func (c *Command) redirect(r *syntax.Redirect) {
	target, expands := wordText(r.Word.Parts, false)
	switch {
	case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
		c.Input, c.exactInput = hereDocument(r)
		c.exactInput = c.exactInput && r.N == nil
		return
	case r.Op == syntax.RdrIn || r.Op == syntax.DplIn || r.Op == syntax.WordHdoc:
		if c.Input, c.exactInput = "", false; r.Op == syntax.WordHdoc {
			c.given = append(c.given, target)
		}
		return
	case r.N == nil || r.N.Value == "1":
		c.stdout++
	}
	if isDescriptor := r.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""; isFile(target) && !isDescriptor {
		isPlain := r.N == nil && (r.Op == syntax.RdrOut || r.Op == syntax.AppOut)
		c.outputs = append(c.outputs, Write{Path: target, Expands: expands, Append: r.Op == syntax.AppOut, Exact: isPlain})
	}
}

// mutes reports a redirection that takes errors elsewhere.
func mutes(r *syntax.Redirect) bool {
	if r.N != nil {
		return r.N.Value == "2"
	}
	return r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.Op == syntax.DplOut && r.Word.Lit() != "2"
}
