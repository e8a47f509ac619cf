package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rescore/rescore/internal/observations/needs"
	"github.com/rescore/rescore/rules"
)

func unconfined() *Runner {
	runner, _ := New(context.Background(), Options{Unconfined: true}) // only confining can fail
	return runner
}

func TestAProbeHasALimitOnProcesses(t *testing.T) {
	runner, err := New(t.Context(), Options{})
	needs.Met(t, err)
	result, err := runner.Run(t.Context(), &rules.ProbeRequest{Args: []string{"grep", "processes", "/proc/self/limits"}, Timeout: time.Minute})
	if fields := strings.Fields(result.Stdout); err != nil || len(fields) < 4 || fields[3] != "1024" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestOnlyOldStagesAreClearedAway(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	for name, age := range map[string]time.Duration{stagePrefix + "old": 48 * time.Hour, stagePrefix + "new": 0, "other": 48 * time.Hour} {
		path, then := filepath.Join(folder, name), time.Now().Add(-age)
		if os.Mkdir(path, 0o777) != nil || os.Chtimes(path, then, then) != nil {
			t.Fatal("cannot make", path)
		}
	}
	unconfined()
	if left, _ := os.ReadDir(folder); len(left) != 2 || left[1].Name() != stagePrefix+"new" {
		t.Errorf("got %v", left)
	}
}
