package assemble

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// rebuildBudget is the number of bytes that rebuilding one run's files may pass over. Many edits to a long file would
// otherwise take quadratic time. Past it, edited text is unknown.
const rebuildBudget = 256 << 20

// maxFiles is the most files that are followed in one run. Past it they are unknown.
const maxFiles = 50_000

type budget int

func (b *budget) allows(bytes int) bool {
	*b -= budget(bytes)
	return *b >= 0
}

// disk is what a run's calls show of its file system.
type disk struct {
	dir   string
	spend budget
	files map[string]*file
	// legible holds, by base name, the files whose text may still be known.
	legible map[string][]*file
	changes int
	// unsure holds the paths and patterns of files that a shell command may or may not have written.
	unsure     []string
	overflowed bool
}

type file struct {
	transcripts.File
	added []string
	// order is the number of its last change.
	order int
}

var unknownText transcripts.Maybe[string]

// touch returns the file that a call changes, as the latest to be changed.
func (d *disk) touch(c *call, name string) *file {
	key := d.key(c, name)
	f := d.files[key]
	if f == nil {
		if d.files == nil {
			d.files, d.legible = map[string]*file{}, map[string][]*file{}
		}
		f = &file{File: transcripts.File{Added: transcripts.Known("")}}
		if d.overflowed = d.overflowed || len(d.files) == maxFiles; !d.overflowed {
			d.files[key] = f
		}
	}
	d.changes++
	f.Path, f.Position, f.Turn, f.order = name, c.Position, c.Turn, d.changes
	return f
}

func (d *disk) key(c *call, name string) string {
	return shell.Resolve(d.dir, shell.Resolve(c.dir, name))
}

// set gives a file its text. A call that was never answered may or may not have taken effect.
func (d *disk) set(c *call, f *file, text string, known bool) {
	if !known || !c.Answered || d.overflowed {
		f.Text = unknownText
		return
	}
	if !f.Text.Known {
		base := path.Base(shell.Slashed(f.Path))
		d.legible[base] = append(d.legible[base], f)
	}
	f.Text = transcripts.Known(text)
}

func (d *disk) change(c *call, scratch *jsonindex.Index) {
	if c.patch != "" {
		for _, change := range parsePatch(c.patch) {
			d.patch(c, change)
		}
		return
	}
	args, _ := scratch.Parse(c.Args.String(), 0)
	switch changes := args.Get("changes"); {
	case changes.IsArray():
		for change := range changes.Items() {
			d.changeUnseen(c, change.Get("path").Text(), change.Get("kind").Text() == "delete")
		}
	case c.Path == "":
	case c.Kind == transcripts.KindWrite:
		content := args.Any("content", "file_text", "contents", "text")
		f, text := d.touch(c, c.Path), content.Text()
		f.added = append(f.added, text)
		f.Added.Known = f.Added.Known && content.IsString()
		d.set(c, f, text, content.IsString())
	case args.Get("edits").IsArray():
		for edit := range args.Get("edits").Items() {
			d.edit(c, edit)
		}
	default:
		d.edit(c, args)
	}
}

// changeUnseen notes a change of which the recording kept only the path.
func (d *disk) changeUnseen(c *call, name string, deleted bool) {
	if deleted {
		delete(d.files, d.key(c, name))
	} else if name != "" {
		f := d.touch(c, name)
		f.Text, f.Added = unknownText, unknownText
	}
}

func (d *disk) edit(c *call, args jsonindex.Value) {
	before := args.Any("old_string", "old_str", "oldString", "oldText")
	after := args.Any("new_string", "new_str", "newString", "newText", "new_source", "insert_text")
	if !before.IsString() && !after.IsString() {
		d.changeUnseen(c, c.Path, args.Get("type").Text() == "delete_file")
		return
	}
	f, replacement := d.touch(c, c.Path), after.Text()
	f.added = append(f.added, replacement)
	switch {
	case before.Raw() == `""`: // This is how the edit tools create a file.
		d.set(c, f, replacement, f.Text.Value == "")
	case !before.IsString() || !f.Text.Known || !d.spend.allows(len(f.Text.Value)):
		f.Text = unknownText
	default:
		old := before.Text()
		n := strings.Count(f.Text.Value, old)
		if expected, _ := args.Get("expected_replacements").Count(); expected < 2 && !args.Any("replace_all", "replaceAll", "allow_multiple").IsTrue() {
			n = min(n, 1)
		}
		if n == 0 || !d.spend.allows(n*len(replacement)) {
			f.Text = unknownText
			return
		}
		d.set(c, f, strings.Replace(f.Text.Value, old, replacement, n), true)
	}
}

func (d *disk) patch(c *call, change fileChange) {
	if change.action == deleteFile || change.unread {
		d.changeUnseen(c, change.path, change.action == deleteFile)
		return
	}
	f := d.touch(c, change.path)
	added := strings.Join(change.added, "")
	text, known := added, true
	if change.action == updateFile {
		if known = f.Text.Known && d.spend.allows(len(f.Text.Value)); known {
			text, known = applyHunks(f.Text.Value, change.hunks, &d.spend)
		}
	}
	if change.moveTo != "" {
		d.changeUnseen(c, change.path, true)
		earlier := f.added
		f = d.touch(c, change.moveTo)
		f.added = earlier
	}
	f.added = append(f.added, added)
	d.set(c, f, text, known)
}

func (d *disk) forgetAll() {
	for base := range d.legible {
		d.forget(base)
	}
}

func (d *disk) forget(base string) {
	for _, f := range d.legible[base] {
		f.Text = unknownText
	}
	delete(d.legible, base)
}

func (d *disk) list() (files []transcripts.File, shellFiles []string) {
	ordered := make([]*file, 0, len(d.files))
	for _, f := range d.files {
		ordered = append(ordered, f)
	}
	slices.SortFunc(ordered, func(a, b *file) int { return cmp.Compare(a.order, b.order) })
	for _, f := range ordered {
		if f.Text.Known {
			f.Size = transcripts.Known(len(f.Text.Value))
		}
		if f.Added.Known {
			f.Added.Value = strings.Join(f.added, "\n")
		}
		files = append(files, f.File)
	}
	slices.Sort(d.unsure)
	return files, slices.DeleteFunc(slices.Compact(d.unsure), func(name string) bool { return d.files[shell.Resolve(d.dir, name)] != nil })
}
