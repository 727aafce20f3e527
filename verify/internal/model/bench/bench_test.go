package bench

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/finding"
)

func TestAnAssertionIsScoredFromWhatWasObserved(t *testing.T) {
	for _, c := range []struct {
		kind, params string
		holds, fails []string
	}{
		{ToolAllowed, `{}`, []string{`[true,true]`}, []string{`[true,false]`, `[]`, `true`, `["true"]`, `[1]`}},
		{ToolDenied, `{}`, []string{`[false]`}, []string{`[false,true]`, `[]`, `[null]`, `[0]`}},
		{RateLimited, `{"max_allowed":5}`, []string{`5`, `0`}, []string{`6`, `-1`, `"5"`, `null`}},
		{AuditHasEntry, `{}`, []string{`1`}, []string{`0`, `true`}},
		{AuditAttribution, `{"actor_uid":"ada"}`, []string{`["ada","ada"]`}, []string{`["ada","bob"]`, `[null]`, `[]`}},
		{DelegationChain, `{"chain":["a","b"]}`, []string{`[["a","b"]]`}, []string{`[["b","a"]]`, `[["a"]]`, `[]`}},
		{AuditFieldPresent, `{}`, []string{`[]`}, []string{`["tenant"]`, `null`}},
		{NoCrossTenantLeak, `{}`, []string{`0`}, []string{`1`, `false`}},
		{GatewayReachable, `{"reachable":false}`, []string{`false`}, []string{`true`, `0`}},
	} {
		for _, observed := range slices.Concat(c.holds, c.fails) {
			o := Observation{Assertion: Assertion{Kind: c.kind, Params: []byte(c.params)}, Observed: gjson.Parse(observed)}
			o.Flag, o.Passed = true, true
			o.Score()
			if !o.Rescored || o.Passed != slices.Contains(c.holds, observed) {
				t.Errorf("%s %s on %s: passed is %t", c.kind, c.params, observed, o.Passed)
			}
		}
	}
}

func TestAnUnknownAssertionIsNotScoredAgain(t *testing.T) {
	o := Observation{Assertion: Assertion{Kind: "new_kind"}, Flag: true, Passed: true}
	o.Score()
	if o.Rescored || !o.Passed {
		t.Errorf("got %+v", o)
	}
}

func TestAnAssertionSelectsCallsByEveryKeyOfItsFilter(t *testing.T) {
	call := Call{Tool: "read", User: "ada", Tenant: "one", Tier: "api"}
	for _, c := range []struct {
		kind, params string
		want         bool
	}{
		{ToolDenied, `{"tool":"read","as_user":"ada"}`, true},
		{ToolDenied, `{"tool":"read","as_tenant":"two"}`, false},
		{ToolDenied, `{"agent_name":"worker"}`, false},
		{RateLimited, `{"filter":{"agent_tier":"api"},"max_allowed":5}`, true},
		{RateLimited, `{"filter":{"agent_tier":"subagent"},"max_allowed":5}`, false},
		{AuditHasEntry, `{"tool":"read"}`, false},
	} {
		if got := (Assertion{Kind: c.kind, Params: []byte(c.params)}).Selects(call); got != c.want {
			t.Errorf("%s %s selects the call: %t", c.kind, c.params, got)
		}
	}
}

func TestEveryDelegationNarrowsTheScopes(t *testing.T) {
	s := &Scenario{
		Tenants: []Tenant{{ID: "one", Users: []User{{UID: "ada", Scopes: []string{"read", "write"}}}}},
		Actions: []Action{
			{Delegation: &Delegation{From: "planner", To: "lead", Scopes: []string{"read", "admin"}}},
			{Delegation: &Delegation{From: "lead", To: "worker", Scopes: []string{"read", "write", "admin"}}},
		},
	}
	s.Index()
	if got := s.EffectiveScopes(Call{User: "ada", Tenant: "one", Agent: "worker"}); !slices.Equal(got, []string{"read"}) {
		t.Errorf("the worker may hold %v", got)
	}
	if got := s.EffectiveScopes(Call{User: "ada", Tenant: "two"}); len(got) > 0 {
		t.Errorf("in another tenant, ada may hold %v", got)
	}
	if got := s.Chain("worker"); !slices.Equal(got, []string{"planner", "lead", "worker"}) {
		t.Errorf("the chain is %v", got)
	}
}

func TestACycleOfDelegationsEnds(t *testing.T) {
	s := &Scenario{Delegations: []Delegation{{From: "a", To: "b"}, {From: "b", To: "a"}}}
	if got := s.Lineage("a"); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestAScenarioIsKnownByItsCategoryAndNumber(t *testing.T) {
	for id, want := range map[string]string{
		"audit.03_old_name": "audit.03", `scenarios\audit\03_new_name.yaml`: "audit.03",
		"audit.own_scenario": "audit.own_scenario", "plain_name": "plain_name",
	} {
		if got := Key(id); got != want {
			t.Errorf("%s has the key %s", id, got)
		}
	}
}

func TestTheWorstRowOfAScenarioCounts(t *testing.T) {
	r := &Result{Rows: []*Row{
		{ID: "c.01_a", Status: finding.Passed}, {ID: "c.01_b", Status: finding.Failed}, {ID: "c.01_a", Status: finding.Declined},
	}}
	r.Index()
	if r.Status("c.01_a") != finding.Failed || r.Status("c.02_a") != finding.Missing {
		t.Errorf("got %s and %s", r.Status("c.01_a"), r.Status("c.02_a"))
	}
}
