// Package tables reads rows whose prompt and answer are found by name: CSV, TSV, and JSON under `fields:`.
package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/delimited"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// CSV is a table whose rows are runs.
var CSV = reader.Format{Name: csvFormat, Whole: openCSV, Detail: reader.TextOnly}

const csvFormat = "csv"

// sheet is a table whose rows are runs. Each row is read as a JSON object of its cells, so that `fields:` and raw() work
// as they do for other rows.
type sheet struct {
	header []string
	// fields says where the prompt and the answer are.
	fields fields
}

// openCSV takes a table that has a column of prompts and one of answers.
func openCSV(f *reader.File) func() []reader.Row {
	isTable := slices.Contains([]string{".csv", ".tsv", ".tab"}, f.Extension())
	mayBeTable := isTable || f.In.Named && (f.Extension() == "" || f.Extension() == ".txt")
	if !mayBeTable || f.IsJSON || f.IsEmpty || f.IsResourceFork() {
		return nil
	}
	// The start of the file settles whether it is a recording, so that a large table of other data costs little.
	const sampleBytes = 8 << 10
	head := f.Stream.Head()
	sample := head[:min(len(head), sampleBytes)]
	titleLines, found := findHeader(sample, f.In.Fields)
	if !found {
		start, _ := delimited.Parse(sample)
		header := start.Header.Cells
		if isTable && !reader.IsText(strings.Join(header, "")) {
			f.RefuseEncoding(head)
		} else if isTable {
			f.Hint = "the table has no columns called `prompt` and `answer` or the like, but " +
				wording.FirstFew(lists.Map(header, pick.Quoted), 5) + "; name them under `fields:` in the suite"
		}
		return nil
	}
	text, ok := f.WholeText(records.MaxRecord)
	if !ok {
		return nil
	}
	return func() []reader.Row {
		table, _ := delimited.Parse(blankOut(text, titleLines)) // Each row carries its own fault.
		if s := newSheet(table.Header.Cells, f.In.Fields); s != nil {
			return s.rows(f.In, table.Rows)
		}
		return []reader.Row{f.In.Unreadable(table.Header.Line, "the header and the rows have different separators; save the table again")}
	}
}

// findHeader returns how many lines, such as a title, come before a header that is that of runs.
func findHeader(text string, given reader.Fields) (before int, found bool) {
	const mostBefore = 4
	for before := range mostBefore + 1 {
		if table, _ := delimited.Parse(blankOut(text, before)); newSheet(table.Header.Cells, given) != nil {
			return before, true
		}
	}
	return 0, false
}

// blankOut empties the first lines of a text, so that the others keep their numbers.
func blankOut(text string, lines int) string {
	for range lines {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.Repeat("\n", lines) + text
}

// newSheet returns nil for a header that is not that of runs.
func newSheet(header []string, given reader.Fields) *sheet {
	s := &sheet{header: header}
	has := func(path string) bool { return lookUp(s.object(header), path).Exists() }
	choose := func(path string, usual []string) string {
		if has(path) {
			return path
		}
		return column(s.header, usual)
	}
	s.fields = fields{Prompt: choose(given.Prompt, promptColumns), Answer: choose(given.Answer, answerColumns), Messages: choose(given.Messages, nil)}
	hasExchange := s.fields.Answer != "" && (s.fields.Prompt != "" || has(given.Answer))
	if s.fields.Messages != "" || hasExchange {
		return s
	}
	return nil
}

func (s *sheet) object(cells []string) string {
	members := make([]string, len(cells))
	for i, cell := range cells {
		members[i] = pick.JSONString(s.header[i]) + ":" + pick.JSONString(cell)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (s *sheet) rows(in *reader.Input, table []delimited.Row) []reader.Row {
	// A spreadsheet saves the empty rows that were ever touched.
	table = slices.DeleteFunc(table, func(r delimited.Row) bool { return r.Err == nil && cmp.Or(r.Cells...) == "" })
	if len(table) == 0 {
		return []reader.Row{in.Unreadable(0, reader.HoldsNoRuns, csvFormat)}
	}
	if other, found := rival(s.header, s.fields.Answer, table); found && s.fields.Messages == "" && s.fields.Answer != in.Fields.Answer {
		return []reader.Row{in.Unreadable(0, "the model's answer may be in the column %[1]s or in %[2]s; "+
			"set `fields: {answer: %[1]s}` or `fields: {answer: %[2]s}` in the suite", pick.Quoted(s.fields.Answer), pick.Quoted(other))}
	}
	rows, read := make([]reader.Row, len(table)), s.rowReader(table)
	for i, r := range table {
		rows[i] = reader.Row{Read: read, Load: func(onto *jsonindex.Index) (jsonindex.Value, *transcripts.Problem) {
			if r.Err != nil {
				return jsonindex.Value{}, new(in.Problem(r.Err.Line, "%s", r.Err.Cause))
			}
			return in.Parse(onto, records.Record{Text: s.object(r.Cells), Line: r.Line})
		}}
	}
	return rows
}

// rowReader reads a row's exchange through the fields, and its labels and numbers from the columns with usual names.
func (s *sheet) rowReader(rows []delimited.Row) reader.RowReader {
	model, usual := column(s.header, modelColumns), reader.Fields{
		Case: column(s.header, caseColumns), Arm: column(s.header, armColumns), Repeat: column(s.header, repeatColumns),
		Score: column(s.header, scoreColumns), Tokens: column(s.header, tokensColumns), Seconds: column(s.header, secondsColumns),
	}
	modelOf := func(r delimited.Row) string { return r.Cells[slices.Index(s.header, model)] }
	if whole := lists.Where(rows, func(r delimited.Row) bool { return r.Err == nil }); model != "" && len(lists.Set(whole, modelOf)) > 1 {
		usual.Arm = cmp.Or(usual.Arm, model)
	}
	return func(d *reader.Draft, v jsonindex.Value) *transcripts.Run {
		cell := func(column string) string { return pick.TextOrJSON(locate(v, column)) }
		if s.fields.Messages == "" && s.fields.Prompt != "" && cell(s.fields.Prompt) == "" && cell(s.fields.Answer) == "" {
			return d.Reject("this row has neither a prompt nor an answer; remove it if it holds totals or units")
		}
		run := s.fields.read(d, v)
		if run == nil {
			return nil
		}
		run.Labels, run.Model = transcripts.Labels{}, cell(model)
		overlay(usual, run, v.Get)
		if d.Key = run.Case; run.Case != "" && d.In.Fields.Arm+d.In.Fields.Repeat == "" {
			d.Key = reader.JoinKey(run.Case, run.Arm, run.Repeat)
		}
		if run.Arm+run.Repeat != "" { // Rows with no id are then the same case where they have the same prompt.
			run.Case = cmp.Or(run.Case, run.Prompt.Value)
		}
		return run
	}
}
