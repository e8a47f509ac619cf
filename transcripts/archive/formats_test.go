package archive_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

var update = flag.Bool("update", false, "rewrite the want sections under testdata")

// fixture is a file of testdata: options as YAML, synthetic recordings, and last a section "want" that describes the scan.
type fixture struct {
	*txtar.Archive
	path string
}

func fixtures(t testing.TB) []fixture {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all []fixture
	for _, path := range paths {
		parsed, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, fixture{parsed, path})
	}
	return all
}

func (f fixture) inputs() []txtar.File { return f.Files[:len(f.Files)-1] }

// unpack writes the recordings, as save has them, and returns the options that read them.
func (f fixture) unpack(t *testing.T, save func(name string, data []byte) []byte) archive.Options {
	root := filepath.Join(t.TempDir(), "root")
	for _, file := range f.inputs() {
		write(t, filepath.Join(root, file.Name), string(save(file.Name, file.Data)))
	}
	opts := archive.Options{Paths: []string{"."}}
	if err := yaml.Unmarshal(f.Comment, &opts); err != nil {
		t.Fatal(err)
	}
	for i, path := range opts.Paths {
		opts.Paths[i] = filepath.Join(root, path)
	}
	if opts.Feedback != "" {
		opts.Feedback = filepath.Join(root, opts.Feedback)
	}
	return opts
}

func asItIs(_ string, data []byte) []byte { return data }

func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(filepath.Base(f.path), func(t *testing.T) {
			runs, summary := scan(t, f.unpack(t, asItIs))
			got, want := describe(runs, summary), &f.Files[len(f.Files)-1].Data
			if *update {
				*want = []byte(got)
				write(t, f.path, string(txtar.Format(f.Archive)))
			}
			if got != string(*want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, *want)
			}
		})
	}
}

// describe lists what is known of each run. What it leaves out is unknown, or has its default.
func describe(runs []*transcripts.Run, summary archive.Summary) string {
	var out strings.Builder
	for _, run := range runs {
		fmt.Fprintf(&out, "%s (%s)", run.ID, run.Format)
		for _, label := range [][3]string{
			{"case", run.Case, run.ID}, {"aliases", strings.Join(run.CaseAliases, ",")}, {"arm", run.Arm, transcripts.DefaultArm},
			{"repeat", run.Repeat, "1"}, {"iteration", run.Iteration}, {"model", run.Model}, {"skill", run.Skill},
			{"damaged", fmt.Sprint(run.Damaged), "false"},
		} {
			if label[1] != label[2] {
				fmt.Fprintf(&out, " %s=%s", label[0], label[1])
			}
		}
		facts := slices.Concat(fact("failed", run.Failed), fact("input", run.Tokens.Input), fact("cached", run.Tokens.Cached),
			fact("output", run.Tokens.Output), fact("total", run.Tokens.Total), fact("seconds", run.Seconds), fact("cost", run.Cost),
			fact("steps", run.Steps), fact("score", run.Score), fact("skills", run.Skills), fact("should_trigger", run.ShouldTrigger),
			fact("triggered", run.Triggered), fact("prompt", run.Prompt), fact("answer", run.Answer), fact("feedback", run.Feedback))
		if out.WriteString("\n"); len(facts) > 0 {
			fmt.Fprintf(&out, "  %s\n", strings.Join(facts, " "))
		}
		describeParts(&out, run)
	}
	for _, problem := range summary.Problems {
		fmt.Fprintf(&out, "problem %s\n", problem)
	}
	if summary.PassedOver > 0 {
		fmt.Fprintf(&out, "passed over %d\n", summary.PassedOver)
	}
	return out.String()
}

