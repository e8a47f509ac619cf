package digest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/rescore/rescore/transcripts"
)

func TestOf(t *testing.T) {
	failing := transcripts.Call{Name: "Bash", Command: "make\n all", Failed: true, Position: transcripts.Position{Source: "a.jsonl", Line: 4}}
	script := transcripts.File{Path: "sum.py", Text: transcripts.Known("import sys\nprint(sum(int(line) for line in sys.stdin))")}
	for want, run := range map[string]transcripts.Run{
		`^null$`:                   {},
		`^{"calls":0,"failed":0}$`: {Calls: transcripts.Known([]transcripts.Call{})},
		`^{"calls":2,"failed":2,"retry":{"call":"Bash make all","times":2,"source":"a.jsonl","line":4}}$`: {
			Calls: transcripts.Known([]transcripts.Call{failing, failing}),
		},
		`^{"scripts":\[{"name":"sum.py","sketch":"[0-9a-f]{64}"}\]}$`: {Files: transcripts.Known([]transcripts.File{script})},
	} {
		if got, err := json.Marshal(Of(&run)); err != nil || !regexp.MustCompile(want).Match(got) {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func BenchmarkOf(b *testing.B) {
	for name, command := range map[string]string{"tools": "", "shell": "cd app && npm test -- --run 2>&1 | tail -%d"} {
		calls := make([]transcripts.Call, 6)
		for i := range calls {
			calls[i] = transcripts.Call{Name: "lookup", Args: transcripts.Plain(fmt.Sprintf(`{"reservation_id": "ZFA04Y", "page": %d}`, i))}
			if command != "" {
				calls[i].Command = fmt.Sprintf(command, i)
			}
		}
		run := &transcripts.Run{Calls: transcripts.Known(calls)}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Of(run)
			}
		})
	}
}
