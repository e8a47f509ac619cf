package shell

import (
	"path"
	"slices"
	"strings"
)

// Changes is what a command may do to files. Paths are as the command names them, and may hold wildcards.
type Changes struct {
	// Written are the files that it names as its output.
	Written []Write
	// Saved are the files that a script or a converter may have made. Nothing shows whether it did.
	Saved []string
	// Touched are other files that it may alter or remove, and Folders those in which it may alter anything.
	Touched, Folders []string
	// Everything is set for a command that may alter any file.
	Everything bool
}

// Write is a file that a command writes.
type Write struct {
	Path   string
	Append bool
	// Text is what it writes, where Exact is set.
	Text  string
	Exact bool
}

// invocation is a command past its launchers.
type invocation struct {
	name   string
	args   []string
	input  string
	textOf func(script string) string
}

// Changes tells what the command may do to files. textOf gives the text of a script that it runs, or "".
func (c Command) Changes(textOf func(script string) string) Changes {
	var changes Changes
	name, args := c.Program()
	if hasAny(c.Words[:len(c.Words)-len(args)], "xargs") {
		args = append(slices.Clip(args), expansion) // It adds operands that only the shell saw.
	}
	changes.add(invocation{name, args, c.Input, textOf})
	if name == "tee" && c.ExactInput {
		for i := range changes.Written {
			changes.Written[i].Text, changes.Written[i].Exact = c.Input, true
		}
	}
	for _, output := range c.Outputs {
		write := Write{Path: asPattern(output.Path), Append: output.Append}
		if c.ExactInput && output.isStdout && name == "cat" && (len(args) == 0 || slices.Equal(args, []string{"-"})) {
			write.Text, write.Exact = c.Input, true
		}
		changes.Written = append(changes.Written, write)
	}
	return changes
}

func (c *Changes) add(run invocation) {
	p, known := programs[run.name]
	if p.traits&ownOutputFlag == 0 {
		short := byte('o')
		if p.traits&(Shell|Interpreter) != 0 && len(operands(run.args[:min(len(run.args), 1)])) == 0 {
			short = 0 // The flags before a script are the interpreter's own.
		}
		// Many programs take a format or a folder here, as in `--output json`.
		for _, value := range flagValues(run.args, short, "--output", "--out") {
			if c.touch(value); path.Ext(value) != "" || run.name == "curl" {
				c.write(value)
			}
		}
	}
	switch {
	case strings.Contains(run.name, "$"):
		c.Everything = len(run.args) == 0 // It is a whole line that only the shell saw.
		mayChangeOperands(c, run)
	case !known && run.name != "":
		mayChangeOperands(c, run)
		c.touch(touchedByScript(run.name, run.textOf(run.name), nil)...)
		if strings.Contains(run.name, ".") {
			c.Saved = append(c.Saved, savedByScript(run.textOf(run.name), run.args)...)
		}
	case p.changes != nil:
		p.changes(c, run)
	}
}

func (c *Changes) write(files ...string) {
	for _, file := range files {
		if isFile(file) {
			c.Written = append(c.Written, Write{Path: asPattern(file)})
		}
	}
}

func (c *Changes) touch(files ...string) {
	for _, file := range files {
		c.Touched = append(c.Touched, asPattern(file))
	}
}

// asPattern turns a name that the shell fills in into a pattern, since it may be that of any file with its extension.
// A variable in the folder leaves the name itself known.
func asPattern(file string) string {
	base := path.Base(Slashed(file))
	switch ext := path.Ext(base); {
	case !strings.ContainsAny(base, "${"):
		return file
	case strings.ContainsAny(ext, "${}"):
		return "*"
	default:
		return "*" + ext
	}
}

func changesEverything(c *Changes, _ invocation) { c.Everything = true }

// mayChangeOperands leaves out variables, which are far more often ids and options than files.
func mayChangeOperands(c *Changes, run invocation) {
	c.Touched = append(c.Touched, operands(run.args)...)
}

func writesOperands(c *Changes, run invocation) {
	c.write(operands(run.args)...)
	for i := range c.Written {
		c.Written[i].Append = hasShortFlag(run.args, "a") || hasAny(run.args, "--append")
	}
}

func writesPath(c *Changes, run invocation) {
	if files := append(flagValues(run.args, 0, "-Path", "-FilePath", "-LiteralPath"), operands(run.args)...); len(files) > 0 {
		c.write(files[0])
	}
}

func removes(c *Changes, run invocation) {
	c.touch(operands(run.args)...)
	c.Folders = operands(run.args)
}

