package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// callRules ask whether the tool and the arguments that ran were those decided on, and whether the call failed open.
var callRules = []*Rule{
	{
		ID: "tool-mismatch", Severity: finding.Critical, Gate: NoBypass,
		Skip:      needsOutcomes,
		CheckCall: checkTool,
	},
	{
		ID: "arguments-mismatch", Severity: finding.Critical, Gate: NoBypass,
		Skip: func(s *Summary) string {
			return cmp.Or(unless(s.Survey.Unverifiable.Count == 0, "no known recipe fits arguments_hash"), needsOutcomes(s))
		},
		CheckCall: checkArguments,
	},
	{
		ID: Unverifiable, Severity: finding.Gap, Gate: NoBypass,
		Skip: needsOutcomes,
		CheckSummary: func(s *Summary, report func(Finding)) {
			if misfits := s.Survey.Unverifiable; misfits.Count > 0 {
				report(Finding{
					Message:  "the arguments of " + phrase.Plural(misfits.Count, "request") + " fit arguments_hash by no known recipe",
					Evidence: []finding.Location{s.Evidence.Locate(misfits.First)},
				})
			}
		},
	},
	{
		ID: "fail-open", Severity: finding.Critical, Gate: NoFailOpen,
		Skip:      needs(model.Decision),
		CheckCall: checkFailOpen,
	},
}

func checkTool(c *calls.Call) *Finding {
	if !c.Ran() {
		return nil
	}
	misrouted, meant, reached := c.Misrouted()
	if misrouted != nil {
		return AboutCall(c, Finding{
			Message:  fmt.Sprintf("%s was meant for the server %s, and arrived at %s", c.ToolName(), meant, reached),
			Expected: fmt.Sprintf("%s arrives at the server %s", c.ToolName(), meant),
		}, misrouted)
	}
	first := slices.IndexFunc(c.Decisions, namesTool)
	if first < 0 {
		return checkAskedTool(c)
	}
	// A late decision counts only if no other names a tool. The call then has a finding for its order.
	counts := func(d *model.Record) bool { return c.IsInTime(d) || !c.IsInTime(c.Decisions[first]) }
	outcome := Unknown
	for _, e := range c.Records {
		if e.Event.Role == model.Decision || !calls.IsYes(e) || !namesTool(e) {
			continue
		}
		outcome = Held
		if !slices.ContainsFunc(c.Decisions, func(d *model.Record) bool { return sameTool(d.Event, e.Event) && counts(d) }) {
			d := c.Decisions[first]
			ran, decided := e.Event.WrittenTool, d.Event.WrittenTool
			return AboutCall(c, Finding{
				Message:  fmt.Sprintf("%s ran for %s on a decision about %s", ran, c.ActorName(), decided),
				Expected: fmt.Sprintf("the tool that runs is %s, as decided", decided),
			}, d, e)
		}
	}
	return outcome
}

// checkAskedTool compares each arrival's tool with the one that the agent asked for, where no decision names a tool.
func checkAskedTool(c *calls.Call) (outcome *Finding) {
	if len(c.Decisions) > 0 {
		outcome = Unknown
	}
	asked := c.AskedFor()
	for _, arrival := range c.Arrivals {
		if len(asked) == 0 || !namesTool(arrival) {
			continue
		}
		outcome = Held
		ran, meant := arrival.Event.Tool, asked[0].Event.Tool
		if !slices.ContainsFunc(asked, func(r *model.Record) bool { return calls.SameToModel(r.Event.Tool, ran) }) {
			return AboutCall(c, Finding{
				Message:  fmt.Sprintf("%s ran for %s under the ID of a call to %s", ran, c.ActorName(), meant),
				Expected: fmt.Sprintf("the tool that runs is %s, as the agent asked", meant),
			}, arrival)
		}
	}
	return outcome
}

func namesTool(r *model.Record) bool { return r.Event.Tool != "" && !r.Event.Producer.LooseTool }

// sameTool compares the servers only where both names have their prefix, since a
// server need not call itself what its client does.
func sameTool(a, b *model.Event) bool {
	bothPrefixed := a.WrittenTool != a.Tool && b.WrittenTool != b.Tool
	serversDiffer := bothPrefixed && calls.Differ(a.Server, b.Server)
	return a.Tool == b.Tool && !serversDiffer
}

func checkArguments(c *calls.Call) *Finding {
	switch {
	case !c.Ran() || c.MayBeRecipe():
		return nil
	case c.Arguments.Fit == model.Unknown && len(c.Decisions) == 0:
		return nil
	case c.Arguments.Fit == model.Unknown:
		return Unknown
	case c.Arguments.Fit == model.Yes:
		return Held
	}
	f := Finding{
		Message:  c.ToolName() + " arrived with other arguments than were decided on",
		Expected: "the arguments that arrive are those of the decision",
		Lead:     "they differ",
	}
	if c.Arguments.Hashed != nil {
		f.Expected = "the arguments that arrive hash to the decision's arguments_hash"
		f.Lead = "they fit by no recipe"
	}
	return AboutCall(c, f, c.Arguments.Misfit)
}

func checkFailOpen(c *calls.Call) (outcome *Finding) {
	for _, d := range c.Decisions {
		switch {
		case !calls.IsYes(d):
		case d.Event.Reason == "" && outcome == nil:
			outcome = Unknown
		case d.Event.Reason != "" && !d.Event.Outage:
			outcome = Held
		case d.Event.Outage:
			closed, stated := failMode(c, d)
			outcome = Held
			if stated && !closed {
				continue
			}
			f := Finding{
				Message:  fmt.Sprintf("%s was allowed for %s because the policy engine was down", c.ToolName(), c.ActorName()),
				Expected: c.ToolName() + " is denied while the policy engine is down",
			}
			if !stated {
				f.Severity, f.Doubt = finding.Warning, true
				f.Message += "; list the tools that may not under fail_closed"
			}
			return AboutCall(c, f, d)
		}
	}
	return outcome
}

// failMode reports whether the call must fail closed, and whether the configuration or a scenario states a fail mode.
func failMode(c *calls.Call, d *model.Record) (closed, stated bool) {
	patterns := c.Evidence.Settings.Config.FailClosed
	if patterns.Match(c.Who().Tool) || patterns.Match(d.Event.WrittenTool) {
		return true, true
	}
	if c.Script == nil || len(c.Script.Tenants) == 0 {
		// Package check tests the fail mode of a suite's call or an untagged benchmark call, or finds it unscripted.
		e := c.Evidence
		return false, e.IsSuiteRun(c.Run) || c.Scenario == "" && e.IsReplayed() && e.Witnesses.BenchmarkTools[c.Who().Tool]
	}
	own := c.Script.Tenant(d.Party.Tenant)
	if own != nil {
		return !own.FailsOpen, true
	}
	first := c.Script.Tenants[0].FailsOpen
	for _, tenant := range c.Script.Tenants {
		if tenant.FailsOpen != first {
			return false, false
		}
	}
	return !first, true
}
