package observations

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rescore/rescore/internal/observations/needs"
	"github.com/rescore/rescore/internal/observations/sandbox"
	"github.com/rescore/rescore/rules"
)

func shell(run, script string) *rules.ProbeRequest {
	return &rules.ProbeRequest{Key: script, Name: "p", Run: run, Args: []string{"sh", "-c", script}, Timeout: time.Minute}
}

// reaching is a complete pass that does what look does.
func reaching(look func(rules.Observations)) Pass {
	return func(_ context.Context, observations rules.Observations) (bool, error) {
		look(observations)
		return true, nil
	}
}

func probing(requests ...*rules.ProbeRequest) Pass {
	return reaching(func(observations rules.Observations) {
		for _, request := range requests {
			observations.Probe(request)
		}
	})
}

func wantProbes(t *testing.T, store *Store, pass Pass, options ProbeOptions, want ProbeSummary) {
	t.Helper()
	if got, err := store.RunProbes(t.Context(), pass, options); err != nil || got != want {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestProbesAreRecordedOnce(t *testing.T) {
	_, err := sandbox.New(t.Context(), sandbox.Options{})
	needs.Met(t, err)
	store := emptyStore(t)
	slow := shell("d", "sleep 600")
	slow.Timeout = time.Millisecond
	pass := probing(shell("b", "echo 42"), shell("a", "echo 42"), shell("c", "exit 3"), slow)
	wantProbes(t, store, pass, ProbeOptions{}, ProbeSummary{Recorded: 3, Failed: 2})
	want := `{"version":1,"kind":"probe","name":"p","run":"a","key":"echo 42","exit_code":0,"stdout":"42\n"}
{"version":1,"kind":"probe","name":"p","run":"c","key":"exit 3","exit_code":3}
{"version":1,"kind":"probe","name":"p","run":"d","key":"sleep 600","exit_code":124,"timed_out":true}
`
	if got := contents(store.path); got != want {
		t.Errorf("the store holds\n%s", got)
	}

	t.Setenv("PATH", "")
	wantProbes(t, must(Open(store.path)), pass, ProbeOptions{}, ProbeSummary{Reused: 3})
	_, err = store.RunProbes(t.Context(), pass, ProbeOptions{Force: true})
	wantError(t, err, "--no-sandbox")
}

func TestOneProbeLeadsToAnother(t *testing.T) {
	needs.Program(t, "sh")
	store := emptyStore(t)
	tally := filepath.ToSlash(filepath.Join(t.TempDir(), "tally"))
	pass := reaching(func(observations rules.Observations) {
		if first, ok := observations.Probe(shell("a", "printf x >> '"+tally+"'; cat '"+tally+"'")); ok {
			observations.Probe(shell("a", "echo "+first.Stdout))
		}
	})
	var progress [][2]int
	options := ProbeOptions{NoSandbox: true, Progress: func(done, total int) { progress = append(progress, [2]int{done, total}) }}
	wantProbes(t, store, pass, options, ProbeSummary{Recorded: 2})
	if want := [][2]int{{0, 1}, {1, 1}, {1, 2}, {2, 2}}; !slices.Equal(progress, want) {
		t.Errorf("the progress was %v", progress)
	}
	wantProbes(t, store, pass, ProbeOptions{NoSandbox: true, Force: true, Prune: true}, ProbeSummary{Recorded: 2, PrunedProbes: 1})
	if got, _ := store.Probe(shell("a", "echo xx")); got.Stdout != "xx\n" {
		t.Errorf("after one forced run the second probe is %+v", got)
	}
}

func TestAFaultIsNotRecordedAndStopsNoOtherProbe(t *testing.T) {
	needs.Program(t, "sh")
	store := must(Open(storeFile(t, contents(version1))))
	a, b := shell("a", "1"), shell("b", "2")
	a.Args[0], b.Args[0] = "no-such-program", "no-such-program"
	got, err := store.RunProbes(t.Context(), probing(b, a, shell("c", "true")), ProbeOptions{NoSandbox: true, Prune: true})
	wantError(t, err, `run "a" and 1 more: cannot run "no-such-program"`)
	if _, recorded := store.Probe(a); recorded || got != (ProbeSummary{Recorded: 1}) || len(store.entries()) != 4 {
		t.Errorf("got %+v and\n%s", got, contents(store.path))
	}
}

func TestAnInterruptKeepsWhatWasFinished(t *testing.T) {
	needs.Program(t, "sh")
	store := emptyStore(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := ProbeOptions{NoSandbox: true, Workers: 1, Progress: func(done, _ int) {
		if done == 1 {
			interrupt()
		}
	}}
	got, err := store.RunProbes(ctx, probing(shell("a", "true"), shell("b", "sleep 600"), shell("c", "false")), options)
	if !errors.Is(err, context.Canceled) || got != (ProbeSummary{Recorded: 1}) || len(must(Open(store.path)).entries()) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestResultsAreSavedWhileOthersRun(t *testing.T) {
	needs.Program(t, "sh")
	store := emptyStore(t)
	waiting := shell("b", "until test -s '"+filepath.ToSlash(store.path)+"'; do sleep 0.1; done")
	wantProbes(t, store, probing(shell("a", "true"), waiting), ProbeOptions{NoSandbox: true}, ProbeSummary{Recorded: 2})
}

func TestPrune(t *testing.T) {
	store := must(Open(storeFile(t, contents(version1))))
	prune := ProbeOptions{Prune: true}
	_, err := store.RunProbes(t.Context(), func(context.Context, rules.Observations) (bool, error) { return false, nil }, prune)
	wantError(t, err, "nothing was pruned")

	kept := &rules.ProbeRequest{Key: "p2"}
	awaiting := reaching(func(observations rules.Observations) {
		observations.Probe(kept)
		observations.Judge(&rules.JudgeRequest{Key: "unanswered"})
	})
	wantProbes(t, store, awaiting, prune, ProbeSummary{Reused: 1, PrunedProbes: 1, KeptJudges: 1})

	if err := must(Open(store.path)).add(probeEntries("from another command")); err != nil {
		t.Fatal(err)
	}
	aside := filepath.Join(filepath.Dir(store.path), "observations.pruned.jsonl")
	wantProbes(t, store, probing(kept), prune, ProbeSummary{Reused: 1, PrunedJudges: 1, PrunedFile: aside})
	lines := strings.SplitAfter(contents(version1), "\n")
	if got, want := contents(store.path), encoded(t, probeEntries("from another command"))+lines[1]; got != want || contents(aside) != lines[0] {
		t.Errorf("kept\n%sand set aside\n%s", got, contents(aside))
	}
}

func TestNothingToSaveMakesNoFile(t *testing.T) {
	store := emptyStore(t)
	wantProbes(t, store, probing(), ProbeOptions{Prune: true}, ProbeSummary{})
	if _, err := os.Stat(store.path); err == nil {
		t.Error("an empty store was written")
	}
}
