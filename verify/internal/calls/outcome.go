package calls

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// Outcome returns the decision that governed the call's execution, or else its
// last. A denial that its source never lifted outranks another source's later
// allow. It is nil if the call has no decision.
func (c *Call) Outcome() *model.Record {
	switch {
	case len(c.Decisions) == 0:
		return nil
	case len(c.Decisions) == 1:
		return c.Decisions[0]
	case c.Order.Problem >= Unclear:
		return c.Order.Decision
	case c.Ran() && c.Allows > 0:
		return c.governingAllow()
	}
	return cmp.Or(c.standingDenial(), lastOf(c.Decisions, isAnswer), c.Decisions[len(c.Decisions)-1])
}

// RestsOnOwnWord reports whether only the system says that a denial of the call held.
func (c *Call) RestsOnOwnWord() bool {
	return c.Denials > 0 && c.Order.Problem < Unclear && !c.IsWitnessed()
}

// governingAllow returns the latest allow up to the last execution, or else the first.
func (c *Call) governingAllow() *model.Record {
	ran := c.Executions[len(c.Executions)-1].Time
	allow := lastOf(c.Decisions, func(d *model.Record) bool { return IsYes(d) && d.Time <= ran })
	if allow != nil {
		return allow
	}
	first := slices.IndexFunc(c.Decisions, IsYes)
	if first >= 0 {
		return c.Decisions[first]
	}
	return lastOf(c.Decisions, Covers)
}

// standingDenial returns a denial that its source never lifted, or nil.
func (c *Call) standingDenial() *model.Record {
	for rest := c.bySource(&c.sorted, c.Decisions); len(rest) > 0; {
		var own []*model.Record
		own, rest = c.cutSource(rest)
		last := lastOf(own, func(d *model.Record) bool { return IsYes(d) || IsNo(d) })
		if last != nil && IsNo(last) {
			return last
		}
	}
	return nil
}

// isAnswer reports whether a decision allows, denies or holds.
func isAnswer(d *model.Record) bool { return IsYes(d) || Stops(d) }

func lastOf(records []*model.Record, test func(*model.Record) bool) *model.Record {
	for _, r := range slices.Backward(records) {
		if test(r) {
			return r
		}
	}
	return nil
}
