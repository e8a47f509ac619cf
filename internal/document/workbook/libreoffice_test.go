package workbook

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/document/office"
	"github.com/rescore/rescore/internal/document/office/officetest"
)

var withLibreOffice = flag.Bool("libreoffice", false, "run soffice, to renew the values in testdata/formulas.tsv and to compare random formulas")

// data is Sheet1, which the formulas read. Each formula stands in column A of Sheet2.
var data = officetest.Rows(
	"Region|Units|Price|Day|Note|Flow|Limit|Grade|Month",
	"North|120|9.99|45292|ok|-1000|0|F|'2024-01-15",
	"South|80|14.5|45322||300|60|D|'2024-02-29",
	"north|0|2.675|45351|'12|420|70|C|'2024-02-01",
	"华东|-35|1.005|45657|=\"\"|680|80|B|'2024-12-31",
	"West||0.1|45658.75|n/a *|0|90|A|'2025-01-01",
	"South|80|1234567.891|46000|=1>0|150.5|100|A+|'2025-06-30",
)

func withFormulas(formulas []string) []byte {
	rows := make([]string, len(formulas))
	for i, formula := range formulas {
		rows[i] = strings.ReplaceAll(formula, "@", "Sheet1!")
	}
	return officetest.Workbook(data, officetest.Rows(rows...)).Zip()
}

// results returns the value of each formula as text, which is empty if it is unknown.
func results(t *testing.T, read func([]byte) (*Workbook, error), file []byte) []string {
	t.Helper()
	book, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, cell := range book.Sheets[1].filled {
		switch value := cell.stored.(type) {
		case nil:
			all = append(all, cell.Error)
		case string:
			all = append(all, strconv.Quote(value))
		default:
			all = append(all, fmt.Sprint(value))
		}
	}
	return all
}

func fromLibreOffice(t *testing.T, file []byte) []string {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "book.xlsx"), file, 0o666); err != nil {
		t.Fatal(err)
	}
	convert := exec.Command("soffice", "-env:UserInstallation=file://"+folder, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "book.xlsx")
	convert.Dir = folder
	if output, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	saved, err := os.ReadFile(filepath.Join(folder, "saved", "book.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	return results(t, func(data []byte) (*Workbook, error) {
		main, err := office.Open(data, "workbook")
		if err != nil {
			return nil, err
		}
		return load(main).book, main.Err()
	}, saved)
}

