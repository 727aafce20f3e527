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
	ID: Ambiguous, Severity: finding.Gap, Undermines: true, Item: Reconciled, Boundary: AuditPipeline,
	Summary: "Every record belongs to one call, in a known order",
	When: "A request ID fits several runs, sessions or scenarios, or has over 10,000 records in one session; the " +
		"order of an allow, a denial and a call cannot be told, and the answer depends on it; or a witness says " +
		"that it received a call that was not invoked. " +
		"Or an arrival under the baseline's run ID has the request ID, the tool and the time of a subject's denial. " +
		"Or govverify run cannot tie an arrival, or a call in the system's own log, to an action.",
	Why:          "A guess could hide a bypass behind another run's allow.",
	Fix:          "write run_id and session_id in all three logs, or make request IDs unique",
	Cause:        "request IDs restart in each run or session, and a log does not say which it means",
	Skip:         needs(),
	CheckCall:    checkAmbiguity,
	CheckSummary: reportTwins,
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
