package transcripts

// Maybe is a fact that a recording may not have kept. The zero value is unknown.
type Maybe[T any] struct {
	Value T
	Known bool
}

// Known returns a fact that was recorded.
func Known[T any](value T) Maybe[T] { return Maybe[T]{Value: value, Known: true} }

// Pointer returns a copy of the value, or nil where it is unknown.
func (m Maybe[T]) Pointer() *T {
	if !m.Known {
		return nil
	}
	return new(m.Value)
}

// Text is text that is decoded only when read. Most of a recording is tool output that no rule looks at.
type Text struct {
	raw    string
	decode func(raw string) string
}

// Plain returns a Text that needs no decoding.
func Plain(text string) Text { return Text{raw: text} }

// Lazy returns a Text that calls decode on raw each time it is read.
func Lazy(raw string, decode func(raw string) string) Text { return Text{raw: raw, decode: decode} }

// Raw returns the text as it was recorded, which is enough to tell texts of one recording apart.
func (t Text) Raw() string { return t.raw }

// String decodes the text.
func (t Text) String() string {
	if t.decode == nil {
		return t.raw
	}
	return t.decode(t.raw)
}
