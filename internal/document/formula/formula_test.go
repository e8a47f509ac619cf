package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// sheet has a column of values for each letter. If it shares, it gives ranges as a workbook does.
type sheet struct {
	Calculator
	columns map[byte][]Value
	shared  map[string]*Range
}

var reference = regexp.MustCompile(`^([A-Z])(\d+)(?::([A-Z])(\d+))?$`)

func (s *sheet) read(text string, _ bool) (*Grid, error) {
	m := reference.FindStringSubmatch(text)
	if m == nil {
		return nil, fmt.Errorf("refers to %s", text)
	} else if m[3] == "" {
		m[3], m[4] = m[1], m[2]
	}
	top, _ := strconv.Atoi(m[2])
	bottom, _ := strconv.Atoi(m[4])
	grid, r, key := &Grid{Columns: int(m[3][0]-m[1][0]) + 1}, &Range{}, m[1]+m[2]+m[3]
	if s.shared != nil && bottom > top {
		if s.shared[key] == nil {
			s.shared[key] = r
		}
		r, grid.Shared = s.shared[key], s.shared[key]
	}
	size := (bottom - top + 1) * grid.Columns
	for i := len(r.Values); i < size; i++ {
		r.Values = append(r.Values, s.columns[m[1][0]+byte(i%grid.Columns)][top-1+i/grid.Columns])
	}
	grid.Values = r.Values[:size]
	return grid, nil
}

const unknown = Error("unknown")

func (s *sheet) evaluate(text string) Value {
	value, err := s.Evaluate(Parse(text), Place{Row: 1, Column: 1, Read: s.read})
	if err != nil {
		return unknown
	}
	return value
}

func same(a, b Value) bool {
	x, isNumber := a.(float64)
	y, isNumberToo := b.(float64)
	return a == b || isNumber && isNumberToo && math.Abs(x-y) <= 1e-9*max(math.Abs(x), 1)
}

