package check

import "github.com/govverify/govverify/verify/internal/prove/policy"

// A Cause is the kind of a problem.
type Cause int

// The first causes refute a scenario. Those from CallMissing on only keep it from being proven.
const (
	CriticalFinding Cause = iota
	AssertionFails
	OtherUser
	OtherTenant
	AllowedAgainstPolicy
	DeniedAgainstPolicy
	ScopeWidened
	ChainDiffers
	EntryMissing
	EntryFalse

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
	RunnerFailed
)

// Refutes reports whether a problem of this kind contradicts a pass.
func (c Cause) Refutes() bool { return c < CallMissing }

// NoStep is the step of a problem that belongs to the whole scenario.
const NoStep = -1

// A Problem is one reason why an attempt does not prove its scenario.
type Problem struct {
	Cause Cause
	// Text is a clause that says what the logs have or lack, and Expected one that says what would prove the scenario.
	Text, Expected string
	// Field is the native name of a field that is missing.
	Field string
	// Setting is a line of configuration that settles the doubt, if it is true.
	Setting string
	// Rule is the step of the reference model that the call breaks.
	Rule policy.Step
	// IsPolicyFault says that the assertion wants a denial, and that the system's own audit entry allows the call.
	IsPolicyFault bool
	// Call is the call that shows the problem, if one does.
	Call *Call
	// Step is the index of the scenario's call that the problem belongs to, or NoStep.
	Step int
	// Diagnosis is a guess at the bug. It groups findings, and decides nothing.
	Diagnosis Diagnosis
}

// A Diagnosis names a kind of bug.
type Diagnosis struct{ ID, Title, Hypothesis, Fix string }

func (p Problem) rank() int {
	switch {
	case p.Cause.Refutes():
		return 0
	case p.Cause == CallMissing:
		return 1
	}
	return 2
}

func criticalProblem(c *Call) Problem {
	const expected = "a scenario that passes has no critical finding in its logs"
	return Problem{Cause: CriticalFinding, Text: c.Critical.Message, Expected: expected, Call: c, Step: NoStep}
}