// agree allows for rounding, and for LibreOffice keeping true and false as numbers.
func agree(a, b string) bool {
	asNumber := strings.NewReplacer("true", "1", "false", "0")
	x, errX := strconv.ParseFloat(asNumber.Replace(a), 64)
	y, errY := strconv.ParseFloat(asNumber.Replace(b), 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*math.Abs(x)
}

// Each line of formulas.tsv has a formula, in which @ stands for "Sheet1!", and the value that LibreOffice gave it.
func TestFormulasAgreeWithLibreOffice(t *testing.T) {
	const path = "testdata/formulas.tsv"
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var formulas, want []string
	for line := range strings.Lines(string(table)) {
		formula, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		formulas, want = append(formulas, formula), append(want, value)
	}
	file := withFormulas(formulas)
	if *withLibreOffice {
		want, table = fromLibreOffice(t, file), nil
		for i, formula := range formulas {
			table = fmt.Appendf(table, "%s\t%s\n", formula, want[i])
		}
		if err := os.WriteFile(path, table, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for i, got := range results(t, open, file) {
		if !agree(got, want[i]) {
			t.Errorf("%s is %s, want %s", formulas[i], got, want[i])
		}
	}
}

// shapes are the formulas to draw from. In each, N is a number, T a text, B a condition, D a date, R a column, K a
// small count and C a criterion. The kinds are kept apart, since LibreOffice and Excel mix them in different ways.
var shapes = map[string][]string{
	"N": strings.Fields(`@B2 @B3 @B4 @B5 @B6 @C2 @C3 @C4 @C5 @C6 @F2 @F7 0 1 7 0.05 2.5 12% 1000 (N+N) (N-N) N*N N/N -N (N)^K ABS(N) INT(N)
		ROUND(N,K) ROUND(N,-1) ROUNDUP(N,K) ROUNDDOWN(N,K) TRUNC(N) MOD(N,7) SQRT(ABS(N)) SIGN(N) CEILING(ABS(N),0.5) FLOOR(ABS(N),5)
		IF(B,N,N) IFERROR(N,N) MAX(N,N) MIN(R,N) SUM(R) SUM(R,N) AVERAGE(R) MEDIAN(R) STDEV(R) VARP(R) COUNT(R) COUNTA(R) LARGE(R,K+1)
		SMALL(R,K+1) PERCENTILE(R,0.9) QUARTILE(R,K) SUMPRODUCT(R,R) SUMPRODUCT((R>N)*R) SUMIF(R,C) SUMIF(R,C,R) COUNTIF(R,C)
		COUNTIFS(R,C,R,C) SUMIFS(R,R,C) AVERAGEIF(R,C,R) _xlfn.MAXIFS(R,R,C) SUMIF(@A2:A7,@A3,R) INDEX(R,K+1) MATCH(N+0,@G2:G7,1)
		VLOOKUP(@A3,@A2:F7,3,0) NPV(0.08,R) PMT(0.005,360,N) FV(0.04,10,N,N) PV(0.03,5,N) LEN(T) YEAR(D) MONTH(D) DAY(D) WEEKDAY(D,2)
		(D-D) NETWORKDAYS(D,D) CHOOSE(K+1,N,N,N,N)`),
	"T": strings.Fields(`@A2 @A4 @A5 @E3 @E5 @E6 "" "abc" T&T T&ROUND(N,2) LEFT(T,K) RIGHT(T,K) MID(T,K+1,K) UPPER(T) LOWER(T) TRIM(T) IF(B,T,T)
		SUBSTITUTE(T,"o",T) TEXT(N,"0.00") TEXT(N,"#,##0") TEXT(N,"0.0%") TEXT(D,"yyyy-mm-dd") TEXT(D,"mmm") VLOOKUP(N+0,@G2:H7,2) CONCATENATE(T,T)`),
	"B": strings.Fields(`N>N N<=N N=N N<>N T="" EXACT(T,T) AND(B,B) OR(B,B) NOT(B) ISERROR(N) ISNUMBER(SEARCH("o",T)) ISEVEN(N+0) D<D`),
	"D": strings.Fields(`@D2 @D3 @D4 @D5 @D7 DATE(2024,K*5,K*11) EDATE(D,K) EOMONTH(D,-K) (D+K*45)`),
	"R": strings.Fields(`@B2:B7 @C2:C7 @F2:F7 @G2:G7`),
	"K": strings.Fields(`0 1 2 3`),
	"C": strings.Fields(`80 0 ">0" "<=80" "<>80" ">="&ROUND(N,1) @B3`),
}

var slot = regexp.MustCompile(`\b[NTBDRKC]\b`)

func randomFormula(draw *rand.Rand, kind string, depth int) string {
	const deepest = 3
	shape := shapes[kind][draw.IntN(len(shapes[kind]))]
	if depth >= deepest && kind != "B" && slot.MatchString(shape) {
		return randomFormula(draw, kind, depth)
	}
	return slot.ReplaceAllStringFunc(shape, func(kind string) string { return randomFormula(draw, kind, depth+1) })
}

func TestRandomFormulasAgreeWithLibreOffice(t *testing.T) {
	if !*withLibreOffice {
		t.Skip("needs -libreoffice")
	}
	draw, formulas, seen := rand.New(rand.NewPCG(1, 1)), []string(nil), map[string]bool{}
	for len(formulas) < 20_000 {
		if formula := "=" + randomFormula(draw, []string{"N", "N", "N", "T", "B"}[draw.IntN(5)], 0); !seen[formula] {
			formulas, seen[formula] = append(formulas, formula), true
		}
	}
	file, unknown, otherError := withFormulas(formulas), 0, 0
	want := fromLibreOffice(t, file)
	for i, got := range results(t, open, file) {
		switch {
		case got == "":
			unknown++
		case agree(got, want[i]):
		case got[0] == '#' && want[i][0] == '#': // the programs differ in which of two errors they pass on
			otherError++
		default:
			t.Errorf("%s is %s, want %s", formulas[i], got, want[i])
		}
	}
	t.Logf("of %d formulas, %d are unknown and %d have another error", len(formulas), unknown, otherError)
}

// Any formula has exactly one of a value, an error and a reason for being unknown.
func FuzzFormula(f *testing.F) {
	draw := rand.New(rand.NewPCG(2, 2))
	for _, kind := range strings.Split(strings.Repeat("NNTBD", 40), "") {
		f.Add(randomFormula(draw, kind, 0))
	}
	for _, formula := range []string{`_xlfn.XLOOKUP(1,@B2:B7,@C2:C7)`, `IRR(@F2:F7)`, `REPT("a",9)`, `SUBTOTAL(9,@B:B)`, `DATEDIF(@D2,@D7,"m")`, `RATE(9,-1,5)`} {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		book, err := open(withFormulas([]string{"=+" + formula}))
		if err != nil {
			return // XML cannot hold every character
		}
		cell, outcomes := book.Sheets[1].Cell(Address{1, 1}), 0
		for _, has := range []bool{cell.stored != nil, cell.Error != "", cell.Unknown != ""} {
			if has {
				outcomes++
			}
		}
		if number, _ := cell.stored.(float64); outcomes != 1 || math.IsNaN(number) || math.IsInf(number, 0) {
			t.Errorf("got %+v", cell)
		}
	})
}
