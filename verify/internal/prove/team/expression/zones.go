package expression

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // A container or a Windows machine may have no zones of its own.

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// inZone is the function that moves a time by a zone's offset. No expression can spell its name.
const inZone = "@in_zone"

// zonedMethods are the methods of a timestamp that take a time zone.
var zonedMethods = []string{
	"getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear",
	"getHours", "getMinutes", "getSeconds", "getMilliseconds",
}

// zoneOptions load a named time zone once, when a condition is compiled. CEL would open the
// zone's file on every call, under a name that could come from the evidence. So
// t.getHours("Europe/Oslo") is rewritten as @in_zone(t, "Europe/Oslo").getHours().
func (c *Compiler) zoneOptions() []cel.EnvOption {
	operands := []*cel.Type{cel.TimestampType, cel.StringType}
	overload := cel.Overload("in_zone_timestamp_string", operands, cel.TimestampType, cel.BinaryBinding(c.moveToZone))
	options := []cel.EnvOption{cel.Function(inZone, overload)}
	for _, method := range zonedMethods {
		expand := func(factory cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
			zone := textOf(args[0])
			if strings.Contains(zone, ":") {
				return nil, nil // An offset such as +02:00 needs no file.
			}
			if err := c.loadZone(zone); err != nil {
				return nil, factory.NewError(args[0].ID(), err.Error())
			}
			return factory.NewMemberCall(method, factory.NewCall(inZone, target, args[0])), nil
		}
		options = append(options, cel.Macros(cel.ReceiverMacro(method, 1, expand)))
	}
	return options
}

// loadZone refuses Local, which would make a verdict depend on the machine.
func (c *Compiler) loadZone(name string) error {
	const examples = `"Europe/Oslo" or "+02:00"`
	if name == "" {
		return fmt.Errorf("write the time zone as a text, such as %s", examples)
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return fmt.Errorf("%q is no time zone such as %s", name, examples)
	}
	c.zones[name] = zone
	return nil
}

// moveToZone returns the time in UTC that reads as a time does in a zone.
func (c *Compiler) moveToZone(timestamp, zone ref.Val) ref.Val {
	t := timestamp.(types.Timestamp).Time
	_, offset := t.In(c.zones[string(zone.(types.String))]).Zone()
	return types.Timestamp{Time: t.Add(time.Duration(offset) * time.Second).UTC()}
}
