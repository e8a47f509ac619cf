package workbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xuri/efp"
)

// formula is what can be told of a formula without calculating it.
type formula struct {
	reads     []area
	functions []string
	// volatile names a function that reads the clock, a random number or the machine.
	volatile string
	// obstacle says what keeps the formula from being calculated, if anything does.
	obstacle string
	// brokenReference is set where the formula itself says #REF!.
	brokenReference bool
}

func isOneOf(name, names string) bool { return strings.Contains(" "+names+" ", " "+name+" ") }

const (
	volatileFunctions = "NOW TODAY RAND RANDBETWEEN RANDARRAY INFO CELL"
	// These read cells that the formula does not name, fill several cells, or depend on the language of the reader.
	unsafeFunctions = "INDIRECT OFFSET FILTER SORT SORTBY UNIQUE SEQUENCE TRANSPOSE MMULT MINVERSE MUNIT FREQUENCY TREND GROWTH " +
		"ANCHORARRAY ARRAY ARRAYROW LET LAMBDA SUBTOTAL AGGREGATE SHEET SHEETS ISFORMULA FORMULATEXT"
	// These pass on an error in any cell that they read.
	strictFunctions = "SUM AVERAGE MIN MAX MEDIAN PRODUCT SUMPRODUCT STDEV ROUND ROUNDUP ROUNDDOWN ABS INT SQRT POWER MOD TEXT CONCATENATE"
	// These give true or false.
	testFunctions = "AND OR NOT XOR TRUE FALSE EXACT ISBLANK ISNUMBER ISTEXT ISERROR ISERR ISNA ISEVEN ISODD"
)

// takesRange reports whether an argument, counted from 0, may be a range. Anywhere else a range makes Excel work cell
// by cell, whereas excelize would silently take one cell of it.
func takesRange(function string, argument int) bool {
	switch function {
	case "SUMIF", "AVERAGEIF":
		return argument != 1
	case "COUNTIF", "COUNTIFS":
		return argument%2 == 0
	case "SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS":
		return argument == 0 || argument%2 == 1
	case "VLOOKUP", "HLOOKUP", "MATCH", "RANK", "RANK.EQ":
		return argument == 1
	case "XLOOKUP", "LOOKUP", "XNPV", "FORECAST":
		return argument == 1 || argument == 2
	case "NPV", "TEXTJOIN":
		return argument > 0
	case "INDEX", "LARGE", "SMALL", "IRR", "MIRR", "PERCENTILE", "PERCENTILE.INC", "QUARTILE", "QUARTILE.INC":
		return argument == 0
	}
	return isOneOf(function, "SUM AVERAGE MIN MAX MEDIAN MODE PRODUCT SUMPRODUCT SUMSQ COUNT COUNTA COUNTBLANK ROWS COLUMNS CONCAT "+
		"STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P VARP GEOMEAN CORREL SLOPE INTERCEPT RSQ XIRR")
}

// openCall is a function call, or a pair of brackets, whose end has not been reached.
type openCall struct {
	function string
	argument int
	isTest   bool // the first argument has a comparison or a function that gives true or false
}

func (c *calculator) parse(sheet *Sheet, text string) *formula {
	const longestFormula = 4 * 8192 // Excel's limit is in characters
	f := &formula{}
	if len(text) > longestFormula {
		f.obstacle = "is too long"
		return f
	}
	parser := efp.ExcelParser()
	tokens := parser.Parse(text)
	calls := []openCall{{}}
	for i, token := range tokens {
		call := &calls[len(calls)-1]
		switch {
		case token.TSubType == efp.TokenSubTypeStart:
			name := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(token.TValue), "_XLFN."), "_XLWS.")
			call.isTest = call.isTest || isOneOf(name, testFunctions)
			f.note(name)
			calls = append(calls, openCall{function: name})
		case token.TSubType == efp.TokenSubTypeStop && len(calls) > 1:
			if calls = calls[:len(calls)-1]; call.function == "" && call.isTest {
				calls[len(calls)-1].isTest = true
			}
		case token.TType == efp.TokenTypeArgument:
			if call.function == "IF" && call.argument == 0 && !call.isTest {
				f.refuse("has an IF whose condition is not a comparison") // excelize takes only 1 as true
			}
			call.argument++
		case token.TType == efp.TokenTypeOperatorInfix && token.TSubType == efp.TokenSubTypeLogical:
			call.isTest = true
		case token.TSubType == efp.TokenSubTypeError:
			if f.brokenReference = token.TValue == "#REF!"; !f.brokenReference {
				f.refuse("has " + token.TValue + " in it")
			}
		case token.TSubType == efp.TokenSubTypeRange:
			cells, ok := c.resolve(sheet, token.TValue)
			if !ok {
				f.refuse("refers to " + token.TValue + ", which is not a plain range of this workbook")
				continue
			}
			f.reads = append(f.reads, cells)
			if (cells.size() > 1 || strings.Contains(token.TValue, ":")) && (!isWholeArgument(tokens, i) || !takesRange(call.function, call.argument)) {
				f.refuse("works on a range cell by cell")
			}
		case token.TType == efp.TokenTypeUnknown, token.TSubType == efp.TokenSubTypeIntersection, token.TSubType == efp.TokenSubTypeUnion:
			f.refuse("is not understood")
		}
	}
	return f
}

func isWholeArgument(tokens []efp.Token, i int) bool {
	isEdge := func(token efp.Token, side string) bool {
		return token.TType == efp.TokenTypeArgument || token.TType == efp.TokenTypeFunction && token.TSubType == side
	}
	return 0 < i && i+1 < len(tokens) && isEdge(tokens[i-1], efp.TokenSubTypeStart) && isEdge(tokens[i+1], efp.TokenSubTypeStop)
}

func (f *formula) refuse(obstacle string) { f.obstacle = cmp.Or(f.obstacle, obstacle) }

func (f *formula) note(function string) {
	switch {
	case function == "":
		return
	case isOneOf(function, volatileFunctions):
		f.volatile = function
	case isOneOf(function, unsafeFunctions), strings.Contains(function, ":"):
		f.refuse("uses " + function)
	}
	f.functions = append(f.functions, function)
}

// isStrict reports whether an error in any cell that the formula reads is its result too.
func (f *formula) isStrict() bool {
	return !slices.ContainsFunc(f.functions, func(name string) bool { return !isOneOf(name, strictFunctions) })
}

// resolve finds the cells that a reference or a defined name stands for.
func (c *calculator) resolve(sheet *Sheet, reference string) (area, bool) {
	name := strings.ToUpper(reference)
	reference = cmp.Or(c.names[scopedName{sheet, name}], c.names[scopedName{nil, name}], reference)
	sheetName, cells := cutSheet(reference)
	if sheetName != "" {
		if sheet = c.book.Sheet(sheetName); sheet == nil {
			return area{}, false
		}
	}
	return parseArea(sheet, cells)
}
