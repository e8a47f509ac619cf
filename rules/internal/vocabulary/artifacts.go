package vocabulary

import (
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// documents keeps what was parsed from the files of one run.
type documents struct{}

var artifacts = newTable("artifact",
	func(f **transcripts.File) lang.Clue { return fileClue(*f) },
	newField("path", text, "as recorded, or relative to the outputs folder", func(f **transcripts.File) lang.Value { return (*f).Path }),
	newField("text", text, "unknown for an edit with no base, or where a later shell command may have rewritten it",
		func(f **transcripts.File) lang.Value { return ofFile(*f, (*f).Text) }),
	newField("size", number, "in bytes", func(f **transcripts.File) lang.Value { return ofFile(*f, (*f).Size) }),
	newField("added", text, "all the text that this run wrote into it", func(f **transcripts.File) lang.Value { return ofFile(*f, (*f).Added) }),
)

func fileClue(f *transcripts.File) lang.Clue {
	return lang.Clue{Position: f.Position, Turn: f.Turn, Texts: []string{f.Path + ":", f.Text.Value}}
}

func ofFile[T any](f *transcripts.File, fact transcripts.Maybe[T]) lang.Value {
	if !fact.Known {
		return &lang.Unknown{Why: "the recording does not show the whole text of " + f.Path}
	}
	return fact.Value
}

// artifactList returns the run's files as rules see them.
func (s *Subject) artifactList() []lang.Value {
	return artifacts.list(len(s.Run.Files.Value), func(i int) *transcripts.File { return &s.Run.Files.Value[i] })
}
