package assemble

import (
	"cmp"
	"path"
	"strings"

	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// meaning is what a call's arguments say, besides what rules see of them.
type meaning struct {
	skill string
	asks  []transcripts.Ask
	// patch is what an apply_patch changes, unless the shell line holds that.
	patch []fileChange
	// line is the shell line. Unlike Command, it is also set where the line applies a patch.
	line string
	// Folder is where it ran, if the call says.
	shell.Folder
	// detached is set where the result does not tell whether the line has ended, and notBash for PowerShell.
	detached, notBash bool
	// isScript is set for code that calls other tools, as in Codex, and script holds that until it has been read.
	isScript bool
	script   string
}

// describe fills in what a call's arguments say about it.
func (b *Builder) describe(c *Call, name string, args jsonindex.Value) {
	c.Name, c.Kind, c.meaning = name, kindOf(name), meaning{}
	raw := args.Raw()
	switch {
	case !args.IsSet():
		c.Args = transcripts.Plain("{}")
	case args.IsString():
		c.Args = transcripts.Lazy(raw, strictArguments)
		if c.Kind == transcripts.KindOther && !strings.Contains(raw, "path") && !strings.Contains(raw, "command") {
			return
		}
		text := args.Text()
		var err error
		if args, err = b.args.Parse(text, 0); err != nil {
			describeFreeForm(c, text)
			return
		}
	default:
		c.Args = transcripts.Plain(raw)
	}
	if isAmbiguous(args) {
		c.Args = transcripts.Plain(strict(args))
		args = jsonindex.Parse(c.Args.Raw())
	}

	if c.Kind == transcripts.KindOther {
		c.Kind = kindByArguments(c.Name, args)
	}
	c.Path = args.Any("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file", "dir_path").Text()
	switch c.Kind {
	case transcripts.KindShell:
		describeShell(c, args)
	case transcripts.KindEdit:
		describeEdit(c, args)
	case transcripts.KindSkill:
		c.skill = args.Any("skill", "name", "command", "skill_name").Text()
	case transcripts.KindAsk:
		c.asks = asksOf(args, c.Position)
	case transcripts.KindOther:
		c.Command = args.Get("command").Text()
	}
}

func describeShell(c *Call, args jsonindex.Value) {
	line, isPowerShell := commandLine(args.Any("command", "cmd", "keystrokes", "chars"))
	c.Command, c.Path = cmp.Or(line, strings.Join(stringsIn(args.Get("commands"), nil), "\n")), ""
	c.line, c.notBash = c.Command, isPowerShell || strings.EqualFold(c.Name, "powershell")
	c.Dir = args.Any("workdir", "working_directory", "workingDirectory", "dir_path", "directory", "cwd").Text()
	c.detached = c.notBash || args.Has("chars") || args.Any("run_in_background", "is_background", "isBackground", "background").IsTrue()
	if strings.Contains(c.Command, patchOpening) {
		describeShellPatch(c, args.Get("command"))
	}
}

func describeEdit(c *Call, args jsonindex.Value) {
	switch args.Get("command").Text() {
	case "view":
		c.Kind = transcripts.KindRead
	case "create":
		c.Kind = transcripts.KindWrite
	}
	if text := args.Any("input", "patch", "patchText").Text(); strings.Contains(text, patchOpening) {
		c.setPatch(text)
	}
	c.Path = cmp.Or(c.Path, args.Get("changes").First().Get("path").Text())
}

// describeFreeForm reads input that is not JSON: a patch, a command, or the JavaScript of Codex's exec tool.
func describeFreeForm(c *Call, text string) {
	switch {
	case c.Kind == transcripts.KindEdit && strings.Contains(text, patchOpening):
		c.setPatch(text)
	case c.Name == "exec":
		c.isScript, c.script = true, text
	case c.Kind == transcripts.KindShell && !strings.HasPrefix(text, "{"):
		c.Command, c.line = text, text
	}
}

// describeShellPatch reads apply_patch as older agents called it: through the shell tool.
func describeShellPatch(c *Call, argv jsonindex.Value) {
	before, patch, _ := strings.Cut(c.Command, patchOpening)
	switch words := stringsIn(argv, nil); {
	case len(words) > 1 && isPatchProgram(words[0]):
		c.setPatch(words[len(words)-1])
		c.Command, c.line = "", ""
	case strings.Contains(before, "apply_patch") || strings.Contains(before, "applypatch"):
		c.setPatch(patchOpening + patch)
		c.Command, c.patch = "", nil // The line tells whether it was applied, and where.
	}
}

func isPatchProgram(name string) bool { return name == "apply_patch" || name == "applypatch" }

func (c *Call) setPatch(text string) {
	c.Kind, c.patch = transcripts.KindEdit, parsePatch(text)
	if len(c.patch) > 0 {
		c.Path = c.patch[0].path
	}
	if len(c.patch) == 1 && c.patch[0].action == addFile {
		c.Kind = transcripts.KindWrite
	}
}

// commandLine returns the command as the model meant it, without the `sh -c` that some agents wrap it in.
func commandLine(command jsonindex.Value) (line string, isPowerShell bool) {
	argv, text := stringsIn(command, nil), command.Text()
	head := text[:min(len(text), 128)]
	if strings.Contains(head, "sh -lc ") || strings.Contains(head, "sh -c ") || strings.Contains(head, " -Command ") {
		argv = shell.Words(text)
	}
	switch {
	case isWrapper(argv):
		return argv[len(argv)-1], argv[len(argv)-2] == "-Command"
	case !command.IsArray():
		return text, false
	}
	for i, arg := range argv {
		if arg == "" || strings.ContainsAny(arg, " \t\n'\"\\|&;<>()") {
			argv[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(argv, " "), false
}

func isWrapper(argv []string) bool {
	if n := len(argv); n >= 3 && argv[n-2] == "-Command" {
		return strings.Contains(argv[0], "powershell") || strings.Contains(argv[0], "pwsh")
	}
	return len(argv) == 3 && strings.HasSuffix(path.Base(argv[0]), "sh") && (argv[1] == "-lc" || argv[1] == "-c")
}
