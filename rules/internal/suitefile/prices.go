package suitefile

import (
	"gopkg.in/yaml.v3"
)

// Price is what a model costs, in dollars per million tokens. A nil field is a kind of token that has no price.
type Price struct {
	Input   *float64 `json:"input,omitempty"`
	Output  *float64 `json:"output,omitempty"`
	Cached  *float64 `json:"cached,omitempty"`
	Written *float64 `json:"written,omitempty"`
}

func (d *decoder) priceKeys(p *Price) []key {
	return []key{
		set("input", &p.Input, d.dollars), set("output", &p.Output, d.dollars),
		set("cached", &p.Cached, d.dollars), set("written", &p.Written, d.dollars),
	}
}

func (d *decoder) dollars(node *yaml.Node) *float64 {
	amount := d.number(node)
	if amount < 0 {
		d.fail(node, "a price is the dollars that a million tokens cost, such as 3 or 0.25")
	}
	return &amount
}

func (d *decoder) price(model, node *yaml.Node) (price Price) {
	before := len(d.suite.Mistakes)
	if d.mapping(node, "a price", d.priceKeys(&price)); price == (Price{}) && len(d.suite.Mistakes) == before {
		d.fail(model, "%s has no price; give the dollars per million tokens, as in {input: 3, output: 15}", model.Value)
	}
	return price
}
