package values

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rescore/rescore/internal/wording"
)

// describeViolations words the first violation in sorted order, since the library's order is random, and counts the rest.
func describeViolations(err *jsonschema.ValidationError) string {
	all := violations(err, message.NewPrinter(language.English))
	first := wording.Clip(all[0], 240)
	if len(all) == 1 {
		return first
	}
	return fmt.Sprintf("%s (and %d more)", first, len(all)-1)
}

// violations returns at least one message, sorted.
func violations(err *jsonschema.ValidationError, printer *message.Printer) []string {
	var found []string
	switch problem := err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			found = append(found, violations(cause, printer)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		var choices []string
		for _, cause := range err.Causes {
			choices = append(choices, violations(cause, printer)[0])
		}
		if len(choices) > 0 {
			found = []string{wording.Clip(strings.Join(slices.Compact(choices), ", or "), 240)}
		}
	case *kind.AdditionalProperties:
		slices.Sort(problem.Properties)
	case *kind.RefCycle: // the library's message holds absolute paths
		found = []string{"the schema's $ref refers to itself"}
	case *kind.FalseSchema:
		found = []string{pathPrefix(err.InstanceLocation) + "not allowed"}
	}
	if len(found) == 0 {
		return []string{pathPrefix(err.InstanceLocation) + err.ErrorKind.LocalizedString(printer)}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// pathPrefix writes a location as a rule would: "universe.tickers[2]: ".
func pathPrefix(location []string) string {
	if len(location) == 0 {
		return ""
	}
	var path strings.Builder
	for _, step := range location {
		if _, err := strconv.Atoi(step); err == nil {
			path.WriteString("[" + step + "]")
		} else if quoted := strconv.Quote(step); quoted != `"`+step+`"` {
			path.WriteString("[" + quoted + "]")
		} else {
			path.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(path.String(), ".") + ": "
}
