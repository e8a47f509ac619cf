package assemble

import (
	"path"
	"strings"

	"github.com/rescore/rescore/internal/shell"
)

// run applies what one command of a call's line may have done to the files.
func (d *disk) run(c *call, command shell.Command) {
	dir := commandDir(c, command)
	changes := command.Changes(d.script)
	if changes.Everything {
		d.forgetAll()
	}
	for _, name := range changes.Touched {
		d.forgetMatching(name)
	}
	for _, folder := range changes.Folders {
		d.forgetInside(shell.Resolve(d.dir, shell.Resolve(dir, folder)))
	}
	d.unsure = append(d.unsure, changes.Saved[:min(len(changes.Saved), max(maxFiles-len(d.unsure), 0))]...)
	// The exit status belongs to the whole line, so after a failure any of its commands may or may not have run.
	ran := c.Answered && !c.Failed && !command.Conditional
	for _, write := range changes.Written {
		name := shell.Resolve(dir, write.Path)
		if ran && !strings.ContainsAny(write.Path, "*?") {
			d.write(c, name, write)
			continue
		}
		if d.forgetMatching(name); len(d.unsure) < maxFiles {
			d.unsure = append(d.unsure, name)
		}
	}
}

func commandDir(c *call, command shell.Command) string {
	if command.Dir == "" {
		return c.dir
	}
	return shell.Resolve(c.dir, command.Dir)
}

// runUnread notes a line that does not parse, which may have done anything. If it failed, a shell refused it too, and
// it made no new files.
func (d *disk) runUnread(c *call) {
	if d.forgetAll(); !c.Failed {
		d.unsure = append(d.unsure, "*")
	}
}

func (d *disk) write(c *call, name string, write shell.Write) {
	located := *c
	located.dir = "" // The name holds the folder already.
	f := d.touch(&located, name)
	before := f.Text
	// A shell keeps its folder from one call to the next, so the name may mean another file with the same base name.
	if !path.IsAbs(name) || strings.Contains(name, "$") {
		d.forget(path.Base(name))
	}
	f.added, f.Added.Known = append(f.added, write.Text), f.Added.Known && write.Exact
	if write.Append {
		d.set(c, f, before.Value+write.Text, write.Exact && before.Known && d.spend.allows(len(before.Value)))
	} else {
		d.set(c, f, write.Text, write.Exact)
	}
}

// forgetMatching forgets the text of the files whose base name is that of a path or a pattern.
func (d *disk) forgetMatching(name string) {
	pattern := path.Base(shell.Slashed(name))
	switch {
	case !strings.ContainsAny(pattern, "*?["):
		d.forget(pattern)
	case !d.spend.allows(len(d.legible) * len(pattern) * 64):
		d.forgetAll()
	default:
		for base := range d.legible {
			if matched, _ := path.Match(pattern, base); matched || base == pattern {
				d.forget(base)
			}
		}
	}
}

// forgetInside forgets the text of the files in a folder.
func (d *disk) forgetInside(folder string) {
	if folder == "." || !d.spend.allows(len(d.files)*64) {
		d.forgetAll()
		return
	}
	for key, f := range d.files {
		if strings.HasPrefix(key, folder+"/") || d.dir == "" && strings.Contains(key, "/"+folder+"/") {
			f.Text = unknownText
		}
	}
}

// script returns the text of a file that is run, where it is known.
func (d *disk) script(name string) string {
	files := d.legible[path.Base(shell.Slashed(name))]
	if len(files) == 0 {
		return ""
	}
	text := files[len(files)-1].Text.Value
	if !d.spend.allows(len(text) * 16) {
		d.forgetAll()
		return ""
	}
	return text
}
