// Package engine scores an archive against a suite, and saves, loads and merges the results.
// Start with [Score], which gives [Results].
package engine

import (
	"slices"

	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// formatVersion is the version of the results format that this release writes.
const formatVersion = 1

// Results are the verdicts of one suite on one archive, with all that the analyses need.
type Results struct {
	Version int `json:"version"`
	// Sparse reports that a run may lack the verdicts of rules that are limited to other cases. Only [Options.Sparse]
	// and [LoadSparse] give such results.
	Sparse bool `json:"sparse,omitempty"`
	// Skill is the skill under test, or empty.
	Skill string `json:"skill,omitempty"`
	// SkillHash is a fingerprint of the files under the suite's skill_path, or empty.
	SkillHash string     `json:"skill_hash,omitempty"`
	Arms      rules.Arms `json:"arms,omitzero"`
	// Where is the expression that selected the runs, or empty.
	Where string `json:"where,omitempty"`
	// Shard is zero for a whole archive.
	Shard archive.Shard `json:"shard,omitzero"`
	Rules []rules.Rule  `json:"rules,omitzero"`
	// Cases are the suite's, whether or not they have runs.
	Cases []rules.Case `json:"cases,omitempty"`
	// Runs are in the order of their positions.
	Runs     []Run                 `json:"runs,omitzero"`
	Problems []transcripts.Problem `json:"problems,omitzero"`
	// PassedOver counts the files that are no recordings.
	PassedOver int `json:"passed_over,omitempty"`
	// Tools are the names of all the tools that the runs called, in order of name.
	Tools []string `json:"tools,omitempty"`
	// Reviews are all the entries of the feedback that was read, also those of runs that Where left out. They are not saved.
	Reviews []transcripts.Review `json:"-"`

	scoredRules int
}

// Run is one scored run. A nil pointer is a fact that the recording did not keep.
type Run struct {
	ID        string `json:"id"`
	Case      string `json:"case"`
	Arm       string `json:"arm"`
	Repeat    string `json:"repeat"`
	Iteration string `json:"iteration,omitempty"`
	Hash      string `json:"hash"`
	// FormerHash is the hash that the first release gave the same recording, where that is not Hash.
	FormerHash string `json:"former_hash,omitempty"`
	// PromptHash is kept for an unlabelled run, so that it can be paired with another run of the same prompt.
	PromptHash string `json:"prompt_hash,omitempty"`
	// Status is the worst verdict of the gating rules. A damaged run is never pass or skip.
	Status rules.Status `json:"status"`
	transcripts.Position
	// Index orders the runs that start on one line.
	Index   int    `json:"index,omitempty"`
	Format  string `json:"format"`
	Model   string `json:"model,omitempty"`
	Damaged bool   `json:"damaged,omitempty"`
	// Failed reports that the run ended in an error.
	Failed *bool `json:"failed,omitempty"`
	// Partial names the facts of which the recording holds only a part, so that their values are lower bounds:
	// any of turns, calls, skills, files, steps, tokens, seconds and cost.
	Partial []string `json:"partial,omitempty"`

	// Tokens is the total.
	Tokens *int `json:"tokens,omitempty"`
	// TokensWritten is the part of the input that was written to the cache.
	TokensWritten *int             `json:"tokens_written,omitempty"`
	TokensByModel map[string]Usage `json:"tokens_by_model,omitempty"`
	Seconds       *float64         `json:"seconds,omitempty"`
	Cost          *float64         `json:"cost,omitempty"`
	Steps         *int             `json:"steps,omitempty"`
	Work          *digest.Work     `json:"work,omitempty"`

	// Skills is nil where they are unknown, and empty where none loaded.
	Skills []string `json:"skills,omitzero"`
	// SuiteCase is the id of the suite's case that the run matched, where that is not Case.
	SuiteCase string `json:"suite_case,omitempty"`
	// ShouldTrigger comes from the case, else from the recording. Prompt is kept only beside it.
	ShouldTrigger *bool  `json:"should_trigger,omitempty"`
	Prompt        string `json:"prompt,omitempty"`
	// Triggered is a trigger test's own record, for a run that has no Skills.
	Triggered *bool `json:"triggered,omitempty"`
	// Skill is the skill that the recording's harness was testing, or empty.
	Skill string `json:"skill,omitempty"`

	// SkillHash is the fingerprint of the skill with which the run was made, where its record states that.
	SkillHash string `json:"skill_hash,omitempty"`

	// Score and Grades were recorded by an earlier grader.
	Score  *float64            `json:"score,omitempty"`
	Grades []transcripts.Grade `json:"grades,omitempty"`
	// Feedback is empty where a reviewer was satisfied, and nil where the run was not reviewed.
	Feedback *string `json:"feedback,omitempty"`
	// Notes are caveats about the recording's numbers.
	Notes []string `json:"notes,omitempty"`

	// Resolved lists the paths into the user's data that a rule read and found.
	Resolved []string `json:"resolved,omitempty"`
	// Verdicts has one entry for each of the results' rules, in their order, unless the results are sparse.
	// [Run.Verdict] and [Run.EachVerdict] work in both forms.
	Verdicts []rules.Verdict `json:"verdicts"`

	// ruleIndexes gives the rule of each verdict. It may be nil where no verdict was left out.
	ruleIndexes []int
	// bug describes a panic in rescore while the run was scored. It becomes one of the results' problems.
	bug string
}

// Usage counts the tokens of one model. Cached and Written are the parts of Input that were read from the cache and
// written to it.
type Usage struct {
	Input   *int `json:"input,omitempty"`
	Cached  *int `json:"cached,omitempty"`
	Written *int `json:"written,omitempty"`
	Output  *int `json:"output,omitempty"`
	Total   *int `json:"total,omitempty"`
}

// Exact reports whether the recording holds all of a fact such as "tokens". See [Run.Partial].
func (r *Run) Exact(fact string) bool { return !slices.Contains(r.Partial, fact) }
