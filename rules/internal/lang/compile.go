package lang

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// AnyScope stands in for a misspelt scope, so that the rule's expressions are still checked, and blamed for nothing else.
const AnyScope = "*"

// Scope is all that an expression may name.
type Scope struct {
	// Root is the shape of the machine's Root.
	Root *Shape
	// Each is the rule's scope, which decides which of Root's fields exist.
	Each string
	// Vars is the value of Root's field "vars". It is known now, so what depends on it alone is computed once.
	Vars map[string]Value
	// Let returns the user's named expression, or nil. Lets shadow Root's fields.
	Let func(name string) *Let
	// LetNames are offered beside Root's fields for a name that does not exist.
	LetNames  []string
	Functions []*Function
	// Resolve gives what the text of a function's Literal parameter names. Without it, any text will do.
	Resolve func(function, name string) (Value, error)
	// Constants is shared by the scopes of one suite.
	Constants *ConstantBudget
}

// Let is a named expression.
type Let struct {
	Name string
	// Program is nil for one that has mistakes.
	Program *Program
	Memo    Memo
}

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	Source string
	// Canonical is the same for expressions that differ only in spacing and comments.
	Canonical string
	Type      Type
	Uses      Uses
	// HasRemarks is set where an explanation could hold a Part with a Remark.
	HasRemarks bool

	root  *term
	slots int
}

// Uses is what an expression names itself, leaving out what its lets name.
type Uses struct {
	// Paths are Root's fields, each with the field that is read from it if there is one, as in "run.arm" and "vars.limit",
	// and the functions that are called, each with its first argument if that is a constant text, as in "recorded(cost)".
	Paths []string
	Lets  []*Let
	// Bound are what the scope resolved.
	Bound []Value
	// Sought are the names that it looks for in a run, by topic. One that is misspelt is simply never found.
	Sought map[string][]string
}

// Mistake is an error in an expression. From and To count characters of its source.
type Mistake struct {
	From, To int
	Message  string
	// Syntax is set where the expression does not parse.
	Syntax bool
}

// Compile returns a program, or every mistake that it could find.
func Compile(source string, scope *Scope) (*Program, []Mistake) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, []Mistake{syntaxMistake(source, err)}
	}
	program := &Program{Source: source, Uses: Uses{Sought: map[string][]string{}}}
	l := &lowerer{Program: program, scope: scope, guarded: map[*ast.MemberNode]bool{}}
	if program.root = l.lower(tree.Node); len(l.mistakes) > 0 {
		return nil, l.mistakes
	}
	program.Canonical, program.Type = canonical(reflect.ValueOf(tree.Node)), program.root.typ
	return program, nil
}

// syntaxMistake rewords expr's parser for people who have not seen its tokens.
func syntaxMistake(source string, err error) Mistake {
	cause, ok := errors.AsType[*file.Error](err)
	if !ok {
		return Mistake{Message: err.Error()}
	}
	characters := []rune(source)
	from := min(cause.From, len(characters))
	mistake := Mistake{From: from, To: max(from, min(cause.To, len(characters))), Message: cause.Message, Syntax: true}
	token := string(characters[mistake.From:mistake.To])
	switch {
	case strings.Contains(cause.Message, "EOF"):
		mistake.Message = "the expression ends too soon; is a bracket or an operand missing?"
	case strings.ContainsAny(token, "“”‘’（），＝＜＞．［］：！？") && !strings.ContainsAny(token, "\"'`"):
		mistake.Message = fmt.Sprintf("%s has full-width or curly punctuation; outside quoted text, type its ASCII form", token)
	case strings.Contains(cause.Message, "escape"):
		mistake.Message = "this is no valid escape; write a regular expression between backticks, as in `\\d+`"
	case token == "AND" || token == "OR":
		mistake.Message = fmt.Sprintf("unexpected %s; write %s", token, strings.ToLower(token))
	case token == "is":
		mistake.Message = "unexpected is; write == nil or != nil"
	case token == "for" || strings.HasPrefix(string(characters[from:]), "=>"):
		mistake.Message = fmt.Sprintf("unexpected %s; compare with >= or <=, and go through a list as in any(calls, .name == \"Bash\")", token)
	case token == "contains" || token == "matches" || token == "startsWith" || token == "endsWith":
		mistake.Message = fmt.Sprintf("unexpected %s; it goes between two texts, as in answer %[1]s \"x\"", token)
	case token == "=":
		mistake.Message = "unexpected =; to compare, write =="
	case token == "." || token == "#":
		mistake.Message = fmt.Sprintf("unexpected %s; it stands for an item only inside all(), any(), filter() and the like", token)
	case strings.HasPrefix(cause.Message, "unexpected token"):
		mistake.Message = "unexpected " + token
	}
	return mistake
}
