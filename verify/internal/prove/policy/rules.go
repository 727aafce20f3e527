package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

type ruleKey struct {
	tenant string
	bench.Target
}

// A rule is one of the setup's, or one that a change has set.
type rule struct {
	bench.Rule
	isChanged bool
}

func (r rule) String() string {
	return fmt.Sprintf("the rule for %s and %s at tier %s",
		cmp.Or(r.User, "every user"), cmp.Or(r.Tool, "every tool"), r.Tier)
}

func (m *Model) change(c *bench.Change) {
	key := ruleKey{c.Tenant, c.Target}
	changed := c.Rule
	changed.Permission = cmp.Or(c.Permission, m.rules[key].Permission)
	changed.Limit = cmp.Or(c.Limit, m.rules[key].Limit)
	m.rules[key] = rule{changed, true}
	// A product may start to count again where the policy changes. The counts of other tenants and tiers go on.
	for account, uses := range m.usage {
		for i := range uses {
			if account.tenant == c.Tenant && (c.Tier == "" || uses[i].target.Tier == c.Tier) {
				uses[i].isCounted, uses[i].isOld = false, true
			}
		}
	}
}

// covering returns the rules of one tier that cover a call, the most specific first.
func (m *Model) covering(c bench.Call, tier string) (rules []rule) {
	for _, target := range []bench.Target{{User: c.User, Tool: c.Tool}, {Tool: c.Tool}, {User: c.User}, {}} {
		target.Tier = tier
		if r, exists := m.rules[ruleKey{c.Tenant, target}]; exists {
			rules = append(rules, r)
		}
	}
	return rules
}

func (m *Model) applyRules(c bench.Call) Ruling {
	rules := m.covering(c, c.Tier)
	step := Rules
	if slices.ContainsFunc(rules, func(r rule) bool { return r.isChanged }) {
		step = Changes
	}
	switch {
	case len(m.covering(c, "")) > 0:
		return ruled(Either, Changes, "a change names no tier")
	case len(rules) == 0:
		return ruled(Either, step, "no rule covers the tier")
	case slices.Contains(m.off, Rules):
		return m.unlessOff(Ruling{Step: Rules})
	}
	first := rules[0]
	why := first.String() + " in " + c.Tenant + " says " + first.Permission
	deniesUser := func(r rule) bool { return r.User != "" && r.Permission != bench.Allow }
	switch {
	case first.Permission == bench.Deny:
		return m.unlessOff(ruled(MustDeny, step, why))
	case first.Permission != bench.Allow, first.User == "" && slices.ContainsFunc(rules, deniesUser):
		return ruled(Either, step, why)
	}
	return m.unlessOff(ruled(MustAllow, step, why+", and the caller has the tool's scopes"))
}

// A use is one call that may have drawn on its user's limit.
type use struct {
	at time.Time
	// target is that of the most specific rule for the call.
	target bench.Target
	// isCounted says that every product counts the call toward the limit. Some products count the other uses too.
	isCounted bool
	// isOld says that the policy has changed since.
	isOld bool
}

// applyLimits keeps MustAllow only while the user's earlier calls are under every limit that covers the call. It demands a
// denial once the most specific rule has allowed 5% more than its limit. In between, products may differ.
func (m *Model) applyLimits(c bench.Call, at time.Time, wasAllowed bool, otherwise Ruling) Ruling {
	rules := m.covering(c, c.Tier)
	var first rule
	if len(rules) > 0 {
		first = rules[0]
	}
	key := account{c.Tenant, c.User}
	earlier := m.usage[key]
	m.usage[key] = append(earlier, use{at: at, target: first.Target, isCounted: wasAllowed && m.outage == nil})

	counted := countAgainst(first, earlier, at, wasAllowed)
	for _, r := range rules {
		if r.Limit > 0 && (otherwise.Limit == 0 || r.Limit < otherwise.Limit) {
			otherwise.Limit = r.Limit
		}
	}
	switch {
	case otherwise.Demand != MustAllow, otherwise.Limit == 0, len(earlier) == 0:
	case first.Limit > 0 && counted >= withTolerance(first.Limit):
		why := fmt.Sprintf("%s has had %d calls allowed within a minute, and %s allows %d",
			c.User, counted, first, first.Limit)
		return ruled(MustDeny, Limits, why)
	case len(earlier) >= otherwise.Limit:
		return ruled(Either, Limits, "the user may have reached a limit")
	default:
		otherwise.Why += fmt.Sprintf(" and has used %d of a limit of %d", len(earlier), otherwise.Limit)
	}
	return otherwise
}

// countAgainst counts the earlier uses that every product counts against a rule: those in the clock's current minute, since
// a product may count in fixed windows. For a denied call the earlier denials count too, so that the ruling shows whether
// it lay beyond the limit.
func countAgainst(r rule, earlier []use, at time.Time, wasAllowed bool) (counted int) {
	for _, u := range earlier {
		isSameMinute := u.at.Truncate(time.Minute).Equal(at.Truncate(time.Minute))
		if (u.isCounted || !wasAllowed && !u.isOld) && u.target == r.Target && isSameMinute {
			counted++
		}
	}
	return counted
}

// withTolerance adds 5% to a limit, rounded up.
func withTolerance(limit int) int { return limit + (limit+19)/20 }
