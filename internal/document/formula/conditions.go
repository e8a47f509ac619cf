package formula

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
)

var conditionalTotals = map[string]function{
	"COUNTIF": {"rc", totalIf}, "SUMIF": {"rcR", totalIf}, "AVERAGEIF": {"rcR", totalIf},
	"COUNTIFS": {"rc+rc", totalIf}, "SUMIFS": {"rrc+rc", totalIf},
	"MINIFS": {"rrc+rc", totalIf}, "MAXIFS": {"rrc+rc", totalIf},
	"AVERAGEIFS": {"rrc+rc", totalIf}, //nolint:misspell // Excel spells it so
}

// totalIf takes pairs of a range and a criterion. The range to total stands before or after them, or else is the first.
func totalIf(a arguments) Value {
	name, plural, _ := strings.Cut(a.name, "IF")
	totalled, pairs := a.grid(0), a.values
	if plural != "" {
		pairs = pairs[len(pairs)%2:]
	} else if len(pairs) == 3 {
		totalled, pairs = a.grid(2), pairs[:2]
	}
	var conditions []condition
	takesBlanks := true
	for pair := range slices.Chunk(pairs, 2) {
		c := a.condition(asGrid(pair[0]), pair[1])
		if !c.tested.hasShapeOf(totalled) {
			return nil
		}
		conditions, takesBlanks = append(conditions, c), takesBlanks && c.meets(nil)
	}
	if name != "COUNT" {
		return a.tally(totalled, conditions).result(name)
	} else if takesBlanks && totalled.Clipped {
		return nil
	}
	return a.tally(totalled, conditions).cells
}

// condition is a test of the cells of a range.
type condition struct {
	tested *Grid
	// operator compares a cell with wanted. It is empty in a test for blanks.
	operator string
	wanted   Value
	meets    func(Value) bool
}

var comparison = lazy.Regexp(`^(<=|>=|<>|<|>|=)`)

// condition reads a criterion such as 5, ">=5", "<>done" or "North*".
func (e *evaluation) condition(tested *Grid, criterion Value) condition {
	if criterion == "" || criterion == "=" || criterion == "<>" {
		return condition{tested: tested, meets: func(v Value) bool {
			isEmpty := v == nil || v == "" && criterion == ""
			return isEmpty != (criterion == "<>")
		}}
	}
	operator, wanted := "=", cmp.Or[Value](criterion, 0.0)
	if text, isText := criterion.(string); isText {
		if prefix := comparison().FindString(text); prefix != "" {
			operator, text = prefix, text[len(prefix):]
		}
		wanted = e.operand(text, operator, tested)
	}
	if operator != "=" && operator != "<>" {
		return condition{tested, operator, wanted, func(v Value) bool { return kindOf(v) == kindOf(wanted) && holds(operator, e.order(v, wanted)) }}
	}
	equals := e.matcher(wanted)
	return condition{tested, operator, wanted, func(v Value) bool {
		if text, isText := v.(string); isText && is[float64](wanted) {
			if number, isNumber := e.parseNumber(text); isNumber {
				if v = number; operator == "<>" && equals(v) { // programs differ on whether "5" is other than 5
					e.refuse("compares with the text %.20q", text)
				}
			}
		}
		return equals(v) == (operator == "=")
	}}
}

// operand reads what follows the operator of a criterion. Text stays text only where no program would make more of it:
// "Feb 1, 2025", "50%" and "5 PM" are numbers in some countries, which matters if cells are put in order or hold numbers.
func (e *evaluation) operand(text, operator string, tested *Grid) Value {
	if number, isNumber := e.parseNumber(text); isNumber {
		return number
	} else if strings.EqualFold(text, "TRUE") || strings.EqualFold(text, "FALSE") {
		return strings.EqualFold(text, "TRUE")
	}
	orders := operator != "=" && operator != "<>"
	mayBeNumber := hasDigit(text) && !hasWildcard(text)
	mayBeError := strings.HasPrefix(text, "#") && strings.ContainsAny(text, "!?/")
	isDoubtful := mayBeNumber && (orders || len(e.placesOf(anyNumber{}, tested)) > 0)
	if text == "" || mayBeError || isDoubtful {
		e.refuse("has the criterion %.30q, which spreadsheet programs may read in different ways", operator+text)
	}
	return text
}
