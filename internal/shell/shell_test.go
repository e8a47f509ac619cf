package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/shell"
)

func TestProgramsAreFoundBehindLaunchersAndInNestedShells(t *testing.T) {
	for line, want := range map[string]string{
		`timeout 60 pytest -q`:                      "pytest",
		`sudo -u ci env A=1 /usr/bin/python3.12 -V`: "python",
		`uv run --with rich ruff check`:             "ruff",
		`echo "$(date)" | tee log && git status`:    "date echo tee git",
		`bash -lc 'cd src; make test'`:              "cd make",
		"cat <<'EOF'\nrm -rf x\nEOF":                "cat",
		`command -v jq`:                             "",
	} {
		commands, err := shell.Parse(line)
		var names []string
		for _, command := range commands {
			if name, _ := command.Program(); name != "" && name != "bash" {
				names = append(names, name)
			}
		}
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("%s runs %q (%v), want %q", line, got, err, want)
		}
	}
}

func TestWritesHaveTheirTextOnlyWhereTheShellExpandsNothing(t *testing.T) {
	for line, want := range map[string]string{
		"cat > a <<'EOF'\n$HOME\nEOF":  `a "$HOME\n"`,
		"cat > a <<EOF\n$HOME\nEOF":    "a unknown",
		"tee a <<EOF\nplain\nEOF":      `a "plain\n"`,
		"sort > a <<'EOF'\nb\na\nEOF":  "a unknown",
		`curl -so "$name.json" a.test`: "*.json unknown",
		`ls 2>/dev/null >&2`:           "",
	} {
		commands, _ := shell.Parse(line)
		got := ""
		for _, write := range commands[0].Changes(func(string) string { return "" }).Written {
			if got = write.Path + " unknown"; write.Exact {
				got = fmt.Sprintf("%s %q", write.Path, write.Text)
			}
		}
		if got != want {
			t.Errorf("%q writes %s, want %s", line, got, want)
		}
	}
}

func TestFilesThatAProgramMayHaveSaved(t *testing.T) {
	scripts := map[string]string{
		"named.py":    "book = load('in.xlsx')\nbook.save('out/sales.xlsx')",
		"computed.py": "OUT = f'{name}.docx'\nload('data.json')\ndoc.save(OUT)",
		"reads.py":    "print(load('in.xlsx'))",
	}
	for line, want := range map[string]string{
		"python named.py":                                "sales.xlsx",
		"uv run python computed.py":                      "*.docx",
		"python reads.py in.xlsx":                        "",
		`python -c "dump(x, open('answer.json', 'w'))"`:  "answer.json",
		"./scripts/unseen.py data.json deck.pptx":        "*.pptx",
		"soffice --convert-to pdf:writer_pdf_Export a.b": "*.pdf",
		"pdftotext a.pdf -":                              "",
	} {
		commands, _ := shell.Parse(line)
		if got := strings.Join(commands[0].Changes(func(name string) string { return scripts[name] }).Saved, " "); got != want {
			t.Errorf("%s may save %q, want %q", line, got, want)
		}
	}
}

func FuzzNoLineCrashes(f *testing.F) {
	for _, seed := range []string{"cp -t a b c", "find . -exec rm {} +", "tar", "python -m", `x=$(cat <<E` + "\nE\n)", "if (", "sudo -u"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		commands, _ := shell.Parse(line)
		for _, command := range commands {
			for _, write := range command.Changes(func(string) string { return line }).Written {
				if !write.Exact && write.Text != "" {
					t.Errorf("%q gives text that is not exact", line)
				}
			}
		}
	})
}
