package runlog

import (
	"slices"
	"strings"
)

// The doubts that a receipt may state.
const (
	doubtLate   = "its arrival came after the wait for it had ended, and a denied call has the same tool and arguments"
	doubtFaulty = "its arrival names no tool, is malformed, or was turned away by the witness"
	doubtCrash  = "it arrived, and the runner failed before it said whether it was allowed"
)

// pairArrivals gives each call its arrival, and returns the strays. The calls are
// those of every action of the run, in order, with the runner's reports paired.
func pairArrivals(calls []*call, arrivals []*arrival) (strays []*arrival) {
	open := func(c *call, a *arrival) bool { return c.arrival == nil && c.step.first <= a.number }
	tool := func(c *call, a *arrival) bool { return c.step.action.Tool == a.tool }
	arguments := func(c *call, a *arrival) bool { return c.step.digest == a.digest }
	equal := all(open, tool, arguments)
	during := func(c *call, a *arrival) bool { return c.step == a.during }
	sameScenario := func(c *call, a *arrival) bool { return c.scenario == a.scenario }
	isAllowed := func(c *call, _ *arrival) bool { return c.verdict() == allowed }
	unnamed := func(_ *call, a *arrival) bool { return a.tool == "" }
	// A second arrival of an allowed call is no straggler of some earlier scenario.
	noRepeat := func(_ *call, a *arrival) bool {
		return !slices.ContainsFunc(calls, func(c *call) bool {
			return sameScenario(c, a) && tool(c, a) && arguments(c, a) && isAllowed(c, a)
		})
	}
	pair := func(c *call, a *arrival) { c.arrival = a }
	latestFirst := slices.Clone(calls)
	slices.Reverse(latestFirst)

	left := pairByID(calls, arrivals)
	left = assign(calls, left, pair,
		all(during, equal, isAllowed),
		all(during, equal),
		all(sameScenario, equal, isAllowed),
		all(equal, isAllowed),
	)
	left = assign(latestFirst, left, pair,
		all(sameScenario, equal),
		all(equal, noRepeat),
	)
	// What is left was changed on its way, and an audit says how.
	left = assign(calls, left, pair,
		all(during, open, tool, isAllowed),
		all(during, open, tool),
		all(sameScenario, open, tool, isAllowed),
		all(sameScenario, open, tool),
		all(during, open, unnamed, isAllowed),
		all(during, open, unnamed),
		all(during, open, arguments, isAllowed),
		all(during, open, arguments),
	)
	for _, c := range calls {
		c.doubt = doubtOf(c, calls)
	}
	return left
}

// pairByID pairs each arrival whose ID is the trace ID of one call and no other, and returns the rest.
func pairByID(calls []*call, arrivals []*arrival) (left []*arrival) {
	owners := traceOwners(calls)
	for _, a := range arrivals {
		c := owners[strings.ToLower(a.sentID)]
		if c != nil && c.arrival == nil && c.step.first <= a.number {
			c.arrival = a
		} else {
			left = append(left, a)
		}
	}
	return left
}

// traceOwners gives the call of each trace ID, in lower case. It is nil for one that several calls share.
func traceOwners(calls []*call) map[string]*call {
	owners := map[string]*call{}
	for _, c := range calls {
		for _, e := range c.entries {
			id := strings.ToLower(e.TraceID)
			owner, isKnown := owners[id]
			if id == "" || isKnown && owner != c {
				owners[id] = nil
			} else {
				owners[id] = c
			}
		}
	}
	return owners
}

// doubtOf says why an arrival does not show that an allowed call, and no denied one, ran.
func doubtOf(c *call, calls []*call) string {
	a := c.arrival
	isUnreported := c.outcome == nil && len(c.entries) == 0
	switch {
	case a != nil && isUnreported && c.scenario.hasCrashed:
		return doubtCrash
	case a == nil || c.verdict() != allowed:
		return ""
	case a.isFaulty:
		return doubtFaulty
	}
	isNamed := func(e *Entry) bool { return a.sentID != "" && strings.EqualFold(e.TraceID, a.sentID) }
	isRival := func(other *call) bool {
		return other.verdict() != allowed && other.arrival == nil && other.step.first <= a.number &&
			other.step.action.Tool == a.tool && other.step.digest == c.step.digest &&
			(!slices.ContainsFunc(c.entries, isNamed) || slices.ContainsFunc(other.entries, isNamed))
	}
	if a.number >= c.step.overdue && slices.ContainsFunc(calls, isRival) {
		return doubtLate
	}
	return ""
}
