package lang

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// canonical writes a syntax tree as the text that goes into a rule's hash. Saved results hold those hashes, so this text
// must never change. That is why every name in it is written out here, and none is taken from expr's own types.
func canonical(node ast.Node) string {
	switch n := node.(type) {
	case nil:
		return "nil"
	case *ast.NilNode:
		return block("NilNode")
	case *ast.IdentifierNode:
		return block("IdentifierNode", "Value: "+strconv.Quote(n.Value))
	case *ast.IntegerNode:
		return block("IntegerNode", fmt.Sprint("Value: ", n.Value))
	case *ast.FloatNode:
		return block("FloatNode", fmt.Sprint("Value: ", n.Value))
	case *ast.BoolNode:
		return block("BoolNode", fmt.Sprint("Value: ", n.Value))
	case *ast.StringNode:
		return block("StringNode", "Value: "+strconv.Quote(n.Value))
	case *ast.UnaryNode:
		return block("UnaryNode", "Operator: "+strconv.Quote(n.Operator), "Node: "+canonical(n.Node))
	case *ast.BinaryNode:
		return block("BinaryNode", "Operator: "+strconv.Quote(n.Operator), "Left: "+canonical(n.Left), "Right: "+canonical(n.Right))
	case *ast.ChainNode:
		return block("ChainNode", "Node: "+canonical(n.Node))
	case *ast.MemberNode:
		return block("MemberNode", "Node: "+canonical(n.Node), "Property: "+canonical(n.Property),
			fmt.Sprint("Optional: ", n.Optional), fmt.Sprint("Method: ", n.Method))
	case *ast.SliceNode:
		return block("SliceNode", "Node: "+canonical(n.Node), "From: "+canonical(n.From), "To: "+canonical(n.To), fmt.Sprint("Optional: ", n.Optional))
	case *ast.CallNode:
		return block("CallNode", "Callee: "+canonical(n.Callee), "Arguments: "+canonicalList(n.Arguments))
	case *ast.BuiltinNode:
		return block("BuiltinNode", "Name: "+strconv.Quote(n.Name), "Arguments: "+canonicalList(n.Arguments), "Throws: false", "Map: nil", "Threshold: nil")
	case *ast.PredicateNode:
		return block("PredicateNode", "Node: "+canonical(n.Node))
	case *ast.PointerNode:
		return block("PointerNode", "Name: "+strconv.Quote(n.Name))
	case *ast.ConditionalNode:
		return block("ConditionalNode", fmt.Sprint("Ternary: ", n.Ternary), "Cond: "+canonical(n.Cond), "Exp1: "+canonical(n.Exp1), "Exp2: "+canonical(n.Exp2))
	case *ast.VariableDeclaratorNode:
		return block("VariableDeclaratorNode", "Name: "+strconv.Quote(n.Name), "Value: "+canonical(n.Value), "Expr: "+canonical(n.Expr))
	case *ast.SequenceNode:
		return block("SequenceNode", "Nodes: "+canonicalList(n.Nodes))
	case *ast.ArrayNode:
		return block("ArrayNode", "Nodes: "+canonicalList(n.Nodes))
	case *ast.MapNode:
		return block("MapNode", "Pairs: "+canonicalList(n.Pairs))
	case *ast.PairNode:
		return block("PairNode", "Key: "+canonical(n.Key), "Value: "+canonical(n.Value))
	}
	return node.String() // The compiler refuses every other kind of node, so no saved hash depends on this.
}

func canonicalList(nodes []ast.Node) string {
	if len(nodes) == 0 {
		return "[]ast.Node{}"
	}
	items := make([]string, len(nodes))
	for i, node := range nodes {
		items[i] = canonical(node)
	}
	return block("[]ast.Node", items...)
}

// block puts each entry on a line of its own, indented, between braces.
func block(name string, entries ...string) string {
	var out strings.Builder
	out.WriteString(name + "{\n")
	for _, entry := range entries {
		out.WriteString("\t" + strings.ReplaceAll(entry, "\n", "\n\t") + ",\n")
	}
	out.WriteString("}")
	return out.String()
}
