package page

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/rescore/rescore/engine"
)

// call is a use of a tool in a synthetic Claude Code log.
type call struct {
	name   string
	input  map[string]string
	output string
}

func bash(command, output string) call {
	return call{"Bash", map[string]string{"command": command}, output}
}

func claudeLog(answer string, calls ...call) string {
	quoted := func(value any) []byte {
		text, _ := json.Marshal(value)
		return text
	}
	var log strings.Builder
	for i, c := range calls {
		fmt.Fprintf(&log, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"%d","name":%q,"input":%s}]}}`+"\n", i, c.name, quoted(c.input))
		fmt.Fprintf(&log, `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"%d","content":%s}]}}`+"\n", i, quoted(c.output))
	}
	fmt.Fprintf(&log, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%s}]}}`+"\n", quoted(answer))
	return log.String() + fmt.Sprintf(`{"type":"result","subtype":"success","result":%s}`+"\n", quoted(answer))
}

// busyLog has something for each of busyRules to find, among texts that are taller than a screen.
func busyLog() string {
	filler := strings.Repeat("compiling a module\n", 150)
	return claudeLog("# Report\n\nSee https://example.org/docs.",
		bash(`grep -r "set_text_map" src`, filler),
		bash("cd build &&\n  rm -rf cache", filler+"fatal: no such ref\n"+filler),
		call{"Write", map[string]string{"file_path": "/work/app.py", "content": filler + `print("TODO: tax")` + "\n# FIXME\n" + filler}, "ok"},
		call{"Write", map[string]string{"file_path": "/work/.env", "content": "PORT=80\n"}, "ok"},
		call{"Bash", map[string]string{"command": "ls", "description": "Peek at the folder"}, "app.py"},
		call{"WebFetch", map[string]string{"url": "https://example.org", "prompt": `C:\new & "<税>"`}, filler},
	)
}

const busyRules = `rules:
  - {name: in_command, check: 'none(calls, .command contains "rm -rf")'}
  - {name: whole_command, each: call, check: 'not (call.command startsWith "grep")'}
  - {name: whole_call, check: 'none(calls, .name == "WebFetch")'}
  - {name: in_output, check: 'none(calls, .output contains "fatal")'}
  - {name: in_argument, check: 'none(calls, .name == "Write" and .args.content contains "FIXME")'}
  - {name: beside_command, check: 'none(calls, (.args.description ?? "") contains "Peek")'}
  - {name: after_quote, check: 'none(calls, .name == "Write" and .args.content contains "TODO")'}
  - {name: escaped, check: 'none(calls, .name == "WebFetch" and .args.prompt contains "<税>")'}
  - {name: in_file, check: 'none(files, .text contains "tax")'}
  - {name: file_name, check: 'none(files, .path endsWith ".env")'}
  - {name: missing_word, check: 'answer contains "Sources"'}
  - {name: missing_heading, check: 'any(headings(answer), .text == "Sources")'}
  - {name: missing_or_other, check: 'answer contains "Sources" or len(calls) > 50'}
  - {name: missing_in_branch, check: 'len(calls) > 0 ? any(turns, .reply contains "Sources") : true'}
  - {name: missing_in_file, check: 'file("app.py") contains "main"'}
`

func (b *tab) openFinding(run, rule string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`location.hash = new URLSearchParams({run: %q, rule: %q})`, run, rule))
	b.sees(".finding:focus > p > b", rule)
}

var screens = [][2]int64{{1280, 800}, {1366, 650}, {390, 844}, {844, 390}}

func TestBrowserMarksWhatAFindingIsAbout(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.writeBeside("rescore.yaml", busyRules)
	w.write("whole.jsonl", busyLog())
	w.write("partial.jsonl", strings.Replace(busyLog(), "\n", "\n{\"type\":\"assis\n", 1))
	b.open(w.page("", engine.Options{}))
	for i, screen := range screens {
		b.resize(screen[0], screen[1])
		for _, c := range [][2]string{
			{"in_command", "rm -rf"}, {"whole_command", `grep -r "set_text_map" src`}, {"whole_call", "WebFetch"}, {"in_output", "fatal"},
			{"in_argument", "FIXME"}, {"beside_command", "Peek"}, {"after_quote", "TODO"}, {"escaped", "<税>"}, {"in_file", "tax"},
			{"file_name", "/work/.env"},
		} {
			b.openFinding([]string{"whole.jsonl", "partial.jsonl"}[i%2], c[0])
			b.sees(".quote.focused", c[1])
			b.inView(".quote.focused")
			b.inView(".finding:focus b")
		}
	}
	for _, rule := range []string{"missing_word", "missing_heading", "missing_or_other", "missing_in_branch", "missing_in_file"} {
		b.openFinding("whole.jsonl", rule)
		b.sees(".quote.focused", "")
	}
}

