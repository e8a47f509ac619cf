package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const introduction = "# Written by `rescore learn`, and yours to edit. Each rule stands for the assertion under \"replaces\", and its comment says\n" +
	"# how far it can be trusted. Read the checks: a few grades cannot prove one right. To let a warning gate, delete its \"severity\".\n"

// start returns the text of a new suite, which has no rules yet.
func start(path string, runs []string, layout string) string {
	text := introduction
	if len(runs) > 0 {
		text += "runs: " + asYAML(lists.Map(runs, func(runs string) string { return subpath.AsIn(path, runs) }))
	}
	if layout != "" {
		text += "layout: " + asYAML(layout)
	}
	return text
}

// rule is a rule as it is written.
type rule struct {
	Name        string         `json:"name"`
	Cases       []string       `json:"cases,omitempty"`
	Replaces    rules.Wordings `json:"replaces,omitempty"`
	Description string         `json:"description,omitempty"`
	Check       string         `json:"check,omitempty"`
	Judge       string         `json:"judge,omitempty"`
	Severity    string         `json:"severity,omitempty"`
	Scored      *bool          `json:"scored,omitempty"`
	Examples    []example      `json:"examples,omitempty"`
}

// alike groups the assertions that say the same in several cases, and are decided in the same way. They get one rule.
func (p *Plan) alike() [][]*assertion {
	var all []*assertion
	for _, t := range p.tasks {
		t.mergeWordings()
		all = append(all, t.assertions...)
	}
	for _, a := range all {
		if a.settled || a.complaint || a.proposal.isUsable() {
			continue
		}
		if check := exactCheck(a.text); check != "" && p.masked(a.text) == a.text {
			a.proposal = proposal{check: check}
		}
	}
	type identity struct {
		text, check, judge, fault string
		unsure, complaint         bool
	}
	return lists.Group(all, func(a *assertion) identity {
		return identity{strings.Join(a.wordings(), "\n"), a.proposal.check, a.proposal.judge, a.proposal.fault, a.proposal.unsure, a.complaint}
	})
}

var kindComments = map[Kind]string{Gates: "Gates", Warns: "Only warns", Judged: "Asks a judge", Replayed: "Replays its grade"}

// Write returns the suite's text with the new rules, and how many there are of each kind.
func (p *Plan) Write() (text string, counts map[Kind]int, err error) {
	var added []entry
	counts = map[Kind]int{}
	for _, group := range p.alike() {
		first := group[0]
		runs := slices.Concat(lists.Map(group, func(a *assertion) []*transcripts.Run { return a.task.runs })...)
		kind, why := p.decide(first, runs)
		r := rule{Replaces: lists.Map(first.wordings(), p.masked)}
		if slices.ContainsFunc(group, func(a *assertion) bool { return !a.everyCase }) {
			r.Cases = lists.Distinct(group, func(a *assertion) string { return p.masked(a.task.name) })
		}
		if kind == Judged {
			r.Judge = first.proposal.judge
		} else if kind != Replayed {
			r.Check, r.Examples = first.proposal.check, first.proposal.examples
		}
		if isUnsureJudge := kind == Judged && first.proposal.unsure; kind == Warns || isUnsureJudge {
			r.Severity = string(rules.SeverityWarn)
		}
		comment := kindComments[kind] + ": " + wording.Clip(wording.OneLine(p.masked(why)), 2*longestQuoted) + "."
		switch {
		case first.complaint && kind == Replayed:
			// The comment keeps a later update from paying for the same question.
			if counts[PassedOver]++; first.proposal.origin == fromModel {
				added = append(added, entry{comment: p.passedOverComment(first)})
			}
			continue
		case first.complaint:
			r.Description, r.Replaces, r.Severity, r.Scored = r.Replaces[0], nil, string(rules.SeverityWarn), new(false)
			kind, comment = Complaint, "Only warns, as it comes from a reviewer's comment: "+why+"."
		}
		r.Name = p.name(cmp.Or(cmp.Or(r.Replaces...), "review "+r.Description))
		counts[kind]++
		added = append(added, entry{comment: comment, value: r})
	}
	if _, err := p.add("rules", added, ""); err != nil {
		return "", nil, fmt.Errorf("the new rules do not fit into %s, which is left as it was; write them to another file with -o: %s", p.path, err.Error())
	}
	return p.text, counts, nil
}

// add puts entries into one of the lists of the suite's text, and loads that.
func (p *Plan) add(key string, added []entry, layout string) (suite *rules.Suite, err error) {
	if p.text, err = insert(p.text, key, added); err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	return rules.Parse(p.path, p.text, rules.Options{Layout: layout})
}

func (p *Plan) passedOverComment(a *assertion) string {
	return printable("No rule for the comment: " + clip(p.masked(a.text)))
}

const longestQuoted = 160

func clip(text string) string { return wording.Clip(wording.OneLine(text), longestQuoted) }
