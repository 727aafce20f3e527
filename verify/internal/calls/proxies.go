package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// unclearArrival is the ambiguity of a call that must not run, and may have.
const unclearArrival = "it was not allowed, and a proxy's log leaves open whether it was sent on"

// findArrivals reads what the witnesses say. An outer proxy that passed the call on is not heard
// where the next one has logged each attempt, since that one may have refused it.
func (c *Call) findArrivals() {
	c.Arrivals, c.MayHaveArrived = c.Arrivals[:0], false
	isOverheard := slices.ContainsFunc(c.Records, isOuterHop) && c.hasInnerHops()
	for _, r := range c.Records {
		switch {
		case r.Event.Role != model.Arrival || isOverheard && isOuterHop(r):
		case IsYes(r):
			c.Arrivals = append(c.Arrivals, r)
		case !IsNo(r) && !r.Event.Doubted:
			c.MayHaveArrived = true
		}
	}
}

func isOuterHop(r *model.Record) bool { return r.Event.Producer.OuterHop }

// hasInnerHops reports whether the outer proxy's product has logged as many attempts further in.
func (c *Call) hasInnerHops() bool {
	product := c.Records[slices.IndexFunc(c.Records, isOuterHop)].Event.Producer.Name
	isInnerHop := func(r *model.Record) bool {
		return r.Event.Role == model.Arrival && r.Event.Producer.Name == product && !isOuterHop(r)
	}
	return Count(c.Records, isInnerHop) >= Count(c.Records, isOuterHop)
}

// mayHaveBypassed reports whether only an unclear arrival stands between the call and a bypass.
func (c *Call) mayHaveBypassed() bool {
	if !c.MayHaveArrived || c.Ran() {
		return false
	}
	return c.Allows == 0 || c.standingDenial() != nil
}
