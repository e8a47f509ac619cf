package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheManualsOutputIsTrue runs the commands in each page's console blocks, in order, in a copy of the examples.
// A line of "…" stands for any lines.
func TestTheManualsOutputIsTrue(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	blocks, ran := regexp.MustCompile("(?s)```console\n(.*?)```"), 0
	for _, page := range append(pages, "../../README.md", "../../examples/strategy-builder/README.md", "../../examples/margin-column/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		dir := ""
		for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
			if dir == "" {
				dir = t.TempDir()
				if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
					t.Fatal(err)
				}
			}
			for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
				command, want, _ := strings.Cut(step, "\n")
				if folder, ok := strings.CutPrefix(command, "cd "); ok {
					dir = filepath.Join(dir, folder)
					continue
				}
				shell := exec.Command("sh", "-c", strings.Replace(command, "go run ./cmd/rescore", "rescore", 1))
				shell.Dir = dir
				got, _ := shell.CombinedOutput() // the output says what the exit status is
				if ran++; !elided(want).MatchString(strings.TrimSpace(string(got)) + "\n") {
					t.Errorf("%s: %s\nprints:\n%s", page, command, got)
				}
			}
		}
	}
	if ran == 0 {
		t.Error("the manual has no console blocks")
	}
}

func elided(output string) *regexp.Regexp {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	for i, line := range lines {
		if lines[i] = regexp.QuoteMeta(line) + `\n`; line == "…" {
			lines[i] = `(?:.*\n)*`
		}
	}
	return regexp.MustCompile("^" + strings.Join(lines, "") + "$")
}
