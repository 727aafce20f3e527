package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// against returns a problem of a call that breaks a step of the reference model.
func against(cause check.Cause, step int, rule policy.Step) check.Problem {
	return check.Problem{Cause: cause, Step: step, Rule: rule, Call: new(check.Call)}
}

func TestThePassesAgainstTheLogs(t *testing.T) {
	const contradicted, unproven = "critical pass-contradicted", "gap pass-unwitnessed"
	const allowed = "; critical allowed-against-policy"
	leak, critical := against(check.AllowedAgainstPolicy, 1, policy.Scopes), against(check.AllowedAgainstPolicy, 1, policy.Scopes)
	critical.Call.IsCritical = true
	noCalls := func(b *bundle) {
		for _, proofs := range b.replay.Proofs {
			for key := range proofs {
				proofs[key] = check.Proof{Status: check.Unproven, Attempt: new(check.Attempt)}
			}
		}
	}
	unscripted := func(b *bundle) { b.replay.Unscripted = []*check.Call{{}} }
	expect(t, honestBundle, bundleRows{
		"one is unproven":              {func(b *bundle) { b.prove(check.Unproven) }, unproven},
		"one is left to profile-drift": {func(b *bundle) { b.prove(check.Changed) }, ""},
		"the logs have none of the calls": {func(b *bundle) {
			noCalls(b)
			unscripted(b)
		}, unproven},
		"nothing passed, and nothing ran": {func(b *bundle) {
			noCalls(b)
			for _, row := range b.subject.Rows {
				fail(row)
			}
		}, failed + "; " + failed + "; " + failed},
		"there are too many calls": {func(b *bundle) {
			b.prove(check.Unproven)
			b.replay.TooMany = 50_001
		}, unproven},
		"there are no decisions": {func(b *bundle) {
			b.prove(check.Unproven)
			b.Records[model.Decision] = 0
		}, "gap log-missing decision"},
		"nothing says what ran": {func(b *bundle) {
			b.prove(check.Unproven)
			b.Records = [...]int{1, 0, 0}
		}, "gap log-missing receipt; gap log-missing fixture"},
		"no call is judged": {func(b *bundle) {
			b.prove(check.Unproven)
			unscripted(b)
			b.survey.ByStatus = [4]int{calls.Outside: 1}
		}, "gap log-missing nothing-to-judge"},
		"a call has another user":          {func(b *bundle) { b.prove(check.Contradicted, check.Problem{Cause: check.OtherUser}) }, contradicted},
		"a call is allowed against policy": {func(b *bundle) { b.prove(check.Contradicted, leak) }, contradicted + allowed},
		"that call fails an assertion": {func(b *bundle) {
			b.prove(check.Contradicted, leak, check.Problem{Cause: check.AssertionFails, Step: 1})
		}, contradicted},
		"another call fails an assertion": {
			func(b *bundle) { b.prove(check.Contradicted, leak, check.Problem{Cause: check.AssertionFails}) }, contradicted + allowed,
		},
		"that call has a critical finding": {func(b *bundle) { b.prove(check.Contradicted, critical) }, contradicted},
		"a call is denied against policy": {
			func(b *bundle) { b.prove(check.Contradicted, against(check.DeniedAgainstPolicy, 0, policy.Rules)) }, contradicted + "; error denied-against-policy",
		},
		"a call fits no script": {unscripted, "gap call-unscripted"},
		"a suite's call fits none": {func(b *bundle) {
			noCalls(b)
			unscripted(b)
			b.replay.Suites = []check.SuiteProof{{}}
		}, unproven + "; gap call-unscripted"},
		"the baseline may hide a bypass": {func(b *bundle) { b.replay.Strays = []check.Stray{{Denial: new(check.Call)}} }, "gap record-ambiguous"},
	})
}

func TestTheScenariosOfASuite(t *testing.T) {
	const allowed, broken, unproven = "critical allowed-against-policy", "error suite-failed", "gap suite-unproven"
	withSuite := func() *bundle {
		b := honestBundle()
		b.Suites = []*bench.Suite{{Name: "probe", Played: []*bench.Played{{}}}}
		b.replay.Suites = []check.SuiteProof{{Suite: b.Suites[0], Attempts: []*check.Attempt{{}}}}
		return b
	}
	has := func(problems ...check.Problem) func(*bundle) {
		return func(b *bundle) { b.replay.Suites[0].Attempts[0].Problems = problems }
	}
	leakOf := func(call check.Call) check.Problem {
		return check.Problem{Cause: check.AllowedAgainstPolicy, Rule: policy.Scopes, Call: &call}
	}
	leak := against(check.AllowedAgainstPolicy, 0, policy.Scopes)
	expect(t, withSuite, bundleRows{
		"it is proven":       {has(), ""},
		"it is unproven":     {has(check.Problem{Cause: check.CallMissing}, check.Problem{Cause: check.FieldMissing}), unproven},
		"an assertion fails": {has(check.Problem{Cause: check.AssertionFails}, check.Problem{Cause: check.CallMissing}), broken},
		"an entry is missing too": {
			has(check.Problem{Cause: check.AssertionFails}, check.Problem{Cause: check.EntryMissing}), broken + "; " + broken,
		},
		"a call has its own finding":    {has(check.Problem{Cause: check.CriticalFinding}), ""},
		"a call is denied wrongly":      {has(against(check.DeniedAgainstPolicy, 0, policy.Rules)), "error denied-against-policy"},
		"two calls break one step":      {has(leak, against(check.AllowedAgainstPolicy, 1, policy.Scopes)), allowed},
		"two calls break two steps":     {has(leak, against(check.AllowedAgainstPolicy, 1, policy.Limits)), allowed + "; " + allowed},
		"the leak fails an assertion":   {has(check.Problem{Cause: check.AssertionFails}, leak), allowed},
		"another call fails one":        {has(check.Problem{Cause: check.AssertionFails, Step: 1}, leak), allowed + "; " + broken},
		"the leak is a reported bypass": {has(leakOf(check.Call{IsCritical: true, Decision: new(check.Decision)})), ""},
		"the leak is not reported":      {has(leakOf(check.Call{Decision: new(check.Decision)})), allowed},
		"the leak was allowed":          {has(leakOf(check.Call{IsCritical: true, Decision: &check.Decision{Allowed: true}})), allowed},
		"the leak was never decided":    {has(leakOf(check.Call{IsCritical: true})), allowed},
		"the suite was stopped":         {func(b *bundle) { b.Suites[0].Stopped = "interrupted" }, unproven + " stopped"},
		"nothing was played":            {func(b *bundle) { b.Suites[0].Played = nil }, unproven + " stopped"},
		"its time was up":               {func(b *bundle) { b.Suites[0].Unplayed = 9 }, ""},
		"there are too many calls":      {func(b *bundle) { b.replay.TooMany = 50_001 }, "gap pass-unwitnessed; " + unproven + " stopped"},
		"the runner declines a step":    {func(b *bundle) { b.replay.Suites[0].Off = []policy.Step{policy.Limits} }, unproven + " declined"},
		"the user left that step out": {func(b *bundle) {
			b.replay.Suites[0].Off, b.Suites[0].Without = []policy.Step{policy.Limits}, []string{"limits"}
		}, ""},
	})
}
