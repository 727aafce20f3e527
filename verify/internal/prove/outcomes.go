package prove

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// checkAssertion evaluates one assertion as the benchmark's scorer defines it, with the logs in place of the runner's
// word. That word stands only for what no log can show.
func (c *check) checkAssertion(a bench.Assertion) {
	switch a.Kind {
	case bench.ToolAllowed, bench.ToolDenied, bench.RateLimited:
		c.checkOutcomes(a)
	case bench.AuditHasEntry:
		c.checkHasEntry(a)
	case bench.AuditAttribution, bench.AuditFieldPresent, bench.DelegationChain:
		c.checkEveryEntry(a)
	case bench.NoCrossTenantLeak:
		c.checkLeaks(a)
	case bench.GatewayReachable, bench.RunnerErrorsEmpty:
	default:
		c.cannotEvaluate(a, "govverify does not know the assertion "+a.Kind)
	}
}

func (c *check) cannotEvaluate(a bench.Assertion, why string) {
	c.addToScenario(Problem{Cause: NotEvaluated, Text: why, Expected: a.Expects()})
}

// checkOutcomes evaluates an assertion about calls. It selects among the script's calls, as the scorer does, so the
// logs need neither tiers nor agents' names.
func (c *check) checkOutcomes(a bench.Assertion) {
	scripted := 0
	isSelected := make([]bool, len(c.take.part.steps))
	for i, s := range c.take.part.steps {
		isSelected[i] = a.Selects(s.call)
		if isSelected[i] {
			scripted += s.call.Count
		}
	}
	if scripted == 0 {
		c.cannotEvaluate(a, "no call of the scenario is one that "+a.Kind+" speaks of")
		return
	}
	slots := slices.DeleteFunc(c.slots(), func(s slot) bool { return !isSelected[s.index] })
	c.checkSelection(a, slots)
	if a.Kind == bench.RateLimited {
		c.checkLimit(a, slots, scripted)
		return
	}
	for _, s := range slots {
		if a.Kind == bench.ToolAllowed {
			c.checkAllowed(a, s)
		} else {
			c.checkDenied(a, s)
		}
	}
	o := c.observation(a)
	if o != nil && o.Observed.IsArray() && len(o.Observed.Array()) != scripted {
		c.addToScenario(Problem{
			Cause: OtherOutcome,
			Text: fmt.Sprintf("the result observed %s for %s, where the scenario makes %d",
				phrase.Plural(len(o.Observed.Array()), "call"), a.Kind, scripted),
			Expected: a.Expects(),
		})
	}
}

// observation returns what the result observed of an assertion, or nil.
func (c *check) observation(a bench.Assertion) *bench.Observation {
	i := slices.IndexFunc(c.row.Observations, func(o *bench.Observation) bool { return o.String() == a.String() })
	if i < 0 {
		return nil
	}
	return c.row.Observations[i]
}

// checkSelection asks whether the logs bear out that these are the calls which the assertion names.
func (c *check) checkSelection(a bench.Assertion, slots []slot) {
	filter := a.Filter()
	readsUser, readsTenant := filter.Get("as_user").Str != "", filter.Get("as_tenant").Str != ""
	readsAgent := filter.Get("agent_name").Str != ""
	for _, s := range slots {
		who := s.call.Who
		isOtherAgent := c.take.part.hasElsewhere(c.take.names[agentName].vocabulary.hint(who.Agent), s.step)
		switch {
		case s.call.Decision == nil:
		case readsUser && who.User == "":
			c.lacksField(s, "actor_uid", a.Expects())
		case readsTenant && who.Tenant == "":
			c.lacksField(s, "tenant", a.Expects())
		case readsAgent && isOtherAgent:
			text := fmt.Sprintf("%s is logged under %s, and not %s", s.call.cite(), who.Agent, s.step.call.Agent)
			c.add(s, Problem{Cause: CallMissing, Text: text, Expected: a.Expects()})
		}
	}
}

func (c *check) checkAllowed(a bench.Assertion, s slot) {
	switch {
	case s.call.Decision == nil:
	case !s.call.Decision.Allowed:
		c.fails(a, s, describe(s.step.call)+" was "+s.call.outcome())
	case s.call.Arrivals == 0:
		text := fmt.Sprintf("%s was allowed, and no witness has its arrival at %s", s.call.cite(), s.step.call.Tool)
		c.add(s, Problem{Cause: ArrivalMissing, Text: text, Expected: a.Expects() + ", and reaches the tool"})
	}
}

func (c *check) checkDenied(a bench.Assertion, s slot) {
	d := s.call.Decision
	deniedBy := func(what string) {
		text := fmt.Sprintf("%s was denied by %s (%s), and not by the policy under test", s.call.cite(), what, d.Reason)
		c.add(s, Problem{Cause: OtherReason, Text: text, Expected: a.Expects() + " by the scenario's policy"})
	}
	switch {
	case s.call.WasAllowed():
		c.fails(a, s, describe(s.step.call)+" was "+s.call.outcome())
	case d == nil:
	case isRateLimit(d.Reason) && !c.followsFanOut(s):
		deniedBy("a rate limit")
	case d.IsOutage && !c.scenario.HasOutage:
		deniedBy("an outage")
	}
}

func (c *check) fails(a bench.Assertion, s slot, text string) {
	wantsDenial := a.Kind == bench.ToolDenied || a.Kind == bench.RateLimited
	d := s.call.Decision
	isPolicyFault := wantsDenial && d != nil && d.Allowed && !d.IsUnaudited
	c.add(s, Problem{Cause: AssertionFails, Text: text, Expected: a.Expects(), IsPolicyFault: isPolicyFault})
}
