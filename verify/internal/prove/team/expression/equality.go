package expression

import (
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
)

// strictComparisons makes ==, != and in an error between values of two types. To CEL they
// are merely unequal, so that force != true would hold of the text "true".
func strictComparisons(checked *cel.Ast) cel.ProgramOption {
	comparisons := map[int64]ast.CallExpr{}
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), needsTypeCheck) {
		comparisons[node.ID()] = node.AsCall()
	}
	return cel.CustomDecoratorV2(func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, isCall := step.(interpreter.InterpretableCall)
		written := comparisons[step.ID()]
		if !isCall || written == nil {
			return step, nil
		}
		overload, compare := call.OverloadID(), equal
		switch call.Function() {
		case operators.NotEquals:
			compare = unequal
		case operators.In:
			overload, compare = membership(call, written)
		}
		apply := func(operands ...ref.Val) ref.Val { return compare(operands[0], operands[1]) }
		return interpreter.NewCall(call.ID(), call.Function(), overload, call.Args(), apply), nil
	})
}

// membership returns the test for in, and the overload by which its cost is counted. Under that of a
// list, the optimiser would replace the test of a constant with its own.
func membership(call interpreter.InterpretableCall, written ast.CallExpr) (string, func(a, b ref.Val) ref.Val) {
	overload := overloads.InList
	_, isConstant := call.Args()[1].(interpreter.InterpretableConst)
	if isConstant {
		overload = overloads.InMap
	}
	if written.Args()[1].Kind() == ast.ListKind {
		return overload, inWrittenList
	}
	return overload, inCollection
}

// needsTypeCheck is true of a comparison that may have JSON on a side, unless it asks for null.
func needsTypeCheck(node ast.NavigableExpr) bool {
	if !isComparison(node) {
		return false
	}
	isNull := func(e ast.NavigableExpr) bool { return e.Kind() == ast.LiteralKind && e.AsLiteral() == types.NullValue }
	return slices.ContainsFunc(node.Children(), mayBeJSON) && !slices.ContainsFunc(node.Children(), isNull)
}

func mayBeJSON(node ast.NavigableExpr) bool {
	field := fieldOf(node)
	switch {
	case field != "":
		return row.All[row.Index(field)].JSON != nil
	case node.Kind() == ast.ListKind:
		return slices.ContainsFunc(node.Children(), mayBeJSON)
	}
	return node.Kind() != ast.LiteralKind
}

func equal(a, b ref.Val) ref.Val {
	if typeName(a) != typeName(b) {
		return types.NewErr("it compares %s with %s", typeName(a), typeName(b))
	}
	return types.Equal(a, b)
}

func unequal(a, b ref.Val) ref.Val {
	result := equal(a, b)
	if types.IsError(result) {
		return result
	}
	return types.Bool(result != types.True)
}

// inCollection is false only if the value could be compared with every element or key.
func inCollection(value, collection ref.Val) ref.Val {
	container, isContainer := collection.(traits.Container)
	if !isContainer {
		return types.NewErr("it looks for a value in %s", typeName(collection))
	}
	result := container.Contains(value)
	isKey := collection.Type() == types.MapType && value.Type() == types.StringType
	if result != types.False || isKey {
		return result
	}
	for each := collection.(traits.Iterable).Iterator(); each.HasNext() == types.True; {
		result = equal(value, each.Next())
		if types.IsError(result) {
			break
		}
	}
	return result
}

// inWrittenList lets the author list several types, as in [true, "true"], of which the value must have one.
func inWrittenList(value, list ref.Val) ref.Val {
	result := inCollection(value, list)
	for each := list.(traits.Iterable).Iterator(); types.IsError(result) && each.HasNext() == types.True; {
		if typeName(each.Next()) == typeName(value) {
			return types.False
		}
	}
	return result
}

// typeName gives all numbers one name, since JSON does not tell them apart.
func typeName(value ref.Val) string {
	switch value.Type() {
	case types.IntType, types.UintType, types.DoubleType:
		return "a number"
	case types.StringType:
		return "a text"
	case types.BoolType:
		return "true or false"
	case types.NullType:
		return "null"
	case types.ListType:
		return "a list"
	case types.MapType:
		return "an object"
	case types.TimestampType:
		return "a time"
	}
	return value.Type().TypeName()
}
