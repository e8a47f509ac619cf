package workspace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// numbering has the names that each id is given in one workspace.
type numbering map[string][]string

// checkNumbers stops a number from tying a run to the wrong case of an evals.json or a suite.
func checkNumbers(sources []*Source) {
	numbered := lists.Where(sources, func(s *Source) bool { return s.Place.Eval != nil && s.Place.Eval.id != "" })
	for _, sources := range lists.Group(numbered, func(s *Source) *folder { return s.Place.workspace() }) {
		n := numbering{}
		for _, own := range lists.Distinct(sources, func(s *Source) identity { return s.Place.Eval.identity }) {
			n[own.id] = append(n[own.id], own.name)
		}
		for _, s := range sources {
			n.check(s.Place.Eval, s.Place.round)
		}
	}
}

// workspace returns the folder that holds a place's iteration, or else its round.
func (p *Place) workspace() *folder {
	if p.iterationFolder != nil {
		return p.iterationFolder.parent
	}
	return p.round
}

// check takes from a case the alias and the prompt that it has only through a doubtful number.
func (n numbering) check(e *Eval, round *folder) {
	isBesideZero := e.metadata == nil && companyIn(round).hasEvalZero
	if n["0"] != nil || isBesideZero {
		e.CasesFromZero = len(n)
	}
	isOtherName := func(name string) bool { return !strings.Contains(name, e.name) && !strings.Contains(e.name, name) }
	isShared := slices.ContainsFunc(n[e.id], isOtherName) && !e.fitsEntry()
	isRenumbered := e.entry.Has("id") && !e.isByNumber && e.entry.Get("id").Label() != e.id
	isMismatched := e.isByNumber && e.metadata == nil && (n.isOneAhead(e.catalog) || e.contradictsEntry())
	if isShared || isRenumbered || isMismatched {
		e.Aliases = slices.DeleteFunc(e.Aliases, isNumber)
	}
	if !e.isByNumber {
		return
	}
	// The alias stays where the folders count from 0, since the cases of a suite may do so too.
	if isOneBehind := e.CasesFromZero > 0 && !e.catalog.has("0"); isShared || isMismatched || isOneBehind {
		e.Prompt = e.ownPrompt()
	}
	if e.Prompt == "" && e.entry.Has("prompt") {
		e.note = "Its number may not mean that case of evals.json, so it has no prompt from there. Give the case an eval_metadata.json."
	}
}

// isOneAhead reports folders that count from 1 to N, where the cases start at 0 and end before N.
func (n numbering) isOneAhead(cases *catalog) bool {
	last := strconv.Itoa(len(n))
	return n["0"] == nil && n[last] != nil && cases.has("0") && !cases.has(last)
}

func isNumber(label string) bool { return names.Number(label, "") != "" }

// fitsEntry reports that more than a number speaks for the case's entry in evals.json: its prompt, or most of its name.
func (e *Eval) fitsEntry() bool {
	if own := e.ownPrompt(); own != "" {
		return own == e.entry.Get("prompt").Text()
	}
	return 2*e.wordsInEntry() > len(names.Words(e.name))
}

// contradictsEntry reports that the case's entry has another name, and nothing of the case's own name in it.
func (e *Eval) contradictsEntry() bool {
	return e.name != "" && e.entry.Any("eval_name", "name").Text() != "" && e.wordsInEntry() == 0
}

// wordsInEntry counts the words of the case's name that are in the name or the prompt of its entry.
func (e *Eval) wordsInEntry() int {
	text := names.Folded(e.entry.Any("eval_name", "name").Text() + " " + e.entry.Get("prompt").Text())
	return len(lists.Where(names.Words(e.name), func(word string) bool { return strings.Contains(text, word) }))
}

func (e *Eval) ownPrompt() string {
	if e.metadata == nil {
		return ""
	}
	return e.metadata.noted().Get("prompt").Text()
}
