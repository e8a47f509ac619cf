package word

import (
	"strconv"

	"github.com/rescore/rescore/internal/document/office"
)

// lists has each list by its id.
type lists map[string]*list

// list is one use of a definition. The lists of one definition count on from each other, unless they restart.
type list struct {
	levels *[listLevels]listLevel
	// restarts has, by depth, the number that this list's first item takes.
	restarts map[int]int
}

type listLevel struct {
	format      string
	start, next int
}

func readLists(root *office.Node) lists {
	definitions, all := map[string]*[listLevels]listLevel{}, lists{}
	for _, node := range root.All("abstractNum") {
		var levels [listLevels]listLevel
		for _, level := range node.All("lvl") {
			if depth, start := level.Int("ilvl", 0), level.Child("start").Int("val", 1); 0 <= depth && depth < listLevels {
				levels[depth] = listLevel{level.Child("numFmt").Attr("val"), start, start}
			}
		}
		definitions[node.Attr("abstractNumId")] = &levels
	}
	for _, node := range root.All("num") {
		l := &list{levels: definitions[node.Child("abstractNumId").Attr("val")], restarts: map[int]int{}}
		if l.levels == nil {
			l.levels = new([listLevels]listLevel)
		}
		for _, override := range node.All("lvlOverride") {
			if start := override.Child("startOverride"); start != nil {
				l.restarts[override.Int("ilvl", 0)] = start.Int("val", 1)
			}
		}
		all[node.Attr("numId")] = l
	}
	return all
}

// next counts an item and returns its Markdown marker, or "" if the paragraph is in no list.
func (all lists) next(id string, depth int) string {
	l := all[id]
	if l == nil {
		return ""
	}
	for deeper := depth + 1; deeper < listLevels; deeper++ {
		l.levels[deeper].next = l.levels[deeper].start
	}
	level := &l.levels[depth]
	number, restarts := l.restarts[depth]
	if delete(l.restarts, depth); !restarts {
		number = level.next
	}
	level.next = number + 1
	switch level.format {
	case "none":
		return ""
	case "bullet", "":
		return "-"
	}
	return strconv.Itoa(number) + "."
}
