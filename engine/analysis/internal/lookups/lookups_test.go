package lookups

import (
	"reflect"
	"testing"
)

func TestIn(t *testing.T) {
	got := In(nil, `not called("bash") and in_order(["A", "B"])`, `none(calls, .name in ["C"] or "D" == .name or .args.name == "x")`,
		`"pdf" not in skills and mentions(answer, "E")`, `config.name == "y" and config.a.b == nil`, "hash 12ab")
	want := &Names{Tools: []string{"bash", "A", "B", "C", "D"}, Skills: []string{"pdf"}, Optional: []string{"config.a.b"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !got.IsOptional("config.a") || got.IsOptional("config.ab") {
		t.Error("only a path and those above it are optional")
	}
}

func TestInFollowsLetsAndVars(t *testing.T) {
	definitions := map[string]string{"shell": `"A"`, "vars.banned": `["B","C"]`, "circle": "circle"}
	for source, want := range map[string][]string{
		`not called(shell)`:                 {"A"},
		`none(calls, .name in vars.banned)`: {"B", "C"},
		`none(vars.banned, called(#))`:      {"B", "C"},
		`"D" not in map(calls, .name)`:      {"D"},
		`called(circle)`:                    nil,
	} {
		if got := In(definitions, source).Tools; !reflect.DeepEqual(got, want) {
			t.Errorf("%s looks for %q, want %q", source, got, want)
		}
	}
}

func TestNearMiss(t *testing.T) {
	names := []string{"Bash", "Read", "WebFetch", "mcp__db__drop_table", "ls"}
	for wanted, want := range map[string]string{
		"bash": "Bash", "Bsah": "Bash", "Bas": "Bash", "web_fetch": "WebFetch", "web*": "WebFetch", "drop_table": "mcp__db__drop_table",
		"Bash": "", "Web*": "", "WebSearch": "", "Write": "", "cs": "",
	} {
		if got := NearMiss(wanted, names); got != want {
			t.Errorf("%s is taken for %q, want %q", wanted, got, want)
		}
	}
}
