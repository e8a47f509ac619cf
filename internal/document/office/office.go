// Package office opens the container that Word, Excel and PowerPoint share: a zip of XML parts, which refer to each
// other through relationships. Start at Open.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/document/unreadable"
	"github.com/rescore/rescore/internal/lazy"
)

// MaxUnpacked bounds the XML that is read from one file. Pictures are never unpacked, and do not count.
const MaxUnpacked = 64 << 20

// File is an open file. After its first error every part is empty, so a reader need only check Err at the end.
type File struct {
	entries  map[string]*zip.File // by name in lower case
	parts    map[string]*Part
	unpacked uint64
	elements int
	err      error
}

// Part is one XML file in the zip. Its root element is nil if there is no such part.
type Part struct {
	*Node
	*File
	folder    string
	relations map[string]*Node  // by id
	firstIDs  map[string]string // by the last word of their type, such as "styles"
}

// Open returns the main part of a file, whose root element must have the given name.
func Open(data []byte, root string) (*Part, error) {
	const compoundFile, encryptedStream = "\xd0\xcf\x11\xe0", "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k"
	if bytes.HasPrefix(data, []byte(compoundFile)) {
		if bytes.Contains(data, []byte(encryptedStream)) {
			return nil, unreadable.Because("it is encrypted")
		}
		return nil, errors.New("it is in the format of Office 2003, under the name of a newer one")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("it is not a whole zip archive, as every Office file is")
	}
	f := &File{entries: map[string]*zip.File{}, parts: map[string]*Part{}}
	for _, entry := range archive.File {
		f.entries[strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/"))] = entry
	}
	f.parse("[Content_Types].xml", "", nil)
	main := f.newPart("", nil).First("officeDocument")
	if main.Node == nil {
		f.Fail(errors.New("it names no main part"))
	} else if main.Name != root {
		f.Fail(fmt.Errorf("it holds a %s, not a %s", main.Name, root))
	}
	return main, f.err
}

// Err returns the first error that any part met.
func (f *File) Err() error { return f.err }

// Fail records an error for Err, unless there is one already.
func (f *File) Fail(err error) { f.err = cmp.Or(f.err, err) }

var commentsPart = lazy.Regexp(`^(word|xl|ppt)/(threaded)?comments[^/]*(/[^/]+)?\.xml$`)

// Comments returns the paragraphs of the file's comments.
func (f *File) Comments() (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(f.entries)) {
		if commentsPart().MatchString(name) {
			root := f.parse(name, "", nil)
			for _, node := range slices.Concat(root.All("p"), root.All("text")) {
				texts = append(texts, node.Text()+node.Joined("t"))
			}
		}
	}
	return texts
}

// FirstID returns the id of the first relationship of a kind, such as "styles", or "".
func (p *Part) FirstID(kind string) string { return p.firstIDs[kind] }

// First returns the first related part of a kind, which need not be there.
func (p *Part) First(kind string) *Part {
	if id := p.FirstID(kind); id != "" {
		return p.Related(id)
	}
	return &Part{File: p.File}
}

// Related returns the part that a relationship names. It is parsed once, but each further use counts against the
// limit again, because the reader walks it again.
func (p *Part) Related(id string) *Part {
	name := p.target(id)
	if p.parts[name] == nil || p.find(name) == nil {
		p.parts[name] = p.Stream(id, "", nil)
	}
	return p.parts[name]
}

// Stream is Related for a large part. It hands each element with the given name to visit, and keeps none of them.
func (p *Part) Stream(id, element string, visit func(*Node)) *Part {
	name := p.target(id)
	return p.newPart(name, p.parse(name, element, visit))
}

// URL returns the address outside the file that a relationship names, or "".
func (p *Part) URL(id string) string {
	if relation := p.relations[id]; isExternal(relation) {
		return relation.Attr("Target")
	}
	return ""
}

func isExternal(relation *Node) bool { return relation.Attr("TargetMode") == "External" }

// target returns the name of the part that a relationship names.
func (p *Part) target(id string) string {
	relation := p.relations[id]
	if relation == nil || isExternal(relation) {
		p.Fail(fmt.Errorf("it refers to a part %.40q that it does not list", id))
	}
	name := relation.Attr("Target")
	if !path.IsAbs(name) {
		name = "/" + p.folder + name
	}
	return path.Clean(name)[1:]
}

func (f *File) newPart(name string, root *Node) *Part {
	folder, base := path.Split(name)
	part := &Part{root, f, folder, map[string]*Node{}, map[string]string{}}
	if list := folder + "_rels/" + base + ".rels"; f.entries[strings.ToLower(list)] != nil {
		for _, relation := range f.parse(list, "", nil).All("Relationship") {
			id, kind := relation.Attr("Id"), path.Base(relation.Attr("Type"))
			if part.relations[id] = relation; !isExternal(relation) {
				part.firstIDs[kind] = cmp.Or(part.firstIDs[kind], id)
			}
		}
	}
	return part
}

// find returns the entry of a part, and counts its size. The zip reader refuses one that is longer than it claims.
func (f *File) find(name string) *zip.File {
	unescaped, _ := url.PathUnescape(name)
	entry := cmp.Or(f.entries[strings.ToLower(name)], f.entries[strings.ToLower(unescaped)])
	if entry == nil {
		f.Fail(fmt.Errorf("its part %.80s is missing", name))
	} else if f.unpacked += min(entry.UncompressedSize64, MaxUnpacked+1); f.unpacked > MaxUnpacked {
		f.Fail(unreadable.Because("it unpacks to more than the limit of %d MiB", MaxUnpacked>>20))
	}
	if f.err != nil {
		return nil
	}
	return entry
}
