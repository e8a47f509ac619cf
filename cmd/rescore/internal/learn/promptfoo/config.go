package promptfoo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/textfile"
	"github.com/rescore/rescore/internal/wording"
)

// Test is a test with one of the prompts. A run finds it by its ID, if that is the test's description, or by its Prompt.
// The ID is empty for the assertions of defaultTest where there are no tests.
type Test struct {
	ID, Prompt string
	Assertions []Translation
}

// IsConfig reports whether a file is a configuration. One that is named so counts, so that its mistakes are reported.
func IsConfig(path, text string) bool {
	if text == "" || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
		return false
	}
	config, _ := decode(text)
	hasTests := config.Get("tests").Exists() || config.Get("defaultTest").Exists()
	return strings.HasPrefix(filepath.Base(path), "promptfooconfig") || hasTests && config.Get("prompts").Exists()
}

// decode reads YAML or JSON. The text of a grade holds its assertion's value, so lists and mappings get the spacing and
// the order of keys that they have in promptfoo's results.
func decode(text string) (gjson.Result, error) {
	if !json.Valid([]byte(text)) {
		var root yaml.Node
		err := yaml.Unmarshal([]byte(text), &root)
		if err == nil {
			err = root.Decode(new(any)) // this refuses aliases that never end
		}
		if err != nil {
			return gjson.Result{}, err
		}
		text = toJSON(&root)
	}
	var out bytes.Buffer
	err := json.Indent(&out, []byte(text), "", " ")
	return gjson.Parse(out.String()), err
}

