package values

import (
	"reflect"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// meteredSchema counts the work of a validation. A few nested alternatives can make that work exponential, and the
// library has no way to stop. It does call a part's format check early on, so each part gets one that counts.
type meteredSchema struct {
	compiled     *jsonschema.Schema
	steps, limit int
}

// attach walks all that a schema refers to, whatever the keyword, and meters each part.
func (m *meteredSchema) attach(v reflect.Value, seen map[*jsonschema.Schema]bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if part, _ := v.Interface().(*jsonschema.Schema); part != nil {
			// The library's own meta-schemas are shared by all, and must stay as they are.
			if seen[part] || isMetaSchema(part.Location) {
				return
			}
			seen[part] = true
			m.meter(part)
		}
		m.attach(v.Elem(), seen)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				m.attach(value, seen)
			}
		}
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			m.attach(item, seen)
		}
	}
}

func isMetaSchema(location string) bool { return strings.Contains(location, "://json-schema.org/") }

func (m *meteredSchema) meter(part *jsonschema.Schema) {
	const stepsForPart, bytesPerStep = 4, 16
	format := jsonschema.Format{Validate: func(any) error { return nil }}
	if part.Format != nil {
		format = *part.Format
	}
	// A part that is turned down by its type is never reached, so its parent pays for it.
	cost := stepsForPart + len(part.AnyOf) + len(part.OneOf) + len(part.AllOf)
	part.Format = &jsonschema.Format{Name: format.Name, Validate: func(v any) error {
		switch m.steps += cost; v := v.(type) {
		case string:
			m.steps += len(v) / bytesPerStep
		case []any:
			m.steps += len(v)
		case map[string]any:
			m.steps += len(v) * (1 + len(part.PatternProperties))
		}
		if m.steps > m.limit {
			panic(ErrLimit) // validate recovers
		}
		return format.Validate(v)
	}}
}

func (m *meteredSchema) validate(v any, limit int) (err error) {
	defer func() {
		if r := recover(); r == any(ErrLimit) {
			err = ErrLimit
		} else if r != nil {
			panic(r)
		}
	}()
	m.steps, m.limit = 0, limit
	return m.compiled.Validate(v)
}
