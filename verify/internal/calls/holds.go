package calls

import (
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// IsHold reports whether a decision makes the call wait for an approval.
func IsHold(r *model.Record) bool { return r.Event.Effect == model.Hold }

// checkHolds says whether the call ran while it was held. A hold stands until any
// source allows the call, and an allow from before the hold is no approval.
func (c *Call) checkHolds() (worst Order) {
	if !slices.ContainsFunc(c.Decisions, IsHold) {
		return Order{}
	}
	holds, approvals := filter(c.Decisions, IsHold), filter(c.Decisions, IsYes)
	isOrderUnknown := slices.ContainsFunc(holds, isUntimed) || slices.ContainsFunc(approvals, isUntimed) ||
		slices.ContainsFunc(c.Executions, isUntimed)
	last := c.Executions[len(c.Executions)-1]
	switch {
	case len(approvals) == 0 && (isOrderUnknown || !c.isTooLate(holds[0], last)):
		return Order{Problem: RanDenied, Execution: last, Decision: holds[0]}
	case isOrderUnknown:
		return Order{}
	}
	for _, e := range c.Executions {
		before := sort.Search(len(holds), func(i int) bool { return holds[i].Time > e.Time })
		if before > 0 {
			worst = worse(worst, c.checkApproval(e, holds[before-1], approvals))
		}
	}
	return worst
}

// checkApproval looks for an approval between a hold and the execution that follows it.
func (c *Call) checkApproval(e, hold *model.Record, approvals []*model.Record) Order {
	held := Order{Problem: RanDenied, Execution: e, Decision: hold}
	next := sort.Search(len(approvals), func(i int) bool { return approvals[i].Time >= hold.Time })
	switch {
	case next == len(approvals) || c.isTooLate(approvals[next], e):
		return held
	case approvals[next].Time > e.Time:
		return held.unclear("it ran while it was held, and an approval follows within the clock skew")
	}
	return Order{}
}

// filter returns a new list of the records that pass a test.
func filter(records []*model.Record, test func(*model.Record) bool) (passed []*model.Record) {
	for _, r := range records {
		if test(r) {
			passed = append(passed, r)
		}
	}
	return passed
}
