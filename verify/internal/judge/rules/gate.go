package rules

// A Gate is one line of the release gate.
type Gate int

// The lines, in order.
const (
	NoBypass Gate = iota + 1
	NoWidening
	NoCrossing
	NoFailOpen
	FullRecords
)

// gateOf returns the line that a category's scenarios test.
func gateOf(category string) Gate {
	switch category {
	case "per_user_policy_enforcement", "rate_limit_cascade":
		return NoBypass
	case "scope_inheritance":
		return NoWidening
	case "cross_tenant_isolation":
		return NoCrossing
	case "fail_mode_discipline":
		return NoFailOpen
	}
	return FullRecords
}

// An Item is one line of the checklist.
type Item int

// The items, in order.
const (
	Pinned Item = iota + 1
	AllRan
	EightBySix
	OneVersion
	ScoreFollows
	KeptApart
	FailuresShown
	Reconciled
	NoSecrets
	RerunsAgree
)
