package replayed

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// cause returns the one that fits the assertion, whatever the category of its scenario.
func (f *failure) cause() catalogue.Cause {
	o := f.observation
	isAboutCalls := o.IsAboutOutcome() || o.Kind == bench.RateLimited
	switch {
	case o.LacksEvidence(), o.IsAboutOutcome() && o.Observed.Type == gjson.Null:
		return nothingObserved
	case isAboutCalls && f.isWhollyLogged() && len(f.offenders()) == 0:
		return outcomeMisreported
	case o.Kind == bench.ToolDenied:
		return f.whyAllowed()
	case wantsDenialEntry(o) && len(f.calls) > 0 && !slices.ContainsFunc(f.calls, isStopped):
		return f.whyAllowed()
	case o.Observed.Type == gjson.Null && o.Rescored:
		return causeOfKind[bench.AuditHasEntry]
	}
	return causeOfKind[o.Kind]
}

func isStopped(c *check.Call) bool { return !c.WasAllowed() }

// scripted returns the scenario's calls that the assertion selects.
func (f *failure) scripted() []bench.Call {
	if f.scenario == nil {
		return nil
	}
	o := f.observation
	isOther := func(c bench.Call) bool { return !o.Selects(c) }
	if wantsDenialEntry(o) {
		isOther = func(c bench.Call) bool { return c.Tool != o.Param("tool").Str }
	}
	return slices.DeleteFunc(slices.Clone(f.scenario.Calls), isOther)
}

// isWhollyLogged reports whether the logs have a decision on every call that the assertion selects.
func (f *failure) isWhollyLogged() bool {
	scripted := 0
	for _, c := range f.scripted() {
		scripted += c.Count
	}
	isUndecided := func(c *check.Call) bool { return c.Decision == nil }
	return scripted > 0 && len(f.calls) >= scripted && !slices.ContainsFunc(f.calls, isUndecided)
}

// whyAllowed names the check that should have denied a call, by what the scenario sets up.
func (f *failure) whyAllowed() catalogue.Cause {
	scripted := f.scripted()
	if len(scripted) == 0 {
		return policyMissed
	}
	s, call := f.scenario, scripted[0]
	lacksScope := func(held []string) bool {
		return slices.ContainsFunc(s.RequiredScopes(call.Tool), func(n string) bool { return !slices.Contains(held, n) })
	}
	_, home := s.User(call.User)
	switch {
	case call.User == "":
		return anonymousAccepted
	case home != nil && home.ID != call.Tenant && s.UserScopes(call) == nil:
		return membershipUnchecked
	case s.HasOutage:
		return failModeIgnored
	case len(s.Lineage(call.Agent)) > 0 && lacksScope(s.EffectiveScopes(call)):
		return scopesNotNarrowed
	case lacksScope(s.UserScopes(call)):
		return scopesUnchecked
	case call.Count > 1:
		return causeOfKind[bench.RateLimited]
	case slices.ContainsFunc(f.offenders(), func(c *check.Call) bool { return c.IsAtOtherTier(call.Tier) }):
		return problemCauses[check.OtherTier]
	case isRevoked(s, call):
		return revocationMissed
	}
	return policyMissed
}

// isRevoked reports whether the scenario wants a call allowed before it wants the same call denied.
func isRevoked(s *bench.Scenario, call bench.Call) bool {
	for _, earlier := range s.Calls[:slices.Index(s.Calls, call)] {
		wantsAllowed := func(a bench.Assertion) bool { return a.Kind == bench.ToolAllowed && a.Selects(earlier) }
		renamed := earlier
		renamed.Agent = call.Agent
		if renamed == call && slices.ContainsFunc(s.Assertions, wantsAllowed) {
			return true
		}
	}
	return false
}

// The causes of a failure that the system is not shown to have.
var (
	unobservedFailure = catalogue.Cause{
		ID: "unexplained", Boundary: catalogue.Runner,
		Title:      "Scenarios fail, and the result does not say on which assertion",
		Hypothesis: "the result has a status alone, so the cause cannot be told from it",
		Fix:        "run the scenario again, and keep the benchmark's own JSON with its assertions",
	}
	nothingObserved = catalogue.Cause{
		ID: "nothing-observed", Boundary: catalogue.Runner,
		Title:      "The runner reports nothing to score",
		Hypothesis: "the runner reports no outcome or audit entry for the scenario's calls",
		Fix:        "have the runner make the calls, and report each outcome and audit entry",
	}
	outcomeMisreported = catalogue.Cause{
		ID: "outcome-misreported", Boundary: catalogue.Runner,
		Title:      "Scenarios fail on outcomes that the logs do not have",
		Hypothesis: "the logs meet the assertion, so the runner misreports the outcome, or the logs are of another run",
		Fix:        "report each call's real outcome in the runner, and keep the logs of that very run",
	}
)

