package expression

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// MaxStep is the most bytes that one step of a condition may write or compare. CEL counts the
// cost of a step after it is taken, which is too late for one that multiplies two lengths.
const MaxStep = 32 << 20

// stepSizes has the work of each function whose work can be the product of its operands' lengths.
var stepSizes = map[string]func(operands []ref.Val) int{
	"replace": func(operands []ref.Val) int {
		text := stringOf(operands[0])
		return len(text) + strings.Count(text, stringOf(operands[1]))*len(stringOf(operands[2]))
	},
	"join": func(operands []ref.Val) int {
		return weigh(operands[0], len(stringOf(operands[len(operands)-1])), MaxStep)
	},
	// A clause such as %.100f writes more than its operand holds.
	"format":      func(operands []ref.Val) int { return weigh(operands[1], 512, MaxStep) },
	"indexOf":     searchSize,
	"lastIndexOf": searchSize,
}

func searchSize(operands []ref.Val) int {
	return len(stringOf(operands[0])) * len(stringOf(operands[1]))
}

// stringOf is "" for a value that is no text, which the function itself then refuses.
func stringOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

// weigh returns the length of the texts in a value, with an allowance for each element. It stops beyond a limit.
func weigh(value ref.Val, allowance, limit int) int {
	size := len(stringOf(value))
	collection, isCollection := value.(traits.Iterable)
	if !isCollection {
		return size
	}
	for each := collection.Iterator(); size <= limit && each.HasNext() == types.True; {
		element := each.Next()
		size += 1 + allowance + weigh(element, allowance, limit-size)
		object, isObject := value.(traits.Mapper)
		if isObject {
			size += weigh(object.Get(element), allowance, limit-size)
		}
	}
	return size
}

func tooMuchWork(function string) ref.Val {
	return types.NewErr("one step, %s, would cost more than the limit of %d MiB", function, MaxStep>>20)
}

// boundedSteps makes each of those functions, and matches, look at its operands before it works on them.
func (c *Compiler) boundedSteps() cel.ProgramOption {
	return cel.CustomDecoratorV2(func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, isCall := step.(interpreter.InterpretableCall)
		if !isCall {
			return step, nil
		}
		name := call.Function()
		if name == overloads.Matches {
			// Under its own name, the optimiser would replace the call with one that has no bound.
			return interpreter.NewCall(call.ID(), "bounded "+name, call.OverloadID(), call.Args(), matcher(call)), nil
		}
		size := stepSizes[name]
		if size == nil {
			return step, nil
		}
		apply, err := c.binding(name)
		bounded := func(operands ...ref.Val) ref.Val {
			if size(operands) > MaxStep {
				return tooMuchWork(name)
			}
			return apply(operands...)
		}
		return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), bounded), err
	})
}

// binding returns CEL's own code for a function, which chooses the overload by the operands' types.
func (c *Compiler) binding(name string) (functions.FunctionOp, error) {
	bindings, err := c.env.Functions()[name].Bindings()
	if err != nil {
		return nil, err
	}
	all := bindings[len(bindings)-1]
	if all.Function != nil {
		return all.Function, nil
	}
	return func(operands ...ref.Val) ref.Val { return all.Binary(operands[0], operands[1]) }, nil
}

// A pattern is a regular expression. Matching takes up to size steps for each byte of a text.
type pattern struct {
	compiled *regexp.Regexp
	size     int
}

// maxPattern is the longest regular expression. The parser bounds the repetitions in one.
const maxPattern = MaxLength

func compilePattern(value ref.Val) (pattern, ref.Val) {
	text, isText := value.(types.String)
	if !isText {
		return pattern{}, types.MaybeNoSuchOverloadErr(value)
	}
	if len(text) > maxPattern {
		return pattern{}, types.NewErr("the regular expression is longer than %d bytes", maxPattern)
	}
	tree, err := syntax.Parse(string(text), syntax.Perl)
	if err != nil {
		return pattern{}, types.WrapErr(err)
	}
	size := patternSize(tree)
	if size > MaxCost/10 {
		return pattern{}, tooMuchWork(overloads.Matches)
	}
	compiled, err := regexp.Compile(string(text))
	if err != nil {
		return pattern{}, types.WrapErr(err)
	}
	return pattern{compiled: compiled, size: size}, nil
}

// patternSize counts the states of a regular expression, with its repetitions written out.
func patternSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += patternSize(part) * max(1, tree.Min, tree.Max)
	}
	return size
}

// matcher returns the code of one call of matches. It compiles a constant pattern once.
func matcher(call interpreter.InterpretableCall) functions.FunctionOp {
	compile := compilePattern
	constant, isConstant := call.Args()[1].(interpreter.InterpretableConst)
	if isConstant {
		compiled, failure := compilePattern(constant.Value())
		compile = func(ref.Val) (pattern, ref.Val) { return compiled, failure }
	}
	return func(operands ...ref.Val) ref.Val {
		text, isText := operands[0].(types.String)
		if !isText {
			return types.MaybeNoSuchOverloadErr(operands[0])
		}
		p, failure := compile(operands[1])
		if failure != nil {
			return failure
		}
		if len(text)*p.size > MaxStep {
			return tooMuchWork(overloads.Matches)
		}
		return types.Bool(p.compiled.MatchString(string(text)))
	}
}
