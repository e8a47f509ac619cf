package lang

import (
	"reflect"
	"slices"
	"time"

	"github.com/rescore/rescore/internal/lists"
)

type kind int

const (
	kindAny kind = iota
	kindBool
	kindNumber
	kindText
	kindList
	kindMapping
	kindRecord
	kindTime
	kindDuration
)

// Type is what is known of a value before any run is read. A value of any type may also be absent or unknown.
type Type struct {
	kind    kind
	element *Type
	shape   *Shape
	choices []string
	// topic is set for names of one kind. See [Type.About].
	topic string
}

// The simple types.
var (
	TypeAny     = Type{}
	TypeBool    = Type{kind: kindBool}
	TypeNumber  = Type{kind: kindNumber}
	TypeText    = Type{kind: kindText}
	TypeMapping = Type{kind: kindMapping}
)

// TypeList is a list of elements of one type.
func TypeList(element Type) Type { return Type{kind: kindList, element: &element} }

// TypeChoice is text that is always one of the choices, so that comparing it with other text is a mistake.
func TypeChoice(choices ...string) Type { return Type{kind: kindText, choices: choices} }

// Shape names the fields of a Record. The first one identifies it in findings.
type Shape struct {
	Name   string
	Fields []Field
}

// Field is one field of a Shape.
type Field struct {
	Name string
	Type Type
	Doc  string
	// Each, if not empty, lists the only scopes in which the field exists.
	Each []string
	// ByNameOnly leaves the field out where its record is used whole.
	ByNameOnly bool
}

// Type is that of the shape's records.
func (s *Shape) Type() Type { return Type{kind: kindRecord, shape: s} }

func (s *Shape) index(name string) int {
	return slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
}

func (s *Shape) names() []string { return lists.Map(s.Fields, func(f Field) string { return f.Name }) }

// String names the type as messages and the manual do.
func (t Type) String() string {
	switch {
	case t.kind == kindRecord && t.shape.Name == "artifact":
		return "an artifact"
	case t.kind == kindRecord:
		return "a " + t.shape.Name
	case t.kind == kindList && t.item().kind == kindRecord:
		return "a list of " + t.item().shape.Name + "s"
	case t.kind == kindList && t.item().kind == kindText:
		return "a list of texts"
	}
	return [...]string{"any value", "true or false", "a number", "text", "a list", "a mapping", "", "a date", "a duration"}[t.kind]
}

// MayBe reports whether a value of this type could be of the other.
func (t Type) MayBe(other Type) bool {
	if t.kind == kindAny || other.kind == kindAny {
		return true
	}
	return t.kind == other.kind && t.shape == other.shape && t.item().MayBe(other.item())
}

func (k kind) hasParts() bool { return k == kindList || k == kindMapping || k == kindRecord }

func (t Type) item() Type {
	if t.element == nil {
		return TypeAny
	}
	return *t.element
}

// either is the type of a value that comes from one of two places.
func either(a, b Type) Type {
	switch {
	case a.kind != b.kind || a.shape != b.shape:
		return TypeAny
	case a.kind == kindList:
		return TypeList(either(a.item(), b.item()))
	}
	return Type{kind: a.kind, shape: a.shape}
}

// typeOf looks no deeper than the value itself.
func typeOf(value Value) Type {
	if record, ok := value.(Record); ok {
		return record.Shape().Type()
	}
	return Type{kind: kindOf(value)}
}

func kindOf(value Value) kind {
	switch value.(type) {
	case bool:
		return kindBool
	case int, float64:
		return kindNumber
	case string:
		return kindText
	case []Value:
		return kindList
	case map[string]Value, *row:
		return kindMapping
	case Record:
		return kindRecord
	case time.Time:
		return kindTime
	case time.Duration:
		return kindDuration
	}
	return kindAny
}

// fromGo translates a type that expr's checker inferred.
func fromGo(t reflect.Type) Type {
	switch t.Kind() {
	case reflect.Slice:
		return TypeList(fromGo(t.Elem()))
	case reflect.Map:
		return TypeMapping
	case reflect.Interface:
		return TypeAny
	}
	return typeOf(reflect.Zero(t).Interface())
}

// describe gives a value with its type, for a message about that type.
func describe(value Value) string {
	switch t := typeOf(value); t.kind {
	case kindText:
		return "the text " + Show(value)
	case kindNumber:
		return "the number " + Show(value)
	case kindAny, kindBool:
		return Show(value)
	default:
		return t.String()
	}
}
