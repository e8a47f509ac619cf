package sandbox

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/process"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

const (
	halfOutput = outputLimit / 2
	// halfCapture is far more than is stored, so that a credential across the final cut is still whole when it is masked.
	halfCapture = 16 * halfOutput
	cutMark     = "\n[… output cut …]\n"
)

func supervise(ctx context.Context, command *exec.Cmd, limits process.Limits) (rules.ProbeResult, error) {
	var stdout, stderr capture
	command.Stdout, command.Stderr = &stdout, &stderr
	end, err := process.Run(ctx, command, limits)
	return rules.ProbeResult{ExitCode: end.ExitCode, TimedOut: end.TimedOut, Stdout: stdout.String(), Stderr: stderr.String()}, err
}

// capture keeps the start and the end of a stream: a traceback or a total comes last.
type capture struct{ kept []byte }

func (c *capture) Write(data []byte) (int, error) {
	if c.kept = append(c.kept, data...); len(c.kept) > 4*halfCapture {
		c.kept = []byte(c.String())
	}
	return len(data), nil
}

func (c *capture) String() string { return cut(string(c.kept), halfCapture) }

// cut leaves so many bytes at each end of a longer text.
func cut(text string, half int) string {
	if len(text) <= 2*half {
		return text
	}
	return text[:half] + cutMark + text[len(text)-half:]
}

// forTheStore masks the output, and then cuts it to its limit. It makes it valid UTF-8, which reads back from JSON unchanged.
func forTheStore(result rules.ProbeResult, request *rules.ProbeRequest, reveal bool) rules.ProbeResult {
	// A program may print, with no name beside it, a credential that it read from its files.
	var seen transcripts.Run
	seen.Answer.Value = result.Stdout + "\n" + result.Stderr
	for _, text := range request.Files {
		seen.Files.Value = append(seen.Files.Value, transcripts.File{Text: transcripts.Known(text)})
	}
	masker := secrets.For(&seen, reveal)
	for _, stream := range []*string{&result.Stdout, &result.Stderr} {
		text := masker.Mask(*stream)
		result.Truncated = result.Truncated || len(text) > outputLimit
		*stream = strings.ToValidUTF8(cut(text, halfOutput), "\uFFFD")
	}
	return result
}

// withoutMachinePaths rewrites the paths that differ between machines, so that a result can be committed and compared.
func withoutMachinePaths(result rules.ProbeResult, plan *plan, stage stage) rules.ProbeResult {
	renames := [][]string{{stage.files(), workFolder}, {stage.home(), "/tmp"}}
	for _, tool := range plan.tools {
		name := filepath.Base(tool.path)
		if !inSystem(tool.path) {
			renames = append(renames, []string{tool.path, name})
		}
		for _, prefix := range tool.prefixes {
			if strings.Count(prefix, string(filepath.Separator)) > 1 { // a path as short as /app occurs in other text
				renames = append(renames, []string{prefix, "<" + name + ">"})
			}
		}
	}
	slices.SortStableFunc(renames, func(a, b []string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	replacer := strings.NewReplacer(slices.Concat(renames...)...)
	result.Stdout, result.Stderr = replacer.Replace(result.Stdout), replacer.Replace(result.Stderr)
	return result
}