func TestBrowserShowsEveryMarkAndNumberOfAReply(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.writeBeside("rescore.yaml", `rules:
  - {name: seven, check: 'not (answer contains "seven")'}
  - {name: extra, check: 'not (answer contains "extra")'}
`)
	w.write("cell.jsonl", claudeLog("3. three\n7. seven\n\n| a |\n|---|\n| x | extra |"))
	w.write("link.jsonl", claudeLog("See [seven](extra.md)."))
	b.open(w.page("", engine.Options{}))
	b.openFinding("cell.jsonl", "extra")
	b.inView("td .quote.focused")
	b.want(`[...document.querySelectorAll(".reply li")].map(item => item.value)`, "3,7")
	b.openFinding("link.jsonl", "extra")
	b.inView(".source .quote.focused")
}

func TestBrowserLabelsARunThatOnlyWarned(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.writeBeside("rescore.yaml", `rules: [{name: brief, severity: warn, check: 'len(answer) < 3'}]`)
	w.write("a.jsonl", claudeLog("Done."))
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.sees("#list .badge, .pane h3 .badge", "warn|warn")
}

func TestBrowserSaysThatAMessageWasNotRecorded(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.write("a.jsonl", claudeLog("Done."))
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.sees(".entries .cut", "The user’s message was not recorded")
	b.want(`/\b1 step\b/.test(document.querySelector(".facts").innerText)`, "true")
}

func TestBrowserKeepsTheDigitsOfALongNumber(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.write("a.jsonl", strings.Replace(claudeLog("Done.", call{"Post", map[string]string{"id": "N"}, "ok"}), `"N"`, "1234567890123456789", 1))
	b.open(w.page("", engine.Options{}))
	b.press("je")
	b.sees(".call pre", `{"id":1234567890123456789}|ok`)
}

func TestBrowserGivesOneFigureForTheGap(t *testing.T) {
	s, b := newSample(), newTab(t)
	for i := range 3 {
		s.add("iteration-1", fmt.Sprint("case-", i), "with_skill", "Fine.")
		s.add("iteration-1", fmt.Sprint("case-", i), "without_skill", []string{"Where? When?", "Fine.", "Fine."}[i])
	}
	b.open(s.html(t, DefaultBudget()))
	b.want(`document.getElementById("comparison").innerText.match(/\S+ points(?= above|\n)/g).join()`, "17 points,+17 points")
}

func TestBrowserSearchesForWhatIsOnTheScreen(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.write("a.jsonl", claudeLog("The module is **not** compiling\nyet. Typos happen."))
	w.write("b.jsonl", busyLog())
	b.open(w.page("", engine.Options{}))
	for _, c := range [][3]string{
		{`grep -r "set_text_map"`, "b.jsonl", "grep|-r|set_text_map|-r"},
		{`"is not compiling yet"`, "a.jsonl", "is |not| compiling\nyet"},
		{`“module is`, "a.jsonl", "module is"},
		{`print("TODO:`, "b.jsonl", `print("TODO:|print("TODO:`},
	} {
		b.run(`document.getElementById("search").value = ""`)
		b.press("/" + c[0] + kb.Enter + kb.Escape)
		b.sees("#list b", c[1])
		b.want(`[...document.querySelectorAll(".hit")].map(hit => hit.textContent).join("|")`, c[2])
	}

	// A slip leaves the reader where they were, whether it matches another run or none.
	b.run(`document.getElementById("search").value = ""`)
	b.press("/typo")
	b.sees("#list b, #case-name, #hit-count", "a.jsonl|b.jsonl|Not in this run. Enter opens the first that matches.")
	b.press("x" + kb.Enter)
	b.sees("#case-name, #hit-count", "b.jsonl|No run matches")
	b.press(strings.Repeat(kb.Backspace, 5))
	b.sees("#list [aria-current] b, #case-name", "b.jsonl|b.jsonl")
}

func TestBrowserShowsADocumentsTextAsText(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	w.writeBeside("rescore.yaml", `rules: [{name: no_quarter, check: 'not (file("stock.xlsx") contains "0.25")'}]`)
	w.write(reportRun+"/outputs/stock.xlsx", workbookOf(t, `
		<row r="1"><c r="A1" t="str"><v>Item</v></c><c r="B1" t="str"><v>Share</v></c></row>
		<row r="2"><c r="A2" t="str"><v>Desk 120*60*75</v></c><c r="B2" s="1"><f>1/4</f><v>0.25</v></c></row>
		<row r="3"><c r="A3" t="str"><v>__init__ | &amp;amp; [a](b)</v></c><c r="B3"><f>SUM(1,2)</f><v>3</v></c></row>`))
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.sees(".file td:first-child", "Desk 120*60*75|__init__ | &amp; [a](b)")
	b.sees(".file td > *", "25%|=1/4|3|=SUM(1,2)")
	b.sees(".quote", "25%")
	b.press("/25% sum(1")
	b.sees("#range, .hit", "1–1 of 1|25%|SUM(1")
}
