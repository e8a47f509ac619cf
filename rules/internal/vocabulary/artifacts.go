package vocabulary

import (
	"fmt"
	"path"
	"slices"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/internal/document/workbook"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// artifact is a file of a run. It keeps what was read from a document, so that each is parsed once.
type artifact struct {
	*transcripts.File
	subject *Subject
	doc     *document.Document
	// failure is set in place of doc: nil with its cause if the file is broken, or unknown.
	failure lang.Value
	rows    map[*workbook.Sheet]lang.Value
}

// artifacts returns the run's files, and after them its narrative if it has one.
func (s *Subject) artifacts() []artifact {
	if s.produced == nil {
		s.produced = mapped(s.Run.Files.Value, func(f *transcripts.File) artifact { return artifact{File: f, subject: s} })
		if s.Run.Narrative != nil {
			s.produced = append(s.produced, artifact{File: s.Run.Narrative, subject: s})
		}
	}
	return s.produced
}

var artifacts = newTable("artifact",
	func(a *artifact) lang.Clue { return a.clue(a.Text.Value) },
	newField("path", text, "as recorded, or relative to the outputs folder", func(a *artifact) lang.Value { return a.Path }),
	newField("text", text, "its text, which for a [document](outputs.md) is Markdown; unknown where the recording does not show all of it", (*artifact).text),
	newField("size", number, "in bytes", func(a *artifact) lang.Value { return a.unlessStale(recordedOf(a.File, a.Size)) }),
	newField("added", text, "all the text that this run wrote into it", func(a *artifact) lang.Value {
		if document.Is(a.Path) && a.Content != nil {
			return a.text()
		}
		return a.subject.atLeast(transcripts.FactFiles, recordedOf(a.File, a.Added))
	}),
)

// wayOut ends the reasons that come of reading files from a log.
const wayOut = "; keep the run's files in an outputs/ folder, or put the rule on `calls`"

var fileFunctions = []*lang.Function{{
	Name: "file", Params: []lang.Param{globParam}, Result: text,
	Doc: "the text of the last file that matches, or nil if none does. A [document](outputs.md) gives Markdown. " +
		"A pattern with no `/` matches the file's name, and one with a `/` matches the end of the path.",
	Call: withFile(func(m *lang.Machine, a *artifact, _ []lang.Value) lang.Value {
		content := a.text()
		shown, _ := seen(content).(string)
		m.Clue = a.clue(shown)
		return content
	}),
}, {
	Name: "exists", Params: []lang.Param{globParam}, Result: boolean,
	Doc: "whether the run produced a file that matches, of any kind",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value {
		found, otherwise := lastFile(m, args[0].(glob))
		if found != nil {
			m.Clue = found.clue("")
		} else if !lang.IsNil(otherwise) {
			return otherwise
		}
		return found != nil
	},
}}

// withFile makes a function whose first argument is a pattern for a file.
func withFile(call func(*lang.Machine, *artifact, []lang.Value) lang.Value) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		found, otherwise := lastFile(m, args[0].(glob))
		if found == nil {
			return otherwise
		}
		return call(m, found, args[1:])
	}
}

// lastFile returns the last file that matches, or else the nil or unknown value that stands for it.
func lastFile(m *lang.Machine, pattern glob) (found *artifact, otherwise lang.Value) {
	s := subjectOf(m)
	m.Spend(len(s.Run.Files.Value))
	all := s.artifacts()
	for i := range slices.Backward(s.Run.Files.Value) {
		if a := &all[i]; pattern.matchesPath(a.Path) {
			if a.InDoubt {
				return nil, &lang.Unknown{Why: "the run may not have left " + a.Path + wayOut}
			}
			return a, nil
		}
	}
	// The account of a run is not one of its outputs, so only its own name finds it, and *.md does not.
	if story := s.Run.Narrative; story != nil && path.Base(string(pattern)) == path.Base(story.Path) {
		return &all[len(all)-1], nil
	}
	if s.Run.Unlisted != "" && s.Run.Files.Known {
		return nil, &lang.Unknown{Why: s.Run.Unlisted + wayOut}
	}
	if unsure, ok := s.allFiles().(*lang.Unknown); ok {
		return nil, &lang.Unknown{Why: unsure.Why}
	}
	return nil, lang.Nothing("no file matches %q", string(pattern))
}

func (a *artifact) text() lang.Value {
	switch {
	case !document.Is(a.Path):
		return a.unlessStale(recordedOf(a.File, a.Text))
	case !a.opens():
		return a.failure
	}
	return readInPart(a.Path, a.doc.Text, a.doc.Unread)
}

// shown returns the text as a check saw it. A document that no rule has read is not read for this.
func (a *artifact) shown() string {
	if a.doc != nil {
		return a.doc.Text
	}
	return a.Text.Value
}

// unlessStale returns unknown in place of a value if the missing part of a recording could have changed the file.
func (a *artifact) unlessStale(value lang.Value) lang.Value {
	if why, incomplete := a.subject.gap(transcripts.FactFiles); incomplete && a.File != a.subject.Run.Narrative {
		return &lang.Unknown{Why: why}
	}
	return value
}

func (a *artifact) clue(content string) lang.Clue {
	return lang.Clue{Position: a.Position, Turn: a.Turn, Texts: []string{a.Path + ":", content}, File: a.File}
}

func recordedOf[T any](f *transcripts.File, fact transcripts.Maybe[T]) lang.Value {
	switch {
	case fact.Known:
		return fact.Value
	case f.Content != nil:
		return &lang.Unknown{Why: fmt.Sprintf("%s is not a text file or a document that rules can read; a probe can check it", f.Path)}
	}
	return &lang.Unknown{Why: "the recording does not show the whole text of " + f.Path}
}

// textsOfFiles is partial where a file that matches cannot be read, or where more files may match.
func textsOfFiles(m *lang.Machine, args []lang.Value) lang.Value {
	pattern, s := args[0].(glob), subjectOf(m)
	last, otherwise := lastFile(m, pattern)
	if last == nil {
		return otherwise
	}
	s.pointAt()
	unsure, _ := s.allFiles().(*lang.Unknown)
	list := []lang.Value{}
	for i := range s.Run.Files.Value {
		if a := &s.artifacts()[i]; pattern.matchesPath(a.Path) {
			switch content := a.text().(type) {
			case string:
				list = append(list, content)
			case *lang.Unknown:
				unsure = content
			default:
				return content
			}
		}
	}
	switch {
	case unsure != nil:
		return lang.Partial(list, unsure.Why)
	case len(list) == 0:
		return []lang.Value{last.text()} // the account of the run, which is not among its files
	}
	return list
}
