//go:build producers

package producers

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// comparison sorts the facts of one run by how they stand to the truth. A fact is partial where the run has a gap in
// it, and gives no more than the truth.
type comparison struct {
	t                       *testing.T
	recording               string
	run                     *transcripts.Run
	wrong, partial, unknown []string
}

// compare reads a recording, fails the test for each wrong fact, and returns a summary for the table.
func (r recording) compare(t *testing.T, dir string, want truth) string {
	var runs []*transcripts.Run
	summary, err := archive.Scan(t.Context(), archive.Options{Paths: []string{filepath.Join(dir, r.path)}},
		func(run *transcripts.Run) *transcripts.Run { return run },
		func(run *transcripts.Run) error {
			runs = append(runs, run)
			return nil
		})
	if err != nil || len(summary.Problems) > 0 || len(runs) != max(1, r.runs) {
		t.Errorf("%s: read %d runs, want %d; error: %v; problems: %v", r.name, len(runs), max(1, r.runs), err, summary.Problems)
		return "WRONG: runs"
	}
	chosen := slices.IndexFunc(runs, func(run *transcripts.Run) bool { return run.Answer.Value == want.answer() })
	c := &comparison{t: t, recording: r.name, run: runs[max(0, chosen)]}
	c.dialogue(want)
	c.work(want)
	c.spending(want)
	return c.String()
}

func (c *comparison) String() string {
	var parts []string
	add := func(label string, facts []string) {
		if len(facts) > 0 {
			parts = append(parts, label+": "+strings.Join(slices.Compact(facts), ", "))
		}
	}
	add("WRONG", c.wrong)
	add("at least", c.partial)
	add("unknown", c.unknown)
	if len(parts) == 0 {
		return "equal"
	}
	return strings.Join(parts, "; ")
}

// standing is how a value that was read stands to the true one.
type standing struct {
	known, equal bool
	// within reports that the value is a part of the truth, or a lower number.
	within    bool
	got, want any
}

func (c *comparison) judge(name string, fact transcripts.Facts, s standing) {
	_, gap := c.run.Gap(fact)
	switch {
	case !s.known:
		c.unknown = append(c.unknown, name)
	case gap && (s.equal || s.within):
		c.partial = append(c.partial, name)
	case !s.equal:
		c.wrong = append(c.wrong, name)
		c.t.Errorf("%s: %s\n got %#v\nwant %#v", c.recording, name, s.got, s.want)
	}
}

func list(known bool, got, want []string) standing {
	rest := got
	for _, item := range want {
		if len(rest) > 0 && rest[0] == item {
			rest = rest[1:]
		}
	}
	return standing{known, slices.Equal(got, want), len(rest) == 0, got, want}
}

func number(got transcripts.Maybe[int], want int) standing {
	return standing{got.Known, got.Value == want, got.Value <= want, got.Value, want}
}

func (c *comparison) dialogue(want truth) {
	run := c.run
	var prompts, replies []string
	for _, turn := range run.Turns.Value {
		prompts = append(prompts, turn.User)
		if turn.Reply != "" {
			replies = append(replies, turn.Reply)
		}
	}
	c.judge("turns", transcripts.FactTurns, number(transcripts.Maybe[int]{Value: len(prompts), Known: run.Turns.Known}, len(want.prompts)))
	c.judge("prompts", transcripts.FactTurns, list(run.Turns.Known && run.Prompt.Known, prompts, want.prompts))
	said, told := strings.Join(replies, "\n\n"), strings.Join(want.replies, "\n\n")
	c.judge("replies", transcripts.FactTurns, standing{run.Turns.Known, said == told, strings.HasPrefix(told, said), said, told})
	answer := run.Answer.Value
	c.judge("answer", transcripts.FactTurns, standing{run.Answer.Known, answer == want.answer(), strings.Contains(told, answer), answer, want.answer()})

	// A run that was killed may be called failed, or be seen to stop short. It may not pass for one that ended well.
	_, stopsShort := run.Gap(transcripts.FactTurns)
	failed := run.Failed.Value
	c.judge("failed", 0, standing{known: run.Failed.Known, equal: failed == (want.failed || want.killed) || want.killed && stopsShort, got: failed, want: !failed})
	if want.killed && !stopsShort {
		c.judge("gap", 0, standing{known: true, got: run.Gaps, want: "a gap in the turns of a run that was killed"})
	}
}

func (c *comparison) work(want truth) {
	run := c.run
	label := func(name string, subagent, failed bool) string {
		if subagent {
			name += " by a subagent"
		}
		if failed {
			name += " failed"
		}
		return name
	}
	var calls, wantCalls []string
	kinds := map[string]transcripts.Kind{}
	for _, made := range want.calls {
		wantCalls = append(wantCalls, label(made.Name, made.Subagent, made.Fails))
		kinds[made.Name] = made.Kind
	}
	for i, made := range run.Calls.Value {
		if made.OutcomeUnknown && i < len(want.calls) {
			made.Failed = want.calls[i].Fails
			c.judge("failures of commands", 0, standing{})
		}
		calls = append(calls, label(made.Name, made.Subagent, made.Failed))
		if kind := kinds[made.Name]; kind != "" {
			c.judge("kind of "+made.Name, 0, standing{known: true, equal: made.Kind == kind, got: made.Kind, want: kind})
		}
	}
	c.judge("calls", transcripts.FactCalls, list(run.Calls.Known, calls, wantCalls))
	c.judge("skills", transcripts.FactSkills, list(run.Skills.Known, run.Skills.Value, want.skills))

	var paths []string
	for _, file := range run.Files.Value {
		path := strings.TrimPrefix(file.Path, projectDir+"/")
		paths = append(paths, path)
		text := want.files[path]
		c.judge("text of "+path, 0, standing{known: file.Text.Known, equal: file.Text.Value == text, got: file.Text.Value, want: text})
	}
	slices.Sort(paths)
	c.judge("files", transcripts.FactFiles, list(run.Files.Known, paths, slices.Sorted(maps.Keys(want.files))))
}

func (c *comparison) spending(want truth) {
	run := c.run
	c.judge("tokens", transcripts.FactTokens, number(run.Tokens.Total, want.tokens.Input+want.tokens.Output))
	part := func(name string, got transcripts.Maybe[int], want int) {
		if s := number(got, want); s.known && !s.equal && (!s.within || !slices.Contains(c.partial, "tokens")) {
			c.judge(name, transcripts.FactTokens, s)
		}
	}
	part("input", run.Tokens.Input, want.tokens.Input)
	part("cached", run.Tokens.Cached, want.tokens.Cached)
	part("written", run.Tokens.Written, want.tokens.Written)
	part("output", run.Tokens.Output, want.tokens.Output)
	for model, spent := range run.TokensByModel {
		part("tokens of "+model, spent.Total, want.byModel[model])
	}

	steps := number(run.Steps, want.steps)
	steps.equal = steps.equal || run.Steps.Value == want.steps+want.summaries
	c.judge("steps", transcripts.FactSteps, steps)
	cost := run.Cost.Value
	c.judge("cost", transcripts.FactCost, standing{run.Cost.Known, math.Abs(cost-want.cost) < 1e-9, cost < want.cost, cost, want.cost})
}
