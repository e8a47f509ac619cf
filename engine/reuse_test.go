package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rescore/rescore/engine"
)

// quotingSuite fails wherever it can, so that its findings quote every part of a run.
const quotingSuite = `
include: [builtin:conversation]
vars: {unsupported: [a, the]}
rules:
  - {name: whole, check: 'answer == "never" or prompt == "never"', message: "{{ answer }}"}
  - {name: said, each: turn, check: 'turn.reply == "never" or turn.user == "never"', message: "{{ turn.user }}"}
  - {name: did, each: call, check: 'call.name == "never" or call.args[call.name] == 1', message: "{{ call.command }}"}
  - {name: left, each: artifact, check: 'artifact.path == "never"', message: "{{ artifact.text }}"}
  - {name: unsure, check: 'unknown(prompt)'}
`

// Reused memory is wiped, so this fails if the results keep any text of a recording without cloning it.
func TestReusingMemoryChangesNoResult(t *testing.T) {
	root := t.TempDir()
	fixtures, _ := filepath.Glob("../transcripts/archive/testdata/*.txtar")
	for _, path := range fixtures {
		fixture, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range fixture.Files {
			put(t, filepath.Join(root, strings.TrimSuffix(filepath.Base(path), ".txtar"), file.Name), string(file.Data))
		}
	}
	script := strings.Repeat("total = total + price * count; print(total); ", 20)
	put(t, filepath.Join(root, "script.json"), `{"messages":[{"role":"assistant","content":[
		{"type":"tool_use","id":"a","name":"Write","input":{"file_path":"sum.py","content":"`+script+`"}}]}]}`)
	suite := suiteOf(t, put(t, filepath.Join(t.TempDir(), "rescore.yaml"), quotingSuite))
	want := score(t, suite, engine.Options{Paths: []string{root}})
	if len(want.Runs) < 100 {
		t.Fatalf("only %d runs were read", len(want.Runs))
	}
	got := strings.Split(encode(t, score(t, suite, engine.Options{Paths: []string{root}, ReuseMemory: true})), "\n")
	for i, line := range strings.Split(encode(t, want), "\n") {
		if i >= len(got) || got[i] != line {
			t.Fatalf("line %d of the results is no longer\n%s", i+1, line)
		}
	}
}
