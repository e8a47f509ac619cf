package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// sheet is what a grading or a timing says about one run. Most files have one sheet, and a benchmark.json has many.
type sheet struct {
	file *file
	// raw is the sheet's JSON. Its line is 0 where the sheet is the whole file.
	raw  string
	line int
	keys keyLabels

	grades transcripts.Maybe[[]transcripts.Grade]
	spend  spend
	// leftOut is the key of another arm's verdicts that lie beside the run's own.
	leftOut string
	// evidenceHash is 0 until it is worked out, and must be cleared if the grades change.
	evidenceHash uint64
}

var (
	// listKeys lead to a list of verdicts.
	listKeys = []string{"expectations", "evaluations", "assertion_results", "assertions", "results", "grades", "checks", "criteria"}
	// wrapperKeys hold runs or verdicts, and say nothing of them.
	wrapperKeys = slices.Concat(listKeys, gradingWords, []string{"runs", "evals", "cases", "tests", "result", "configurations", "configs", "per_eval", "assertion", "details"})
	// asideKeys hold lists that look like verdicts and are not the run's grades.
	asideKeys = []string{"claims", "eval_feedback", "user_notes_summary", "summary", "run_summary", "metadata"}
)

// gradingsIn finds the lists of texts with verdicts in a file. If its name announces a grading, any such list will do.
func gradingsIn(v jsonindex.Value, announced bool) []*sheet {
	search := gradingSearch{announced: announced}
	search.in(v, keyLabels{}, 0)
	return search.found
}

// maxNesting is how deep in a file gradings and timings are sought.
const maxNesting = 6

type gradingSearch struct {
	announced bool
	found     []*sheet
}

func (s *gradingSearch) in(v jsonindex.Value, keys keyLabels, depth int) {
	switch {
	case depth > maxNesting:
	case v.IsArray() && s.isList(v, ""):
		s.add(v, v, keys)
	case v.IsArray():
		for item := range v.Items() {
			s.in(item, keys.withItem(item), depth+1)
		}
	case v.IsObject():
		keys = keys.with(v)
		first := len(s.found)
		for _, key := range listKeys {
			if list := v.Get(key); s.isList(list, key) {
				before := len(s.found)
				s.add(v, list, keys)
				// A second list is another section of the grading, unless it is the first again in a viewer's format.
				if before > first && (len(s.found) != first+2 || s.found[first].repeats(s.found[before])) {
					s.found = s.found[:before]
				}
			}
		}
		if len(s.found) == first+1 {
			s.addFurtherLists(v, s.found[first])
		}
		if len(s.found) > first {
			return
		}
		for key, member := range v.Members() {
			if (member.IsObject() || member.IsArray()) && !slices.Contains(asideKeys, key) {
				s.in(member, keys.under(key), depth+1)
			}
		}
	}
}

// addFurtherLists adds to a run's sheet the lists beside its own, under keys such as "negative_expectations".
// A list such as "failed_expectations" only repeats some of its texts.
func (s *gradingSearch) addFurtherLists(owner jsonindex.Value, to *sheet) {
	for key, list := range owner.Members() {
		if !list.IsArray() && !list.IsObject() || slices.Contains(listKeys, key) {
			continue
		}
		if parseName(key, wrapperKeys).arm != "" {
			if len(gradingsIn(list, s.announced)) > 0 {
				to.leftOut = key
			}
			continue
		}
		if !list.IsArray() || !hasWord(key, "expectations", "assertions", "checks", "criteria") || !s.isList(list, key) {
			continue
		}
		for entry := range list.Items() {
			grade := gradeOf(entry)
			if !slices.ContainsFunc(to.grades.Value, func(own transcripts.Grade) bool { return own.Text == grade.Text }) {
				to.grades.Value = append(to.grades.Value, grade)
			}
		}
	}
}

