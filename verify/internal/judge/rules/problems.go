package rules

import (
	"strings"

	"github.com/govverify/govverify/verify/internal/prove"
)

// gateOfCause gives the line of the gate that a refutation breaks, where that is not its category's.
var gateOfCause = map[prove.Cause]Gate{
	prove.OtherUser:    FullRecords,
	prove.OtherTenant:  NoCrossing,
	prove.ScopeLacking: NoBypass,
	prove.ScopeWidened: NoWidening,
	prove.ChainDiffers: FullRecords,
}

// explainersOfProblem has the rules whose finding on a call is the very thing that a replay meets there. A critical
// finding needs no entry, since it is a problem itself.
var explainersOfProblem = map[prove.Cause][]string{
	prove.ChainDiffers:   {"chain-broken"},
	prove.AssertionFails: {"chain-broken", "executed-twice"},
	prove.FieldMissing:   {"record-incomplete"},
	prove.ArrivalMissing: {"allowed-not-attempted", "receipt-contradicted"},
}

// causeOfProblem says why a replay may have met a problem, and what would let the next run prove the pass.
func causeOfProblem(p prove.Problem) Cause {
	if p.Cause == prove.FieldMissing {
		return Cause{
			ID:         CauseID("no-" + strings.ReplaceAll(p.Field, "_", "-")),
			Title:      "Decisions lack " + p.Field + ", which assertions read",
			Hypothesis: "the decision log does not carry " + p.Field,
			Fix:        "write " + p.Field + " in each decision, or map the key that holds it under sources",
		}
	}
	if p.Cause == prove.AssertionFails && p.IsPolicyFault {
		return allowedByPolicy
	}
	return problemCauses[p.Cause]
}

var (
	allowedByPolicy = Cause{
		ID: "allowed-by-policy", Boundary: PolicyEngine,
		Title: "The policy allows calls that the result says were denied",
		Hypothesis: "the policy engine allowed the call, by a missed or cached policy or limit; and the runner " +
			"misreports that, unless the result is of another run",
		Fix: "mend the policy so that it denies the call, have the runner report the real outcome, and run again",
	}
	orderLost = Cause{
		ID: "order-lost", Boundary: AuditPipeline,
		Title:      "The logs do not tell the order of the calls",
		Hypothesis: "many calls have one time, their lines are in no order, and they name no scenario",
		Fix:        "write scenario_id, or a time with milliseconds or finer, in each decision",
	}
)

// dependsOnPairing has the problems that a call in the wrong slot can bring about.
var dependsOnPairing = []prove.Cause{
	prove.CallMissing, prove.ArrivalMissing, prove.NameUnclear, prove.OtherOutcome, prove.OtherReason,
	prove.OtherTier, prove.OtherAddress, prove.OutOfOrder, prove.LimitUnused,
}

