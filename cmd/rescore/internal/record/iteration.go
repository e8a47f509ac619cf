package record

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

const iterationPrefix = "iteration-"

// HasWildcard reports a path that would be taken for a glob, unless it exists.
func HasWildcard(path string) bool { return strings.ContainsAny(path, "*?[{") }

// runsFolder returns the one folder that a suite's `runs` name, or "", and whether it is yet to be made.
func runsFolder(suite *rules.Suite) (folder string, isMissing bool) {
	if len(suite.Archive.Paths) != 1 {
		return "", false
	}
	folder = suite.Archive.Paths[0]
	_, err := os.Stat(folder)
	if err != nil && HasWildcard(strings.TrimPrefix(folder, suite.Dir)) { // The suite's own folder may have any name.
		return "", false
	}
	return folder, err != nil
}

// IsAwaited reports a skill's suite whose runs are yet to be recorded.
func IsAwaited(suite *rules.Suite) bool {
	_, isMissing := runsFolder(suite)
	return suite.SkillPath != "" && isMissing
}

// chooseIteration adds to the latest iteration if its runs were made in the same way, and otherwise starts the next.
func (p *Plan) chooseIteration(wanted []*Run) error {
	runs, _ := runsFolder(p.suite)
	if runs == "" || iterationNumber(filepath.Base(runs)) > 0 {
		return errors.New("the suite's `runs` must be one folder, which holds the iterations, as in `runs: [runs]`")
	}
	entries, err := os.ReadDir(runs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot record into the suite's `runs`: %w", err)
	}
	number, name := 0, ""
	for _, entry := range entries {
		if n := iterationNumber(entry.Name()); n > number {
			number, name, p.Last = n, entry.Name(), filepath.Join(runs, entry.Name())
		}
	}
	if p.Last != "" {
		if p.Why, err = whatChanged(p.Last, wanted); err != nil {
			return err
		}
	}
	if p.Last == "" || p.Why != "" {
		name = iterationPrefix + strconv.Itoa(number+1)
	}
	p.Folder = filepath.Join(runs, name)
	for _, run := range wanted {
		if _, err := os.Lstat(filepath.Join(p.Folder, run.Path)); err == nil {
			p.Present++
		} else {
			run.Record.Iteration, p.Missing = name, append(p.Missing, run)
		}
	}
	return nil
}

func iterationNumber(name string) int {
	digits, ok := strings.CutPrefix(name, iterationPrefix)
	if n, err := strconv.Atoi(digits); ok && err == nil {
		return n
	}
	return 0
}

// whatChanged says why the wanted runs cannot join an iteration, or returns "".
func whatChanged(iteration string, wanted []*Run) (string, error) {
	names, _ := fs.Glob(os.DirFS(iteration), "*/*/*/"+runrecord.FileName) // The pattern is valid.
	if len(names) == 0 && holdsFiles(iteration) {
		return "it was not made by rescore record", nil
	}
	arms, cases := map[string]*runrecord.Record{}, map[string]string{}
	for _, run := range wanted {
		arms[run.Record.Arm], cases[run.Record.Case] = &run.Record, run.Record.CaseHash
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(iteration, name))
		if err != nil {
			return "", err
		}
		old, err := runrecord.Parse(string(data))
		if err != nil {
			return "", fmt.Errorf("%s: %w", filepath.Join(iteration, name), err)
		}
		switch arm, hash := arms[old.Arm], cases[old.Case]; {
		case hash != "" && hash != old.CaseHash:
			return fmt.Sprintf("the case %q has changed", old.Case), nil
		case arm == nil:
		case arm.SkillHash != old.SkillHash:
			return "the skill has changed", nil
		case !slices.Equal(arm.Command, old.Command):
			return "the command has changed", nil
		}
	}
	return "", nil
}

func holdsFiles(folder string) (found bool) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // What cannot be read may hold some.
		isFile := err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".")
		if found = isFile || err != nil; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

var unfitForName = lazy.Regexp(`^[._]|[^\pL\pN\pM_.-]+|\.$`)

// folderName is the label itself, where every system takes that for a folder. Different labels get different names.
func folderName(label string) string {
	const longest = 100
	if name := unfitForName().ReplaceAllString(label, "-"); name != label || len(name) > longest {
		return fmt.Sprintf("%s-%.4x", strings.TrimLeft(wording.Clip(name, longest), "-._"), sha256.Sum256([]byte(label)))
	}
	return label
}
