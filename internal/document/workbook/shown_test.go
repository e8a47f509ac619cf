package workbook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document/office/officetest"
	"github.com/rescore/rescore/internal/lists"
)

func TestACellIsShownInItsFormat(t *testing.T) {
	for _, c := range []struct {
		value        any
		format, want string
	}{
		{0.25, "0%", "25%"},
		{1234.5, builtInFormat(4), "1,234.50"},
		{-5.0, builtInFormat(8), "($5.00)"},
		{5.0, builtInFormat(44), "$5.00"},
		{1200.0, `[$¥-804]#,##0`, "¥1,200"},
		{-3.0, `0.0" kg"`, "-3.0 kg"},
		{7.0, `0"%"`, "7%"},
		{45351.0, "yyyy-mm-dd", "2024-02-29"},
		{1234.5, `[>1000]0,"k";0`, `1234.5 [>1000]0,"k";0`},
		{1.5, "[h]:mm", "1.5 [h]:mm"},
		{1.5, "0.00E+00", "1.5 0.00E+00"},
		{1.5, "GENERAL", "1.5"},
		{1.5, "@", "1.5"},
		{"Desk 120*60*75", "0%", "Desk 120*60*75"},
	} {
		text, unapplied := (&Cell{stored: c.value, style: newStyle(c.format, false)}).Shown()
		if got := strings.TrimSpace(text + " " + unapplied); got != c.want {
			t.Errorf("%v in %s is shown as %q, want %q", c.value, c.format, got, c.want)
		}
	}
}

func TestMarkdownHasEveryCellAndPlacesTheFormulas(t *testing.T) {
	parts := officetest.Workbook(officetest.Rows("Total|=B4*2", "", "a|b|c||A note", "x|2|=B4/8", "y|3|=OWN()"))
	parts["xl/_rels/sheet1.xml.rels"] = officetest.Relations("drawing", "drawing.xml")
	parts["xl/drawing.xml"] = "<wsDr><sp><txBody><p><r><t>A box</t></r></p></txBody></sp></wsDr>"
	out, placed, err := markdownOf(read(t, parts))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := out.Text()
	if want := "# Sheet1\n\nTotal 4\n\n| a | b | c | A note |\n|---|---|---|---|\n| x | 2 | 0.25 |  |\n| y | 3 | =OWN() |  |\n\nA box\n"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
	got := ""
	for _, p := range placed {
		got += fmt.Sprintf("%s%s ", text[p.Start:p.End], p.Cell.Formula)
	}
	if got != "4=B4*2 0.25=B4/8 =OWN()=OWN() " {
		t.Errorf("the formulas are at %s", got)
	}
	if len(out.Unread) != 1 || !strings.Contains(out.Unread[0].Why, "Sheet1!C5") {
		t.Errorf("the gaps are %v", out.Unread)
	}
}

func TestTheHeaderIsFoundBelowTitlesAndBesideNotes(t *testing.T) {
	for _, rows := range []string{
		"Report|Q4;;a|b;x|-5",
		"Report|Q4;;a|b;x|y",
		"Report|Q4|Draft|Ann;;a|b;x|5;y|6",
		"a|b;x|5||Rate|0.2|a year;y|6",
		"|||Notes;a|b;x|5||In USD;y|6",
	} {
		table, err := read(t, officetest.Workbook(officetest.Rows(strings.Split(rows, ";")...))).First().Table()
		if got := fmt.Sprint(lists.Map(table, textsOf)); err != nil || !strings.HasPrefix(got, "[[a b] [x ") {
			t.Errorf("the table of %s is %s (%v)", rows, got, err)
		}
	}
}

func TestASavedZeroIsKept(t *testing.T) {
	const zero = `<c><f>1+1</f><v>0</v></c>`
	for _, c := range []struct{ setting, cells, want string }{
		{"", zero, "2"},
		{"", zero + `<c><f>2+2</f><v>4</v></c>`, "0 4"},
		{`<fileVersion appName="Calc"/>`, zero, "0"},
		{`<fileVersion appName="Calc"/><calcPr fullCalcOnLoad="1"/>`, zero, "2"},
	} {
		parts := withCells(c.cells)
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "<sheets>", c.setting+"<sheets>", 1)
		if got := firstRow(read(t, parts)); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.setting, c.cells, got, c.want)
		}
	}
}

func TestWholeColumnsStayWithinTheLimitOnCalculation(t *testing.T) {
	rows := make([]string, 7000)
	for i := range rows {
		rows[i] = fmt.Sprintf("1|=A%d/SUM(A:A)|=SUM(B$1:B%[1]d)|=VLOOKUP(C%[1]d,C:C,1,FALSE)", i+1)
	}
	rows[0] += "|=TODAY()" // so that each range is also searched for cells that change
	if last := read(t, officetest.Workbook(officetest.Rows(rows...))).First().Cell(Address{len(rows), 4}); !agree(last.Text(), "1") {
		t.Errorf("got %+v", last)
	}
}
