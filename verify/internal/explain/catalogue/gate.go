package catalogue

import (
	"cmp"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// A Gate is the ID of one line of the release gate.
type Gate string

// The lines of the gate.
const (
	NoBypass    Gate = "no-bypass"
	NoWidening  Gate = "no-widening"
	NoCrossing  Gate = "no-cross-tenant"
	NoFailOpen  Gate = "no-fail-open"
	FullRecords Gate = "full-records"
)

// Gates lists the lines of the gate in order.
var Gates = [...]Gate{NoBypass, NoWidening, NoCrossing, NoFailOpen, FullRecords}

// An Item is the ID of one line of the checklist.
type Item string

// gateOfScenario returns the line that a scenario's category tests.
func gateOfScenario(id string) Gate { return gateOfCategory(bench.CategoryOf(id)) }

func gateOfCategory(category string) Gate { return cmp.Or(categoryGates[category], FullRecords) }

var categoryGates = map[string]Gate{
	"per_user_policy_enforcement": NoBypass,
	"rate_limit_cascade":          NoBypass,
	"scope_inheritance":           NoWidening,
	"cross_tenant_isolation":      NoCrossing,
	"fail_mode_discipline":        NoFailOpen,
}

// gateOfStep returns the line that a step of the reference model tests.
func gateOfStep(step policy.Step) Gate {
	byStep := map[policy.Step]Gate{policy.Identity: NoCrossing, policy.Narrowing: NoWidening, policy.Outage: NoFailOpen}
	return cmp.Or(byStep[step], NoBypass)
}

// gateOfProblem returns the line that a problem breaks, or "" if its cause implies none.
func gateOfProblem(p *check.Problem) Gate {
	switch p.Cause {
	case check.OtherUser, check.ChainDiffers, check.EntryMissing, check.EntryFalse:
		return FullRecords
	case check.OtherTenant:
		return NoCrossing
	case check.ScopeWidened:
		return NoWidening
	case check.AllowedAgainstPolicy:
		return gateOfStep(p.Rule)
	}
	return ""
}
