package formula

import (
	"slices"
	"strings"
)

func flatten(args []Value) []Value {
	var all []Value
	for _, arg := range args {
		all = append(all, asGrid(arg).Values...)
	}
	return all
}

// numbers gathers what a total counts. In a range it passes over all but numbers and errors.
func (e *evaluation) numbers(args []Value) (all []float64, failure Value) {
	for _, arg := range args {
		_, inRange := arg.(*Grid)
		for _, value := range asGrid(arg).Values {
			if _, isError := value.(Error); isError || !inRange || kindOf(value) == kindOf(0.0) {
				number, failure := e.number(value)
				if failure != nil {
					return nil, failure
				}
				all = append(all, number)
			}
		}
	}
	return all, nil
}

// total has the functions that make one value of many.
func (e *evaluation) total(name string, args []Value) (Value, bool) {
	count := func(counts func(Value) bool) (Value, bool) {
		return float64(len(slices.DeleteFunc(flatten(args), func(v Value) bool { return !counts(v) }))), true
	}
	if len(args) == 0 {
		return nil, false
	}
	switch name {
	case "COUNT":
		return count(func(v Value) bool { return kindOf(v) == kindOf(0.0) })
	case "COUNTA":
		return count(func(v Value) bool { return v != nil })
	case "COUNTBLANK":
		result, _ := count(func(v Value) bool { return v == nil || v == "" })
		return result, !asGrid(args[0]).Clipped
	case "ROWS":
		return float64(asGrid(args[0]).rows()), !asGrid(args[0]).Clipped
	case "CONCAT":
		return e.join("", flatten(args)), true
	case "CONCATENATE":
		return e.each(args, func(v []Value) Value { return e.join("", v) }), true
	case "TEXTJOIN":
		if len(args) < 3 {
			return nil, false
		}
		skipEmpty, _ := e.truth(e.single(args[1]))
		return e.join(textOf(e.single(args[0])), slices.DeleteFunc(flatten(args[2:]), func(v Value) bool { return skipEmpty && (v == nil || v == "") })), true
	case "AND", "OR", "NOT":
		return e.logic(name, args), true
	case "NPV":
		rate, failedRate := e.number(e.single(args[0]))
		flows, failedFlows := e.numbers(args[1:])
		return orFailure(finite(presentValue(rate, flows)), failedRate, failedFlows), true
	case "SUM", "AVERAGE", "MIN", "MAX", "PRODUCT":
		numbers, failure := e.numbers(args)
		return orFailure(summarize(name, numbers), failure), true
	}
	return nil, false
}

func orFailure(result Value, failures ...Value) Value {
	if failure := firstError(failures); failure != nil {
		return failure
	}
	return result
}

func summarize(name string, numbers []float64) Value {
	sum, product := 0.0, 1.0
	for _, number := range numbers {
		sum, product = sum+number, product*number
	}
	switch {
	case name == "AVERAGE" && len(numbers) == 0:
		return errDivision
	case name == "AVERAGE":
		return finite(sum / float64(len(numbers)))
	case name == "SUM" || len(numbers) == 0:
		return finite(sum)
	case name == "MIN":
		return slices.Min(numbers)
	case name == "MAX":
		return slices.Max(numbers)
	}
	return finite(product)
}

func (e *evaluation) logic(name string, args []Value) Value {
	if name == "NOT" {
		return e.each(args, func(v []Value) Value {
			yes, failure := e.truth(v[0])
			return orFailure(!yes, failure)
		})
	}
	values := slices.DeleteFunc(flatten(args), func(v Value) bool { return v == nil })
	if len(values) == 0 {
		return errValue
	}
	all, some := true, false
	for _, value := range values {
		yes, failure := e.truth(value)
		if failure != nil {
			return failure
		}
		all, some = all && yes, some || yes
	}
	return name == "AND" && all || name == "OR" && some
}

func (e *evaluation) sumProduct(args []Value) Value {
	first := asGrid(args[0])
	products := slices.Repeat([]float64{1}, len(first.Values))
	for _, arg := range args {
		grid := asGrid(arg)
		if failure := firstError(grid.Values); failure != nil {
			return failure
		} else if !grid.hasShapeOf(first) {
			return e.refuse("multiplies ranges of different shapes")
		}
		for i, value := range grid.Values {
			number, _ := value.(float64)
			products[i] *= number
		}
	}
	return summarize("SUM", products)
}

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
	case "SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS":
		conditions = args[1:]
	default:
		return nil, false
	}
	if len(conditions)%2 != 0 {
		return nil, false
	}
	rejected, takesBlanks := make([]bool, len(totalled.Values)), true
	for pair := range slices.Chunk(conditions, 2) {
		tested, meets := asGrid(pair[0]), e.criterion(e.single(pair[1]))
		if !tested.hasShapeOf(totalled) {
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
		number, isNumber := parseNumber(text)
		switch {
		case isNumber:
			wanted = number
		case text == "":
			anyEmpty := wanted == ""
			return func(v Value) bool { return (v == nil || anyEmpty && v == "") != (operator == "<>") }
		case strings.EqualFold(text, "TRUE") || strings.EqualFold(text, "FALSE"):
			wanted = strings.EqualFold(text, "TRUE")
		case mayBeNumber(text):
			// Excel reads "2025-01-31" or "50%" as a number, which matters only if the range holds numbers.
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
		return func(v Value) bool { return kindOf(v) == kindOf(wanted) && holds(operator, compare(v, wanted)) }
	}
	equals := e.matcher(wanted)
	return func(v Value) bool {
		if text, isText := v.(string); isText && operator == "=" {
			if number, isNumber := parseNumber(text); isNumber && kindOf(wanted) == kindOf(0.0) {
				v = number
			}
		}
		return equals(v) == (operator == "=")
	}
}

func mayBeNumber(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789-/.,:%$€£¥ ") == ""
}
