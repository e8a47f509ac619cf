// Package lang gives expr the logic of absent and unknown values.
//
// expr parses an expression and checks its types. The tree is then lowered: each operator, member access and call becomes
// a small Go function that passes absent and unknown operands on, and notes its value for explanations. Start reading at
// [Compile], then lower.go, then [Machine.Run].
package lang

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// Value is nil, bool, int, float64, string, []Value, map[string]Value, time.Time, time.Duration, a Record, a row of a
// [Table], an *Absent or an *Unknown. Lists never hold the last two.
type Value = any

// Absent is nil with its story.
type Absent struct {
	// Path is the part of the expression that found nothing, or empty for an operation that had no result.
	Path string
	Why  string
	// Wrong marks a value of the wrong type. It is a fault of what was produced, so ?? and `when` do not hide it.
	Wrong bool
	// column marks a column that its table lacks. That is wrong, unless it goes straight into a test for nil.
	column bool
}

// used returns what an operation on the value gives.
func (a *Absent) used() *Absent {
	if !a.column {
		return a
	}
	return &Absent{Path: a.Path, Why: a.Why, Wrong: true}
}

// Reason says what was absent and why.
func (a *Absent) Reason() string {
	switch {
	case a.Path == "":
		return a.Why
	case a.Why == "":
		return a.Path + " is absent"
	case a.Wrong:
		return a.Path + ": " + a.Why
	}
	return a.Path + " is absent: " + a.Why
}

// Unknown is a value that the recording did not keep, or that a limit kept from being computed.
type Unknown struct {
	Why string
	// Seen is the part of the value that the recording shows, or nil. See [Partial].
	Seen    Value
	isStart bool
}

// Nothing returns nil with the reason for it.
func Nothing(format string, args ...any) *Absent { return &Absent{Why: fmt.Sprintf(format, args...)} }

// Wrong returns the result of using a value of the wrong type.
func Wrong(format string, args ...any) *Absent {
	return &Absent{Why: fmt.Sprintf(format, args...), Wrong: true}
}

// Record is a value with fixed fields, such as a turn.
type Record interface {
	Shape() *Shape
	// Field returns the value of the shape's field with this index.
	Field(index int) Value
	// Clue says where in the recording the record is. It is zero for one that has no place.
	Clue() Clue
}

// IsNil reports whether a value is nil, with or without a story.
func IsNil(value Value) bool {
	_, absent := value.(*Absent)
	return absent || value == nil
}

// testsAsNil reports whether a test for nil takes the value for nil.
func testsAsNil(value Value) bool {
	if absent, ok := value.(*Absent); ok {
		return !absent.Wrong || absent.column
	}
	return value == nil
}

// isDoubt reports whether a value is unknown or wrong.
func isDoubt(value Value) bool {
	switch v := value.(type) {
	case *Unknown:
		return true
	case *Absent:
		return v.Wrong
	}
	return false
}

// blocker returns the operand that keeps a strict operation from running, or nil: unknown before wrong before absent.
func blocker(operands ...Value) Value {
	var found Value
	for _, operand := range operands {
		switch v := operand.(type) {
		case *Unknown:
			return v.bare()
		case *Absent:
			if isWorse := v.Wrong && !isDoubt(found); found == nil || isWorse {
				found = v.used()
			}
		case nil:
			if found == nil {
				found = Nothing("a value is nil")
			}
		}
	}
	return found
}

// Number returns the value of an int or a float.
func Number(value Value) (float64, bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

// wholeNumber accepts 5.0 as well as 5, since recorded data does not tell them apart, unless it may have been rounded.
func wholeNumber(value Value) (int, bool) {
	if f, ok := value.(float64); ok {
		return int(f), f == math.Trunc(f) && math.Abs(f) < exactBelow
	}
	n, ok := value.(int)
	return n, ok
}

// ListOf turns a slice into a list.
func ListOf[T any](items []T) []Value { return lists.Map(items, func(item T) Value { return item }) }

func sortedKeys(mapping map[string]Value) []string { return slices.Sorted(maps.Keys(mapping)) }

const shownBytes = 120

// Show writes a value as a rule would, cut short where it is long.
func Show(value Value) string {
	var out strings.Builder
	show(&out, value)
	return out.String()
}

func show(out *strings.Builder, value Value) {
	switch v := asData(value).(type) {
	case nil, *Absent:
		out.WriteString("nil")
	case *Unknown:
		if v.Seen == nil {
			out.WriteString("unknown")
		} else {
			out.WriteString("at least ")
			show(out, v.Seen)
		}
	case string:
		out.WriteString(strconv.Quote(wording.Clip(v, shownBytes)))
	case float64:
		format := byte('g')
		if size := math.Abs(v); 1e-9 <= size && size < 1e21 {
			format = 'f'
		}
		out.WriteString(strconv.FormatFloat(v, format, -1, 64))
	case int:
		out.WriteString(strconv.Itoa(v))
	case time.Time:
		out.WriteString(v.Format(time.RFC3339))
	case Record:
		out.WriteString(v.Shape().Name + " " + v.Shape().Fields[0].Name + "=")
		show(out, v.Field(0))
	case []Value:
		showItems(out, "[", "]", len(v), func(i int) { show(out, v[i]) })
	case map[string]Value:
		keys := sortedKeys(v)
		showItems(out, "{", "}", len(keys), func(i int) {
			out.WriteString(wording.Clip(keys[i], shownBytes) + ": ")
			show(out, v[keys[i]])
		})
	default:
		fmt.Fprint(out, v)
	}
}

func showItems(out *strings.Builder, open, end string, count int, item func(int)) {
	out.WriteString(open)
	for i := range count {
		if i > 0 {
			out.WriteString(", ")
		}
		if out.Len() > shownBytes {
			fmt.Fprintf(out, "… %d more", count-i)
			break
		}
		item(i)
	}
	out.WriteString(end)
}
