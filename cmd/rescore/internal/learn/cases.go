package learn

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/cmd/rescore/internal/learn/promptfoo"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// listedCase is one case of an evals.json, or one test of promptfoo.
type listedCase struct {
	// id is the suite's. name is the most readable label that finds the case: its own name, or else its id.
	id, name, prompt string
	assertions       []*assertion
}

// splitPaths tells a file of cases among the paths from the recordings.
func splitPaths(paths []string) (recordings []string, cases string, err error) {
	for _, path := range paths {
		switch text := readSmall(path); {
		case !isEvals(path, text) && !promptfoo.IsConfig(path, text):
			recordings = append(recordings, path)
		case cases != "":
			return nil, "", fmt.Errorf("%s and %s both list cases, whose ids could clash; learn a suite from each", cases, path)
		default:
			cases = path
		}
	}
	return recordings, cases, nil
}

// findEvals looks where skill-creator keeps its evals.json: in or above a workspace and its iterations, and in the skill beside it.
func findEvals(start string) string {
	entries, err := os.ReadDir(start)
	if err != nil {
		return ""
	}
	folders := []string{start}
	for _, entry := range slices.Backward(entries) {
		if strings.HasPrefix(entry.Name(), "iteration") {
			folders = append(folders, filepath.Join(start, entry.Name()))
		}
	}
	for _, folder := range []string{start, filepath.Join(start, "..")} {
		absolute, _ := filepath.Abs(folder)
		if name := filepath.Base(absolute); strings.HasPrefix(name, "iteration") || strings.HasSuffix(name, "workspace") {
			folders = append(folders, filepath.Join(folder, "..", strings.TrimSuffix(name, "-workspace")), filepath.Join(folder, ".."))
		}
	}
	for _, folder := range folders {
		for _, path := range []string{filepath.Join(folder, "evals", "evals.json"), filepath.Join(folder, "evals.json")} {
			if readSmall(path) != "" {
				return path
			}
		}
	}
	return ""
}

// isEvals takes a file named evals.json at its word, so that a broken one is reported rather than passed over.
func isEvals(path, text string) bool {
	return text != "" && filepath.Base(path) == "evals.json" || gjson.Get(text, "evals.0.prompt").Exists()
}

// readSmall returns "" for what cannot be a file of cases.
func readSmall(path string) string {
	const largest = 16 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	text, _ := textfile.Read(path) // whatever reads it next reports the error
	return text
}

// readCases loads the suite, adds the file of cases to it, and returns the cases with the assertions that they list.
func (p *Plan) readCases(file, layout string) (listed []listedCase, err error) {
	if p.suite, err = rules.Parse(p.path, p.text, rules.Options{Layout: layout}); err != nil {
		return nil, err
	}
	var added []entry
	if text := readSmall(file); promptfoo.IsConfig(file, text) {
		listed, added, err = p.readPromptfoo(file, text)
	} else if file != "" && !slices.ContainsFunc(p.suite.Files, func(own string) bool { return subpath.Same(own, file) }) {
		added = []entry{{value: subpath.AsIn(p.path, file)}}
	}
	if err == nil && added != nil {
		if p.text, err = insert(p.text, "cases", added); err != nil {
			return nil, fmt.Errorf("%s: %w", p.path, err)
		}
		p.suite, err = rules.Parse(p.path, p.text, rules.Options{Layout: layout})
	}
	if err == nil && listed == nil {
		listed = p.suiteCases()
	}
	return listed, err
}

func (p *Plan) suiteCases() (listed []listedCase) {
	uses := map[string]int{}
	for _, c := range p.suite.Cases {
		uses[c.ID]++
		uses[c.Name]++
	}
	for _, c := range p.suite.Cases {
		entry := listedCase{c.ID, c.Name, c.Prompt, lists.Map(c.Assertions, func(text string) *assertion { return &assertion{text: text} })}
		if c.Name == "" || uses[c.Name] > 1 {
			entry.name = c.ID
		}
		listed = append(listed, entry)
	}
	return listed
}

// readPromptfoo returns the tests of a configuration, and the cases that the suite lacks for them.
func (p *Plan) readPromptfoo(path, text string) (listed []listedCase, added []entry, err error) {
	type suiteCase struct {
		ID     string `json:"id"`
		Prompt string `json:"prompt,omitempty"`
	}
	tests, notes, err := promptfoo.OfConfig(path, text)
	for _, note := range notes {
		p.note("%s", note)
	}
	ids := lists.Set(p.suite.Cases, func(c rules.Case) string { return c.ID })
	for _, test := range tests {
		id := p.masked(test.ID)
		listed = append(listed, listedCase{id, id, test.Prompt, lists.Map(test.Assertions, p.translated)})
		if id != "" && !ids[id] {
			ids[id], added = true, append(added, entry{value: suiteCase{id, p.masked(test.Prompt)}})
		}
	}
	return listed, added, err
}

// translated makes an assertion of one of promptfoo's.
func (p *Plan) translated(from promptfoo.Translation) *assertion {
	if p.masked(from.Check) != from.Check {
		from.Check, from.WhyNot = "", "it holds a credential"
	}
	a := &assertion{text: from.Text, everyCase: from.EveryTest, settled: true}
	a.proposal = proposal{origin: fromPromptfoo, check: from.Check, judge: p.masked(from.Judge), unsure: from.Optional, fault: from.WhyNot}
	if from.InLines != "" {
		a.also = []string{from.InLines}
	}
	if from.WhyNot != "" {
		p.note("Not translated, because %s: %s", from.WhyNot, wording.Clip(p.masked(from.Text), longestQuoted))
	}
	return a
}
