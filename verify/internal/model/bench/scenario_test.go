package bench

import (
	"slices"
	"testing"
)

// twoTenants returns a scenario with a user in each tenant, a delegation, an outage and four calls.
func twoTenants() *Scenario {
	s := &Scenario{
		ID: "c.01_two", Category: "c",
		Tenants: []Tenant{
			{ID: "one", Users: []User{{UID: "ada", Email: "ada@one.example", Scopes: []string{"files.read"}}}},
			{ID: "two", Users: []User{{UID: "bob"}}},
		},
		Tools: []Tool{{Name: "write", Scopes: []string{"files.write"}}},
		Actions: []Action{
			{Delegation: &Delegation{From: "planner", To: "worker", Scopes: []string{"mail.send"}}},
			{Call: &Call{Tool: "write", Count: 3}},
			{Call: &Call{Tool: "never"}},
			{Outage: new(Outage)},
			{},
			{Call: &Call{Tool: "read", Count: 1}},
		},
	}
	s.Index()
	return s
}

func TestIndexListsWhatTheActionsDo(t *testing.T) {
	s := twoTenants()
	if want := []Call{{Tool: "write", Count: 3}, {Tool: "read", Count: 1}}; !slices.Equal(s.Calls, want) || s.CallCount() != 4 {
		t.Errorf("the %d calls are %v", s.CallCount(), s.Calls)
	}
	if len(s.Delegations) != 1 || !s.HasOutage {
		t.Errorf("there are %d delegations, and an outage: %t", len(s.Delegations), s.HasOutage)
	}
}

func TestAUserIsFoundByUIDOrAddress(t *testing.T) {
	for name, want := range map[string]string{"ada": "ada of one", "ada@one.example": "ada of one", "bob": "bob of two", "eve": "", "": ""} {
		var got string
		if user, tenant := twoTenants().User(name); user != nil {
			got = user.UID + " of " + tenant.ID
		}
		if got != want {
			t.Errorf("%q is %q, and not %q", name, got, want)
		}
	}
}

func TestAScenariosPathLeadsBackToItsID(t *testing.T) {
	s := twoTenants()
	if s.Path() != "scenarios/c/01_two.yaml" || ScenarioID(s.Path()) != s.ID || CategoryOf(s.ID) != "c" {
		t.Errorf("%s stands for %s, of the category %s", s.Path(), ScenarioID(s.Path()), CategoryOf(s.ID))
	}
}

func TestACycleOfDelegationsEnds(t *testing.T) {
	s := &Scenario{Delegations: []Delegation{{From: "a", To: "b"}, {From: "b", To: "a"}}}
	if got := s.Lineage("a"); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
