package engine

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// part is saved results and the file that they came from.
type part struct {
	path string
	*Results
}

// merge gives for the shards of a run the same results as the whole run would have.
func merge(parts []part) (*Results, error) {
	if len(parts) == 0 {
		return nil, errors.New("no results were named")
	}
	if err := checkShards(parts); err != nil {
		return nil, err
	}
	merged := *parts[0].Results
	merged.Shard, merged.Runs, merged.Problems, merged.PassedOver = archive.Shard{}, []Run{}, []transcripts.Problem{}, 0
	from := map[string]string{}
	for _, p := range parts {
		if difference := differ(parts[0].Results, p.Results); difference != "" {
			return nil, fmt.Errorf("%s and %s cannot be merged: %s; score both with one suite and the same flags", parts[0].path, p.path, difference)
		}
		for i := range p.Runs {
			id := p.Runs[i].ID
			if other, twice := from[id]; twice {
				return nil, fmt.Errorf("the run %s is in both %s and %s, and would count twice; merge only results of different runs", id, other, p.path)
			}
			from[id] = p.path
		}
		merged.Runs, merged.Problems = append(merged.Runs, p.Runs...), append(merged.Problems, p.Problems...)
		merged.PassedOver += p.PassedOver
		merged.Tools = lists.SortedSet(slices.Concat(merged.Tools, p.Tools))
	}
	slices.SortFunc(merged.Runs, func(a, b Run) int {
		return cmp.Or(a.Compare(b.Position), a.Index-b.Index, transcripts.CompareNames(a.ID, b.ID))
	})
	sortProblems(merged.Problems)
	return &merged, nil
}

func checkShards(parts []part) error {
	count, from := parts[0].Shard.Count, map[int]string{}
	for _, p := range parts {
		if p.Shard.Count != count {
			return fmt.Errorf("%s and %s were not split into the same number of shards; merge the shards of one run", parts[0].path, p.path)
		}
		if other, twice := from[p.Shard.Index]; twice && count > 0 {
			return fmt.Errorf("%s and %s are both shard %d/%d, so its runs would be duplicates; name each shard once", other, p.path, p.Shard.Index, count)
		}
		from[p.Shard.Index] = p.path
	}
	const mostNamed = 10
	var missing []string
	for index := 1; index <= count && len(missing) < mostNamed; index++ {
		if from[index] == "" {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("shard %s is missing, so the numbers would cover only part of the archive; name each shard's file with --results", strings.Join(missing, ", "))
	}
	return nil
}

// differ says how two results were scored differently, or returns "".
func differ(a, b *Results) string {
	for i := range min(len(a.Rules), len(b.Rules)) {
		if !reflect.DeepEqual(essence(a.Rules[i]), essence(b.Rules[i])) {
			return "they have different rules, starting with " + a.Rules[i].Name
		}
	}
	switch {
	case len(a.Rules) != len(b.Rules):
		return "they have different rules"
	case a.Skill != b.Skill || a.Arms != b.Arms:
		return "they name different skills or arms"
	case a.SkillHash != b.SkillHash:
		return "the files under skill_path differed"
	case a.Where != b.Where:
		return "they selected runs with different --where"
	case !reflect.DeepEqual(a.Cases, b.Cases):
		return "they have different cases"
	}
	return ""
}

// essence leaves out the wording of a rule, which its hash covers where it matters.
func essence(rule rules.Rule) rules.Rule {
	rule.Description, rule.When, rule.Check, rule.Uses, rule.LooksFor = "", "", "", nil, nil
	return rule
}
