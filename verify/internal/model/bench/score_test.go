package bench

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAFailureForLackOfEvidenceStands(t *testing.T) {
	for name, c := range map[string]struct {
		kind, observed string
		want           bool
	}{
		"a limit with nothing to count":      {RateLimited, `0`, false},
		"a leak check with nothing to count": {NoCrossTenantLeak, `0`, false},
		"a limit that was kept":              {RateLimited, `3`, true},
		"no runner errors":                   {RunnerErrorsEmpty, `[]`, true},
	} {
		o := Observation{Assertion: Assertion{Kind: c.kind, Params: []byte(`{"max_allowed":5}`)}, Observed: gjson.Parse(c.observed)}
		o.Score()
		if o.Passed != c.want {
			t.Errorf("%s: the file says that it failed, and passed is %t", name, o.Passed)
		}
	}
}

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
