package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestWhatLimitsADecisionsScopes(t *testing.T) {
	const widened = "critical scope-widened widened"
	holds := func(l *logs, scope string) { l.decision.Event.Scopes = []string{"files.read", scope} }
	given := func(l *logs, scopes []string) {
		l.decision.Event.Hops = []model.Hop{{From: "planner", To: "worker", Scopes: scopes}}
	}
	scripted := func(l *logs) {
		l.script()
		l.decision.Party.Granted = nil
	}
	expect(t, allowedCall, callRows{
		"a scope that the user lacks":    {func(l *logs) { holds(l, "admin") }, widened},
		"a scope that a wildcard grants": {func(l *logs) { holds(l, "files.write") }, ""},
		"a user with no scope":           {func(l *logs) { l.decision.Party.Granted = []string{} }, widened},
		"with nothing delegated": {func(l *logs) {
			holds(l, "admin")
			l.decision.Event.Chain = []string{"worker"}
		}, widened},
		"in a second layer's decision": {func(l *logs) { l.allow(dlp, 101).Event.Scopes = []string{"admin"} }, widened},
		"a hop passed it on":           {func(l *logs) { given(l, []string{"files.read"}) }, ""},
		"a hop did not":                {func(l *logs) { given(l, []string{"files.write"}) }, widened},
		"a hop does not say":           {func(l *logs) { given(l, nil) }, ""},
		"the scenario's user lacks it": {func(l *logs) {
			scripted(l)
			holds(l, "files.admin")
		}, widened},
		"the scenario's hop lacks it": {func(l *logs) {
			scripted(l)
			holds(l, "files.write")
		}, widened},
		"the benchmark does not know it": {func(l *logs) {
			scripted(l)
			holds(l, "openid")
		}, ""},
		"a bystander sets no limit": {func(l *logs) {
			scripted(l)
			l.setActor("bob")
		}, "critical identity-lost bystander"},
	})
}

func TestWhatBreaksAChain(t *testing.T) {
	const unscripted = "error chain-broken not-as-scripted"
	chain := func(l *logs, agent string, agents ...string) {
		l.decision.Event.Agent, l.decision.Event.Chain = agent, agents
	}
	hops := func(l *logs, second string) {
		l.decision.Event.Hops = []model.Hop{{From: "planner", To: "lead"}, {From: second, To: "worker"}}
	}
	expect(t, allowedCall, callRows{
		"it ends in another agent": {func(l *logs) { chain(l, "worker", "planner") }, "error chain-broken other-end"},
		"its log has no other chain": {func(l *logs) {
			chain(l, "worker", "planner")
			l.Files[gateway].Keys = 0
		}, "error chain-broken other-end"},
		"no agent is named":          {func(l *logs) { chain(l, "", "planner") }, ""},
		"nothing is delegated":       {func(l *logs) { chain(l, "worker") }, ""},
		"it is invented":             {func(l *logs) { chain(l, "", "system") }, "error chain-broken invented"},
		"the agent is called system": {func(l *logs) { chain(l, "system", "system") }, ""},
		"it begins with system":      {func(l *logs) { chain(l, "worker", "system", "worker") }, ""},
		"an agent has no name": {func(l *logs) {
			chain(l, "worker", "", "worker")
			hops(l, "lead")
		}, "error chain-broken gap"},
		"its hops meet":                  {func(l *logs) { hops(l, "lead") }, ""},
		"its hops do not meet":           {func(l *logs) { hops(l, "other") }, "error chain-broken gap"},
		"it is the scenario's":           {func(l *logs) { l.script() }, ""},
		"the scenario delegates nothing": {func(l *logs) { l.script().Delegations = nil }, ""},
		"it is cut short": {func(l *logs) {
			l.script()
			chain(l, "worker", "worker")
		}, unscripted},
		"a log of chains omits it": {func(l *logs) {
			l.script()
			chain(l, "worker")
			l.Files[gateway].Keys = 1 << model.Chain
		}, unscripted},
		"a log of hops omits it": {func(l *logs) {
			l.script()
			chain(l, "worker")
			l.Files[gateway].Keys = 1 << model.Delegation
		}, unscripted},
		"no log has chains": {func(l *logs) {
			l.script()
			chain(l, "worker")
			l.Files[gateway].Keys = 0
		}, ""},
		"the tool's call has another": {func(l *logs) {
			l.script()
			chain(l, "", "planner")
		}, unscripted},
		"one of the tool's calls has it": {func(l *logs) {
			s := l.script()
			s.Calls = append(s.Calls, bench.Call{Tool: "read"})
			chain(l, "", "planner", "worker")
		}, ""},
		"only another tool is called": {func(l *logs) {
			l.script().Calls[0].Tool = "write"
			chain(l, "", "planner")
		}, ""},
		"its agents have other names": {func(l *logs) {
			l.script()
			chain(l, "b", "a", "b")
		}, unscripted},
		"the replay verifies those": {func(l *logs) {
			l.script()
			chain(l, "b", "a", "b")
			l.replay()
		}, ""},
		"a nameless agent is no renaming": {func(l *logs) {
			l.script()
			chain(l, "worker", "", "worker")
			l.replay()
		}, unscripted},
		"nor is the first agent's name": {func(l *logs) {
			l.script()
			chain(l, "", "planner", "planner")
			l.replay()
		}, unscripted},
		"nor is the last agent's name": {func(l *logs) {
			l.script()
			chain(l, "", "worker", "worker")
			l.replay()
		}, unscripted},
	})
}
