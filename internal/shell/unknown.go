package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Unknown is something that ran and is not understood.
type Unknown struct {
	// Text is its words and its code. It may have changed any file whose name is in there.
	Text string
	// Reach holds the names of further files and folders that it may have changed. They may have wildcards.
	Reach []string
	// Removes is set where it may well have deleted those files.
	Removes bool
}

// Script gives the text of a script that a command runs. Where whole is false, the text is at most a part.
type Script func(file string) (text string, whole bool)

// NoScript is the Script that knows of none.
func NoScript(string) (text string, whole bool) { return "", false }

// isInstalled is false for a program such as ./test, which only shares its name with one in the table.
func (c Command) isInstalled() bool {
	words := c.Launched()
	if len(words) == 0 {
		return true
	}
	folder, name := path.Split(Slashed(words[0]))
	isInBin := isAmong(path.Base(folder), "bin .bin Scripts") && path.Clean(folder) != "bin"
	return folder == "" || isInBin || isAmong(name, "gradlew mvnw")
}

// takesOperands reports whether xargs adds operands that the line does not show.
func (c Command) takesOperands() bool { return hasAny(c.launchers, "xargs") }

// unknown returns the parts of a command that may do more than read.
func (c Command) unknown(script Script) []Unknown {
	name, args := c.Program()
	p, launched := programs()[name], c.Launched()
	switch {
	case hasFlag(c.launchers, "--out") || hasAny(c.launchers, "-o"): // as in `time -o file`
	case len(launched) == 0:
		return nil
	case !c.isInstalled():
		return c.runsScript("", launched[0], script)
	case len(args) == 1 && isAmong(args[0], "--version --help"):
		return nil
	case len(args) == 1 && isAmong(name+args[0], "npm-v pnpm-v yarn-v node-v python-V"), name == "git" && isNewBranch(args):
		return nil
	case name == "find" && p.isReading(args):
		return c.executed()
	case c.takesOperands() && isAmong(name, "uniq xxd"): // A second operand would be written.
	case p.isReading(args):
		return nil
	case name == "python" && len(args) > 1 && args[0] == "-m" && !Is(args[1], Interpreter|launcher):
		return c.running(slices.Concat(c.launchers, args[1:])...).unknown(script)
	case isAmong(name, "source .") && len(args) > 0:
		return c.runsScript("sh", args[0], script)
	case strings.HasSuffix(name, ".py"): // as in `uv run a.py`
		return c.runsScript("python", launched[0], script)
	case isAmong(name, "go deno bun") && len(args) > 1 && args[0] == "run" && fileExtension().MatchString(args[1]):
		return c.runsScript(name, args[1], script)
	case p.traits&(Interpreter|Shell) != 0:
		return c.interprets(name, args, script)
	}
	return []Unknown{c.opaque("")}
}

// interprets is for a command that runs an interpreter or a shell.
func (c Command) interprets(name string, args []string, script Script) []Unknown {
	harmless := "-u -B -x"
	if Is(name, Shell) {
		harmless += " -e"
	}
	for len(args) > 1 && isAmong(args[0], harmless) {
		args = args[1:]
	}
	checksSyntax := len(args) == 2 && isAmong(name+"/"+args[0], "bash/-n sh/-n node/--check ruby/-c php/-l")
	switch code := InlineCode(args); {
	case checksSyntax:
		return nil
	case code != "":
		return c.runsCode(name, code, !slices.Contains(c.expanded, code), ".", script)
	case len(args) == 0 || args[0] == "-":
		return c.runsCode(name, c.Input, c.Input != "", ".", script)
	case !strings.HasPrefix(args[0], "-"):
		return c.runsScript(name, args[0], script)
	}
	// Behind other flags, any operand may be the script.
	var code strings.Builder
	for _, file := range operands(args) {
		text, _ := script(file)
		code.WriteString(text)
	}
	return []Unknown{c.opaque(code.String())}
}

// executed returns what is not understood of the commands that find runs.
func (c Command) executed() (unknown []Unknown) {
	for words := c.Launched(); ; {
		start := slices.IndexFunc(words, func(word string) bool { return isAmong(word, "-exec -execdir -ok -okdir") })
		if start < 0 {
			return unknown
		}
		words = words[start+1:]
		end := slices.IndexFunc(words, func(word string) bool { return word == ";" || word == "+" })
		if end < 0 || hasAny(words[:end], "find") {
			return []Unknown{c.opaque("")}
		}
		unknown = append(unknown, Command{}.running(append([]string{"xargs"}, words[:end]...)...).unknown(NoScript)...)
		words = words[end:]
	}
}

