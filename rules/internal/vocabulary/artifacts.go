package vocabulary

import (
	"fmt"
	"path"
	"slices"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// artifact is a file of a run.
type artifact struct {
	*transcripts.File
	subject *Subject
}

var artifacts = newTable("artifact",
	func(a *artifact) lang.Clue { return fileClue(a.File, a.Text.Value) },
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
		m.Clue = fileClue(a.File, shown)
		return content
	}),
}, {
	Name: "exists", Params: []lang.Param{globParam}, Result: boolean,
	Doc: "whether the run produced a file that matches, of any kind",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value {
		found, otherwise := lastFile(m, args[0].(glob))
		if found != nil {
			m.Clue = fileClue(found.File, "")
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
	for i := range slices.Backward(s.Run.Files.Value) {
		if file := &s.Run.Files.Value[i]; pattern.matchesPath(file.Path) {
			if file.InDoubt {
				return nil, &lang.Unknown{Why: "the run may not have left " + file.Path + wayOut}
			}
			return &artifact{file, s}, nil
		}
	}
	// The account of a run is not one of its outputs, so only its own name finds it, and *.md does not.
	if story := s.Run.Narrative; story != nil && path.Base(string(pattern)) == path.Base(story.Path) {
		return &artifact{story, s}, nil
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
	if !document.Is(a.Path) {
		return a.unlessStale(recordedOf(a.File, a.Text))
	}
	return a.document().text(a.Path)
}

// unlessStale returns unknown in place of a value if the missing part of a recording could have changed the file.
func (a *artifact) unlessStale(value lang.Value) lang.Value {
	if why, incomplete := a.subject.gap(transcripts.FactFiles); incomplete && a.File != a.subject.Run.Narrative {
		return &lang.Unknown{Why: why}
	}
	return value
}

func fileClue(f *transcripts.File, content string) lang.Clue {
	return lang.Clue{Position: f.Position, Turn: f.Turn, Texts: []string{f.Path + ":", content}, File: f}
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
		if file := &s.Run.Files.Value[i]; pattern.matchesPath(file.Path) {
			switch content := (&artifact{File: file, subject: s}).text().(type) {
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
