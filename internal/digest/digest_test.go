package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rescore/rescore/transcripts"
)

const program = `import json, sys
records = [json.loads(line) for line in open(sys.argv[1])]
totals = {}
for record in records:
    totals[record['city']] = totals.get(record['city'], 0) + record['amount']
print(sorted(totals.items()))
`

func shellCalls(lines ...string) []transcripts.Call {
	calls := make([]transcripts.Call, len(lines))
	for i, line := range lines {
		calls[i] = transcripts.Call{Name: "Bash", Kind: transcripts.KindShell, Command: line}
	}
	return calls
}

// acts makes a call of each word: a tool's letter (r reads, e edits, s runs), a digit for its arguments,
// then "!" if it failed, or its output. A "|" starts a turn.
func acts(text string) []transcripts.Call {
	kinds := map[byte]transcripts.Kind{'r': transcripts.KindRead, 'e': transcripts.KindEdit, 's': transcripts.KindShell}
	var calls []transcripts.Call
	for turn, words := range strings.Split(text, "|") {
		for word := range strings.FieldsSeq(words) {
			calls = append(calls, transcripts.Call{
				Name: word[:1], Kind: kinds[word[0]], Args: transcripts.Plain(word[1:2]),
				Output: transcripts.Plain(word[2:]), Failed: word[2:] == "!", Turn: turn,
			})
		}
	}
	return calls
}

func workOf(calls []transcripts.Call, files ...transcripts.File) *Work {
	return Of(&transcripts.Run{Calls: transcripts.Known(calls), Files: transcripts.Known(files)})
}

func TestWaste(t *testing.T) {
	for text, want := range map[string][2]int{
		"r1 r1":                 {0, 0},
		"r1 r2 r1 r3 r1":        {3, 0},
		"s1 s2 s1 s2 s1 s2":     {3, 0},
		"e1 e1 e1 e1":           {4, 0},
		"s1 e1 s1 e2 s1":        {0, 0},
		"s1a s1b s1c":           {0, 0},
		"r1 | r1 | r1":          {0, 0},
		"s1! s1":                {0, 0},
		"s1! r1 s1!":            {0, 2},
		"s1! e1 s1! e2 s1!":     {0, 0},
		"e1! r1 e2! r2 e3!":     {0, 3},
		"s1! s2!":               {0, 0},
		"e1! e2! e3! e4":        {0, 3},
		"r1 r1 r1 s1! s1! s1! ": {3, 3},
		"r1! e1! s1! | s1! r2 ": {0, 0},
	} {
		work := workOf(acts(text))
		if loop, retry := cmp.Or(work.Loop, &Repetition{}), cmp.Or(work.Retry, &Repetition{}); [2]int{loop.Times, retry.Times} != want {
			t.Errorf("%s: a loop of %d and %d tries, want %v", text, loop.Times, retry.Times, want)
		}
	}
}

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`cd /tmp && pip3 install -q pypdf 2>&1 | tail -1; python3.12 /srv/a/fill.py "a; b.pdf"`: "pip install,python fill.py",
		`/bin/zsh -lc "LANG=C sudo apt-get update && git status && git commit -m 'x && y'"`:     "apt-get update,git commit",
		"for f in *.pdf; do pdftotext \\\n $f; done # then; nothing\npython -m pytest -q":       "pdftotext,python -m pytest",
		"cat > notes.md <<-'END'\nmake all\n\tEND\npandoc notes.md; pandoc b.md; zip a b":       "pandoc,zip",
		"timeout 60 pytest -q; uv run --with pandas python report.py":                           "pytest,python report.py",
		"python ~/.claude/skills/pdf/scripts/fill.py; ls; qpdf a":                               "",
	} {
		if commands := workOf(shellCalls(line)).Commands; strings.Join(commands, ",") != want {
			t.Errorf("%s: got %q, want %q", line, commands, want)
		}
	}
}

func TestScripts(t *testing.T) {
	sketch, _ := NewSketch(program)
	files := []transcripts.File{
		{Path: `C:\work\sum.PY`, Text: transcripts.Known(program)},
		{Path: "added.py", Added: transcripts.Known(program)},
		{Path: "notes.md", Text: transcripts.Known(program)},
		{Path: "tiny.py", Text: transcripts.Known("print(1)")},
	}
	got := workOf(shellCalls(
		"python3 - <<'EOF'\n"+program+"EOF", "cat <<EOF >/tmp/saved.py\n"+program+"EOF\nls", `python -c "`+program+`"`, `node -e "console.log(1)"`,
	), files...).Scripts
	var want []Script
	for _, name := range []string{"sum.PY", "added.py", "python <<", "saved.py", "python -c"} {
		want = append(want, Script{name, sketch})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSketchesNeverChange(t *testing.T) {
	const saved = "75010049ca820062ee0000e4718d00001f0027f481000000001aed2286b60013"
	sketch, _ := NewSketch(program)
	if sketch != saved {
		t.Errorf("the sketch is %v, and saved results hold %s", sketch, saved)
	}
}

func TestSimilarityTracksSharedText(t *testing.T) {
	text := func(from, to int) []byte {
		var words []string
		for i := from; i < to; i++ {
			words = append(words, fmt.Sprintf("%c%c", 'a'+i/26, 'a'+i%26))
		}
		sketch, _ := NewSketch(strings.Join(words, " "))
		return Slots(sketch)
	}
	for from, want := range map[int]float64{0: 1, 100: 0.5, 300: 0} {
		if got := Similarity(text(0, 300), text(from, from+300)); got < want-0.2 || got > want+0.2 {
			t.Errorf("shifted by %d words, the similarity is %v, want about %v", from, got, want)
		}
	}
}

func FuzzPrograms(f *testing.F) {
	for _, seed := range []string{"a <<", "a <<<b\nc", "bash -c 'b \\", "x 2>&1 & (y) | \"z", "cat <<E >a.py\n" + program, strings.Repeat("好", 99)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls := shellCalls(line)
		work := workOf(calls)
		commands, scripts := work.Commands, work.Scripts
		if len(commands) > maxCommands || len(scripts) > maxScripts {
			t.Errorf("kept %d commands and %d scripts", len(commands), len(scripts))
		}
		for _, text := range append(commands, streak{first: &calls[0]}.describe().Call) {
			if len(text) > maxDescription+len("…") || utf8.ValidString(line) && !utf8.ValidString(text) {
				t.Errorf("kept %q", text)
			}
		}
	})
}