func toJSON(node *yaml.Node) string {
	merges := slices.ContainsFunc(node.Content, func(key *yaml.Node) bool { return key.Tag == "!!merge" })
	switch {
	case node.Kind == yaml.DocumentNode:
		return toJSON(node.Content[0])
	case node.Kind == yaml.AliasNode:
		return toJSON(node.Alias)
	case node.Kind == yaml.SequenceNode:
		return "[" + strings.Join(lists.Map(node.Content, toJSON), ",") + "]"
	case node.Kind == yaml.MappingNode && !merges:
		var parts []string
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, toJSON(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: pair[0].Value})+":"+toJSON(pair[1]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	var value any
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if node.Decode(&value) != nil || encoder.Encode(value) != nil {
		return "null" // such as .inf, which no assertion is translated with
	}
	return out.String()
}

type config struct {
	gjson.Result
	dir   string
	notes []string
}

// OfConfig translates the tests of a configuration. The notes name what it cannot read.
func OfConfig(path, source string) (tests []Test, notes []string, err error) {
	c := &config{dir: filepath.Dir(path)}
	if c.Result, err = decode(source); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.Get("scenarios").Exists() {
		c.leaveOut("the scenarios")
	}
	defaults, written, prompts := gjson.Result{}, c.items(c.Get("tests")), c.prompts()
	if found := c.items(c.Get("defaultTest")); len(found) > 0 {
		defaults = found[0]
	}
	if len(written) == 0 {
		return []Test{c.test(gjson.Result{}, defaults, nil)}, c.notes, nil
	}
	described := lists.Counts(written, func(test gjson.Result) string { return test.Get("description").String() })
	// A test with settings of its own may leave out the default assertions, or read them differently.
	varies := slices.ContainsFunc(written, func(test gjson.Result) bool {
		return len(test.Get("options").Map()) > 0 || test.Get("threshold").Exists()
	})
	for _, test := range written {
		vars := map[string]gjson.Result{}
		maps.Copy(vars, defaults.Get("vars").Map())
		maps.Copy(vars, test.Get("vars").Map())
		t, description := c.test(test, defaults, vars), test.Get("description").String()
		for i := range t.Assertions {
			t.Assertions[i].EveryTest = t.Assertions[i].EveryTest && !varies
		}
		var asked []string
		for _, prompt := range prompts {
			if filled, err := text(prompt, vars); err == nil {
				asked = append(asked, filled)
			}
		}
		if description != "" && described[description] == 1 {
			t.ID, t.Prompt = strings.TrimSpace(description), cmp.Or(asked...)
			tests = append(tests, t)
			continue
		}
		if len(asked) == 0 {
			t.ID = fmt.Sprintf("test-%08x", uint32(xxhash.Sum64String(test.Raw)))
			tests = append(tests, t)
			c.note("No run can find a test that has neither a description of its own nor a plain prompt. Describe each, or learn from promptfoo's results.")
		}
		for _, prompt := range asked {
			t.ID, t.Prompt = fmt.Sprintf("test-%08x", uint32(xxhash.Sum64String(prompt))), prompt
			tests = append(tests, t)
		}
	}
	return tests, c.notes, nil
}

func (c *config) note(text string) { c.notes = append(c.notes, wording.OneLine(text)) }

func (c *config) leaveOut(what string) {
	c.note("Left out: " + what + ". Learn them from promptfoo's results.")
}

func (c *config) test(test, defaults gjson.Result, vars map[string]gjson.Result) (t Test) {
	either := func(path string) bool { return test.Get(path).Exists() || defaults.Get(path).Exists() }
	inherited := c.items(defaults.Get("assert"))
	if test.Get("options.disableDefaultAsserts").Bool() {
		inherited = nil
	}
	for i, assertion := range slices.Concat(inherited, c.items(test.Get("assert"))) {
		translation := translate(assertion, vars)
		if either("options.transform") || either("options.postprocess") {
			translation = Translation{Text: translation.Text, WhyNot: "its test transforms the output first"}
		}
		if value := assertion.Get("value"); translation.WhyNot != "" && value.Type == gjson.JSON {
			translation.Also = []string{wording.Key(assertion.Get("type").String() + ": " + value.Get("@ugly").Raw)}
		}
		translation.Optional = either("threshold")
		isSameInAll := !test.Exists() || !strings.Contains(translation.Text, "{{")
		translation.EveryTest = i < len(inherited) && isSameInAll
		t.Assertions = append(t.Assertions, translation)
	}
	return t
}

// items returns the mappings of a list, with those that it refers to in other files or under $ref.
func (c *config) items(list gjson.Result) (found []gjson.Result) {
	for _, item := range list.Array() {
		if reference, ok := strings.CutPrefix(item.Get("$ref").String(), "#/"); ok {
			item = c.Get(strings.ReplaceAll(reference, "/", "."))
		}
		members := []gjson.Result{item}
		if item.Type == gjson.String {
			loaded, _ := decode(c.read(item.Str, ".yaml", ".yml", ".json"))
			members = loaded.Array()
		}
		if len(members) == 0 || slices.ContainsFunc(members, func(m gjson.Result) bool { return !m.IsObject() || m.Get("$ref").Exists() || m.Get("path").Exists() }) {
			c.leaveOut("what is in " + item.String())
			continue
		}
		found = append(found, members...)
	}
	return found
}

// read returns the text of a file that the configuration refers to, or "" if it is of another kind or cannot be read.
func (c *config) read(reference string, extensions ...string) (text string) {
	if slices.Contains(extensions, filepath.Ext(reference)) {
		text, _ = textfile.Read(filepath.Join(c.dir, strings.TrimPrefix(reference, "file://")))
	}
	return text
}

// prompts returns the templates that are plain text.
func (c *config) prompts() (templates []gjson.Result) {
	for _, prompt := range c.Get("prompts").Array() {
		source := cmp.Or(prompt.Str, prompt.Get("raw").Str, prompt.Get("id").Str)
		sources := []string{source}
		if loaded := c.read(source, ".txt", ".md"); loaded != "" {
			sources = strings.Split(strings.ReplaceAll(loaded, "\r\n", "\n"), "\n---\n")
		}
		for _, source := range sources {
			templates = append(templates, gjson.Result{Type: gjson.String, Str: strings.TrimSpace(source)})
		}
	}
	return templates
}
