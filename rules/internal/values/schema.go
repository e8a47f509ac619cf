package values

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rescore/rescore/internal/textfile"
)

// Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	// Digest identifies the content of all the schema's files, whatever their spacing, key order or folder.
	Digest string
	// Each validation in progress needs a compiled copy of its own, in which to count its steps.
	idle sync.Pool
}

// LoadSchema compiles the schema in a JSON or YAML file. A $ref may name other local files, and nothing else.
// The format keyword is enforced.
func LoadSchema(path string) (*Schema, error) {
	root, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	files := schemaFiles{root: root, documents: map[string]any{}}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}
	compile := func() (*meteredSchema, error) {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		compiler.UseLoader(&files)
		compiled, err := compiler.Compile(location.String())
		metered := &meteredSchema{compiled: compiled}
		metered.attach(reflect.ValueOf(compiled), map[*jsonschema.Schema]bool{})
		return metered, err
	}
	first, err := compile()
	if err != nil {
		return nil, explainSchemaError(err)
	}
	schema := &Schema{Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(AsJSON(files.documents))))}
	schema.idle.Put(first)
	schema.idle.New = func() any {
		another, _ := compile() // it has compiled before, from the same documents
		return another
	}
	return schema, nil
}

// ValidateWithin returns nil if plain data fits the schema, else an error of one line. It stops once its steps pass the
// limit, and returns ErrLimit.
func (s *Schema) ValidateWithin(v any, limit int) (steps int, err error) {
	metered := s.idle.Get().(*meteredSchema)
	defer s.idle.Put(metered)
	err = metered.validate(v, limit)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		err = errors.New(describeViolations(invalid))
	}
	return metered.steps, err
}

func explainSchemaError(err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return load.Err
	}
	if meta, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](meta.Err); ok {
			file, _, _ := strings.Cut(meta.URL, "#")
			return fmt.Errorf("%s is not a valid JSON Schema: %s", filepath.Base(file), describeViolations(invalid))
		}
	}
	return err
}

// schemaFiles loads the files of one schema, and remembers them, so that compiling it again reads and changes nothing.
type schemaFiles struct {
	root      string
	documents map[string]any // by path from the root file, which is "."
}

// Load implements jsonschema.URLLoader.
func (f *schemaFiles) Load(location string) (any, error) {
	path, err := f.pathOf(location)
	if err != nil {
		return nil, err
	}
	name, err := filepath.Rel(f.root, path)
	if err != nil {
		return nil, err
	}
	if document, loaded := f.documents[filepath.ToSlash(name)]; loaded {
		return document, nil
	}
	document, err := readSchemaFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	f.documents[filepath.ToSlash(name)] = document
	return document, nil
}

// pathOf finds the file for a URL. Under an $id that is a web address, a reference to a sibling file arrives here as
// a web address too.
func (f *schemaFiles) pathOf(location string) (string, error) {
	if strings.HasPrefix(location, "file:///") {
		return jsonschema.FileLoader{}.ToFile(location)
	}
	root, _ := f.documents["."].(map[string]any)
	id, _ := root["$id"].(string)
	if folder := id[:strings.LastIndexByte(id, '/')+1]; folder != "" {
		if sibling, ok := strings.CutPrefix(location, folder); ok {
			return filepath.Join(filepath.Dir(f.root), filepath.FromSlash(sibling)), nil
		}
	}
	return "", fmt.Errorf("%s is not a local file: save a copy beside the schema, and refer to that", location)
}

func readSchemaFile(path string) (any, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, errors.Unwrap(err) // the caller names the file
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxDataBytes:
		return nil, tooLarge("schema", maxDataBytes)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	root, err := ParseNode(text)
	if root == nil {
		return nil, err
	}
	return FromNode(root)
}
