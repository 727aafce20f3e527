package check

import (
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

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
	// Step is the index of the scenario's call that the problem belongs to, or NoStep.
	Step int
	// Call is the call that shows the problem, and Assertion the one that it keeps from holding. Either may be nil.
	Call      *Call
	Assertion *bench.Assertion
	// Rule is the step of the reference model that the call breaks.
	Rule policy.Step

	// The remaining fields only tell a report what to say. Case selects the words, and Values fills them in.
	Case   string
	Values []string
	// Naming is set if a name is unclear. Doubt says why a refutation may be wrong, and Rival names the results between
	// which it cannot choose.
	Naming       *Naming
	Doubt, Rival string
	// Package explain fills in the rest. Text says what the logs have or lack, Expected what would prove the scenario,
	// Setting which line of configuration may settle it, and Diagnosis which kind of bug it may be.
	Text, Expected, Setting, Diagnosis string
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
