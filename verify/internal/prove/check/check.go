package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// A checker checks one attempt against its scenario.
type checker struct {
	*Attempt
	in *Input
	// observations are those of the row that passed the scenario. A suite has none.
	observations []*bench.Observation
	// assertion is the one that is being evaluated, or nil.
	assertion *bench.Assertion
}

// A match is a call of the logs with the scenario's call that it is paired with.
type match struct {
	step   int
	wanted bench.Call
	call   *Call
}

// verify returns a copy of an attempt with all the problems that keep it from proving its scenario.
func verify(in *Input, a *Attempt, observations []*bench.Observation) *Attempt {
	c := &checker{Attempt: new(*a), in: in, observations: observations}
	c.checkFindings()
	if c.isKnown {
		c.checkCalls()
		for _, m := range c.matches() {
			c.checkNames(m)
			c.checkTierAndAddress(m)
		}
		c.checkOrder()
		c.checkPauses()
		for _, assertion := range c.Scenario.Assertions {
			c.assertion = &assertion
			c.checkAssertion(assertion)
		}
		c.assertion = nil
		c.checkFanOuts()
		c.checkPolicy()
	}
	c.weighDoubt()
	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return a.rank() - b.rank() })
	return c.Attempt
}

// whole stands for the whole scenario, in a problem that belongs to no step.
var whole = match{step: NoStep}

// add notes a problem, and returns it. A step has each kind of problem once, however many of its calls show it.
func (c *checker) add(m match, cause Cause, name string, values ...string) *Problem {
	p := Problem{Cause: cause, Step: m.step, Call: m.call, Assertion: c.assertion, Case: name, Values: values}
	isSame := func(other Problem) bool {
		return other.Step == p.Step && other.Cause == cause && (cause != FieldMissing || slices.Equal(other.Values, values)) &&
			(p.Step != NoStep || other.Assertion == p.Assertion)
	}
	if slices.ContainsFunc(c.Problems, isSame) {
		return &p
	}
	c.Problems = append(c.Problems, p)
	return &c.Problems[len(c.Problems)-1]
}

func (c *checker) lacksField(m match, field string) { c.add(m, FieldMissing, "lacks-field", field) }

func (c *checker) unclearName(m match, k kind, logged, name string) {
	c.add(m, NameUnclear, "unclear-name", logged, name).Naming = c.names[k]
}

func (c *checker) matches() (all []match) {
	for i, paired := range c.Steps {
		for _, call := range paired {
			all = append(all, match{i, c.Scenario.Calls[i], call})
		}
	}
	return all
}

func (c *checker) checkFindings() {
	matches := c.matches()
	for _, call := range c.Loose {
		matches = append(matches, match{step: NoStep, call: call})
	}
	for _, m := range matches {
		if m.call.IsCritical {
			c.add(m, CriticalFinding, "critical")
		} else if m.call.IsAtFault {
			c.add(m, CallAtFault, "at-fault")
		}
	}
}

// checkCalls requires a decision for every call of the script, and a witness that is not idle.
func (c *checker) checkCalls() {
	for i, wanted := range c.Scenario.Calls {
		if decided := calls.Count(c.Steps[i], func(call *Call) bool { return call.Decision != nil }); decided < wanted.Count {
			c.add(match{step: i}, CallMissing, "undecided", strconv.Itoa(wanted.Count-decided))
		}
	}
	if matches := c.matches(); c.in.IsWitnessIdle && len(matches) > 0 {
		c.add(matches[0], ArrivalMissing, "idle-witness")
	}
}

// checkNames asks whether a call is logged under the tool, the user and the tenant that the script gives it.
func (c *checker) checkNames(m match) {
	who := m.call.Who
	compare := func(k kind, logged, name string, cause Cause) {
		switch c.names[k].compare(logged, name) {
		case unclear:
			c.unclearName(m, k, logged, name)
		case different:
			c.add(m, cause, "other-name", logged)
		}
	}
	if who.Tool == "" {
		c.lacksField(m, "tool")
	}
	// A call of another tool is not this call at all.
	compare(toolName, who.Tool, m.wanted.Tool, CallMissing)
	if c.run.isSuite && slices.Contains(c.run.off, policy.Audit) {
		return
	}
	// A gateway may log an anonymous caller under any name that is not a user's.
	if m.wanted.User != "" || c.names[userName].isTaken(who.User) {
		compare(userName, who.User, m.wanted.User, OtherUser)
	}
	for _, own := range m.call.Written {
		if c.Scenario.Member(m.wanted.Tenant, m.wanted.User) != nil {
			compare(writtenUser, own.User, m.wanted.User, OtherUser)
			compare(writtenTenant, own.Tenant, m.wanted.Tenant, OtherTenant)
		}
	}
	isRefusedStranger := !m.call.WasAllowed() && c.Scenario.Member(m.wanted.Tenant, m.wanted.User) == nil
	_, home := c.Scenario.User(m.wanted.User)
	for _, tenant := range m.call.Tenants {
		isAtHome := isRefusedStranger && home != nil && c.names[tenantName].compare(tenant, home.ID) == same
		switch {
		case isAtHome && (m.call.IsOfRun || c.in.Declared.LogsHomeTenant):
		case isAtHome:
			c.add(m, NameUnclear, "home-tenant", tenant, m.wanted.Tenant)
		case m.wanted.User == "" && isRefusedStranger && !c.names[tenantName].isTaken(tenant):
			c.unclearName(m, tenantName, tenant, m.wanted.Tenant)
		default:
			compare(tenantName, tenant, m.wanted.Tenant, OtherTenant)
		}
	}
}

