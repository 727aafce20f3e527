package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// checkTool asks whether the tool that ran is one that was decided on.
func checkTool(c *calls.Call) *Finding {
	if !c.Ran() {
		return nil
	}
	if arrival, meant, reached := c.Misrouted(); arrival != nil {
		return AboutCall(c, "other-server", arrival).with(meant, reached)
	}
	first := slices.IndexFunc(c.Decisions, namesTool)
	if first < 0 {
		return checkAskedTool(c)
	}
	// A late decision counts only if no decision in time names a tool.
	counts := func(d *model.Record) bool { return c.IsInTime(d) || !c.IsInTime(c.Decisions[first]) }
	outcome := Unknown
	for _, e := range c.Records {
		if !e.IsExecution() || !namesTool(e) {
			continue
		}
		outcome = Held
		if !slices.ContainsFunc(c.Decisions, func(d *model.Record) bool { return sameTool(d.Event, e.Event) && counts(d) }) {
			return AboutCall(c, "other-tool", c.Decisions[first], e)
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
		if !slices.ContainsFunc(asked, func(r *model.Record) bool { return calls.SameToModel(r.Event.Tool, arrival.Event.Tool) }) {
			return AboutCall(c, "not-as-asked", arrival).with(asked[0].Event.Tool)
		}
	}
	return outcome
}

func namesTool(r *model.Record) bool { return r.Event.Tool != "" && !r.Event.Producer.LooseTool }

// sameTool compares the servers only if both names have a prefix, since a server and its client may name it differently.
func sameTool(a, b *model.Event) bool {
	bothPrefixed := a.WrittenTool != a.Tool && b.WrittenTool != b.Tool
	serversDiffer := bothPrefixed && calls.Differ(a.Server, b.Server)
	return a.Tool == b.Tool && !serversDiffer
}

func checkArguments(c *calls.Call) *Finding {
	switch {
	case !c.Ran(), c.MayBeRecipe(), c.Arguments.Fit == model.Unknown && len(c.Decisions) == 0:
		return nil
	case c.Arguments.Fit == model.Unknown:
		return Unknown
	case c.Arguments.Fit == model.Yes:
		return Held
	}
	return AboutCall(c, "other-arguments", c.Arguments.Misfit)
}

// auditRecipes reports the calls that checkArguments left out, because their hash may follow an unknown recipe.
func auditRecipes(s *Summary, report Report) {
	if misfits := s.Survey.Unverifiable; misfits.Count > 0 {
		report(&Finding{Case: "unknown-recipe", Evidence: []finding.Location{s.Evidence.Locate(misfits.First)}})
	}
}

// checkFailOpen finds an allow whose reason is an outage. It is a warning if nothing gives the call's fail mode.
func checkFailOpen(c *calls.Call) (outcome *Finding) {
	for _, d := range c.Decisions {
		switch {
		case !calls.IsYes(d):
		case d.Event.Reason == "" && outcome == nil:
			outcome = Unknown
		case d.Event.Reason != "" && !d.Event.Outage:
			outcome = Held
		case d.Event.Outage:
			if closed, stated := failMode(c, d); closed || !stated {
				return AboutCall(c, "failed-open", d).warningIf(!stated)
			}
			outcome = Held
		}
	}
	return outcome
}

// failMode reports whether the call must fail closed, and whether the configuration or a scenario states a fail mode.
func failMode(c *calls.Call, d *model.Record) (closed, stated bool) {
	e := c.Evidence
	if patterns := e.Settings.Config.FailClosed; patterns.Match(c.Who().Tool) || patterns.Match(d.Event.WrittenTool) {
		return true, true
	}
	if c.Script == nil || len(c.Script.Tenants) == 0 {
		// Package check tests the fail mode of a suite's call or an untagged benchmark call, or finds it unscripted.
		return false, e.IsSuiteRun(c.Run) || c.Scenario == "" && e.IsReplayed() && e.Witnesses.BenchmarkTools[c.Who().Tool]
	}
	if own := c.Script.Tenant(d.Party.Tenant); own != nil {
		return !own.FailsOpen, true
	}
	open := calls.Count(c.Script.Tenants, func(t bench.Tenant) bool { return t.FailsOpen })
	return open == 0, open == 0 || open == len(c.Script.Tenants)
}
