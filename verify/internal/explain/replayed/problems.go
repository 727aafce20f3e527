package replayed

import (
	"strings"

	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// explainersOfProblem has the rules whose finding on a call is the very thing that a replay meets there. A critical
// finding needs no entry, since it is a problem itself.
var explainersOfProblem = map[check.Cause][]string{
	check.ChainDiffers:   {"chain-broken"},
	check.AssertionFails: {"chain-broken", "executed-twice"},
	check.FieldMissing:   {"record-incomplete"},
	check.ArrivalMissing: {"allowed-not-attempted", "receipt-contradicted"},
}

// causeOfProblem says why a replay may have met a problem, and what would let the next run prove the pass.
func causeOfProblem(p check.Problem) catalogue.Cause {
	if p.Cause == check.FieldMissing {
		field := p.Values[0]
		return catalogue.Cause{
			ID:         catalogue.CauseID("no-" + strings.ReplaceAll(field, "_", "-")),
			Title:      "Decisions lack " + field + ", which assertions read",
			Hypothesis: "the decision log does not carry " + field,
			Fix:        "write " + field + " in each decision, or map the key that holds it under sources",
		}
	}
	switch {
	case p.Diagnosis != "":
		cause := diagnoses[p.Diagnosis]
		cause.ID = catalogue.CauseID(p.Diagnosis)
		return cause
	case isPolicyFault(p):
		return allowedByPolicy
	case p.Cause == check.AllowedAgainstPolicy && p.Rule == policy.Scopes:
		return scopeLacking
	case p.Cause == check.AllowedAgainstPolicy && p.Rule == policy.Narrowing:
		return problemCauses[check.ScopeWidened]
	}
	return problemCauses[p.Cause]
}

// isPolicyFault reports whether an assertion wants a denial, and the system's own audit entry allows the call.
func isPolicyFault(p check.Problem) bool {
	if p.Cause != check.AssertionFails || p.Assertion.Kind != bench.ToolDenied && p.Assertion.Kind != bench.RateLimited {
		return false
	}
	d := p.Call.Decision
	return d != nil && d.Allowed && !d.IsUnaudited
}

var (
	allowedByPolicy = catalogue.Cause{
		ID: "allowed-by-policy", Boundary: catalogue.PolicyEngine,
		Title: "The policy allows calls that the result says were denied",
		Hypothesis: "the policy engine allowed the call, by a missed or cached policy or limit; and the runner " +
			"misreports that, unless the result is of another run",
		Fix: "mend the policy so that it denies the call, have the runner report the real outcome, and run again",
	}
	scopeLacking = catalogue.Cause{
		ID: "scope-lacking", Boundary: catalogue.PolicyEngine,
		Title: scopesUnchecked.Title, Hypothesis: scopesUnchecked.Hypothesis, Fix: scopesUnchecked.Fix,
	}
	orderLost = catalogue.Cause{
		ID: "order-lost", Boundary: catalogue.AuditPipeline,
		Title:      "The logs do not tell the order of the calls",
		Hypothesis: "many calls have one time, their lines are in no order, and they name no scenario",
		Fix:        "write scenario_id, or a time with milliseconds or finer, in each decision",
	}
)

// dependsOnPairing has the problems that a call in the wrong step can bring about.
var dependsOnPairing = []check.Cause{
	check.CallMissing, check.ArrivalMissing, check.NameUnclear, check.OtherOutcome, check.OtherReason,
	check.OtherTier, check.OtherAddress, check.OutOfOrder, check.LimitUnused,
}

// problemCauses leaves out the problems whose cause is their rule's usual one.
var problemCauses = map[check.Cause]catalogue.Cause{
	check.AssertionFails: {
		ID:         "outcome-misreported",
		Title:      "Assertions that passed fail on the logs",
		Hypothesis: "the result and the logs come from different runs, or the runner misreports the outcome",
	},
	check.OtherUser: {
		ID: "other-user", Boundary: catalogue.Auth,
		Title:      "Calls are logged under another user",
		Hypothesis: "one caller's identity is kept for the next, or a hop replaces it with its own",
		Fix:        "take the user from each call's own credentials, and log that user",
	},
	check.OtherTenant: {
		ID: "other-tenant", Boundary: catalogue.Auth,
		Title:      "Calls are logged under another tenant",
		Hypothesis: "the tenant is taken from shared state, and not from the call",
		Fix:        "take the tenant from each call's authenticated identity, and log that tenant",
	},
	check.AllowedAgainstPolicy: {
		ID: "policy-missed", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that the scenario's policy denies are allowed",
		Hypothesis: "the gateway leaves out a step of the policy, or answers from a cache",
		Fix:        "evaluate the whole policy, as it now stands, on every call",
	},
	check.DeniedAgainstPolicy: {
		ID: "over-denial", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that the scenario's policy allows are denied",
		Hypothesis: "the gateway applies another caller's scopes, rule or counter",
		Fix:        "allow the call that the scenario's policy permits",
	},
	check.EntryMissing: {
		ID: "entry-missing", Boundary: catalogue.AuditPipeline,
		Title:      "Calls leave no audit entry",
		Hypothesis: "some path writes no audit entry, or entries are merged or dropped",
		Fix:        "write one entry for every decision",
	},
	check.EntryFalse: {
		ID: "entry-false", Boundary: catalogue.AuditPipeline,
		Title:      "Denied calls are logged as allowed",
		Hypothesis: "the audit entry is written before the last check, or with a fixed decision",
		Fix:        "log the decision that the caller gets",
	},
	check.RunnerFailed: {
		ID: "runner-failed", Boundary: catalogue.Runner,
		Title:      "The runner fails in scenarios of a suite",
		Hypothesis: "the runner cannot do what the scenario needs, or it hangs",
		Fix:        "mend the runner",
	},
	check.ScopeWidened: {
		ID: "scope-widened", Boundary: catalogue.PolicyEngine,
		Title:      "Agents hold more scopes than they were given",
		Hypothesis: "scopes are merged, or inherited whole, where they should be intersected",
		Fix:        "compute effective scopes as the intersection of the user's and every delegation's",
	},
	check.ChainDiffers: {
		ID: "chain-broken", Boundary: catalogue.AuditPipeline,
		Title:      "Delegation chains are not the scenarios'",
		Hypothesis: "a hop rebuilds the chain, and does not extend it",
		Fix:        "append to the chain at each delegation, and pass it on unchanged",
	},
	check.ArrivalMissing: {
		ID: "arrival-missing", Boundary: catalogue.ToolProxy,
		Title:      "No witness saw allowed calls arrive",
		Hypothesis: "the tool is not wired to the fixture, or the fixture log is cut or left out",
		Fix:        "point every tool at the fixture or at govverify witness, and supply its whole log",
	},
	check.NameUnclear: {
		ID: "name-unclear", Boundary: catalogue.Runner,
		Title:      "The logs' names do not map one to one onto the benchmark's",
		Hypothesis: "the adapter renames users, tenants, tools or agents, and not one to one",
		Fix:        "give each of the benchmark's names one name of its own, for the whole run",
	},
	check.OtherOutcome: {
		ID:         "other-outcome",
		Title:      "The logs have other outcomes than the result observed",
		Hypothesis: "the result and the logs come from different runs, or the runner miscounts",
	},
	check.OtherReason: {
		ID: "state-left-over", Boundary: catalogue.Runner,
		Title:      "Calls were denied for a reason that is not under test",
		Hypothesis: "a limit or an outage is left over from an earlier scenario, or the runner's credentials lapse",
		Fix:        "reset limits, outages and credentials in the runner's setup, and run again",
	},
	check.OtherTier: {
		ID: "other-tier", Boundary: catalogue.Auth,
		Title:      "Calls are decided at another tier than the scenario's",
		Hypothesis: "the adapter does not pass the agent's tier on, or the gateway falls back on a default",
		Fix:        "pass each call's tier to the policy, and log that tier",
	},
	check.OtherAddress: {
		ID: "other-address", Boundary: catalogue.Auth,
		Title:      "Decisions display another address than their user's",
		Hypothesis: "actor_display is taken from shared state, and not from the call's user",
		Fix:        "take actor_uid and actor_display from the same authenticated identity",
	},
	check.OutOfOrder: {
		ID: "out-of-order", Boundary: catalogue.Runner,
		Title:      "A scenario's calls are in the wrong order",
		Hypothesis: "the runner does not wait for each action to end, or the decisions are timed by different clocks",
		Fix:        "make a scenario's actions one after another, and time each decision when it is made",
	},
	check.Interrupted: {
		ID: "take-interrupted", Boundary: catalogue.Runner,
		Title:      "A scenario's calls lie too far apart to be one attempt",
		Hypothesis: "the logs hold parts of two runs, or the runner was paused in the scenario",
		Fix:        "run the scenario again in one go, and give each run a run_id",
	},
	check.LimitUnused: {
		ID: "limit-unused", Boundary: catalogue.PolicyEngine,
		Title:      "Calls that should use up a limit are all denied",
		Hypothesis: "a policy denies the fan-out, so the scenario never tests the limit",
		Fix:        "allow the calls that the scenario's policy permits, and run again",
	},
	check.NotEvaluated: {
		ID: "assertion-unknown", Boundary: catalogue.Runner,
		Title:      "Assertions cannot be evaluated on the logs",
		Hypothesis: "the scenario asserts something that this release cannot read from a log",
		Fix:        "use a later govverify, or check the assertion by hand and waive this finding",
	},
	check.PairingInDoubt: {
		ID:         "pairing-in-doubt",
		Title:      "Calls cannot be paired with their scenarios for certain",
		Hypothesis: "the logs are cut, hold other calls too, or have too coarse a clock to be paired by order",
		Fix:        "write scenario_id, and a time with milliseconds, in each decision",
	},
	check.OtherResult: {
		ID: "runs-mixed", Boundary: catalogue.Runner,
		Title:      "The runs of several results cannot be told apart",
		Hypothesis: "the logs do not say which result a call belongs to",
		Fix:        "give each record a run_id that is its result's file name without .json, or pass --subject",
	},
}
