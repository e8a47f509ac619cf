package vocabulary

import (
	"github.com/rescore/rescore/internal/document/webpage"
	"github.com/rescore/rescore/rules/internal/lang"
)

// element is an element of HTML, with its fields worked out and paid for.
type element struct {
	text  string
	attrs map[string]lang.Value
}

var elements = newTable("element", nil,
	newField("text", text, "the words inside it, on one line", func(e *element) lang.Value { return e.text }),
	newField("attrs", lang.TypeMapping, "its attributes by name, as text", func(e *element) lang.Value { return e.attrs }),
)

var htmlFunctions = []*lang.Function{{
	Name: "visible", Params: []lang.Param{param("html", text)}, Result: text, BytesPerStep: bytesOfHTML,
	Doc: "what a reader of the page sees, as Markdown: no tags, styles, scripts or hidden elements",
	Call: withPage(func(_ *lang.Machine, page *webpage.Page, _ []lang.Value) lang.Value {
		seen, mayShowMore, err := page.Visible()
		if err != nil {
			return documentFailure("the HTML", err)
		}
		if mayShowMore {
			return lang.Partial(seen, "the page's style sheet hides text that a script or the reader may show; `select` finds it")
		}
		return seen
	}),
}, {
	Name: "select", Params: []lang.Param{param("html", text), prepared("css", webpage.Compile)}, Result: lang.TypeList(elements.Type()), BytesPerStep: bytesOfHTML,
	Doc: "the elements that match a CSS selector, hidden ones included",
	Call: withPage(func(m *lang.Machine, page *webpage.Page, args []lang.Value) lang.Value {
		found := []lang.Value{}
		for match := range page.Select(args[0].(webpage.Selector)) {
			e := element{text: match.Text(), attrs: map[string]lang.Value{}}
			for name, value := range match.Attributes {
				e.attrs[name] = value
			}
			m.Spend(lang.StepsForMapping + len(e.attrs) + len(e.text)/bytesOfHTML)
			found = append(found, elements.record(&e))
		}
		return found
	}),
}}

// withPage makes a function whose first argument is HTML.
func withPage(call func(*lang.Machine, *webpage.Page, []lang.Value) lang.Value) implementation {
	return func(m *lang.Machine, args []lang.Value) lang.Value {
		s, source := subjectOf(m), args[0].(string)
		if s.page == nil || s.pageSource != source {
			page, err := webpage.Parse(source)
			if err != nil {
				return documentFailure("the HTML", err)
			}
			s.pageSource, s.page = source, page
		}
		return call(m, s.page, args[1:])
	}
}
