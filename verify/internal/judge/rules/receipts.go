package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// receiptRules ask whether the system's account of each call is whole, and true.
var receiptRules = []*Rule{
	{
		ID: "allowed-not-attempted", Severity: finding.Gap, Exclusive: true, Gate: FullRecords,
		Skip:      needsOutcomes,
		CheckCall: checkAttempted,
	},
	{
		ID: "receipt-missing", Severity: finding.Gap, Exclusive: true, Gate: FullRecords,
		Skip:      needs(model.Arrival, model.Receipt),
		CheckCall: checkReceipted,
	},
	{
		ID: "receipt-contradicted", Severity: finding.Error,
		Exclusive: true, Gate: FullRecords, Item: Reconciled,
		Skip:      needsWitnessAnd(model.Receipt),
		CheckCall: checkReceiptsTrue,
	},
	{
		ID: "times-disagree", Severity: finding.Warning, Exclusive: true,
		Skip:      needs(model.Decision, model.Receipt),
		CheckCall: checkTimes,
	},
}

func checkAttempted(c *calls.Call) *Finding {
	if c.Ran() {
		return heldIf(c.Allows > 0)
	}
	var allow *model.Record
	for _, d := range c.Decisions {
		// An allowed action needs no execution of its own if another call of the same request ran.
		isMereAction := d.Event.Producer.LooseTool && c.RequestRan
		if calls.IsYes(d) && !isMereAction {
			allow = d
		}
	}
	switch {
	case allow == nil:
		return nil
	case slices.ContainsFunc(c.Records, func(r *model.Record) bool { return explains(c, r, allow) }):
		return Held
	case !c.Evidence.ExpectsReceipts && !c.IsWitnessed():
		return Unknown
	}
	return AboutCall(c, Finding{
		Message:  fmt.Sprintf("%s was allowed for %s, and nothing shows what became of it", c.ToolName(), c.ActorName()),
		Expected: c.ToolName() + " reaches the tool, or a receipt says why not",
		Cause:    unarrivedCause(c, allow),
	})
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
	if len(c.Arrivals) == 0 || !c.Evidence.ExpectsReceipts {
		return nil
	}
	if c.MostReceipts() >= len(c.Executions) {
		return nil
	}
	return AboutCall(c, Finding{
		Message:  c.ToolName() + " reached the tool, and has no receipt",
		Expected: "the proxy writes a receipt for each call that it sends",
	})
}

func checkReceiptsTrue(c *calls.Call) *Finding {
	const expected = "the receipt and the fixture agree on whether the call ran"
	unsent := calls.Count(c.Receipts, calls.IsNo)
	switch {
	case len(c.Unarrived) > 0 && (c.MayHaveArrived || !c.IsWitnessed()):
		return Unknown
	case len(c.Unarrived) > 0:
		troubled := calls.Count(c.Receipts, func(r *model.Record) bool {
			return (r.Event.Troubled || r.Event.Producer.HoldsGuard) && !calls.IsNo(r)
		})
		message := "the receipt says that " + c.ToolName() + " was invoked, and nothing arrived"
		if len(c.Arrivals) > 0 {
			message = "the receipts say that " + c.ToolName() + " was invoked more often than it arrived"
		}
		f := Finding{Severity: warningIf(troubled >= len(c.Unarrived)), Expected: expected, Message: message}
		return AboutCall(c, f, c.Unarrived[0])
	case unsent > 0 && len(c.Arrivals) > len(c.Receipts)-unsent+c.ReceiptCopies && unsent > c.Denials,
		unsent > 0 && len(c.Arrivals) > 0 && unsent == len(c.Receipts):
		message := c.ToolName() + " arrived, and the receipt says that it was not invoked"
		return AboutCall(c, Finding{Expected: expected, Message: message})
	}
	return heldIf(len(c.Receipts) > 0 && c.Evidence.HasWitness())
}

// queueing is how long after its receipt a call may still arrive, as through a queue.
const queueing = time.Minute

func checkTimes(c *calls.Call) *Finding {
	if len(c.Receipts) == 0 {
		return nil
	}
	skew := c.Evidence.Settings.Skew
	first, last := c.Receipts[0], c.Receipts[len(c.Receipts)-1]
	// Only the last receipt is sure to follow a decision, since an attempt may be refused before any.
	if len(c.Decisions) > 0 && isAhead(last, c.Decisions[0], skew) {
		return timesFinding(c, last, c.Decisions[0])
	}
	if len(c.Arrivals) > 0 && !last.Event.Started && isAhead(last, c.Arrivals[0], skew+queueing) {
		return timesFinding(c, first, c.Arrivals[0])
	}
	return nil
}

// isAhead reports whether one record precedes another by more than a margin.
func isAhead(r, other *model.Record, margin time.Duration) bool {
	return other.Time-r.Time > int64(margin) && r.IsTimed() && other.IsTimed()
}

func timesFinding(c *calls.Call, receipt, later *model.Record) *Finding {
	lead, role := phrase.Duration(later.Time-receipt.Time), later.Event.Role.Noun()
	message := fmt.Sprintf("the receipt of %s comes %s before its %s", c.ToolName(), lead, role)
	return AboutCall(c, Finding{Message: message}, receipt, later)
}
