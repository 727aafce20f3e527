package expression

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// explain restates an error of the type checker where it is about an unknown name.
func (c *Compiler) explain(parsed *cel.Ast, problem *cel.Error) string {
	isMeant := func(e ast.NavigableExpr) bool { return e.ID() == problem.ExprID }
	for _, node := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), isMeant) {
		switch {
		case node.Kind() == ast.IdentKind && row.Index(node.AsIdent()) < 0 && rangeOf(node) == nil:
			return unknownName(node)
		case node.Kind() == ast.CallKind && !c.env.HasFunction(node.AsCall().FunctionName()):
			name := node.AsCall().FunctionName()
			return fmt.Sprintf("there is no function %q%s", name, spelling.Suggestion(name, c.functionNames()))
		}
	}
	return problem.Message
}

// unknownName takes a name for a text without its quotes where one would stand, as in tool == send_email.
func unknownName(node ast.NavigableExpr) string {
	name := node.AsIdent()
	parent, ok := node.Parent()
	if !ok || !isComparison(parent) || parent.AsCall().Args()[1].ID() != node.ID() || row.IsNearField(name) {
		return row.UnknownField(name).Error()
	}
	return fmt.Sprintf("there is no field %s; a text needs its quotes, as in %[1]q", name)
}

// functionNames leaves out the operators and the inner functions, whose names nobody writes.
func (c *Compiler) functionNames() []string {
	names := slices.Sorted(maps.Keys(c.env.Functions()))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "@_") })
	for _, macro := range c.env.Macros() {
		names = append(names, macro.Function())
	}
	return names
}

// A survey is what a well-typed condition reads, and the first thing in it that can never fit.
type survey struct {
	// The survey fills in the condition.
	*Condition
	names Names

	mistake   string
	mistakeAt int64
}

func (c *Compiler) survey(text string, checked *cel.Ast) *survey {
	s := &survey{Condition: &Condition{Text: text}, names: c.names}
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.AllMatcher()) {
		s.visit(node)
	}
	return s
}

func (s *survey) visit(node ast.NavigableExpr) {
	field := fieldOf(node)
	if field != "" {
		read := &row.All[row.Index(field)]
		s.Fields = append(s.Fields, read)
		if isTestedForEmpty(node) {
			s.mayBeEmpty = append(s.mayBeEmpty, read)
		}
	}
	switch {
	case field == "decision":
		s.checkLiterals(node, "decision", []string{row.Allow, row.Deny, row.Hold})
	case field == "findings", isElementOf(node, "findings"):
		s.checkLiterals(node, "rule", s.names.Rules)
	case field == "tool":
		for _, literal := range comparedLiterals(node) {
			s.Tools = append(s.Tools, textOf(literal))
		}
	case node.Kind() == ast.SelectKind && isElementOf(node.Children()[0], "context"):
		s.visitContextKey(node)
	}
}

func (s *survey) visitContextKey(node ast.NavigableExpr) {
	key := node.AsSelect().FieldName()
	if !slices.Contains(row.ContextKeys, key) {
		const format = "a context record has source, time and fields, and no %q; the log's own key is fields.%[1]s"
		s.note(node, fmt.Sprintf(format, key))
	}
	if key != "source" {
		return
	}
	if len(s.names.Sources) > 0 {
		s.checkLiterals(node, "context source", s.names.Sources)
	}
	for _, literal := range comparedLiterals(node) {
		s.sources = append(s.sources, textOf(literal))
	}
}

// checkLiterals notes a text that a value is compared with, and that it can never have.
func (s *survey) checkLiterals(value ast.NavigableExpr, what string, known []string) {
	const mostListed = 10
	for _, literal := range comparedLiterals(value) {
		text := textOf(literal)
		if text == "" || slices.Contains(known, text) {
			continue
		}
		hint := spelling.Choices(text, known)
		if len(known) > mostListed {
			hint = spelling.Suggestion(text, known)
		}
		s.note(literal, fmt.Sprintf("there is no %s %q%s", what, text, hint))
	}
}

func (s *survey) note(at ast.Expr, mistake string) {
	if s.mistake == "" {
		s.mistake = mistake
		s.mistakeAt = at.ID()
	}
}
