package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/rescore/rescore/rules"
)

// Save writes the results to a file, whole or not at all.
func (r *Results) Save(path string) error { return WriteFile(path, r.WriteJSON) }

// WriteJSON writes the results with a line for each rule, case, run, verdict and problem, so that a change to a
// committed file reads well in a diff. Results that are not sparse are written with every verdict.
func (r *Results) WriteJSON(w io.Writer) error {
	out, head := newLineWriter(), *r
	head.Sparse, head.Tools, head.Rules, head.Cases, head.Runs, head.Problems = r.omitsSkips(), nil, nil, nil, nil, nil
	out.unclosed("", &head, "}")
	if len(r.Tools) > 0 {
		out.unclosed(",\n\"tools\":", r.Tools, "")
	}
	writeList(out, "rules", r.Rules)
	if len(r.Cases) > 0 {
		writeList(out, "cases", r.Cases)
	}
	out.WriteString(",\n\"runs\":[")
	if err := cmp.Or(out.flush(w), r.writeRuns(w, head.Sparse)); err != nil {
		return err
	}
	out.WriteString("]")
	writeList(out, "problems", r.Problems)
	out.WriteString("}\n")
	return out.flush(w)
}

// writeRuns encodes a batch on each core at a time: on a large archive this is a good share of all the work.
func (r *Results) writeRuns(w io.Writer, omitSkips bool) (err error) {
	const runsInBatch = 256
	batches := make([]*lineWriter, runtime.GOMAXPROCS(0))
	for start := 0; start < len(r.Runs) && err == nil; start += len(batches) * runsInBatch {
		var encoding sync.WaitGroup
		for i := range batches {
			batches[i] = cmp.Or(batches[i], newLineWriter())
			encoding.Go(func() {
				for n := start + i*runsInBatch; n < min(start+(i+1)*runsInBatch, len(r.Runs)); n++ {
					r.writeRun(batches[i], n, omitSkips)
				}
			})
		}
		encoding.Wait()
		for _, batch := range batches {
			err = cmp.Or(err, batch.flush(w))
		}
	}
	return err
}

func (r *Results) writeRun(out *lineWriter, n int, omitSkips bool) {
	run := r.Runs[n]
	out.facts, out.facts.Verdicts = run, []rules.Verdict{}
	out.unclosed(separator(n), &out.facts, "]}") // The verdicts come last, and each gets a line.
	if !omitSkips {
		run.pad(r.Rules)
	}
	before := "\n  "
	for rule, verdict := range run.EachVerdict() {
		if !omitSkips || !r.isFiller(rule, verdict) {
			out.unclosed(before, verdict, "")
			before = ",\n  "
		}
	}
	out.WriteString("]}")
}

// IsLimited reports whether a rule belongs to some cases only, or is written differently for some.
func IsLimited(rule *rules.Rule) bool {
	return rule.Case != "" || len(rule.Cases) > 0 || rule.ByCase
}

// isFiller reports a verdict that says no more than that its rule is for other cases.
func (r *Results) isFiller(rule int, verdict *rules.Verdict) bool {
	return IsLimited(&r.Rules[rule]) && verdict.Status == rules.Skip && len(verdict.Absent) == 0 && verdict.Observed == ""
}

// omitsSkips reports whether the file leaves out fillers. Scripts may count on a verdict for every rule in every run, so
// it does only where the suite asked for it by using `cases:`, or where they would swamp the file. The choice depends on
// the verdicts alone, and not on how they are held, so that merged shards give the same bytes as one run.
func (r *Results) omitsSkips() bool {
	if !r.Sparse {
		return false
	}
	if slices.ContainsFunc(r.Rules, func(rule rules.Rule) bool { return len(rule.Cases) > 0 }) {
		return true
	}
	const mostFillers = 100_000 // about 4 MB
	fillers := len(r.Runs) * len(r.Rules)
	for i := 0; i < len(r.Runs) && fillers > mostFillers; i++ {
		for rule, verdict := range r.Runs[i].EachVerdict() {
			if !r.isFiller(rule, verdict) {
				fillers--
			}
		}
	}
	return fillers > mostFillers
}

// lineWriter buffers JSON, and keeps the first error.
type lineWriter struct {
	bytes.Buffer
	encoder *json.Encoder
	err     error
	// facts is room for the run that is being written.
	facts Run
}

func newLineWriter() *lineWriter {
	l := new(lineWriter)
	l.encoder = json.NewEncoder(l)
	l.encoder.SetEscapeHTML(false)
	return l
}

// unclosed writes a text and then a value, without the brackets at its end that the caller names.
func (l *lineWriter) unclosed(before string, value any, brackets string) {
	l.WriteString(before)
	if l.err = cmp.Or(l.err, l.encoder.Encode(value)); l.err == nil {
		l.Truncate(l.Len() - len(brackets) - len("\n"))
	}
}

func (l *lineWriter) flush(w io.Writer) error {
	if l.err == nil {
		_, l.err = l.WriteTo(w)
	}
	return l.err
}

func writeList[T any](out *lineWriter, key string, items []T) {
	out.WriteString(",\n\"" + key + "\":[")
	for i := range items {
		out.unclosed(separator(i), &items[i], "")
	}
	out.WriteString("]")
}

// separator comes before an item of a list.
func separator(index int) string {
	if index == 0 {
		return "\n "
	}
	return ",\n "
}
