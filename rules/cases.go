package rules

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/transcripts"
)

// Case describes a case of a suite.
type Case = suitefile.CaseInfo

// caseIndex finds a run's case. Names and prompts are keyed in NFC, and one that several cases share maps to nil.
type caseIndex struct {
	byID, byName, byPrompt map[string]*suitefile.Case
}

func indexCases(cases []*suitefile.Case) caseIndex {
	index := caseIndex{map[string]*suitefile.Case{}, map[string]*suitefile.Case{}, map[string]*suitefile.Case{}}
	addIfUnique := func(to map[string]*suitefile.Case, key string, c *suitefile.Case) {
		if _, shared := to[key]; shared {
			c = nil
		}
		if key != "" {
			to[key] = c
		}
	}
	for _, c := range cases {
		index.byID[c.ID] = c
		if id := norm.NFC.String(c.ID); index.byID[id] == nil {
			index.byID[id] = c
		}
		addIfUnique(index.byName, norm.NFC.String(c.Name), c)
		addIfUnique(index.byPrompt, wording.Key(c.Prompt), c)
	}
	return index
}

// lookUp finds a case however the accents of its label are stored, since file systems differ in that.
func lookUp(cases map[string]*suitefile.Case, label string) *suitefile.Case {
	if c := cases[label]; c != nil {
		return c
	}
	return cases[norm.NFC.String(label)]
}

// resolve turns a label under a rule's `cases` into the id of one of the suite's cases, or else into NFC.
func (x caseIndex) resolve(listed *suitefile.Text) string {
	label := strings.TrimSpace(listed.Value)
	if c := cmp.Or(lookUp(x.byID, label), lookUp(x.byName, label)); c != nil {
		return c.ID
	}
	return norm.NFC.String(label)
}

// find returns the run's case or nil, and the label by which the run is grouped.
func (x caseIndex) find(run *transcripts.Run) (*suitefile.Case, string) {
	if len(x.byID) == 0 {
		return nil, run.Case
	}
	c := x.search(run)
	if c != nil && run.Case == run.ID {
		return c, c.ID
	}
	return c, run.Case
}

// withID never pairs a folder that is counted from 0 with a case that is counted from 1. Where the cases have no ids,
// and there are as many as there are folders, the first folder is the first case.
func (x caseIndex) withID(label string, casesFromZero int) *suitefile.Case {
	number, err := strconv.Atoi(label)
	if err != nil || casesFromZero == 0 || x.byID["0"] != nil {
		return lookUp(x.byID, label)
	}
	if c := x.byID[strconv.Itoa(number+1)]; c != nil && c.Numbered && casesFromZero == len(x.byID) {
		return c
	}
	return nil
}

func (x caseIndex) search(run *transcripts.Run) *suitefile.Case {
	byPrompt := lookUp(x.byPrompt, wording.OneLine(run.Prompt.Value))
	labels := append([]string{run.Case}, run.CaseAliases...)
	for _, label := range labels {
		// A mere position is weaker evidence than the prompt: harnesses count from 0 as well as from 1.
		if c := x.withID(label, run.CasesFromZero); c != nil && (!c.Numbered || byPrompt == nil) {
			return c
		}
	}
	for _, label := range labels {
		if c := lookUp(x.byName, label); c != nil {
			return c
		}
	}
	if byPrompt != nil || run.Case != run.ID {
		return byPrompt
	}
	stem, _, _ := strings.Cut(path.Base(run.ID), ".")
	if c := lookUp(x.byID, stem); c != nil && !c.Numbered && !strings.Contains(run.ID, "#") {
		return c
	}
	return nil
}
