package archive

import (
	"path/filepath"

	"github.com/rescore/rescore/transcripts/internal/reviews"
	"github.com/rescore/rescore/transcripts/internal/workspace"
)

// readReviews reads the feedback that the user named, or else all that lies in the archive.
func (s *scan) readReviews() (err error) {
	files := make([]reviews.File, 1)
	if s.opts.Feedback == "" {
		files = s.survey.FindReviews()
	} else if files[0], err = workspace.ReadReviews(s.opts.Feedback); err != nil {
		return err
	}
	all := make([]*reviews.Source, len(s.sources))
	for i, source := range s.sources {
		at := &reviews.Source{
			ID: source.id, Path: source.Path, Iteration: source.iteration, Division: source.Place.Variant + source.fromLayout.Iteration,
			Copies: source.OtherPaths,
		}
		at.Base, at.BaseIsIteration = source.Place.ReviewBase()
		source.reviews, all[i] = at, at
	}
	s.reviews = reviews.NewBook(s.opts.Skill, files, all)
	return nil
}

// readsAll reports the one shard that must see every run, to say which of the given reviews match none.
func (s *scan) readsAll() bool {
	return s.opts.Feedback != "" && s.opts.Shard.holds(filepath.Base(s.opts.Feedback))
}
