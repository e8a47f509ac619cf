package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/rules/internal/values"
	"github.com/rescore/rescore/transcripts/archive"
)

const (
	shortHash = 16
	longHash  = 32
)

// digest hashes texts so that no two different lists of them run together.
func digest(length int, parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))[:length]
}

// hasher finds all that can change a rule's verdict.
type hasher struct {
	suite *suitefile.Suite
	cases func() string
	// programs are all those that decide the rule.
	programs []*lang.Program
	// exact holds each dependency in the form that is hashed, and shown in the form that people read.
	exact, shown map[string]string
}

// rule fills in a rule's hash, and all else that follows from what it depends on.
func (h *hasher) rule(rule *compiledRule) {
	h.exact, h.shown, h.programs = map[string]string{}, map[string]string{}, nil
	if rule.general != nil {
		h.exact["rule"] = h.body(rule.general)
	}
	if len(rule.Cases) > 0 {
		h.addData("its cases", slices.Sorted(slices.Values(rule.Cases)))
		h.name("case")
	}
	for _, id := range sortedNames(rule.byCase) {
		if b := rule.byCase[id]; b == nil {
			h.add("in case "+id, "", "switched off")
		} else {
			h.add("in case "+id, h.body(b), cmp.Or(b.checkText, wording.OneLine(b.written.Judge.String())))
		}
		h.name("case")
	}
	if h.suite.Fields != (archive.Fields{}) {
		h.addData("fields", hashedFields(h.suite.Fields))
	}
	if len(h.suite.Roles) > 0 {
		h.addData("roles", h.suite.Roles)
	}
	if rule.Case != "" {
		delete(h.shown, "in case "+rule.Case) // it is the rule's own check
	}
	if len(h.shown) > 0 {
		rule.Uses = h.shown
	}
	rule.Hash, rule.LooksFor, rule.programs = digest(shortHash, values.AsJSON(h.exact)), soughtBy(h.programs), h.programs
}

// hashedFields lists the keys of `fields` as they are hashed. A key that is added later must be tagged omitempty, so that
// a suite that does not set it keeps its hashes. The conversion from archive.Fields stops compiling until it is added here.
type hashedFields struct {
	Runs, Messages, Prompt, Answer, Case, Arm, Repeat, Score, Tokens, Seconds string
}

func (h *hasher) body(b *body) string {
	if b.guard != nil {
		h.shown["the suite's when"] = wording.OneLine(b.guard.Source)
	}
	return digest(shortHash, string(b.each), h.program(b.guard), h.program(b.when), h.decision(b))
}

// decision identifies what gives a rule its verdict. Beside a check or a judge, `replaces` changes no verdict.
func (h *hasher) decision(b *body) string {
	switch {
	case b.question != "":
		h.name("prompt")
		return "judge " + digest(shortHash, promptIntroduction, b.question)
	case b.check == nil:
		return "replay " + strings.Join(b.replaces.keys, "\n")
	}
	return h.program(b.check)
}

func (h *hasher) add(key, exact, shown string) {
	const longest = 200
	if len(shown) > longest {
		shown = "hash " + digest(shortHash, exact)
	}
	h.exact[key], h.shown[key] = exact, shown
}

func (h *hasher) addData(key string, data any) { h.add(key, values.AsJSON(data), values.AsJSON(data)) }

// program adds what a program depends on, and returns its own canonical form.
func (h *hasher) program(program *lang.Program) string {
	if program == nil {
		return ""
	}
	h.programs = append(h.programs, program)
	for _, path := range program.Uses.Paths {
		if name, field, isField := strings.Cut(path, "."); name == "vars" && isField {
			h.addData(path, h.suite.Vars[field])
		} else {
			h.name(name)
		}
	}
	if strings.Contains(program.Source, "recorded") && strings.Contains(program.Source, "cost") {
		h.name("cost") // prices change recorded("cost") too
	}
	for _, let := range program.Uses.Lets {
		if _, done := h.exact["let "+let.Name]; !done {
			h.add("let "+let.Name, h.program(let.Program), wording.OneLine(let.Program.Source))
		}
	}
	for _, bound := range program.Uses.Bound {
		switch b := bound.(type) {
		case namedSchema:
			h.addHash("schema "+b.path, b.Digest)
		case *definition:
			if _, done := h.exact[b.Name]; !done {
				h.addHash(b.Name, b.identity(h.program))
			}
		}
	}
	return program.Canonical
}

func (h *hasher) addHash(key, content string) {
	h.add(key, content, "hash "+digest(shortHash, content))
}

// name adds the part of the suite from which a built-in name takes its value.
func (h *hasher) name(name string) {
	switch name {
	case "vars":
		h.addData("vars", h.suite.Vars)
	case "cost":
		if len(h.suite.Prices) > 0 {
			h.addData("prices", h.suite.Prices)
		}
	case "skill", "triggered":
		h.add("skill", h.suite.Skill, h.suite.Skill)
	case "case", "prompt", "run":
		if h.suite.Layout != "" {
			h.add("layout", h.suite.Layout, h.suite.Layout)
		}
		if len(h.suite.Cases) > 0 {
			h.addHash("cases", h.cases())
		}
	}
}

func casesDigest(cases []*suitefile.Case) string {
	byID := map[string]string{}
	for _, c := range cases {
		byID[c.ID] = digest(shortHash, c.Name, c.Prompt, values.AsJSON(c.ShouldTrigger), values.AsJSON(c.Tags), values.AsJSON(c.Vars))
	}
	return digest(shortHash, values.AsJSON(byID))
}
