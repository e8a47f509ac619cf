// Package sheets reads what gradings and timings say about runs, in the many shapes that graders give them.
//
// Start with [Gradings] and [Timings]. Each gives a [Sheet] for every run that a file is about.
package sheets

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// Sheet is what a grading or a timing says about one run. Most files have one sheet, and a benchmark.json has many.
type Sheet struct {
	// Raw is the sheet's JSON. Its Line is 0 where the sheet is the whole file.
	Raw  string
	Line int
	Keys Keys

	Grades transcripts.Maybe[[]transcripts.Grade]
	// IsByID is set where the texts of the grades may be only the ids of expectations.
	IsByID bool
	// IsSection is set for a list that continues the sheet before it with other texts.
	IsSection bool
	Spend     Spend
	// LeftOut is the key of another arm's verdicts that lie beside the run's own.
	LeftOut string
}

func (s *Sheet) add(grades ...transcripts.Grade) {
	s.Grades = transcripts.Known(append(s.Grades.Value, grades...))
}

func (s *Sheet) hasText(grade transcripts.Grade) bool {
	return slices.ContainsFunc(s.Grades.Value, func(own transcripts.Grade) bool { return own.Text == grade.Text })
}

// IsDecided reports a sheet that says pass or fail of some expectation.
func (s *Sheet) IsDecided() bool {
	return slices.ContainsFunc(s.Grades.Value, func(grade transcripts.Grade) bool { return grade.Passed != nil })
}

// Whole makes one sheet of the sections of a grading.
func Whole(grading jsonindex.Value, sections []*Sheet) *Sheet {
	whole := sections[0]
	for _, section := range sections[1:] {
		whole.add(section.Grades.Value...)
	}
	whole.Keys, whole.Spend = Keys{}.with(grading), spendBeside(grading)
	return whole
}

// Fingerprint is equal for sheets with the same texts and verdicts.
func (s *Sheet) Fingerprint() string {
	var digest jsonindex.Digest
	for _, grade := range s.Grades.Value {
		digest.AddText(strings.TrimSpace(grade.Text))
		if grade.Passed != nil {
			digest.AddText(strconv.FormatBool(*grade.Passed))
		}
	}
	return digest.Sum()
}

// EvidenceHash is equal for sheets with the same evidence.
func (s *Sheet) EvidenceHash() (hash uint64) {
	for _, grade := range s.Grades.Value {
		hash = 31*hash + xxhash.Sum64String(strings.TrimSpace(grade.Evidence))
	}
	return hash
}

// Equals reports the same texts, verdicts and evidence.
func (s *Sheet) Equals(other *Sheet) bool {
	return slices.EqualFunc(s.Grades.Value, other.Grades.Value, func(a, b transcripts.Grade) bool {
		return sameVerdict(a, b) && strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text) && strings.TrimSpace(a.Evidence) == strings.TrimSpace(b.Evidence)
	})
}

// Repeats reports whether another sheet adds no verdict to this one's, however it words them.
func (s *Sheet) Repeats(other *Sheet) bool {
	isNew := func(grade transcripts.Grade) bool {
		isOwn := func(own transcripts.Grade) bool { return own.Text == grade.Text && sameVerdict(own, grade) }
		return grade.Passed != nil && !slices.ContainsFunc(s.Grades.Value, isOwn)
	}
	return slices.EqualFunc(s.Grades.Value, other.Grades.Value, sameVerdict) || !slices.ContainsFunc(other.Grades.Value, isNew)
}

// SharedTexts counts the expectations that two sheets both grade. The runs of one case have many.
func (s *Sheet) SharedTexts(other *Sheet) int {
	texts := lists.Set(s.Grades.Value, func(grade transcripts.Grade) string { return grade.Text })
	return len(lists.Where(other.Grades.Value, func(grade transcripts.Grade) bool { return texts[grade.Text] }))
}

// HasEvidence reports a grade whose evidence is at least so many bytes long.
func (s *Sheet) HasEvidence(length int) bool {
	return slices.ContainsFunc(s.Grades.Value, func(grade transcripts.Grade) bool { return len(grade.Evidence) >= length })
}

func sameVerdict(a, b transcripts.Grade) bool {
	return (a.Passed == nil) == (b.Passed == nil) && (a.Passed == nil || *a.Passed == *b.Passed)
}

// Variation says which labels differ between the sheets of a file.
type Variation struct {
	// Several is set where the file has more than one sheet.
	Several                                bool
	Cases, Arms, Repeats, Variants, Others bool
	// Texts is set where two sheets grade the same text, so that they cannot be sections of one grading.
	Texts bool
}

// VariationOf compares the sheets of one file.
func VariationOf(all []*Sheet) (v Variation) {
	if len(all) < 2 {
		return v
	}
	first, texts := all[0].Keys, map[string]bool{}
	for _, s := range all {
		v.Several, v.Cases = true, v.Cases || s.Keys.ID != first.ID || s.Keys.Name != first.Name
		v.Arms, v.Repeats = v.Arms || s.Keys.Arm != first.Arm, v.Repeats || s.Keys.Repeat != first.Repeat
		v.Variants, v.Others = v.Variants || s.Keys.Variant != first.Variant, v.Others || s.Keys.Other != first.Other
		if grades := s.Grades.Value; len(grades) > 0 {
			v.Texts, texts[grades[0].Text] = v.Texts || texts[grades[0].Text], true
		}
	}
	return v
}
