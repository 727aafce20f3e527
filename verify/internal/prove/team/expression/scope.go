package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A Scope evaluates conditions on the calls that one goroutine visits. It is their
// activation: it makes a field's value when a condition first reads it.
type Scope struct {
	// RefusesMissing makes it an error to read a field that is not on record, unless the
	// condition tests whether it is empty.
	RefusesMissing bool

	sources map[string]row.Source
	indexes map[string]int
	frame   interpreter.ExecutionFrame

	row *row.Row
	// values has an element for each of row.All, which is nil until it is read.
	values []ref.Val
	// members has those of every object among the values.
	members []jsonscan.Member

	// These tell of the latest evaluation.
	condition   *Condition
	readContext bool
	miss        miss
}

// A miss is a key that was looked for in an object, and is not there.
type miss struct {
	key    string
	object []byte
}

// NewScope returns a scope for evidence that has these sources of context.
func NewScope(sources map[string]row.Source) *Scope {
	s := &Scope{sources: sources, indexes: map[string]int{}, values: make([]ref.Val, len(row.All))}
	for i, field := range row.All {
		s.indexes[field.Name] = i
	}
	s.frame.SetScope(s)
	return s
}

// Load makes a row the one that conditions are evaluated on.
func (s *Scope) Load(r *row.Row) {
	s.row = r
	clear(s.values)
	s.members = s.members[:0]
}

// SetTurn moves the row to another of its call's executions.
func (s *Scope) SetTurn(turn int) {
	if turn != s.row.Turn {
		s.row.Turn = turn
		s.Load(s.row)
	}
}

// Evaluate says whether a condition is true of the row. The text of an error must be
// taken before the next evaluation.
func (s *Scope) Evaluate(c *Condition) (bool, error) {
	value, err := s.evaluate(c)
	result, ok := value.(types.Bool)
	if err == nil && !ok {
		err = fmt.Errorf("its value is of the type %s, and not true or false", value.Type().TypeName())
	}
	return bool(result), err
}

// EvaluateNumber is Evaluate for an expression that gives a number.
func (s *Scope) EvaluateNumber(c *Condition) (float64, error) {
	value, err := s.evaluate(c)
	if err != nil {
		return 0, err
	}
	number, ok := value.ConvertToType(types.DoubleType).(types.Double)
	if !ok || value.Type() == types.StringType {
		return 0, fmt.Errorf("its value is %s, and not a number; double() reads a number in a text", typeName(value))
	}
	return float64(number), nil
}

func (s *Scope) evaluate(c *Condition) (ref.Val, error) {
	s.condition = c
	s.readContext = false
	s.miss = miss{}
	// A frame keeps the cost that it has counted, so a metered program must make its own.
	var activation cel.Activation = &s.frame
	if c.isMetered {
		activation = s
	}
	value, _, err := c.program.Eval(activation)
	if err != nil {
		return nil, failure{cause: err, scope: s}
	}
	return value, nil
}

// EvaluateAny says whether a condition is true of any of the call's executions, and leaves the row at that one.
func (s *Scope) EvaluateAny(c *Condition) (bool, error) {
	if s.row.Turns() == 1 {
		return s.Evaluate(c)
	}
	failed := 0
	for turn := range s.row.Turns() {
		s.SetTurn(turn)
		isTrue, err := s.Evaluate(c)
		if isTrue {
			return true, nil
		}
		if err != nil {
			failed = turn
		}
	}
	s.SetTurn(failed)
	return s.Evaluate(c)
}

// Loss says why the context that the latest evaluation read may lack a record, or is "".
func (s *Scope) Loss() string {
	for _, name := range s.condition.sources {
		if s.readContext && s.sources[name].Loss != "" {
			return s.sources[name].Loss
		}
	}
	return ""
}

// Parent implements cel.Activation.
func (s *Scope) Parent() cel.Activation { return nil }

// ResolveName implements cel.Activation.
func (s *Scope) ResolveName(name string) (any, bool) {
	i, ok := s.indexes[name]
	if !ok {
		return nil, false
	}
	field := &row.All[i]
	if field.Kind == row.Context {
		s.readContext = true
		absence := s.absence()
		if absence != "" {
			return types.NewErrFromString(absence), true
		}
	}
	if s.RefusesMissing && field.IsMissing(s.row) && !slices.Contains(s.condition.mayBeEmpty, field) {
		return types.NewErr("no record names its %s", field.Name), true
	}
	if s.values[i] == nil {
		s.values[i] = s.valueOf(field)
	}
	return s.values[i], true
}

// absence says why the context that the condition reads is not known, as opposed to empty.
func (s *Scope) absence() string {
	if len(s.condition.sources) == 0 {
		return "the configuration has no source with the role context"
	}
	for _, name := range s.condition.sources {
		source, isConfigured := s.sources[name]
		if !isConfigured {
			return "the configuration has no context source " + name
		}
		if source.Absence != "" {
			return source.Absence
		}
	}
	return ""
}

func (s *Scope) valueOf(field *row.Field) ref.Val {
	switch field.Kind {
	case row.Text:
		return types.String(field.Text(s.row))
	case row.List:
		return types.NewStringList(types.DefaultTypeAdapter, field.List(s.row))
	case row.Time:
		return timestamp(s.row.Time())
	case row.Ran:
		return types.Bool(s.row.Ran())
	case row.Context:
		return s.context()
	}
	if row.IsAbridged(s.row.Call.Records) {
		return tooLarge()
	}
	return s.fromJSON(field.JSON(s.row))
}

func (s *Scope) context() ref.Val {
	if row.IsAbridged(s.row.Call.Context) {
		return tooLarge()
	}
	var list []ref.Val
	for _, r := range s.row.Call.Context {
		list = append(list, types.NewMap(types.DefaultTypeAdapter, map[string]ref.Val{
			"source": types.String(r.Event.Source),
			"time":   timestamp(r.Time),
			"fields": s.fromJSON(row.FieldsOf(r)),
		}))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, list)
}

func timestamp(ns int64) ref.Val {
	if ns == 0 {
		return types.NewErr("the time is not on record")
	}
	return types.Timestamp{Time: time.Unix(0, ns).UTC()}
}

func tooLarge() ref.Val {
	return types.NewErr("a record has more than %d KiB of arguments or other keys", record.MaxFields>>10)
}

// A failure says why a condition could not be evaluated. It finds its words only when it
// is asked, since a query may meet a million.
type failure struct {
	cause error
	scope *Scope
}

func (f failure) Error() string {
	if _, ok := errors.AsType[interpreter.EvalCancelledError](f.cause); ok {
		return fmt.Sprintf("it costs more than the limit of %d", MaxCost)
	}
	s := f.scope
	text := f.cause.Error()
	if s.miss.object != nil && strings.HasSuffix(text, " "+s.miss.key) {
		return text + row.KeyHint(s.miss.key, s.miss.object)
	}
	if s.values[s.indexes["arguments"]] == types.NullValue {
		return text + "; no record has the call's arguments in clear"
	}
	return text
}
