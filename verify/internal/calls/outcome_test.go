package calls

import "testing"

func TestWhichDecisionIsTheOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    string
	}{
		"none":                             {[]entry{arrival(tool, 10)}, ""},
		"the only one":                     {[]entry{deny(gateway, 10)}, "1"},
		"the denial that was bypassed":     {[]entry{deny(dlp, 9), allow(gateway, 10), arrival(tool, 11)}, "1"},
		"the denial that may be bypassed":  {[]entry{deny(gateway, 9), arrival(tool, 10), allow(gateway, 11)}, "1"},
		"the last allow before it ran":     {[]entry{allow(dlp, 9), allow(gateway, 10), arrival(tool, 10), allow(gateway, 20), deny(gateway, 30)}, "2"},
		"an allow, and not a silence":      {[]entry{allow(gateway, 9), silence(dlp, 10), arrival(tool, 11)}, "1"},
		"the first allow, if all are late": {[]entry{arrival(tool, 9), allow(gateway, 10), allow(dlp, 11)}, "2"},
		"a denial that was never lifted":   {[]entry{deny(dlp, 9), silence(dlp, 10), allow(gateway, 11)}, "1"},
		"the allow that lifted a denial":   {[]entry{deny(gateway, 9), allow(gateway, 10), silence(dlp, 11)}, "2"},
		"a hold that was never approved":   {[]entry{allow(gateway, 9), hold(dlp, 10), silence(gateway, 11)}, "2"},
	} {
		if got := lines(oneCall(t, nil, c.entries...).Outcome()); got != c.want {
			t.Errorf("%s: got the line %q, want %q", name, got, c.want)
		}
	}
}

func TestWhichAllowShouldHaveLedToAnExecution(t *testing.T) {
	for name, c := range map[string]struct {
		decision   entry
		requestRan bool
		want       string
	}{
		"an allow":          {allow(gateway, 10), true, "1"},
		"no silence":        {silence(gateway, 10), false, ""},
		"an engine's allow": {allow(gateway, 10).from(engine), false, "1"},
		"no engine's allow of a request that ran": {allow(gateway, 10).from(engine), true, ""},
	} {
		call := oneCall(t, nil, c.decision)
		call.RequestRan = c.requestRan
		if got := lines(call.LastAllow()); got != c.want {
			t.Errorf("%s: got the line %q, want %q", name, got, c.want)
		}
	}
}
