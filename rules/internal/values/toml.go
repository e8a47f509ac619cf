package values

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/rescore/rescore/internal/textfile"
)

// maxTOMLBytes is small because the parser compares each key with those before it.
const maxTOMLBytes = 1 << 20

// TOML reads a mapping. Dates, times, inf and nan become text.
func TOML(text string) (any, error) {
	if len(text) > maxTOMLBytes {
		return nil, tooLarge("TOML", maxTOMLBytes)
	}
	table := map[string]any{}
	if err := toml.Unmarshal([]byte(textfile.TrimMark(text)), &table); err != nil {
		fault := &NodeError{Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, fault.Column = located.Position()
		}
		return nil, fault
	}
	return plain(table, 0)
}
