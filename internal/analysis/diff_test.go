package analysis

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/rules"
)

func TestDiffChanges(t *testing.T) {
	editRule := func(r *engine.Results) { r.Rules[0].Hash = "2" }
	// identical gives every run of one status the same recording.
	identical := func(r *engine.Results) {
		for i := range r.Runs {
			r.Runs[i].Hash = string(r.Runs[i].Status)
		}
	}
	for _, test := range []struct {
		name          string
		before, after *engine.Results
		want          string
	}{
		{"an edited rule", oneRule("", "a=pf"), altered(oneRule("", "a=fp"), editRule), "a/1 pass>fail rule regression; a/2 fail>pass rule fix"},
		{"an observation", oneRule("", "a=u"), altered(oneRule("", "a=f"), func(r *engine.Results) { r.Runs[0].Verdicts[0].Observed = "x" }),
			"a/1 unknown>fail observation regression"},
		{"the engine", oneRule("", "a=p"), oneRule("", "a=s"), "a/1 pass>skip engine regression"},
		{"shuffled repeats", oneRule("x", "a=ppf"), oneRule("y", "a=fpp"), ""},
		{"more repeats", oneRule("x", "a=pf"), oneRule("y", "a=ffpp"), ""},
		{"new recordings", oneRule("x", "a=ppp"), oneRule("y", "a=pfp"), "a 3/3>2/3 recording regression"},
		{"both", oneRule("x", "a=pf"), altered(oneRule("y", "a=pp"), editRule), "a 1/2>2/2 both fix"},
		{"a repeat turns unknown", oneRule("x", "a=pp"), oneRule("y", "a=pu"), "a 2/2>1/1 +1 unknown recording regression"},
		{"a failure turns unknown", oneRule("x", "a=pf"), oneRule("y", "a=pu"), "a 1/2>1/1 +1 unknown recording neutral"},
		{"an added repeat fails", oneRule("", "a=pp"), oneRule("", "a=ppf"), "a 2/2>2/3 recording regression"},
		{"identical recordings, shuffled", altered(oneRule("", "a=ppf"), identical), altered(oneRule("", "a=fpp"), identical), ""},
		{"identical recordings stay in their cases", altered(oneRule("", "a=pf", "b=pp"), identical), altered(oneRule("", "a=pp", "b=pf"), identical),
			"a 1/2>2/2 recording fix; b 2/2>1/2 recording regression"},
		{"a twin does not hide a vanished case", altered(oneRule("", "a=p", "b=p"), identical), altered(oneRule("", "a=pp"), identical),
			"b 1/1>absent recording regression"},
		{"a renamed case", altered(oneRule("", "a=pf"), identical), altered(oneRule("", "b=pf"), identical), ""},
		{"against the latest iteration", oneRule("", "a/x/i2=f", "a/x/i10=p"), oneRule("", "a/x/i2=f", "a/x/i11=f"), "a 1/1>0/1 recording regression"},
		{"never backwards", oneRule("", "a/x/v2=p"), oneRule("", "a/x/v1=f", "a/x/v2=p"), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, c := range Diff(test.before, test.after).Changes {
				if c.Run != "" {
					c.Case = c.Run
				}
				got = append(got, fmt.Sprintf("%s %s>%s %s %s", c.Case, c.From, c.To, c.Cause, c.Effect))
			}
			if strings.Join(got, "; ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDiffSaysWhatARuleWasAndIs(t *testing.T) {
	before, after := oneRule("", "a=pp"), oneRule("", "a=pf")
	before.Rules[0].Uses = map[string]string{"vars.limit": "2", "let same": "1"}
	after.Rules[0].Uses = map[string]string{"vars.limit": "1", "let same": "1"}
	after.Rules[0].Hash, after.Rules[0].Severity = "2", rules.SeverityWarn
	d := Diff(before, after)
	if want := []RuleEdit{{"vars.limit", "2", "1"}, {"severity", "fail", "warn"}}; !slices.Equal(d.Rules[0].Edits, want) {
		t.Errorf("got %v, want %v", d.Rules[0].Edits, want)
	}
	if arm := d.Rules[0].Arms[0]; *arm.Before.PassRate != 1 || *arm.After.PassRate != 0.5 || len(d.Changes[0].Findings) != 1 || d.Outcome.Exit != Held {
		t.Errorf("got %+v", d)
	}
}

// randomCases returns specs for oneRule. The shape depends on the first seed, and the verdicts on the second.
func randomCases(shapeSeed, verdictSeed int, letters string) []string {
	shape, verdicts := rand.New(rand.NewSource(int64(shapeSeed))), rand.New(rand.NewSource(int64(verdictSeed)))
	var specs []string
	for c := range 1 + shape.Intn(4) {
		for _, labels := range []string{"with_skill/i1", "without_skill/i1", "with_skill/i2"} {
			spec := []byte(fmt.Sprintf("c%d/%s=", c, labels))
			for range 1 + shape.Intn(4) {
				spec = append(spec, letters[verdicts.Intn(len(letters))])
			}
			specs = append(specs, string(spec))
		}
	}
	return specs
}

func TestADiffWithItselfIsEmpty(t *testing.T) {
	for seed := range 200 {
		specs := randomCases(seed, seed, "ppfus")
		for _, take := range []string{"same", "other"} {
			after := oneRule(take, specs...)
			rand.New(rand.NewSource(int64(seed))).Shuffle(len(after.Runs), func(i, j int) { after.Runs[i], after.Runs[j] = after.Runs[j], after.Runs[i] })
			d := Diff(oneRule("same", specs...), after)
			text, err := json.Marshal(d)
			if err != nil || !strings.Contains(string(text), `"rules":[],"changes":[]`) || d.Outcome.Exit == Failed || d.Outcome.Exit == Incomplete {
				t.Fatalf("%v: %s, %v", specs, text, err)
			}
		}
	}
}

// Unknown is left out on purpose: unknown to fail is a regression, but fail to unknown is no fix.
func TestSwappingSidesSwapsRegressionsAndFixes(t *testing.T) {
	opposite := map[Effect]Effect{Regression: Fix, Fix: Regression, Neutral: Neutral}
	for seed := range 200 {
		for take, letters := range map[string]string{"same": "pfs", "other": "pf"} {
			a, b := oneRule("same", randomCases(seed, seed, letters)...), oneRule(take, randomCases(seed, seed+1000, letters)...)
			forth, back := Diff(a, b).Changes, Diff(b, a).Changes
			if !slices.EqualFunc(forth, back, func(x, y Change) bool {
				return x.Run == y.Run && x.Case == y.Case && x.From == y.To && x.To == y.From && x.Effect == opposite[y.Effect]
			}) {
				t.Fatalf("seed %d:\n%+v\n%+v", seed, forth, back)
			}
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	specs := make([]string, 5000)
	for i := range specs {
		specs[i] = fmt.Sprintf("c%d=ppfp", i)
	}
	before, after := oneRule("x", specs...), oneRule("y", specs...)
	for b.Loop() {
		Diff(before, after)
	}
}
