// Package suitefile reads a suite's files, follows their includes, and locates every mistake of form in them.
// It leaves expressions as text. Start with [Suite] and [New].
package suitefile

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/suggest"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts/archive"
)

const (
	version         = 1
	maxIncludeDepth = 16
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
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = builtinPrefix + strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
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
	return s.add(name, func(string) (string, error) { return readText(strings.NewReader(text)) })
}

func (s *Suite) add(name string, read func(name string) (string, error)) error {
	identity := name
	if absolute, err := filepath.Abs(name); err == nil && !strings.HasPrefix(name, builtinPrefix) {
		identity = absolute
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
	text, err := read(name)
	if err != nil {
		return err
	}
	d := s.newDecoder(name, text)
	if root := d.parse(text); root != nil {
		d.file(root)
	}
	if !d.source.Builtin {
		s.Dir = filepath.Dir(name)
	}
	return nil
}

// read returns the text of a file or of a built-in pack.
func (s *Suite) read(name string) (string, error) {
	pack, builtin := strings.CutPrefix(name, builtinPrefix)
	var file fs.File
	var err error
	if builtin {
		if file, err = packs.Open("packs/" + pack + ".yaml"); err != nil {
			return "", fmt.Errorf("there is no pack %s; %s", name, suggest.Choices(name, Packs()))
		}
	} else {
		file, err = os.Open(name)
		s.Files = append(s.Files, name)
	}
	var text string
	if err == nil {
		defer file.Close()
		text, err = readText(file)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	return text, nil
}

func (s *Suite) newDecoder(name, text string) *decoder {
	s.texts = append(s.texts, text)
	source := &Source{Name: name, Builtin: strings.HasPrefix(name, builtinPrefix), lines: strings.Split(text, "\n"), order: len(s.texts)}
	return &decoder{suite: s, source: source}
}

// parse returns nil for a text that is empty, or is not YAML.
func (d *decoder) parse(text string) *yaml.Node {
	root, err := values.ParseNode(text)
	if err != nil {
		d.failWith(err)
	}
	return root
}

func (d *decoder) file(root *yaml.Node) {
	// Includes come first wherever they are written, so that this file's keys replace theirs.
	for name, value := range values.Pairs(root) {
		switch name.Value {
		case "include":
			d.include(value)
		case "version":
			if number := d.number(value); number != nil && *number != version {
				d.fail(value, "this rescore reads suites of version %d; for a later version, upgrade rescore", version)
				return
			}
		}
	}
	var file fileRules
	d.mapping(root, "a suite", d.suiteKeys(&file))
	d.addRules(&file)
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

func (d *decoder) suiteKeys(file *fileRules) []key {
	s := d.suite
	readEarlier := func(*yaml.Node) {}
	return []key{
		{"version", readEarlier},
		set("skill", &s.Skill, d.label),
		{"skill_path", d.skillPath},
		{"runs", func(node *yaml.Node) {
			s.Runs = nil
			for _, path := range d.texts(node) {
				s.Runs = append(s.Runs, d.source.Resolve(path.Value))
			}
		}},
		set("cases", &file.cases, d.cases),
		{"include", readEarlier},
		set("when", &file.guard, d.expression),
		{"vars", d.vars},
		into(d, "let", s.Lets, d.let),
		set("rules", &file.rules, d.rules),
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
