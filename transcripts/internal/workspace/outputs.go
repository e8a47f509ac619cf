package workspace

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/records"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// Past these limits a file is listed with its size, and its text is unknown.
const (
	maxOutputFile = 16 << 20
	maxOutputs    = 64 << 20
)

// readOutputs replaces the run's files with those of its outputs folder. No link is followed out of that.
func (f *RunFolder) readOutputs(run *transcripts.Run, digest *tape.Digest) (problems []transcripts.Problem) {
	report := func(name string, err error) {
		problems = append(problems, f.root.Problem(filepath.Join(f.outputs, name), "cannot be read: "+records.Cause(err)))
	}
	folder, err := os.OpenRoot(f.Path)
	if err != nil {
		report(".", err)
		return problems
	}
	defer folder.Close()
	outputs, err := folder.OpenRoot(filepath.Base(f.outputs))
	if err != nil {
		report(".", err)
		return problems
	}
	defer outputs.Close()

	var files []transcripts.File
	_ = fs.WalkDir(outputs.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(f.outputs, name)
		switch {
		case err != nil:
			report(name, err)
		case IsClutter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case IsClutter(entry.Name()), entry.IsDir(), name == "transcript.md", name == "metrics.json", path == f.Transcript:
		default:
			if info, err := outputs.Stat(name); err == nil && info.Mode().IsRegular() {
				position := transcripts.Position{Source: f.root.Source(path)}
				files = append(files, transcripts.File{Path: name, Size: transcripts.Known(int(info.Size())), Position: position})
			}
		}
		return nil
	})
	slices.SortFunc(files, func(a, b transcripts.File) int { return strings.Compare(a.Path, b.Path) })

	var texts []string
	left, unread := maxOutputs, false
	for i := range files {
		file := &files[i]
		digest.AddText(file.Path)
		file.Content = storedFile(filepath.Join(f.outputs, file.Path))
		if file.Size.Value > min(maxOutputFile, left) {
			digest.AddText(strconv.Itoa(file.Size.Value))
			unread = true
			continue
		}
		left -= file.Size.Value
		text, err := readOutput(outputs, file.Path, file.Size.Value)
		if err != nil {
			report(file.Path, err)
			unread = true
		} else if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
			text, file.Content = strings.ReplaceAll(text, "\r\n", "\n"), nil
			file.Text, file.Added, texts = transcripts.Known(text), transcripts.Known(text), append(texts, text)
		}
		digest.AddText(text)
	}
	run.Files, run.ShellFiles = transcripts.Known(files), nil
	if !run.Answer.Known && len(texts) == 1 && !unread {
		run.Answer = transcripts.Known(texts[0])
	}
	return problems
}

func readOutput(outputs *os.Root, name string, size int) (string, error) {
	file, err := outputs.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(records.Decoded(io.LimitReader(file, int64(size))))
	return string(text), err
}

// storedFile reads a file that is not plain text, when its bytes are needed.
type storedFile string

func (path storedFile) Bytes() ([]byte, error) { return os.ReadFile(string(path)) }

// readNarrative returns the transcript.md of the run folder or of its outputs, or nil.
func (f *RunFolder) readNarrative() *transcripts.File {
	for _, dir := range []string{f.Path, f.outputs} {
		path := filepath.Join(dir, "transcript.md")
		if text, err := records.ReadFile(path); dir != "" && err == nil && utf8.ValidString(text) {
			known := transcripts.Known(strings.ReplaceAll(text, "\r\n", "\n"))
			return &transcripts.File{
				Path: "transcript.md", Text: known, Added: known, Size: transcripts.Known(len(text)),
				Position: transcripts.Position{Source: f.root.Source(path)},
			}
		}
	}
	return nil
}
