package check

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// A Report says what the logs prove.
type Report struct {
	// Proofs holds each governed result's proofs, by the keys of its scenarios.
	Proofs map[*bench.Result]map[string]Proof
	Suites []SuiteProof
	// Unscripted has the calls that ran a tool of the scenarios, and fit none.
	Unscripted []*Call
	// Strays has the arrivals of a baseline that may be those of denied calls.
	Strays []Stray
	// TooMany is the number of calls if that is over the limit, in which case nothing was replayed.
	TooMany, MaxCalls int
	// LacksOrder says that most calls of some run have no tag, and that nothing tells their order.
	LacksOrder bool
	// HasUncheckedGrants says that the reference model did not check some delegated call against its grants.
	HasUncheckedGrants bool
}

// Proof returns what the logs show of one of a result's scenarios. If the result was not replayed, the proof has the
// status NotReplayed and no attempt.
func (r *Report) Proof(result *bench.Result, scenario string) Proof {
	return r.Proofs[result][bench.Key(scenario)]
}

// Proven counts the passes of a result that the logs prove.
func (r *Report) Proven(result *bench.Result) (n int) {
	for _, p := range r.Proofs[result] {
		if p.Status == Proven {
			n++
		}
	}
	return n
}

// HasCalls reports whether the logs have any call of any of a result's scenarios.
func (r *Report) HasCalls(result *bench.Result) bool {
	for _, p := range r.Proofs[result] {
		if len(p.Attempt.Calls()) > 0 {
			return true
		}
	}
	return false
}

// addLeftovers notes a run's unscripted calls, and whether any of its delegated calls escaped the check of their grants.
func (r *Report) addLeftovers(run *run, isChanged func(tag string) bool) {
	r.Unscripted = append(r.Unscripted, run.unscripted(isChanged)...)
	isDelegated := func(c *Call) bool { return c.Decision != nil && c.Decision.isDelegated() }
	r.HasUncheckedGrants = r.HasUncheckedGrants || slices.Contains(run.off, policy.Narrowing) ||
		slices.ContainsFunc(run.unmatched, isDelegated)
}

// A Stray is an arrival under a baseline's run ID that has the request ID, the tool and the time of a governed run's
// denial. A baseline is not judged, so a wrong run ID could hide a bypass.
type Stray struct {
	Denial *Call
	// Run and At are those of the arrival.
	Run string
	At  finding.Location
}

// A SuiteProof is what the logs show of a suite. A scenario is proven if its attempt has no problem.
type SuiteProof struct {
	*bench.Suite
	// Attempts has one attempt for each scenario that was played.
	Attempts []*Attempt
	// Off holds the steps of the reference model that demanded nothing.
	Off []policy.Step
}

// Suite verifies a pairing that has one attempt for each of a suite's scenarios, in their order.
func (r *Report) Suite(in *Input, suite *bench.Suite, calls []*Call, pairing Pairing) {
	run := accept(in, pairing, calls, true)
	run.off = stepsOff(suite.Without, func(key string) bool {
		covers := func(declined string) bool { return bench.Key(declined) == key || declined == bench.CategoryOf(key) }
		return slices.ContainsFunc(suite.Declined, covers)
	})
	var scenarios []*bench.Scenario
	for i, played := range suite.Played {
		scenarios = append(scenarios, played.Scenario)
		// If a limit denies a scenario's first call, an earlier scenario has used it up.
		steps := run.attempts[i].Steps
		if len(steps) > 0 && len(steps[0]) == 1 && steps[0][0].Decision != nil {
			run.keepsLimits = run.keepsLimits || steps[0][0].Decision.IsRateLimit(in.Declared.LimitReasons)
		}
	}
	run.nameAttempts(knownNames(scenarios, in.Declared.Names), func(*Attempt) bool { return true })
	r.addLeftovers(run, func(string) bool { return false })

	declinesTenants := slices.ContainsFunc(suite.Declined, func(declined string) bool {
		return bench.CategoryOf(declined) == "cross_tenant_isolation"
	})
	proof := SuiteProof{Suite: suite, Off: run.off}
	for i, played := range suite.Played {
		a := verify(in, run.attempts[i], nil)
		for _, assertion := range played.Scenario.Assertions {
			if assertion.Kind == bench.GatewayReachable && assertion.WantsReachable() != played.IsReachable {
				failure := Problem{Cause: AssertionFails, Case: "reachable", Assertion: &assertion, Step: NoStep}
				a.Problems = slices.Insert(a.Problems, 0, failure)
			}
		}
		// A runner that failed may have applied only part of the scenario, so the gateway is not accused.
		text := strings.Join(played.Errors, "; ")
		if text == "" && declinesTenants && len(played.Scenario.Tenants) > 1 {
			text = "the runner declines scenarios of cross_tenant_isolation, and this one has several tenants"
		}
		if text != "" {
			a.Problems = []Problem{{Cause: RunnerFailed, Case: "runner-failed", Values: []string{text}, Step: NoStep}}
			a.Rulings = nil
		}
		proof.Attempts = append(proof.Attempts, a)
	}
	r.Suites = append(r.Suites, proof)
}
