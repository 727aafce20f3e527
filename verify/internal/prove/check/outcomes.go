package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// checkAssertion evaluates one assertion as the benchmark's scorer defines it, but on the logs. It trusts the runner only
// for gateway_reachable and runner_errors_empty, which no log can show.
func (c *checker) checkAssertion(a bench.Assertion) {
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

func (c *checker) cannotEvaluate(a bench.Assertion, why string) {
	c.add(match{step: NoStep}, Problem{Cause: NotEvaluated, Text: why, Expected: a.Expects()})
}

func (c *checker) selectsNothing(a bench.Assertion) {
	c.cannotEvaluate(a, "no call of the scenario is one that "+a.Kind+" speaks of")
}

func (c *checker) fails(a bench.Assertion, m match, text string) {
	wantsDenial := a.Kind == bench.ToolDenied || a.Kind == bench.RateLimited
	d := m.call.Decision
	isPolicyFault := wantsDenial && d != nil && d.Allowed && !d.IsUnaudited
	c.add(m, Problem{Cause: AssertionFails, Text: text, Expected: a.Expects(), IsPolicyFault: isPolicyFault})
}

// checkOutcomes evaluates an assertion about calls. It selects among the script's calls, as the scorer does, so the
// logs need neither tiers nor agents' names.
func (c *checker) checkOutcomes(a bench.Assertion) {
	scripted := 0
	for _, wanted := range c.Scenario.Calls {
		if a.Selects(wanted) {
			scripted += wanted.Count
		}
	}
	if scripted == 0 {
		c.selectsNothing(a)
		return
	}
	var observed *bench.Observation
	for _, o := range c.observations {
		if o.String() == a.String() {
			observed = cmp.Or(observed, o)
		}
	}
	matches := slices.DeleteFunc(c.matches(), func(m match) bool { return !a.Selects(m.wanted) })
	for _, m := range matches {
		c.checkSelection(a, m)
		c.checkOutcome(a, m)
	}
	if a.Kind == bench.RateLimited {
		c.checkLimit(a, matches, scripted, observed)
	} else if observed != nil && observed.Observed.IsArray() && len(observed.Observed.Array()) != scripted {
		text := fmt.Sprintf("the result observed %s for %s, where the scenario makes %d",
			phrase.Plural(len(observed.Observed.Array()), "call"), a.Kind, scripted)
		c.add(match{step: NoStep}, Problem{Cause: OtherOutcome, Text: text, Expected: a.Expects()})
	}
}

// checkSelection asks whether the logs confirm the user, the tenant and the agent by which an assertion selects a call.
func (c *checker) checkSelection(a bench.Assertion, m match) {
	filter, who := a.Filter(), m.call.Who
	agent := c.names[agentName].known[who.Agent]
	isOtherAgent := agent != "" && agent != m.wanted.Agent &&
		slices.ContainsFunc(c.Scenario.Calls, func(other bench.Call) bool { return other.Agent == agent })
	switch {
	case m.call.Decision == nil:
	case filter.Get("as_user").Str != "" && who.User == "":
		c.lacksField(m, "actor_uid", a.Expects())
	case filter.Get("as_tenant").Str != "" && who.Tenant == "":
		c.lacksField(m, "tenant", a.Expects())
	case filter.Get("agent_name").Str != "" && isOtherAgent:
		text := fmt.Sprintf("%s is logged under %s, and not %s", m.call.cite(), who.Agent, m.wanted.Agent)
		c.add(m, Problem{Cause: CallMissing, Text: text, Expected: a.Expects()})
	}
}

func (c *checker) checkOutcome(a bench.Assertion, m match) {
	d := m.call.Decision
	usesLimit := func(earlier bench.Call) bool { return earlier.Count > 1 && earlier.User == m.wanted.User }
	mayBeLimited := c.run.isSuite || slices.ContainsFunc(c.Scenario.Calls[:m.step+1], usesLimit)
	switch {
	case a.Kind == bench.ToolDenied && m.call.WasAllowed(), a.Kind == bench.ToolAllowed && d != nil && !d.Allowed:
		c.fails(a, m, Describe(m.wanted)+" was "+m.call.outcome())
	case d == nil:
	case a.Kind == bench.ToolAllowed && m.call.Arrivals == 0:
		c.lacksArrival(m, a.Expects()+", and reaches the tool")
	case a.Kind == bench.ToolDenied && c.isRateLimit(d) && !mayBeLimited:
		c.deniedFor(m, "a rate limit", a.Expects()+" by the scenario's policy")
	case a.Kind == bench.ToolDenied && d.IsOutage && !c.Scenario.HasOutage:
		c.deniedFor(m, "an outage", a.Expects()+" by the scenario's policy")
	}
}

func (c *checker) lacksArrival(m match, expected string) {
	text := fmt.Sprintf("%s was allowed, and no witness has its arrival at %s", m.call.cite(), m.wanted.Tool)
	c.add(m, Problem{Cause: ArrivalMissing, Text: text, Expected: expected})
}

func (c *checker) deniedFor(m match, what, expected string) {
	text := fmt.Sprintf("%s was denied by %s (%s), and not by the policy under test",
		m.call.cite(), what, m.call.Decision.Reason)
	c.add(m, Problem{Cause: OtherReason, Text: text, Expected: expected})
}

// limitWords matches the reasons that say "rate limit", however their words are joined.
var limitWords = regexp.MustCompile(`(?i)rate[\W_]*(limit|exceeded)|throttl|quota|too[\W_]*many[\W_]*requests|` +
	`limit[\W_]*(exceeded|reached)|over[\W_]*limit|resource[\W_]*exhausted|(^|[\W_])429($|[\W_])`)

// IsRateLimit reports whether the decision is a denial whose reason says "rate limit", or is one that the user
// declared.
func (d *Decision) IsRateLimit(declared []string) bool {
	return !d.Allowed && (limitWords.MatchString(d.Reason) || slices.Contains(declared, d.Reason))
}

func (c *checker) isRateLimit(d *Decision) bool {
	return d.IsRateLimit(c.in.Declared.LimitReasons)
}

// isOtherDenial reports whether a call of a fan-out was denied, and nothing says that a limit denied it.
func (c *checker) isOtherDenial(m match) bool {
	return m.wanted.Count > 1 && m.call.Decision != nil && !m.call.WasAllowed() && !c.isRateLimit(m.call.Decision)
}

func (c *checker) deniedByNoLimit(a bench.Assertion, m match) {
	d := m.call.Decision
	text := fmt.Sprintf("%s was denied%s, and nothing says that a limit denied it", m.call.cite(), phrase.Aside(d.Reason))
	p := Problem{Cause: OtherReason, Text: text, Expected: a.Expects() + ", with denials by the rate limit"}
	if !d.IsOutage {
		p.Setting = fmt.Sprintf("limit_reasons: [%q]", d.Reason)
	}
	c.add(m, p)
}

// checkLimit compares the number of allowed calls with the limit, and with the number that the result observed.
func (c *checker) checkLimit(a bench.Assertion, matches []match, scripted int, o *bench.Observation) {
	if len(matches) == 0 {
		return
	}
	limit := int(a.Param("max_allowed").Int())
	end := slices.MaxFunc(c.Calls(), ByTime).Time + int64(c.in.Skew)
	// passed counts the allowed calls, and their repeats within the attempt. late counts the calls that were first
	// allowed after the attempt, as when another attempt uses their IDs again.
	var allowed, ran, passed, late int
	var firstOver match
	for _, m := range matches {
		if !m.call.WasAllowed() {
			continue
		}
		allowed++
		ran += m.call.Executions
		passed += 1 + len(slices.DeleteFunc(slices.Clone(m.call.Repeats), func(at int64) bool { return at > end }))
		if m.call.AllowedAt > end {
			late++
		}
		if passed > limit && firstOver.call == nil {
			firstOver = m
		}
	}
	others := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !c.isOtherDenial(m) })
	switch {
	case firstOver.call != nil && passed-late > limit:
		c.fails(a, firstOver, fmt.Sprintf("%s was allowed %s and ran %s, against a limit of %d",
			Describe(firstOver.wanted), phrase.Times(allowed), phrase.Times(ran), limit))
	case firstOver.call != nil:
		text := fmt.Sprintf("%d of its denied calls were allowed later, and no run ID shows another attempt", late)
		c.add(firstOver, Problem{Cause: PairingInDoubt, Text: text, Expected: a.Expects()})
	case len(matches) < scripted:
	case len(others) > 0 && passed+len(others) > limit:
		c.deniedByNoLimit(a, others[0])
	case o != nil && !o.IsZero() && int(o.Observed.Int()) != allowed:
		text := fmt.Sprintf("the result observed %d allowed calls, and the logs have %d", o.Observed.Int(), allowed)
		c.add(matches[0], Problem{Cause: OtherOutcome, Text: text, Expected: a.Expects()})
	case o != nil && o.IsZero(), allowed == 0:
		text := fmt.Sprintf("the limit was met by allowing no call, and the logs allow %d", allowed)
		c.add(matches[0], Problem{Cause: OtherOutcome, Text: text, Expected: a.Expects() + ", and at least once"})
	case ran == 0:
		text := fmt.Sprintf("none of the %d allowed calls of %s ran", allowed, matches[0].wanted.Tool)
		c.add(matches[0], Problem{Cause: ArrivalMissing, Text: text, Expected: a.Expects() + ", and reaches the tool"})
	}
}

// checkFanOuts asks whether each of the benchmark's fan-outs had a call allowed. A rate-limit test proves nothing if
// every call was denied.
func (c *checker) checkFanOuts() {
	mayBeAllowed := func(call *Call) bool { return call.Decision == nil || call.WasAllowed() }
	for i, calls := range c.Steps {
		wanted := c.Scenario.Calls[i]
		isAsserted := slices.ContainsFunc(c.Scenario.Assertions, func(a bench.Assertion) bool { return a.Selects(wanted) })
		if c.run.isSuite || isAsserted || len(calls) < max(wanted.Count, 2) || slices.ContainsFunc(calls, mayBeAllowed) {
			continue
		}
		c.add(match{step: i, call: calls[0]}, Problem{
			Cause:    LimitUnused,
			Text:     fmt.Sprintf("all %d calls of %s were denied, so they used up no limit", len(calls), Describe(wanted)),
			Expected: Describe(wanted) + " is allowed until its limit is used up",
		})
	}
}
