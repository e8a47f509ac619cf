package vocabulary

import (
	"strings"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/rules/internal/lang"
)

// output joins the answer and the text of each file, for a rule that does not care where something was written.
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
	if s.Run.Answer.Known {
		add(s.answer())
	}
	if s.Run.Files.Known {
		add(s.allFiles())
	}
	for i := range s.Run.Files.Value {
		file := &s.Run.Files.Value[i]
		if hasText := file.Content == nil || file.Text.Known || document.Is(file.Path); hasText && !isOfficeLock(file.Path) {
			text := (&artifact{file, s}).text()
			if broken, ok := text.(*lang.Absent); ok { // a document that does not open
				text = &lang.Unknown{Why: broken.Why}
			}
			add(text)
		}
	}
	whole := strings.Join(parts, "\n\n")
	if s.pointAt(whole); missing != nil {
		return lang.Partial(whole, missing.Why)
	}
	return whole
}
