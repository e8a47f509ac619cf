package workbook

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// engine is a copy of a workbook's values and formulas in excelize, which calculates one cell at a time.
type engine struct {
	file *excelize.File
	err  error // why the copy could not be made
	// kindCell gives, for each formula, a cell of kindSheet that tells text from a number. Results come as text alone.
	kindCell map[*Cell]string
	known    map[string]bool
}

const kindSheet = "rescore kinds of result"

func newEngine(c *calculator) *engine {
	e := &engine{file: excelize.NewFile(), kindCell: map[*Cell]string{}, known: map[string]bool{}}
	e.err = guarded(func() error { return e.copy(c) })
	return e
}

// guarded turns a panic in excelize, which a malformed formula can cause, into an error.
func guarded(call func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("excelize: %v", r)
		}
	}()
	return call()
}

func (e *engine) copy(c *calculator) error {
	if err := errors.Join(e.file.SetSheetName("Sheet1", kindSheet), e.file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &c.book.from1904})); err != nil {
		return err
	}
	spread := 0
	for _, sheet := range c.book.Sheets {
		if spread += sheet.extent.Row * sheet.extent.Column; spread > 4*MaxCells {
			return errors.New("the cells lie too far apart") // excelize would fill in all those between
		}
		if _, err := e.file.NewSheet(sheet.Name); err != nil {
			return err
		}
		for _, at := range sheet.order {
			if err := e.copyCell(c, sheet, at); err != nil {
				return err
			}
		}
	}
	for _, name := range c.book.names {
		defined := &excelize.DefinedName{Name: name.name, RefersTo: name.refersTo}
		if 0 <= name.scope && name.scope < len(c.book.Sheets) {
			defined.Scope = c.book.Sheets[name.scope].Name
		}
		_ = e.file.SetDefinedName(defined) // a formula that uses a refused name fails by itself
	}
	return nil
}

func (e *engine) copyCell(c *calculator, sheet *Sheet, at Address) error {
	cell, name := sheet.cells[at], at.String()
	if cell.Formula == "" || c.hasResult(cell) {
		return e.file.SetCellValue(sheet.Name, name, cell.stored)
	}
	e.kindCell[cell] = "A" + strconv.Itoa(len(e.kindCell)+1)
	return errors.Join(e.file.SetCellFormula(sheet.Name, name, cell.Formula[1:]),
		e.file.SetCellFormula(kindSheet, e.kindCell[cell], "ISTEXT('"+strings.ReplaceAll(sheet.Name, "'", "''")+"'!"+name+")"))
}

// knows reports whether excelize has a function. Inside IFERROR, the lack of one would pass for an error of the user's.
func (e *engine) knows(function string) bool {
	known, asked := e.known[function]
	if !asked {
		err := guarded(func() error {
			trial := excelize.NewFile()
			err := trial.SetCellFormula("Sheet1", "A1", function+"()")
			if err == nil {
				_, err = trial.CalcCellValue("Sheet1", "A1")
			}
			return err
		})
		known = err == nil || !strings.HasPrefix(err.Error(), "not support")
		e.known[function] = known
	}
	return known
}

// evaluate returns a formula's value, or the error that Excel would show. Any other failure is err.
func (e *engine) evaluate(sheet *Sheet, at Address) (value any, failure string, err error) {
	if e.err != nil {
		return nil, "", e.err
	}
	result, err := e.calculate(sheet.Name, at.String())
	if err != nil {
		// excelize also says #VALUE! and #NAME? of what it has not implemented, so those two are not believed.
		for _, failure := range []string{"#DIV/0!", "#N/A", "#NUM!"} {
			if result == failure || err.Error() == failure {
				return nil, failure, nil
			}
		}
		return nil, "", err
	}
	isText, err := e.calculate(kindSheet, e.kindCell[sheet.cells[at]])
	number, isNumber := parseNumber(result)
	switch {
	case err != nil:
		return nil, "", err
	case result == "TRUE" || result == "FALSE":
		return result == "TRUE", "", nil
	case isText == "TRUE":
		return result, "", nil
	case isNumber:
		return number, "", nil
	case result == "": // a reference to a blank cell
		return 0.0, "", nil
	}
	return nil, "", fmt.Errorf("%q is not a value", result)
}

func (e *engine) calculate(sheet, cell string) (result string, err error) {
	err = guarded(func() (err error) {
		result, err = e.file.CalcCellValue(sheet, cell, excelize.Options{RawCellValue: true})
		return err
	})
	return result, err
}
