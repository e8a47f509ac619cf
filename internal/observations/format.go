package observations

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/rules"
)

// formatVersion is on every line, not in a header, so that stores can be joined and merged line by line.
const formatVersion = 1

type kind string

const (
	probeKind kind = "probe"
	judgeKind kind = "judge"
)

type identity struct {
	kind kind
	key  string
}

// entry is one observation, as it is written. Its name and run are for people: only its identity finds it.
// Pointers tell an absent number from zero.
type entry struct {
	Version   int      `json:"version"`
	Kind      kind     `json:"kind"`
	Name      string   `json:"name"`
	Run       string   `json:"run"`
	Key       string   `json:"key"`
	ExitCode  *int     `json:"exit_code,omitempty"`
	TimedOut  bool     `json:"timed_out,omitempty"`
	Truncated bool     `json:"truncated,omitempty"`
	Stdout    string   `json:"stdout,omitempty"`
	Stderr    string   `json:"stderr,omitempty"`
	Model     string   `json:"model,omitempty"`
	Score     *float64 `json:"score,omitempty"`
	Reason    string   `json:"reason,omitempty"`
}

func (e *entry) identity() identity { return identity{e.Kind, e.Key} }

// compare sorts by name and run before key, so that in a diff a new observation stands beside the one it follows.
func (e *entry) compare(other *entry) int {
	return cmp.Or(cmp.Compare(e.Kind, other.Kind), cmp.Compare(e.Name, other.Name), cmp.Compare(e.Run, other.Run), cmp.Compare(e.Key, other.Key))
}

func (e entry) withProbe(r rules.ProbeResult) *entry {
	e.Version, e.ExitCode, e.TimedOut, e.Truncated, e.Stdout, e.Stderr = formatVersion, &r.ExitCode, r.TimedOut, r.Truncated, r.Stdout, r.Stderr
	return &e
}

func (e entry) withJudge(r rules.JudgeResult, model string) *entry {
	e.Version, e.Score, e.Reason, e.Model = formatVersion, &r.Score, r.Reason, model
	return &e
}

// probeResult is zero for a nil entry, and for that of a judge.
func (e *entry) probeResult() rules.ProbeResult {
	if e == nil || e.ExitCode == nil {
		return rules.ProbeResult{}
	}
	return rules.ProbeResult{ExitCode: *e.ExitCode, Stdout: e.Stdout, Stderr: e.Stderr, TimedOut: e.TimedOut, Truncated: e.Truncated}
}

func (e *entry) judgeResult() rules.JudgeResult {
	if e == nil || e.Score == nil {
		return rules.JudgeResult{}
	}
	return rules.JudgeResult{Score: *e.Score, Reason: e.Reason}
}

type entries map[identity]*entry

func (e entries) encode(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, entry := range slices.SortedFunc(maps.Values(e), (*entry).compare) {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

func load(path string) (entries, error) {
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the observations: %w", err)
	}
	return decode(path, text)
}

func decode(path, text string) (entries, error) {
	stored, lines, number := entries{}, map[identity]int{}, 0
	for source := range strings.Lines(text) {
		number++
		if source = strings.TrimSpace(textfile.TrimMark(source)); source == "" {
			continue
		}
		found, err := decodeLine(source)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		if id, earlier := found.identity(), stored[found.identity()]; earlier == nil {
			stored[id], lines[id] = found, number
		} else if earlier.probeResult() != found.probeResult() || earlier.judgeResult() != found.judgeResult() {
			return nil, fmt.Errorf("%s:%d: line %d has another result for the same %s; delete the one you do not want", path, number, lines[id], id.kind)
		}
	}
	return stored, nil
}

func decodeLine(source string) (*entry, error) {
	for _, marker := range []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"} {
		if strings.HasPrefix(source, marker) {
			return nil, errors.New("a merge conflict was left here; delete the marker lines and keep the lines of both sides")
		}
	}
	e, decoder := &entry{}, json.NewDecoder(strings.NewReader(source))
	decoder.DisallowUnknownFields() // the next save would lose them
	err := decoder.Decode(e)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	var why string
	switch {
	case e.Version > formatVersion:
		return nil, fmt.Errorf("this observation is in format version %d, and this rescore reads up to %d; upgrade rescore", e.Version, formatVersion)
	case isMismatch:
		why = fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "the line"), mismatch.Value)
	case err != nil:
		why = strings.TrimPrefix(err.Error(), "json: ")
	case decoder.InputOffset() < int64(len(source)):
		why = "text follows the JSON object"
	case e.Version < 1 || e.Key == "":
		why = `it needs a "version" and a "key"`
	case e.Kind == probeKind && e.ExitCode != nil && e.Score == nil, e.Kind == judgeKind && e.Score != nil && e.ExitCode == nil:
		return e, nil
	default:
		why = `its "kind" must be "probe", with an "exit_code", or "judge", with a "score"`
	}
	return nil, fmt.Errorf("not an observation (%s); mend the line, or delete it and record it again", why)
}
