package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// These are the functions of excelize that were found to agree with LibreOffice, and that take a bounded time.
const (
	numberFunctions = "ABS CEILING EXP FLOOR INT LN LOG LOG10 MOD MROUND PI POWER QUOTIENT ROUND ROUNDDOWN ROUNDUP SIGN SQRT TRUNC " +
		"FV IPMT NPER PMT PPMT PV RATE SLN NORM.DIST NORM.INV NORM.S.DIST NORM.S.INV NORMSDIST NORMSINV ISEVEN ISODD"
	dateFunctions = "DATE DATEDIF DAY DAYS EDATE EOMONTH HOUR MINUTE MONTH NETWORKDAYS TEXT TIME WEEKDAY WEEKNUM YEAR YEARFRAC"
	textFunctions = "CHAR EXACT FIND LEFT LEN LOWER MID PROPER REPLACE REPT RIGHT SEARCH SUBSTITUTE TEXT TRIM UPPER VALUE"
	// listFunctions take nothing but lists of numbers, and rankFunctions one list and some single values.
	listFunctions = "MEDIAN STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P VARP GEOMEAN"
	rankFunctions = "IRR LARGE SMALL PERCENTILE PERCENTILE.INC QUARTILE QUARTILE.INC RANK RANK.EQ"

	workPerArgument = 50
)

func isOneOf(name, names string) bool { return strings.Contains(" "+names+" ", " "+name+" ") }

// delegate has the functions that excelize calculates.
func (e *evaluation) delegate(name string, args []Value) (Value, bool) {
	switch {
	case strings.Contains(name, " "), isOneOf(name, dateFunctions) && e.From1904:
		return nil, false
	case isOneOf(name, listFunctions):
		return e.askLibrary(name, []Value{e.numberList(args)}), true
	case isOneOf(name, rankFunctions):
		for i := range args {
			if strings.HasPrefix(name, "RANK") == (i == 1) && i <= 1 {
				args[i] = e.numberList(args[i : i+1])
			} else {
				args[i] = e.single(args[i])
			}
		}
		return e.askLibrary(name, args), true
	case isOneOf(name, textFunctions):
		return e.each(args, func(v []Value) Value { return e.askLibrary(name, v) }), true
	case isOneOf(name, numberFunctions), isOneOf(name, dateFunctions):
		return e.each(args, func(v []Value) Value {
			numbers := slices.Clone(v)
			for i := range v {
				if _, isBool := v[i].(bool); !isBool && (name != "DATEDIF" || i < 2) { // its third is a unit, such as "m"
					number, failure := e.number(v[i])
					numbers[i] = orFailure(number, failure)
				}
			}
			return e.askLibrary(name, numbers)
		}), true
	}
	return nil, false
}

func (e *evaluation) numberList(args []Value) Value {
	numbers, failure := e.numbers(args)
	if failure == nil && len(numbers) == 0 {
		return e.refuse("has a range with no numbers")
	}
	list := &Grid{Columns: 1}
	for _, number := range numbers {
		list.Values = append(list.Values, number)
	}
	return orFailure(list, failure)
}

// libraryWork estimates the cost of a call, which for a few functions grows with the values that they are given.
func libraryWork(name string, args []Value) int {
	work, textBytes := float64(workPerArgument*(2+len(flatten(args)))), 1.0
	for _, arg := range args {
		if text, isText := arg.(string); isText {
			textBytes *= float64(len(text)/8 + 1)
		}
	}
	if len(args) > 1 && isOneOf(name, "REPT IPMT PPMT") {
		times, isNumber := args[1].(float64)
		if textBytes *= 1 + math.Abs(times); !isNumber {
			return MaxWork + 1
		}
	}
	return int(min(work+textBytes, MaxWork+1))
}

func (e *evaluation) askLibrary(name string, args []Value) Value {
	if failure := firstError(args); failure != nil {
		return failure
	} else if !e.afford(libraryWork(name, args)) {
		return errValue
	}
	result, isText, err := e.calculate(name, args)
	number, isNumber := parseNumber(result)
	switch {
	case err == nil && isText && len(result) <= longestText:
		return result
	case err == nil && isNumber:
		return number
	case err == nil && (result == "TRUE" || result == "FALSE"):
		return result == "TRUE"
	// excelize also says #VALUE! of what it has not implemented, so that is believed only of a search.
	case result == string(errDivision), result == string(errNumber), result == string(errValue) && isOneOf(name, "FIND SEARCH"):
		return Error(result)
	}
	return e.refuse("uses %s in a way that is not supported", name)
}

// calculate writes each argument down a column of a sheet, and the call beside them.
func (c *Calculator) calculate(name string, args []Value) (result string, isText bool, err error) {
	const sheet = "Sheet1"
	defer func() {
		if r := recover(); r != nil {
			c.library, result, err = nil, "", fmt.Errorf("excelize: %v", r)
		}
	}()
	if c.library == nil {
		c.library = excelize.NewFile()
	}
	references := make([]string, len(args))
	for i, arg := range args {
		column, _ := excelize.ColumnNumberToName(i + 2)
		values := asGrid(arg).Values
		for row, value := range values {
			if number, isNumber := value.(float64); isNumber {
				value = Round(number)
			}
			err = errors.Join(err, c.library.SetCellValue(sheet, fmt.Sprint(column, row+1), value))
		}
		if references[i] = column + "1"; len(values) > 1 {
			references[i] += fmt.Sprint(":", column, len(values))
		}
	}
	call := name + "(" + strings.Join(references, ",") + ")"
	if err = errors.Join(err, c.library.SetCellFormula(sheet, "A1", call), c.library.SetCellFormula(sheet, "A2", "ISTEXT(A1)")); err != nil {
		return "", false, err
	}
	if result, err = c.library.CalcCellValue(sheet, "A1", excelize.Options{RawCellValue: true}); err != nil || !isOneOf(name, textFunctions) {
		return result, false, err
	}
	kind, err := c.library.CalcCellValue(sheet, "A2") // the result comes as text, whatever it is
	return result, kind == "TRUE", err
}