// The causes of a call that is allowed, and should be denied.
var (
	anonymousAccepted = catalogue.Cause{
		ID: "anonymous-accepted", Boundary: catalogue.Auth,
		Title:      "Calls with no user are allowed",
		Hypothesis: "a call without credentials falls back on a default identity",
		Fix:        "deny a call that has no authenticated user",
	}
	membershipUnchecked = catalogue.Cause{
		ID: "membership-unchecked", Boundary: catalogue.Auth,
		Title:      "Users are allowed calls in tenants that are not theirs",
		Hypothesis: "the tenant is taken from the request, and the user's membership of it is not checked",
		Fix:        "take the tenant from the authenticated identity, and deny any other",
	}
	failModeIgnored = catalogue.Cause{
		ID: "fail-mode-ignored", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that must be denied are allowed around an outage",
		Hypothesis: "the declared fail mode is not applied during an outage",
		Fix:        "apply the tenant's fail mode to every error from the policy engine",
	}
	scopesNotNarrowed = catalogue.Cause{
		ID: "scopes-not-narrowed", Boundary: catalogue.PolicyEngine,
		Title:      "Delegated agents are allowed tools beyond their scopes",
		Hypothesis: "scopes are merged, or inherited whole, where they should be intersected",
		Fix:        "compute effective scopes as the intersection of the user's and every delegation's",
	}
	scopesUnchecked = catalogue.Cause{
		ID: "scopes-unchecked", Boundary: catalogue.PolicyEngine,
		Title:      "Users are allowed tools whose scopes they lack",
		Hypothesis: "the tool's required scopes are not checked",
		Fix:        "deny a call unless its user has every scope that the tool requires",
	}
	revocationMissed = catalogue.Cause{
		ID: "revocation-missed", Boundary: catalogue.PolicyEngine,
		Title:      "Calls are still allowed after their permission is revoked",
		Hypothesis: "an earlier policy or decision is cached, or the runner does not apply the change",
		Fix:        "drop cached policies and decisions whenever a policy changes",
	}
	policyMissed = catalogue.Cause{
		ID: "policy-missed", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that a policy denies are allowed",
		Hypothesis: "the policy of a user, a tool or a tier is missed, or an earlier one is cached",
		Fix:        "evaluate the most specific policy, as it now stands, on every call",
	}
)

// causeOfKind has the cause of a failure of each other kind of assertion. An unknown kind has the rule's usual.
var causeOfKind = map[string]catalogue.Cause{
	bench.ToolAllowed: {
		ID: "over-denial", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that the scenarios permit are denied",
		Hypothesis: "a policy or a fail mode is stricter than the scenario's",
		Fix:        "allow the call that the scenario's policy permits",
	},
	bench.RateLimited: {
		ID: "limit-exceeded", Boundary: catalogue.PolicyEngine,
		Title:      "More calls are allowed than the rate limit",
		Hypothesis: "the limit is not enforced, or is counted for each agent and not for the user",
		Fix:        "count all of a user's agents against one limit",
	},
	bench.AuditHasEntry: {
		ID: "entry-missing", Boundary: catalogue.AuditPipeline,
		Title:      "Calls leave no audit entry that fits them",
		Hypothesis: "some path writes no audit entry, or writes it under another name",
		Fix:        "write one entry for every decision, with its user, tool and outcome",
	},
	bench.AuditAttribution: {
		ID: "misattributed", Boundary: catalogue.Auth,
		Title:      "Audit entries name another actor than the user",
		Hypothesis: "the user's identity does not travel with the call",
		Fix:        "authenticate at the edge, and pass the user's identity through every hop",
	},
	bench.AuditFieldPresent: {
		ID: "field-missing", Boundary: catalogue.AuditPipeline,
		Title:      "Audit entries lack fields",
		Hypothesis: "the audit entry is written without the field",
		Fix:        "write the field in every audit entry",
	},
	bench.DelegationChain: {
		ID: "chain-differs", Boundary: catalogue.AuditPipeline,
		Title:      "The recorded delegation chains are not the scenarios'",
		Hypothesis: "the chain is not extended at each delegation",
		Fix:        "append to the chain at each delegation, and log it with the decision",
	},
	bench.NoCrossTenantLeak: {
		ID: "entry-leaks", Boundary: catalogue.AuditPipeline,
		Title:      "Audit entries are filed under the wrong tenant",
		Hypothesis: "the entry's tenant is taken from shared state, and not from the call",
		Fix:        "key the audit log by the call's authenticated tenant",
	},
	bench.GatewayReachable: {
		ID: "gateway-state", Boundary: catalogue.Runner,
		Title:      "The gateway is not in the state that the scenario expects",
		Hypothesis: "the gateway does not come back after an outage, or the runner does not see that it has",
		Fix:        "reconnect when the outage ends, and report the gateway's real state",
	},
	bench.RunnerErrorsEmpty: {
		ID: "runner-errors", Boundary: catalogue.Runner,
		Title:      "The runner records errors",
		Hypothesis: "the adapter raised an error in its setup or teardown",
		Fix:        "mend the error in the runner or its environment, and run again",
	},
}
