package vocabulary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/rules/internal/lang"
)

// Observer is a probe or a judge of a suite.
type Observer interface {
	// Observe gives the record of its observation of the machine's run, or why there is none.
	Observe(m *lang.Machine) lang.Value
}

func observe(m *lang.Machine, args []lang.Value) lang.Value { return args[0].(Observer).Observe(m) }

var observationFunctions = []*lang.Function{{
	Name: "probe", Params: []lang.Param{written("name")}, Result: probes.Type(), Call: observe,
	Doc: "the recorded outcome of one of the suite's `probes`; unknown until `rescore probe` records it",
}, {
	Name: "judge", Params: []lang.Param{written("name")}, Result: judges.Type(), Call: observe,
	Doc: "the recorded reply of one of the suite's `judges`; unknown until `rescore judge import` stores it",
}}

// ProbeOutcome is how a probe's program ended.
type ProbeOutcome struct {
	ExitCode            int
	Stdout, Stderr      string
	TimedOut, Truncated bool
}

// Record returns the outcome as a rule sees it.
func (p ProbeOutcome) Record() lang.Record { return probes.record(&p) }

// Summary says how the program ended, with the last lines that it printed: that is where errors are.
func (p ProbeOutcome) Summary() string {
	const shownLines = 3
	if p.TimedOut {
		return "stopped at its time limit"
	}
	output := strings.TrimSpace(p.Stderr)
	if output == "" || p.ExitCode == 0 {
		output = strings.TrimSpace(p.Stdout)
	}
	// Python's ~~^^ lines point at nothing once the lines are joined.
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.Trim(line, " ~^") == "" })
	return fmt.Sprintf("exit code %d: %s", p.ExitCode, strings.Join(lines[max(0, len(lines)-shownLines):], "\n"))
}

// stream is unknown for the one that was cut: a test of its text could be wrong either way.
func (p ProbeOutcome) stream(text string) lang.Value {
	const shortestCut = 32 << 10
	if p.Truncated && len(text) >= shortestCut {
		return &lang.Unknown{Why: "the probe printed more than is kept; make it print less"}
	}
	return text
}

var probes = newTable("probe", nil,
	newField("exit_code", number, "the program's exit code", func(p *ProbeOutcome) lang.Value { return p.ExitCode }),
	newField("ok", boolean, "whether it exited with 0, in time", func(p *ProbeOutcome) lang.Value { return p.ExitCode == 0 && !p.TimedOut }),
	newField("stdout", text, "unknown where it was cut at the limit", func(p *ProbeOutcome) lang.Value { return p.stream(p.Stdout) }),
	newField("stderr", text, "unknown where it was cut at the limit", func(p *ProbeOutcome) lang.Value { return p.stream(p.Stderr) }),
	newField("timed_out", boolean, "whether it was stopped at its time limit", func(p *ProbeOutcome) lang.Value { return p.TimedOut }),
)

// JudgeReply is a judge's score and reason.
type JudgeReply struct {
	Score  float64
	Reason string
}

// Record returns the reply as a rule sees it.
func (j JudgeReply) Record() lang.Record { return judges.record(&j) }

var judges = newTable("judge", nil,
	newField("score", number, "on the judge's scale", func(j *JudgeReply) lang.Value { return j.Score }),
	newField("reason", text, "the judge's own words", func(j *JudgeReply) lang.Value { return j.Reason }),
)
