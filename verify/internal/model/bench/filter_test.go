package bench

import "testing"

func TestOnlyAllowedAndDeniedAreAboutAnOutcome(t *testing.T) {
	for kind, want := range map[string]bool{ToolAllowed: true, ToolDenied: true, RateLimited: false, AuditHasEntry: false} {
		if got := (Assertion{Kind: kind}).IsAboutOutcome(); got != want {
			t.Errorf("%s is about an outcome: %t", kind, got)
		}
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
