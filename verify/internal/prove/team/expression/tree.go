package expression

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
)

// comparedLiterals returns the texts that ==, != or in compares a value with.
func comparedLiterals(value ast.NavigableExpr) []ast.Expr {
	parent, ok := value.Parent()
	if !ok || !isComparison(parent) {
		return nil
	}
	var candidates []ast.Expr
	for _, operand := range parent.AsCall().Args() {
		if operand.Kind() == ast.ListKind {
			candidates = append(candidates, operand.AsList().Elements()...)
		}
		candidates = append(candidates, operand)
	}
	return slices.DeleteFunc(candidates, func(e ast.Expr) bool {
		return e.Kind() != ast.LiteralKind || e.AsLiteral().Type() != types.StringType
	})
}

// isTestedForEmpty reports whether a value is compared with "" or [], or its size with 0.
func isTestedForEmpty(value ast.NavigableExpr) bool {
	parent, ok := value.Parent()
	if !ok || parent.Kind() != ast.CallKind {
		return false
	}
	if parent.AsCall().FunctionName() == overloads.Size {
		outer, ok := parent.Parent()
		return ok && slices.ContainsFunc(outer.Children(), isZero)
	}
	isEmptyList := func(e ast.Expr) bool { return e.Kind() == ast.ListKind && e.AsList().Size() == 0 }
	isEmptyText := func(e ast.Expr) bool { return textOf(e) == "" }
	return isComparison(parent) && slices.ContainsFunc(parent.AsCall().Args(), isEmptyList) ||
		slices.ContainsFunc(comparedLiterals(value), isEmptyText)
}

func isZero(e ast.NavigableExpr) bool {
	return e.Kind() == ast.LiteralKind && e.AsLiteral() == types.IntZero
}

func isComparison(e ast.Expr) bool {
	comparisons := []string{operators.Equals, operators.NotEquals, operators.In}
	return e.Kind() == ast.CallKind && slices.Contains(comparisons, e.AsCall().FunctionName())
}

// textOf returns the value of a string literal, and "" for anything else.
func textOf(e ast.Expr) string {
	text, _ := e.AsLiteral().(types.String)
	return string(text)
}

// fieldOf returns the name of the row's field that a node stands for, or "".
func fieldOf(node ast.NavigableExpr) string {
	if node.Kind() != ast.IdentKind {
		return ""
	}
	// A leading dot reaches the field past a loop's variable of the same name.
	name := strings.TrimPrefix(node.AsIdent(), ".")
	if row.Index(name) < 0 || rangeOf(node) != nil {
		return ""
	}
	return name
}

// isElementOf reports whether a node is the variable of a loop over a field.
func isElementOf(node ast.NavigableExpr, field string) bool {
	list := rangeOf(node)
	return list != nil && fieldOf(list) == field
}

// rangeOf returns the list that a node is the loop variable of, as c is in
// context.exists(c, ...), or nil.
func rangeOf(node ast.NavigableExpr) ast.NavigableExpr {
	if node.Kind() != ast.IdentKind {
		return nil
	}
	inner := node
	for outer, ok := node.Parent(); ok; outer, ok = outer.Parent() {
		if outer.Kind() == ast.ComprehensionKind && outer.AsComprehension().IterVar() == node.AsIdent() {
			list := outer.Children()[0]
			if list.ID() != inner.ID() {
				return list
			}
		}
		inner = outer
	}
	return nil
}
