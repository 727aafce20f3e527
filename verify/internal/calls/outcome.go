package calls

import (
	"cmp"

	"github.com/govverify/govverify/verify/internal/model"
)

// Outcome returns the decision that governed the call's execution, or else the call's last decision, or nil. If the call
// never ran, a denial that its source never lifted outranks another source's later allow.
func (c *Call) Outcome() *model.Record {
	switch {
	case len(c.Decisions) == 0:
		return nil
	case len(c.Decisions) == 1:
		return c.Decisions[0]
	case c.Order.Problem >= Unclear:
		return c.Order.Decision
	case c.Ran() && c.Allows > 0:
		ran := c.Executions[len(c.Executions)-1].Time
		governing := lastOf(c.Decisions, func(d *model.Record) bool { return IsYes(d) && d.Time <= ran })
		return cmp.Or(governing, firstOf(c.Decisions, IsYes), lastOf(c.Decisions, isAllow))
	}
	answer := lastOf(c.Decisions, func(d *model.Record) bool { return IsYes(d) || Stops(d) })
	return cmp.Or(c.unliftedDenial(), answer, c.Decisions[len(c.Decisions)-1])
}

// unliftedDenial returns a denial that is its source's last answer, or nil.
func (c *Call) unliftedDenial() *model.Record {
	for own := range c.bySource(c.Decisions) {
		last := lastOf(own, func(d *model.Record) bool { return IsYes(d) || IsNo(d) })
		if last != nil && IsNo(last) {
			return last
		}
	}
	return nil
}

// LastAllow returns the last allow that should have led to an execution, or nil. It skips a LooseTool producer's allow if
// any call of the same request ran.
func (c *Call) LastAllow() *model.Record {
	return lastOf(c.Decisions, func(d *model.Record) bool { return IsYes(d) && (!d.Event.Producer.LooseTool || !c.RequestRan) })
}
