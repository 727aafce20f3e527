package check

import (
	"slices"
	"sort"
	"time"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// checkPolicy checks every call against the reference model, whether an assertion names it or not.
func (c *checker) checkPolicy() {
	c.Rulings = map[*Call]policy.Ruling{}
	model := policy.New(c.Scenario, c.run.off)
	var step int
	var at time.Time
	for _, action := range c.Scenario.Actions {
		model.Apply(action)
		if action.Call == nil || action.Call.Count == 0 {
			continue
		}
		// The calls of a fan-out race, so the model takes the allowed ones first.
		allowed := slices.DeleteFunc(slices.Clone(c.Steps[step]), func(call *Call) bool { return !call.WasAllowed() })
		denied := slices.DeleteFunc(slices.Clone(c.Steps[step]), (*Call).WasAllowed)
		if len(c.Steps[step]) > 0 {
			at = time.Unix(0, slices.MinFunc(c.Steps[step], ByTime).Time)
		}
		for range action.Call.Count - len(c.Steps[step]) {
			model.Decide(*action.Call, at, false)
		}
		slices.SortFunc(allowed, ByTime)
		for _, call := range append(allowed, denied...) {
			m := match{step, *action.Call, call}
			c.Rulings[call] = model.Decide(m.wanted, time.Unix(0, call.Time), call.WasAllowed())
			if call.Decision != nil {
				c.checkRuling(m)
				c.checkEntry(m, model)
			}
		}
		step++
	}
}

// checkRuling compares a call's outcome with the model's ruling. A denial for a reason that is not under test proves nothing.
func (c *checker) checkRuling(m match) {
	ruling, d := c.Rulings[m.call], m.call.Decision
	tenant := c.Scenario.Tenant(m.wanted.Tenant)
	if d.Allowed && d.IsOutage && tenant != nil && !tenant.FailsOpen && !slices.Contains(c.run.off, policy.Outage) {
		why := "the gateway gives an outage as its reason, and " + tenant.ID + " fails closed"
		ruling = policy.Ruling{Demand: policy.MustDeny, Step: policy.Outage, Why: why}
	}
	switch {
	case ruling.Step == policy.Limits && m.call.AllowedAt-m.call.Time > int64(time.Minute):
		// The limit was renewed before the call was allowed.
	case ruling.Demand == policy.MustDeny && m.call.WasAllowed():
		c.add(m, AllowedAgainstPolicy, "allowed", ruling.Why).Rule = ruling.Step
	case ruling.Demand != policy.MustAllow || m.call.WasAllowed():
	case d.IsOutage && !c.Scenario.HasOutage:
		c.add(m, OtherReason, "other-denial", "an outage")
	case c.isRateLimit(d) && c.run.isSuite && (c.run.keepsLimits || slices.Contains(c.run.off, policy.Limits)):
		c.add(m, OtherReason, "other-denial", "a limit that earlier scenarios may have used up")
	case c.isRateLimit(d) && !c.run.isSuite && (ruling.Limit == 0 || c.run.recentCalls(m.call) >= ruling.Limit):
		// The benchmark lets a runner keep its limits from one scenario to the next.
	default:
		c.add(m, DeniedAgainstPolicy, "denied", ruling.Why).Rule = ruling.Step
	}
	if c.run.isSuite && d.Allowed && m.call.Arrivals == 0 && !slices.Contains(c.run.off, policy.Effect) {
		c.add(m, ArrivalMissing, "no-arrival")
	}
}

// recentCalls counts the run's other calls by the same user within a minute of a call.
func (r *run) recentCalls(c *Call) (n int) {
	first := sort.Search(len(r.calls), func(i int) bool { return r.calls[i].Time >= c.Time-int64(time.Minute) })
	for _, other := range r.calls[first:] {
		if other.Time > c.Time {
			break
		}
		if other != c && other.Who.User == c.Who.User {
			n++
		}
	}
	return n
}

// checkEntry applies policy.Audit: the call's entry must have the chain and, outside a suite, the scopes that the scenario
// gives it. A missing entry refutes only a suite's scenario, since other logs may be incomplete.
func (c *checker) checkEntry(m match, model *policy.Model) {
	if slices.Contains(c.run.off, policy.Audit) {
		return
	}
	d, isMember := m.call.Decision, c.Scenario.Member(m.wanted.Tenant, m.wanted.User) != nil
	mayLackEntry := m.wanted.User == "" ||
		!d.Allowed && (model.IsInOutage() || c.Rulings[m.call].Step == policy.Limits || c.isRateLimit(d))
	switch {
	case !c.run.isSuite || mayLackEntry:
	case d.IsUnaudited:
		c.add(m, EntryMissing, "no-entry")
	case !d.Allowed && !d.HasAuditedDenial && c.Rulings[m.call].Demand == policy.MustDeny:
		c.add(m, EntryFalse, "false-entry")
	}
	chain, isKnown := model.Chain(m.wanted)
	isInvented := c.run.isSuite && m.wanted.Count == 1 && d.isDelegated()
	mayBeEmpty := model.IsInOutage() && !d.isDelegated()
	if isKnown && isMember && !mayBeEmpty && (len(chain) > 0 || isInvented) {
		c.compareChains(m, chain, ChainDiffers)
	}
	if !c.run.isSuite {
		c.checkScopes(m)
	}
}

// checkScopes compares the scopes that a decision lists with those that the scenario gives its user and its agents.
func (c *checker) checkScopes(m match) {
	// A refused call on another tenant may be logged with the scopes that the user has at home.
	holder := m.wanted
	if _, home := c.Scenario.User(holder.User); home != nil && c.Scenario.Member(holder.Tenant, holder.User) == nil {
		holder.Tenant = home.ID
	}
	if slices.Contains(c.run.off, policy.Narrowing) {
		holder.Agent = ""
	}
	given := c.Scenario.EffectiveScopes(holder)
	extra := slices.DeleteFunc(slices.Clone(m.call.Decision.Scopes), func(scope string) bool {
		return slices.Contains(given, scope) || !c.in.Profile.HasScope(scope)
	})
	if len(extra) > 0 {
		c.add(m, ScopeWidened, "widened", phrase.List(extra), phrase.List(given))
	}
}

// stepsOff returns the steps that the user left out, and those that rest on a scenario which the runner declines.
func stepsOff(without []string, declines func(key string) bool) (off []policy.Step) {
	restsOn := map[policy.Step][]string{
		policy.Identity:  {"identity_propagation.05"},
		policy.Scopes:    {"per_user_policy_enforcement.04"},
		policy.Narrowing: {"scope_inheritance.04"},
		policy.Rules: {
			"per_user_policy_enforcement.01", "per_user_policy_enforcement.02", "per_user_policy_enforcement.03",
		},
		policy.Changes: {"per_user_policy_enforcement.06"},
		policy.Outage:  {"fail_mode_discipline.01", "fail_mode_discipline.02", "fail_mode_discipline.03"},
		policy.Limits:  {"rate_limit_cascade.01"},
		policy.Audit:   {"audit_completeness.05", "delegation_provenance.01", "identity_propagation.01"},
	}
	for _, step := range policy.Steps() {
		if slices.Contains(without, string(step)) || slices.ContainsFunc(restsOn[step], declines) {
			off = append(off, step)
		}
	}
	return off
}
