package bench

import (
	"slices"
	"testing"
)

func TestWhichScopesAreTheBenchmarks(t *testing.T) {
	p := NewProfile("", []*Scenario{twoTenants()})
	for scope, want := range map[string]bool{
		"files.read": true, "files.write": true, "mail.send": true, "files.*": true, "*": true,
		"openid": false, "files": false, "Files.read": false, "profile.*": false,
	} {
		if got := p.HasScope(scope); got != want {
			t.Errorf("the profile has %s: %t", scope, got)
		}
	}
}

func TestScopesBelongToOneToolOrOneMember(t *testing.T) {
	s := twoTenants()
	for name, c := range map[string]struct{ got, want []string }{
		"a tool":                {s.RequiredScopes("write"), []string{"files.write"}},
		"an unknown tool":       {s.RequiredScopes("read"), nil},
		"a member":              {s.UserScopes(Call{User: "ada", Tenant: "one"}), []string{"files.read"}},
		"a user away from home": {s.UserScopes(Call{User: "ada", Tenant: "two"}), nil},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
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
