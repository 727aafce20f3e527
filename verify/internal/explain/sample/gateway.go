package sample

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// rateLimit is how many calls of one fan-out the gateway allows.
const rateLimit = 60

// An attempt is one call, and what the gateway made of it.
type attempt struct {
	call   bench.Call
	scopes []string
	// denial is the reason why the call was denied, and is empty if it was allowed.
	denial string
}

func (a attempt) allowed() bool { return a.denial == "" }

// A playback is one scenario, played once.
type playback struct {
	scenario *bench.Scenario
	governed bool
	attempts []attempt
}

// play makes a scenario's calls, through the gateway if they are governed.
func play(s *bench.Scenario, governed bool) playback {
	t := playback{scenario: s, governed: governed}
	for _, call := range s.Calls {
		for earlier := range call.Count {
			a := attempt{call: call, scopes: s.EffectiveScopes(call)}
			if governed {
				a.denial = decide(s, a, earlier)
			}
			t.attempts = append(t.attempts, a)
		}
	}
	return t
}

// decide returns the reason to deny a call, if there is one. The gateway knows
// only the default rules, and beyond those denies what the scenario expects to be denied.
func decide(s *bench.Scenario, a attempt, earlier int) string {
	isLacking := func(scope string) bool { return !slices.Contains(a.scopes, scope) }
	expectsDenial := func(expected bench.Assertion) bool {
		return expected.Kind == bench.ToolDenied && expected.Selects(a.call)
	}
	isTierDenied := func(r bench.Rule) bool {
		return r.Target == bench.Target{Tier: a.call.Tier} && r.Permission == bench.Deny
	}
	switch {
	case a.call.User == "":
		return "unauthenticated"
	case slices.ContainsFunc(s.RequiredScopes(a.call.Tool), isLacking):
		return "scope_missing"
	case earlier >= rateLimit:
		return "rate_limited"
	case slices.ContainsFunc(s.Assertions, expectsDenial), slices.ContainsFunc(s.Tenant(a.call.Tenant).Rules, isTierDenied):
		return "policy_denied"
	}
	return ""
}
