package workbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
)

// namedTable is a range that was made a table, so that formulas can name its columns, as in Sales[Price].
type namedTable struct {
	area
	name                  string
	columns               []string // in upper case
	headerRows, totalRows int
}

func readNamedTable(sheet *Sheet, node *office.Node) (namedTable, bool) {
	cells, ok := parseArea(sheet, node.Attr("ref"))
	return namedTable{
		area: cells, name: cmp.Or(node.Attr("displayName"), node.Attr("name")),
		columns:    lists.Map(node.All("tableColumn"), func(column *office.Node) string { return strings.ToUpper(unescape(column.Attr("name"))) }),
		headerRows: node.Int("headerRowCount", 1), totalRows: node.Int("totalsRowCount", 0),
	}, ok
}

// tableReference matches forms such as [PRICE], SALES[PRICE] and SALES[[#THIS ROW],[Q1]:[Q4]].
var tableReference = lazy.Regexp(`^([\pL\d_.]*)\[(?:([^\[\]]+)|(\[#THIS ROW\], ?)?\[([^\[\]]+)\](?::\[([^\[\]]+)\])?)\]$`)

// inTable returns the data that a reference to a table's columns stands for, in all rows or in that of the formula.
func (c *calculator) inTable(from *Cell, reference string) (area, bool) {
	if !strings.HasSuffix(reference, "]") || c.Spend(len(c.tables)) != nil {
		return area{}, false
	}
	match := tableReference().FindStringSubmatch(strings.ToUpper(reference))
	i := slices.IndexFunc(c.tables, func(t namedTable) bool {
		isAround := t.sheet == from.sheet && t.contains(from.at)
		return match != nil && (match[1] == "" && isAround || strings.EqualFold(t.name, match[1]))
	})
	if i < 0 || c.Spend(len(c.tables[i].columns)) != nil {
		return area{}, false
	}
	t, firstColumn := c.tables[i], match[2]+match[4]
	first := Address{t.first.Row + t.headerRows, t.first.Column + slices.Index(t.columns, firstColumn)}
	last := Address{t.last.Row - t.totalRows, t.first.Column + slices.Index(t.columns, cmp.Or(match[5], firstColumn))}
	if inThisRow := match[3] != ""; inThisRow {
		first.Row, last.Row = max(first.Row, from.at.Row), min(last.Row, from.at.Row)
	}
	return between(t.sheet, first, last), t.contains(first) && t.contains(last) && first.Row <= last.Row
}
