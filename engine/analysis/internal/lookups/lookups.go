// Package lookups finds the names that an expression looks for in a run, and the near misses among the names that the
// runs have. A misspelt name is simply never found, so a rule that forbids it can never fail. Start with [In].
package lookups

import (
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// Names are what some expressions look for.
type Names struct {
	// Tools are names or globs of tools, and Skills are names of skills.
	Tools, Skills []string
	// ToolPatterns are regular expressions for the names of tools.
	ToolPatterns []string
	// Arms and Cases are what the labels of a run are compared with.
	Arms, Cases []string
	// Optional are the paths that an expression expects to be absent at times: it compares them with nil, or uses "?.".
	Optional []string
}

// In reads expressions. Definitions has the source of each let and var that they use, under a name such as "tools" or
// "vars.tools". An expression that does not parse, such as the hash that stands for a long one, looks for nothing.
func In(definitions map[string]string, expressions ...string) *Names {
	names := &Names{}
	for _, source := range expressions {
		if tree, err := parser.Parse(source); err == nil {
			ast.Walk(&tree.Node, visitor{names: names, definitions: definitions, readsCalls: strings.Contains(source, "call")})
		}
	}
	return names
}

type visitor struct {
	names       *Names
	definitions map[string]string
	// readsCalls keeps the name of something in the user's own data from being taken for the name of a tool.
	readsCalls bool
}

func (v visitor) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.CallNode:
		if callee := n.Callee.String(); (callee == "called" || callee == "in_order") && len(n.Arguments) > 0 {
			v.names.Tools = append(v.names.Tools, v.texts(n.Arguments[0])...)
		}
	case *ast.BuiltinNode: // as in none(vars.tools, called(#))
		if len(n.Arguments) == 2 && strings.Contains(n.Arguments[1].String(), "called(#)") {
			v.names.Tools = append(v.names.Tools, v.texts(n.Arguments[0])...)
		}
	case *ast.MemberNode:
		if n.Optional {
			v.names.Optional = append(v.names.Optional, n.String())
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "==", "!=", "in":
			v.compare(n.Left, n.Right)
			v.compare(n.Right, n.Left)
		case "startsWith", "endsWith", "contains", "matches":
			if v.isToolName(n.Left.String()) {
				for _, text := range v.texts(n.Right) {
					v.names.ToolPatterns = append(v.names.ToolPatterns, asPattern(n.Operator, text))
				}
			}
		}
	}
}

// asPattern gives the regular expression that does what an operator does with a text.
func asPattern(operator, text string) string {
	switch operator {
	case "startsWith":
		return "^" + regexp.QuoteMeta(text)
	case "endsWith":
		return regexp.QuoteMeta(text) + "$"
	case "contains":
		return regexp.QuoteMeta(text)
	}
	return text
}

func (v visitor) compare(subject, other ast.Node) {
	_, withNil := other.(*ast.NilNode)
	switch path := subject.String(); {
	case withNil:
		v.names.Optional = append(v.names.Optional, path)
	case path == "skills":
		v.names.Skills = append(v.names.Skills, v.texts(other)...)
	case path == "run.arm":
		v.names.Arms = append(v.names.Arms, v.texts(other)...)
	case path == "run.case":
		v.names.Cases = append(v.names.Cases, v.texts(other)...)
	case v.isToolName(path):
		v.names.Tools = append(v.names.Tools, v.texts(other)...)
	}
}

// isToolName reports whether an expression gives the name of a call, or the names of several.
func (v visitor) isToolName(source string) bool {
	if strings.HasPrefix(source, "map(") {
		source = strings.TrimSuffix(source, ")")
	}
	return v.readsCalls && strings.HasSuffix(source, ".name") && !strings.Contains(source, ".args")
}

// texts returns the text, or the texts of the list, that a node spells out or names.
func (v visitor) texts(node ast.Node) []string {
	switch n := node.(type) {
	case *ast.StringNode:
		return []string{n.Value}
	case *ast.ArrayNode:
		var all []string
		for _, item := range n.Nodes {
			all = append(all, v.texts(item)...)
		}
		return all
	}
	if source, defined := v.definitions[node.String()]; defined {
		if tree, err := parser.Parse(source); err == nil {
			return visitor{}.texts(tree.Node) // with no definitions, so that a circle of them cannot recurse
		}
	}
	return nil
}

// IsOptional reports whether the expressions allow for a path's absence, or for that of a path below it.
func (n *Names) IsOptional(path string) bool {
	return slices.ContainsFunc(n.Optional, func(optional string) bool { return optional == path || strings.HasPrefix(optional, path+".") })
}
