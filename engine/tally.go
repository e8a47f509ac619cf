package engine

import "github.com/rescore/rescore/rules"

// Tally counts verdicts.
type Tally struct {
	Pass    int `json:"pass"`
	Fail    int `json:"fail"`
	Unknown int `json:"unknown"`
	Skip    int `json:"skip"`
}

// Add counts one verdict.
func (t *Tally) Add(status rules.Status) {
	switch status {
	case rules.Pass:
		t.Pass++
	case rules.Fail:
		t.Fail++
	case rules.Unknown:
		t.Unknown++
	case rules.Skip:
		t.Skip++
	}
}

// Decided counts the verdicts that a rate rests on.
func (t Tally) Decided() int { return t.Pass + t.Fail }

// Rate is pass / (pass + fail). There is none where nothing was decided.
func (t Tally) Rate() (float64, bool) {
	if t.Decided() == 0 {
		return 0, false
	}
	return float64(t.Pass) / float64(t.Decided()), true
}

// Scored counts a run's verdicts on the scored rules. Its rate is the run's score.
func (r *Results) Scored(run *Run) Tally {
	var tally Tally
	for rule, verdict := range run.EachVerdict() {
		if r.Rules[rule].Scored {
			tally.Add(verdict.Status)
		}
	}
	if len(run.Verdicts) < len(r.Rules) {
		tally.Skip = r.scoredRules - tally.Decided() - tally.Unknown
	}
	return tally
}

// PassRate is the mean over cases of the mean run score, so a case weighs the same however often it was repeated.
// There is none where nothing was decided. The tally counts the verdicts behind it.
func (r *Results) PassRate(runs []*Run) (rate float64, verdicts Tally, ok bool) {
	cases := 0
	for _, repeats := range GroupBy(runs, ByCase) {
		sum, scored := 0.0, 0
		for _, run := range repeats.Runs {
			tally := r.Scored(run)
			verdicts = Tally{verdicts.Pass + tally.Pass, verdicts.Fail + tally.Fail, verdicts.Unknown + tally.Unknown, verdicts.Skip + tally.Skip}
			if score, decided := tally.Rate(); decided {
				sum += score
				scored++
			}
		}
		if scored > 0 {
			rate += sum / float64(scored)
			cases++
		}
	}
	if cases == 0 {
		return 0, verdicts, false
	}
	return rate / float64(cases), verdicts, true
}

// All returns a pointer to each run.
func (r *Results) All() []*Run {
	runs := make([]*Run, len(r.Runs))
	for i := range r.Runs {
		runs[i] = &r.Runs[i]
	}
	return runs
}
