package assemble

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// runLine reads the line of a shell call, and applies what it did to the files.
func (d *disk) runLine(c *Call) (shell.Line, error) {
	start := shell.Folder{Dir: c.Dir, DirInDoubt: c.DirInDoubt || d.strayed && c.Dir == ""}
	line, err := shell.ParseIn(start, c.line, keepsStatus(c.Name))
	// The exit status belongs to the whole line, so after a failure any of its commands may or may not have run.
	succeeded := sync.OnceValue(func() bool {
		return c.Answered && !c.Failed && !c.detached && err == nil && !shell.Complains(c.Output.String())
	})
	var deferred []shell.Unknown
	for _, command := range line.Commands {
		changes := command.Changes(func(name string) (string, bool) { return d.script(command.Folder, name) })
		name, args := command.Program()
		isPatch := c.Command == "" && isPatchProgram(name)
		mayWrite := isPatch || len(changes.Written) > 0
		if !mayWrite && len(changes.Removed)+len(changes.Unknown) == 0 {
			continue
		}
		subject := strings.Join(command.Launched(), " ")
		if len(changes.Unknown) == 0 && len(changes.Written) > 0 {
			subject = name + " … " + changes.Written[0].Path
		}
		switch {
		case isPatch && c.Failed && len(line.Commands) == 1:
		case mayWrite && (command.Conditional || !succeeded()), isPatch && command.DirInDoubt:
			d.doubt(subject, changes.AsUnknown()...)
		case isPatch:
			d.patch(c, command.Dir, parsePatch(command.Input+strings.Join(args, "\n")))
			d.apply(c, command.Folder, subject, changes)
		default:
			d.doubt(subject, changes.Unknown...)
			d.apply(c, command.Folder, subject, changes)
		}
		if command.Deferred {
			deferred = append(deferred, changes.AsUnknown()...)
		}
	}
	if err != nil {
		deferred = append(deferred, shell.Unread(c.line))
	} else if c.notBash {
		deferred = append(deferred, shell.Opaque(strings.Fields(c.line)))
	}
	d.doubt(c.line, deferred...)
	if keepsFolder(c.Name) && c.Dir == "" {
		stayed := !line.DirInDoubt && d.key(line.Dir, ".") == d.key("", ".")
		d.strayed = !stayed || d.strayed && !succeeded()
	}
	return line, err
}

// apply makes the changes of a command that is known to have run.
func (d *disk) apply(c *Call, at shell.Folder, subject string, changes shell.Changes) {
	d.forget(shell.Unknown{Reach: changes.Removed, Removes: true})
	for _, write := range changes.Written {
		if write.Expands || !at.Locates(write.Path) {
			d.writeSomewhere(c, subject, write)
		} else {
			d.write(c, shell.Resolve(at.Dir, write.Path), write)
		}
	}
}

func root(key string) int { return strings.IndexByte("/~?", key[0]) + strings.Count(key, ":") }

func (d *disk) write(c *Call, name string, write shell.Write) {
	written := d.key("", name)
	d.each(1, func(key string, f *file) {
		// Paths that start from different places, such as the root and the home folder, may lead to one file.
		if path.Base(key) == path.Base(written) && root(key) != root(written) {
			f.Text = unknownText
		}
	})
	f := d.touchKey(c, written, name)
	f.add(write.Text, write.Exact)
	if write.Append {
		f.set(c, f.Text.Value+write.Text, write.Exact && f.Text.Known && d.spend.allows(len(f.Text.Value)))
	} else {
		f.set(c, write.Text, write.Exact)
	}
}

// writeSomewhere notes a write whose folder or name is in doubt. Where the name is sure and new, the file is listed.
func (d *disk) writeSomewhere(c *Call, subject string, write shell.Write) {
	name, isNew := write.Name(), true
	d.doubt(subject, shell.Unknown{Reach: []string{name}})
	d.each(1, func(key string, _ *file) { isNew = isNew && !strings.EqualFold(path.Base(key), name) })
	if isNew && name == path.Base(write.Path) && !strings.ContainsAny(name, "*?") {
		d.touchKey(c, somewhere+name, path.Clean(write.Path)).Added = unknownText
	}
}

