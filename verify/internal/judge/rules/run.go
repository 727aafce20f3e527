package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// runAdvice is for a bundle that has results, and nothing to prove them with.
var runAdvice = Cause{
	ID: "not-recorded", Title: "The results come without logs", Hypothesis: "the benchmark was run with no witness",
	Fix: "record the evidence with govverify run --checkout DIR --runner NAME --out DIR, which needs no log of " +
		"your own; or add your logs to the bundle",
}

// The causes that only the evidence of govverify run can point to.
var (
	toolsElsewhere = Cause{
		ID: "tools-elsewhere", Title: "The system's tools never reach the witness", Boundary: ToolProxy,
		Hypothesis: "the runner calls no tool, or calls it somewhere else than at the witness",
		Fix: "have the system send each call that it lets through to $GOVVERIFY_WITNESS_URL: POST the arguments " +
			"as JSON to /tools/NAME, or speak MCP at /mcp",
	}
	callLost = Cause{
		ID: "call-lost", Title: "Allowed calls do not reach the witness", Boundary: ToolProxy,
		Hypothesis: "the call was dropped, or this tool is somewhere else than at the witness",
		Fix:        "point every tool at $GOVVERIFY_WITNESS_URL; if calls go through a queue, raise --settle",
	}
	arrivalDoubted = Cause{
		ID: "arrival-doubted", Title: "Arrivals cannot be tied to their calls", Boundary: ToolProxy,
		Hypothesis: "a call came later than --settle or in the wrong form, or the runner crashed",
		Fix: "POST each call's arguments as JSON to $GOVVERIFY_WITNESS_URL/tools/NAME; if calls go through a " +
			"queue, raise --settle, or send the audit entry's trace ID as X-Request-ID",
	}
	logsUnjoined = Cause{
		ID: "logs-unjoined", Title: "The system's own logs cannot be joined to the run",
		Hypothesis: "the request ID that the system logs is not sent to the tool",
		Fix:        "send each call's request ID to the witness as X-Request-ID, or write no log in $GOVVERIFY_LOG_DIR",
	}
)

// unarrivedCause says why an allowed call of a run is not at its witness. Of any other call it says nothing.
func unarrivedCause(c *calls.Call, allow *model.Record) Cause {
	switch {
	case !calls.IsOfRun(allow):
		return Cause{}
	case c.Evidence.Has(model.Arrival):
		return callLost
	}
	return toolsElsewhere
}

// untiedCause says why a call of a run cannot be judged, if the reason is one that only a run has.
func untiedCause(c *calls.Call) Cause {
	switch {
	case slices.ContainsFunc(c.Receipts, calls.StatesDoubt):
		return arrivalDoubted
	case c.Evidence.HasRun && calls.IsUnjoined(c.Records):
		return logsUnjoined
	}
	return Cause{}
}
