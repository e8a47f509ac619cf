package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rescore/rescore/internal/document/markdown"
	"github.com/rescore/rescore/internal/lists"
)

// WriteGraphic writes the words of a chart or a SmartArt diagram. The node is the graphicData element that places it.
func (p *Part) WriteGraphic(out *markdown.Writer, graphic *Node) {
	if chart := graphic.Child("chart"); chart != nil {
		writeChart(out, p.Related(chart.Relation("id")).Node)
	}
	if diagram := graphic.Child("relIds"); diagram != nil {
		for _, paragraph := range p.Related(diagram.Relation("dm")).All("p") {
			out.Item(0, "-", paragraph.Joined("t"))
		}
	}
}

// DrawnText returns the paragraphs of a sheet's drawing, and then those of its charts, whose data is in cells.
func (p *Part) DrawnText() []string {
	paragraphs := p.All("p")
	for _, chart := range p.All("chart") {
		paragraphs = append(paragraphs, p.Related(chart.Relation("id")).All("p")...)
	}
	return lists.Map(paragraphs, func(paragraph *Node) string { return paragraph.Joined("t") })
}

// writeChart writes a chart's titles, and then its data as a table with a column for each series.
func writeChart(out *markdown.Writer, chart *Node) {
	const mostSeries = 255 // as in Office
	for _, title := range chart.All("title") {
		out.Paragraph(title.Joined("t"))
	}
	type place struct {
		index int
		label string
	}
	rows, rowOf := [][]string{{""}}, map[place]int{}
	var labels map[int]string // a series that has none shares those of the one before
	for i, series := range lists.First(chart.All("ser"), mostSeries) {
		rows[0] = append(rows[0], series.Child("tx").Joined("v"))
		if categories := cmp.Or(series.Child("cat"), series.Child("xVal")); categories != nil {
			labels = pointLabels(categories)
		}
		for _, point := range cmp.Or(series.Child("val"), series.Child("yVal")).All("pt") {
			index := point.Int("idx", 0)
			at := place{index, cmp.Or(labels[index], strconv.Itoa(index+1))}
			if rowOf[at] == 0 {
				rowOf[at], rows = len(rows), append(rows, []string{at.label})
			}
			if row := &rows[rowOf[at]]; len(*row) <= i+1 {
				*row = append(append(*row, make([]string, i+1-len(*row))...), point.Child("v").Text())
			}
		}
	}
	if len(rows) > 1 {
		out.Table(rows)
	}
}

// pointLabels returns the label of each point by its index. Where categories are grouped, the inner ones come first in
// the file, and a group's name goes before that of its first point.
func pointLabels(categories *Node) map[int]string {
	const longest = 1000
	labels := map[int]string{}
	for _, point := range categories.All("pt") {
		if index := point.Int("idx", 0); len(labels[index]) < longest {
			labels[index] = strings.TrimSpace(point.Child("v").Text() + " " + labels[index])
		}
	}
	return labels
}
