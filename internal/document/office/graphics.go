package office

import (
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
)

// WriteGraphic writes the words of a chart or a SmartArt diagram. The node is the graphicData element that places it.
func (p *Part) WriteGraphic(out *markdown.Writer, graphic *Node) {
	if chart := graphic.Child("chart"); chart != nil {
		writeChart(out, p.Related(chart.Relation("id")).Top())
	}
	if diagram := graphic.Child("relIds"); diagram != nil {
		for _, paragraph := range p.Related(diagram.Relation("dm")).Top().All("p") {
			out.Item(0, "-", joinText(paragraph))
		}
	}
}

// writeChart writes a chart's titles, and then its data as a table with a column for each series.
func writeChart(out *markdown.Writer, chart *Node) {
	const mostSeries = 255 // as in Office
	for _, title := range chart.All("title") {
		out.Paragraph(joinText(title))
	}
	allSeries := chart.All("ser")
	allSeries = allSeries[:min(len(allSeries), mostSeries)]
	rows := [][]string{{""}}
	rowOf := map[int]int{} // by the index of a point
	set := func(point *Node, column int) {
		index := point.Int("idx", 0)
		if rowOf[index] == 0 {
			rowOf[index], rows = len(rows), append(rows, []string{strconv.Itoa(index + 1)})
		}
		row := &rows[rowOf[index]]
		*row = append(*row, make([]string, max(0, column+1-len(*row)))...)
		(*row)[column] = point.Child("v").Text()
	}
	for i, series := range allSeries {
		name := ""
		for _, part := range series.Child("tx").All("v") {
			name += part.Text()
		}
		rows[0] = append(rows[0], name)
		for _, child := range series.Children() {
			for _, point := range child.All("pt") {
				switch child.Name {
				case "cat", "xVal":
					set(point, 0)
				case "val", "yVal":
					set(point, i+1)
				}
			}
		}
	}
	if len(rows) > 1 {
		out.Table(rows)
	}
}

func joinText(n *Node) string {
	var text strings.Builder
	for _, run := range n.All("t") {
		text.WriteString(run.Text())
	}
	return text.String()
}
