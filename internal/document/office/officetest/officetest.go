// Package officetest builds small Word, Excel and PowerPoint files for tests. Start at Word, Workbook or Slides.
package officetest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// Parts has the XML of each part of a file, by its name.
type Parts map[string]string

// Zip returns the file.
func (p Parts) Zip() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		// Writing to memory cannot fail. Compression would take most of a fuzzer's time.
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		_, _ = part.Write([]byte(p[name]))
	}
	_ = archive.Close()
	return out.Bytes()
}

// Relations lists the parts that another refers to, as pairs of a kind and a target. Their ids are r1, r2 and so on.
func Relations(pairs ...string) string {
	list := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for i := 0; i < len(pairs); i += 2 {
		mode := "Internal"
		if pairs[i] == "hyperlink" {
			mode = "External"
		}
		list += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/%s" Target="%s" TargetMode="%s"/>`, i/2+1, relationships, pairs[i], pairs[i+1], mode)
	}
	return list + "</Relationships>"
}

func withMain(name, root, content string) Parts {
	return Parts{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>`,
		"_rels/.rels": Relations("officeDocument", name),
		name:          element(root, content),
	}
}

// element puts every part in Excel's namespace, which LibreOffice needs for a workbook and the other readers ignore.
func element(name, content string) string {
	return fmt.Sprintf(`<%s xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="%s">%s</%[1]s>`, name, relationships, content)
}

// Word returns a document with the given XML as its body.
func Word(body string) Parts {
	return withMain("word/document.xml", "document", "<body>"+body+"</body>")
}

// Slides returns a presentation with the given XML as the shapes of each slide.
func Slides(shapes ...string) Parts {
	order, related, parts := "", []string(nil), Parts{}
	for i, content := range shapes {
		name := fmt.Sprintf("slide%d.xml", len(shapes)-i) // the names of the parts must not decide the order
		order, related = order+fmt.Sprintf(`<sldId id="%d" r:id="r%d"/>`, 256+i, i+1), append(related, "slide", name)
		parts["ppt/"+name] = element("sld", "<cSld><spTree>"+content+"</spTree></cSld>")
	}
	maps.Copy(parts, withMain("ppt/presentation.xml", "presentation", "<sldIdLst>"+order+"</sldIdLst>"))
	parts["ppt/_rels/presentation.xml.rels"] = Relations(related...)
	return parts
}

// Workbook returns a file with the given XML as the rows of its sheets, which are named Sheet1, Sheet2 and so on.
func Workbook(sheets ...string) Parts {
	tabs, related, parts := "", []string(nil), Parts{}
	for i, rows := range sheets {
		name := fmt.Sprintf("sheet%d.xml", i+1)
		tabs, related = tabs+fmt.Sprintf(`<sheet name="Sheet%d" sheetId="%[1]d" r:id="r%[1]d"/>`, i+1), append(related, "worksheet", name)
		parts["xl/"+name] = element("worksheet", "<sheetData>"+rows+"</sheetData>")
	}
	maps.Copy(parts, withMain("xl/workbook.xml", "workbook", "<sheets>"+tabs+"</sheets>"))
	parts["xl/styles.xml"] = element("styleSheet", "")
	parts["xl/_rels/workbook.xml.rels"] = Relations(append(related, "styles", "styles.xml")...)
	return parts
}

// Rows returns the XML for rows of cells that are separated by bars. A cell is read as if it were typed into Excel,
// and a formula gets no value.
func Rows(rows ...string) string {
	var out strings.Builder
	for y, row := range rows {
		fmt.Fprintf(&out, `<row r="%d">`, y+1)
		for typed := range strings.SplitSeq(row, "|") {
			_, err := strconv.ParseFloat(typed, 64)
			switch typed = html.EscapeString(typed); {
			case typed == "" || err == nil:
				fmt.Fprintf(&out, "<c><v>%s</v></c>", typed)
			case strings.HasPrefix(typed, "{="):
				fmt.Fprintf(&out, `<c><f t="array" ref="A%d">%s</f></c>`, y+1, typed[2:len(typed)-1])
			case typed[0] == '=':
				fmt.Fprintf(&out, "<c><f>%s</f></c>", typed[1:])
			default:
				fmt.Fprintf(&out, `<c t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, strings.TrimPrefix(typed, "&#39;"))
			}
		}
		out.WriteString("</row>")
	}
	return strings.ReplaceAll(out.String(), "<c><v></v></c>", "<c/>")
}

// CheckText checks what must hold of a reader's result whatever the file held. A failed reading gives no text at all.
func CheckText(t *testing.T, text string, err error) {
	t.Helper()
	if !utf8.ValidString(text) || text != "" && (err != nil || !strings.HasSuffix(text, "\n")) {
		t.Errorf("got %q, and the error %v", text, err)
	}
}
