package engine

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/digest"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// longestPrompt is how many bytes of a trigger test's prompt the results keep.
const longestPrompt = 2000

// ScoreRun scores one recording against every rule of a suite, and shows both to Inspect. The result shares no memory with the recording.
func ScoreRun(suite *rules.Suite, recording *transcripts.Run, options *Options) *Run {
	recording = suite.Priced(recording)
	scored, kept := suite.Score(recording, options.Observations), keptFacts(recording)
	run := &Run{
		ID: kept.ID, Case: strings.Clone(scored.CaseLabel), Arm: kept.Arm, Repeat: kept.Repeat, Iteration: kept.Iteration,
		Hash: recording.Hash, FormerHash: recording.FormerHash, Status: scored.Status,
		Position: recording.Position, Index: recording.Index, Format: recording.Format, Model: kept.Model,
		Damaged: recording.Damaged, Failed: recording.Failed.Pointer(), Partial: partialFacts(recording),
		Tokens: recording.Tokens.Total.Pointer(), TokensWritten: recording.Tokens.Written.Pointer(), TokensByModel: usageByModel(&kept),
		Seconds: recording.Seconds.Pointer(), Cost: recording.Cost.Pointer(), Steps: recording.Steps.Pointer(), Work: digest.Of(recording),
		ShouldTrigger: recording.ShouldTrigger.Pointer(), Triggered: recording.Triggered.Pointer(), Skill: kept.Skill, SkillHash: kept.SkillHash,
		Score: recording.Score.Pointer(), Feedback: kept.Feedback.Pointer(), Resolved: scored.Resolved,
		Grades: kept.Grades.Value, Notes: kept.Notes, Verdicts: scored.Verdicts, ruleIndexes: scored.Rules,
	}
	if !options.Sparse {
		run.pad(suite.Rules)
	}
	if scored.Bug != "" {
		run.bug, run.Damaged, run.Status = scored.Bug, true, rules.Worst(run.Status, rules.Unknown)
	}
	if kept.Skills.Known {
		run.Skills = append([]string{}, kept.Skills.Value...)
	}
	prompt := recording.Prompt.Value
	if run.Unlabelled() && prompt != "" {
		run.PromptHash = hashPrompt(prompt)
	}
	if c := scored.Case; c != nil {
		if c.ID != run.Case {
			run.SuiteCase = c.ID
		}
		run.ShouldTrigger, prompt = cmp.Or(c.ShouldTrigger, run.ShouldTrigger), cmp.Or(c.Prompt, prompt)
	}
	masker := secrets.For(recording, options.RevealSecrets)
	if run.ShouldTrigger != nil {
		prompt = masker.Mask(prompt)
		run.Prompt = strings.Clone(strings.ToValidUTF8(prompt[:min(len(prompt), longestPrompt)], ""))
	}
	run.mask(masker)
	if options.Inspect != nil {
		options.Inspect(recording, run)
	}
	return run
}

// hashPrompt ignores line endings and the space around a prompt. It runs for every row of a data set, so it does no more.
func hashPrompt(prompt string) string {
	return strconv.FormatUint(xxhash.Sum64String(strings.ReplaceAll(strings.TrimSpace(prompt), "\r\n", "\n")), 16)
}

// keptFacts clones the texts that outlive the recording, and leaves the conversation behind.
func keptFacts(recording *transcripts.Run) transcripts.Run {
	kept := transcripts.Run{
		ID: recording.ID, Labels: recording.Labels, Model: recording.Model, Skills: recording.Skills,
		TokensByModel: recording.TokensByModel, Assessment: recording.Assessment, Notes: recording.Notes,
	}
	kept.CaseAliases, kept.ReviewID = nil, ""
	return *kept.Clone()
}

func usageByModel(recording *transcripts.Run) map[string]Usage {
	if len(recording.TokensByModel) == 0 {
		return nil
	}
	byModel := make(map[string]Usage, len(recording.TokensByModel))
	for model, usage := range recording.TokensByModel {
		byModel[model] = Usage{
			Input: usage.Input.Pointer(), Cached: usage.Cached.Pointer(), Written: usage.Written.Pointer(),
			Output: usage.Output.Pointer(), Total: usage.Total.Pointer(),
		}
	}
	return byModel
}

// factNames are the names under which results list the facts that may be incomplete.
var factNames = [...]struct {
	fact transcripts.Facts
	name string
}{
	{transcripts.FactTurns, "turns"}, {transcripts.FactCalls, "calls"}, {transcripts.FactSkills, "skills"}, {transcripts.FactFiles, "files"},
	{transcripts.FactSteps, "steps"}, {transcripts.FactTokens, "tokens"}, {transcripts.FactSeconds, "seconds"}, {transcripts.FactCost, "cost"},
}

func partialFacts(recording *transcripts.Run) []string {
	var names []string
	for _, named := range factNames {
		if _, found := recording.Gap(named.fact); found {
			names = append(names, named.name)
		}
	}
	return names
}
