package suitefile

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/suggest"
)

func (d *decoder) variable(_, value *yaml.Node) any {
	d.checkCommas(value)
	return d.data(value)
}

// checkCommas refuses [期权，做空], which YAML reads as one phrase that no text will hold.
func (d *decoder) checkCommas(list *yaml.Node) {
	if list.Kind != yaml.SequenceNode || list.Style&yaml.FlowStyle == 0 {
		return
	}
	for _, item := range list.Content {
		if item.Kind == yaml.ScalarNode && item.Style == 0 && strings.ContainsAny(item.Value, "，、") {
			d.fail(item, "only an ASCII comma separates the items of a list; if this is one item, put it in quotes")
		}
	}
}

// vars reads a file's vars. One whose name is nearly that of an included one may have been meant to override it: a slip.
func (d *decoder) vars(node *yaml.Node) {
	s := d.suite
	included := maps.Clone(s.Vars)
	var added []*yaml.Node
	d.entries(node, "vars", func(name, value *yaml.Node) {
		if _, overrides := included[name.Value]; !overrides && value.Anchor == "" && !d.source.Builtin {
			added = append(added, name)
		}
		s.Vars[name.Value] = d.variable(name, value)
		delete(included, name.Value)
	})
	notOverridden := slices.Sorted(maps.Keys(included))
	for _, name := range added {
		if meant := suggest.Nearest(name.Value, notOverridden); meant != "" {
			s.slips[name.Value] = append(s.slips[name.Value], d.written(name).Mistake("no rule reads vars.%s; did you mean %s?", name.Value, meant))
		}
	}
}

var varRead = lazy.Regexp(`vars(?:\[|\??\.([\pL\p{Nd}_]*))`)

// Slips returns a mistake for each slip that nothing reads: the rules would silently go by the included value. It looks
// in the files' text, so that a rule that is switched off counts as a reader.
func (s *Suite) Slips() Mistakes {
	if len(s.slips) == 0 {
		return nil
	}
	for _, read := range varRead().FindAllStringSubmatch(strings.Join(s.texts, "\n"), -1) {
		if read[0] == "vars[" {
			return nil
		}
		delete(s.slips, read[1])
	}
	return slices.Concat(slices.Collect(maps.Values(s.slips))...)
}
