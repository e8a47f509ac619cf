package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules"
)

const saveAgain = "write it again with `rescore check --save`"

// conflictMarker finds the first line of a conflict that a merge left. No line of valid JSON starts so.
var conflictMarker = lazy.Regexp(`(?m)^<{7}`)

// Load reads saved results, and merges them if there are several. A sharded run needs all its shards.
// Every run gets a verdict for every rule, also where the file left some out.
func Load(paths ...string) (*Results, error) { return load(paths, false) }

// LoadSparse is like [Load], but does not fill in the verdicts that a file left out. See [Options.Sparse].
func LoadSparse(paths ...string) (*Results, error) { return load(paths, true) }

func load(paths []string, sparse bool) (*Results, error) {
	parts := make([]part, len(paths))
	for i, path := range paths {
		results, err := loadFile(path)
		if err != nil {
			return nil, err
		}
		parts[i] = part{path, results}
	}
	merged, err := merge(parts)
	if err != nil {
		return nil, err
	}
	merged.Sparse = sparse
	return merged.settle(), nil
}

func loadFile(path string) (*Results, error) {
	data, err := textfile.ReadBytes(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read results: %w", err)
	}
	// A later version may have changed any other key, so the version is read on its own.
	if version := gjson.GetBytes(data, "version"); version.Type == gjson.Number && version.Num > formatVersion {
		return nil, fmt.Errorf("%s holds results of version %s, and this rescore reads up to version %d; upgrade rescore", path, version.Raw, formatVersion)
	}
	var file struct {
		Results
		Rules []savedRule `json:"rules"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		if at := conflictMarker().FindIndex(data); at != nil {
			return nil, fmt.Errorf("%s:%d: these results hold an unresolved merge conflict; keep one side of the file, or %s", path, lineAt(data, at[0]), saveAgain)
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := lineAt(data, int(max(syntax.Offset-1, 0)))
			return nil, fmt.Errorf("%s:%d: these results are not valid JSON (%w); %s", path, line, err, saveAgain)
		}
		return nil, fmt.Errorf("%s does not hold rescore's results; %s", path, saveAgain)
	}
	if file.Version < 1 || file.Rules == nil || file.Runs == nil {
		return nil, fmt.Errorf("%s does not hold rescore's results: it needs a version, rules and runs; %s", path, saveAgain)
	}
	results := file.Results
	results.Rules = lists.Map(file.Rules, func(rule savedRule) rules.Rule { return rules.Rule(rule) })
	if err := results.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w; %s", path, err, saveAgain)
	}
	return &results, nil
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// savedRule has a suite's defaults for the keys that a file leaves out. A min_pass_rate of 0 would excuse every failure.
type savedRule rules.Rule

func (s *savedRule) UnmarshalJSON(data []byte) error {
	*s = savedRule{Each: rules.EachRun, Scored: true, MinPassRate: 1}
	err := json.Unmarshal(data, (*rules.Rule)(s))
	for key := range s.Uses { // which is all that earlier releases saved of this
		s.ByCase = s.ByCase || strings.HasPrefix(key, "in case ")
	}
	return err
}

func isValid(status rules.Status) bool { return rules.Worst(status, rules.Skip) == status }

// validate checks what the analyses rely on, since a committed file can be edited or merged by hand.
func (r *Results) validate() error {
	indexOf, required := make(map[string]int, len(r.Rules)), []int{}
	for i, rule := range r.Rules {
		if indexOf[rule.Name] = i; !r.Sparse || !IsLimited(&rule) {
			required = append(required, i)
		}
		if rule.Severity != rules.SeverityFail && rule.Severity != rules.SeverityWarn {
			return fmt.Errorf("the rule %s has the severity %q", rule.Name, rule.Severity)
		}
		if rule.MinPassRate < 0 || rule.MinPassRate > 1 {
			return fmt.Errorf("the rule %s has the min_pass_rate %g", rule.Name, rule.MinPassRate)
		}
	}
	if shard := r.Shard; shard.Count != 0 && (shard.Index < 1 || shard.Index > shard.Count) {
		return fmt.Errorf("there is no shard %d/%d", shard.Index, shard.Count)
	}
	for i := range r.Runs {
		if err := r.indexVerdicts(&r.Runs[i], indexOf, required); err != nil {
			return fmt.Errorf("the run %s has %w", r.Runs[i].ID, err)
		}
	}
	return nil
}

// indexVerdicts finds the rule of each verdict of a run, or says what it has that is wrong. The required rules are never left out.
func (r *Results) indexVerdicts(run *Run, indexOf map[string]int, required []int) error {
	if !isValid(run.Status) {
		return fmt.Errorf("the status %q", run.Status)
	}
	run.ruleIndexes = make([]int, len(run.Verdicts))
	for i, verdict := range run.Verdicts {
		index, known := indexOf[verdict.Rule]
		if !known || i > 0 && index <= run.ruleIndexes[i-1] {
			return fmt.Errorf("a verdict for %s that does not follow the list of rules", verdict.Rule)
		}
		run.ruleIndexes[i] = index
		if !isValid(verdict.Status) {
			return fmt.Errorf("no valid verdict for the rule %s", verdict.Rule)
		}
	}
	for _, rule := range required {
		if run.Verdict(rule) == &leftOut {
			return fmt.Errorf("no verdict for the rule %s", r.Rules[rule].Name)
		}
	}
	return nil
}