func TestValues(t *testing.T) {
	s := &sheet{columns: map[byte][]Value{
		'A': {45658.0, 45689.0, 45717.0, nil}, // the first days of three months of 2025
		'B': {10.0, 20.0, 30.0, 40.0},
		'C': {"Q1", "q1", "Q2", nil},
		'D': {"5", 5.0, errMissing, ""},
	}}
	for text, want := range map[string]Value{
		`-2^2+10%`:                           4.1,
		`SUM(B1:C4)/COUNTA(C1:C4)`:           100.0 / 3,
		`SUM(D1:D4)`:                         errMissing,
		`COUNT(D1:D4)`:                       1.0,
		`AVERAGE(C1:C4)`:                     errDivision,
		`SUMIFS(B1:B4,A1:A4,">=2025-02-01")`: 50.0,
		`SUMIF(C1:C4,"Q1",B1:B4)`:            30.0,
		`COUNTIF(C1:C4,"<>Q1")`:              2.0,
		`COUNTIF(C1:C4,"Q*")`:                3.0,
		`COUNTIF(D1:D4,5)`:                   2.0,
		`COUNTIF(D1:D4,"")`:                  1.0,
		`VLOOKUP(45700,A1:B4,2)`:             20.0,
		`VLOOKUP(45700,A1:B4,2,FALSE)`:       errMissing,
		`MATCH(5,D1:D4,0)`:                   2.0,
		`_xlfn.XLOOKUP("q2",C1:C4,B1:B4)`:    30.0,
		`RANK(20,B1:B4)&RANK(20,B1:B4,1)`:    "32",
		`VAR(B1:B3)+STDEV(B1:B3)`:            110.0,
		`STDEV(B1)`:                          errDivision,
		`FLOOR(7.9,0.5)+CEILING(7.1,2)`:      15.5,
		`FLOOR("a",D3)`:                      errValue,
		`ROWS(#REF!)`:                        errReference,
		`INDEX(A1:B4,2,2,1)`:                 20.0,
		`LOG(8,1)`:                           errDivision,
		`PV(0,1,"2025-01-31")`:               -45688.0,
		`TEXT(-1234.5,"$#,##0.00")`:          "-$1,234.50",
		// Programs, or their editions for different countries, disagree about these.
		`SUMIFS(B1:B4,A1:A4,">=Feb 1, 2025")`: unknown,
		`COUNTIF(A1:A4,"1 Feb 2025")`:         unknown,
		`COUNTIF(A1:A4,"2025年2月1日")`:          unknown,
		`COUNTIF(B1:B4,">50%")`:               unknown,
		`COUNTIF(C1:C4,"<"&A4)`:               unknown,
		`COUNTIF(D1:D4,"#N/A")`:               unknown,
		`FLOOR(-7.9,2)`:                       unknown,
		`CEILING("2025-01-31",7)`:             unknown,
		`MROUND(TRUE,2)`:                      unknown,
		`PMT(-1,5,100)`:                       unknown,
		`XLOOKUP("q2",C1:C4,B1:B4)`:           unknown,
		`INDIRECT("A1")`:                      unknown,
		`SUM(B1:B3 B2:B4)`:                    unknown,
		`SUM((B1,B2))`:                        unknown,
		`SUM(B1;B2)`:                          unknown,
		`SUM (B1)`:                            unknown,
		`"open`:                               unknown,
		`SUM(1 2)`:                            unknown,
		`1+`:                                  unknown,
	} {
		if got := s.evaluate(text); !same(got, want) {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestAnEmptyCellThatIFPicksGivesAValueOnlyWhereItCannotMatter(t *testing.T) {
	s := &sheet{columns: map[byte][]Value{'A': {"x", "x", "y"}, 'B': {4.0, nil, 8.0}}}
	for text, want := range map[string]Value{
		`SUM(IF(A1:A3="x",B1:B3))`:                 4.0,
		`MAX(IF(A1:A3="x",B1:B3))`:                 4.0,
		`MIN(IF(A1:A3="y",B1:B3))`:                 8.0,
		`MIN(IF(A1:A3="x",B1:B3))`:                 unknown,
		`AVERAGE(IF(A1:A3="x",IF(B1:B3<9,B1:B3)))`: unknown,
		`AVERAGE(IF(B1:B3<>"",B1:B3))`:             6.0,
	} {
		got, err := s.Evaluate(Parse(text), Place{IsArray: true, Read: s.read})
		if err != nil {
			got = unknown
		}
		if got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

// copiedDown are formulas in which # is the formula's own row, and $ is the last row.
var copiedDown = strings.Fields(`A#/SUM(A1:A$) A#-AVERAGE(A1:A$)/STDEV(A1:A$) MAX(A1:A$,0) MEDIAN(A1:A$) RANK(A#,A1:A$) LARGE(A1:A$,#)
	SUM(A1:A#)/SUM(A1:A$) MAX(A1:A#) SUBTOTAL(3,B1:B#) COUNTIF(B1:B#,B#) SUMIF(B1:B#,B#,A1:A#) COUNTIF(A1:A#,">5") COUNTIF(A1:A$,A#)
	COUNTIF(A1:A$,">"&A#) SUMIF(C1:C$,"<="&C#,A1:A$) SUMIFS(A1:A$,B1:B$,B#,C1:C$,C#) AVERAGEIF(B1:B$,"<>"&B#,A1:A$)
	VLOOKUP(A#,A1:C$,3,FALSE) VLOOKUP(C#+0.5,C1:C$,1) INDEX(A1:A$,MATCH(B#,B1:B$,0)) _xlfn.XLOOKUP(A#,A1:A$,C1:C$) LOOKUP(C#,C1:C$,A1:A$)`)

func inRow(formula string, row, last int) string {
	return strings.NewReplacer("#", strconv.Itoa(row), "$", strconv.Itoa(last)).Replace(formula)
}

func randomColumns(draw *rand.Rand, rows int, oddities ...Value) map[byte][]Value {
	columns := map[byte][]Value{}
	for row := range rows {
		for letter, value := range []Value{float64(draw.IntN(rows)) / 10, []string{"North", "north", "South", "华东"}[draw.IntN(4)], float64(row)} {
			if len(oddities) > 0 && draw.IntN(15) == 0 {
				value = oddities[draw.IntN(len(oddities))]
			}
			columns[byte('A'+letter)] = append(columns[byte('A'+letter)], value)
		}
	}
	return columns
}

func TestSharingRangesChangesNoValue(t *testing.T) {
	const rows = 30
	draw := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		columns := randomColumns(draw, rows, nil, "", "2", 0.1+0.2, true, "N*", errMissing)
		plain, sharing := &sheet{columns: columns}, &sheet{columns: columns, shared: map[string]*Range{}}
		for _, row := range draw.Perm(rows) {
			for _, formula := range copiedDown {
				text := inRow(formula, row+1, rows)
				if got, want := sharing.evaluate(text), plain.evaluate(text); !same(got, want) {
					t.Fatalf("%s is %v with sharing and %v without, on %s", text, got, want, fmt.Sprint(columns))
				}
			}
		}
	}
}

func TestAFormulaThatIsCopiedDownTakesLinearWork(t *testing.T) {
	const rows, mostForOneRow = 1000, 100
	columns := randomColumns(rand.New(rand.NewPCG(3, 4)), rows)
	for _, formula := range copiedDown {
		s := &sheet{columns: columns, shared: map[string]*Range{}}
		for row := range rows {
			if text := inRow(formula, row+1, rows); s.evaluate(text) == unknown {
				t.Fatalf("%s is unknown", text)
			}
		}
		if s.work > rows*mostForOneRow {
			t.Errorf("%s takes %d units of work for each row", formula, s.work/rows)
		}
	}
}

func TestASumOfProductsCostsLittleForEachCell(t *testing.T) {
	const rows, mostForOneCell = 200, 8
	columns := randomColumns(rand.New(rand.NewPCG(5, 6)), rows)
	for _, formula := range []string{`SUMPRODUCT((A1:A$-A#)^2)`, `SUMPRODUCT((ROUND(A1:A$,0)=A#)*C1:C$)`} {
		s := &sheet{columns: columns, shared: map[string]*Range{}}
		for row := range rows {
			s.evaluate(inRow(formula, row+1, rows))
		}
		if s.work > rows*rows*mostForOneCell {
			t.Errorf("%s takes %d units of work for each cell", formula, s.work/rows/rows)
		}
	}
}
