package doc

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/rescore/rescore/internal/lists"
)

const (
	gap = "  "
	// readable is the width under which a column is not squeezed: the table is split instead.
	readable = 16
	// widest keeps one long cell from padding out every row, on a page with no limit.
	widest = 200
)

// sized is a column with the width that it is given, and the least at which it still reads well.
type sized struct {
	column
	width, least int
}

func (table *Table) terminal(t *terminal) {
	for i, part := range split(lists.Map(table.filled(), measure), max(table.Keys, 1), t.width) {
		if i > 0 {
			t.line("")
		}
		fit(part, t.width)
		t.err = cmp.Or(t.err, t.draw(part))
	}
}

// measure gives a column the width that it would like.
func measure(c column) sized {
	widths := lists.Map(c.cells, func(cell Text) int { return width(flatten(cell).String()) })
	words := lists.Map(strings.Fields(flatten(c.cells[0]).String()), width)
	return sized{c, max(slices.Max(widths), 1), min(slices.Max(slices.Concat(widths[1:], words, []int{1})), readable)}
}

// split returns the columns of each table that it takes to fit the limit.
func split(columns []sized, keys, limit int) [][]sized {
	leading, keysWidth := lists.First(columns, keys), -len(gap)
	for _, c := range leading {
		keysWidth += len(gap) + max(c.least, min(c.width, limit/3))
	}
	parts, used := [][]sized{slices.Clone(leading)}, keysWidth
	for _, c := range columns[len(leading):] {
		need := len(gap) + c.least
		if used+need > limit && used > keysWidth {
			parts, used = append(parts, slices.Clone(leading)), keysWidth
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], c)
		used += need
	}
	return parts
}

// fit narrows the widest columns until they fit the limit, and goes under their least widths only if it must.
func fit(columns []sized, limit int) {
	excess := len(gap)*(len(columns)-1) - limit
	for i := range columns {
		columns[i].width = min(columns[i].width, limit, widest)
		excess += columns[i].width
	}
	for ; excess > 0; excess-- {
		next := -1
		for i, c := range columns {
			if c.width > c.least && (next < 0 || c.width >= columns[next].width) {
				next = i
			}
		}
		if next < 0 {
			widths := lists.Map(columns, func(c sized) int { return c.width })
			next = slices.Index(widths, slices.Max(widths))
		}
		columns[next].width--
	}
}

// draw hands tablewriter cells that are already wrapped, since its own wrapping overflows or drops text.
func (t *terminal) draw(columns []sized) error {
	rows := make([][]string, len(columns[0].cells))
	alignment := tw.MakeAlign(len(columns), tw.AlignLeft)
	for i, c := range columns {
		if c.right {
			alignment[i] = tw.AlignRight
		}
		for n, cell := range append([]Text{Strong.Text(c.cells[0].String())}, c.cells[1:]...) {
			rows[n] = append(rows[n], strings.Join(t.wrap(cell, c.width), "\n"))
		}
	}
	var out strings.Builder
	writer := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			Symbols: tw.NewSymbolCustom("rule").WithRow("─").WithColumn(gap).WithCenter(gap),
		})),
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithAlignment(alignment),
	)
	writer.Header(rows[0])
	err := errors.Join(writer.Bulk(rows[1:]), writer.Render())
	for line := range strings.Lines(out.String()) {
		t.line(strings.TrimSuffix(line, "\n"))
	}
	return err
}
