package values

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// loadFiles writes a schema and its sibling part.json into a new folder, and loads it.
func loadFiles(t *testing.T, root, part string) (*Schema, error) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "模式 #1 100%")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"root.yaml": root, "part.json": part} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return LoadSchema(filepath.Join(folder, "root.yaml"))
}

func mustLoad(t *testing.T, root, part string) *Schema {
	t.Helper()
	schema, err := loadFiles(t, root, part)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestValidate(t *testing.T) {
	schema := mustLoad(t, `
$id: https://schemas.invalid/order/root.yaml
required: [name]
additionalProperties: false
properties:
  name: {anyOf: [{type: string}, {type: "null"}]}
  day: {format: date}
  sizes: {items: {$ref: part.json}}
`, `{"type": "integer", "minimum": 1}`)
	for text, want := range map[string]string{
		"{name: a, day: 2024-01-02, sizes: [1]}": "<nil>",
		"{}":                                     "missing property 'name'",
		"{name: a, sizes: [1, 0, x]}":            "sizes[1]: minimum: got 0, want 1 (and 1 more)",
		"{name: a, z: 1, y: 1, x: 1}":            "additional properties 'x', 'y', 'z' not allowed",
		"{name: 1}":                              "name: got number, want string, or name: got number, want null",
		"{name: a, day: soon}":                   "day: 'soon' is not valid date",
	} {
		value, err := YAML(text)
		if err != nil {
			t.Fatal(err)
		}
		for range 20 { // the library's order is random
			_, err := schema.ValidateWithin(value, math.MaxInt)
			if got := fmt.Sprint(err); !strings.HasPrefix(got, want) {
				t.Fatalf("%s: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestDigestFollowsContentAlone(t *testing.T) {
	want := mustLoad(t, "$ref: part.json", `{"minimum":1,"type":"integer"}`).Digest
	utf16 := "\xff\xfe" + strings.Join(strings.Split(`{"$ref": "part.json"}`, ""), "\x00") + "\x00"
	if got := mustLoad(t, utf16, "{\n\t\"type\": \"integer\",\n\t\"minimum\": 1\n}").Digest; got != want {
		t.Error("spacing, encoding or folder changed the digest")
	}
	if got := mustLoad(t, "$ref: part.json", `{"minimum":2,"type":"integer"}`).Digest; got == want {
		t.Error("a change to a referenced file left the digest as it was")
	}
}

func TestLoadSchemaErrors(t *testing.T) {
	for root, want := range map[string]string{
		"$ref: https://schemas.invalid/a.json": "https://schemas.invalid/a.json is not a local file",
		"$ref: gone.json":                      "gone.json: ",
		"$ref: part.json":                      "part.json: line 1: ",
		"required: name":                       "root.yaml is not a valid JSON Schema: required: got string, want array",
		"":                                     "root.yaml is not a valid JSON Schema",
	} {
		if _, err := loadFiles(t, root, "{"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", root, err, want)
		}
	}
}