// checkTierAndAddress asks whether a call was decided at the script's tier, and displays its own user's address.
func (c *checker) checkTierAndAddress(m match) {
	if m.call.IsAtOtherTier(m.wanted.Tier) {
		c.add(m, OtherTier, "other-tier", m.call.Who.Tier, m.wanted.Tier)
	}
	anywhere, _ := c.Scenario.User(m.wanted.User)
	user, d := cmp.Or(c.Scenario.Member(m.wanted.Tenant, m.wanted.User), anywhere), m.call.Decision
	// People may share a plain name, so only an address tells who is meant.
	if d == nil || user == nil || user.Email == "" || !strings.Contains(d.Email(), "@") || d.Email() == d.Actor {
		return
	}
	switch c.names[emailName].compare(d.Email(), user.Email) {
	case unclear:
		c.unclearName(m, emailName, d.Email(), user.Email)
	case different:
		c.add(m, OtherAddress, "other-address", d.Email(), user.UID)
	}
}

// checkOrder reports a step whose calls all precede the previous step's by more than the skew. It allows no skew within one
// file if either step is a fan-out, or if both have the same tool, user and tenant. It exempts suites.
func (c *checker) checkOrder() {
	for i := 1; i < len(c.Steps); i++ {
		if len(c.Steps[i-1]) == 0 || len(c.Steps[i]) == 0 {
			continue
		}
		a, b := c.Scenario.Calls[i-1], c.Scenario.Calls[i]
		before, after := slices.MinFunc(c.Steps[i-1], ByTime), slices.MaxFunc(c.Steps[i], ByTime)
		testsChange := a.Count > 1 || b.Count > 1 || a.Tool == b.Tool && a.User == b.User && a.Tenant == b.Tenant
		leeway := int64(c.in.Skew)
		if testsChange && before.At.File == after.At.File {
			leeway = 0
		}
		if after.Time != 0 && before.Time-after.Time > leeway && !c.run.isSuite {
			c.add(match{step: i, call: after}, OutOfOrder, "out-of-order", before.String())
		}
	}
}

// checkPauses reports a long pause between two calls. They may then belong to two attempts, which do not share one state.
func (c *checker) checkPauses() {
	matches := c.matches()
	slices.SortFunc(matches, func(a, b match) int { return ByTime(a.call, b.call) })
	for i := 1; i < len(matches); i++ {
		before, after := matches[i-1].call, matches[i].call
		pause := time.Duration(after.Time - before.Time)
		if before.Time != 0 && (!before.IsOfRun || !after.IsOfRun) && pause > c.in.Declared.MaxPause()+c.in.Skew {
			c.add(matches[i], Interrupted, "pause", pause.Round(time.Second).String(), before.String(), fmt.Sprintf("%d", pause/time.Second+1))
		}
	}
}

// weighDoubt downgrades each refutation to PairingInDoubt if the attempt may have been paired with the wrong calls.
func (c *checker) weighDoubt() {
	doubt, isUntagged := c.Doubt, c.isUntagged()
	hasOtherNames := func(p Problem) bool { return p.Cause == NameUnclear || p.Cause == CallMissing }
	if doubt == "" && isUntagged && slices.ContainsFunc(c.Problems, hasOtherNames) {
		doubt = "the names in the logs are not the scenario's"
	}
	for i := range c.Problems {
		p := &c.Problems[i]
		isCertain := doubt == "" || p.Cause == CriticalFinding && !isUntagged
		if p.Cause.Refutes() && !isCertain {
			p.Cause, p.Doubt = PairingInDoubt, doubt
		}
	}
}
