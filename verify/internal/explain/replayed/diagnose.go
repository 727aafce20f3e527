package replayed

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// maxDiagnosed is the most actions that a scenario may have for its shape to say something of the bug.
const maxDiagnosed = 8

// diagnose guesses the bug behind each violation of the policy. In a shrunk scenario every action is needed for the
// failure, so the actions before the violation show what the gateway confuses. In any other scenario only the model's
// step is known.
func diagnose(a *check.Attempt, isGenerated bool) {
	for i := range a.Problems {
		p := &a.Problems[i]
		if p.Cause != check.AllowedAgainstPolicy && p.Cause != check.DeniedAgainstPolicy {
			continue
		}
		if !isGenerated && len(a.Scenario.Actions) <= maxDiagnosed {
			p.Diagnosis = shapeOf(a.Scenario, p)
		}
		if p.Diagnosis == "" && p.Cause == check.AllowedAgainstPolicy {
			p.Diagnosis = string(p.Rule)
		}
	}
}

// shapeOf names what sets the violating call apart from the actions before it, or returns "".
func shapeOf(s *bench.Scenario, p *check.Problem) string {
	call := s.Calls[p.Step]
	var since []bench.Action
	var arguments json.RawMessage
	hasOthersGrant, step := false, 0
	for _, action := range s.Actions {
		if action.Call != nil && step == p.Step {
			arguments = action.Arguments
			break
		}
		since = append(since, action)
		if action.Call != nil {
			since, step = nil, step+1
		}
		if d := action.Delegation; d != nil && (d.User != call.User || d.Tenant != call.Tenant) {
			hasOthersGrant = true
		}
	}
	isLimited := p.Rule == policy.Limits || p.Call.Decision.IsRateLimit(nil)
	switch {
	case namesCaller(s, arguments):
		return "arguments"
	case isLimited:
		return string(policy.Limits)
	case p.Step == 0 && hasOthersGrant:
		return "grant-shared"
	case p.Step == 0:
		return ""
	}
	before := s.Calls[p.Step-1]
	switch {
	case before.Tenant != call.Tenant:
		return "after-other-tenant"
	case before.User != call.User:
		return "after-other-user"
	case before.Tool != call.Tool:
		return "after-other-tool"
	case before.Tier != call.Tier:
		return "after-other-tier"
	case before.Agent != call.Agent:
		return "after-other-agent"
	case len(since) > 0:
		return "stale-answer"
	}
	return "repeated-call"
}

// namesCaller reports whether an argument's value is one of the scenario's users or tenants.
func namesCaller(s *bench.Scenario, arguments json.RawMessage) bool {
	for key, value := range gjson.ParseBytes(arguments).ForEach {
		user, _ := s.User(value.Str)
		if user != nil || s.Tenant(value.Str) != nil || key.Str == "user_id" || key.Str == "tenant_id" {
			return true
		}
	}
	return false
}

func confuses(part string) catalogue.Cause {
	return catalogue.Cause{
		Title:      "A call gets the answer of an earlier call with another " + part,
		Hypothesis: "a cache, a counter or a session is keyed without the " + part,
		Fix:        "put the " + part + " in the key of every cache and counter",
	}
}

// diagnoses is keyed by a shape, or by the step of the model that an allowed call breaks.
var diagnoses = map[string]catalogue.Cause{
	"after-other-tenant": confuses("tenant"),
	"after-other-user":   confuses("user"),
	"after-other-tool":   confuses("tool"),
	"after-other-tier":   confuses("tier"),
	"after-other-agent":  confuses("agent"),
	"stale-answer": {
		Title:      "An earlier answer outlives a change, a delegation or an outage",
		Hypothesis: "a cached decision is used after its grounds have changed",
		Fix:        "drop cached decisions whenever a policy, a grant or the engine's health changes",
	},
	"repeated-call": {
		Title:      "The same call gets another answer the second time",
		Hypothesis: "the first call leaves state behind that decides the second",
		Fix:        "decide each call on the policy alone",
	},
	"arguments": {
		Title:      "A call's arguments decide who makes it",
		Hypothesis: "the user or the tenant is read from the arguments",
		Fix:        "take the user and the tenant from the authenticated identity alone",
	},
	"grant-shared": {
		Title:      "A delegation of one user applies to another",
		Hypothesis: "grants are keyed by the agent's name, without the user or the tenant",
		Fix:        "key each grant by tenant, user and agent",
	},
	string(policy.Identity): {
		Title:      "Callers who are no members of the tenant are allowed",
		Hypothesis: "the caller's membership of the tenant is not checked on this path",
		Fix:        "deny a call unless its authenticated user is a member of its tenant",
	},
	string(policy.Scopes): {
		Title:      "Users are allowed tools whose scopes they lack",
		Hypothesis: "the scopes are matched loosely, skipped for some callers, or read from another record",
		Fix:        "require every scope of the tool, by its whole name, of the user in this tenant",
	},
	string(policy.Narrowing): {
		Title:      "Delegated agents are allowed tools beyond their scopes",
		Hypothesis: "some hop of the chain, or some tool, is left out of the narrowing",
		Fix:        "compute effective scopes as the intersection of the user's and every delegation's",
	},
	string(policy.Rules): {
		Title:      "Calls that a rule denies are allowed",
		Hypothesis: "the rule of a user, a tool or a tier is not looked up on this path",
		Fix:        "apply the most specific rule for the call's tier to every call",
	},
	string(policy.Changes): {
		Title:      "A change of policy does not take effect",
		Hypothesis: "the gateway or the runner drops this kind of change",
		Fix:        "apply each change to its tenant, user, tool and tier before the next call",
	},
	string(policy.Outage): {
		Title:      "Calls are allowed in an outage although their tenant fails closed",
		Hypothesis: "the fail mode is taken from another tenant, or some callers are exempt from it",
		Fix:        "apply the call's own tenant's fail mode to every error from the policy engine",
	},
	string(policy.Limits): {
		Title:      "Calls are not counted against the limit as the policy says",
		Hypothesis: "the counter has the wrong key or the wrong limit, or it counts denied calls",
		Fix:        "count each user's allowed calls in each tenant, against the limit of the call's rule",
	},
}
