package delimited

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, want, fault string }{
		{"a,b\n1, 2\n", `["a" "b"] 2["1" "2"]`, ""},
		{"\ufeffa ;b\r\n\r\n \r\n1,5;\"x; y\"\r\n", `["a" "b"] 4["1,5" "x; y"]`, ""},
		{"price, net;n\n1,5;2\n", `["price, net" "n"] 2["1,5" "2"]`, ""},
		{"a\tb\tc\n\t\tz\n", `["a" "b" "c"] 2["" "" "z"]`, ""},
		{"a\tb\n\"Hi\" he said\t5\" nail\n", `["a" "b"] 2["\"Hi\" he said" "5\" nail"]`, ""},
		{"a|b\r1|2\r", `["a" "b"] 2["1" "2"]`, ""},
		{"问题，回答\n你好，好\n", `["问题" "回答"] 2["你好" "好"]`, ""},
		{"sep=;\na,b;c\n1;2\n", `["a,b" "c"] 3["1" "2"]`, ""},
		{"a\nx; y\n\"\"\n  \n", `["a"] 2["x; y"] 3[""]`, ""},
		{"a,b\n\"two\nlines\",2\n1\n3,4\n", `["a" "b"] 2["two\nlines" "2"] 4[] 5["3" "4"]`, "line 4: the header has 2 cells, but this row has 1"},
		{"a,b\n1,\"open\n2,3\n", `["a" "b"] 2[]`, "line 2: extraneous or missing"},
		{"\n", `[]`, "expected a header row"},
	} {
		table, err := Parse(c.text)
		got := fmt.Sprintf("%q", table.Header.Cells)
		for _, row := range table.Rows {
			got += fmt.Sprintf(" %d%q", row.Line, row.Cells)
		}
		if got != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.HasPrefix(err.Error(), c.fault) {
			t.Errorf("%q gives %s, %v; want %s, %q", c.text, got, err, c.want, c.fault)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"x", "好", ",", ";", "\t", "|", "，", `"`, "\n", " "}
	for range 500 {
		want := [][]string{{"a", "b", "c"}}
		for range 1 + random.IntN(4) {
			cells := make([]string, 3)
			for range 6 {
				cells[random.IntN(3)] += pieces[random.IntN(len(pieces))]
			}
			want = append(want, cells)
		}
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = separators[random.IntN(len(separators))]
		if err := writer.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		table, err := Parse(text.String())
		got := [][]string{table.Header.Cells}
		for _, row := range table.Rows {
			got = append(got, row.Cells)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %q, %v", text.String(), got, err)
		}
	}
}
