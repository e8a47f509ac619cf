package jsonindex

import (
	"iter"
	"math"
	"slices"
	"strconv"
)

// Value is a value in an index. The zero Value is absent, and every method takes it, or a value of another type than
// the method is for, as empty. Values of one index may be read concurrently.
type Value struct {
	index *Index
	at    uint32
}

func (v Value) first() byte {
	if v.index == nil {
		return 0
	}
	return v.index.text[v.index.nodes[v.at].start]
}

// Exists reports whether the value is present, even as null.
func (v Value) Exists() bool { return v.index != nil }

// IsSet reports whether the value is present and not null.
func (v Value) IsSet() bool { return v.index != nil && v.first() != 'n' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.first() == 't' }

// IsFalse reports whether the value is false.
func (v Value) IsFalse() bool { return v.first() == 'f' }

// Raw returns the value's JSON text.
func (v Value) Raw() string {
	if v.index == nil {
		return ""
	}
	n := v.index.nodes[v.at]
	return v.index.text[n.start:n.end]
}

// Line returns the line on which the value starts.
func (v Value) Line() int {
	if v.index == nil {
		return 0
	}
	return int(v.index.nodes[v.at].tag)
}

// Text returns the content of a string.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	return v.index.content(v.at)
}

func (t *Index) content(i uint32) string {
	n := &t.nodes[i]
	if n.link&hasEscape != 0 {
		return Unquote(t.text[n.start:n.end])
	}
	return t.text[n.start+1 : n.end-1]
}

// Label returns a string's content, or a number or boolean as written.
func (v Value) Label() string {
	switch v.first() {
	case '"':
		return v.Text()
	case '{', '[', 'n':
		return ""
	}
	return v.Raw()
}

// Float returns a finite number.
func (v Value) Float() (float64, bool) {
	if c := v.first(); c != '-' && c-'0' > 9 {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Raw(), 64)
	if err != nil || math.IsInf(f, 0) {
		return 0, false
	}
	return f, true
}

// maxCount keeps sums of counts far from overflow.
const maxCount = 1 << 40

// Count returns a number that can be a count of something.
func (v Value) Count() (int, bool) {
	if c := v.first(); c-'0' <= 9 {
		if n, err := strconv.Atoi(v.Raw()); err == nil && n <= maxCount {
			return n, true
		}
	}
	f, ok := v.Float()
	if !ok || f < 0 || f > maxCount {
		return 0, false
	}
	return int(f), true
}

// Get returns the first member of an object with this key.
func (v Value) Get(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	t, hash := v.index, keyHash(key)
	first, end := v.at+1, t.after(v.at)
	if first == end || t.nodes[first].link&keyBit(hash) == 0 {
		return Value{}
	}
	for i := first; i < end; i = t.after(i + 1) {
		if t.nodes[i].tag == hash && t.content(i) == key {
			return Value{t, i + 1}
		}
	}
	return Value{}
}

// Has reports whether an object has all these keys.
func (v Value) Has(keys ...string) bool {
	for _, key := range keys {
		if !v.Get(key).Exists() {
			return false
		}
	}
	return true
}

// Any returns the member for the first of these keys that is set.
func (v Value) Any(keys ...string) Value {
	if !v.IsObject() {
		return Value{}
	}
	for _, key := range keys {
		if member := v.Get(key); member.IsSet() {
			return member
		}
	}
	return Value{}
}

// At follows keys through nested objects.
func (v Value) At(keys ...string) Value {
	for _, key := range keys {
		v = v.Get(key)
	}
	return v
}

// Or returns the value if it is set, else the other.
func (v Value) Or(other Value) Value {
	if v.IsSet() {
		return v
	}
	return other
}

// First returns the first element of an array.
func (v Value) First() Value {
	if !v.IsArray() || v.index.after(v.at) == v.at+1 {
		return Value{}
	}
	return Value{v.index, v.at + 1}
}

// Items iterates over an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		t := v.index
		for i, end := v.at+1, t.after(v.at); i < end; i = t.after(i) {
			if !yield(Value{t, i}) {
				return
			}
		}
	}
}

// List returns the elements of an array.
func (v Value) List() []Value { return slices.Collect(v.Items()) }

// Find returns the first element of an array that is wanted.
func (v Value) Find(wanted func(item Value) bool) Value {
	for item := range v.Items() {
		if wanted(item) {
			return item
		}
	}
	return Value{}
}

// Len returns the length of an array.
func (v Value) Len() int {
	n := 0
	for range v.Items() {
		n++
	}
	return n
}

// Members iterates over an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		t := v.index
		for i, end := v.at+1, t.after(v.at); i < end; i = t.after(i + 1) {
			if !yield(t.content(i), Value{t, i + 1}) {
				return
			}
		}
	}
}

// Parse indexes a small text in an index of its own. The value is absent where the text is not JSON.
func Parse(text string) Value {
	v, _ := new(Index).Parse(text, 0)
	return v
}
