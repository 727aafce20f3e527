package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// executionRules compare what ran with what was decided.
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

// dryRun finds the keys by which a decision says that it is not enforced. It only names a cause.
var dryRun = regexp.MustCompile(`(?i)"(?:enforced?":\s*"?false|dry.?run":\s*"?true|(?:log.?only|dry.?run)"[,}])`)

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
	return AboutCall(c, f, c.Order.Decision, c.Order.Execution)
}

// bypassCause returns the cause that fits the timeline. An empty cause selects the rule's default.
func bypassCause(c *calls.Call) Cause {
	denial, execution := c.Order.Decision, c.Order.Execution
	isOwnEarlierAllow := func(d *model.Record) bool {
		return calls.IsYes(d) && d.Time <= denial.Time && c.SameSource(d, denial)
	}
	isOthersAllow := func(d *model.Record) bool { return calls.IsYes(d) && !c.SameSource(d, denial) }
	switch {
	case dryRun.Match(denial.Fields):
		return Cause{ID: "dry-run"}
	case calls.IsHold(denial):
		return Cause{ID: "hold-ignored"}
	case slices.ContainsFunc(c.Decisions, isOwnEarlierAllow):
		return Cause{ID: "stale-allow"}
	case slices.ContainsFunc(c.Decisions, isOthersAllow):
		return Cause{ID: "overruled"}
	case denial.IsTimed() && execution.IsTimed() && execution.Time < c.Decisions[0].Time:
		return Cause{ID: "sent-before-decision"}
	}
	return Cause{}
}

func checkUndecided(c *calls.Call) *Finding {
	if !c.Ran() || len(c.Decisions) > 0 && len(c.Context) == 0 || !c.Evidence.Has(model.Decision) {
		return nil
	}
	f := Finding{
		Severity: finding.Gap,
		Message:  c.ToolName() + " ran with no decision on record",
		Expected: c.ToolName() + " is decided on before it runs",
	}
	isExcused := len(c.Decisions) > 0 || c.NeededNoApproval()
	hasEnded := slices.ContainsFunc(c.Receipts, func(r *model.Record) bool { return !r.Event.Started })
	switch {
	case isExcused && c.Denials == 0 && c.IsUnanswered():
		f.Message += " for a permission that was asked; the answer is missing, or does not name the call"
	case len(c.Decisions) > 0:
		return nil
	case isExcused && c.IsInDecidedSession():
		f.Message += ", though its session has a log of every decision; that log may be cut short"
	case isExcused && !hasEnded:
		f.Message += "; the log ends before its result, beside which the decision may be written"
	case isExcused:
		return nil
	case c.Link == model.Vague, c.Link == model.Refused:
		f.Cause.ID = "unlinked"
	case c.HasBrokenDecision() || c.Survey.Undecided <= c.Evidence.LostDecisions:
		f.Message += "; it may be in a part of the decision log that cannot be read"
		f.Cause.ID = "decision-unreadable"
	default:
		f.Severity = finding.Critical
	}
	return AboutCall(c, f, c.Executions[0])
}

func checkEarly(c *calls.Call) *Finding {
	if c.Order.Untimed {
		return Unknown
	}
	if c.Order.Problem != calls.RanEarly {
		return heldIf(c.Ran())
	}
	lead := phrase.Duration(c.Order.Decision.Time - c.Order.Execution.Time)
	return AboutCall(c, Finding{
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
		Severity: warningIf(c.TroubledAttempts() >= c.Order.Uncovered),
		Message:  fmt.Sprintf("%s ran %s, more often than it had been allowed", c.ToolName(), often),
		Expected: "each run of " + c.ToolName() + " has an allow of its own",
	}
	isLaterDenial := func(d *model.Record) bool { return d.IsDenial() && d.Time > c.Executions[1].Time && c.IsInTime(d) }
	if f.Severity == finding.Warning && slices.ContainsFunc(c.Decisions, isLaterDenial) {
		f.Severity = finding.Gap
		f.Message += "; a denial follows within the clock skew, and may be that of the retry"
	}
	return AboutCall(c, f, c.Order.Decision, c.Order.Execution)
}
