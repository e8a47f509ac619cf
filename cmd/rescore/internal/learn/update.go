package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/gradenames"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// reconcile sets the suite's rules against the current assertions. It names the rules that are retired, and leaves
// only the assertions that have no rule, not even one that is switched off.
func (p *Plan) reconcile() error {
	root, err := parse(p.text)
	if err != nil {
		return fmt.Errorf("%s: %w", p.path, err)
	}
	existing := slices.Clone(p.suite.Rules)
	_, written := member(root, "rules")
	for _, node := range written.Content {
		if _, enabled := member(node, "enabled"); strings.EqualFold(enabled.Value, "false") {
			off := rules.Rule{Name: texts(node, "name")[0], Description: texts(node, "description")[0]}
			off.Replaces, off.Cases = texts(node, "replaces"), texts(node, "cases")
			existing = append(existing, off)
		}
	}
	covered := map[*assertion]bool{}
	for i, r := range existing {
		p.names[r.Name] = 1
		labels := slices.DeleteFunc(append([]string{r.Case}, r.Cases...), func(label string) bool { return label == "" })
		var reached []*task
		for _, label := range labels {
			reached = append(reached, p.byLabel[label]...)
		}
		if len(labels) == 0 {
			reached = p.tasks
		}
		// A rule that lists no cases is meant for whichever have its assertion.
		dropped, inUse := p.cover(r, reached, covered)
		servesOthers := len(labels) == 0 && inUse
		switch isEnabled := i < len(p.suite.Rules); {
		case isEnabled && len(dropped) > 0 && !servesOthers:
			p.Retired = append(p.Retired, fmt.Sprintf("%s, in %s: %s", r.Name, wording.FirstFew(dropped, 3), clip(r.Replaces.String())))
		case isEnabled && inUse && r.Replays():
			p.Replaying = append(p.Replaying, r.Name)
		}
	}
	for _, t := range p.tasks {
		t.assertions = slices.DeleteFunc(t.assertions, func(a *assertion) bool {
			return covered[a] || a.complaint && strings.Contains(p.text, p.passedOverComment(a))
		})
	}
	return nil
}

// cover marks the assertions that a rule stands for, and returns the cases that have others in their place. The rule
// for a complaint has it as its description.
func (p *Plan) cover(r rules.Rule, tasks []*task, covered map[*assertion]bool) (dropped []string, inUse bool) {
	keys := map[bool][]string{true: {wording.Key(r.Description)}}
	for _, text := range r.Replaces {
		keys[false] = append(keys[false], wording.Key(text), gradenames.Nth(wording.Key(text), 1))
	}
	for _, t := range tasks {
		name, has, hasOthers := t.name, false, false
		for _, a := range t.assertions {
			if slices.Contains(keys[a.complaint], a.text) || slices.Contains(keys[a.complaint], p.masked(a.text)) {
				covered[a] = true
				has = has || a.proposal.fault != onlyInBaseline
				if a.proposal.fault == onlyInBaseline {
					name += " (where an earlier baseline is still scored on it)"
				}
			}
			hasOthers = hasOthers || !a.complaint
		}
		if inUse = inUse || has; !has && hasOthers && len(r.Replaces) > 0 {
			dropped = append(dropped, name)
		}
	}
	return slices.Compact(dropped), inUse
}
