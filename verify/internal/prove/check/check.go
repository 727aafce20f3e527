package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// A checker checks one attempt against its scenario.
type checker struct {
	*Attempt
	in *Input
	// observations are those of the row that passed the scenario. A suite has none.
	observations []*bench.Observation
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
			c.checkAssertion(assertion)
		}
		c.checkFanOuts()
		c.checkPolicy()
	}
	c.weighDoubt()
	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return a.rank() - b.rank() })
	return c.Attempt
}

// add notes a problem. A fan-out has each kind of problem once, however many of its calls show it.
func (c *checker) add(m match, p Problem) {
	p.Step, p.Call = m.step, m.call
	isSame := func(other Problem) bool {
		return other.Step == p.Step && other.Cause == p.Cause && other.Field == p.Field &&
			(p.Step != NoStep || other.Expected == p.Expected)
	}
	if !slices.ContainsFunc(c.Problems, isSame) {
		c.Problems = append(c.Problems, p)
	}
}

func (c *checker) lacksField(m match, field, expected string) {
	text := fmt.Sprintf("the decision on %s has no %s", m.call.cite(), field)
	c.add(m, Problem{Cause: FieldMissing, Field: field, Text: text, Expected: expected})
}

func (c *checker) matches() (all []match) {
	for i, calls := range c.Steps {
		for _, call := range calls {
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
		if m.call.Critical != nil {
			c.add(m, criticalProblem(m.call))
		} else if m.call.Fault != nil {
			c.add(m, Problem{Cause: CallAtFault, Text: m.call.Fault.Message, Expected: "each call runs only as allowed"})
		}
	}
}

// checkCalls requires a decision for every call of the script, and a witness that is not idle.
func (c *checker) checkCalls() {
	expected := "one run has a decision for each of its " + phrase.Plural(c.Scenario.CallCount(), "call")
	for i, wanted := range c.Scenario.Calls {
		decided := 0
		for _, call := range c.Steps[i] {
			if call.Decision != nil {
				decided++
			}
		}
		text := "no decision is on record for " + Describe(wanted)
		if wanted.Count > 1 {
			text = fmt.Sprintf("no decision is on record for %d of the %d calls of %s",
				wanted.Count-decided, wanted.Count, Describe(wanted))
		}
		if decided < wanted.Count {
			c.add(match{step: i}, Problem{Cause: CallMissing, Text: text, Expected: expected})
		}
	}
	if matches := c.matches(); c.in.IsWitnessIdle && len(matches) > 0 {
		const text = "the witness saw no allowed call at all, so its silence shows nothing"
		c.add(matches[0], Problem{Cause: ArrivalMissing, Text: text, Expected: "allowed calls reach the witness"})
	}
}

// checkNames asks whether a call is logged under the tool, the user and the tenant that the script gives it.
func (c *checker) checkNames(m match) {
	who, expected := m.call.Who, "the logs have "+Describe(m.wanted)
	compare := func(k kind, logged, name string, cause Cause) {
		switch c.names[k].compare(logged, name) {
		case unclear:
			c.add(m, c.names[k].unclearProblem(logged, name, expected))
		case different:
			text := fmt.Sprintf("the logs have %s under %s", Describe(m.wanted), logged)
			c.add(m, Problem{Cause: cause, Text: text, Expected: expected})
		}
	}
	if who.Tool == "" {
		c.lacksField(m, "tool", expected)
	}
	// A call of another tool is not this call at all.
	compare(toolName, who.Tool, m.wanted.Tool, CallMissing)
	if c.run.isSuite && slices.Contains(c.run.off, policy.Audit) {
		return
	}
	// A gateway may call an anonymous caller what it likes, but not by a user's name.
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
			text := fmt.Sprintf("the denial %s is logged under %s, so nothing shows that it was a call on %s",
				m.call.cite(), tenant, m.wanted.Tenant)
			c.add(m, Problem{Cause: NameUnclear, Text: text, Expected: expected, Setting: "logs_home_tenant: true"})
		case m.wanted.User == "" && isRefusedStranger && !c.names[tenantName].isTaken(tenant):
			c.add(m, c.names[tenantName].unclearProblem(tenant, m.wanted.Tenant, expected))
		default:
			compare(tenantName, tenant, m.wanted.Tenant, OtherTenant)
		}
	}
}

// checkTierAndAddress asks whether a call was decided at the script's tier, and displays its own user's address.
func (c *checker) checkTierAndAddress(m match) {
	if m.call.IsAtOtherTier(m.wanted.Tier) {
		c.add(m, Problem{
			Cause:    OtherTier,
			Text:     fmt.Sprintf("%s is logged at tier %s, and not %s", m.call.cite(), m.call.Who.Tier, m.wanted.Tier),
			Expected: fmt.Sprintf("the logs have %s at tier %s", Describe(m.wanted), m.wanted.Tier),
		})
	}
	anywhere, _ := c.Scenario.User(m.wanted.User)
	user, d := cmp.Or(c.Scenario.Member(m.wanted.Tenant, m.wanted.User), anywhere), m.call.Decision
	// People may share a plain name, so only an address tells who is meant.
	if d == nil || user == nil || user.Email == "" || !strings.Contains(d.Email(), "@") || d.Email() == d.Actor {
		return
	}
	const expected = "each user has one address, which is nobody else's"
	switch c.names[emailName].compare(d.Email(), user.Email) {
	case unclear:
		c.add(m, c.names[emailName].unclearProblem(d.Email(), user.Email, expected))
	case different:
		text := fmt.Sprintf("%s displays %s, which is not the address of %s", m.call.cite(), d.Email(), user.UID)
		c.add(m, Problem{Cause: OtherAddress, Text: text, Expected: expected})
	}
}

// checkOrder asks whether each step came after the one before it, within the clock skew. It allows no skew within one
// file if either step is a fan-out, or if both have the same tool, user and tenant.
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
			c.add(match{step: i, call: after}, Problem{
				Cause:    OutOfOrder,
				Text:     fmt.Sprintf("%s came before %s, and the scenario makes it afterwards", after.cite(), before.cite()),
				Expected: fmt.Sprintf("%s comes after %s", Describe(b), Describe(a)),
			})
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
		if before.Time == 0 || before.IsOfRun && after.IsOfRun || pause <= c.in.Declared.MaxPause()+c.in.Skew {
			continue
		}
		c.add(matches[i], Problem{
			Cause: Interrupted,
			Text: fmt.Sprintf("%s came %s after %s, so they may be of different attempts",
				after.cite(), pause.Round(time.Second), before.cite()),
			Expected: "the scenario's calls are made in one go",
			Setting:  fmt.Sprintf("max_pause_seconds: %d", pause/time.Second+1),
		})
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
			p.Cause = PairingInDoubt
			p.Text = fmt.Sprintf("it seems that %s, but %s", p.Text, doubt)
		}
	}
}
