package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/reviews"
)

// Reviews is a feedback.json.
type Reviews = reviews.File

func (r Root) readReviews(path string, problems *[]transcripts.Problem) *Reviews {
	return reviews.Parse(r.readJSON(path, problems), r.Source(path))
}

// ReadReviews reads a feedback.json that the user named.
func ReadReviews(path string) (*Reviews, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		return nil, fmt.Errorf("the feedback file cannot be read: %w", err)
	}
	var problems []transcripts.Problem
	reviews := Root(filepath.Dir(absolute)).readReviews(absolute, &problems)
	if len(problems) > 0 {
		problems[0].Source = path
		return nil, errors.New(problems[0].String())
	}
	if reviews == nil {
		return nil, fmt.Errorf("%s: it has no list of `reviews`; give the feedback.json that a review page saved", path)
	}
	if dir := filepath.Base(filepath.Dir(absolute)); isIteration(dir) {
		reviews.Iteration = dir
	}
	return reviews, nil
}

// ReviewBase returns the folder from which reviews name the runs of a place.
func (t *Tree) ReviewBase(p *Place) string { return cmp.Or(p.iterationDir, p.Round, string(t.Root)) }

// ReviewsIn returns the reviews that lie in a folder.
func (t *Tree) ReviewsIn(from string) *Reviews {
	reviews, seen := t.reviews[from]
	if !seen {
		reviews = t.readReviews(filepath.Join(from, feedbackFile), &t.Problems)
		t.reviews[from] = reviews
	}
	return reviews
}
