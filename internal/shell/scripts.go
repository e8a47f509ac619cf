package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

func runsCode(c *Changes, run invocation) {
	const maxModuleWords = 64 // This keeps `python -m python -m …` from recursing without end.
	code, files := cmp.Or(InlineCode(run.args), run.input), operands(run.args)
	switch {
	case len(run.args) > 1 && run.args[0] == "-m":
		c.add(invocation{run.args[1], run.args[2:min(len(run.args), maxModuleWords)], "", run.textOf})
	case code != "":
		c.Touched = append(c.Touched, namesInCode(code)...)
		c.Saved = append(c.Saved, savedByScript(code, nil)...)
	case len(files) == 0:
		c.Everything = Is(run.name, Shell) // It runs what is piped into it.
	case Is(run.name, Shell) && run.textOf(files[0]) != "":
		c.runShellScript(run.textOf(files[0]))
	default:
		given := run.args[slices.Index(run.args, files[0])+1:]
		c.Touched = append(c.Touched, touchedByScript(files[0], run.textOf(files[0]), given)...)
		c.Saved = append(c.Saved, savedByScript(run.textOf(files[0]), given)...)
	}
}

// runShellScript notes what the commands of a script may touch. The scripts that it runs in turn are not followed.
func (c *Changes) runShellScript(script string) {
	commands, err := Parse(script)
	c.Everything = err != nil
	for _, command := range commands {
		inner := command.Changes(func(string) string { return "" })
		c.Touched, c.Everything = append(c.Touched, inner.Touched...), c.Everything || inner.Everything || len(inner.Folders) > 0
		c.Saved = append(c.Saved, inner.Saved...)
		for _, write := range inner.Written {
			c.touch(write.Path)
		}
	}
}

// touchedByScript returns what a script may rewrite. Most scripts only read the files that they are given, so this needs
// evidence: in the script's text where that is known, and otherwise in its name or its flags.
func touchedByScript(script, code string, given []string) []string {
	if code == "" {
		if slices.ContainsFunc(given, asksToRewrite) || slices.Contains(given, "--in-place") || containsAny(strings.ToLower(path.Base(script)),
			"fix", "format", "fmt", "update", "patch", "edit", "modify", "migrate", "rewrite", "replace", "convert", "normali", "generate") {
			return given
		}
		return nil
	}
	var touched []string
	for line := range strings.Lines(code) {
		if !opensToWrite(line) && !containsAny(line, "write_text(", "write_bytes(", "writeFile", "sed -i") {
			continue
		}
		names := quotedFiles(line)
		if len(names) == 0 { // the name is computed, so it may be any that the script knows
			return append(quotedFiles(code), given...)
		}
		touched = append(touched, names...)
	}
	return touched
}

// savedByScript returns the files that a script may have made: those named on a line that saves one. Where the name is
// computed or the script is not known, it is any document that is mentioned, since only a program can make one of those.
func savedByScript(code string, given []string) []string {
	var saved []string
	computed := code == ""
	for line := range strings.Lines(code) {
		if opensToWrite(line) || containsAny(line, "writeFile", "WriteStream(", ".save(", "savefig(", ".to_csv(", ".to_excel(", "ExcelWriter(",
			"xlsxwriter.Workbook(", "DocTemplate(", "Canvas(", "write_pdf(", "write_text(", "write_bytes(") {
			names := slices.DeleteFunc(quotedFiles(line), func(name string) bool { return name[0] == '.' }) // as in name + ".pdf"
			saved, computed = append(saved, names...), computed || len(names) == 0
		}
	}
	for _, extension := range []string{".xlsx", ".docx", ".pptx", ".pdf"} {
		mentions := func(text string) bool { return strings.Contains(text, extension) }
		if computed && (mentions(code) || slices.ContainsFunc(given, mentions)) {
			saved = append(saved, "*"+extension)
		}
	}
	return saved
}

func opensToWrite(code string) bool {
	return strings.Contains(code, "open") && containsAny(strings.ReplaceAll(code, `"`, "'"), "'w'", "'wb'", "'wt'", "'w+'", "'r+'", "'a'", "'ab'")
}

// quotedFiles returns the base names of the string literals that end in an extension.
func quotedFiles(code string) []string {
	var names []string
	for piece := range strings.SplitSeq(strings.ReplaceAll(code, `"`, "'"), "'") {
		if piece = path.Base(piece); len(path.Ext(piece)) > 1 && !strings.ContainsAny(piece, " \t\n(),;=*?[]{}") {
			names = append(names, piece)
		}
	}
	return names
}

// namesInCode returns the words of a program given inline, if it looks as if it writes to a file.
func namesInCode(code string) []string {
	if !opensToWrite(code) && !containsAny(code, "write", "dump(", "rename", "remove", "unlink", "shutil", " > ", ">>", " -i") {
		return nil
	}
	return strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`(),;=<>*?[]", r) })
}
