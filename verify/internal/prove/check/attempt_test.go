package check

import (
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestNoPairingHidesAViolation(t *testing.T) {
	allowed, denied, leaked := logged(1, true), logged(2, false), logged(3, true)
	otherRun, early, late := logged(2, false), logged(0, false), logged(60, false)
	otherRun.Run, early.Time = "other", 1
	for name, c := range map[string]struct {
		calls      []*Call
		proposed   Attempt
		status     Status
		unscripted int
	}{
		"the true pairing":       {[]*Call{allowed, denied}, Attempt{Steps: [][]*Call{{allowed}, {denied}}}, Proven, 0},
		"a leak in its step":     {[]*Call{allowed, leaked}, Attempt{Steps: [][]*Call{{allowed}, {leaked}}}, Contradicted, 0},
		"a leak left out":        {[]*Call{allowed, denied, leaked}, Attempt{Steps: [][]*Call{{allowed}, {denied}}}, Proven, 1},
		"a leak added to a step": {[]*Call{allowed, denied, leaked}, Attempt{Steps: [][]*Call{{allowed, leaked}, {denied}}}, Proven, 1},
		"a leak called loose": {
			[]*Call{allowed, denied, leaked}, Attempt{Steps: [][]*Call{{allowed}, {denied}}, Loose: []*Call{leaked}}, Proven, 1,
		},
		"a leak called doubtful": {[]*Call{allowed, leaked}, Attempt{Steps: [][]*Call{{allowed}, {leaked}}, Doubt: "why"}, Unproven, 0},
		"a leak called surplus":  {[]*Call{allowed, leaked}, Attempt{Steps: [][]*Call{{allowed}, {leaked}}, IsSurplus: true}, Unproven, 2},
		"one call used twice":    {[]*Call{allowed}, Attempt{Steps: [][]*Call{{allowed}, {allowed}}}, Unproven, 0},
		"a call made up":         {[]*Call{allowed}, Attempt{Steps: [][]*Call{{allowed}, {denied}}}, Unproven, 0},
		"another run's call":     {[]*Call{allowed, otherRun}, Attempt{Steps: [][]*Call{{allowed}, {otherRun}}}, Unproven, 0},
		"the wrong order":        {[]*Call{allowed, early}, Attempt{Steps: [][]*Call{{allowed}, {early}}}, Unproven, 0},
		"halves a minute apart":  {[]*Call{allowed, late}, Attempt{Steps: [][]*Call{{allowed}, {late}}}, Unproven, 0},
	} {
		in, s := revocation()
		c.proposed.ID, c.proposed.Scenario = s.ID, s
		var report Report
		report.Results(in, c.calls, []Pairing{{Attempts: []*Attempt{&c.proposed}}})
		if proof := report.Proof(in.Results[0], s.ID); proof.Status != c.status || len(report.Unscripted) != c.unscripted {
			t.Errorf("%s: status %d with %d unscripted: %+v", name, proof.Status, len(report.Unscripted), proof.Attempt.Problems)
		}
	}
}

func TestACategorysOwnRunPlaysNoOtherScenario(t *testing.T) {
	for category, unscripted := range map[string]int{"": 0, "other": 1} {
		in, s := revocation()
		in.Results[0] = &bench.Result{File: "r.json", Rows: []*bench.Row{{ID: s.ID, Category: category, Status: finding.Passed}}}
		in.Results[0].Index()
		calls := []*Call{logged(1, true), logged(2, false)}
		calls[0].Run, calls[1].Run = "r", "r"
		var report Report
		report.Results(in, calls, []Pairing{{Run: "r", Attempts: []*Attempt{{ID: s.ID, Scenario: s, Steps: [][]*Call{calls[:1], calls[1:]}}}}})
		if len(report.Unscripted) != unscripted {
			t.Errorf("in a run of %q, %d calls are unscripted", category, len(report.Unscripted))
		}
	}
}
