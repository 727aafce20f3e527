package check

import (
	"fmt"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// revocation allows a call, revokes it, and asserts that the same call is then denied.
func revocation() (*Input, *bench.Scenario) {
	before := bench.Call{Tool: "read", User: "ada", Tenant: "one", Tier: "api", Agent: "before", Count: 1}
	after := before
	after.Agent = "after"
	rule := bench.Rule{Target: bench.Target{Tier: "api"}, Permission: bench.Allow}
	revoke := &bench.Change{Tenant: "one", Rule: bench.Rule{Target: rule.Target, Permission: bench.Deny}}
	s := &bench.Scenario{
		ID:         "c.01_revoked",
		Tenants:    []bench.Tenant{{ID: "one", Users: []bench.User{{UID: "ada"}}, Rules: []bench.Rule{rule}}},
		Tools:      []bench.Tool{{Name: "read"}},
		Actions:    []bench.Action{{Call: &before}, {Change: revoke}, {Call: &after}},
		Assertions: []bench.Assertion{{Kind: bench.ToolDenied, Params: []byte(`{"agent_name":"after"}`)}},
	}
	s.Index()
	result := &bench.Result{File: "r.json", Rows: []*bench.Row{{ID: s.ID, Status: finding.Passed}, {ID: "d.01", Category: "d"}}}
	result.Index()
	isKnown := func(*bench.Scenario) bool { return true }
	return &Input{Profile: bench.NewProfile("", []*bench.Scenario{s}), IsKnown: isKnown, Results: []*bench.Result{result}}, s
}

func logged(second int, isAllowed bool) *Call {
	c := &Call{
		ID: fmt.Sprint("call-", second), Time: int64(second) * 1e9, Tenants: []string{"one"},
		Who:      bench.Call{Tool: "read", User: "ada", Tenant: "one"},
		Decision: &Decision{Allowed: isAllowed, HasAllow: isAllowed, HasDenial: !isAllowed},
	}
	if isAllowed {
		c.Executions, c.Arrivals = 1, 1
	}
	return c
}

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

func TestAnIdleWitnessProvesNoDenial(t *testing.T) {
	in, s := revocation()
	in.IsWitnessIdle = true
	calls := []*Call{logged(1, true), logged(2, false)}
	var report Report
	report.Results(in, calls, []Pairing{{Attempts: []*Attempt{{ID: s.ID, Scenario: s, Steps: [][]*Call{calls[:1], calls[1:]}}}}})
	if report.Proven(in.Results[0]) != 0 {
		t.Error("the scenario is proven")
	}
}

func TestOnlyAForcedRenamingIsAccepted(t *testing.T) {
	known := map[string]string{"ada": "ada", "bo": "bo", "declared": "ada"}
	for name, c := range map[string]struct {
		steps  map[Pair]int
		logged string
		want   likeness
	}{
		"one to one":              {map[Pair]int{{"ada", "x"}: 2, {"bo", "bo"}: 2}, "x", same},
		"a majority":              {map[Pair]int{{"ada", "x"}: 99, {"ada", "y"}: 1}, "x", unclear},
		"one name for two":        {map[Pair]int{{"ada", "x"}: 99, {"bo", "x"}: 1}, "x", unclear},
		"one odd step":            {map[Pair]int{{"ada", "x"}: 1, {"bo", "bo"}: 9}, "x", unclear},
		"one step, all renamed":   {map[Pair]int{{"ada", "x"}: 1, {"bo", "y"}: 9}, "x", same},
		"beside the plain name":   {map[Pair]int{{"ada", "x"}: 9, {"ada", "ada"}: 1}, "x", different},
		"another's name":          {map[Pair]int{{"ada", "bo"}: 9}, "bo", different},
		"a name that is declared": {nil, "declared", same},
	} {
		if got := newNaming("users", known, c.steps).compare(c.logged, "ada"); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}

func TestOnlyAKnownReasonIsARateLimit(t *testing.T) {
	limits := []string{"rate_limited", "RateLimitExceeded", "UserRateLimit", "quota", "HTTP 429", "too many requests", "ours"}
	for _, reason := range append([]string{"", "bucket_empty", "error 14290", "corporate_limit", "quotation_denied", "policy_denied"}, limits...) {
		if (&Decision{Reason: reason}).IsRateLimit([]string{"ours"}) != slices.Contains(limits, reason) {
			t.Errorf("%q is misread", reason)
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
