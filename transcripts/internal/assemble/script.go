package assemble

import (
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

var workdir = lazy.Regexp(`workdir["']?\s*:\s*"([^"\\]*)"`)

// GuessScript reads the commands or the patches of an exec call off its JavaScript, where no record says what it ran.
// It reports whether the text spells out all of them. Finish guesses both for the scripts that a reader left alone.
func (c *Call) GuessScript(wantsCommands, wantsPatches bool) (isLiteral bool) {
	script := c.script
	c.script = ""
	if !wantsPatches {
		c.Kind = transcripts.KindOther
	}
	if !wantsCommands && !wantsPatches {
		return true
	}
	commands, patches := scriptCalls(script)
	if wantsPatches && len(patches) > 0 {
		c.setPatch(strings.Join(patches, "\n"))
	}
	if wantsCommands && len(commands) > 0 {
		c.Kind, c.Command = transcripts.KindShell, strings.Join(commands, "\n")
		c.line, c.DirInDoubt = c.Command, strings.Contains(script, "workdir")
		if len(commands) > 1 { // Each starts afresh, so their folders may differ.
			c.DirInDoubt = c.DirInDoubt || strings.Contains(script, "cd ")
		} else if named := workdir().FindStringSubmatch(script); named != nil {
			c.Dir, c.DirInDoubt = named[1], false
		}
	}
	isTemplate := strings.Contains(script, "`") && strings.Contains(c.Command, "${")
	hasCommands := len(commands) >= strings.Count(script, "tools.exec_command(")+strings.Count(script, "tools.shell_command(")
	hasPatches := !wantsPatches || len(patches) >= strings.Count(script, "tools.apply_patch(")
	return !isTemplate && hasCommands && hasPatches
}

const rawTag = "String.raw"

// scriptCalls finds the shell commands and patches that are written as literals in a script.
func scriptCalls(script string) (commands, patches []string) {
	for {
		start := strings.IndexAny(script, "\"'`/")
		if start < 0 {
			return commands, patches
		}
		if script[start] == '/' {
			script = skipComment(script[start:])
			continue
		}
		before, quote := strings.TrimRight(script[:start], " \t\r\n"), script[start]
		var text string
		text, script = cutLiteral(script[start:], strings.HasSuffix(before, rawTag))
		if text == "cmd" {
			// A quoted key: drop its quotes, so that the value finds it in front.
			if value := strings.TrimLeft(script, ": \t"); value != "" && strings.IndexByte("\"'`", value[0]) >= 0 {
				before = "cmd:"
				text, script = cutLiteral(value, false)
			}
		}
		before = strings.TrimRight(strings.TrimSuffix(before, rawTag), " ")
		isTemplate := quote == '`' && strings.Contains(text, "${")
		switch {
		case strings.HasSuffix(before, "cmd:"), strings.HasSuffix(before, "command:"):
			commands = append(commands, text)
		case strings.HasPrefix(strings.TrimSpace(text), patchOpening) && !isTemplate:
			patches = append(patches, text)
		}
	}
}

// skipComment returns what follows the comment at the start of s, or what follows the slash if it opens none.
func skipComment(s string) string {
	rest := s[1:]
	if strings.HasPrefix(rest, "/") {
		_, rest, _ = strings.Cut(rest, "\n")
	} else if strings.HasPrefix(rest, "*") {
		_, rest, _ = strings.Cut(rest, "*/")
	}
	return rest
}

var scriptEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\\`, `\`, `\`, "")

// cutLiteral decodes the JavaScript string at the start of s. A raw one keeps its backslashes.
func cutLiteral(s string, raw bool) (text, rest string) {
	end := 1
	for ; end < len(s) && s[end] != s[0]; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	text, rest = s[1:min(end, len(s))], s[min(end+1, len(s)):]
	if raw {
		return text, rest
	}
	if strict := jsonindex.Parse(s[:len(s)-len(rest)]); strict.IsString() {
		return strict.Text(), rest
	}
	return scriptEscapes.Replace(text), rest
}
