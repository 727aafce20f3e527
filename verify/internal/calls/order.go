package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// A Problem is what is wrong with the order of a call's decisions and executions.
type Problem int

// The problems, from the mildest.
const (
	InOrder   Problem = iota
	RanTwice          // It ran more often than it had been allowed.
	RanEarly          // It ran before its first allow.
	Unclear           // It may have run while it was denied.
	RanDenied         // It ran while it was denied or held.
)

// An Order is a call's worst problem, with the records that show it.
type Order struct {
	Problem             Problem
	Execution, Decision *model.Record
	// Ambiguity says why the order cannot be told.
	Ambiguity string
	// Untimed says that a record has no exact time, so that only the counts could be compared.
	Untimed bool
	// Uncovered counts the executions that had no allow of their own.
	Uncovered int
}

// maxTied is how many decisions of one instant are compared with each other.
const maxTied = 64

// findOrder holds the executions against the decisions. One source's allows must
// cover them all, and no source's denial or hold may stand against any.
func (c *Call) findOrder() Order {
	switch {
	case !c.Ran() || c.Allows+c.Denials == 0:
		return Order{}
	case c.Allows == 0:
		first := c.Decisions[slices.IndexFunc(c.Decisions, Stops)]
		return Order{Problem: RanDenied, Execution: c.Executions[0], Decision: first}
	}
	var covered, stopped Order
	isFirst := true
	for rest := c.bySource(&c.sorted, c.Decisions); len(rest) > 0; {
		var own []*model.Record
		own, rest = c.cutSource(rest)
		c.assignAllows(own)
		if len(c.allows) > 0 {
			order := c.checkCover()
			if isFirst || isMilder(order, covered) {
				covered, isFirst = order, false
			}
		}
		if c.Denials > 0 {
			stopped = worse(stopped, c.checkDenials(own))
		}
	}
	if c.Denials > 0 {
		covered = worse(covered, worse(stopped, c.checkHolds()))
	}
	return covered
}

func isMilder(a, b Order) bool {
	if a.Problem != b.Problem {
		return a.Problem < b.Problem
	}
	return a.Uncovered < b.Uncovered || a.Uncovered == b.Uncovered && b.Untimed && !a.Untimed
}

// worse returns the first order, unless the second has a graver problem.
func worse(a, b Order) Order {
	if b.Problem > a.Problem {
		return b
	}
	return a
}

// assignAllows gives each execution an allow of one source, or nil. From the last
// execution back, each takes the latest free allow that could cover it. If that
// leaves one without, so would any other assignment.
func (c *Call) assignAllows(own []*model.Record) {
	c.allows, c.assigned = c.allows[:0], c.assigned[:0]
	for _, d := range own {
		if Covers(d) {
			c.allows = append(c.allows, d)
		}
	}
	c.isUntimed = slices.ContainsFunc(own, isUntimed) || slices.ContainsFunc(c.Executions, isUntimed)
	free := len(c.allows)
	for _, e := range slices.Backward(c.Executions) {
		for !c.isUntimed && free > 0 && c.isTooLate(c.allows[free-1], e) {
			free--
		}
		var allow *model.Record
		if free > 0 {
			free--
			allow = c.allows[free]
		}
		c.assigned = append(c.assigned, allow)
	}
	slices.Reverse(c.assigned)
}

// isTooLate reports whether a decision follows an execution by more than the clocks may differ.
func (c *Call) isTooLate(decision, execution *model.Record) bool {
	return decision.Time-execution.Time > int64(c.Evidence.Settings.Skew)
}

// checkCover says whether the allows just assigned were enough, and in time.
func (c *Call) checkCover() Order {
	order := Order{Untimed: c.isUntimed}
	order.Uncovered = Count(c.assigned, func(allow *model.Record) bool { return allow == nil })
	first, last := c.Executions[0], c.Executions[len(c.Executions)-1]
	switch {
	case order.Uncovered == 0:
	case !c.isUntimed && c.isTooLate(c.allows[0], first):
		order.Problem, order.Execution, order.Decision = RanEarly, first, c.allows[0]
	default:
		order.Problem, order.Execution, order.Decision = RanTwice, last, c.allows[0]
	}
	return order
}

// checkDenials holds the executions against one source, whose allows have just
// been assigned. Its denial stands until that same source allows.
func (c *Call) checkDenials(own []*model.Record) (worst Order) {
	first := slices.IndexFunc(own, IsNo)
	if first < 0 {
		return Order{}
	}
	denied := Order{Problem: RanDenied, Execution: c.Executions[0], Decision: own[first]}
	switch {
	case c.isUntimed && slices.ContainsFunc(own, IsYes):
		return denied.unclear("it was both allowed and denied, and a record has no exact time")
	case c.isUntimed:
		return denied
	case len(c.allows) == 0 && !c.isTooLate(own[first], c.Executions[len(c.Executions)-1]):
		// This source never let the call pass, and its clock may be a little ahead.
		denied.Execution = c.Executions[slices.IndexFunc(c.Executions, func(e *model.Record) bool {
			return !c.isTooLate(own[first], e)
		})]
		return denied
	}
	governing, next := -1, 0
	for i, e := range c.Executions {
		for ; next < len(own) && own[next].Time <= e.Time; next++ {
			if IsYes(own[next]) || IsNo(own[next]) {
				governing = next
			}
		}
		if governing >= 0 {
			worst = worse(worst, checkExecution(e, c.assigned[i], own[:governing+1]))
		}
	}
	return worst
}

// checkExecution looks at one execution, the allow that it took, and its
// source's decisions up to the one that governs it.
func checkExecution(e, allow *model.Record, decisions []*model.Record) Order {
	governing := decisions[len(decisions)-1]
	denied := Order{Problem: RanDenied, Execution: e, Decision: governing}
	for _, rival := range slices.Backward(decisions[max(0, len(decisions)-maxTied):]) {
		if rival.Time != governing.Time {
			break
		}
		disagrees := IsYes(rival) && IsNo(governing) || IsNo(rival) && IsYes(governing)
		if disagrees && (rival.Place.File != governing.Place.File || rival.Event.Producer.LooseTool) {
			return denied.unclear("an allow and a denial bear the same time, and nothing says which came first")
		}
	}
	switch {
	case IsYes(governing):
		return Order{}
	case allow != nil && IsYes(allow) && allow.Time > e.Time:
		return denied.unclear("it ran after a denial, and an allow follows within the clock skew")
	}
	return denied
}

func (o Order) unclear(why string) Order {
	o.Problem, o.Ambiguity = Unclear, why
	return o
}
