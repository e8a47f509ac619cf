package suitefile

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

const defaultTimeout = 30 * time.Second

// Probe is a program to run on each run's files.
type Probe struct {
	Name *Text
	// Write maps a path in the probe's folder to the expression that gives its text.
	Write   map[string]*Text
	Copy    []*Text
	Run     []*Text
	Timeout time.Duration
}

// Judge is a question to put to a model about each run.
type Judge struct {
	Name, Prompt *Text
	Low, High    float64
}

func (d *decoder) probeKeys(p *Probe) []key {
	return []key{
		into(d, "write", p.Write, func(path, value *yaml.Node) *Text {
			if !filepath.IsLocal(path.Value) {
				d.fail(path, "%s is outside the probe's folder; write a relative path without ..", path.Value)
			}
			return d.expression(value)
		}),
		set("copy", &p.Copy, d.texts),
		{"run", func(node *yaml.Node) {
			p.Run = d.texts(node)
			if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, " ") {
				d.fail(node, "run is a list of a program and its arguments, as in [python3, main.py]; no shell splits it")
			}
			if len(p.Run) > 0 && strings.Contains(p.Run[0].Value, "{{") {
				d.fail(p.Run[0].node, "a recording must not choose the program; use {{ }} only in its arguments")
			}
		}},
		{"timeout", func(node *yaml.Node) {
			text := d.plain(node)
			if _, err := strconv.ParseFloat(text, 64); err == nil {
				text += "s"
			}
			var err error
			if p.Timeout, err = time.ParseDuration(text); err != nil || p.Timeout <= 0 {
				d.fail(node, "timeout is a duration such as 30s or 2m")
			}
		}},
	}
}

func (d *decoder) probe(name, node *yaml.Node) *Probe {
	p := &Probe{Name: d.written(name), Write: map[string]*Text{}, Timeout: defaultTimeout}
	if d.mapping(node, "a probe", d.probeKeys(p)); len(p.Run) == 0 {
		d.fail(name, "the probe %s has nothing to run; add, say, run: [python3, main.py]", name.Value)
	}
	return p
}

func (d *decoder) judgeKeys(j *Judge) []key {
	return []key{
		set("prompt", &j.Prompt, d.text),
		{"scale", func(node *yaml.Node) {
			if ends := d.items(node); len(ends) == 2 {
				if j.Low, j.High = d.number(ends[0]), d.number(ends[1]); j.Low < j.High {
					return
				}
			}
			d.fail(node, "scale is the lowest and the highest score, as in [1, 5]")
		}},
	}
}

func (d *decoder) judge(name, node *yaml.Node) *Judge {
	j := &Judge{Name: d.written(name), Low: 1, High: 5}
	if d.mapping(node, "a judge", d.judgeKeys(j)); j.Prompt == nil {
		d.fail(name, "the judge %s has no prompt", name.Value)
		j.Prompt = j.Name
	}
	return j
}
