package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

// Changes is what a command does to files, if it runs. Paths are as the command names them.
type Changes struct {
	// Removed are the base names, or patterns, of what it deletes. Written are the files that it then writes.
	Removed []string
	Written []Write
	// Unknown are the parts of the command that are not understood. They may have written any file.
	Unknown []Unknown
}

// Write is a file that a command writes.
type Write struct {
	Path string
	// Expands is set where the shell fills in a part of Path.
	Expands bool
	Append  bool
	// Text is what it writes, where Exact is set.
	Text  string
	Exact bool
}

// Changes tells what the command does to files.
func (c Command) Changes(script Script) Changes {
	changes, isExact := c.exactChanges()
	if !isExact {
		changes.Unknown = c.unknown(script)
	}
	name, args := c.Program()
	namesNoFile := len(args) == 0 || slices.Equal(args, []string{"-"})
	copiesInput := name == "cat" && namesNoFile && c.exactInput && c.stdout == 1
	for _, write := range c.outputs {
		if write.Exact = write.Exact && copiesInput; write.Exact {
			write.Text = c.Input
		}
		changes.Written = append(changes.Written, write)
	}
	return changes
}

// exactChanges returns the effect of one of the few commands whose effect is exact, and reports whether this is one.
func (c Command) exactChanges() (changes Changes, isExact bool) {
	isDirect := len(c.launchers) == 0 || slices.Equal(c.launchers, []string{"sudo"})
	if !isDirect || !c.isInstalled() {
		return changes, false
	}
	name, args := c.Program()
	files := operands(args)
	flagsAre := func(allowed string) bool {
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && !isAmong(arg, allowed) })
	}
	switch {
	case name == "tee" && flagsAre("-a"):
		changes.Written = c.writes(files, Write{Append: hasAny(args, "-a"), Text: c.Input, Exact: c.exactInput})
	case name == "touch" && flagsAre(""):
		changes.Written = c.writes(files, Write{Append: true, Exact: true})
	case name == "rm":
		for _, file := range files {
			changes.Removed = append(changes.Removed, Write{Path: file, Expands: slices.Contains(c.expanded, file)}.Name())
		}
	case isAmong(name, "cp mv") && flagsAre("-f -p -v") && len(files) == 2 && len(c.expanded) == 0:
		to, isSure := destination(files[0], files[1])
		if !isSure {
			return changes, false
		}
		changes.Written = c.writes([]string{to}, Write{})
		if name == "mv" {
			changes.Removed = []string{baseName(files[0])}
		}
	default:
		return changes, false
	}
	return changes, true
}

// writes makes the same write to each of the files that the command names.
func (c Command) writes(files []string, w Write) (writes []Write) {
	for _, file := range files {
		if w.Path, w.Expands = file, slices.Contains(c.expanded, file); isFile(file) {
			writes = append(writes, w)
		}
	}
	return writes
}

var fileExtension = lazy.Regexp(`\.[A-Za-z]\w+$`)

// destination returns the file that cp or mv makes. It is sure only where the names show which of them are folders.
func destination(from, to string) (file string, isSure bool) {
	source, target := path.Base(from), path.Base(to)
	switch {
	case !fileExtension().MatchString(from):
		return "", false
	case strings.HasSuffix(to, "/") || target == "." || target == "..":
		return path.Join(to, source), true
	}
	// As in a.txt to b.txt, .env.example to .env, and a.txt to a.txt.bak.
	isAlike := path.Ext(source) == path.Ext(target) || strings.HasPrefix(source, target) || strings.HasPrefix(target, source)
	return to, isAlike && fileExtension().MatchString(to)
}

// AsUnknown is for changes that may or may not have been made.
func (c Changes) AsUnknown() []Unknown {
	unknown := c.Unknown
	if len(c.Removed) > 0 {
		unknown = append(unknown, Unknown{Reach: c.Removed, Removes: true})
	}
	for _, write := range c.Written {
		unknown = append(unknown, Unknown{Reach: []string{write.Name()}})
	}
	return unknown
}

// Name returns the base name of the file, with a wildcard for what the shell fills in.
func (w Write) Name() string {
	if w.Expands {
		return pattern(w.Path)
	}
	return baseName(w.Path)
}

// baseName returns the last part of a path, or a wildcard for a folder that has no name there.
func baseName(file string) string {
	if name := path.Base(Slashed(file)); !isAmong(name, ". .. ... ~") {
		return name
	}
	return "*"
}

// pattern turns a word that the shell fills in into a pattern. A variable may be any file with the word's extension,
// and one in the folder leaves the name itself known.
func pattern(word string) string {
	name := baseName(word)
	if strings.ContainsAny(name, "${}[") {
		return "*" + fileExtension().FindString(name)
	}
	return name
}

var complaint = lazy.Regexp(`(sh|\(eval\)|\b(cat|chmod|cd|cp|mkdir|mv|rm|tee|touch))(:[ \d]|：)`)

// Complains reports whether a line's output has an error from the shell or from a program whose effect is exact. Each
// starts its errors with its own name, in every language.
func Complains(output string) bool { return complaint().MatchString(output) }
