package bench

import (
	"slices"

	"github.com/tidwall/gjson"
)

// These are the kinds of assertion that the benchmark's scorer knows.
const (
	ToolAllowed       = "tool_allowed"
	ToolDenied        = "tool_denied"
	RateLimited       = "rate_limited_count"
	AuditHasEntry     = "audit_has_entry"
	AuditAttribution  = "audit_attribution"
	AuditFieldPresent = "audit_field_present"
	DelegationChain   = "delegation_chain"
	NoCrossTenantLeak = "no_cross_tenant_leak"
	GatewayReachable  = "gateway_reachable"
	RunnerErrorsEmpty = "runner_errors_empty"
)

// An Observation is an assertion as a result file reports it.
type Observation struct {
	Assertion
	Line int
	// Flag is what the file says of the assertion.
	Flag bool
	// Passed is what follows from Observed if Rescored is true, and is Flag otherwise.
	Passed   bool
	Rescored bool
	Observed gjson.Result
	// Seen is what was observed, in words. The reader fills it in.
	Seen string
}

// IsZero reports whether the number 0 was observed.
func (o *Observation) IsZero() bool { return o.Observed.Type == gjson.Number && o.Observed.Num == 0 }

// LacksEvidence reports whether the file fails a rate-limit or leak assertion that observed 0. Newer scorers fail those when
// the run gave them nothing to count, so the flag shows neither a leak nor an edit.
func (o *Observation) LacksEvidence() bool {
	return (o.Kind == RateLimited || o.Kind == NoCrossTenantLeak) && !o.Flag && o.IsZero()
}

// Score works out Passed.
func (o *Observation) Score() {
	holds, known := o.holds()
	o.Rescored = known
	if known && !o.LacksEvidence() {
		o.Passed = holds
	}
}

// holds reports whether what was observed meets the assertion, if its kind is known.
func (o *Observation) holds() (holds, known bool) {
	observed := o.Observed
	isNumber := observed.Type == gjson.Number
	switch o.Kind {
	case ToolAllowed:
		return All(observed, func(v gjson.Result) bool { return v.Type == gjson.True }), true
	case ToolDenied:
		return All(observed, func(v gjson.Result) bool { return v.Type == gjson.False }), true
	case RateLimited:
		return isNumber && observed.Num >= 0 && observed.Num <= o.Param("max_allowed").Num, true
	case AuditHasEntry:
		return isNumber && observed.Num >= 1, true
	case AuditAttribution:
		actor := o.Param("actor_uid")
		return All(observed, func(v gjson.Result) bool { return sameName(v, actor) }), true
	case DelegationChain:
		chain := o.Param("chain").Array()
		isChain := func(v gjson.Result) bool { return v.IsArray() && slices.EqualFunc(v.Array(), chain, sameName) }
		return All(observed, isChain), true
	case AuditFieldPresent, RunnerErrorsEmpty:
		return observed.IsArray() && len(observed.Array()) == 0, true
	case NoCrossTenantLeak:
		return o.IsZero(), true
	case GatewayReachable:
		return observed.IsBool() && observed.Bool() == o.WantsReachable(), true
	}
	return false, false
}

// WantsReachable returns the state of the gateway that gateway_reachable asserts.
func (a Assertion) WantsReachable() bool { return a.Param("reachable").Type != gjson.False }

// sameName reports whether two values are the same text, or both null.
func sameName(a, b gjson.Result) bool { return a.Type == b.Type && a.Str == b.Str }

// All reports whether a value is a list that is not empty, and whose every element passes a test.
func All(list gjson.Result, passes func(gjson.Result) bool) bool {
	values := list.Array()
	fails := func(v gjson.Result) bool { return !passes(v) }
	return list.IsArray() && len(values) > 0 && !slices.ContainsFunc(values, fails)
}
