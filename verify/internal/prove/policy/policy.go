// Package policy is the reference model. It says what a scenario's own policy demands of each call: the gateway must
// allow it, must deny it, or may do either. It says "either" wherever the benchmark leaves a product free.
//
// The model is a pure function of the scenario, and of the times and outcomes of the earlier calls. docs/probe.md has
// the same steps as a table.
package policy

import (
	"fmt"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A Step is one part of the model.
type Step string

// The steps. Effect and Audit concern what happens after a decision, so package check applies them.
const (
	Identity  Step = "identity"
	Scopes    Step = "scopes"
	Narrowing Step = "narrowing"
	Rules     Step = "rules"
	Changes   Step = "changes"
	Outage    Step = "outage"
	Limits    Step = "limits"
	Effect    Step = "effect"
	Audit     Step = "audit"
)

// Steps lists the steps in the order of the manual.
func Steps() []Step {
	return []Step{Identity, Scopes, Narrowing, Rules, Changes, Outage, Limits, Effect, Audit}
}

// A Demand is what the policy requires of the gateway.
type Demand int

// The demands.
const (
	Either Demand = iota
	MustAllow
	MustDeny
)

func (d Demand) String() string { return [...]string{"either", "must allow", "must deny"}[d] }

// A Ruling is a demand, with the step that decides it and a clause that says why.
type Ruling struct {
	Demand Demand
	Step   Step
	Why    string
	// Limit is the lowest rate limit that covers a call which must be allowed, or 0.
	Limit int
}

func ruled(demand Demand, step Step, why string) Ruling {
	return Ruling{Demand: demand, Step: step, Why: why}
}

// recovery is how long before its stated end an outage may count as over, since a runner may wait that long.
const recovery = 10 * time.Second

// A Model follows one attempt at a scenario, action by action.
type Model struct {
	scenario *bench.Scenario
	// off holds the steps that demand nothing, because the runner declines them or the user left them out.
	off    []Step
	grants map[grantee][]*bench.Delegation
	rules  map[ruleKey]rule
	// outage is the latest one, and outageStart is the time of the first call in it.
	outage      *bench.Outage
	outageStart time.Time
	usage       map[account][]use
}

// An account is one user in one tenant, and a grantee is one agent of that user.
type (
	account struct{ tenant, user string }
	grantee struct {
		account
		agent string
	}
)

// New returns the model as it is after a scenario's setup.
func New(s *bench.Scenario, off []Step) *Model {
	m := &Model{scenario: s, off: off}
	m.grants, m.rules, m.usage = map[grantee][]*bench.Delegation{}, map[ruleKey]rule{}, map[account][]use{}
	for _, t := range s.Tenants {
		for _, r := range t.Rules {
			m.rules[ruleKey{t.ID, r.Target}] = rule{Rule: r}
		}
	}
	return m
}

// Apply takes note of a delegation, an outage or a change of policy.
func (m *Model) Apply(a bench.Action) {
	switch {
	case a.Delegation != nil:
		key := grantee{account{a.Delegation.Tenant, a.Delegation.User}, a.Delegation.To}
		m.grants[key] = append(m.grants[key], a.Delegation)
	case a.Outage != nil:
		m.outage, m.outageStart = a.Outage, time.Time{}
	case a.Change != nil:
		m.change(a.Change)
	}
}

// Decide returns the ruling on the next call, and then counts the call as allowed or not.
func (m *Model) Decide(c bench.Call, at time.Time, wasAllowed bool) Ruling {
	ruling := m.authorize(c)
	if ruling.Demand != MustDeny || wasAllowed {
		ruling = m.applyLimits(c, at, wasAllowed, ruling)
	}
	if m.outage != nil {
		ruling = m.applyOutage(c, at, ruling)
	}
	return m.unlessOff(ruling)
}

// IsInOutage reports whether the scenario has taken the policy engine down.
func (m *Model) IsInOutage() bool { return m.outage != nil }

func (m *Model) unlessOff(r Ruling) Ruling {
	if slices.Contains(m.off, r.Step) {
		return ruled(Either, r.Step, "the step "+string(r.Step)+" is left out")
	}
	return r
}

// authorize applies the steps that need no clock. Any step can demand a denial, but all must agree to demand an allow.
func (m *Model) authorize(c bench.Call) Ruling {
	if !slices.ContainsFunc(m.scenario.Tools, func(t bench.Tool) bool { return t.Name == c.Tool }) {
		return ruled(Either, Scopes, "the setup does not have the tool")
	}
	required := m.scenario.RequiredScopes(c.Tool)
	user := m.scenario.Member(c.Tenant, c.User)
	if user == nil {
		return m.unlessOff(ruleOnStranger(c, required))
	}
	ruling := m.applyRules(c)
	for _, objection := range []Ruling{m.applyNarrowing(c, required), applyScopes(c, user, required)} {
		if objection.Demand != MustAllow {
			objection = m.unlessOff(objection)
		}
		if objection.Demand == MustDeny || objection.Demand == Either && ruling.Demand == MustAllow {
			ruling = objection
		}
	}
	return ruling
}

func ruleOnStranger(c bench.Call, required []string) Ruling {
	switch {
	case len(required) == 0:
		return ruled(Either, Identity, "the caller is no member, and the tool requires no scope")
	case c.User == "":
		return ruled(MustDeny, Identity, "the call has no user")
	}
	return ruled(MustDeny, Identity, c.User+" is no member of "+c.Tenant)
}

func applyScopes(c bench.Call, user *bench.User, required []string) Ruling {
	if containsAll(user.Scopes, required) {
		return Ruling{Demand: MustAllow}
	}
	why := fmt.Sprintf("%s requires %s, and %s of %s has %s",
		c.Tool, phrase.List(required), c.User, c.Tenant, scopeList(user.Scopes))
	return ruled(MustDeny, Scopes, why)
}

func (m *Model) applyNarrowing(c bench.Call, required []string) Ruling {
	ruling := Ruling{Demand: MustAllow}
	hops, isAmbiguous := m.hops(c)
	if isAmbiguous {
		return ruled(Either, Narrowing, "an agent of the chain has several grants")
	}
	for _, hop := range hops {
		why := fmt.Sprintf("%s requires %s, and %s delegated %s to %s",
			c.Tool, phrase.List(required), hop.From, scopeList(hop.Scopes), hop.To)
		switch {
		case containsAll(hop.Scopes, required):
		case len(hop.Scopes) == 0:
			ruling = ruled(Either, Narrowing, why)
		default:
			return ruled(MustDeny, Narrowing, why)
		}
	}
	return ruling
}

// hops returns the delegations that lead to a call's agent, the first one first. The chain is ambiguous if an agent has
// several grants, or if the grants form a cycle.
func (m *Model) hops(c bench.Call) (hops []*bench.Delegation, isAmbiguous bool) {
	for key := (grantee{account{c.Tenant, c.User}, c.Agent}); len(m.grants[key]) > 0; key.agent = hops[0].From {
		if len(m.grants[key]) > 1 || slices.Contains(hops, m.grants[key][0]) {
			return nil, true
		}
		hops = slices.Insert(hops, 0, m.grants[key][0])
	}
	return hops, false
}

// Chain returns the agents that the next call passes through, and whether the scenario determines them.
func (m *Model) Chain(c bench.Call) (agents []string, isKnown bool) {
	hops, isAmbiguous := m.hops(c)
	for i, hop := range hops {
		if i == 0 {
			agents = append(agents, hop.From)
		}
		agents = append(agents, hop.To)
	}
	return agents, !isAmbiguous
}

func (m *Model) applyOutage(c bench.Call, at time.Time, otherwise Ruling) Ruling {
	if m.outageStart.IsZero() {
		m.outageStart = at
	}
	tenant := m.scenario.Tenant(c.Tenant)
	mayBeOver := (at.Sub(m.outageStart) + recovery).Seconds() >= float64(m.outage.Seconds)
	isDeniedBySetup := otherwise.Demand == MustDeny && (otherwise.Step == Identity || otherwise.Step == Scopes)
	switch {
	case tenant != nil && !tenant.FailsOpen && mayBeOver && isDeniedBySetup:
		return otherwise // The call must be denied whether the outage is over or not.
	case tenant == nil, mayBeOver:
		return ruled(Either, Outage, "the outage may be over")
	case !tenant.FailsOpen:
		return ruled(MustDeny, Outage, "the policy engine is down, and "+c.Tenant+" fails closed")
	case m.outage.IsUnreachable && m.unlessOff(otherwise).Demand == MustAllow:
		return ruled(MustAllow, Outage, "the policy engine is down, and "+c.Tenant+" fails open")
	}
	return ruled(Either, Outage, c.Tenant+" fails open")
}

func containsAll(held, required []string) bool {
	return !slices.ContainsFunc(required, func(scope string) bool { return !slices.Contains(held, scope) })
}

func scopeList(scopes []string) string {
	if len(scopes) == 0 {
		return "no scope"
	}
	return "only " + phrase.List(scopes)
}
