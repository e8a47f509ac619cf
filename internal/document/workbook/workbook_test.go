package workbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/office/officetest"
)

func open(data []byte) (*Workbook, error) {
	main, err := office.Open(data, "workbook")
	if err != nil {
		return nil, err
	}
	return Read(main)
}

func markdownOf(book *Workbook) (*markdown.Writer, []Placed, error) {
	out := &markdown.Writer{}
	placed, err := book.Write(out)
	return out, placed, err
}

func read(t *testing.T, parts officetest.Parts) *Workbook {
	t.Helper()
	book, err := open(parts.Zip())
	if err != nil {
		t.Fatal(err)
	}
	return book
}

// firstRow shows the cells of the first row, with "?" for one that is unknown.
func firstRow(book *Workbook) string {
	var shown []string
	for _, cell := range book.Sheets[0].rows()[0] {
		switch {
		case cell.Unknown != "":
			shown = append(shown, "?")
		case cell.Error != "":
			shown = append(shown, cell.Error)
		default:
			shown = append(shown, fmt.Sprintf("%#v", cell.Value()))
		}
	}
	return strings.Join(shown, " ")
}

// withCells returns a workbook of one row. Its styles 1 to 5 are a date, a date with a time, a time, a duration and a percentage.
func withCells(cells string) officetest.Parts {
	parts := officetest.Workbook("<row>" + cells + "</row>")
	parts["xl/_rels/workbook.xml.rels"] = officetest.Relations("worksheet", "sheet1.xml", "styles", "styles.xml", "sharedStrings", "strings.xml")
	parts["xl/strings.xml"] = "<sst><si><r><t>华</t></r><r><t>东_x000A_</t></r><rPh><t>hua</t></rPh></si></sst>"
	parts["xl/styles.xml"] = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='yyyy"年"m"月"d"日"'/></numFmts><cellXfs><xf/>` +
		`<xf numFmtId="164"/><xf numFmtId="22"/><xf numFmtId="20"/><xf numFmtId="46"/><xf numFmtId="10"/></cellXfs></styleSheet>`
	return parts
}

var cellCases = map[string]struct{ cells, want string }{
	"kinds": {`<c t="s"><v>0</v></c><c><v>2.0</v></c><c><v>0.30000000000000004</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="str"><v>007</v></c>`,
		`"华东\n" 2 0.3 true #N/A "007"`},
	"dates": {`<c s="1"><v>45351</v></c><c s="2"><v>45351.5</v></c><c s="3"><v>0.375</v></c><c s="4"><v>1.25</v></c><c s="5"><v>0.25</v></c><c s="1" t="d"><v>2024-01-05</v></c>`,
		`"2024-02-29" "2024-02-29T12:00:00" "09:00:00" 1.25 0.25 "2024-01-05"`},
	"a value that was left empty or 0 is calculated": {`<c><f>B1*2</f><v/></c><c><f>C1+1</f><v>0</v></c><c><v>4</v></c><c><f>1/Z1</f><v>0</v></c>`, "10 5 4 #DIV/0!"},
	"a saved value is kept":                          {`<c><f>OWN(1)</f><v>7</v></c><c><f>OWN(2)</f><v>0</v></c><c><f>OWN(3)</f></c>`, "7 0 ?"},
	"a placeholder is never a value":                 {`<c><f>OWN(1)</f><v>0</v></c><c><f>IFERROR(A1,1)</f><v>0</v></c>`, "? ?"},
	"the clock and random numbers, even if saved":    {`<c><f>TODAY()</f><v>45000</v></c><c><f>A1+1</f><v>45001</v></c><c><f>RAND()</f></c><c><f>1+1</f><v>2</v></c>`, "? ? ? 2"},
	"a subtotal leaves out other subtotals":          {`<c><v>3</v></c><c><f>SUBTOTAL(9,A1)</f></c><c><f>SUBTOTAL(9,A1:B1)</f></c><c><f>SUM(A1:B1)</f></c>`, "3 3 3 6"},
	"references and constants that are no plain range": {`<c><v>1</v></c><c><f>SUM({1,2})</f></c><c><f>SUM(Sheet1:Sheet1!A1)</f></c><c><f>SUM(A1#)</f></c>` +
		`<c><f>SUM(A1:INDEX(A1:A1,1))</f></c><c><f>'[1]Sheet1'!A1</f></c><c><f>SUM(Sales[[#All],[Units]])</f></c>`, "1 ? ? ? ? ? ?"},
	"a circle":                        {`<c><f>B1</f></c><c><f>A1+1</f></c>`, "? ?"},
	"another file or a missing sheet": {`<c><f>[1]Prices!A1</f></c><c><f>Gone!A1</f></c>`, "? ?"},
	"a shared formula moves":          {`<c><v>3</v></c><c><f t="shared" si="0">A1*$A$1</f></c><c><f t="shared" si="0"/></c>`, "3 9 27"},
}

