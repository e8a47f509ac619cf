// Package suitefile reads a suite's files, follows their includes, and locates every mistake of form in them.
// It leaves expressions as text. Start with [Suite] and [New].
package suitefile

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts/archive"
)

const (
	version         = 1
	maxIncludeDepth = 16
	maxFileBytes    = 16 << 20
	builtinPrefix   = "builtin:"
)

//go:embed packs/*.yaml
var packs embed.FS

// Suite is a suite file with its includes merged in. What a file sets replaces what it includes.
type Suite struct {
	Skill, Layout       string
	Candidate, Baseline string
	// SkillPath and Runs are usable from the working folder.
	SkillPath string
	Runs      []string
	Prices    map[string]Price
	Fields    archive.Fields
	Roles     map[string]string
	Vars      map[string]any
	Lets      map[string]*Text
	Probes    map[string]*Probe
	Judges    map[string]*Judge
	Rules     []*Rule
	Cases     []*Case
	// Dir is the folder of the file that was added last.
	Dir string
	// Files are the paths of all that was read.
	Files    []string
	Mistakes Mistakes

	texts    []string
	slips    map[string]Mistakes
	included map[string]bool
	open     []string
}

// New returns a suite with nothing in it.
func New() *Suite {
	return &Suite{
		Dir: ".", Roles: map[string]string{}, Vars: map[string]any{}, Lets: map[string]*Text{}, Prices: map[string]Price{},
		Probes: map[string]*Probe{}, Judges: map[string]*Judge{}, included: map[string]bool{}, slips: map[string]Mistakes{},
	}
}

// Packs returns the names of the built-in suites.
func Packs() []string {
	entries, _ := packs.ReadDir("packs") // an embedded folder always reads
	return lists.Map(entries, func(pack fs.DirEntry) string { return builtinPrefix + strings.TrimSuffix(pack.Name(), ".yaml") })
}

// find returns the suite file in a folder. Any other name is returned as it is.
func find(name string) string {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return name
	}
	usual, other := filepath.Join(name, "rescore.yaml"), filepath.Join(name, "rescore.yml")
	if !exists(usual) && exists(other) {
		return other
	}
	return usual
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Add merges in a suite file, the one in a folder, or a pack. The error is for one that cannot be read; what is wrong
// inside goes to Mistakes.
func (s *Suite) Add(name string) error { return s.add(find(name), s.read) }

// AddText is Add for a suite that is held in memory. The paths in it are relative to its name.
func (s *Suite) AddText(name, text string) error {
	return s.add(name, func(string) (*decoder, error) { return s.newDecoder(name, strings.NewReader(text)) })
}

func (s *Suite) add(name string, read func(name string) (*decoder, error)) error {
	identity := name
	if absolute, err := filepath.Abs(name); err == nil && !strings.HasPrefix(name, builtinPrefix) {
		identity = absolute
		defer func() { s.Dir = filepath.Dir(name) }() // after those of its includes
	}
	switch {
	case slices.Contains(s.open, identity):
		return fmt.Errorf("%s includes itself; take it out of one include", name)
	case len(s.open) > maxIncludeDepth:
		return fmt.Errorf("includes are nested more than %d deep; include the files side by side", maxIncludeDepth)
	case s.included[identity]:
		return nil
	}
	s.included[identity], s.open = true, append(s.open, identity)
	defer func() { s.open = s.open[:len(s.open)-1] }()
	d, err := read(name)
	if err != nil {
		return err
	}
	if root, err := values.ParseNode(d.source.text); err != nil {
		d.failWith(err)
	} else if root != nil {
		d.file(root)
	}
	return nil
}

// read reads a file or a built-in pack.
func (s *Suite) read(name string) (*decoder, error) {
	if pack, builtin := strings.CutPrefix(name, builtinPrefix); builtin {
		file, err := packs.Open("packs/" + pack + ".yaml")
		if err != nil {
			return nil, fmt.Errorf("there is no pack %s; %s", name, suggest.Choices(name, Packs()))
		}
		return s.newDecoder(name, file)
	}
	s.Files = append(s.Files, name)
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	return s.newDecoder(name, file)
}

