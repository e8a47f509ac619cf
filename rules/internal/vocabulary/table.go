// Package vocabulary is what a rule sees: the names and functions of the rule language, each with its reference doc.
//
// Start at names.go for the names, and at Functions for the functions. A Subject holds the run that they read.
package vocabulary

import "github.com/rescore/rescore/rules/internal/lang"

// table is a shape whose fields are read from a T.
type table[T any] struct {
	lang.Shape
	getters []func(*T) lang.Value
	clue    func(*T) lang.Clue
}

type field[T any] struct {
	lang.Field
	get func(*T) lang.Value
}

func newField[T any](name string, typ lang.Type, doc string, get func(*T) lang.Value) field[T] {
	return field[T]{lang.Field{Name: name, Type: typ, Doc: doc}, get}
}

// in restricts a field to rules with one of these scopes.
func (f field[T]) in(scopes ...string) field[T] {
	f.Each = scopes
	return f
}

// byNameOnly leaves a field out where its record is used whole. A field that is added to a released record needs this,
// or an expression such as `tokens` would become unknown on recordings that lack the new field.
func (f field[T]) byNameOnly() field[T] {
	f.ByNameOnly = true
	return f
}

func newTable[T any](name string, clue func(*T) lang.Clue, fields ...field[T]) *table[T] {
	t := &table[T]{Shape: lang.Shape{Name: name}, clue: clue}
	for _, f := range fields {
		t.Fields, t.getters = append(t.Fields, f.Field), append(t.getters, f.get)
	}
	return t
}

// record is a T as a rule sees it.
type record[T any] struct {
	table *table[T]
	data  *T
}

func (t *table[T]) record(data *T) *record[T] { return &record[T]{t, data} }

func (t *table[T]) list(items []T) []lang.Value {
	records, list := make([]record[T], len(items)), make([]lang.Value, len(items))
	for i := range items {
		records[i], list[i] = record[T]{t, &items[i]}, &records[i]
	}
	return list
}

// mapped converts each item, which it passes by its address.
func mapped[From, To any](items []From, convert func(*From) To) []To {
	converted := make([]To, len(items))
	for i := range items {
		converted[i] = convert(&items[i])
	}
	return converted
}

func (r *record[T]) Shape() *lang.Shape { return &r.table.Shape }

func (r *record[T]) Field(index int) lang.Value { return r.table.getters[index](r.data) }

func (r *record[T]) Clue() lang.Clue {
	if r.table.clue == nil {
		return lang.Clue{}
	}
	return r.table.clue(r.data)
}

// cached computes a value on first use.
func cached(slot *lang.Value, compute func() lang.Value) lang.Value {
	if *slot == nil {
		*slot = compute()
	}
	return *slot
}

// textOrNil keeps "there is none" apart from text, so that no test of text passes on it.
func textOrNil(text string) lang.Value {
	if text == "" {
		return nil
	}
	return text
}

func boolOrNil(value *bool) lang.Value {
	if value == nil {
		return nil
	}
	return *value
}
