package page

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rescore/rescore/engine"
)

func TestBrowserOpensTheOtherArmAtTheSameFinding(t *testing.T) {
	filler := strings.Repeat("A day in the old town.\n\n", 100)
	s := newSample()
	s.add("iteration-1", "long", "with_skill", filler+"Where? When?\n\n"+filler)
	s.add("iteration-1", "long", "without_skill", filler+filler+"Where? When?\n\n"+filler)
	b := newTab(t)
	b.open(s.html(t, DefaultBudget()))
	b.click(".matrix tbody:last-child td.fail a")
	b.inView(".pane:not(.counterpart) .quote.focused")
	b.inView(".counterpart .quote.focused")

	b.resize(390, 844)
	b.sees(".counterpart", "")
	b.click("#side-arm")
	b.inView(".counterpart .quote.focused")
	b.sees("#run-id", "iteration-1/long/without_skill")

	// Another cell of the same run shows that run, and not the arm that stood in its place.
	b.run("history.back()")
	b.click(".matrix tbody:last-child td.pass a")
	b.sees("#run-id, .pane h3", "iteration-1/long/with_skill|fail iteration-1 · with_skill · run 1")
}

func TestBrowserKeepsThePlaceInTheOverview(t *testing.T) {
	const cell = ".matrix tbody:nth-last-child(6) td.fail a"
	b := newTab(t)
	b.open(manyRuns(100).html(t, DefaultBudget()))
	for _, screen := range screens {
		b.resize(screen[0], screen[1])
		b.run(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"}); document.querySelector(%[1]q).focus()`, cell))
		b.press(kb.Enter)
		b.sees("#case-name", "case-44")
		b.run("history.back()")
		b.inView(cell + ":focus")
	}

	// The filter hides the cell that was the table's stop for the Tab key.
	b.press(kb.ArrowDown + kb.ArrowDown + "f")
	b.do(chromedp.Focus(chromedp.CSS(".worst a:last-of-type")))
	b.press(kb.Tab)
	b.want(`document.activeElement.matches(".matrix a")`, "true")
}

func TestBrowserHasRoomOnSmallScreens(t *testing.T) {
	const name = "eval-summarise-the-quarterly-report-for-the-board-of-"
	s := newSample()
	s.add("iteration-1", name+"directors", "with_skill", strings.Repeat("A day in the old town.\n\n", 100))
	s.add("iteration-1", name+"trustees", "with_skill", "Fine.")
	b := newTab(t)
	b.resize(390, 844)
	b.open(s.html(t, DefaultBudget()))
	const cutNames = `[...document.querySelectorAll(".matrix th b, #list b, #case-name, #feedback label")].filter(e => e.scrollWidth > e.clientWidth + 1).length`
	b.want(cutNames, "0")
	b.press("j")
	b.want(cutNames, "0")
	b.want("document.documentElement.scrollWidth <= innerWidth", "true")

	b.resize(844, 390)
	b.run(`document.querySelector(".reply p:nth-child(50)").scrollIntoView()`)
	b.want(`[5, 320].every(y => document.elementFromPoint(400, y).closest(".reply"))`, "true")
	b.inView("#comment")
	b.inView("#subject")
	b.want(cutNames, "0")
}

func TestBrowserShowsATallImageAtItsWidth(t *testing.T) {
	var tall bytes.Buffer
	if err := png.Encode(&tall, image.NewGray(image.Rect(0, 0, 1600, 8000))); err != nil {
		t.Fatal(err)
	}
	w, b := newWorkspace(t), newTab(t)
	w.write(reportRun+"/outputs/page.png", tall.String())
	b.open(w.page("", engine.Options{}))
	b.press("j")
	b.want(`[document.images[0].width > 800, document.images[0].width < 1280]`, "true,true")
	b.click(".zoom")
	b.want(`[document.images[0].width, document.documentElement.scrollWidth]`, "1600,1280")
}

func TestBrowserPreviewSaysWhyItIsEmptyAndShowsImagesInStyles(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	for name, content := range map[string]string{
		"scripted/with_skill/outputs/app.html":   `<style>body { margin: 0 }</style><div id="root"></div><script>root.append("Hi")</script>`,
		"styled/with_skill/outputs/a.png":        pngFile(t),
		"styled/with_skill/outputs/css/site.css": `h1 { background: url(../a.png), url("` + listener(t) + `") }`,
		"styled/with_skill/outputs/index.html": `<link rel="stylesheet" href="css/site.css"><style>p { background: url('a.png') }</style>` +
			`<h1>Sales</h1><p style="border-image: URL( ./a.png )">rose`,
	} {
		w.write("iteration-1/"+name, content)
	}
	b.open(w.page("", engine.Options{}))
	b.press("jv")
	b.sees(".preview-frame > *", "Scripts draw all of this page, and they do not run here. Save it to see it as a user would.")
	b.inView(".preview-frame .notice")
	b.press("jv")
	b.want(`document.querySelector("iframe").srcdoc.split("data:image/png").length - 1`, "3")
}

func TestBrowserShowsWhatChangedSinceTheIterationBefore(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	write := func(path, content string) call {
		return call{"Write", map[string]string{"file_path": path, "content": content}, "ok"}
	}
	w.write("iteration-1/trip/with_skill/transcript.jsonl", claudeLog("Go to Porto.\nTake the tram.",
		write("/a/plan.yaml", "days: 3\ncity: Porto\n"), write("/a/notes.txt", "none"), write("/a/old.txt", "old")))
	w.write("iteration-2/trip/with_skill/transcript.jsonl", claudeLog("Go to Faro.\nTake the tram.",
		write("/b/plan.yaml", "days: 4\ncity: Porto\n"), write("/b/notes.txt", "none"), write("/b/new.txt", "new")))
	b.open(w.page("", engine.Options{}))
	b.openRun("iteration-2/trip/with_skill")
	b.sees(".diffs :is(summary b, .removed, .added, p)",
		"Replies|-Go to Porto.\n|+Go to Faro.\n|plan.yaml|-days: 3\n|+days: 4\n|added: new.txt|same text: notes.txt|removed: old.txt")
}

func TestBrowserComparesFormatsAndFormulas(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	for iteration, cells := range map[string]string{
		"iteration-1": `<c s="1"><v>0.25</v></c><c><f>B1*4</f><v>1</v></c>`,
		"iteration-2": `<c s="2"><v>0.25</v></c><c><v>1</v></c>`,
	} {
		w.write(iteration+"/book/with_skill/outputs/book.xlsx", workbookOf(t, `<row><c t="str"><v>税😀</v></c>`+cells+`</row>`))
	}
	b.open(w.page("", engine.Options{}))
	b.openRun("iteration-2/book/with_skill")
	b.sees(".diffs :is(.removed, .added)", "-| 税😀 | 25% (0.25) | 1 (=B1*4) |\n|+| 税😀 | 0.25 (format # ?/?) | 1 |\n")
	b.sees(".pane:not(.counterpart) .formula", "format # ?/?")
}

func TestBrowserTakesNoOtherModelForTheIterationBefore(t *testing.T) {
	w, b := newWorkspace(t), newTab(t)
	writeRounds(w, "trips", "iteration-1/haiku", "iteration-1/opus", "iteration-2/haiku", "iteration-2/opus")
	b.open(w.page("", engine.Options{}))
	for _, model := range []string{"haiku", "opus"} {
		b.openRun("iteration-2/" + model + "/eval-0/with_skill")
		b.sees(".counterpart h3", "pass iteration-1/"+model+" · with_skill · run 1")
		b.openRun("iteration-1/" + model + "/eval-0/with_skill")
		b.sees(".counterpart h3, #side-before:not([hidden])", "")
	}
}