func describeParts(out *strings.Builder, run *transcripts.Run) {
	for _, turn := range run.Turns.Value {
		fmt.Fprintf(out, "  turn :%d %q -> %q\n", turn.Position.Line, turn.User, turn.Reply)
		for _, ask := range turn.Asks {
			fmt.Fprintf(out, "    ask %q %q\n", ask.Question, ask.Choices)
		}
		for _, call := range turn.Calls {
			fmt.Fprintf(out, "    %s %s %q -> %q", call.Kind, call.Name, call.Command+call.Path, call.Output)
			for i, flag := range []bool{call.Failed, !call.Answered, call.Subagent} {
				if flag {
					out.WriteString([]string{" failed", " unanswered", " subagent"}[i])
				}
			}
			out.WriteString("\n")
		}
	}
	for _, file := range run.Files.Value {
		fmt.Fprintf(out, "  file %s %s\n", file.Path, fact("text", file.Text))
	}
	for _, grade := range run.Grades.Value {
		verdict := "undecided"
		if grade.Passed != nil {
			verdict = fmt.Sprint(*grade.Passed)
		}
		fmt.Fprintf(out, "  grade %q %s\n", grade.Text, verdict)
	}
	for _, note := range run.Notes {
		fmt.Fprintf(out, "  note %s\n", note)
	}
}

func fact[T any](name string, value transcripts.Maybe[T]) []string {
	if !value.Known {
		return nil
	}
	if text, ok := any(value.Value).(string); ok {
		return []string{fmt.Sprintf("%s=%q", name, text)}
	}
	return []string{fmt.Sprintf("%s=%v", name, value.Value)}
}

func TestInspectZip(t *testing.T) {
	sample := func(id, answer string) string {
		return `{"id":` + id + `,"epoch":1,"messages":[{"role":"assistant","content":"` + answer + `"}]}`
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for _, member := range [][2]string{
		{"_journal/start.json", `{"eval":{"model":"m"}}`}, {"samples/10_epoch_1.json", sample("10", "ten")},
		{"samples/2_epoch_1.json", sample("2", "first try")}, {"samples/2_epoch_1.json", sample("2", "two")}, {"samples/3_epoch_1.json", "{"},
	} {
		part, _ := w.CreateHeader(&zip.FileHeader{Name: member[0], Method: zstd.ZipMethodWinZip})
		fmt.Fprint(part, member[1])
	}
	w.Close()
	path := write(t, filepath.Join(t.TempDir(), "log.eval"), data.String())
	for _, opts := range []archive.Options{{Paths: []string{path}}, {Paths: []string{"-"}, Stdin: &data}} {
		runs, summary := scan(t, opts)
		if got := answers(runs); !slices.Equal(got, []string{"two", "ten"}) || runs[0].Model != "m" || runs[1].Case != "10" {
			t.Errorf("got %q", got)
		}
		if len(summary.Problems) != 1 || !strings.Contains(summary.Problems[0].Message, "samples/3_epoch_1.json") {
			t.Errorf("got %v", summary.Problems)
		}
	}
	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	if _, summary := scan(t, archive.Options{Paths: []string{filepath.Dir(path)}}); len(summary.Problems) != 1 {
		t.Errorf("a cut log gives %+v", summary)
	}
}

func FuzzReaders(f *testing.F) {
	for _, fixture := range fixtures(f) {
		for _, file := range fixture.inputs() {
			f.Add(file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		runs, summary := scan(t, archive.Options{Paths: []string{"-"}, Stdin: bytes.NewReader(data), Workers: 1})
		if len(runs)+len(summary.Problems) == 0 {
			t.Fatal("the input gave neither a run nor a problem")
		}
		if text := describe(runs, summary); strings.Contains(text, "rescore failed while reading") {
			t.Fatal(text)
		}
		for _, run := range runs {
			for _, turn := range run.Turns.Value {
				for _, message := range turn.Messages {
					if message.Offset >= len(turn.Reply) || message.CallsBefore > len(turn.Calls) {
						t.Fatalf("a message lies outside its turn: %+v", turn)
					}
				}
			}
		}
	})
}