// runsScript is for a command that runs a file. With no interpreter named, the file's first line names it.
func (c Command) runsScript(interpreter, file string, script Script) []Unknown {
	code, whole := script(file)
	if first, _, _ := strings.Cut(code, "\n"); strings.HasPrefix(first, "#!") {
		named, _ := pastLaunchers(strings.Fields(first[2:]))
		interpreter = cmp.Or(interpreter, named)
	}
	unknown := c.runsCode(interpreter, code, whole, path.Dir(Slashed(file)), script)
	// Running a script is no sign of changing it.
	for i := range unknown {
		unknown[i].Text = strings.Replace(unknown[i].Text, file, "", 1)
		unknown[i].Reach = slices.DeleteFunc(unknown[i].Reach, func(name string) bool { return name == baseName(file) })
	}
	return unknown
}

// runsCode is for a command that runs this code, whose own modules lie in a folder.
func (c Command) runsCode(interpreter, code string, whole bool, folder string, script Script) []Unknown {
	var own []string
	if interpreter == "python" {
		code, own = withOwnModules(code, folder, script)
	}
	if whole && showsNoWrite(interpreter, code, own) {
		return nil
	}
	u := c.opaque(code)
	if !Is(interpreter, Shell) {
		return []Unknown{u}
	}
	line, err := Parse(code)
	if err != nil {
		return []Unknown{Unread(code)}
	}
	// What a shell script writes is not taken for exact, and the scripts that it runs are not followed.
	var inner []Unknown
	for _, command := range line.Commands {
		if Is(command.name, Shell) {
			inner = append(inner, command.opaque(""))
		} else {
			inner = append(inner, command.Changes(NoScript).AsUnknown()...)
		}
	}
	if whole && len(inner) == 0 {
		return nil
	}
	return append(inner, u)
}

var rewriteWord = lazy.Regexp(`^(--fix|--write|--in-place|(\w+[:-])?(fmt|format|fix|generate)([:-]\w+)?)$`)

// opaque describes a command that is not understood, with the code that it runs if any is known.
func (c Command) opaque(code string) Unknown {
	name, args := c.Program()
	p := programs()[name]
	u := Opaque(slices.Concat(c.Words, c.given, []string{c.Input, code}))
	for _, word := range c.expanded {
		if !strings.Contains(word, " ") {
			u.Reach = append(u.Reach, pattern(word))
		}
	}
	subcommand, _ := p.subcommand(args)
	if !isAmong(subcommand, "run start") {
		u.Reach = append(u.Reach, strings.Fields(p.manifests)...)
	}
	isGitRemoval := name == "git" && isAmong(subcommand, "rm mv clean stash")
	u.Removes = p.traits&removes != 0 || isGitRemoval || hasSign(code, removalSigns)
	// A formatter that is given files keeps to those.
	rewritesAll := slices.ContainsFunc(args, rewriteWord().MatchString) && !onlyChecks(args) && !slices.ContainsFunc(args, fileExtension().MatchString)
	takesLine := len(operands(args)) == 0 || hasFlag(args, "-c")
	runsUnseenLine := strings.Contains(name, "$") || Is(name, Shell) && takesLine
	isBulk := p.traits&bulk != 0 && !keepsToItsOperands(name, subcommand, args)
	if isBulk || rewritesAll || runsUnseenLine || c.takesOperands() || hasSign(code, bulkSigns) {
		u.Reach = append(u.Reach, "*")
	}
	return u
}

// keepsToItsOperands reports the common uses of a bulk program that leave the other files as they are.
func keepsToItsOperands(name, subcommand string, args []string) bool {
	switch name {
	case "git":
		return hasAny(args, "--") || isAmong(subcommand, "init clone config worktree rm mv restore")
	case "tar":
		return len(args) > 0 && strings.HasPrefix(strings.TrimPrefix(args[0], "-"), "c")
	}
	return isAmong(name, "ruff black isort prettier gofmt rustfmt") && slices.ContainsFunc(args, fileExtension().MatchString)
}

// isNewBranch reports the arguments with which git starts a branch where it stands.
func isNewBranch(args []string) bool {
	return len(args) == 3 && isAmong(args[0], "checkout switch") && isAmong(args[1], "-b -c")
}

// Opaque describes something that is not understood, and that was given these words.
func Opaque(words []string) Unknown {
	u := Unknown{Text: strings.Join(words, " ")}
	for _, word := range words {
		if _, value, isFlag := strings.Cut(word, "="); isFlag {
			word = value
		}
		if word != "" && !strings.ContainsAny(word, "\n ") {
			u.Reach = append(u.Reach, baseName(word))
		}
	}
	return u
}

// Unread describes a line that could not be read, and so may have changed anything.
func Unread(line string) Unknown { return Unknown{Text: line, Reach: []string{"*"}} }
