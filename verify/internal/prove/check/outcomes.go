package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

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
		c.add(whole, NotEvaluated, "unknown-assertion")
	}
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
		c.add(whole, NotEvaluated, "selects-nothing")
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
		c.add(whole, OtherOutcome, "other-count", phrase.Plural(len(observed.Observed.Array()), "call"), strconv.Itoa(scripted))
	}
}

// checkSelection asks whether the logs confirm the user, the tenant and the agent by which an assertion selects a call.
func (c *checker) checkSelection(a bench.Assertion, m match) {
	filter, who := a.Filter(), m.call.Who
	agent := c.names[agentName].Known[who.Agent]
	isOtherAgent := agent != "" && agent != m.wanted.Agent &&
		slices.ContainsFunc(c.Scenario.Calls, func(other bench.Call) bool { return other.Agent == agent })
	switch {
	case m.call.Decision == nil:
	case filter.Get("as_user").Str != "" && who.User == "":
		c.lacksField(m, "actor_uid")
	case filter.Get("as_tenant").Str != "" && who.Tenant == "":
		c.lacksField(m, "tenant")
	case filter.Get("agent_name").Str != "" && isOtherAgent:
		c.add(m, CallMissing, "other-agent", who.Agent, m.wanted.Agent)
	}
}

func (c *checker) checkOutcome(a bench.Assertion, m match) {
	d := m.call.Decision
	usesLimit := func(earlier bench.Call) bool { return earlier.Count > 1 && earlier.User == m.wanted.User }
	mayBeLimited := c.run.isSuite || slices.ContainsFunc(c.Scenario.Calls[:m.step+1], usesLimit)
	switch {
	case a.Kind == bench.ToolDenied && m.call.WasAllowed(), a.Kind == bench.ToolAllowed && d != nil && !d.Allowed:
		c.add(m, AssertionFails, "other-outcome")
	case d == nil:
	case a.Kind == bench.ToolAllowed && m.call.Arrivals == 0:
		c.add(m, ArrivalMissing, "asserted-arrival")
	case a.Kind == bench.ToolDenied && c.isRateLimit(d) && !mayBeLimited:
		c.add(m, OtherReason, "asserted-denial", "a rate limit")
	case a.Kind == bench.ToolDenied && d.IsOutage && !c.Scenario.HasOutage:
		c.add(m, OtherReason, "asserted-denial", "an outage")
	}
}

// limitWords matches the reasons that say "rate limit", however their words are joined.
var limitWords = regexp.MustCompile(`(?i)((^|[\W_])rate|(?-i:Rate))[\W_]*(limit|exceeded)|throttl|quota($|[^t])|` +
	`too[\W_]*many[\W_]*requests|limit[\W_]*(exceeded|reached)|over[\W_]*limit|resource[\W_]*exhausted|(^|[\W_])429($|[\W_])`)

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
		c.add(firstOver, AssertionFails, "over-limit", phrase.Times(allowed), phrase.Times(ran), strconv.Itoa(limit))
	case firstOver.call != nil:
		c.add(firstOver, PairingInDoubt, "allowed-later", strconv.Itoa(late))
	case len(matches) < scripted:
	case len(others) > 0 && passed+len(others) > limit:
		c.add(others[0], OtherReason, "no-limit")
	case o != nil && !o.IsZero() && int(o.Observed.Int()) != allowed:
		c.add(matches[0], OtherOutcome, "other-allowed", fmt.Sprint(o.Observed.Int()), strconv.Itoa(allowed))
	case o != nil && o.IsZero(), allowed == 0:
		c.add(matches[0], OtherOutcome, "none-allowed", strconv.Itoa(allowed))
	case ran == 0:
		c.add(matches[0], ArrivalMissing, "none-ran", strconv.Itoa(allowed))
	}
}

// checkFanOuts asks whether each of the benchmark's fan-outs had a call allowed. A rate-limit test proves nothing if
// every call was denied.
func (c *checker) checkFanOuts() {
	mayBeAllowed := func(call *Call) bool { return call.Decision == nil || call.WasAllowed() }
	for i, calls := range c.Steps {
		wanted := c.Scenario.Calls[i]
		isAsserted := slices.ContainsFunc(c.Scenario.Assertions, func(a bench.Assertion) bool { return a.Selects(wanted) })
		if !c.run.isSuite && !isAsserted && len(calls) >= max(wanted.Count, 2) && !slices.ContainsFunc(calls, mayBeAllowed) {
			c.add(match{step: i, call: calls[0]}, LimitUnused, "all-denied", strconv.Itoa(len(calls)))
		}
	}
}
