package main

import (
	"path/filepath"
	"runtime"
	"testing"
)

// A verdict for each run on each other case's rule would make the memory grow with the square of the cases.
func TestThePageIsLinearInCaseRules(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	allocated := func(cases int) float64 {
		a := &app{progress: new(progress)}
		command := a.root()
		command.SetArgs([]string{"check", "--rules", caseRulesExperiment(t, 1, cases).Files[0], "--format", "html", "-o", out})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(0, command.ExecuteContext(t.Context()))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocated(800) / allocated(200); growth > 5 {
		t.Errorf("four times the cases take %.1f times the memory", growth)
	}
}
