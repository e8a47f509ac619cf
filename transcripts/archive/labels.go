package archive

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/reviews"
	"github.com/rescore/rescore/transcripts/internal/workspace"
)

// source is a file, a pipe, or a run that has no recording, with what its runs are called.
type source struct {
	*workspace.Source
	// isPipe is set for standard input too, whose Recording is "".
	isPipe bool

	// id is that of the source's run, if it has only one.
	id        string
	iteration string
	// fromLayout is empty where there is no layout, and where it does not fit, which sets misfit.
	fromLayout transcripts.Labels
	misfit     bool
	reviews    *reviews.Source

	tally
}

// name is the source's name in positions. It also decides which shard the source belongs to.
func (s *source) name() string { return s.Position.Source }

// newPipe takes "" for standard input, whose source and id are "stdin".
func newPipe(path string) *source {
	name := filepath.Base(cmp.Or(path, "stdin"))
	return &source{
		Source: &workspace.Source{Position: transcripts.Position{Source: name}, Recording: path, Named: true, Place: &workspace.Place{}},
		isPipe: true, id: name,
	}
}

// label works out what the runs of each source are called, as far as its path tells.
func (s *scan) label() {
	root := s.survey.Root
	for _, found := range s.survey.Sources {
		source, place := &source{Source: found, id: root.Source(found.Path)}, found.Place
		if s.layout != nil && !place.IsStated {
			source.fit(s.layout, root)
		}
		iteration := found.Iteration
		if source.fromLayout.Case != "" {
			iteration = place.Iteration
		}
		if own := source.fromLayout.Iteration; own != "" {
			// Where the layout names a folder inside iteration-N, that alone would pool the iterations.
			if iteration = place.Iteration + "/" + own; !strings.Contains("/"+source.id+"/", "/"+iteration+"/") {
				iteration = own
			}
		}
		source.iteration = norm.NFC.String(iteration)
		s.sources = append(s.sources, source)
	}
}

// askForLayout is the error for folders that can be read in two ways. It shows what each would make of one run.
func askForLayout(root workspace.Root, d *workspace.Doubt) error {
	text := fmt.Sprintf("%q can be read in two ways, which give different numbers; put one of these in the suite, or give it as --layout:", root.Source(d.Example))
	for _, pattern := range d.Layouts {
		if l, err := parseLayout(pattern); err == nil {
			labels, _ := l.capture(filepath.ToSlash(d.Example))
			text += fmt.Sprintf("\n  layout: %q  # case %q, arm %q", pattern, labels.Case, labels.Arm)
		}
	}
	return errors.New(text)
}

// fit matches the layout against the source's file and its folder.
func (s *source) fit(l *layout, root workspace.Root) {
	file, folder := cmp.Or(s.Recording, s.Answer), ""
	if s.Path != file {
		folder = s.Path
	}
	labels, fits := l.match(filepath.ToSlash(string(root)), filepath.ToSlash(file), filepath.ToSlash(folder))
	s.fromLayout, s.misfit = labels, !fits
}

// identify gives a run its id, labels and review. The layout beats the recording, which beats the folders.
// Key tells the run from the others in its file, and is "" where it is the only one.
func (s *source) identify(run *transcripts.Run, key string) {
	run.ID = s.id
	place, composed := s.Place, norm.NFC.String
	folderCase := composed(place.Case)
	if place.IsStated {
		run.Labels = transcripts.Labels{}
	}
	if key != "" {
		run.ID = s.name() + "#" + key
		folderCase = "" // The rows of a data set are not repeats of one case.
	}
	run.Case = composed(cmp.Or(s.fromLayout.Case, run.Case, folderCase, run.ID))
	run.Arm = composed(cmp.Or(s.fromLayout.Arm, run.Arm, place.Arm, transcripts.DefaultArm))
	run.Repeat = composed(cmp.Or(s.fromLayout.Repeat, run.Repeat, place.Repeat, "1"))
	run.Iteration = s.iteration
	if eval := place.Eval; eval != nil {
		if run.Skill = cmp.Or(run.Skill, eval.Skill); run.Case == place.Case {
			run.CaseAliases, run.CasesFromZero = eval.Aliases, eval.CasesFromZero
			s.AddPrompt(run)
		}
	}
	s.reviews.Give(run, key)
}
