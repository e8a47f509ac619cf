package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// Skills and the files of cases are read once, so that an edit during a recording cannot make a record untrue.

// arm is a version of the skill. One that runs without it has no hash.
type arm struct {
	name       string
	isBaseline bool
	hash       string
	files      []skillfolder.File
}

func (p *Plan) readArms() ([]*arm, error) {
	candidate := &arm{name: cmp.Or(p.suite.Arms.Candidate, "with_skill")}
	baseline := &arm{name: cmp.Or(p.suite.Arms.Baseline, "without_skill"), isBaseline: true}
	if err := p.readSkill(candidate, p.suite.SkillPath); err != nil {
		return nil, err
	}
	if p.options.OldSkill != "" {
		baseline.name = cmp.Or(p.suite.Arms.Baseline, "old_skill")
		if err := p.readSkill(baseline, p.options.OldSkill); err != nil {
			return nil, err
		}
	}
	return choose([]*arm{candidate, baseline}, p.options.Arms, "arm", func(a *arm) string { return a.name })
}

func (p *Plan) readSkill(a *arm, folder string) (err error) {
	a.hash, err = skillfolder.Walk(folder, p.suite, nil, func(file skillfolder.File) {
		file.Name = cmp.Or(file.Name, filepath.Base(folder)) // The skill may be one file.
		a.files = append(a.files, file)
	})
	if err != nil {
		return fmt.Errorf("cannot read the skill: %w", err)
	}
	if p.agent != nil && !slices.ContainsFunc(a.files, func(file skillfolder.File) bool { return file.Name == "SKILL.md" }) {
		return fmt.Errorf("%s has no SKILL.md, so the agent would find no skill", folder)
	}
	return nil
}

// task is a case with all that the user gives the agent.
type task struct {
	rules.Case
	messages []string
	files    []skillfolder.File
	hash     string
}

func (p *Plan) readTasks() (tasks []*task, err error) {
	if len(p.suite.Cases) == 0 {
		return nil, errors.New("the suite has no cases to record; add one, as in `cases: [{id: first, prompt: What to ask}]`")
	}
	idOf := map[string]string{}
	for _, c := range p.suite.Cases {
		idOf[c.Name], idOf[c.ID] = cmp.Or(idOf[c.Name], c.ID), c.ID
	}
	ids := lists.Map(p.options.Cases, func(label string) string { return cmp.Or(idOf[label], label) })
	cases, err := choose(p.suite.Cases, ids, "case", func(c rules.Case) string { return c.ID })
	var dialogues []string
	folders := map[string]string{}
	for _, c := range cases {
		t := &task{Case: c, messages: append([]string{c.Prompt}, c.Then...)}
		folder := strings.ToLower(folderName(c.ID))
		if other, taken := folders[folder]; taken {
			err = errors.Join(err, fmt.Errorf("the cases %q and %q would share a folder on some systems; rename one", other, c.ID))
		} else if strings.TrimSpace(c.Prompt) == "" {
			err = errors.Join(err, fmt.Errorf("the case %q has no prompt; give it one, or choose others with --case", c.ID))
		} else if cause := t.readFiles(); cause != nil {
			err = errors.Join(err, fmt.Errorf("cannot read the files of the case %q: %w", c.ID, cause))
		}
		if len(c.Then) > 0 && p.agent == nil {
			dialogues = append(dialogues, c.ID)
		}
		tasks, folders[folder] = append(tasks, t), c.ID
	}
	if len(dialogues) > 0 {
		err = errors.Join(err, fmt.Errorf("only claude, codex and gemini can continue a conversation, which `then` asks for in %s; choose other cases with --case",
			wording.FirstFew(dialogues, 5)))
	}
	return tasks, err
}

// readFiles names each file from the folder that they all share. One whose path a message gives keeps that path.
func (t *task) readFiles() error {
	paths, shared := make([]string, len(t.Files)), ""
	for i, written := range t.Files {
		path, err := filepath.Abs(filepath.Join(t.Dir, written))
		if err != nil {
			return err
		}
		if filepath.IsAbs(written) {
			path = filepath.Clean(written)
		}
		paths[i], shared = path, cmp.Or(shared, filepath.Dir(path))
		for !subpath.Within(path, shared) && shared != filepath.Dir(shared) {
			shared = filepath.Dir(shared)
		}
	}
	said := strings.Join(t.messages, "\n")
	keepsPaths := slices.ContainsFunc(t.Files, func(written string) bool {
		return strings.Contains(written, "/") && strings.Contains(said, filepath.ToSlash(filepath.Clean(written)))
	})
	for i, path := range paths {
		name, err := filepath.Rel(shared, path)
		if keepsPaths && filepath.IsLocal(t.Files[i]) {
			name = t.Files[i]
		}
		if err = cmp.Or(err, t.add(path, name)); err != nil {
			return err
		}
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", t.messages)
	for _, file := range t.files { // A checkout may change line endings, and that is no edit.
		text := bytes.ReplaceAll(bytes.TrimPrefix(file.Data, []byte(textfile.Mark)), []byte("\r\n"), []byte("\n"))
		fmt.Fprintf(digest, "%q %x", file.Name, sha256.Sum256(text))
	}
	t.hash = fmt.Sprintf("%x", digest.Sum(nil)[:16])
	return nil
}

// add takes in a file, or all the files of a folder.
func (t *task) add(path, name string) error {
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(inner string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == ".DS_Store" {
			return err
		}
		info, err := os.Stat(inner)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		data, err := os.ReadFile(inner)
		t.files = append(t.files, skillfolder.File{Name: filepath.ToSlash(filepath.Join(name, inner[len(root):])), Mode: info.Mode(), Data: data})
		return err
	})
}

func writeFiles(folder string, files []skillfolder.File) error {
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if file.Link != "" {
			err = cmp.Or(err, os.Symlink(file.Link, path))
		} else {
			err = cmp.Or(err, os.WriteFile(path, file.Data, file.Mode.Perm()|0o600))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
