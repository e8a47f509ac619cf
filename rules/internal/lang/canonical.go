package lang

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// hashedFields lists, for each kind of node, the fields that go into a rule's hash, in order. Saved results hold those
// hashes, so a field that expr adds to a node must stay out.
var hashedFields = map[string]string{
	"IdentifierNode": "Value", "IntegerNode": "Value", "FloatNode": "Value", "BoolNode": "Value", "StringNode": "Value",
	"ChainNode": "Node", "PredicateNode": "Node", "PointerNode": "Name",
	"SequenceNode": "Nodes", "ArrayNode": "Nodes", "MapNode": "Pairs", "PairNode": "Key Value",
	"UnaryNode":              "Operator Node",
	"BinaryNode":             "Operator Left Right",
	"MemberNode":             "Node Property Optional Method",
	"SliceNode":              "Node From To Optional",
	"CallNode":               "Callee Arguments",
	"BuiltinNode":            "Name Arguments Throws Map Threshold",
	"ConditionalNode":        "Ternary Cond Exp1 Exp2",
	"VariableDeclaratorNode": "Name Value Expr",
}

// canonical writes a syntax tree, or a field of one, as the text that is hashed. That text must never change.
func canonical(v reflect.Value) string {
	var lines strings.Builder
	addLine := func(line string) { lines.WriteString("\t" + strings.ReplaceAll(line, "\n", "\n\t") + ",\n") }
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.Pointer, reflect.Interface:
		return canonical(v.Elem())
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Struct:
		for field := range strings.FieldsSeq(hashedFields[v.Type().Name()]) {
			addLine(field + ": " + canonical(v.FieldByName(field)))
		}
		return v.Type().Name() + "{\n" + lines.String() + "}"
	case reflect.Slice:
		if v.Len() == 0 {
			return "[]ast.Node{}"
		}
		for _, item := range v.Seq2() {
			addLine(canonical(item))
		}
		return "[]ast.Node{\n" + lines.String() + "}"
	}
	return fmt.Sprint(v)
}
