package vocabulary

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// output joins the answer and the text and comments of each file, for a rule that does not care where something was written.
// Where a part is missing, the rest can still show that a phrase is there, but not that it is absent.
func (s *Subject) output() lang.Value {
	if !s.Run.Answer.Known && !s.Run.Files.Known {
		return s.notKept("the answer or the files")
	}
	var parts []string
	var missing *lang.Unknown
	add := func(part lang.Value) {
		if unknown, ok := part.(*lang.Unknown); ok {
			missing = unknown
		}
		// In a workspace, the answer is often one of the files.
		if text, _ := seen(part).(string); text != "" && (len(parts) == 0 || strings.TrimSpace(text) != strings.TrimSpace(parts[0])) {
			parts = append(parts, text)
		}
	}
	// In a folder with no recording, an answer that is unknown is one of the files.
	if s.Run.Answer.Known || s.Run.Calls.Known || s.Run.Turns.Known {
		add(s.answer())
	}
	if s.Run.Files.Known {
		add(s.allFiles())
	}
	for i := range s.Run.Files.Value {
		file := &s.artifacts()[i]
		switch text := file.text().(type) {
		case *lang.Absent: // a document that does not open
			add(&lang.Unknown{Why: text.Why})
		case *lang.Unknown:
			// Once something is missing, it is not worth opening a file to learn that more is.
			if isNewGap := missing == nil && !holdsNoText(file.File); isNewGap || text.Seen != nil {
				add(text)
			}
		default:
			add(text)
		}
		if file.doc != nil {
			add(strings.Join(file.doc.Comments, "\n\n"))
		}
	}
	whole := strings.Join(parts, "\n\n")
	if s.pointAt(whole); missing != nil {
		return lang.Partial(whole, missing.Why)
	}
	return whole
}

// holdsNoText reports whether a file's content shows it to be a picture, a sound, a video or a font.
func holdsNoText(file *transcripts.File) bool {
	data, err := file.Bytes()
	start := data[:min(len(data), 512)]
	kind, _, _ := strings.Cut(http.DetectContentType(start), "/")
	// Some signatures are ordinary letters, such as the BM of a bitmap, with which a text may begin.
	return err == nil && slices.Contains([]string{"image", "audio", "video", "font"}, kind) && bytes.ContainsFunc(start, isBinary)
}

func isBinary(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
