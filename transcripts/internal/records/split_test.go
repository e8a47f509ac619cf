package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func split(r io.Reader) []string {
	stream := NewStream(r, -1)
	defer stream.Close()
	stream.Whole = func(first string) bool { return strings.Contains(first, "role") }
	var got []string
	for record, ok := stream.Next(); ok; record, ok = stream.Next() {
		if record.Err != nil {
			record.Text = "error"
		}
		got = append(got, fmt.Sprintf("%d %s", record.Line, strings.Join(strings.Fields(record.Text), "")))
	}
	return got
}

func TestSplitting(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"lines":                {"{\"a\":1}\r\n\r\n{\"b\":\"}\\\"\"}\n", []string{`1 {"a":1}`, `3 {"b":"}\""}`}},
		"joined files":         {"{}{}\ufeff{\n\"a\":1\n}\n{}\n{\n}", []string{`1 {}`, `1 {}`, `1 {"a":1}`, `4 {}`, `5 {}`}},
		"array":                {"[\n {\"a\":[1]},\n 2,\"x\"\n]", []string{`2 {"a":[1]}`, `3 2`, `3 "x"`}},
		"arrays of messages":   {"[{\"role\":1},{}]\n[{\"role\":2}]", []string{`1 [{"role":1},{}]`, `2 [{"role":2}]`}},
		"empty array":          {"[ ]", nil},
		"cut first line":       {"{\"a\":\n{\"b\":1}\n{\"c\":2}", []string{`1 {"a":`, `2 {"b":1}`, `3 {"c":2}`}},
		"cut inside a string":  {"{}\n{\"a\":\"x\n{}", []string{`1 {}`, `2 {"a":"x`, `3 {}`}},
		"noise":                {"warning: x\n{}", []string{`1 warning:x`, `2 {}`}},
		"broken pretty record": {"{\n \"a\":\"x\n}\n{\n}", []string{`1 {"a":"x}`, `4 {}`}},
		"broken element":       {"[\n {},\n {\"a\":\"x\n {}\n]", []string{`2 {}`, `3 {"a":"x`, `4 {}`}},
		"open array":           {"[{},", []string{`1 {}`, `1 error`}},
		"missing comma":        {"[{} {}]", []string{`1 {}`, `1 error`, `1 {}`}},
	} {
		if got := split(strings.NewReader(test.text)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestRecordsCrossChunks(t *testing.T) {
	var rows []string
	for i := range 40 {
		rows = append(rows, `{"a":"`+strings.Repeat(`x\\\"`, i*i*40)+`"}`)
	}
	for _, text := range []string{strings.Join(rows, "\n"), "[" + strings.Join(rows, ",\n") + "]"} {
		got := split(strings.NewReader(text))
		for i, row := range rows {
			if len(got) != len(rows) || got[i] != fmt.Sprintf("%d %s", i+1, row) {
				t.Fatalf("record %d of %d differs", i, len(got))
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestALongRecordIsRefusedAndTheNextRead(t *testing.T) {
	got := split(io.MultiReader(strings.NewReader("{}\n{\"a\":\""), io.LimitReader(endless('x'), MaxRecord+chunk), strings.NewReader("\"}\n{}")))
	if want := []string{"1 {}", "2 error", "3 {}"}; !slices.Equal(got, want) {
		t.Errorf("got %.20q", got)
	}
}

func TestABombIsRefused(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	frame := encoder.EncodeAll(bytes.Repeat([]byte("x"), 1<<20), nil)
	stream := NewStream(bytes.NewReader(bytes.Repeat(frame, 300)), -1)
	defer stream.Close()
	if _, err := io.Copy(io.Discard, stream.Unread()); !errors.Is(err, ErrExpansion) {
		t.Errorf("got %v", err)
	}
}

func FuzzSplitKeepsTheElementsOfAnArray(f *testing.F) {
	for _, seed := range []string{`[{"a":"]\\"},[1],"x",2]`, "[\n{\n\"a\":\n{}\n}\n]", "{\"a\n{}", `[{},,{}]`, `[{}}`, "\x1f\x8b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stream := NewStream(strings.NewReader(text), int64(len(text)))
		defer stream.Close()
		var got []string
		for record, ok := stream.Next(); ok; record, ok = stream.Next() {
			if got = append(got, strings.TrimSpace(record.Text)); len(got) > 4096*(len(text)+1) {
				t.Fatal("the records never end")
			}
		}
		var elements []json.RawMessage
		if json.Unmarshal([]byte(text), &elements) != nil || len(elements) == 0 || elements[0][0] != '{' {
			return
		}
		if !slices.EqualFunc(got, elements, func(a string, b json.RawMessage) bool { return a == string(b) }) {
			t.Fatalf("%q: got %q", text, got)
		}
	})
}
