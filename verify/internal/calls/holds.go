package calls

import (
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// checkHolds looks for an execution that ran under a hold. Any source lifts a hold with a later allow for the tool and the
// arguments that ran.
func (c *Call) checkHolds() (worst Order) {
	holds := filter(c.Decisions, awaitsApproval)
	if len(holds) == 0 {
		return Order{}
	}
	last, lastHold := c.Executions[len(c.Executions)-1], holds[len(holds)-1]
	approvals := filter(c.Decisions, func(d *model.Record) bool { return IsYes(d) && !c.isAboutOtherCall(d, last) })
	isOrderUnknown := slices.ContainsFunc(slices.Concat(holds, approvals, c.Executions), isUntimed)
	switch {
	case len(approvals) == 0 && (isOrderUnknown || !c.IsTooLate(holds[0], last)):
		return Order{Problem: RanDenied, Execution: last, Decision: holds[0]}
	case isOrderUnknown && slices.ContainsFunc(approvals, func(d *model.Record) bool { return mayFollow(d, lastHold) }):
		return Order{}
	case isOrderUnknown:
		return Order{Execution: last, Decision: lastHold}.unclear("it was allowed and then held, and a record has no exact time")
	}
	for _, e := range c.Executions {
		before := sort.Search(len(holds), func(i int) bool { return holds[i].Time > e.Time })
		if before == 0 {
			continue
		}
		held := Order{Problem: RanDenied, Execution: e, Decision: holds[before-1]}
		next := sort.Search(len(approvals), func(i int) bool { return approvals[i].Time >= held.Decision.Time })
		for next < len(approvals) && !mayFollow(approvals[next], held.Decision) {
			next++
		}
		switch {
		case next == len(approvals) || c.IsTooLate(approvals[next], e):
			worst = worse(worst, held)
		case approvals[next].Time > e.Time:
			worst = worse(worst, held.unclear("it ran while it was held, and an approval follows within the clock skew"))
		}
	}
	return worst
}

// doubtHolds returns Unclear if the logged times clear a call that was held, and yet its hold may have been bypassed.
func (c *Call) doubtHolds() Order {
	hold := lastOf(c.Decisions, awaitsApproval)
	if hold == nil {
		return Order{}
	}
	last := c.Executions[len(c.Executions)-1]
	order := Order{Execution: last, Decision: hold}
	// If the hold's own source has allowed the call before, the hold is that of a later attempt.
	answers := func(d *model.Record) bool { return IsYes(d) && (c.SameSource(d, hold) || mayFollow(d, hold)) }
	attempts := Count(c.Decisions, func(d *model.Record) bool { return c.SameSource(d, hold) && (IsHold(d) || d.IsAllow()) })
	switch {
	case !c.IsTooLate(hold, last) && !slices.ContainsFunc(c.Decisions, answers):
		return order.unclear("a hold follows it within the clock skew, and was never lifted")
	case len(c.Executions)-len(c.Retries()) > attempts:
		return order.unclear("it ran more often than the source that held it was asked, so an approval may have been used twice")
	}
	return Order{}
}

// awaitsApproval reports whether a decision is a hold, other than a hook's question to the user.
func awaitsApproval(d *model.Record) bool { return IsHold(d) && !isQuestion(d) }

// isAboutOtherCall reports whether a decision names another tool or other arguments than an execution has.
func (c *Call) isAboutOtherCall(d, e *model.Record) bool {
	areToolsNamed := !d.Event.Producer.LooseTool && !e.Event.Producer.LooseTool
	areComparable := !c.hasUncertainHash(d) && !c.hasUncertainHash(e)
	return areToolsNamed && Differ(d.Event.Tool, e.Event.Tool) || areComparable && c.comparer.Compare(d, e) == model.No
}

// mayFollow reports whether one record may have been written after another. The lines of a plain file are in order.
func mayFollow(r, other *model.Record) bool {
	isInOneFile := r.Place.File == other.Place.File && !r.IsShipped
	if r.Time == other.Time && isInOneFile {
		return r.Place.Compare(other.Place) > 0
	}
	return r.Time >= other.Time || !r.IsTimed() || !other.IsTimed()
}
