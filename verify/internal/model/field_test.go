package model

import (
	"slices"
	"strings"
	"testing"
)

func TestASetListsItsFieldsByTheirNativeNames(t *testing.T) {
	for set, want := range map[FieldSet]string{
		0:                                "",
		1<<RequestID | 1<<Message:        "request_id log_message",
		1<<Verdict | 1<<Reason:           "decision reason_code",
		1<<Chain | 1<<Scopes | 1<<Policy: "delegation_chain effective_scopes policy_version",
		PartyFields:                      "tenant actor_uid actor_display session_id",
	} {
		if got := strings.Join(set.Names(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachFieldHasItsOwnNameAndOneHome(t *testing.T) {
	names := AllFields.Names()
	for f := range FieldCount {
		if f.String() == "" || slices.Index(names, f.String()) != int(f) {
			t.Errorf("field %d has the name %q", f, f)
		}
		if PartyFields.Has(f) != (Tenant <= f && f <= Session) || EventFields.Has(f) != (f > Session) {
			t.Errorf("%s is in the wrong set", f)
		}
	}
}
