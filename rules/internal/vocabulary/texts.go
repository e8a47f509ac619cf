package vocabulary

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/prose"
	"github.com/rescore/rescore/transcripts"
)

var textFunctions = []*lang.Function{{
	Name: "mentions", Result: boolean, BytesPerStep: bytesOfProse, Grows: true,
	Params: []lang.Param{textParam, phraseList("phrase or list", prose.NewPhrases)},
	Doc: "whether a phrase occurs, ignoring case, spacing, hyphens between words, full-width forms, curly apostrophes and Markdown emphasis. It matches whole words, " +
		"so `crypto` does not find `cryptography`, but `crypto*` does. In Chinese, Japanese and Korean it matches anywhere.",
	Call: func(_ *lang.Machine, args []lang.Value) lang.Value {
		return args[1].(*prose.Phrases).In(args[0].(string))
	},
	Remark: func(args []lang.Value) string {
		if phrase, found := args[1].(*prose.Phrases).Find(args[0].(string)); found {
			return "found " + lang.Show(phrase)
		}
		return ""
	},
	Locate: func(args []lang.Value) (start, end int) { return args[1].(*prose.Phrases).Locate(args[0].(string)) },
}, {
	Name: "occurrences", Params: []lang.Param{textParam, param("part", text)}, Result: number, Grows: true,
	Doc: "how many times part occurs, exactly as written",
	Call: func(_ *lang.Machine, args []lang.Value) lang.Value {
		if args[1] == "" {
			return lang.Nothing("empty text cannot be counted")
		}
		return strings.Count(args[0].(string), args[1].(string))
	},
}, {
	Name: "words", Params: []lang.Param{textParam}, Result: number, BytesPerStep: bytesOfProse, Grows: true,
	Doc:  "the number of words; each Chinese, Japanese or Korean character counts as one",
	Call: func(_ *lang.Machine, args []lang.Value) lang.Value { return prose.Words(args[0].(string)) },
}, {
	Name: "extract", Params: []lang.Param{textParam, prepared("regex", lang.CompilePattern)}, Result: texts, BytesPerStep: bytesOfPattern,
	Doc:  "all matches of a regular expression, or their first groups if it has any",
	Call: extractMatches,
}, {
	Name: "lines", Params: []lang.Param{textParam}, Result: texts,
	Doc: "the lines, without their endings",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value {
		list := []lang.Value{}
		for line := range strings.Lines(args[0].(string)) {
			m.Spend(1)
			list = append(list, strings.TrimRight(line, "\r\n"))
		}
		return list
	},
}, {
	Name: "substitute", Params: []lang.Param{textParam, prepared("regex", lang.CompilePattern), param("with", text)},
	Result: text, BytesPerStep: bytesOfPattern, Call: substitute,
	Doc: "the text with each match replaced; `${1}` stands for the first group",
}, {
	Name: "uncommented", Params: []lang.Param{textParam, prepared("language", lexerFor)}, Result: text, BytesPerStep: 1,
	Doc: "source code without its comments; strings and docstrings stay. The language is a name or an extension.",
	Call: func(_ *lang.Machine, args []lang.Value) lang.Value {
		return uncommented(args[0].(string), args[1].(chroma.Lexer))
	},
}, {
	Name: "secrets", Params: []lang.Param{textParam}, Result: lang.TypeList(credentials.Type()), BytesPerStep: bytesOfPattern, Grows: true,
	Doc: "the keys, tokens and passwords in it, and the placeholders of those that were masked", Call: findCredentials,
}, {
	Name: "texts", Params: []lang.Param{globParam}, Result: texts, Call: textsOfFiles,
	Doc: "the text of each file that matches, or nil if none does",
}}

// credential leaves out the secret itself, which a finding or a query would print.
type credential struct {
	kind string
	line int
}

var credentials = newTable("secret", nil,
	newField("kind", text, "what its placeholder calls it", func(c *credential) lang.Value { return c.kind }),
	newField("line", number, "its line in the text, from 1", func(c *credential) lang.Value { return c.line }),
)

func findCredentials(m *lang.Machine, args []lang.Value) lang.Value {
	source, line, from := args[0].(string), 1, 0
	found := secrets.Find(source)
	if len(found) > 0 {
		first := lineAround(source, transcripts.Span{Start: found[0].Start, End: found[0].End})
		subjectOf(m).pointAt(source[first.Start:first.End])
	}
	return credentials.list(mapped(found, func(secret *secrets.Secret) credential {
		line, from = line+strings.Count(source[from:secret.Start], "\n"), secret.Start
		return credential{secret.Kind, line}
	}))
}

// substitute pays for each replacement as it is made, since the result can be far longer than the text.
func substitute(m *lang.Machine, args []lang.Value) lang.Value {
	source, pattern, with := args[0].(string), args[1].(*regexp.Regexp), args[2].(string)
	var out []byte
	end, groups := 0, strings.Count(with, "$")
	for _, match := range pattern.FindAllStringSubmatchIndex(source, lang.MaxSteps/stepsForMatch+1) {
		m.Spend(stepsForMatch + (len(with)+groups*(match[1]-match[0]))/bytesOfPattern)
		out, end = pattern.ExpandString(append(out, source[end:match[0]]...), with, source, match), match[1]
	}
	return string(out) + source[end:]
}

const stepsForMatch = 5

func extractMatches(m *lang.Machine, args []lang.Value) lang.Value {
	pattern := args[1].(*regexp.Regexp)
	matches := pattern.FindAllStringSubmatch(args[0].(string), lang.MaxSteps/stepsForMatch+1)
	m.Spend(len(matches) * stepsForMatch)
	return lists.Map(matches, func(match []string) lang.Value { return match[min(1, pattern.NumSubexp())] })
}

func lexerFor(language string) (chroma.Lexer, error) {
	if lexer := lexers.Get(strings.TrimPrefix(language, ".")); lexer != nil {
		return lexer, nil
	}
	return nil, fmt.Errorf("uncommented knows no language %q; give a name such as \"python\", or an extension such as \"py\"", language)
}

// uncommented keeps the line breaks of comments, so that the code stays on its lines.
//
// A lexer can take quadratic time on text that is not code, and panics when one of its matches takes too long.
func uncommented(source string, lexer chroma.Lexer) (code lang.Value) {
	const patience = 10 * time.Second
	gaveUp, start := &lang.Unknown{Why: "the text took too long to read as " + lexer.Config().Name}, time.Now()
	defer func() {
		if recover() != nil {
			code = gaveUp
		}
	}()
	// Some lexers end a comment only at a line break.
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root", EnsureLF: true}, source+"\n")
	if err != nil {
		return &lang.Unknown{Why: "the code could not be read: " + err.Error()}
	}
	var out strings.Builder
	for token := range tokens {
		if time.Since(start) > patience {
			return gaveUp
		}
		if isComment(token.Type, lexer) {
			token.Value = strings.Repeat("\n", strings.Count(token.Value, "\n"))
		} else if token.Type == chroma.CommentPreprocFile { // C's lexer takes the rest of an #include line for the file
			token.Value, _, _ = strings.Cut(token.Value, "//")
			token.Value, _, _ = strings.Cut(token.Value, "/*")
		}
		out.WriteString(token.Value)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// isComment leaves out what lexers only colour as one, such as #include and #!/bin/sh. Rust's lexer takes /// for a string.
func isComment(token chroma.TokenType, lexer chroma.Lexer) bool {
	if token == chroma.LiteralStringDoc {
		return lexer.Config().Name == "Rust"
	}
	return token.InSubCategory(chroma.Comment) && token != chroma.CommentHashbang
}
