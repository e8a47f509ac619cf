package page

import (
	"fmt"
	"path"
	"strings"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/page/markup"
	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
)

// addFiles lists what a run produced, and then its narrative.
func (c *conversation) addFiles(run *transcripts.Run) {
	for i := range run.Files.Value {
		c.Files = append(c.Files, c.fileEntry(&run.Files.Value[i], part{transcripts.PartFile, i}))
	}
	if run.Narrative != nil {
		narrative := c.fileEntry(run.Narrative, part{kind: transcripts.PartNarrative})
		narrative.Kind, narrative.Repeated = kindNarrative, run.Turns.Known && run.Narrative.Position.Source == run.Position.Source
		c.Files = append(c.Files, narrative)
	}
}

func (c *conversation) fileEntry(file *transcripts.File, shows part) *entry {
	e := &entry{Kind: kindFile, Turn: file.Turn, Title: c.masker.MaskName(file.Path), Stored: isStored(file), part: shows}
	var details []string
	if file.Size.Known {
		details = append(details, sizeOf(file.Size.Value))
	}
	if file.InDoubt {
		details = append(details, "it may not exist")
	}
	show := func(text string, format func(string) markup.Tree) {
		e.Text = newPassage(transcripts.Plain(text), fileShares, c.masker)
		e.Text.format = format
	}
	switch {
	case e.Stored && document.Is(file.Path):
		doc, err := readDocument(file)
		if err != nil {
			details = append(details, document.Explain(path.Base(e.Title), err))
			break
		}
		show(doc.Text, func(shown string) markup.Tree { return markup.Document(shown, c.cellsOf(doc, e.Text)) })
		if len(doc.Unread) > 0 {
			details = append(details, wording.FirstFew(lists.Map(doc.Unread, func(gap markdown.Gap) string { return gap.Why }), 3))
		}
	case file.Text.Known && !strings.ContainsRune(file.Text.Value, 0):
		e.Exact = true
		show(file.Text.Value, formatOf(file.Path))
	case e.Stored:
	case file.Added.Value != "":
		details = append(details, "the final text is unknown; this is what the run wrote")
		show(file.Added.Value, nil)
	default:
		details = append(details, "the recording does not show its content")
	}
	e.Detail = strings.Join(details, " · ")
	return e
}

// isStored reports a file whose bytes the page cannot get back from its text.
func isStored(file *transcripts.File) bool {
	return file.Content != nil || file.Verbatim != nil || strings.ContainsRune(file.Text.Value, 0)
}

func readDocument(file *transcripts.File) (*document.Document, error) {
	content, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	return document.Read(file.Path, content)
}

// cellsOf places the cells of a workbook in the passage that holds its text.
func (c *conversation) cellsOf(doc *document.Document, in *passage) []markup.Cell {
	cells := make([]markup.Cell, len(doc.Cells))
	for i, placed := range doc.Cells {
		start, end := in.secrets().Move(placed.Start, placed.End)
		shown, unapplied := placed.Cell.Shown()
		cells[i] = markup.Cell{Start: start, End: end, Format: c.masker.Mask(unapplied), Formula: c.masker.Mask(placed.Cell.Formula)}
		if shown != placed.Cell.Text() && in.text()[start:end] == placed.Cell.Text() {
			cells[i].Shown = c.masker.Mask(shown)
		}
	}
	return cells
}

// formatOf returns nil for a file that is best read as source. The scripts know images and HTML by their names.
func formatOf(name string) func(string) markup.Tree {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx":
		return markup.Markdown
	case ".csv", ".tsv":
		return markup.Table
	}
	return nil
}

func sizeOf(bytes int) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return wording.Count(bytes, "byte")
}
