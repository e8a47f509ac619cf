package page

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/transcripts"
)

const (
	reportRun = "iteration-1/report/with_skill"
	// excelCSV has a byte order mark and line endings that must survive saving.
	excelCSV = "\ufeffcity,n\r\n\"Porto, PT\",3\r\n"
)

func pngFile(t *testing.T) string {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 30, 20))); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// workbookOf makes a workbook of one sheet. The style 1 is a percentage, and 2 a fraction.
func workbookOf(t *testing.T, rows string) string {
	const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	var file bytes.Buffer
	book := zip.NewWriter(&file)
	err := book.AddFS(fstest.MapFS{
		"[Content_Types].xml": {Data: []byte(`<Types/>`)},
		"_rels/.rels":         {Data: []byte(`<Relationships><Relationship Id="b" Type="` + relationships + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`)},
		"xl/_rels/workbook.xml.rels": {Data: []byte(`<Relationships><Relationship Id="s" Type="` + relationships + `/worksheet" Target="sheet.xml"/>
			<Relationship Id="t" Type="` + relationships + `/styles" Target="styles.xml"/></Relationships>`)},
		"xl/workbook.xml": {Data: []byte(`<workbook xmlns:r="` + relationships + `"><sheets><sheet name="Sheet1" sheetId="1" r:id="s"/></sheets></workbook>`)},
		"xl/styles.xml":   {Data: []byte(`<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="12"/></cellXfs></styleSheet>`)},
		"xl/sheet.xml":    {Data: []byte(`<worksheet><sheetData>` + rows + `</sheetData></worksheet>`)},
	})
	if err := errors.Join(err, book.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// everyOutput has one run with an output of each kind. Those that can name an address name this one.
func everyOutput(t *testing.T, address string) *workspace {
	w := newWorkspace(t)
	w.writeBeside("rescore.yaml", `
let: {config: 'yaml(file("plan.yaml"))'}
rules:
  - {name: asks_nothing, check: 'len(questions(file("answer.md"))) == 0'}
  - {name: low_risk, check: config.risk.limit < 5}
  - {name: no_north, check: 'not mentions(file("margins.xlsx"), "north")'}
`)
	for name, content := range map[string]string{
		"answer.md": "# 报告 😀\n\n| Region | Note |\n|---|---|\n| 北 | fine |\n\nIs **this** enough? ![x](" + address + ")\n\n![y](./chart.png)\n",
		"bars.svg":  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="10"><image href="` + address + `"/></svg>`,
		"chart.png": pngFile(t),
		"data.csv":  excelCSV,
		"index.html": `<link rel="preconnect" href="` + address + `"><link rel="stylesheet" href="site.css"><meta http-equiv="refresh" content="0;` + address + `">` +
			`<h1>Sales</h1><img src="chart.png"><img src="` + address + `"><a href="` + address + `">more</a><script>fetch("` + address + `")</script>`,
		"margins.xlsx": workbookOf(t, `<row r="1"><c r="A1" t="str"><v>Region</v></c><c r="B1" t="str"><v>Margin</v></c></row>
			<row r="2"><c r="A2" t="str"><v>North</v></c><c r="B2"><v>12</v></c></row>`),
		"plan.yaml": "size:\n  limit: 1\nrisk:\n  limit: 9\n",
		"site.css":  "h1 { color: teal }",
		"torn.docx": "\x00not a document",
	} {
		w.write(reportRun+"/outputs/"+name, content)
	}
	w.write(reportRun+"/transcript.md", "I **read** the figures.")
	return w
}

// listener is a local server that fails the test if anything connects to it.
func listener(t *testing.T) string {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	t.Cleanup(func() {
		if server.Close(); connections.Load() > 0 {
			t.Error("an output made the browser open a connection")
		}
	})
	return server.URL
}

func TestBrowserShowsOutputsAsWhatTheyAre(t *testing.T) {
	w, b := everyOutput(t, listener(t)), newTab(t)
	b.open(w.page("", engine.Options{}))
	b.openRun(reportRun)
	b.sees(".file h1", "报告 😀|Sheet1")
	b.sees(".file :is(th, td)", "Region|Note|北|fine|city|n|Porto, PT|3|Region|Margin|North|12")
	b.want(`[...document.images].map(image => image.naturalWidth)`, "30,40,30")
	b.want(`[...document.querySelectorAll(".detail")].some(e => e.textContent.includes("torn.docx does not open"))`, "true")
	b.sees(".quote", "Is |this| enough?|North|limit: 9")
	b.press("r")
	b.sees(".file h1, .quote", "Is **this** enough?|North|limit: 9")
	b.press("re")
	b.sees(".file strong", "this|read")

	b.sees("iframe", "")
	b.press("v")
	b.want(`document.querySelector("iframe").getAttribute("sandbox")`, "")
	b.want(`["color: teal", "<h1>Sales", 'src="data:image/png', "http:", "script"].map(part => document.querySelector("iframe").srcdoc.includes(part))`,
		"true,true,true,false,false")

	for name, want := range map[string]string{"chart.png": pngFile(t), "data.csv": excelCSV} {
		_, got := b.saved(name, func() {
			b.run(fmt.Sprintf(`[...document.querySelectorAll(".file > summary")].find(e => e.firstChild.textContent === %q).querySelector(".save").click()`, name))
		})
		if string(got) != want {
			t.Errorf("%s was saved as %q", name, got)
		}
	}
}

func TestBrowserShowsGradesAndASoleOutputOnce(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	for arm, passed := range map[string]bool{"with_skill": true, "without_skill": false} {
		w.write("iteration-1/report/"+arm+"/outputs/answer.md", "Sales *rose*.")
		w.write("iteration-1/report/"+arm+"/grading.json", fmt.Sprintf(`{"expectations": [{"text": "Short", "passed": true}, {"text": "Has a total", "passed": %v}]}`, passed))
	}
	b.open(w.page("", engine.Options{}))
	b.sees(".chart :is(figcaption span, .bar)", "Pass rate|100%|100%|Recorded grades|2/2|1/2")
	b.sees(".cohorts td:last-child", "2/2|1/2")
	b.click(".matrix td.fail a")
	b.sees("#list .grades", "grades 2/2|grades 1/2")
	b.sees(".pane:not(.counterpart) :is(header .grades, .grade summary, .markdown)", "grades 1/2|Has a total|Sales rose.")
}

func TestBrowserShowsFilesThatAShellWrote(t *testing.T) {
	const command = `tar xf in.tar; cat > notes.md <<'END'\n# Notes\nEND\n./count > n.csv; test -f lock || touch lock`
	w, b := newWorkspace(t), newTab(t)
	w.write("run.jsonl", `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"`+command+`"}}]}}
{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":""}]}}
{"type":"result","subtype":"success","result":"Done."}
`)
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.sees(".to-files, .file :is(b, h1, .detail)", "2 files ↓|notes.md|8 bytes|Notes|n.csv|the recording does not show its content")
	b.sees(".unsure", "There may be more files: the log does not show which files `tar xf in.tar` wrote.")
}

func TestBrowserKeepsATranscriptThatWasReadAsTurns(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.write(reportRun+"/transcript.md", "# Setting\n\nUser: Hello\n\nAssistant: Good day\n")
	w.write(reportRun+"/grading.json", grading("none"))
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.sees(".reply .prose, .file :is(b, h1)", "Good day|transcript.md")
	b.press("e")
	b.sees(".file h1", "Setting")
}

func TestBrowserShowsAnEditAsADiff(t *testing.T) {
	s := twoArms()
	const args = `{"old_string":"days: 3\ncity: Porto","new_string":"days: 4\ncity: Porto"}`
	s.recordings[2].Calls.Value[0] = transcripts.Call{Name: "Edit", Kind: transcripts.KindEdit, Args: transcripts.Plain(args), Turn: 1}
	b := newTab(t)
	b.open(s.html(t, DefaultBudget()))
	b.press("jbe")
	b.sees(".removed, .added", "-days: 3\n|+days: 4\n")
	b.press("r")
	b.sees(".call pre", args)
}

func TestBrowserMatrixKeepsItsNamesWithHundredsOfRules(t *testing.T) {
	w := newWorkspace(t)
	var suite strings.Builder
	suite.WriteString("rules:\n")
	for i := range 20 {
		fmt.Fprintf(&suite, "- {name: common_%d, check: 'len(files) > 0'}\n", i)
	}
	for i := range 300 {
		fmt.Fprintf(&suite, "- {name: own_%d, cases: [case-%d], check: 'len(files) > %d'}\n", i, i/10, i/299)
		w.write(fmt.Sprintf("iteration-1/case-%d/with_skill/outputs/answer.md", i/10), fmt.Sprint(i))
	}
	w.writeBeside("rescore.yaml", suite.String())
	b := newTab(t)
	b.resize(390, 800)
	b.open(w.page("", engine.Options{}))
	b.want(`document.querySelectorAll("th.rule").length`, "21")
	b.run(`document.querySelector(".matrix tbody:last-child td:last-child").scrollIntoView({block: "end", inline: "end"})`)
	b.inView(".matrix tbody:last-child th b")
	b.inView(".matrix tbody:last-child th small")
	b.inView("th.rule:last-child")
	b.inView(".matrix tbody:last-child td:nth-last-child(3)")
	b.click(".matrix tbody:last-child td.fail a")
	b.sees(".passed summary, .finding:focus b:not(.code b)", "29 rules passed, 290 did not apply|own_299")
}