// somewhere starts the key of a file whose folder is in doubt.
const somewhere = "?/"

// opening matches the first few plain words of a command. Reasons are stored and shown, and the rest may hold a secret.
var opening = lazy.Regexp(`^([^\s=@]+ ){0,3}`)

// doubt notes something that is not understood, after which the list of files is partial.
func (d *disk) doubt(subject string, parts ...shell.Unknown) {
	for _, part := range parts {
		if d.forget(part); d.unlisted == "" {
			d.unlist(strings.TrimSpace(opening().FindString(wording.OneLine(subject) + " ")))
		}
	}
}

func (d *disk) unlist(subject string) {
	d.unlisted = "the log does not show which files `" + wording.Clip(cmp.Or(subject, "a command"), 200) + "` wrote"
}

// forget makes the text unknown of each file that something names or reaches.
func (d *disk) forget(part shell.Unknown) {
	if len(d.files) == 0 || len(part.Text)+len(part.Reach) == 0 {
		return
	}
	text := strings.ToLower(part.Text)
	d.each(1+len(part.Reach)+len(text)/256, func(key string, f *file) {
		if hasMoreToLose := f.Text.Known || part.Removes && !f.InDoubt; !hasMoreToLose {
			return
		}
		isNamed := strings.Contains(text, strings.ToLower(path.Base(key)))
		if isNamed || slices.ContainsFunc(part.Reach, func(name string) bool { return reaches(name, key) }) {
			f.Text, f.InDoubt = unknownText, part.Removes
		}
	})
}

// doubtTool is doubt for a call of any other tool, unless that is known to change nothing.
func (d *disk) doubtTool(c *Call) {
	if hasNothingToLose := d.unlisted != "" && len(d.files) == 0; hasNothingToLose || changesNoFile(c.Name) {
		return
	}
	if len(d.files) > 0 {
		args, name := c.Args.String(), strings.ToLower(c.Name)
		unknown := shell.Opaque(append(stringsIn(jsonindex.Parse(args), nil), args))
		unknown.Removes = slices.ContainsFunc([]string{"delete", "move", "rename"}, func(verb string) bool { return strings.Contains(name, verb) })
		d.forget(unknown)
	}
	if d.unlisted == "" {
		d.unlist(c.Name)
	}
}

// reaches reports whether a name or a pattern is that of a file, or of a folder that holds it.
func reaches(name, key string) bool {
	isPattern := strings.ContainsAny(name, "*?")
	for part := range strings.SplitSeq(key, "/") {
		if strings.EqualFold(part, name) {
			return true
		}
		if isPattern {
			if matched, _ := path.Match(strings.ToLower(name), strings.ToLower(part)); matched {
				return true
			}
		}
	}
	return false
}

// each visits every file, at a cost for each. Past the budget for that, the run's files are unknown.
func (d *disk) each(cost int, visit func(key string, f *file)) {
	if d.visits.allows(len(d.files) * cost) {
		for key, f := range d.files {
			visit(key, f)
		}
	}
}

// script returns the text of a file that is run, or else the parts of it that the run wrote.
func (d *disk) script(at shell.Folder, name string) (text string, whole bool) {
	f := d.files[d.key(at.Dir, name)]
	if f == nil && (d.dir == "" || !at.Locates(name)) {
		// This is probably the one, so what it names is at risk. It does not prove that nothing was written.
		d.each(1, func(key string, other *file) {
			if path.Base(key) == path.Base(name) && (f == nil || other.order > f.order) {
				f = other
			}
		})
		at.DirInDoubt = true
	}
	if f == nil || d.visits < 0 {
		return "", false
	}
	if text = f.Text.Value; !f.Text.Known {
		text = strings.Join(f.added, "\n")
	}
	return text, d.visits.allows(len(text)) && f.Text.Known && at.Locates(name)
}
