package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
}

// keyLabels is what the keys around a list of verdicts say about its run.
type keyLabels struct {
	id, name, arm, repeat, variant string
	// other is the innermost key that is no usual word. It may name the case or the arm.
	other string
	// guessed is set where the case is only the id or the name of an item, which may as well be a section of one grading.
	guessed bool
}

var (
	// listKeys lead to a list of verdicts.
	listKeys = []string{"expectations", "evaluations", "assertion_results", "assertions", "results", "grades", "checks", "criteria"}
	// The first few of textKeys are sure enough to mark a grading whatever the file is called.
	textKeys     = []string{"text", "expectation", "assertion", "criterion", "description", "name", "check", "requirement", "title", "label", "question", "assertion_text", "expectation_text", "断言", "描述", "id"}
	sureTextKeys = textKeys[:4]
	// idKeys stand for the text where a grader only numbered its verdicts.
	idKeys       = []string{"assertion_id", "expectation_id", "criterion_id", "check_id", "index"}
	verdictKeys  = []string{"passed", "pass", "met", "verdict", "result", "status", "satisfied", "success", "ok", "grade", "outcome", "correct", "通过", "结果"}
	evidenceKeys = []string{"evidence", "reason", "reasoning", "explanation", "rationale", "justification", "details", "detail", "notes", "comment", "证据", "理由"}
	armKeys      = []string{"configuration", "config", "arm", "variant", "run_type", "condition", "mode"}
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

// armVerdicts returns the keys of an entry that hold an arm's verdict, such as "with_skill" or "baseline_passed".
func armVerdicts(entry jsonindex.Value) (keys []string) {
	for key, member := range entry.Members() {
		if _, decided := verdictOf(member); decided {
			if name := parseName(key, verdictKeys); name.arm != "" && name.rest == "" {
				keys = append(keys, key)
			}
		}
	}
	return keys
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

func gradeOf(entry jsonindex.Value) transcripts.Grade {
	grade := transcripts.Grade{Text: textOf(entry).Or(entry).Label(), Evidence: memberLike(entry, evidenceKeys).Text()}
	if passed, decided := verdictOf(entry); decided {
		grade.Passed = &passed
	}
	return grade
}

func textOf(entry jsonindex.Value) jsonindex.Value {
	if text := memberLike(entry, textKeys); text.Exists() {
		return text
	}
	return memberLike(entry, idKeys)
}

// memberLike returns the member with one of these keys, which may also be spelt as in "Passed" or "isPassed".
func memberLike(entry jsonindex.Value, keys []string) jsonindex.Value {
	found := entry.Any(keys...)
	if found.Exists() {
		return found
	}
	plain := func(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "") }
	for key, member := range entry.Members() {
		own := plain(key)
		if slices.ContainsFunc(keys, func(usual string) bool { return strings.TrimPrefix(own, "is") == plain(usual) }) {
			return member
		}
	}
	return found
}

// verdictOf reads the verdict of an entry, or one that stands alone. Half marks and the like are undecided.
func verdictOf(entry jsonindex.Value) (passed, decided bool) {
	verdict := entry
	if entry.IsObject() {
		verdict = memberLike(entry, verdictKeys)
	}
	if verdict.IsTrue() || verdict.IsFalse() {
		return verdict.IsTrue(), true
	}
	label := strings.ToLower(verdict.Label())
	for _, beforeReason := range []string{" - ", " — ", ":", "：", " (", "（"} {
		label, _, _ = strings.Cut(label, beforeReason)
	}
	word := strings.TrimFunc(label, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch cmp.Or(word, strings.TrimRight(label, "\ufe0f ")) { // A mark may be followed by the selector that makes it an emoji.
	case "true", "pass", "passed", "yes", "met", "通过", "✅", "✓", "✔":
		return true, true
	case "false", "fail", "failed", "no", "not met", "not_met", "unmet", "不通过", "未通过", "失败", "❌", "✗", "✘":
		return false, true
	case "1", "0": // Beside a total, this is a count.
		return word == "1", entry.Any("passed", "pass").Exists() && !entry.Any("total", "failed").Exists()
	}
	return false, false
}

// with adds the labels that an object's own keys give.
func (k keyLabels) with(v jsonindex.Value) keyLabels {
	for key, member := range v.Members() {
		if member.IsObject() || member.IsArray() || !member.IsSet() {
			continue
		}
		switch label := member.Label(); key {
		case "eval_id", "evalId", "case_id", "caseId", "eval", "case", "test_case", "scenario":
			k = k.withCase(label)
		case "eval_name", "evalName", "case_name", "caseName":
			k.name = label
		case "run_number", "runNumber", "run", "trial", "repeat", "rep", "attempt", "run_id":
			k = k.withRun(label, key != "run_id")
		case "model":
			k.variant = label
		case "iteration":
			k.variant = cmp.Or(k.variant, "iteration-"+strings.TrimPrefix(label, "iteration-"))
		case "with_skill", "withSkill":
			if isFlag := len(armVerdicts(v)) == 1; isFlag && member.IsTrue() {
				k.arm = cmp.Or(k.arm, "with_skill")
			} else if isFlag && member.IsFalse() {
				k.arm = cmp.Or(k.arm, "without_skill")
			}
		case "group", "setting", "setup", "type":
			if k.arm == "" && isArmName(label) {
				k.arm = label
			}
		default:
			if member.IsString() && slices.Contains(armKeys, key) && !isArmName(k.arm) {
				k.arm = label
			}
		}
	}
	return k
}

func (k keyLabels) withCase(label string) keyLabels {
	id, name := splitEvalName(label)
	if number := numbered(label, ""); number != "" {
		id, name = number, ""
	}
	k.id, k.name = cmp.Or(id, k.id), cmp.Or(name, k.name)
	return k
}

// withRun reads a run's number, or a name such as "eval-1-with_skill".
func (k keyLabels) withRun(label string, mayBeNumber bool) keyLabels {
	if number := numbered(label, ""); number != "" && mayBeNumber {
		k.repeat = number
	} else if n := parseName(strings.ReplaceAll(label, "/", "-"), nil); n.arm != "" || n.repeat != "" {
		k.arm, k.repeat = cmp.Or(k.arm, n.arm), cmp.Or(k.repeat, n.repeat)
		if k.id+k.name == "" {
			k = k.withCase(n.rest)
		}
	}
	return k
}

// withItem adds the labels that only an item of a list can have. At the top of a file, these keys mean other things.
func (k keyLabels) withItem(item jsonindex.Value) keyLabels {
	if version := item.Get("version"); version.IsString() {
		k.arm = cmp.Or(k.arm, version.Text())
	}
	if own := k.with(item); own.id+own.name != "" {
		return k
	}
	id, name := item.Any("id", "task_id", "test_id"), item.Any("name", "test_name")
	if !id.Exists() && !name.Exists() {
		name = item.Any("task", "test")
	}
	for _, label := range []string{id.Label(), name.Label()} {
		if k.arm == "" && parseName(label, nil).arm != "" {
			k = k.withRun(label, false)
		} else if label != "" {
			k = k.withCase(label)
			k.guessed = !isEvalName(label)
		}
	}
	return k
}

// under adds the label that a member's key gives.
func (k keyLabels) under(key string) keyLabels {
	switch n := parseName(key, wrapperKeys); {
	case n.arm != "" || n.repeat != "":
		k.arm, k.repeat = cmp.Or(n.arm, k.arm), cmp.Or(n.repeat, k.repeat)
		if n.rest != "" {
			k = k.withCase(n.rest)
		}
	case isEvalName(key):
		k = k.withCase(key)
	case isIteration(key):
		k.variant = key
	case n.rest != "" && !isOneOf(key, wrapperKeys):
		if k.other != "" && k.id+k.name == "" {
			k = k.withCase(k.other)
			k.guessed = true
		}
		k.other = key
	}
	return k
}

// caseLabel returns the name of the case, else one made from its id, else "".
func (k keyLabels) caseLabel() string {
	if k.name == "" && k.id != "" {
		return "eval-" + k.id
	}
	return k.name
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
