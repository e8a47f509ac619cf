package rules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// probe turns a run into a ProbeRequest, and looks its outcome up.
type probe struct {
	name    string
	write   map[string]template
	copies  map[string]string
	args    []template
	timeout time.Duration
}

func (c *compiler) probe(name string) *definition {
	written := c.suite.Probes[name]
	return c.define("probe "+name, written.Name, func(d *definition) {
		p := &probe{name: name, write: map[string]template{}, copies: map[string]string{}, timeout: written.Timeout}
		for _, target := range sortedNames(written.Write) {
			p.write[path.Clean(target)] = template{{program: c.typed(written.Write[target], EachRun, lang.TypeAny)}}
		}
		for _, source := range written.Copy {
			if err := c.readCopy(source, p.copies); err != nil {
				c.fail(source, "cannot copy %s: %v", source.Value, cmp.Or(errors.Unwrap(err), err)) // without the path that the system adds
			}
		}
		for _, arg := range written.Run {
			p.args = append(p.args, c.template(arg, EachRun))
		}
		d.Memo.Compute, d.identity = p.lookUp, p.identity
	})
}

// readCopy reads a file, or a folder with all in it, under its base name.
func (c *compiler) readCopy(source *suitefile.Text, into map[string]string) error {
	root := source.Source.Resolve(source.Value)
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := filepath.Rel(filepath.Dir(root), file)
		if err != nil {
			return err
		}
		if _, twice := into[filepath.ToSlash(name)]; twice {
			return fmt.Errorf("another copy is also named %s", name)
		}
		content, err := os.ReadFile(file)
		into[filepath.ToSlash(name)], c.files = string(content), append(c.files, file)
		return err
	})
}

func (p *probe) identity(canonical func(*lang.Program) string) string {
	parts := []string{p.timeout.String(), filesDigest(p.copies)}
	for _, target := range sortedNames(p.write) {
		parts = append(parts, target, canonical(p.write[target][0].program))
	}
	for _, arg := range p.args {
		parts = append(parts, arg.identity(canonical))
	}
	return digest(shortHash, parts...)
}

func (p *probe) lookUp(m *lang.Machine) lang.Value {
	j := m.Root.(*scoring)
	if why, incomplete := j.Run.Gap(transcripts.FactFiles); incomplete {
		return &lang.Unknown{Why: fmt.Sprintf("the probe %s needs all of the run's files: %s", p.name, strings.TrimSuffix(why, "."))}
	}
	files, unseen, err := runFiles(j.Run)
	if err != nil {
		return &lang.Unknown{Why: err.Error()}
	}
	request := &ProbeRequest{Name: p.name, Run: j.Run.ID, Files: files, Args: make([]string, len(p.args)), Timeout: p.timeout}
	maps.Copy(files, p.copies)
	var blocked lang.Value
	for _, target := range sortedNames(p.write) {
		if files[target], blocked = p.write[target].fill(m); blocked != nil {
			return blocked
		}
	}
	for i, arg := range p.args {
		if request.Args[i], blocked = arg.fill(m); blocked != nil {
			return blocked
		}
	}
	request.Key = digest(longHash, append([]string{filesDigest(request.Files), p.timeout.String()}, request.Args...)...)
	result, found := j.observations.Probe(request)
	m.Observe(fmt.Sprint("probe ", p.name, found, result))
	if !found {
		return &lang.Unknown{Why: fmt.Sprintf("the probe %s has no observation of this run; record it with `rescore probe`", p.name)}
	}
	// A program that fails for want of a file which the recording does not show has not been tested.
	for _, name := range unseen {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if _, replaced := request.Files[name]; !replaced && result.ExitCode != 0 && stem != "" && strings.Contains(result.Stderr, stem) {
			return &lang.Unknown{Why: fmt.Sprintf("the probe %s failed without %s, whose text the recording does not show", p.name, name)}
		}
	}
	if j.Run.Unlisted != "" && result.ExitCode != 0 && strings.Contains(strings.ToLower(result.Stderr), "no such file") {
		return &lang.Unknown{Why: fmt.Sprintf("the probe %s failed for want of a file, and %s", p.name, j.Run.Unlisted)}
	}
	outcome := vocabulary.ProbeOutcome(result)
	observed(m, outcome.Summary())
	return outcome.Record()
}

// observed makes what an observation said the excerpt of a finding.
func observed(m *lang.Machine, text string) {
	if m.Clue.Position.Source == "" {
		m.Clue = m.Root.Clue()
	}
	m.Clue.Texts = []string{text}
}
