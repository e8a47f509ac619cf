package learn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/textfile"
)

// entry is an item of a list, with a comment above it. Either may be missing.
type entry struct {
	comment string
	value   any
}

// insert adds entries to the list under a key of a suite. It only adds bytes: encoding the suite again would change the
// user's spacing, quotes and comments.
func insert(text, key string, added []entry) (string, error) {
	if len(added) == 0 {
		return text, nil
	}
	body := textfile.TrimMark(text)
	root, err := parse(body)
	if err != nil {
		return "", err
	}
	lines := append(strings.SplitAfter(body, "\n"), "")
	offset := func(line, column int) int {
		before := []rune(lines[min(line, len(lines))-1])
		return len(text) - len(body) + len(strings.Join(lines[:min(line, len(lines))-1], "")) + len(string(before[:min(column, len(before))]))
	}
	name, list := member(root, key)
	var at int
	var addition string
	isBlank := list.Value == "" && root.Style != yaml.FlowStyle
	switch {
	case list.Style == yaml.FlowStyle && list.Kind == yaml.SequenceNode:
		at, addition = offset(list.Line, list.Column), inFlow(added, root.Style == yaml.FlowStyle, len(list.Content) > 0)
	case name != nil && list.Kind != yaml.SequenceNode && !isBlank:
		return "", fmt.Errorf("nothing can be added to `%s` as it is written; make it a list, and run this again", key)
	case root.Style == yaml.FlowStyle:
		at, addition = offset(root.Line, root.Column), fmt.Sprintf("%q: [%s]", key, inFlow(added, true, false))
		if len(root.Content) > 0 {
			addition += ", "
		}
	default:
		indent := strings.Repeat(" ", max(root.Column, 1)-1)
		if name == nil {
			addition = "\n" + indent + key + ":\n"
		}
		if indent += "  "; len(list.Content) > 0 {
			// The list's own column may be that of its anchor.
			dash := slices.IndexFunc(lines[name.Line:], func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "-") })
			indent, _, _ = strings.Cut(lines[name.Line+dash], "-")
		}
		at, addition = offset(endOfBlock(lines, root, name)+1, 0), addition+inBlock(added, indent, name != nil)
		if at > 0 && text[at-1] != '\n' {
			addition = "\n" + addition
		}
	}
	if strings.Contains(text, "\r\n") {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return text[:at] + addition + text[at:], nil
}

var jsonOnlyEscape = lazy.Regexp(`\\[/u]`)

// parse returns a suite's mapping, for the places of its keys. It is empty where the text has only comments.
func parse(text string) (*yaml.Node, error) {
	if json.Valid([]byte(textfile.TrimMark(text))) {
		text = jsonOnlyEscape().ReplaceAllString(text, "__") // YAML refuses some of these
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return &yaml.Node{}, err
	}
	return document.Content[0], nil
}

// member returns a key of a mapping and its value, or nil and an empty node.
func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, &yaml.Node{}
}

// texts returns the text or the texts under a key. There is at least one, which may be empty.
func texts(mapping *yaml.Node, name string) (found []string) {
	_, value := member(mapping, name)
	for _, item := range value.Content {
		found = append(found, item.Value)
	}
	return append(found, value.Value)
}

// endOfBlock returns the last line of a key's value, or of the document where the key is nil. Comments at the margin
// that follow a value are about what comes next.
func endOfBlock(lines []string, root, key *yaml.Node) int {
	end := len(lines)
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.TrimRight(line, " \r\n") == "..." }); at >= 0 {
		end = at
	}
	if key == nil {
		return end
	}
	if next := slices.Index(root.Content, key) + 2; next < len(root.Content) {
		end = root.Content[next].Line - 1
	}
	isAside := func(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' }
	for end > key.Line && isAside(lines[end-1]) {
		end--
	}
	return end
}

func inBlock(added []entry, indent string, follows bool) string {
	var out strings.Builder
	for i, e := range added {
		if isFirst := i == 0 && !follows; e.comment != "" && !isFirst {
			out.WriteString("\n")
		}
		if e.comment != "" {
			fmt.Fprintf(&out, "%s# %s\n", indent, printable(e.comment))
		}
		if e.value != nil {
			fmt.Fprintf(&out, "%s- %s\n", indent, strings.ReplaceAll(strings.TrimSpace(asYAML(e.value)), "\n", "\n  "+indent))
		}
	}
	return out.String()
}

// inFlow writes entries for the start of a list in brackets. JSON has no comments, so there a rule's is its description.
func inFlow(added []entry, isJSON, othersFollow bool) string {
	var out strings.Builder
	for i, e := range added {
		if r, isRule := e.value.(rule); isRule && isJSON && r.Description == "" {
			r.Description = e.comment
			e.value = r
		} else if e.comment != "" && !isJSON {
			out.WriteString("\n  # " + printable(e.comment))
		}
		if e.value != nil {
			out.WriteString("\n  " + asJSON(e.value))
			if othersFollow || slices.ContainsFunc(added[i+1:], func(e entry) bool { return e.value != nil }) {
				out.WriteString(",")
			}
		}
	}
	return out.String() + "\n  "
}

func isUnprintable(r rune) bool { return !unicode.IsGraphic(r) }

// printable keeps a text inside its comment, whatever line breaks or control characters it has.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), isUnprintable), " ")
}

// asJSON writes a value on one line, in a form that is valid YAML too.
func asJSON(value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // readReply has refused what cannot be encoded
	var out strings.Builder
	for _, r := range strings.TrimSpace(encoded.String()) {
		if isUnprintable(r) && r <= 0xFFFF {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// asYAML writes a value as a person would: a key on each line, an example on each line, and quotes where they are needed.
func asYAML(value any) string {
	node, _ := parse(" " + asJSON(value) + " #") // with the comment it is no JSON, so its escapes stay
	unquote(node, 0)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // what was parsed can be encoded
	return out.String()
}

var plainWord = lazy.Regexp(`^[\pL\pN_][\pL\pN_./-]*$`)

func unquote(node *yaml.Node, depth int) {
	node.LineComment = ""
	isListOfMappings := len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode
	switch {
	case node.Kind == yaml.MappingNode && depth == 0, isListOfMappings && depth == 1, plainWord().MatchString(node.Value):
		node.Style = 0
	case node.Kind != yaml.ScalarNode || depth > 1:
	case !strings.ContainsFunc(node.Value, isUnprintable):
		node.Style = 0
	case !strings.ContainsFunc(strings.ReplaceAll(node.Value, "\n", ""), isUnprintable) && node.Value == strings.TrimSpace(node.Value):
		node.Style = yaml.LiteralStyle
	}
	for _, child := range node.Content {
		unquote(child, depth+1)
	}
}
