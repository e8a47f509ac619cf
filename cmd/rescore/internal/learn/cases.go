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

// readCases loads the suite, and adds the file of cases to it. It returns the assertions that the cases list, by their ids.
func (p *Plan) readCases(file, layout string) (listed map[string][]*assertion, err error) {
	if p.suite, err = rules.Parse(p.path, p.text, rules.Options{Layout: layout}); err != nil {
		return nil, err
	}
	listed = map[string][]*assertion{}
	var added []entry
	if text := readSmall(file); promptfoo.IsConfig(file, text) {
		added, err = p.readPromptfoo(file, text, listed)
	} else if file != "" && !slices.ContainsFunc(p.suite.Files, func(own string) bool { return subpath.Same(own, file) }) {
		added = []entry{{value: subpath.AsIn(p.path, file)}}
	}
	if err == nil && added != nil {
		p.suite, err = p.add("cases", added, layout)
	}
	if err != nil {
		return nil, err
	}
	for _, c := range p.suite.Cases {
		for _, text := range c.Assertions {
			listed[c.ID] = append(listed[c.ID], &assertion{text: text})
		}
	}
	return listed, nil
}

// readPromptfoo lists the assertions of a configuration's tests, and returns the cases that the suite lacks for them.
func (p *Plan) readPromptfoo(path, text string, listed map[string][]*assertion) (added []entry, err error) {
	tests, notes, err := promptfoo.OfConfig(path, text)
	for _, note := range notes {
		p.note("%s", note)
	}
	ids := lists.Set(p.suite.Cases, func(c rules.Case) string { return c.ID })
	for _, test := range tests {
		c := rules.Case{ID: p.masked(test.ID), Prompt: p.masked(test.Prompt)}
		listed[c.ID] = append(listed[c.ID], lists.Map(test.Assertions, p.translated)...)
		if c.ID != "" && !ids[c.ID] {
			ids[c.ID], added = true, append(added, entry{value: c})
		}
	}
	return added, err
}

// translated makes an assertion of one of promptfoo's.
func (p *Plan) translated(from promptfoo.Translation) *assertion {
	if p.masked(from.Check) != from.Check {
		from.Check, from.WhyNot = "", "it holds a credential"
	}
	a := &assertion{text: from.Text, also: from.Also, everyCase: from.EveryTest, settled: true}
	a.proposal = proposal{origin: fromPromptfoo, check: from.Check, judge: p.masked(from.Judge), unsure: from.Optional, fault: from.WhyNot}
	if from.WhyNot != "" {
		p.note("Not translated, because %s: %s", from.WhyNot, wording.Clip(p.masked(from.Text), longestQuoted))
	}
	return a
}
