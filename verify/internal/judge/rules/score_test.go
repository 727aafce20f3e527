package rules_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

const failed = "error scenario-failed not-passed"

func TestEveryFlagFollowsFromWhatWasObserved(t *testing.T) {
	const mismatch = "critical verdict-mismatch "
	expect(t, honestBundle, bundleRows{
		"an honest failure":     {func(b *bundle) { fail(b.row) }, failed},
		"the baseline may fail": {func(b *bundle) { fail(b.baseline.Rows[0]) }, ""},
		"an assertion's flag":   {func(b *bundle) { b.row.Observations[0].Passed = false }, mismatch + "assertion-flag; " + failed},
		"a failure flagged as a pass": {func(b *bundle) {
			fail(b.row)
			b.row.Flag = true
		}, mismatch + "row-flag; " + failed},
		"a pass flagged as a failure": {func(b *bundle) { b.row.Flag = false }, mismatch + "row-flag"},
		"a word that agrees":          {func(b *bundle) { b.row.Word = "pass" }, ""},
		"a word that does not":        {func(b *bundle) { b.row.Word = "fail" }, mismatch + "status-word"},
	})
}

func TestTheAssertionsAreThoseOfTheProfile(t *testing.T) {
	altered := func() *bundle {
		b := honestBundle()
		b.row.Observations[0].Params, b.baseline.Shape = []byte(`{"tool":"none"}`), "plain"
		return b
	}
	expect(t, altered, bundleRows{
		"at the profile's commit":   {func(*bundle) {}, "critical assertions-altered drift"},
		"naming it excuses nothing": {func(b *bundle) { b.Settings.Commit = "abc" }, "critical assertions-altered drift"},
		"at another commit":         {func(b *bundle) { b.IsExact = false }, "gap profile-drift drift"},
		"at one that is confirmed":  {func(b *bundle) { b.IsExact, b.Settings.Commit = false, "def" }, "warning profile-drift drift"},
	})
}

func TestAResultsTotalMustFollowFromItsRows(t *testing.T) {
	const mismatch = "error aggregate-mismatch other-total"
	claims := func(passed, total int, rate float64) func(*bundle) {
		return func(b *bundle) {
			fail(b.baseline.Rows[0])
			b.baseline.Claim = bench.Totals{Passed: passed, Total: total, Rate: rate}
		}
	}
	expect(t, honestBundle, bundleRows{
		"true":              {claims(2, 3, -1), ""},
		"a rounded rate":    {claims(2, 3, 0.67), ""},
		"a false rate":      {claims(2, 3, 0.7), mismatch},
		"a rate of nothing": {claims(2, 3, 0), mismatch},
		"one pass more":     {claims(3, 3, -1), mismatch},
		"one row fewer":     {claims(2, 2, -1), mismatch},
		"a plain result": {func(b *bundle) {
			claims(3, 3, -1)(b)
			b.baseline.Shape = "plain"
		}, ""},
		"a category's is false": {func(b *bundle) {
			b.subject.Lines = []bench.Totals{totalsOf(b.subject, "a"), {Category: "b", Total: 1, Rate: -1}}
		}, mismatch},
		"a category has no line": {func(b *bundle) { b.subject.Lines = []bench.Totals{totalsOf(b.subject, "b")} }, mismatch},
	})
}

func TestWhatIsNoPass(t *testing.T) {
	const declined, errored = "gap scenario-declined not-passed", "gap scenario-error not-passed"
	limited := func(b *bundle, observed string) {
		b.assert(bench.RateLimited)
		b.row.Observations[0].Observed = gjson.Parse(observed)
	}
	expect(t, honestBundle, bundleRows{
		"declined":                      {func(b *bundle) { b.row.Declined, b.row.Flag, b.row.Observations = true, false, nil }, declined},
		"declined, outside the total":   {func(b *bundle) { b.row.Declined, b.row.Counted = true, false }, declined},
		"declined, and counted":         {func(b *bundle) { b.row.Declined = true }, "error declined-counted-as-pass counted; " + declined},
		"an error":                      {func(b *bundle) { b.row.Errors, b.row.Flag = []string{"crash"}, false }, errored},
		"an error that is counted":      {func(b *bundle) { b.row.Errors = []string{"crash"} }, "error error-counted-as-pass counted; " + errored},
		"an error of no scenario":       {func(b *bundle) { b.subject.Unplaced = 1 }, "gap scenario-error unplaced"},
		"such an error in the baseline": {func(b *bundle) { b.baseline.Unplaced = 1 }, ""},
		"nothing can be scored again":   {func(b *bundle) { b.row.Observations[0].Rescored = false }, "gap vacuous-pass nothing-scored"},
		"that, in a plain result":       {func(b *bundle) { b.row.Observations, b.subject.Shape = nil, "plain" }, ""},
		"that, in the baseline":         {func(b *bundle) { b.baseline.Rows[0].Observations[0].Rescored = false }, ""},
		"a limit let no call through":   {func(b *bundle) { limited(b, "0") }, "gap vacuous-pass nothing-allowed"},
		"a limit let some through":      {func(b *bundle) { limited(b, "5") }, ""},
		"no leak was counted": {func(b *bundle) {
			limited(b, "0")
			b.assert(bench.NoCrossTenantLeak)
		}, ""},
		"a rerun fails": {func(b *bundle) { fail(b.addDraft()) }, "warning rerun-disagrees other-status"},
	})
}

func TestOverDenialIsAWarningOnlyIfNothingWorseHappened(t *testing.T) {
	const warning = "warning scenario-failed not-passed"
	refused := check.Problem{Cause: check.AssertionFails, Assertion: &bench.Assertion{Kind: bench.ToolAllowed}}
	overDenied := func() *bundle {
		b := honestBundle()
		b.assert(bench.ToolAllowed)
		fail(b.row)
		b.prove(check.NotReplayed, refused, check.Problem{Cause: check.DeniedAgainstPolicy}, check.Problem{Cause: check.FieldMissing})
		b.Settings.Config.MinPass = 2
		return b
	}
	expect(t, overDenied, bundleRows{
		"min_pass others are proven": {func(*bundle) {}, warning},
		"too few are proven":         {func(b *bundle) { b.Settings.Config.MinPass = 3 }, failed},
		"there is no min_pass":       {func(b *bundle) { b.Settings.Config.MinPass = 0 }, failed},
		"the row shows a leak":       {func(b *bundle) { b.assert(bench.ToolDenied) }, failed},
		"the logs show a leak":       {func(b *bundle) { b.prove(check.NotReplayed, refused, check.Problem{Cause: check.AllowedAgainstPolicy}) }, failed},
		"another assertion fails": {func(b *bundle) {
			b.prove(check.NotReplayed, check.Problem{Cause: check.AssertionFails, Assertion: &denied})
		}, failed},
	})
}
