package prose

import (
	"fmt"
	"testing"
)

func TestLinks(t *testing.T) {
	listCases{
		`[a](u) [**b**](<v w>) [c](x(1) "Title") ![d](y)`:     {"a u", "b v w", "c x(1)"},
		"[![badge](i)](u) [1][a](v) [see https://a.test]":     {"badge u", "a v", "https://a.test https://a.test"},
		"[a][Docs], [docs], [b][none]\n\n[docs]: <u> 'Title'": {"a u", "docs u"},
		"(https://a.test/x_(y)). 见https://b.test，好":           {"https://a.test/x_(y) https://a.test/x_(y)", "https://b.test https://b.test"},
		"`[a](u)` \\[b](v) https://\n```\n[c](w)\n```":        nil,
	}.run(t, func(text string) (found []string) {
		for _, l := range Links(text) {
			found = append(found, l.Text+" "+l.URL)
		}
		return found
	})
}

func TestSentences(t *testing.T) {
	listCases{
		"---\n# note\ntitle: a\n---\nOne. Two\nlines.\n- three\n\nTitle\n===\n> Four": {"One.", "Two lines.", "three", "Four"},
		"One.\na | b\n-|-\n1 | 2\n\n**Two**":                                          {"One.", "Two"},
		"---\nOne is no key at all: it is prose.\n\n---":                              {"One is no key at all: it is prose."},
		"\u2003One.\n\u2003Two.":                                                      {"One.", "Two."},
		"\nOne\nTwo\n\n|-|-|":                                                         {"One", "Two"},
	}.run(t, Sentences)
}

func TestTablesLoseTheirMarkup(t *testing.T) {
	const text = "| **a** | `b\\|c` |\n|:-|-:|\n| **`**/*.py`** | [d](u) | _e_ |\n\n| f |"
	if got := fmt.Sprint(Tables(text)); got != "[[[a b|c] [**/*.py d e]]]" {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(Tables("a | b\n-|-\n`c`, `d | e`, `f`")); got != "[[[a b] [`c`, `d e`, `f`]]]" {
		t.Errorf("with backticks that a bar parts, got %s", got)
	}
}

func TestRowsWithoutAHeaderAreNoProse(t *testing.T) {
	const text = "a | b\n-|-\n\n|-|-|\n| 1 | red |\n| 2 | blue |"
	if got := fmt.Sprint(Tables(text), Options(text), Paragraphs(text)); got != "[[[a b]]] [red blue] []" {
		t.Errorf("got %s", got)
	}
}
