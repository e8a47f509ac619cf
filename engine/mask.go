package engine

import (
	"maps"
	"slices"

	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
)

// Every report is made from results, so this file is where credentials are kept out of all of them.

// MaskSecrets replaces the credentials in results that were saved with them. [Score] has done so already, unless
// [Options.RevealSecrets] was set. No hash changes.
func (r *Results) MaskSecrets() {
	r.maskAllButRuns()
	for i := range r.Runs {
		r.Runs[i].mask(secrets.For(nil, false))
	}
}

func (r *Results) maskAllButRuns() {
	masker := secrets.For(nil, false)
	masker.MaskAll(&r.Where)
	r.Rules, r.Cases, r.Reviews = slices.Clone(r.Rules), slices.Clone(r.Cases), slices.Clone(r.Reviews)
	for i := range r.Rules {
		maskRule(&r.Rules[i], masker)
	}
	for i := range r.Cases {
		r.Cases[i].ID = secrets.MaskName(r.Cases[i].ID)
		masker.MaskAll(&r.Cases[i].Prompt)
	}
	for i := range r.Reviews {
		masker.MaskAll(&r.Reviews[i].Feedback)
	}
	for i := range r.Problems {
		masker.MaskAll(&r.Problems[i].Message)
		secrets.MaskNames(&r.Problems[i].Source)
	}
	maskEach(r.Tools)
}

func maskEach(lists ...[]string) {
	for _, names := range lists {
		for i := range names {
			secrets.MaskNames(&names[i])
		}
	}
}

// maskRule is for a suite that names a credential, as a rule against one particular leak does.
func maskRule(rule *rules.Rule, masker *secrets.Masker) {
	masker.MaskAll(&rule.Description, &rule.When, &rule.Check, &rule.Judge)
	rule.Replaces, rule.Case = slices.Clone(rule.Replaces), secrets.MaskName(rule.Case)
	rule.Cases, rule.Uses = slices.Clone(rule.Cases), maps.Clone(rule.Uses)
	maskEach(rule.Cases, rule.Replaces)
	for name, value := range rule.Uses {
		rule.Uses[name] = masker.MaskNamed(name, value)
	}
}

func (r *Run) mask(masker *secrets.Masker) {
	if masker == nil {
		return
	}
	secrets.MaskNames(&r.ID, &r.Case, &r.SuiteCase, &r.Arm, &r.Repeat, &r.Iteration, &r.Model, &r.Source)
	maskEach(r.Skills)
	masker.MaskAll(&r.Prompt)
	if r.Feedback != nil {
		masker.MaskAll(r.Feedback)
	}
	for i := range r.Grades {
		masker.Grade(&r.Grades[i])
	}
	for i := range r.Notes {
		masker.MaskAll(&r.Notes[i])
	}
	if r.Work != nil {
		maskWork(r.Work, masker)
	}
	for i := range r.Verdicts {
		maskFindings(r.Verdicts[i].Findings, masker)
	}
}

func maskWork(w *digest.Work, masker *secrets.Masker) {
	for _, repeated := range []*digest.Repetition{w.Loop, w.Retry} {
		if repeated != nil {
			masker.MaskAll(&repeated.Call)
			secrets.MaskNames(&repeated.Source)
		}
	}
	for i, command := range w.Commands {
		w.Commands[i] = secrets.Mask(command)
	}
	for i := range w.Scripts {
		secrets.MaskNames(&w.Scripts[i].Name)
	}
}

func maskFindings(findings []rules.Finding, masker *secrets.Masker) {
	for i := range findings {
		finding := &findings[i]
		masker.MaskAll(&finding.Cause, &finding.Excerpt)
		finding.Message, finding.Source = masker.Mask(finding.Message), secrets.MaskName(finding.Source)
		for j, value := range finding.Values {
			finding.Values[j] = rules.Value{Expr: secrets.Mask(value.Expr), Value: masker.MaskNamed(value.Expr, value.Value)}
		}
	}
}
