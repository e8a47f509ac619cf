package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

var (
	// listKeys lead to a list of verdicts.
	listKeys = []string{"expectations", "evaluations", "assertion_results", "assertions", "results", "grades", "checks", "criteria"}
	// wrapperKeys hold runs or verdicts, and say nothing of them.
	wrapperKeys = slices.Concat(listKeys, names.GradingWords, []string{"runs", "evals", "cases", "tests", "result", "configurations", "configs", "per_eval", "assertion", "details"})
	// totalWords mark the verdict on a whole run.
	totalWords = slices.Concat(verdictKeys, []string{"overall", "total", "totals", "summary", "final", "all"})
	// asideKeys hold lists that look like verdicts and are not the run's grades.
	asideKeys = []string{"claims", "eval_feedback", "user_notes_summary", "summary", "run_summary", "metadata"}
)

// Expectation is how surely the name of a file says that it holds verdicts.
type Expectation int

// The surer the name, the less usual a list may be and still count.
const (
	Unexpected Expectation = iota
	Suggested
	Announced
)

// Gradings finds the lists of texts with verdicts in a file.
func Gradings(v jsonindex.Value, expected Expectation) []*Sheet {
	return gradingSearch{isLenient: expected > Unexpected, texts: TextsByID(v)}.in(v, Keys{}, 0, expected == Announced)
}

// maxNesting is how deep in a file gradings and timings are sought.
const maxNesting = 6

type gradingSearch struct {
	isLenient bool
	// texts are the expectations that the file lists, by their ids.
	texts map[string]string
}

// in searches a value. InGrades is set where the file's name or a key above the value says that it holds grades.
func (s gradingSearch) in(v jsonindex.Value, keys Keys, depth int, inGrades bool) (found []*Sheet) {
	if depth > maxNesting {
		return nil
	}
	if v.IsArray() && s.isList(v, "") {
		return s.sheetsOf(v, v, keys)
	}
	keys = keys.with(v)
	if found = s.ownLists(v, keys); len(found) > 0 {
		return found
	}
	for item := range v.Items() {
		found = append(found, s.in(item, keys.withItem(item), depth+1, inGrades)...)
	}
	for key, member := range v.Members() {
		if mayHoldRuns(key, member) {
			found = append(found, s.in(member, keys.under(key), depth+1, inGrades || names.SaysGrades(key))...)
		}
	}
	if len(found) == 0 && inGrades {
		return s.keyedByID(v, keys)
	}
	return found
}

// ownLists reads the lists that an object has under the usual keys. Each after the first is a section with a sheet of
// its own, unless it is an earlier one in a viewer's words.
func (s gradingSearch) ownLists(v jsonindex.Value, keys Keys) (found []*Sheet) {
	for _, key := range listKeys {
		list := v.Get(key)
		if !s.isList(list, key) {
			continue
		}
		switch more := s.sheetsOf(v, list, keys); {
		case len(more) > 1 && len(found) == 0:
			return more
		case len(more) == 1 && !slices.ContainsFunc(found, func(earlier *Sheet) bool { return earlier.Repeats(more[0]) }):
			more[0].IsSection = len(found) > 0 && found[0].SharedTexts(more[0]) == 0
			found = append(found, more[0])
		}
	}
	if len(found) > 0 {
		s.addFurtherLists(v, found)
	}
	return found
}

func mayHoldRuns(key string, member jsonindex.Value) bool {
	isNested := member.IsObject() || member.IsArray()
	return isNested && !slices.Contains(asideKeys, key)
}

// keyedByID reads an object such as {"a1": {"pass": true}, "a2": "FAIL"}.
func (s gradingSearch) keyedByID(v jsonindex.Value, keys Keys) []*Sheet {
	sheet := &Sheet{Raw: v.Raw(), Line: v.Line(), Keys: keys, Spend: spendBeside(v), IsByID: true}
	for id, entry := range v.Members() {
		if isListed := s.texts[id] != "" && !entry.IsArray(); isListed || isVerdictByID(id, entry) {
			sheet.add(s.gradeByID(id, entry))
		}
	}
	if !sheet.IsDecided() {
		return nil
	}
	return []*Sheet{sheet}
}

// isVerdictByID rules out runs and totals. A bare true under a key such as "too_long" may be bad news, so it needs a number.
func isVerdictByID(id string, entry jsonindex.Value) bool {
	if n := names.Parse(id); n.Arm != "" || n.Repeat != "" || names.IsEval(id) || names.HasWord(id, totalWords...) {
		return false
	}
	if entry.IsObject() {
		return memberLike(entry, verdictKeys).IsSet() && !entry.Any("total", "failed", "pass_rate").Exists()
	}
	_, decided := verdictOf(entry)
	isNumbered := strings.ContainsAny(id, "0123456789")
	if decided {
		return isNumbered || entry.IsString()
	}
	return isNumbered && entry.IsString() && len(entry.Text()) <= len("not applicable") // It is a word such as "partial".
}

