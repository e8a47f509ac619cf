package workspace

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
	"github.com/rescore/rescore/transcripts/internal/workspace/sheets"
)

// Eval is what a harness noted about a case.
type Eval struct {
	// Aliases are its id and name, where they are not its label.
	Aliases       []string
	Prompt, Skill string
	// CasesFromZero is how many cases its workspace has, where they are numbered from 0. It is 0 otherwise.
	CasesFromZero int

	identity
	// metadata is the case's own file, if it has one.
	metadata *file
	catalog  *catalog
	// entry is the case in evals.json. isByNumber is set where nothing but a number says so.
	entry      jsonindex.Value
	isByNumber bool
	// note says why it has no prompt, where one was withheld.
	note string
}

// identity tells whether two labels mean one case. The name is folded, and either part may be "".
type identity struct{ id, name string }

// mayBe reports that nothing tells two cases apart.
func (i identity) mayBe(other identity) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return agree(i.id, other.id) && agree(i.name, other.name)
}

// is reports that two cases share an id or a name, and differ in neither.
func (i identity) is(other identity) bool {
	sharesID, sharesName := i.id != "" && i.id == other.id, i.name != "" && i.name == other.name
	return i.mayBe(other) && (sharesID || sharesName)
}

// describeFolder describes the case of a folder. Its metadata lies in the case's folder, or else on the way down from there.
func describeFolder(f *folder, p *Place) *Eval {
	home := p.caseFolder
	if home.file(names.Metadata) == nil {
		for at := f; at != home; at = at.parent {
			if metadata := at.file(names.Metadata); metadata != nil {
				return describe(home.parent, p.Case, metadata)
			}
		}
	}
	if home.eval == nil {
		metadata := home.file(names.Metadata)
		if isSureCase := home.holdsArm || names.IsEval(home.name); metadata == nil && home.depth >= 0 && isSureCase {
			metadata = firstOf(home.files, func(file *file) bool { return file.classify() == kindMetadata && !names.IsHarness(file.name) })
		}
		home.eval = describe(home.parent, p.Case, metadata)
	}
	return home.eval
}

// describeLabel describes a case that only a loose file names.
func describeLabel(round *folder, label string, c clues) *Eval {
	var metadata *file
	if own := round.folder(label); own != nil {
		metadata = own.file(names.Metadata)
	}
	eval := describe(round, label, metadata)
	if c.varies.Cases && c.keys.ID != "" && eval.id == "" {
		eval.id, eval.Aliases = c.keys.ID, append(eval.Aliases, c.keys.ID)
	}
	return eval
}

// describe reads a case's label, its metadata if it has any, and the evals.json of the folder that it lies in.
func describe(in *folder, label string, metadata *file) *Eval {
	var noted jsonindex.Value
	if metadata != nil {
		if noted = metadata.noted(); metadata.fault != nil {
			in.tree.Problems = append(in.tree.Problems, *metadata.fault)
		}
	}
	notedID, notedName := noted.Any("eval_id", "id").Label(), norm.NFC.String(noted.Any("eval_name", "name").Label())
	id, name := names.SplitEval(label)
	e := &Eval{metadata: metadata, catalog: catalogFor(in, noted.Has("prompt"))}
	for _, alias := range []string{notedID, notedName, id, name} {
		if alias != "" && alias != label && !slices.Contains(e.Aliases, alias) {
			e.Aliases = append(e.Aliases, alias)
		}
	}
	// A name is better evidence than a number, which changes whenever a case is added.
	labels := append([]string{label}, e.Aliases...)
	for _, alias := range append(lists.Without(labels, isNumber), lists.Where(labels, isNumber)...) {
		if !e.entry.Exists() {
			e.entry, e.isByNumber = e.catalog.evals[alias], isNumber(alias)
		}
	}
	e.Prompt = noted.Get("prompt").Or(e.entry.Get("prompt")).Text()
	e.Skill = cmp.Or(noted.Get("skill_name").Or(e.entry.Get("skill")).Text(), e.catalog.skill)

	var keys sheets.Keys
	if isOneBehind := companyIn(in).hasEvalZero && !e.catalog.has("0"); !e.isByNumber && !isOneBehind {
		keys = keys.WithCase(e.entry.Get("id").Label())
	}
	keys = keys.WithCase(label).WithCase(notedID).WithCase(notedName)
	e.identity = identity{keys.ID, names.Folded(keys.Name)}
	return e
}

// noted returns the JSON of a file of metadata.
func (f *file) noted() jsonindex.Value {
	if f.metadata == nil {
		_, v := f.parse(new(jsonindex.Index))
		f.metadata = &v
	}
	return *f.metadata
}

// hasCaseMetadata reports an eval_metadata.json of one case, and not a list of all those of an iteration.
func hasCaseMetadata(f *folder) bool {
	metadata := f.file(names.Metadata)
	return metadata != nil && !metadata.noted().IsArray() && !metadata.noted().Has("evals")
}

// catalog is an evals.json.
type catalog struct {
	skill string
	// evals holds each entry under its id and under its name.
	evals map[string]jsonindex.Value
	// fault is set where the file is there and cannot be read.
	fault *transcripts.Problem
}

func (c *catalog) has(id string) bool { return c.evals[id].Exists() }

// catalogFor returns the nearest evals.json: in a round, the workspace, its parent, or the skill beside the workspace.
// One that is broken is a problem only where it was needed for a prompt.
func catalogFor(f *folder, hasPrompt bool) *catalog {
	const levels = 3
	for range levels {
		skill := strings.TrimSuffix(f.path, "-workspace")
		for _, dir := range []string{storage.Join(f.path, "evals"), f.path, storage.Join(skill, "evals"), skill} {
			c := f.tree.catalogAt(storage.Join(dir, names.Evals))
			if c.fault != nil && !hasPrompt {
				f.tree.Problems, c.fault = append(f.tree.Problems, *c.fault), nil
			}
			if c.evals != nil {
				return c
			}
		}
		f = f.parent
	}
	return &catalog{}
}

// catalogAt returns an empty catalog where there is no such file.
func (t *Tree) catalogAt(path string) *catalog {
	c := t.catalogs[path]
	if c != nil {
		return c
	}
	c = &catalog{}
	t.catalogs[path] = c
	if _, err := t.Disk.Stat(path); err != nil {
		return c
	}
	var v jsonindex.Value
	if _, v, c.fault = readJSON(t.Disk, t.Root, path, new(jsonindex.Index)); v.Has("evals") {
		c.skill, c.evals = v.Get("skill_name").Text(), map[string]jsonindex.Value{}
		for entry := range v.Get("evals").Items() {
			c.evals[entry.Get("id").Label()] = entry
			c.evals[norm.NFC.String(entry.Any("eval_name", "name").Label())] = entry
		}
	}
	return c
}
