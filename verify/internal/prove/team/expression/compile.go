// Package expression compiles and evaluates conditions on a call, written in the Common
// Expression Language. Their variables are the fields of package row.
//
// A condition is checked for its syntax, its types and its literals when it is compiled.
// Evaluating it gives true, false or an error, and never takes a missing value for false.
// It reads nothing but the call: no file, clock or network. Nothing here is set up until
// a compiler is made.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/ext"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/record"
)

const (
	// MaxLength is the most characters that a condition may have.
	MaxLength = 20_000
	// MaxCost is the most that a condition may cost on one call, in CEL's units of about one step.
	MaxCost = 1_000_000
	// assumedSize is the length of each text and list for which a condition's cost is
	// estimated. Counting the cost makes evaluation several times slower, so it is left
	// out where the estimate stays below MaxCost.
	assumedSize = record.MaxFields
)

// Names are the values that a condition may look for in fields that have few.
type Names struct {
	// Sources are the names of the context sources, and Rules the IDs of the rules.
	Sources, Rules []string
}

// A Compiler compiles conditions. None of them may be evaluated while it compiles another.
type Compiler struct {
	env   *cel.Env
	names Names
	zones map[string]*time.Location
}

// NewCompiler returns a compiler, which takes a few milliseconds.
func NewCompiler(names Names) (c *Compiler, err error) {
	c = &Compiler{names: names, zones: map[string]*time.Location{}}
	options := []cel.EnvOption{
		ext.Strings(),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		// Without this, has(arguments.to) would be false where the arguments are not known.
		cel.EnableErrorOnBadPresenceTest(true),
		cel.ParserExpressionSizeLimit(MaxLength),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
	}
	for _, field := range row.All {
		options = append(options, cel.Variable(field.Name, typeOf(field.Kind)))
	}
	c.env, err = cel.NewEnv(append(options, c.zoneOptions()...)...)
	return c, err
}

func typeOf(kind row.Kind) *cel.Type {
	object := cel.MapType(cel.StringType, cel.DynType)
	switch kind {
	case row.Text:
		return cel.StringType
	case row.List:
		return cel.ListType(cel.StringType)
	case row.Time:
		return cel.TimestampType
	case row.Ran:
		return cel.BoolType
	case row.Fields:
		return object
	case row.Context:
		return cel.ListType(object)
	}
	return cel.DynType
}

// A Condition is a compiled expression that is true or false of a call. It is safe for concurrent use.
type Condition struct {
	// Text is the expression as it was written.
	Text string
	// Fields are those that it reads.
	Fields []*row.Field
	// Tools are the texts that it compares the field tool with.
	Tools []string

	program   cel.Program
	isMetered bool
	// mayBeEmpty has the fields that it tests for the empty value.
	mayBeEmpty []*row.Field
	// sources are the context sources that it reads: those that it names, or else all.
	sources []string
}

// NeedsDetail reports whether it reads arguments, fields or context, which records keep only on demand.
// A nil condition reads nothing.
func (c *Condition) NeedsDetail() bool {
	return c != nil && slices.ContainsFunc(c.Fields, func(f *row.Field) bool { return f.JSON != nil })
}

// ReadsContext reports whether it reads the field context.
func (c *Condition) ReadsContext() bool {
	return slices.ContainsFunc(c.Fields, func(f *row.Field) bool { return f.Kind == row.Context })
}

// Compile checks a condition. An error's further lines show where the mistake is.
func (c *Compiler) Compile(text string) (*Condition, error) {
	return c.compile(text, "true or false", cel.BoolType)
}

// CompileNumber is Compile for an expression that gives a number.
func (c *Compiler) CompileNumber(text string) (*Condition, error) {
	return c.compile(text, "a number", cel.IntType, cel.UintType, cel.DoubleType)
}

func (c *Compiler) compile(text, wanted string, results ...*cel.Type) (*Condition, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the expression is empty")
	}
	parsed, issues := c.env.Parse(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, pointAt(text, first.Location, first.Message)
	}
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, pointAt(text, first.Location, c.explain(parsed, first))
	}
	result := checked.OutputType()
	if !slices.ContainsFunc(results, func(t *cel.Type) bool { return result.IsExactType(t) }) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("%q is of the type %s, and not %s", text, cel.FormatCELType(result), wanted)
	}
	uses := c.survey(text, checked)
	if uses.mistake != "" {
		return nil, pointAt(text, checked.NativeRep().SourceInfo().GetStartLocation(uses.mistakeAt), uses.mistake)
	}
	condition := uses.Condition
	if len(condition.sources) == 0 {
		condition.sources = c.names.Sources
	}
	return condition, c.plan(condition, checked)
}

// plan gives a condition its program.
func (c *Compiler) plan(condition *Condition, checked *cel.Ast) error {
	estimate, err := c.env.EstimateCost(checked, sizeEstimator{})
	if err != nil {
		return err
	}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize), strictComparisons(checked), c.boundedSteps()}
	condition.isMetered = estimate.Max > MaxCost
	if condition.isMetered {
		options = append(options, cel.CostLimit(MaxCost))
	}
	condition.program, err = c.env.Program(checked, options...)
	return err
}

// A sizeEstimator takes every value that comes from a call to have up to assumedSize elements.
type sizeEstimator struct{}

func (sizeEstimator) EstimateSize(node cost.AstNode) *cost.SizeEstimate {
	if len(node.Path()) == 0 {
		return nil
	}
	return &cost.SizeEstimate{Max: assumedSize}
}

func (sizeEstimator) EstimateCallCost(_, _ string, _ *cost.AstNode, _ []cost.AstNode) *cost.CallEstimate {
	return nil
}

// pointAt returns a message, with the line of the text that it is about and a caret below it.
func pointAt(text string, at common.Location, message string) error {
	const around = 50
	lines := strings.Split(text, "\n")
	if at.Line() < 1 || at.Line() > len(lines) {
		return errors.New(message)
	}
	line := []rune(strings.ReplaceAll(lines[at.Line()-1], "\t", " "))
	column := min(max(at.Column(), 0), len(line))
	from := max(column-around, 0)
	to := min(column+around, len(line))
	return fmt.Errorf("%s\n  %s\n  %s^", message, string(line[from:to]), strings.Repeat(" ", column-from))
}
