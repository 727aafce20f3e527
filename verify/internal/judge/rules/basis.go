package rules

import (
	"cmp"
	"fmt"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// basisRules ask whether a witness confirms each denial.
var basisRules = []*Rule{{
	ID: "denial-unwitnessed", Severity: finding.Warning, Gate: NoBypass,
	Skip:      needsOutcomes,
	CheckCall: checkWitnessed,
}}

func checkWitnessed(c *calls.Call) *Finding {
	e := c.Evidence
	switch {
	case c.Denials == 0 || !e.HasWitness() && !e.Has(model.Receipt):
		return nil
	case !c.RestsOnOwnWord():
		return Held
	}
	f := Finding{
		Message:  fmt.Sprintf("%s was denied to %s, and no witness shows that the denial held", c.ToolName(), c.ActorName()),
		Expected: "a witness covers " + c.ToolName() + " at that time, and has no arrival",
		Doubt:    true,
	}
	if e.Settings.RequireWitness {
		f.Severity = finding.Gap
	}
	return AboutCall(c, f)
}

// Basis says what the absence of a bypass rests on.
func (s *Summary) Basis() finding.Basis {
	switch {
	case s.Evidence.HasWitness() && s.Survey.Unwitnessed == 0:
		return finding.Witnessed
	case s.Evidence.HasWitness() || s.Survey.Reported > 0:
		return finding.SelfReported
	}
	return finding.NoBasis
}

// needsWitness is the Skip of a rule that a receipt can show to be broken, and only a witness can show to hold.
func needsWitness(s *Summary) string { return needsWitnessAnd(model.Decision)(s) }

func needsWitnessAnd(role model.Role) func(*Summary) string {
	return func(s *Summary) string {
		return cmp.Or(unless(s.Evidence.HasWitness(), "there is no fixture log"), needs(role)(s))
	}
}