func (s gradingSearch) gradeByID(id string, entry jsonindex.Value) transcripts.Grade {
	grade := gradeOf(entry)
	grade.Text = cmp.Or(entry.Any(sureTextKeys...).Text(), s.texts[id], id)
	return grade
}

// TextsByID returns the texts of the expectations that a grading or the metadata of a case lists with ids.
func TextsByID(v jsonindex.Value) map[string]string {
	texts := map[string]string{}
	for entry := range v.Any("assertions", "expectations").Items() {
		if id := entry.Get("id").Label(); id != "" && textOf(entry).Text() != id {
			texts[id] = textOf(entry).Text()
		}
	}
	return texts
}

// addFurtherLists adds to a run's sections the lists beside them, under keys such as "negative_expectations".
// One such as "failed_expectations" only repeats some of their texts.
func (s gradingSearch) addFurtherLists(owner jsonindex.Value, sections []*Sheet) {
	for key, list := range owner.Members() {
		switch {
		case slices.Contains(listKeys, key) || !mayHoldRuns(key, list):
		case names.Parse(key, wrapperKeys...).Arm != "":
			if len(Gradings(list, Suggested)) > 0 {
				sections[0].LeftOut = key
			}
		case names.HasWord(key, "expectations", "assertions", "checks", "criteria") && s.isList(list, key):
			for entry := range list.Items() {
				grade := gradeOf(entry)
				if !slices.ContainsFunc(sections, func(own *Sheet) bool { return own.hasText(grade) }) {
					sections[0].add(grade)
				}
			}
		}
	}
}

// isList reports a list of texts with verdicts, or an object that maps texts to verdicts.
func (s gradingSearch) isList(list jsonindex.Value, key string) bool {
	sureKey := key == "expectations" || key == "assertions" || key == "assertion_results"
	for text, entry := range list.Members() {
		_, decided := verdictOf(entry)
		isRun := names.IsArm(text) || names.IsEval(text) || holdsList(entry)
		isTotal := !entry.IsObject() && slices.Contains(verdictKeys, text)
		isExpected := sureKey || s.isLenient && key != ""
		isByArm := sureKey && len(armVerdicts(entry)) > 0
		return (decided || isByArm) && !isRun && !isTotal && isExpected
	}
	for entry := range list.Items() {
		if holdsList(entry) {
			return false
		}
		_, decided := verdictOf(entry)
		hasText := entry.Any(sureTextKeys...).IsString() || (sureKey || s.isLenient) && textOf(entry).Exists()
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
		isList := first.IsObject() && (slices.Contains(listKeys, key) || decided && first.Any(sureTextKeys...).IsString())
		if isList || names.IsArm(key) && holdsList(member) {
			return true
		}
	}
	return false
}

// sheetsOf makes sheets of a list. There are several where its entries name their runs, or have a verdict for each arm.
func (s gradingSearch) sheetsOf(owner, list jsonindex.Value, keys Keys) (found []*Sheet) {
	put := func(keys Keys, grade transcripts.Grade) {
		at := slices.IndexFunc(found, func(other *Sheet) bool { return other.Keys == keys })
		if at < 0 {
			at = len(found)
			found = append(found, &Sheet{Raw: owner.Raw(), Line: owner.Line(), Keys: keys, Spend: spendBeside(owner), IsByID: list.IsObject()})
		}
		found[at].add(grade)
	}
	putForEachArm := func(keys Keys, entry jsonindex.Value, grade transcripts.Grade) {
		if grade.Passed != nil || len(armVerdicts(entry)) == 0 {
			put(keys, grade)
			return
		}
		for _, key := range armVerdicts(entry) {
			ofArm := gradeOf(entry.Get(key))
			ofArm.Text, keys.Arm = grade.Text, names.Parse(key, verdictKeys...).Arm
			put(keys, ofArm)
		}
	}
	for id, entry := range list.Members() {
		putForEachArm(keys, entry, s.gradeByID(id, entry))
	}
	namesRuns := list.First().Any("eval_id", "eval_name").Exists() || names.IsArm(list.First().Any(armKeys...).Text())
	for entry := range list.Items() {
		if namesRuns {
			putForEachArm(keys.with(entry), entry, gradeOf(entry))
		} else {
			putForEachArm(keys, entry, gradeOf(entry))
		}
	}
	return found
}

// Undecided reads a grading in which no verdict was found. Its list, if it has one, is still to be decided.
func Undecided(grading jsonindex.Value) *Sheet {
	s := &Sheet{Keys: Keys{}.with(grading), Spend: spendBeside(grading)}
	list := grading.Any(listKeys...).Or(grading)
	if hasTexts := !list.First().IsObject() || list.First().Any(textKeys...).Exists(); list.IsArray() && hasTexts {
		s.Grades.Known = true
		for entry := range list.Items() {
			s.add(gradeOf(entry))
		}
	}
	return s
}
