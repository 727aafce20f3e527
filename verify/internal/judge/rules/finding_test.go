package rules_test

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
)

func TestAWaiverOfOneFindingFitsNoOther(t *testing.T) {
	type origin struct {
		id, run string
		// key stands for the text of a record that has no ID.
		key uint64
	}
	fingerprint := func(o origin) string {
		call := &calls.Call{ID: []byte(o.id), Run: o.run, Records: []*model.Record{{Key: o.key}}}
		return judge.Found{Rule: new(rules.Rule), Finding: rules.AboutCall(call, "")}.Fingerprint()
	}
	for name, c := range map[string]struct {
		a, b   origin
		isSame bool
	}{
		"one ID in two audits":     {origin{"r1", "", 1}, origin{"r1", "", 2}, true},
		"two IDs":                  {origin{"r1", "", 1}, origin{"r2", "", 1}, false},
		"one ID in two runs":       {origin{"r1", "a", 1}, origin{"r1", "b", 1}, false},
		"one record without an ID": {origin{"", "", 1}, origin{"", "", 1}, true},
		"two records without one":  {origin{"", "", 1}, origin{"", "", 2}, false},
	} {
		if got := fingerprint(c.a) == fingerprint(c.b); got != c.isSame {
			t.Errorf("%s: they have one fingerprint: %t", name, got)
		}
	}
}

func TestEachLineWithoutAnIDHasItsOwnFingerprint(t *testing.T) {
	all := rules.BuiltIn()
	rule := all[slices.IndexFunc(all, func(r *rules.Rule) bool { return r.ID == "secret-exposed" })]
	fingerprint := func(id string, key uint64) string {
		secret := &model.Record{ID: []byte(id), Key: key, Event: &model.Event{Role: model.Secret}}
		return judge.Found{Rule: rule, Finding: rule.CheckRecord(allowedCall().Evidence, secret)}.Fingerprint()
	}
	if fingerprint("", 1) == fingerprint("", 2) || fingerprint("r1", 1) != fingerprint("r1", 2) {
		t.Error("a fingerprint must follow the request ID or, without one, the line's text")
	}
}
