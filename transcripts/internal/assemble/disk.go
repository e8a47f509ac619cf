package assemble

import (
	"cmp"
	"maps"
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

// maxFiles is the most files that are followed in one run, and maxVisits the most times that commands are held against
// them. Past either, the files are unknown.
const maxFiles, maxVisits = 50_000, 20_000_000

type budget int

func (b *budget) allows(bytes int) bool {
	*b -= budget(bytes)
	return *b >= 0
}

// disk is what a run's calls show of its file system.
type disk struct {
	dir string
	// Too many files use up visits too.
	spend, visits budget
	files         map[string]*file
	changes       int
	// unlisted says why there may be more files.
	unlisted string
	// strayed is set while the agent's shell may be in another folder than the run's.
	strayed bool
	args    jsonindex.Index
}

type file struct {
	transcripts.File
	added []string
	// order is the number of its last change.
	order int
}

var unknownText transcripts.Maybe[string]

// add notes text that was written into the file.
func (f *file) add(text string, known bool) {
	f.added, f.Added.Known = append(f.added, text), f.Added.Known && known
}

// set gives the file its text. A call that was never answered may or may not have taken effect.
func (f *file) set(c *Call, text string, known bool) {
	if f.Text = unknownText; known && c.Answered {
		f.Text = transcripts.Known(text)
	}
}

// touch returns the file that a call changes, as the latest to be changed.
func (d *disk) touch(c *Call, dir, name string) *file { return d.touchKey(c, d.key(dir, name), name) }

func (d *disk) touchKey(c *Call, key, name string) *file {
	delete(d.files, somewhere+path.Base(key)) // It may be this one.
	f := d.files[key]
	if f == nil {
		f = &file{File: transcripts.File{Added: transcripts.Known(""), InDoubt: true}}
		if len(d.files) < maxFiles {
			d.files[key] = f
		} else {
			d.visits = -1
		}
	}
	d.changes++
	f.Path, f.Position, f.Turn, f.order = name, c.Position, c.Turn, d.changes
	f.InDoubt = f.InDoubt && !c.Answered
	return f
}

// key returns one name for all the ways of naming a file. Windows ignores case, and its bash writes C: as /c.
func (d *disk) key(dir, name string) string {
	key := shell.Resolve(d.dir, shell.Resolve(dir, name))
	if shell.HasDrive(d.dir) && strings.HasPrefix(strings.ToLower(key)+"/", "/"+strings.ToLower(d.dir[:1])+"/") {
		key = key[1:2] + ":" + key[2:]
	}
	if shell.HasDrive(key) {
		return strings.ToLower(key)
	}
	return cmp.Or(key, ".")
}

// change applies a call that writes or edits.
func (d *disk) change(c *Call) {
	args, _ := d.args.Parse(c.Args.String(), 0)
	switch changes := args.Get("changes"); {
	case changes.IsArray():
		for change := range changes.Items() {
			d.changeUnseen(c, c.Dir, change.Get("path").Text(), change.Get("kind").Text() == "delete")
		}
	case c.Path == "":
		d.doubtTool(c)
	case c.Kind == transcripts.KindWrite:
		content := args.Any("content", "file_text", "contents", "fileText", "text")
		appends := args.Get("append").IsTrue() || args.Get("mode").Text() == "append"
		f, text := d.touch(c, c.Dir, c.Path), content.Text()
		f.add(text, content.IsString())
		f.set(c, text, content.IsString() && !appends)
	case args.Has("afterFullFileContent"): // Cursor's stream has the whole file after an edit, and not the edit.
		f := d.touch(c, c.Dir, c.Path)
		f.add("", false)
		f.set(c, args.Get("afterFullFileContent").Text(), true)
	case args.Get("edits").IsArray():
		for edit := range args.Get("edits").Items() {
			d.edit(c, edit)
		}
	default:
		d.edit(c, args)
	}
}

// changeUnseen notes a change of which the recording kept only the path.
func (d *disk) changeUnseen(c *Call, dir, name string, deleted bool) {
	switch {
	case deleted && c.Answered:
		delete(d.files, d.key(dir, name))
	case name != "":
		f := d.touch(c, dir, name)
		f.Text, f.Added, f.InDoubt = unknownText, unknownText, f.InDoubt || deleted
	}
}

func (d *disk) edit(c *Call, args jsonindex.Value) {
	before := args.Any("old_string", "old_str", "oldString", "oldText")
	after := args.Any("new_string", "new_str", "newString", "newText", "new_source", "insert_text")
	if !before.IsString() && !after.IsString() {
		d.changeUnseen(c, c.Dir, c.Path, args.Get("type").Text() == "delete_file")
		return
	}
	f, old, replacement := d.touch(c, c.Dir, c.Path), before.Text(), after.Text()
	f.add(replacement, true)
	if old == "" { // An empty string is how the edit tools create a file.
		f.set(c, replacement, before.IsString() && f.Text.Value == "")
		return
	}
	n := strings.Count(f.Text.Value, old)
	if expected, _ := args.Get("expected_replacements").Count(); expected < 2 && !args.Any("replace_all", "replaceAll", "allow_multiple").IsTrue() {
		n = min(n, 1)
	}
	if n > 0 && d.spend.allows(len(f.Text.Value)+n*len(replacement)) {
		f.set(c, strings.Replace(f.Text.Value, old, replacement, n), true)
	} else {
		f.Text = unknownText
	}
}

// patch applies a patch whose paths start from a folder.
func (d *disk) patch(c *Call, dir string, changes []fileChange) {
	for _, change := range changes {
		if change.action == deleteFile || change.unread {
			d.changeUnseen(c, dir, change.path, change.action == deleteFile)
			continue
		}
		f, added := d.touch(c, dir, change.path), strings.Join(change.added, "")
		text, known := added, change.action == addFile
		if !known && f.Text.Known && d.spend.allows(len(f.Text.Value)) {
			text, known = applyHunks(f.Text.Value, change.hunks, &d.spend)
		}
		if change.moveTo != "" {
			d.changeUnseen(c, dir, change.path, true)
			earlier := f.added
			f = d.touch(c, dir, change.moveTo)
			f.added = earlier
		}
		f.add(added, true)
		f.set(c, text, known)
	}
}

func (d *disk) list() (files []transcripts.File) {
	for _, f := range slices.SortedFunc(maps.Values(d.files), func(a, b *file) int { return cmp.Compare(a.order, b.order) }) {
		f.Size = transcripts.Maybe[int]{Value: len(f.Text.Value), Known: f.Text.Known}
		if f.Added.Known {
			f.Added.Value = strings.Join(f.added, "\n")
		}
		files = append(files, f.File)
	}
	return files
}
