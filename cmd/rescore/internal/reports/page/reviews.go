package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

// reviews are what a run's listing says of feedback.
type reviews struct {
	// Blank identifies the run. The scripts add the reviewer's words to it.
	Blank transcripts.Review `json:"blank"`
	// Loaded came with the archive, or from --feedback. So did Outdated, which is about another recording of the run.
	Loaded   *loadedReview `json:"loaded,omitempty"`
	Outdated *loadedReview `json:"outdated,omitempty"`
}

// loadedReview has null for the feedback of a withdrawal, as the notes in a browser do.
type loadedReview struct {
	RunID    string  `json:"run_id"`
	Feedback *string `json:"feedback"`
	transcripts.Review
}

func asLoaded(review transcripts.Review) *loadedReview {
	loaded := &loadedReview{RunID: review.RunID, Review: review}
	if !review.Withdrawn {
		loaded.Feedback = &review.Feedback
	}
	return loaded
}

// reviewsOf returns those of each run of the results, and then the loaded entries that are about none of them.
func (p *Page) reviewsOf(results *engine.Results) (map[*engine.Run]reviews, []*loadedReview) {
	masker := secrets.For(nil, p.revealSecrets)
	masked := func(review transcripts.Review) transcripts.Review {
		review.RunID, review.ID, review.Run = masker.MaskName(review.RunID), masker.MaskName(review.ID), masker.MaskName(review.Run)
		return review
	}
	all, loaded, byRun := lists.Map(results.Reviews, masked), map[string]transcripts.Review{}, map[*engine.Run]reviews{}
	for _, review := range all {
		loaded[review.Run] = review
	}
	for _, run := range results.All() {
		blank, isRecorded := p.blanks[run.ID]
		if !isRecorded {
			blank = savedReview(run)
		}
		r, review := reviews{Blank: masked(blank)}, loaded[run.ID]
		switch {
		case run.Feedback != nil:
			r.Loaded = asLoaded(r.Blank)
			r.Loaded.Feedback, r.Loaded.Timestamp = new(commentOf(run)), review.Timestamp
		case review.Withdrawn:
			r.Loaded = asLoaded(review)
		case review.Outdated:
			r.Outdated = asLoaded(review)
		}
		byRun[run] = r
		delete(loaded, run.ID)
	}
	others := lists.Where(all, func(review transcripts.Review) bool {
		_, isLeft := loaded[review.Run]
		return isLeft
	})
	return byRun, lists.Map(others, asLoaded)
}

// savedReview identifies a run of saved results, which keep its hash but not its content.
func savedReview(run *engine.Run) transcripts.Review {
	known := transcripts.Run{ID: run.ID, Hash: run.Hash}
	known.Labels = transcripts.Labels{Case: run.Case, Arm: run.Arm, Repeat: run.Repeat, Iteration: run.Iteration}
	known.ReviewID = defaultReviewID(run)
	return known.BlankReview()
}

// defaultReviewID is the run's path in its iteration, with hyphens for slashes.
func defaultReviewID(run *engine.Run) string {
	folder := run.Iteration
	if isNumber(folder) { // A bare number may as well be a case's folder.
		folder = "iteration-" + folder
	}
	parts := strings.Split(run.ID, "/")
	return strings.Join(parts[slices.Index(parts, folder)+1:], "-")
}

func commentOf(run *engine.Run) string { return strings.TrimSpace(*cmp.Or(run.Feedback, new(""))) }

func hasComment(run *engine.Run) bool { return commentOf(run) != "" }
