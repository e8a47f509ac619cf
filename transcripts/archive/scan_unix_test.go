//go:build unix

package archive_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

func TestLinksAndPipes(t *testing.T) {
	base := t.TempDir()
	root := filepath.Join(base, "root")
	write(t, filepath.Join(root, "z.json"), chat("once"))
	write(t, filepath.Join(root, "c/with_skill/outputs/a.md"), "inside")
	secret, pipe := write(t, filepath.Join(base, "outside/x.json"), chat("linked")), filepath.Join(root, "pipe.jsonl")
	if err := errors.Join(
		os.Symlink(".", filepath.Join(root, "loop")), os.Symlink("z.json", filepath.Join(root, "a.json")),
		os.Symlink("../outside", filepath.Join(root, "more")), os.Symlink("absent", filepath.Join(root, "dead.json")),
		os.Symlink(secret, filepath.Join(root, "c/with_skill/outputs/leak.md")),
		syscall.Mkfifo(pipe, 0o600), syscall.Mkfifo(filepath.Join(root, "c/with_skill/outputs/pipe"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	runs, summary := scan(t, archive.Options{Paths: []string{root}})
	ids := each(runs, func(run *transcripts.Run) string { return run.ID })
	if !slices.Equal(ids, []string{"c/with_skill", "more/x.json", "z.json"}) || len(runs[0].Files.Value) != 3 {
		t.Errorf("got %s", describe(runs, summary))
	}
	if len(summary.Problems) != 1 || summary.Problems[0].Source != "dead.json" || summary.PassedOver != 1 {
		t.Errorf("got %+v", summary)
	}
	for _, unread := range runs[0].Files.Value[1:] {
		if _, err := unread.Bytes(); err == nil || unread.Text.Known || runs[0].Answer.Known {
			t.Errorf("%s was read, or is taken not to be the answer", unread.Path)
		}
	}
	if !archive.Covers([]string{root}, secret) {
		t.Error("a recording that is reached through a link is not covered")
	}

	go func() { _ = os.WriteFile(pipe, []byte(chat("piped")), 0o600) }()
	if runs, _ := scan(t, archive.Options{Paths: []string{pipe}}); !slices.Equal(answers(runs), []string{"piped"}) {
		t.Errorf("a pipe that is named gives %q", answers(runs))
	}
}

func TestAFolderThatAPathReachesThroughALinkCountsOnce(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "logs/today/a.json"), chat("once"))
	if err := os.Symlink("logs/today", filepath.Join(root, "latest")); err != nil {
		t.Fatal(err)
	}
	if runs, summary := scan(t, archive.Options{Paths: []string{filepath.Join(root, "*")}}); len(runs) != 1 {
		t.Errorf("got %s", describe(runs, summary))
	}
}

func TestADeepTreeNeedsFewFileDescriptors(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, strings.Repeat("d/", 100), "chat.json"), `{"messages":[{"role":"assistant","content":"deep"}]}`)
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 64, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual) //nolint:errcheck // It was the limit before.
	if runs, summary := scan(t, archive.Options{Paths: []string{root}}); len(runs) != 1 || len(summary.Problems) > 0 {
		t.Errorf("got %d runs and the problems %v", len(runs), summary.Problems)
	}
}
