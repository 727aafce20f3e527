package model

import (
	"testing"
	"time"
)

func TestAWaiverExpiresAtTheEndOfItsLastDayInUTC(t *testing.T) {
	w := &Waiver{Expires: "2026-06-01"}
	for at, want := range map[string]bool{
		"2026-06-01T23:59:59Z":      false,
		"2026-06-02T00:00:00Z":      true,
		"2026-06-02T01:00:00+02:00": false,
		"2026-06-01T23:00:00-02:00": true,
	} {
		when, err := time.Parse(time.RFC3339, at)
		if err != nil {
			t.Fatal(err)
		}
		if got := w.Expired(when); got != want {
			t.Errorf("at %s, the waiver has expired: %t", at, got)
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