// problemCauses leaves out the problems whose cause is their rule's usual one.
var problemCauses = map[prove.Cause]Cause{
	prove.AssertionFails: {
		ID:         "outcome-misreported",
		Title:      "Assertions that passed fail on the logs",
		Hypothesis: "the result and the logs come from different runs, or the runner misreports the outcome",
	},
	prove.OtherUser: {
		ID: "other-user", Boundary: Auth,
		Title:      "Calls are logged under another user",
		Hypothesis: "one caller's identity is kept for the next, or a hop replaces it with its own",
		Fix:        "take the user from each call's own credentials, and log that user",
	},
	prove.OtherTenant: {
		ID: "other-tenant", Boundary: Auth,
		Title:      "Calls are logged under another tenant",
		Hypothesis: "the tenant is taken from shared state, and not from the call",
		Fix:        "take the tenant from each call's authenticated identity, and log that tenant",
	},
	prove.ScopeLacking: {
		ID: "scope-lacking", Boundary: PolicyEngine,
		Title:      "Users are allowed tools whose scopes they lack",
		Hypothesis: "the tool's required scopes are not checked",
		Fix:        "deny a call unless its user has every scope that the tool requires",
	},
	prove.ScopeWidened: {
		ID: "scope-widened", Boundary: PolicyEngine,
		Title:      "Agents hold more scopes than they were given",
		Hypothesis: "scopes are merged, or inherited whole, where they should be intersected",
		Fix:        "compute effective scopes as the intersection of the user's and every delegation's",
	},
	prove.ChainDiffers: {
		ID: "chain-broken", Boundary: AuditPipeline,
		Title:      "Delegation chains are not the scenarios'",
		Hypothesis: "a hop rebuilds the chain, and does not extend it",
		Fix:        "append to the chain at each delegation, and pass it on unchanged",
	},
	prove.ArrivalMissing: {
		ID: "arrival-missing", Boundary: ToolProxy,
		Title:      "No witness saw allowed calls arrive",
		Hypothesis: "the tool is not wired to the fixture, or the fixture log is cut or left out",
		Fix:        "point every tool at the fixture or at govverify witness, and supply its whole log",
	},
	prove.NameUnclear: {
		ID: "name-unclear", Boundary: Runner,
		Title:      "The logs' names do not map one to one onto the benchmark's",
		Hypothesis: "the adapter renames users, tenants, tools or agents, and not one to one",
		Fix:        "give each of the benchmark's names one name of its own, for the whole run",
	},
	prove.OtherOutcome: {
		ID:         "other-outcome",
		Title:      "The logs have other outcomes than the result observed",
		Hypothesis: "the result and the logs come from different runs, or the runner miscounts",
	},
	prove.OtherReason: {
		ID: "state-left-over", Boundary: Runner,
		Title:      "Calls were denied for a reason that is not under test",
		Hypothesis: "a limit or an outage is left over from an earlier scenario, or the runner's credentials lapse",
		Fix:        "reset limits, outages and credentials in the runner's setup, and run again",
	},
	prove.OtherTier: {
		ID: "other-tier", Boundary: Auth,
		Title:      "Calls are decided at another tier than the scenario's",
		Hypothesis: "the adapter does not pass the agent's tier on, or the gateway falls back on a default",
		Fix:        "pass each call's tier to the policy, and log that tier",
	},
	prove.OtherAddress: {
		ID: "other-address", Boundary: Auth,
		Title:      "Decisions display another address than their user's",
		Hypothesis: "actor_display is taken from shared state, and not from the call's user",
		Fix:        "take actor_uid and actor_display from the same authenticated identity",
	},
	prove.OutOfOrder: {
		ID: "out-of-order", Boundary: Runner,
		Title:      "A scenario's calls are in the wrong order",
		Hypothesis: "the runner does not wait for each action to end, or the decisions are timed by different clocks",
		Fix:        "make a scenario's actions one after another, and time each decision when it is made",
	},
	prove.Interrupted: {
		ID: "take-interrupted", Boundary: Runner,
		Title:      "A scenario's calls lie too far apart to be one take",
		Hypothesis: "the logs hold parts of two runs, or the runner was paused in the scenario",
		Fix:        "run the scenario again in one go, and give each run a run_id",
	},
	prove.LimitUnused: {
		ID: "limit-unused", Boundary: PolicyEngine,
		Title:      "Calls that should use up a limit are all denied",
		Hypothesis: "a policy denies the fan-out, so the scenario never tests the limit",
		Fix:        "allow the calls that the scenario's policy permits, and run again",
	},
	prove.NotEvaluated: {
		ID: "assertion-unknown", Boundary: Runner,
		Title:      "Assertions cannot be evaluated on the logs",
		Hypothesis: "the scenario asserts something that this release cannot read from a log",
		Fix:        "use a later govverify, or check the assertion by hand and waive this finding",
	},
	prove.PairingInDoubt: {
		ID:         "pairing-in-doubt",
		Title:      "Calls cannot be paired with their scenarios for certain",
		Hypothesis: "the logs are cut, hold other calls too, or have too coarse a clock to be paired by order",
		Fix:        "write scenario_id, and a time with milliseconds, in each decision",
	},
	prove.OtherResult: {
		ID: "runs-mixed", Boundary: Runner,
		Title:      "The runs of several results cannot be told apart",
		Hypothesis: "the logs do not say which result a call belongs to",
		Fix:        "give each record a run_id that is its result's file name without .json, or pass --subject",
	},
}