func TestCells(t *testing.T) {
	for name, c := range cellCases {
		if got := firstRow(read(t, withCells(c.cells))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSettingsOfTheWorkbook(t *testing.T) {
	for setting, c := range map[string]struct{ cells, want string }{
		`<workbookPr date1904="1"/>`:   {`<c s="1"><v>1</v></c>`, `"1904-01-02"`},
		`<calcPr fullCalcOnLoad="1"/>`: {`<c><f>1+1</f><v>5</v></c>`, "2"},
		`<definedNames><definedName name="Rate">Sheet1!$A$1</definedName></definedNames>`: {`<c><v>4</v></c><c><f>rate*2</f></c>`, "4 8"},
		`<definedNames><definedName name="Inf">Sheet1!$A$1</definedName></definedNames>`:  {`<c><v>4</v></c><c><f>Inf*2</f></c>`, "4 8"},
	} {
		parts := withCells(c.cells)
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "<sheets>", setting+"<sheets>", 1)
		if got := firstRow(read(t, parts)); got != c.want {
			t.Errorf("with %s: got %s, want %s", setting, got, c.want)
		}
	}
}

func TestFormulasNameTheColumnsOfATable(t *testing.T) {
	parts := officetest.Workbook(officetest.Rows("Units|Twice||=SUM(Sales[Twice])", "1|=Sales[[#This Row],[Units]]*2", "4|=Sales[[#This Row],[Units]]*2"))
	parts["xl/sheet1.xml"] = strings.Replace(parts["xl/sheet1.xml"], "</sheetData>", `</sheetData><tablePart r:id="r1"/>`, 1)
	parts["xl/_rels/sheet1.xml.rels"] = officetest.Relations("table", "table.xml")
	parts["xl/table.xml"] = `<table name="Sales" ref="A1:B3"><tableColumn name="Units"/><tableColumn name="Twice"/></table>`
	if got := firstRow(read(t, parts)); got != `"Units" "Twice" 10` {
		t.Errorf("got %s", got)
	}
}

func TestTitleRowsAreSkipped(t *testing.T) {
	for rows, want := range map[string]string{
		"a|b;1|2":                          "a b",
		"a;1;2":                            "a",
		"Title;a|b|c;1|2|3":                "a b c",
		"Title;;Date:|today;;a|b|c;1|2|3":  "a b c",
		"Owner:|Finance;a|b|c;x|2|3;y|4|5": "a b c",
		"Title;;|2024|2025;Sales|1|2":      " 2024 2025",
		"a|b|c;1|2|3;;A note below":        "a b c",
	} {
		table, err := read(t, officetest.Workbook(officetest.Rows(strings.Split(rows, ";")...))).First().Table()
		if err != nil {
			t.Fatal(err)
		}
		var header []string
		for _, cell := range table[0] {
			header = append(header, cell.Text())
		}
		if got := strings.Join(header, " "); got != want {
			t.Errorf("the header of %s is %q, want %q", rows, got, want)
		}
	}
}

func TestEachSheetIsAPage(t *testing.T) {
	book := read(t, officetest.Workbook("", officetest.Rows("Title", "a|b|c", "1|=A3/4|=NOW()")))
	out, _, err := markdownOf(book)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(out.Pages(), "\f"); got != "# Sheet1\n\f# Sheet2\n\nTitle\n\n| a | b | c |\n|---|---|---|\n| 1 | 0.25 | =NOW() |\n" {
		t.Errorf("got %q", got)
	}
	if got := book.First().Name; got != "Sheet2" {
		t.Errorf("the first sheet with content is %s", got)
	}
}

func TestCalculationPastItsLimitsIsUnknown(t *testing.T) {
	chain := make([]string, maxChain+2)
	for i := range chain {
		chain[i] = fmt.Sprintf("=A%d+1", i+2)
	}
	for _, rows := range [][]string{chain, {"=SUM(B1:XFD1048576)"}} {
		if got := firstRow(read(t, officetest.Workbook(officetest.Rows(rows...)))); got != "?" {
			t.Errorf("%s is %s", rows[0], got)
		}
	}
}

func TestParseReference(t *testing.T) {
	for text, want := range map[string]string{"e2": " E2", "Q4!$AA$10": "Q4 AA10", "'Bob''s Q4'!E2": "Bob's Q4 E2", "E2:E3": "", "E0": "", "XFE1": ""} {
		got := ""
		if reference, err := ParseReference(text); err == nil {
			got = reference.Sheet + " " + reference.String()
		}
		if got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}

func FuzzCells(f *testing.F) {
	for _, c := range cellCases {
		f.Add(c.cells)
	}
	f.Fuzz(func(t *testing.T, cells string) {
		book, err := open(withCells(cells).Zip())
		if err != nil {
			return
		}
		if out, _, err := markdownOf(book); err == nil {
			text, err := out.Text()
			officetest.CheckText(t, text, err)
		}
	})
}
