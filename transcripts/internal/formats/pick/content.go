// Package pick takes text, numbers and outcomes out of recorded JSON, in the shapes that many formats share.
package pick

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// PartText returns the visible text of one part of a message's content.
func PartText(part jsonindex.Value) jsonindex.Value {
	if part.IsString() {
		return part
	}
	switch part.Get("type").Text() {
	case "text", "input_text", "output_text", "":
		if !part.Get("thought").IsTrue() {
			return part.Any("text", "value", "content")
		}
	case "refusal":
		return part.Get("refusal")
	}
	return jsonindex.Value{}
}

// Text returns the visible text of content that is a string or a list of parts.
func Text(content jsonindex.Value, separator string) string {
	if !content.IsArray() {
		return PartText(content).Or(content).Label()
	}
	var buffer [4]string
	texts := buffer[:0]
	for part := range content.Items() {
		if text := PartText(part).Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// Output defers the decoding of a tool's output. Output that has no text parts stays JSON.
func Output(content jsonindex.Value) transcripts.Text {
	switch {
	case !content.IsSet():
		return transcripts.Text{}
	case content.IsString():
		return transcripts.Lazy(content.Raw(), jsonindex.Unquote)
	case content.IsArray():
		return transcripts.Lazy(content.Raw(), decodeParts)
	}
	return transcripts.Plain(content.Raw())
}

func decodeParts(raw string) string {
	isShown := func(part jsonindex.Value) bool {
		return Contains(part.Get("type").Text(), "text", "image") || part.Has("text")
	}
	if parts := jsonindex.Parse(raw); parts.Find(isShown).Exists() {
		return Text(parts, "\n")
	}
	return raw
}

// Decoded returns the object or the array that a string holds, and any other value as it is.
func Decoded(v jsonindex.Value) jsonindex.Value {
	if !v.IsString() {
		return v
	}
	if inner := jsonindex.Parse(v.Text()); inner.IsArray() || inner.IsObject() {
		return inner
	}
	return v
}

// Opening returns the undecoded start of the first text in some content, which is enough to see a fixed prefix.
func Opening(content jsonindex.Value) string {
	if content.IsArray() {
		content = PartText(content.First())
	}
	if !content.IsString() {
		return ""
	}
	return content.Raw()[1:]
}

// TextOrJSON returns a string's text, and any other value as it is written.
func TextOrJSON(v jsonindex.Value) string {
	if v.IsObject() || v.IsArray() {
		return v.Raw()
	}
	return v.Label()
}

// Each returns a text for each item of a list.
func Each(list jsonindex.Value, text func(item jsonindex.Value) string) (texts []string) {
	for item := range list.Items() {
		texts = append(texts, text(item))
	}
	return texts
}

// Column returns the text under one key of each item of a list.
func Column(list jsonindex.Value, key string) []string {
	return Each(list, func(item jsonindex.Value) string { return item.Get(key).Text() })
}

// JSONString returns a text as JSON.
func JSONString(text string) string {
	quoted, _ := json.Marshal(text) // A string always has a JSON form.
	return string(quoted)
}

// StartsWith reports whether a text has any of these prefixes.
func StartsWith(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if prefix == "" || s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// EndsWith reports whether a text has any of these suffixes.
func EndsWith(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Between returns the text inside the first element with this tag.
func Between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// Quoted is a name from a recording, made safe and short for a message.
func Quoted(name string) string { return fmt.Sprintf("%.40q", name) }

// Contains reports whether a text has any of these parts.
func Contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
