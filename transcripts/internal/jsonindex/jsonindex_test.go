package jsonindex

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// plain rebuilds a value as encoding/json would with UseNumber.
func plain(v Value) any {
	switch {
	case v.IsObject():
		members := map[string]any{}
		for key, member := range v.Members() {
			if !v.Has(key) {
				return "the key " + key + " is listed, but not found"
			}
			members[key] = plain(member)
		}
		return members
	case v.IsArray():
		items := []any{}
		for item := range v.Items() {
			items = append(items, plain(item))
		}
		return items
	case v.IsString():
		return v.Text()
	case v.IsTrue(), v.IsFalse():
		return v.IsTrue()
	case !v.IsSet():
		return nil
	}
	return json.Number(v.Raw())
}

func sum(v Value) string {
	var digest Digest
	digest.Add(v)
	return digest.Sum()
}

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0.5e+3,true,false,null,{}],"b":{"c":[]}}`, ` [ "x" , "y" ] `, `"\ud83d\ude00 \ud83d \ude00 \u00E9\/\b\f\n\r\t\"\\"`,
		`"a long string that spans several words 中文 ! # with \" in it"`, "\"tab\tinside a long string\"", "\"\xff\xfe bad bytes here\"",
		`{"a":1,}`, `[1,]`, `[01]`, `1.`, `-`, `1e`, `{"a" 1}`, `{1:2}`, `[}`, `{]`, `"\x"`, `"\u12g4"`, `nul`, `{} {}`, ``, `"open`, `{"\u0061":1}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(agreesWithTheStandardLibrary)
}

func agreesWithTheStandardLibrary(t *testing.T, text string) {
	index := Index{nodes: make([]node, 0, len(text)%16)} // The short cut for plain members must keep to the room that it has.
	v, err := index.Parse(text, 1)
	if fault, ok := errors.AsType[*Error](err); ok && fault.Limit || strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") {
		return
	}
	if valid := json.Valid([]byte(text)) && utf8.ValidString(text); valid != (err == nil) {
		t.Fatalf("%q: valid is %v, but the error is %v", text, valid, err)
	}
	if err != nil {
		return
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var want any
	if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(plain(v), want) {
		t.Fatalf("%q: got %#v, want %#v (%v)", text, plain(v), want, err)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(text), "", "  "); err != nil || sum(Parse(indented.String())) != sum(v) {
		t.Fatalf("%q: indenting changes the digest (%v)", text, err)
	}
}

// Long strings are scanned in blocks, so every kind of byte and escape must be tried at every place in one.
func TestLongStringsAgreeWithTheStandardLibrary(t *testing.T) {
	pieces := []string{`\"`, `\n`, `\\`, `\t`, `\/`, `\u00e9`, "n", "中", "\x7f", `\`, `"`, `\x`, "\x1f", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text, choices := `["`, 1+random.IntN(len(pieces))
		for range random.IntN(12) {
			text += strings.Repeat("a", random.IntN(3)*random.IntN(40)) + pieces[random.IntN(choices)]
		}
		agreesWithTheStandardLibrary(t, text+`","`+strings.Repeat("é", random.IntN(30))+`"]`)
	}
}

// Plain members take a short cut, which must hand over at the right place to whatever else an object holds.
func TestObjectsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	mostly := func(usual string, others ...string) string {
		if random.IntN(12) == 0 {
			return others[random.IntN(len(others))]
		}
		return usual
	}
	word := func() string {
		plain := `"` + "abcdefghijklmnopqrstuvwxyz0123456789"[random.IntN(4):4+random.IntN(32)]
		return mostly(plain+`"`, `""`, plain+`\""`, plain+`\u0061"`, plain+`中"`, plain+"\x01\"", plain, "1", "null", `{"a":"b"}`, `["a"]`)
	}
	value := func() string {
		if random.IntN(2) == 0 {
			return word()
		}
		scalars := []string{"true", "false", "null", "0", "7", strings.Repeat("90", 1+random.IntN(30))}
		scalar := scalars[random.IntN(len(scalars))]
		return mostly(scalar, scalar[1:], scalar[:len(scalar)-1], scalar+"0", scalar+"e", "-"+scalar, scalar+".5", "falsy", "/", ":")
	}
	for range 20_000 {
		text := "{"
		for range random.IntN(6) {
			text += word() + mostly(":", ": ", ":  ", " :", ":\n", ",") + value() + mostly(",", ", ", ",\n", " ,", ":", "")
		}
		text += `"last":` + value() + "}"
		agreesWithTheStandardLibrary(t, mostly(text, text[:random.IntN(len(text))]))
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for text, want := range map[string]Error{
		"{\n\"a\":\n?}":                 {Line: 7, Cause: `unexpected '?'`},
		`{"a":tr`:                       {Line: 5, Cause: "it is cut short", Cut: true},
		"\"caf\xe9\"":                   {Line: 5, Cause: "a string is not UTF-8", Encoding: true},
		strings.Repeat("[", MaxDepth+1): {Line: 5, Cause: "it is nested more than 512 levels deep", Limit: true},
	} {
		_, err := new(Index).Parse(text, 5)
		if got, ok := errors.AsType[*Error](err); !ok || *got != want {
			t.Errorf("%.20q: got %#v, want %#v", text, err, want)
		}
	}
}

func TestPythonsNumbersAreValidButUnknown(t *testing.T) {
	v := Parse(`[NaN, Infinity, -Infinity, 1e999]`)
	if v.Len() != 4 {
		t.Fatalf("got %d items", v.Len())
	}
	for item := range v.Items() {
		if n, ok := item.Float(); ok {
			t.Errorf("%s is %v", item.Raw(), n)
		}
	}
}

func TestLookups(t *testing.T) {
	v, _ := new(Index).Parse("{\"a\":null,\"\\u0062\":{\"c\":\n[7,8]},\"d\":\"x\"}", 1)
	first := v.At("b", "c").First()
	if n, _ := first.Count(); n != 7 || first.Line() != 2 || first.Label() != "7" {
		t.Errorf("got %q on line %d", first.Raw(), first.Line())
	}
	if !v.Has("a", "d") || v.Any("a", "d").Text() != "x" || v.At("d", "e", "f").Exists() || v.First().Exists() {
		t.Error("null, absent and mistyped values are confused")
	}
}

func TestDigestIgnoresHowTextWasSaved(t *testing.T) {
	want := sum(Parse(`{"a":"é/😀\n\u001b\"","b":[1]}`))
	if got := sum(Parse("{ \"\\u0061\": \"\\u00E9\\/\\ud83d\\ude00\\u000a\\u001B\\u0022\",\r\n \"b\": [ 1 ] }")); got != want {
		t.Error("escapes or spacing change the digest")
	}
	if sum(Parse(`{"a":"é/😀\n\u001b\" ","b":[1]}`)) == want {
		t.Error("a space inside a string does not change the digest")
	}
}

func BenchmarkParse(b *testing.B) {
	output, _ := json.Marshal(strings.Repeat("   12\tif err := step(\"name\"); err != nil { return err }\n", 40))
	text := `{"parentUuid":"a","isSidechain":false,"type":"user","message":{"content":[{"type":"tool_result","content":` + string(output) + `}]}}`
	var index Index
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := index.Parse(text, 1); err != nil {
			b.Fatal(err)
		}
	}
}