func (s *Suite) newDecoder(name string, file io.Reader) (*decoder, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("cannot read %s: it is larger than %d MiB", name, maxFileBytes>>20)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	s.texts = append(s.texts, text)
	source := &Source{Name: name, Builtin: strings.HasPrefix(name, builtinPrefix), text: text, lines: strings.Split(text, "\n"), order: len(s.texts)}
	return &decoder{suite: s, source: source}, nil
}

func (d *decoder) file(root *yaml.Node) {
	// Includes come first wherever they are written, so that this file's keys replace theirs.
	for name, value := range values.Pairs(root) {
		switch name.Value {
		case "include":
			d.include(value)
		case "version":
			if number := d.number(value); number != version && !math.IsNaN(number) {
				d.fail(value, "this rescore reads suites of version %d; for a later version, upgrade rescore", version)
				return
			}
		}
	}
	d.mapping(root, "a suite", d.suiteKeys())
	d.addRules()
}

func (d *decoder) include(node *yaml.Node) {
	for _, text := range d.texts(node) {
		name := text.Value
		if !strings.HasPrefix(name, builtinPrefix) {
			name = d.source.Resolve(name)
		}
		if err := d.suite.Add(name); err != nil {
			if slices.Contains(Packs(), builtinPrefix+text.Value) {
				err = fmt.Errorf("%w; did you mean %s%s?", err, builtinPrefix, text.Value) //nolint:staticcheck // a question ends in its mark
			}
			d.fail(text.node, "%v", err)
		}
	}
}

func (d *decoder) suiteKeys() []key {
	s := d.suite
	readEarlier := func(*yaml.Node) {}
	return []key{
		{"version", readEarlier},
		set("skill", &s.Skill, d.label),
		{"skill_path", d.skillPath},
		{"runs", func(node *yaml.Node) { s.Runs = lists.Map(d.plainList(node), d.source.Resolve) }},
		set("cases", &d.ownCases, d.cases),
		{"include", readEarlier},
		set("when", &d.guard, d.expression),
		{"vars", d.vars},
		into(d, "let", s.Lets, d.let),
		set("rules", &d.ownRules, d.rules),
		{"layout", func(node *yaml.Node) {
			if s.Layout = d.plain(node); s.Layout != "" {
				if err := archive.CheckLayout(s.Layout); err != nil {
					d.fail(node, "%v", err)
				}
			}
		}},
		{"arms", func(node *yaml.Node) {
			if d.mapping(node, "arms", d.armKeys()) && s.Candidate != "" && s.Candidate == s.Baseline {
				d.fail(node, "the candidate and the baseline must be different arms")
			}
		}},
		{"fields", func(node *yaml.Node) { d.mapping(node, "fields", d.fieldKeys()) }},
		into(d, "roles", s.Roles, func(_, role *yaml.Node) string {
			return d.choice(role, "a role", "user", "assistant", "system", "tool").String()
		}),
		into(d, "prices", s.Prices, d.price),
		into(d, "probes", s.Probes, d.probe),
		into(d, "judges", s.Judges, d.judge),
	}
}

func (d *decoder) skillPath(node *yaml.Node) {
	d.suite.SkillPath = ""
	if path := d.plain(node); path != "" {
		d.suite.SkillPath = d.source.Resolve(path)
		if !exists(d.suite.SkillPath) {
			d.fail(node, "cannot find %s; skill_path is the skill's folder, relative to this file", d.suite.SkillPath)
		}
	}
}

func (d *decoder) armKeys() []key {
	return []key{set("candidate", &d.suite.Candidate, d.plain), set("baseline", &d.suite.Baseline, d.plain)}
}

func (d *decoder) fieldKeys() []key {
	f := &d.suite.Fields
	return []key{
		set("runs", &f.Runs, d.plain), set("messages", &f.Messages, d.plain), set("prompt", &f.Prompt, d.plain),
		set("answer", &f.Answer, d.plain), set("case", &f.Case, d.plain), set("arm", &f.Arm, d.plain),
		set("repeat", &f.Repeat, d.plain), set("score", &f.Score, d.plain), set("tokens", &f.Tokens, d.plain),
		set("seconds", &f.Seconds, d.plain),
	}
}

func (d *decoder) let(name, value *yaml.Node) *Text {
	if strings.ContainsAny(name.Value, " -.") {
		d.fail(name, "no expression could name %s; use letters, digits and _", name.Value)
	}
	return d.expression(value)
}
