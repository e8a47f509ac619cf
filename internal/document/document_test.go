package document_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document"
	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/office/officetest"
	"github.com/rescore/rescore/internal/document/workbook"
)

const (
	hello        = "<p><r><t>Hello</t></r></p>"
	compoundFile = "\xd0\xcf\x11\xe0"
)

type failure struct {
	name  string
	data  []byte
	cause string
}

func checkFailures(t *testing.T, verdict string, failures []failure) {
	t.Helper()
	for _, f := range failures {
		_, err := document.Read(f.name, f.data)
		if got := document.Explain(f.name, err); err == nil || !strings.HasPrefix(got, f.name+" "+verdict) || !strings.Contains(got, f.cause) {
			t.Errorf("got %q, want %q and %q", got, verdict, f.cause)
		}
	}
}

func TestABrokenFileDoesNotOpen(t *testing.T) {
	whole, lacksSheet := officetest.Word(hello).Zip(), officetest.Workbook("")
	delete(lacksSheet, "xl/sheet1.xml")
	checkFailures(t, "does not open", []failure{
		{"a.pptx", nil, "it is empty"},
		{"a.XLSX", []byte("a,b\n1,2\n"), "not a whole zip"},
		{"a.docx", whole[:len(whole)/2], "not a whole zip"},
		{"a.xlsx", whole, "holds a document, not a workbook"},
		{"a.xlsx", []byte(compoundFile), "Office 2003"},
		{"a.docx", officetest.Word("<p>R&D</p>").Zip(), "word/document.xml is damaged"},
		{"a.xlsx", lacksSheet.Zip(), "xl/sheet1.xml is missing"},
		{"a.xlsx", officetest.Workbook().Zip(), "no sheets"},
		{"a.xlsx", officetest.Workbook("<row><c><v>abc</v></c></row>").Zip(), "in place of a number"},
		{"a.pdf", []byte("# Report"), "does not begin as a PDF"},
	})
}

func TestASoundFileMayBeUnreadable(t *testing.T) {
	encrypted := compoundFile + strings.Join(strings.Split("EncryptedPackage", ""), "\x00")
	checkFailures(t, "cannot be read", []failure{
		{"a.xlsx", []byte(encrypted), "encrypted"},
		{"a.docx", officetest.Word("<p><r><blip/></r></p>").Zip(), "pictures and no text"},
		{"a.pptx", officetest.Slides("<pic><blip/></pic>").Zip(), "pictures and no text"},
		{"a.docx", officetest.Word(hello + "<altChunk/>").Zip(), "another format"},
	})
}

func TestLimits(t *testing.T) {
	tooMany := make([]string, markdown.MaxPages+1)
	var diagonal strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&diagonal, `<row><c r="%c%c%c%d"><v>1</v></c></row>`, 'A'+i/676, 'A'+i/26%26, 'A'+i%26, i+1)
	}
	repeated := officetest.Workbook(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 40))
	repeated["xl/_rels/workbook.xml.rels"] = officetest.Relations("worksheet", "sheet1.xml", "sharedStrings", "strings.xml")
	repeated["xl/strings.xml"] = "<sst><si><t>" + strings.Repeat("x", 1<<20) + "</t></si></sst>"
	filled := fmt.Sprintf(`<row><c><f t="array" ref="A1:A%d">1</f></c></row>`, workbook.MaxCells+1)
	checkFailures(t, "cannot be read", []failure{
		{"a.pdf", make([]byte, document.MaxBytes+1), "limit of 100 MiB"},
		{"a.docx", claimingSize(t, office.MaxUnpacked+1), "unpacks to more than the limit of 64 MiB"},
		{"a.docx", officetest.Word(strings.Repeat("<p>", 300)).Zip(), "200 levels"},
		{"a.pptx", officetest.Slides(tooMany...).Zip(), "501 slides"},
		{"a.xlsx", officetest.Workbook(tooMany...).Zip(), "501 sheets"},
		{"a.xlsx", officetest.Workbook(filled).Zip(), "limit of 500000 cells"},
		{"a.xlsx", officetest.Workbook(diagonal.String()).Zip(), "spreads over"},
		{"a.xlsx", repeated.Zip(), "limit of 32 MiB"},
	})
}

// claimingSize returns a zip whose one part has no content, so that only its stated size can lead to a refusal.
func claimingSize(t *testing.T, size uint64) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "[Content_Types].xml", Method: zip.Deflate, UncompressedSize64: size}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// FuzzPackage replaces one part of a file at a time, since changing the bytes of a zip only breaks its checksums.
func FuzzPackage(f *testing.F) {
	files := map[string]officetest.Parts{
		"a.docx": officetest.Word(hello),
		"a.xlsx": officetest.Workbook(officetest.Rows("a|b", "1|=A2")),
		"a.pptx": officetest.Slides("<sp><txBody>" + hello + "</txBody></sp>"),
	}
	for name, parts := range files {
		for part, content := range parts {
			f.Add(name, part, content)
		}
	}
	f.Fuzz(func(t *testing.T, name, part, content string) {
		parts := maps.Clone(files[name])
		if parts[part] == "" {
			return
		}
		parts[part] = content
		if doc, err := document.Read(name, parts.Zip()); err == nil {
			officetest.CheckText(t, doc.Text, nil)
		}
	})
}
