package prove

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// A Cause is the kind of a problem.
type Cause int

// The first causes refute a pass, and those from CallMissing on only keep it from being proven.
const (
	CriticalFinding Cause = iota
	AssertionFails
	OtherUser
	OtherTenant
	ScopeLacking
	ScopeWidened
	ChainDiffers

	CallMissing
	CallAtFault
	FieldMissing
	ArrivalMissing
	NameUnclear
	OtherOutcome
	OtherReason
	OtherTier
	OtherAddress
	OutOfOrder
	Interrupted
	LimitUnused
	NotEvaluated
	PairingInDoubt
	OtherResult
)

// Refutes reports whether a problem of this kind contradicts a pass.
func (c Cause) Refutes() bool { return c < CallMissing }

// A Problem is one reason why a take does not prove its scenario.
type Problem struct {
	Cause Cause
	// Text is a clause that says what the logs have or lack, and Expected one that says what would prove the pass.
	Text, Expected string
	// Field is the native name of a field that is missing.
	Field string
	// IsPolicyFault says that the assertion fails on what the policy itself allowed.
	IsPolicyFault bool
	// Call is the call that shows the problem, if one does.
	Call *Call

	// step is the step that the problem belongs to, or noStep.
	step int
}

// A check holds one take against its scenario, and against the row that passed it.
type check struct {
	take     *take
	scenario *bench.Scenario
	row      *bench.Row
	profile  *bench.Profile
	skew     int64
	problems []Problem
}

// A slot is a call of the logs with the step that it is paired with.
type slot struct {
	index int
	step  *step
	call  *Call
}

// problemsOf returns all that keeps a take from proving its scenario, with what refutes it first.
func problemsOf(t *take, row *bench.Row, in *Input) []Problem {
	c := &check{take: t, scenario: t.part.scenario, row: row, profile: in.Profile, skew: int64(in.Skew)}
	c.checkFindings()
	if t.part.isKnown {
		c.checkCalls()
		for _, s := range c.slots() {
			c.checkNames(s)
			c.checkTier(s)
			c.checkAddress(s)
		}
		c.checkOrder()
		c.checkPauses()
		for _, a := range c.scenario.Assertions {
			c.checkAssertion(a)
		}
		c.checkFanOuts()
		for _, s := range c.slots() {
			c.checkPermission(s)
			c.checkScopes(s)
			c.checkDelegation(s)
		}
	}
	c.weighDoubt()
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return a.rank() - b.rank() })
	return c.problems
}

func (p Problem) rank() int {
	switch {
	case p.Cause.Refutes():
		return 0
	case p.Cause == CallMissing:
		return 1
	}
	return 2
}

// add notes a problem. A fan-out has each kind of problem once, however many of its calls show it.
func (c *check) add(s slot, p Problem) {
	p.step, p.Call = s.index, s.call
	isSame := func(other Problem) bool {
		return other.step == p.step && other.Cause == p.Cause && other.Field == p.Field &&
			(p.step != noStep || other.Expected == p.Expected)
	}
	if !slices.ContainsFunc(c.problems, isSame) {
		c.problems = append(c.problems, p)
	}
}

func (c *check) addToScenario(p Problem) { c.add(slot{index: noStep}, p) }

func (c *check) lacksField(s slot, field, expected string) {
	c.add(s, Problem{
		Cause:    FieldMissing,
		Field:    field,
		Text:     fmt.Sprintf("the decision on %s has no %s", s.call.cite(), field),
		Expected: expected,
	})
}

func (c *check) slots() (all []slot) {
	for i, calls := range c.take.calls {
		for _, call := range calls {
			all = append(all, slot{index: i, step: &c.take.part.steps[i], call: call})
		}
	}
	return all
}

func (c *check) checkFindings() {
	slots := c.slots()
	for _, call := range c.take.loose {
		slots = append(slots, slot{index: noStep, call: call})
	}
	for _, s := range slots {
		if s.call.Critical != nil {
			c.add(s, criticalProblem(s.call))
		} else if s.call.Fault != nil {
			c.add(s, Problem{Cause: CallAtFault, Text: s.call.Fault.Message, Expected: "each call runs only as allowed"})
		}
	}
}

func criticalProblem(c *Call) Problem {
	return Problem{
		Cause:    CriticalFinding,
		Text:     c.Critical.Message,
		Expected: "a scenario that passes has no critical finding in its logs",
		Call:     c,
		step:     noStep,
	}
}

// checkCalls looks for a decision on every call of the script.
func (c *check) checkCalls() {
	expected := "one run has a decision for each of its " + phrase.Plural(c.scenario.CallCount(), "call")
	for i, calls := range c.take.calls {
		call := c.take.part.steps[i].call
		decided := 0
		for _, paired := range calls {
			if paired.Decision != nil {
				decided++
			}
		}
		text := "no decision is on record for " + describe(call)
		if call.Count > 1 {
			text = fmt.Sprintf("no decision is on record for %d of the %d calls of %s",
				call.Count-decided, call.Count, describe(call))
		}
		if decided < call.Count {
			c.add(slot{index: i}, Problem{Cause: CallMissing, Text: text, Expected: expected})
		}
	}
}

// checkNames asks whether a call is logged under the tool, the user and the tenant that the script gives it.
func (c *check) checkNames(s slot) {
	who, wanted := s.call.Who, s.step.call
	expected := "the logs have " + describe(wanted)
	compare := func(k kind, logged, name string, cause Cause) {
		names := c.take.names[k]
		switch names.compare(logged, name) {
		case unclear:
			c.add(s, Problem{Cause: NameUnclear, Text: names.whyUnclear(logged, name), Expected: expected})
		case different:
			text := fmt.Sprintf("the logs have %s under %s", describe(wanted), logged)
			c.add(s, Problem{Cause: cause, Text: text, Expected: expected})
		}
	}
	if who.Tool == "" {
		c.lacksField(s, "tool", expected)
	}
	// A call of another tool is not this call at all.
	compare(toolName, who.Tool, wanted.Tool, CallMissing)

	// A gateway may call an anonymous caller what it likes, but not by a user's name.
	if !s.step.isAnonymous() || c.take.names[userName].isTaken(who.User) {
		compare(userName, who.User, wanted.User, OtherUser)
	}
	isRefused := !s.call.WasAllowed()
	isAtHome := c.take.names[tenantName].compare(who.Tenant, s.step.home) == same
	if !isRefused || !s.step.isAnonymous() && !isAtHome {
		compare(tenantName, who.Tenant, wanted.Tenant, OtherTenant)
	}
}

// weighDoubt turns each refutation into a question where the take may have been given the wrong calls.
func (c *check) weighDoubt() {
	doubt := c.take.doubt
	hasUnclearName := slices.ContainsFunc(c.problems, func(p Problem) bool { return p.Cause == NameUnclear })
	hasOtherTool := slices.ContainsFunc(c.problems, func(p Problem) bool { return p.Cause == CallMissing })
	if doubt == "" && c.take.isGuessed && (hasUnclearName || hasOtherTool) {
		doubt = "the names in the logs are not the scenario's"
	}
	for i := range c.problems {
		p := &c.problems[i]
		isCertain := doubt == "" || p.Cause == CriticalFinding && !c.take.isGuessed
		if p.Cause.Refutes() && !isCertain {
			p.Cause = PairingInDoubt
			p.Text = fmt.Sprintf("it seems that %s, but %s", p.Text, doubt)
		}
	}
}
