package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestTextIsNeverMistakenForStructure(t *testing.T) {
	var w Writer
	w.Heading(9, "Deep\nheading")
	w.Paragraph("# one\n#2 stays\n\n---\n```")
	w.Code("go", "a ``` b")
	w.Item(3, "10.", "first\nsecond line")
	w.Item(3, "-", "nested")
	w.Table([][]string{{"a|b"}, {"1\n2", "3"}})
	w.Quote(" ")
	want := "###### Deep heading\n\n\\# one\n#2 stays\n\\---\n\\```\n\n````go\na ``` b\n````\n\n" +
		"10. first\n    second line\n    - nested\n\n| a\\|b |  |\n|---|---|\n| 1 2 | 3 |\n"
	if got, err := w.Text(); got != want || err != nil {
		t.Errorf("got %q (%v)\nwant %q", got, err, want)
	}
}

func TestABlankPageKeepsItsPlace(t *testing.T) {
	var w Writer
	for _, text := range []string{"one", "", "three"} {
		w.NewPage()
		w.Paragraph(text)
	}
	if got := w.Pages(); !slices.Equal(got, []string{"one\n", "", "three\n"}) {
		t.Errorf("got %q", got)
	}
}

func TestTextPastTheLimitIsRefusedAndNotCut(t *testing.T) {
	var w Writer
	line := strings.Repeat("x", MaxBytes/4)
	for range 5 {
		w.Paragraph(line)
	}
	if got, err := w.Text(); got != "" || err == nil {
		t.Errorf("got %d bytes, and %v", len(got), err)
	}
}

func TestLink(t *testing.T) {
	for _, c := range []struct{ text, url, want string }{
		{" the site ", "https://a.test", " [the site](https://a.test) "},
		{"file", "my file.pdf", "[file](<my file.pdf>)"},
		{"plain", "", "plain"},
	} {
		if got := string(MarkLink([]byte(c.text), 0, c.url)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
