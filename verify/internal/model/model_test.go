package model

import "testing"

func TestOnlyAUUIDHasOneKeyInBothCases(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"0a1b2c3d-0000-4000-8000-00000000abcd", "0A1B2C3D-0000-4000-8000-00000000ABCD", true},
		{"0a1b2c3d-0000-4000-8000-00000000abcz", "0A1B2C3D-0000-4000-8000-00000000ABCZ", false},
		{"call_aBc", "call_abc", false},
	} {
		if got := KeyOf([]byte(c.a)) == KeyOf([]byte(c.b)); got != c.isSame {
			t.Errorf("%s and %s have one key: %t", c.a, c.b, got)
		}
	}
}

func TestWhatARecordCountsAs(t *testing.T) {
	type counts struct{ allow, denial, execution bool }
	for _, c := range []struct {
		role   Role
		effect Effect
		want   counts
	}{
		{Decision, Yes, counts{allow: true}},
		{Decision, NoObjection, counts{allow: true}},
		{Decision, No, counts{denial: true}},
		{Decision, Hold, counts{denial: true}},
		{Decision, Unknown, counts{}},
		{Receipt, Yes, counts{execution: true}},
		{Receipt, No, counts{}},
		{Arrival, Yes, counts{execution: true}},
		{Arrival, Unknown, counts{}},
		{Context, Yes, counts{}},
		{Mention, Yes, counts{}},
	} {
		r := &Record{Event: &Event{Role: c.role, Effect: c.effect}}
		if got := (counts{r.IsAllow(), r.IsDenial(), r.IsExecution()}); got != c.want {
			t.Errorf("a %s with the effect %d counts as %+v", c.role, c.effect, got)
		}
	}
}

func TestAWaiverOfAScenarioCoversNoFindingWithoutOne(t *testing.T) {
	w := &Waiver{Rule: "fail-open", Scenario: "*"}
	if !w.Covers("fail-open", "c.01") || w.Covers("fail-open", "") || w.Covers("cross-tenant", "c.01") {
		t.Error("the waiver must cover its own rule in a scenario, and nothing else")
	}
}

func TestDeclaredServiceAccountsReplaceTheUsualOnes(t *testing.T) {
	usual, declared := new(Config), &Config{ServiceAccounts: Patterns{"bot-?"}}
	if !usual.IsServiceAccount("svc-queue") || usual.IsServiceAccount("ada") {
		t.Error("the usual patterns are wrong")
	}
	if !declared.IsServiceAccount("bot-1") || declared.IsServiceAccount("bot-12") || declared.IsServiceAccount("svc-queue") {
		t.Error("a declared pattern must fit the whole name, and be the only one")
	}
}
