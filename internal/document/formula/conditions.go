package formula

import (
	"slices"
	"strings"
)

// conditionalTotal has COUNTIF, SUMIFS and their like.
func (e *evaluation) conditionalTotal(name string, args []Value) (Value, bool) {
	if len(args) < 2 {
		return nil, false
	}
	totalled, conditions := asGrid(args[0]), args
	switch name {
	case "COUNTIF", "COUNTIFS":
	case "SUMIF", "AVERAGEIF":
		if len(args) == 3 {
			totalled, conditions = asGrid(args[2]), args[:2]
		}
	case "SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS": //nolint:misspell // Excel spells it so
		conditions = args[1:]
	default:
		return nil, false
	}
	if len(conditions)%2 != 0 {
		return nil, false
	}
	if criteria := asGrid(conditions[1]); e.byCell && len(conditions) == 2 && len(criteria.Values) > 1 {
		// A range of criteria gives a total for each, as in SUMPRODUCT(1/COUNTIF(A2:A9, A2:A9)).
		return e.each([]Value{criteria}, func(one []Value) Value {
			if conditions[1] = one[0]; !e.afford(len(totalled.Values)) {
				return errValue
			} else if result, handled := e.conditionalTotal(name, args); handled {
				return result
			}
			return e.unsupported(name)
		}), true
	}
	rejected, takesBlanks := make([]bool, len(totalled.Values)), true
	for pair := range slices.Chunk(conditions, 2) {
		tested, wanted := asGrid(pair[0]), e.single(pair[1])
		meets := e.criterion(wanted)
		if _, isError := wanted.(Error); isError || !tested.hasShapeOf(totalled) { // programs differ on an error as a criterion
			return nil, false
		}
		for i, value := range tested.Values {
			rejected[i] = rejected[i] || !meets(value)
		}
		takesBlanks = takesBlanks && meets(nil)
	}
	kept := &Grid{Columns: 1}
	for i, value := range totalled.Values {
		if !rejected[i] {
			kept.Values = append(kept.Values, value)
		}
	}
	if name, _, _ = strings.Cut(name, "IF"); name == "COUNT" {
		return float64(len(kept.Values)), !takesBlanks || !totalled.Clipped
	}
	return e.total(name, []Value{kept})
}

// criterion makes a test of a value such as 5, ">=5", "<>done" or "North*".
func (e *evaluation) criterion(wanted Value) func(Value) bool {
	operator := "="
	if text, isText := wanted.(string); isText {
		for _, prefix := range [...]string{"<=", ">=", "<>", "<", ">", "="} {
			if rest, found := strings.CutPrefix(text, prefix); found {
				operator, text = prefix, rest
				break
			}
		}
		number, isNumber := e.parseNumber(text)
		switch {
		case isNumber:
			wanted = number
		case text == "":
			anyEmpty := wanted == ""
			return func(v Value) bool { return (v == nil || anyEmpty && v == "") != (operator == "<>") }
		case strings.EqualFold(text, "TRUE") || strings.EqualFold(text, "FALSE"):
			wanted = strings.EqualFold(text, "TRUE")
		case mayBeNumber(text):
			// Excel reads "1/31" or "50%" as a number, which matters only if the range holds numbers.
			return func(v Value) bool {
				if kindOf(v) == kindOf(0.0) || operator != "=" {
					e.refuse("compares with the text %.20q", text)
				}
				return v == text
			}
		default:
			wanted = text
		}
	} else if wanted == nil {
		wanted = 0.0
	}
	if operator != "=" && operator != "<>" {
		return func(v Value) bool { return kindOf(v) == kindOf(wanted) && holds(operator, e.order(v, wanted)) }
	}
	equals := e.matcher(wanted)
	return func(v Value) bool {
		if text, isText := v.(string); isText && kindOf(wanted) == kindOf(0.0) {
			if number, isNumber := e.parseNumber(text); isNumber {
				if v = number; operator == "<>" && equals(v) { // programs differ on whether "5" is other than 5
					e.refuse("compares with the text %.20q", text)
				}
			}
		}
		return equals(v) == (operator == "=")
	}
}

func mayBeNumber(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789-/.,:%$€£¥ ") == ""
}
