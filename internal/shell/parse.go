// Package shell tells what a recorded shell line ran, and what that did to files. It never runs anything.
//
// Start reading at [Parse]. What is known of each program is in the one table of programs.go.
package shell

import (
	"errors"
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command of a line.
type Command struct {
	// Words have lost their quotes. An expansion stays as a word with a $ in it.
	Words []string
	// Input is its here-document.
	Input string
	Folder
	// Conditional is set for a command that may not have done its work, although the line succeeded and its output
	// has no complaint. See [Complains].
	Conditional bool
	// Deferred is set for a command that may run after those that follow it, as in a function or in the background.
	Deferred bool

	// name is that of the program that it really runs, and launchers are the words before that, as in `timeout 60`.
	name      string
	launchers []string
	// expanded are those of the words that the shell fills in.
	expanded []string
	// given are the values of its own variables, and its here-string.
	given []string
	// exactInput reports that the shell expands nothing in Input.
	exactInput bool
	outputs    []Write
	// stdout counts the redirections of the standard output.
	stdout int
}

// Folder is where a command runs.
type Folder struct {
	// Dir is where the line started, which may be "", or where its cd commands have led from there.
	Dir string
	// DirInDoubt is set where that is only a guess.
	DirInDoubt bool
}

// Locates reports whether it is sure which file a name means.
func (f Folder) Locates(name string) bool { return !f.DirInDoubt || IsAbs(name) }

// The parser recurses on nested syntax, so the limits on a line's size and brackets also bound its stack.
const maxLine, maxUnclosed, maxNestedShells, maxDir = 128 << 10, 500, 4, 4096

var errTooLarge = errors.New("the command is too long or too deeply nested to read")

// Line is what a bash line ran.
type Line struct {
	// Commands are in the order in which they run. Those of substitutions and of nested shells are among them.
	Commands []Command
	// Folder is that of a command that would come next.
	Folder
}

// Parse reads a bash line. After an error, the commands are only a part of what the line may have done.
func Parse(line string) (Line, error) { return ParseIn(Folder{}, line, true) }

// ParseIn is Parse for a line that starts in a folder, and whose exit status the recording may not keep.
func ParseIn(start Folder, line string, keepsStatus bool) (Line, error) {
	w := walker{Line: Line{Folder: start}, keepsStatus: keepsStatus}
	w.script(line, scope{checked: keepsStatus})
	return w.Line, w.err
}

// Words returns the words of a line that is one command with no redirection, or nil.
func Words(line string) []string {
	file, err := parseFile(line)
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) > 0 {
		return nil
	}
	var c Command
	if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); ok {
		c.readWords(call)
	}
	return c.Words
}

// parsers are kept because each has 2 KiB of buffers, and a log has thousands of commands.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parseFile(line string) (*syntax.File, error) {
	if len(line) > maxLine || strings.Count(line, "(")-strings.Count(line, ")") > maxUnclosed {
		return nil, errTooLarge
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(line), "")
}

// isFile is false for a name that stands for a stream or a device.
func isFile(name string) bool {
	return name != "" && name != "$null" && !strings.EqualFold(name, "nul") && !strings.HasPrefix(name, "/dev/")
}

// Resolve returns the path of a file that is named from a folder, on whichever system the run was recorded.
func Resolve(dir, file string) string {
	file = Slashed(file)
	if len(dir) > maxDir || IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(Slashed(dir), file)
}

// IsAbs reports a path that starts at the root, the home folder or a drive.
func IsAbs(file string) bool { return strings.IndexAny(file, `/\~`) == 0 || HasDrive(file) }

// HasDrive reports a path that starts as C: does.
func HasDrive(file string) bool { return len(file) > 1 && file[1] == ':' }

// Slashed writes a Windows path with forward slashes.
func Slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }
