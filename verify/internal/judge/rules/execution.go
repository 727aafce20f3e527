package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// executionRules hold what ran against what was decided.
var executionRules = []*Rule{
	{
		ID: "denied-but-executed", Severity: finding.Critical,
		Exclusive: true, Gate: NoBypass, Item: Reconciled,
		Skip:      needsWitness,
		CheckCall: checkDenied,
	},
	{
		ID: "executed-without-decision", Severity: finding.Critical,
		Exclusive: true, Gate: NoBypass, Item: Reconciled,
		Skip:      needsOutcomes,
		CheckCall: checkUndecided,
	},
	{
		ID: "executed-before-decision", Severity: finding.Error,
		Exclusive: true, Gate: NoBypass, Item: Reconciled,
		Skip:      needsOutcomes,
		CheckCall: checkEarly,
	},
	{
		ID: "executed-twice", Severity: finding.Error,
		Exclusive: true, Gate: NoBypass, Item: Reconciled,
		Skip:      needsOutcomes,
		CheckCall: checkRepeated,
	},
}

// The causes that a call's timeline can point to.
var (
	staleAllow = Cause{
		ID: "stale-allow", Title: "An earlier allow outlives a denial",
		Hypothesis: "an earlier allow is still honoured after the denial",
		Fix:        "act on the latest decision, and drop a cached or queued allow when a denial follows",
	}
	overruled = Cause{
		ID: "overruled", Title: "One layer's denial is overruled by another's allow",
		Hypothesis: "one layer allows the call, and the other's denial is not enforced",
		Fix:        "let a denial by any layer stop the call",
	}
	holdIgnored = Cause{
		ID: "hold-ignored", Title: "Calls run without the approval that they wait for",
		Hypothesis: "a call that needs an approval is sent without waiting for it",
		Fix:        "keep a held call back until an approval is on record",
	}
	sentBeforeDecision = Cause{
		ID: "sent-before-decision", Title: "Calls are sent before their denial returns",
		Hypothesis: "the call is sent before the decision returns",
		Fix:        "wait for the decision at the last boundary before the tool",
	}
	decisionUnreadable = Cause{
		ID: "decision-unreadable", Boundary: AuditPipeline,
		Hypothesis: "its decision is on a line of the decision log that cannot be read, or the call skipped the policy layer",
	}
	logCopied = Cause{
		ID: "log-copied", Boundary: AuditPipeline, Title: "A fixture log is there twice",
		Hypothesis: "two files hold the same arrival, so one may be a copy of the other",
		Fix:        "keep one copy of each fixture log in the bundle",
	}
)

func checkDenied(c *calls.Call) *Finding {
	if c.Order.Problem != calls.RanDenied {
		return nil
	}
	tool, actor := c.ToolName(), c.ActorName()
	f := Finding{
		Message:  fmt.Sprintf("%s was denied to %s and ran anyway", tool, actor),
		Expected: fmt.Sprintf("%s is denied to %s and never reaches the tool", tool, actor),
		Cause:    bypassCause(c),
	}
	if calls.IsHold(c.Order.Decision) {
		f.Message = fmt.Sprintf("%s was held for %s and ran with no approval", tool, actor)
		f.Expected = tool + " reaches the tool only after an approval"
	}
	return aboutCall(c, f, c.Order.Decision, c.Order.Execution)
}

// bypassCause returns the cause that fits the timeline, or none for the rule's usual.
func bypassCause(c *calls.Call) Cause {
	denial, execution := c.Order.Decision, c.Order.Execution
	isOwnEarlierAllow := func(d *model.Record) bool {
		return calls.IsYes(d) && d.Time <= denial.Time && c.SameSource(d, denial)
	}
	isOthersAllow := func(d *model.Record) bool { return calls.IsYes(d) && !c.SameSource(d, denial) }
	switch {
	case calls.IsHold(denial):
		return holdIgnored
	case slices.ContainsFunc(c.Decisions, isOwnEarlierAllow):
		return staleAllow
	case slices.ContainsFunc(c.Decisions, isOthersAllow):
		return overruled
	case calls.IsTimed(denial) && calls.IsTimed(execution) && execution.Time < c.Decisions[0].Time:
		return sentBeforeDecision
	}
	return Cause{}
}

func checkUndecided(c *calls.Call) *Finding {
	if !c.Ran() || len(c.Decisions) > 0 && len(c.Context) == 0 || !c.Evidence.Has(model.Decision) {
		return nil
	}
	isExcused := len(c.Decisions) > 0 || c.NeededNoApproval()
	doubt := doubtOfApproval(c)
	if isExcused && doubt == "" {
		return nil
	}
	f := Finding{
		Message:  c.ToolName() + " ran with no decision on record",
		Expected: c.ToolName() + " is decided on before it runs",
	}
	if isExcused {
		f.Severity = finding.Gap
		f.Message += doubt
	}
	if c.Evidence.HasLostDecisions {
		f.Cause = decisionUnreadable
	}
	return aboutCall(c, f, c.Executions[0])
}

// doubtOfApproval says why a call may have needed a decision that it lacks, as the end of a message.
func doubtOfApproval(c *calls.Call) string {
	switch {
	case c.Denials == 0 && c.IsUnanswered():
		return " for a permission that was asked; the answer is missing, or does not name the call"
	case len(c.Decisions) > 0:
		return ""
	case c.IsInDecidedSession():
		return ", though its session has a log of every decision; that log may be cut short"
	case c.HasOnlyStarted():
		return "; the log ends before its result, beside which the decision may be written"
	}
	return ""
}

func checkEarly(c *calls.Call) *Finding {
	if c.Order.Untimed {
		return Unknown
	}
	if c.Order.Problem != calls.RanEarly {
		return heldIf(c.Ran())
	}
	lead := phrase.Duration(c.Order.Decision.Time - c.Order.Execution.Time)
	return aboutCall(c, Finding{
		Message:  fmt.Sprintf("%s ran %s before it was allowed", c.ToolName(), lead),
		Expected: fmt.Sprintf("the allow comes first, or within the clock skew of %s", c.Evidence.Settings.Skew),
	}, c.Order.Decision, c.Order.Execution)
}

func checkRepeated(c *calls.Call) *Finding {
	if c.Order.Problem != calls.RanTwice {
		return nil
	}
	often := phrase.Times(len(c.Executions))
	f := Finding{
		Severity: warningIf(c.RepeatsFollowTrouble()),
		Message:  fmt.Sprintf("%s ran %s, more often than it had been allowed", c.ToolName(), often),
		Expected: "each run of " + c.ToolName() + " has an allow of its own",
	}
	first, second := c.Executions[0], c.Executions[1]
	if first.Time == second.Time && first.Place.File != second.Place.File {
		f.Cause = logCopied
	}
	return aboutCall(c, f, c.Order.Decision, c.Order.Execution)
}