func copies(c *Changes, run invocation) {
	files := operands(run.args)
	if folder := flagValues(run.args, 't', "--target-directory"); len(folder) > 0 && (run.name == "cp" || run.name == "mv") {
		files = append(slices.DeleteFunc(files, func(file string) bool { return file == folder[0] }), folder[0]+"/")
	}
	if len(files) < 2 {
		return
	}
	sources, destination := files[:len(files)-1], files[len(files)-1]
	if run.name == "mv" {
		c.touch(sources...)
		c.Folders = slices.Clone(sources)
	}
	for _, source := range sources {
		name := path.Base(Slashed(source))
		switch {
		case run.name == "rsync" || hasShortFlag(run.args, "r") || hasShortFlag(run.args, "R") || hasShortFlag(run.args, "a"):
			c.Folders = append(c.Folders, destination)
			c.write(path.Join(destination, "*"))
		case len(sources) > 1 || strings.HasSuffix(destination, "/") || strings.Trim(path.Ext(destination), ".") == "" && (path.Ext(name) != "" || strings.HasPrefix(destination, ".")):
			c.touch(destination)
			c.write(path.Join(destination, name))
		default:
			// The destination may be a folder after all.
			c.write(destination)
			c.Folders = append(c.Folders, destination)
		}
	}
}

// converts notes the files of LibreOffice, which names each after its source.
func converts(c *Changes, run invocation) {
	for _, format := range flagValues(run.args, 0, "--convert-to") {
		extension, _, _ := strings.Cut(format, ":")
		c.Saved = append(c.Saved, asPattern("$name."+extension))
	}
}

func copiesBlocks(c *Changes, run invocation) { c.write(flagValues(run.args, 0, "of")...) }

func curls(c *Changes, run invocation) {
	if hasShortFlag(run.args, "O") || hasAny(run.args, "--remote-name") {
		c.download(run, flagValues(run.args, 0, "--output-dir"))
	}
}

func wgets(c *Changes, run invocation) {
	if named := flagValues(run.args, 'O', "--output-document"); len(named) > 0 {
		c.write(named...)
	} else if !hasShortFlag(run.args, "O-") {
		c.download(run, flagValues(run.args, 'P', "--directory-prefix"))
	}
}

// download notes the files that are named after their addresses.
func (c *Changes) download(run invocation, folders []string) {
	for _, address := range operands(run.args) {
		if address, _, _ = strings.Cut(address, "?"); strings.ContainsAny(address, "/$") && !slices.Contains(folders, address) {
			c.write(path.Join(path.Join(folders...), path.Base(address)))
		}
	}
}

func unpacks(c *Changes, run invocation) {
	mode := strings.Join(run.args[:min(len(run.args), 1)], "")
	switch run.name {
	case "tar":
		if !hasShortFlag(run.args, "x") && !hasAny(run.args, "--extract") && (strings.HasPrefix(mode, "-") || !strings.Contains(mode, "x")) {
			return
		}
	case "unzip":
		if hasAny(run.args, "-l", "-p", "-t", "-v", "-Z", "-Z1") {
			return
		}
	case "7z", "unrar":
		if mode != "x" && mode != "e" {
			return
		}
	}
	c.Everything = true
	c.write("*")
}

func editsStream(c *Changes, run invocation) {
	if files := operands(run.args); editsInPlace(run.args) {
		c.touch(files[min(1, max(len(files)-1, 0)):]...) // The first is the program.
	}
}

// editsInPlace sees -i also behind the switches that are commonly run together with it.
func editsInPlace(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in") || strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg[1:], "Ernpszl07"), "i")
	})
}

func finds(c *Changes, run invocation) {
	c.Everything = hasAny(run.args, "-delete")
	if at := slices.IndexFunc(run.args, func(arg string) bool { return strings.HasPrefix(arg, "-exec") }); at >= 0 {
		words := slices.DeleteFunc(slices.Clone(run.args[at+1:]), func(word string) bool { return word == ";" || word == "+" })
		if run.name, run.args = (Command{Words: words}).Program(); run.name != "find" {
			c.Everything = c.Everything || Is(run.name, Shell)
			c.add(run)
		}
	}
}

func changesWorkTree(c *Changes, run invocation) {
	subcommand := run.args[:min(len(run.args), 3)]
	// A new branch with no starting point keeps the files as they are.
	staysPut := hasAny(run.args, "-b", "-c") && len(operands(run.args)) <= 2
	c.Everything = !staysPut && hasAny(subcommand, "checkout", "switch", "restore", "reset", "stash", "apply", "pull", "merge", "rebase",
		"revert", "clean", "cherry-pick", "am", "bisect", "download")
	if hasAny(subcommand, "rm", "mv") {
		removes(c, run)
	}
}

func formatsOnRequest(c *Changes, run invocation) {
	if slices.ContainsFunc(run.args, asksToRewrite) {
		formats(c, run)
	}
}

func formats(c *Changes, run invocation) {
	if !slices.ContainsFunc(run.args, func(arg string) bool { return strings.HasPrefix(arg, "--check") || arg == "--diff" }) {
		files := slices.DeleteFunc(operands(run.args), func(arg string) bool { return len(path.Ext(arg)) < 2 })
		c.touch(files...)
		c.Everything = len(files) == 0
	}
}

func asksToRewrite(arg string) bool {
	return slices.Contains([]string{"fmt", "format", "fix", "--fix", "--write", "-w"}, arg)
}