// isList reports a list of texts with verdicts, or an object that maps texts to verdicts.
func (s *gradingSearch) isList(list jsonindex.Value, key string) bool {
	sureKey := key == "expectations" || key == "assertions" || key == "assertion_results"
	for text, entry := range list.Members() {
		_, decided := verdictOf(entry)
		isRunOrTotal := isArmName(text) || isEvalName(text) || holdsList(entry) || !entry.IsObject() && slices.Contains(verdictKeys, text)
		return decided && !isRunOrTotal && (sureKey || s.announced && key != "")
	}
	for entry := range list.Items() {
		if holdsList(entry) {
			return false
		}
		_, decided := verdictOf(entry)
		hasText := entry.Any(sureTextKeys...).IsString() || (sureKey || s.announced) && textOf(entry).Exists()
		if hasText && (decided || len(armVerdicts(entry)) > 0) {
			return true
		}
	}
	return false
}

// holdsList reports an entry that is a run or a group of verdicts, whose own verdict only sums those up.
func holdsList(entry jsonindex.Value) bool {
	for key, member := range entry.Members() {
		first := member.First()
		_, decided := verdictOf(first)
		if first.IsObject() && (slices.Contains(listKeys, key) || decided && first.Any(sureTextKeys...).IsString()) || member.IsObject() && isArmName(key) && holdsList(member) {
			return true
		}
	}
	return false
}

// add makes sheets of a list. There are several where its entries name their runs, or have a verdict for each arm.
func (s *gradingSearch) add(owner, list jsonindex.Value, keys keyLabels) {
	first := len(s.found)
	put := func(keys keyLabels, grade transcripts.Grade) {
		at := slices.IndexFunc(s.found[first:], func(other *sheet) bool { return other.keys == keys })
		if at < 0 {
			at = len(s.found) - first
			s.found = append(s.found, &sheet{raw: owner.Raw(), line: owner.Line(), keys: keys, spend: spendBeside(owner)})
			if at == 0 {
				s.found[first].grades.Value = make([]transcripts.Grade, 0, list.Len())
			}
		}
		s.found[first+at].grades = transcripts.Known(append(s.found[first+at].grades.Value, grade))
	}
	for text, entry := range list.Members() {
		grade := gradeOf(entry)
		grade.Text = cmp.Or(entry.Any(sureTextKeys...).Text(), text)
		put(keys, grade)
	}
	namesRuns := list.First().Any("eval_id", "eval_name").Exists() || isArmName(list.First().Any(armKeys...).Text())
	for entry := range list.Items() {
		grade, own := gradeOf(entry), keys
		if namesRuns {
			own = keys.with(entry)
		}
		var byArm []string
		if grade.Passed == nil {
			byArm = armVerdicts(entry)
		}
		for _, key := range byArm {
			ofArm := gradeOf(entry.Get(key))
			ofArm.Text, own.arm = grade.Text, parseName(key, verdictKeys).arm
			put(own, ofArm)
		}
		if len(byArm) == 0 {
			put(own, grade)
		}
	}
}

// undecidedSheet reads a grading in which no verdict was found. Its list, if it has one, is still to be decided.
func undecidedSheet(grading jsonindex.Value) *sheet {
	s := &sheet{keys: keyLabels{}.with(grading), spend: spendBeside(grading)}
	if list := grading.Any(listKeys...).Or(grading); list.IsArray() && (!list.First().IsObject() || list.First().Any(textKeys...).Exists()) {
		s.grades.Known = true
		for entry := range list.Items() {
			s.grades.Value = append(s.grades.Value, gradeOf(entry))
		}
	}
	return s
}

// fingerprint is equal for sheets with the same texts and verdicts.
func (s *sheet) fingerprint() string {
	var digest jsonindex.Digest
	for _, grade := range s.grades.Value {
		digest.AddText(strings.TrimSpace(grade.Text))
		if grade.Passed != nil {
			digest.AddText(strconv.FormatBool(*grade.Passed))
		}
	}
	return digest.Sum()
}

// repeats reports whether another sheet adds no verdict to this one's, however it words them.
func (s *sheet) repeats(other *sheet) bool {
	return slices.EqualFunc(s.grades.Value, other.grades.Value, sameVerdict) ||
		!slices.ContainsFunc(other.grades.Value, func(grade transcripts.Grade) bool {
			return grade.Passed != nil && !slices.ContainsFunc(s.grades.Value, func(own transcripts.Grade) bool {
				return own.Text == grade.Text && sameVerdict(own, grade)
			})
		})
}
