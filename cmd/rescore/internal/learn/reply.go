package learn

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

// A reply is untrusted, so these types are all that is taken from it.
type (
	repliedRule struct {
		Judge           yaml.Node
		Check, Severity string
		Examples        []example
	}
	example struct {
		Want    string            `json:"want"`
		Answer  *string           `json:"-"` // a short way to write one turn
		Turns   []exampleTurn     `json:"turns,omitempty"`
		Calls   []exampleCall     `json:"calls,omitempty"`
		Files   map[string]string `json:"files,omitempty"`
		Skills  []string          `json:"skills,omitempty"`
		Tokens  *float64          `json:"tokens,omitempty"`
		Seconds *float64          `json:"seconds,omitempty"`
		Cost    *float64          `json:"cost,omitempty"`
		Steps   *float64          `json:"steps,omitempty"`
	}
	exampleTurn struct {
		User  string        `json:"user,omitempty"`
		Reply string        `json:"reply"`
		Calls []exampleCall `json:"calls,omitempty"`
	}
	exampleCall struct {
		Name   string `json:"name"`
		Args   any    `json:"args,omitempty"`
		Output string `json:"output,omitempty"`
		Failed bool   `json:"failed,omitempty"`
	}
)

// takeReply gives the assertions what a reply proposes for them. It returns those whose rules have a fault.
func (p *Plan) takeReply(about []*assertion, reply string) (faulty []*assertion) {
	nodes, err := findRules(reply)
	proposals := p.proposalsFor(about, nodes)
	for _, a := range about {
		proposed, found := proposals[a]
		switch {
		case !found && err != nil:
			proposed.fault = "the reply is not valid YAML: " + err.Error()
		case !found:
			if a.proposal.origin != fromModel {
				a.proposal = proposal{origin: fromModel}
			}
			continue
		case proposed.check != "" && proposed.fault == "":
			proposed.judge, proposed.fault = "", p.vet(proposed)
		case proposed.judge != "" && !a.complaint:
			proposed.judge = verdictMark().ReplaceAllString(p.masked(a.text), "") // a judge gets the user's words, not the reply's
		}
		proposed.origin = fromModel
		if a.proposal = proposed; proposed.fault != "" {
			faulty = append(faulty, a)
		}
	}
	return faulty
}

// proposalsFor pairs rules with the assertions that they name. Of two rules for one, the later counts, since a model corrects itself.
func (p *Plan) proposalsFor(about []*assertion, nodes []*yaml.Node) map[*assertion]proposal {
	exactly := lists.Index(about, func(a *assertion) string { return wording.Key(p.shown(a)) })
	loosely := lists.Index(about, func(a *assertion) string { return withoutDress(p.shown(a)) })
	proposals := map[*assertion]proposal{}
	for i, node := range nodes {
		proposed := readRule(node)
		proposed.rule = i + 1
		for _, text := range texts(node, "replaces") {
			named := exactly[wording.Key(text)]
			if alike := loosely[withoutDress(text)]; named == nil && len(alike) == 1 {
				named = alike
			}
			for _, a := range named {
				proposals[a] = proposed
			}
		}
	}
	return proposals
}

// dress is what a model changes as it copies a sentence: a list's mark, quotes, spaces and the full stop.
var dress = lazy.Regexp("^(?:[-*]|\\d+[.)]) |[\"'`“”‘’ ]|[.。]$")

func withoutDress(text string) string {
	return strings.ToLower(dress().ReplaceAllString(wording.Key(text), ""))
}

func readRule(node *yaml.Node) proposal {
	var r repliedRule
	decodeErr := node.Decode(&r)
	for i := range r.Examples {
		e := &r.Examples[i]
		if e.Want = strings.ToLower(e.Want); e.Answer != nil {
			e.Turns = append(e.Turns, exampleTurn{Reply: *e.Answer})
		}
	}
	_, encodeErr := json.Marshal(r.Examples)
	proposed := proposal{check: strings.TrimSpace(r.Check), examples: r.Examples, unsure: !slices.Contains([]string{"", "fail", "error"}, r.Severity)}
	if judge := r.Judge.ShortTag(); judge == "!!map" {
		proposed.judge = texts(node, "replaces")[0]
	} else if judge != "!!null" && r.Judge.Value != "false" {
		proposed.judge = wording.OneLine(r.Judge.Value)
	}
	if wrong := cmp.Or(decodeErr, encodeErr); wrong != nil {
		proposed.fault = "the rule is not in the form that was asked for: " + wrong.Error()
	}
	return proposed
}
