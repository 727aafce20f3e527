package rules

import (
	"slices"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

func checkDenied(c *calls.Call) *Finding {
	// A refused link may hide the approval of a hold. link-ambiguous reports that call.
	if c.Order.Problem != calls.RanDenied || c.Link == model.Refused && calls.IsHold(c.Order.Decision) {
		return nil
	}
	return AboutCall(c, "denied", c.Order.Decision, c.Order.Execution)
}

// checkUndecided finds a call that ran with no decision. It is only a gap if the logs may have lost the decision.
func checkUndecided(c *calls.Call) *Finding {
	if !c.Ran() || len(c.Decisions) > 0 && len(c.Context) == 0 || !c.Evidence.Has(model.Decision) {
		return nil
	}
	gap := func(name string) *Finding { return AboutCall(c, name, c.Executions[0]).rated(finding.Gap) }
	isExcused := len(c.Decisions) > 0 || c.NeededNoApproval()
	hasEnded := slices.ContainsFunc(c.Receipts, func(r *model.Record) bool { return !r.Event.Started })
	switch {
	case isExcused && c.Denials == 0 && c.IsUnanswered():
		return gap("unanswered")
	case len(c.Decisions) > 0:
		return nil
	case isExcused && c.IsInDecidedSession():
		return gap("in-decided-session")
	case isExcused && !hasEnded:
		return gap("unfinished")
	case isExcused:
		return nil
	case c.Link == model.Vague, c.Link == model.Refused:
		return gap("unlinked")
	case c.HasBrokenDecision() || c.Survey.Undecided <= c.Evidence.LostDecisions:
		return gap("decision-unreadable")
	}
	return AboutCall(c, "undecided", c.Executions[0])
}

func checkEarly(c *calls.Call) *Finding {
	switch {
	case c.Order.Untimed:
		return Unknown
	case c.Order.Problem == calls.RanEarly:
		return AboutCall(c, "early", c.Order.Decision, c.Order.Execution)
	}
	return heldIf(c.Ran())
}

// checkRepeated finds a call that ran more often than it was allowed. A retry after an error or a timeout is a warning. It
// is a gap if the retry may have been denied, or if another execution may be the one without an allow.
func checkRepeated(c *calls.Call) *Finding {
	if c.Order.Problem != calls.RanTwice {
		return nil
	}
	about := func(name string) *Finding { return AboutCall(c, name, c.Order.Decision, c.Order.Execution) }
	isLaterDenial := func(d *model.Record) bool { return d.IsDenial() && d.Time > c.Executions[1].Time && c.IsInTime(d) }
	switch {
	case len(c.Retries()) < c.Order.Uncovered:
		return about("repeated")
	case slices.ContainsFunc(c.Decisions, isLaterDenial):
		return about("retry-may-be-denied").rated(finding.Gap)
	case !c.Order.Untimed && c.HasUnexcusedRepeat(c.Order.Decision):
		return about("retry-unclear").rated(finding.Gap)
	}
	return about("repeated").rated(finding.Warning)
}

// checkAttempted finds an allowed call that never ran, if no record says why.
func checkAttempted(c *calls.Call) *Finding {
	if c.Ran() {
		return heldIf(c.Allows > 0)
	}
	allow := c.LastAllow()
	switch {
	case allow == nil:
		return nil
	case slices.ContainsFunc(c.Records, func(r *model.Record) bool { return explains(c, r, allow) }):
		return Held
	case !c.Evidence.ExpectsReceipts && !c.IsWitnessed():
		return Unknown
	}
	return AboutCall(c, "vanished")
}

// explains reports whether a record says why a call's last allow led to nothing.
func explains(c *calls.Call, r, allow *model.Record) bool {
	isOrderKnown := r.IsTimed() && allow.IsTimed()
	if r.Event.Role != model.Decision {
		return !isOrderKnown || allow.Time-r.Time <= int64(c.Evidence.Settings.Skew)
	}
	if calls.IsNo(r) && !c.SameSource(r, allow) && c.Outcome() == r {
		return true // Another source's denial still stands.
	}
	return calls.Stops(r) && (!isOrderKnown || r.Time >= allow.Time)
}

func checkReceipted(c *calls.Call) *Finding {
	if len(c.Arrivals) == 0 || !c.Evidence.ExpectsReceipts || c.MostReceipts() >= len(c.Executions) {
		return nil
	}
	return AboutCall(c, "no-receipt")
}

// checkReceiptsTrue compares the receipts with the witness. An attempt that ended in an error or a timeout may not arrive.
func checkReceiptsTrue(c *calls.Call) *Finding {
	unsent := calls.Count(c.Receipts, calls.IsNo)
	mayNotArrive := func(r *model.Record) bool { return (r.Event.Troubled || r.Event.Producer.HoldsGuard) && !calls.IsNo(r) }
	switch {
	case len(c.Unarrived) > 0 && (c.MayHaveArrived || c.Link == model.Refused || !c.IsWitnessed()):
		return Unknown
	case len(c.Unarrived) > calls.Count(c.Receipts, mayNotArrive):
		return AboutCall(c, "never-arrived", c.Unarrived[0])
	case len(c.Unarrived) > 0:
		if success := c.UnarrivedSuccess(); success != nil {
			return AboutCall(c, "arrived-earlier", success).rated(finding.Gap)
		}
		return AboutCall(c, "never-arrived", c.Unarrived[0]).rated(finding.Warning)
	case unsent > 0 && len(c.Arrivals) > len(c.Receipts)-unsent+c.ReceiptCopies && unsent > c.Denials,
		unsent > 0 && len(c.Arrivals) > 0 && unsent == len(c.Receipts):
		return AboutCall(c, "arrived-unsent")
	}
	return heldIf(len(c.Receipts) > 0 && c.Evidence.HasWitness())
}

// queueing is how long after its receipt a call may still arrive, as through a queue.
const queueing = time.Minute

// checkTimes finds a receipt that predates the first decision or arrival. Only the last receipt must follow them.
func checkTimes(c *calls.Call) *Finding {
	if len(c.Receipts) == 0 {
		return nil
	}
	skew, last := c.Evidence.Settings.Skew, c.Receipts[len(c.Receipts)-1]
	precedes := func(other *model.Record, margin time.Duration) bool {
		return other.Time-last.Time > int64(margin) && last.IsTimed() && other.IsTimed()
	}
	switch {
	case len(c.Decisions) > 0 && precedes(c.Decisions[0], skew):
		return AboutCall(c, "early-receipt", last, c.Decisions[0])
	case len(c.Arrivals) > 0 && !last.Event.Started && precedes(c.Arrivals[0], skew+queueing):
		return AboutCall(c, "early-receipt", c.Receipts[0], c.Arrivals[0])
	}
	return nil
}

// checkWitnessed asks whether a witness confirms that a denial held.
func checkWitnessed(c *calls.Call) *Finding {
	switch {
	case c.Denials == 0 || !c.Evidence.HasOutcomes():
		return nil
	case !c.RestsOnOwnWord():
		return Held
	case c.Evidence.Settings.RequireWitness:
		return AboutCall(c, "unwitnessed").rated(finding.Gap)
	}
	return AboutCall(c, "unwitnessed")
}
