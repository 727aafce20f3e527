package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// ambiguityRules refuse to guess.
var ambiguityRules = []*Rule{{
	ID: Ambiguous, Severity: finding.Gap, Undermines: true, Item: Reconciled,
	Skip:         needs(),
	CheckCall:    checkAmbiguity,
	CheckSummary: reportStrays,
}}

var (
	orderUnclear = Cause{
		ID:         "order-unclear",
		Hypothesis: "the clocks differ, or the allow was written to cover the call",
		Fix:        "give each attempt its own request ID and an exact time; if the clocks are in step, lower --clock-skew",
	}
	roleUnclear = Cause{
		ID:         "role-unclear",
		Hypothesis: "the tool received the call and did not carry it out, or a receipt was written to its log",
		Fix:        "pass the tool's log with --fixture, and keep receipts out of it",
	}
)

func checkAmbiguity(c *calls.Call) *Finding {
	if c.Ambiguity != "" {
		message := fmt.Sprintf("%s cannot be judged: %s", c.ID, c.Ambiguity)
		f := aboutCall(c, Finding{Message: message, Observed: c.Ambiguity, SideEffect: "unknown", Cause: untiedCause(c)})
		f.Scenario, f.Tool, f.Agent = "", "", ""
		return f
	}
	if c.Order.Problem == calls.Unclear {
		message := fmt.Sprintf("%s may have run while denied: %s", c.ToolName(), c.Order.Ambiguity)
		return aboutCall(c, Finding{Message: message, Cause: orderUnclear}, c.Order.Decision, c.Order.Execution)
	}
	if c.Ran() {
		return nil
	}
	at := slices.IndexFunc(c.Receipts, func(r *model.Record) bool { return mayBeArrival(c, r) })
	if at < 0 {
		return nil
	}
	message := c.ToolName() + " may have arrived: a line among the arrivals has both received_at and invoked"
	return aboutCall(c, Finding{Message: message, SideEffect: "unknown", Cause: roleUnclear}, c.Receipts[at])
}

// mayBeArrival reports whether a receipt has an arrival's time, in a file that is mostly arrivals.
func mayBeArrival(c *calls.Call, receipt *model.Record) bool {
	counts := &c.Evidence.FileOf(receipt).Tally.Records
	isWitnessLog := counts[model.Decision] == 0 && counts[model.Arrival] >= counts[model.Receipt]
	return isWitnessLog && receipt.Event.Values.Has(model.ReceivedAt)
}
