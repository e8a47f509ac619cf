package rules_test

import "testing"

func TestWhatARuleLooksFor(t *testing.T) {
	const head = "vars: {banned: [B, C]}\nlet: {shell: '\"A\"', config: json(answer), used: called(\"L\")}\nprobes: {p: {run: [x]}}\nrules:\n- name: r\n  check: "
	for check, want := range map[string]string{
		`not called(shell) and in_order(["B", {name: "C"}]) and used and probe("p").ok`: `{"tools":["A","B","C","L"]}`,
		`none(calls, .name in vars.banned or "D" == .name or .args.name == "x")`:        `{"tools":["B","C","D"]}`,
		`none(vars.banned, called(#)) and "D" not in map(calls, .name)`:                 `{"tools":["B","C","D"]}`,
		`none(calls, .name startsWith "a.b" or .name matches "c+")`:                     `{"tools_patterns":["^a\\.b","c+"]}`,
		`"pdf" not in skills and run.arm != "x" and run.case in ["y"]`:                  `{"arms":["x"],"cases":["y"],"skills":["pdf"]}`,
		`config.name == "y" and config.a.b == nil and config?.c`:                        `{"optional":["config.a.b","config?.c"]}`,
	} {
		rule := parse(t, head+asJSON(check)).Rules[0]
		got := asJSON(rule.Lookups())
		rule.LooksFor = nil // as in results that an earlier release saved
		if recovered := asJSON(rule.Lookups()); got != want || recovered != want {
			t.Errorf("%s looks for %s, and once saved for %s, want %s", check, got, recovered, want)
		}
	}
}

func TestARuleLooksForWhatItsProbeDoes(t *testing.T) {
	rule := parse(t, `{probes: {p: {run: [x, '{{ called("A") }}']}}, rules: [{name: r, check: probe("p").ok}]}`).Rules[0]
	if got := asJSON(rule.Lookups()); got != `{"tools":["A"]}` {
		t.Errorf("got %s", got)
	}
}
