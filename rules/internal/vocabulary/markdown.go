package vocabulary

import (
	"fmt"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/prose"
	"github.com/rescore/rescore/rules/internal/values"
)

var headings = newTable("heading", nil,
	newField("text", text, "its words, with any numbering", func(h *prose.Heading) lang.Value { return h.Text }),
	newField("level", number, "from 1 to 6", func(h *prose.Heading) lang.Value { return h.Level }),
)

var links = newTable("link", nil,
	newField("url", text, "where it leads, as written", func(l *prose.Link) lang.Value { return l.URL }),
	newField("text", text, "its words, or the address itself", func(l *prose.Link) lang.Value { return l.Text }),
)

var markdownFunctions = []*lang.Function{{
	Name: "code", Params: []lang.Param{textParam, param("language", text)}, Result: text,
	Doc:  "the last fenced block in that language, or nil. `yml` counts as `yaml`, `py` as `python`, and `\"\"` takes any language.",
	Call: part(prose.Code, func(_, language string) string { return "there is no code block in " + lang.Show(language) }),
}, {
	Name: "blocks", Params: []lang.Param{textParam, param("language", text)}, Result: texts, BytesPerStep: bytesOfProse,
	Doc: "every fenced block in that language",
	Call: func(m *lang.Machine, args []lang.Value) lang.Value {
		return listing(func(source string) []string { return prose.Blocks(source, args[1].(string)) }, lang.ListOf)(m, args)
	},
}, {
	Name: "section", Params: []lang.Param{textParam, param("heading", text)}, Result: text, BytesPerStep: bytesOfProse,
	Doc: "the body of the Markdown section with that heading, or nil if there is none. Case, numbering, emoji, a label such as `Step 2:` " +
		"and a subtitle are ignored, and `*` stands for any text.",
	Call: part(prose.Section, noSection),
},
	ofText("headings", lang.TypeList(headings.Type()), "the headings, in order", listing(prose.Headings, headings.list)),
	ofText("tables", lang.TypeList(lang.TypeList(lang.TypeMapping)), "each Markdown table, as a list of rows like those of `csv`", tableList),
	ofText("links", lang.TypeList(links.Type()), "the links and bare web addresses outside code, without images", listing(prose.Links, links.list)),
	ofText("frontmatter", anything, "the YAML between two lines of `---` at the start, as a mapping, or nil if there is none", frontmatter),
	ofText("paragraphs", texts, "the runs of prose between blank lines, without headings, tables and code", listing(prose.Paragraphs, lang.ListOf)),
	ofText("sentences", texts, "the sentences of the paragraphs; an item of a list ends one", listing(prose.Sentences, lang.ListOf)),
	ofText("language", text, "its ISO 639-1 code, such as `\"en\"` or `\"zh\"`, ignoring code and borrowed terms; unknown where that cannot be told", language),
}

// ofText makes a function of one text.
func ofText(name string, result lang.Type, doc string, call implementation) *lang.Function {
	return &lang.Function{Name: name, Params: []lang.Param{textParam}, Result: result, Doc: doc, BytesPerStep: bytesOfMarkdown, Call: call}
}

func tableList(m *lang.Machine, args []lang.Value) lang.Value {
	all := []lang.Value{}
	for _, table := range prose.Tables(args[0].(string)) {
		names, err := values.ColumnNames(table[0])
		if err != nil {
			return &lang.Unknown{Why: fmt.Sprintf("the table was not read: %v", err)}
		}
		m.Spend(len(table[1:]) * (lang.StepsForMapping + len(names)))
		all = append(all, lang.Table(lists.Map(table[1:], func(cells []string) lang.Value { return values.Row(names, cells) })))
	}
	return all
}

func frontmatter(m *lang.Machine, args []lang.Value) lang.Value {
	yaml, found := prose.Frontmatter(args[0].(string))
	if !found {
		return lang.Nothing("the text does not begin with front matter")
	}
	if yaml == "" {
		return map[string]lang.Value{}
	}
	m.Spend(len(yaml) / bytesParsed)
	return parsed(m, "front matter", values.YAML, "\n"+yaml) // the added line keeps the numbers of lines as the file has them
}

func language(m *lang.Machine, args []lang.Value) lang.Value {
	const stepsForTrigrams = 500
	m.Spend(stepsForTrigrams)
	switch code, hasWords := prose.Language(args[0].(string)); {
	case !hasWords:
		return lang.Nothing("the text has no words outside code")
	case code == "":
		return &lang.Unknown{Why: "the text is too short or too mixed to tell its language"}
	default:
		return code
	}
}

func noSection(source, heading string) string {
	const mostHeadings = 8
	titles := mapped(prose.Headings(source), func(h *prose.Heading) string { return lang.Show(wording.Clip(h.Text, 40)) })
	if len(titles) == 0 {
		return "there is no section " + lang.Show(heading)
	}
	return fmt.Sprintf("there is no section %s, only %s", lang.Show(heading), wording.FirstFew(titles, mostHeadings))
}

// part makes a function that gives a named part of a text, or nil with the reason that missing gives.
func part(find func(text, name string) (string, bool), missing func(text, name string) string) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		source, name := args[0].(string), args[1].(string)
		found, ok := find(source, name)
		if !ok {
			return lang.Nothing("%s", missing(source, name))
		}
		if s := subjectOf(m); m.Clue.Position.Source == "" || m.Clue.Position == s.Run.Position {
			s.pointAt(found)
		}
		return found
	}
}
