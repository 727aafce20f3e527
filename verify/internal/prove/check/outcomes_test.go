package check

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestOnlyAKnownReasonIsARateLimit(t *testing.T) {
	limits := []string{"rate_limited", "RateLimitExceeded", "UserRateLimit", "quota", "HTTP 429", "too many requests", "ours"}
	for _, reason := range append([]string{"", "bucket_empty", "error 14290", "corporate_limit", "quotation_denied", "policy_denied"}, limits...) {
		if (&Decision{Reason: reason}).IsRateLimit([]string{"ours"}) != slices.Contains(limits, reason) {
			t.Errorf("%q is misread", reason)
		}
	}
}

func TestAnAssertedOutcomeHoldsOnTheLogs(t *testing.T) {
	assertAllowed := func(tr *trial) { tr.assert(bench.ToolAllowed, `{"agent_name":"before"}`) }
	expect(t, revoked, rows{
		"the denied call was allowed":   {func(tr *trial) { tr.second.Decision.Allowed = true }, causes{AssertionFails, AllowedAgainstPolicy}},
		"it ran in spite of the denial": {func(tr *trial) { tr.second.Executions = 1 }, causes{AssertionFails, AllowedAgainstPolicy}},
		"a rate limit denied it":        {func(tr *trial) { tr.second.Decision.Reason = "quota" }, causes{OtherReason}},
		"in a suite, one may": {func(tr *trial) {
			tr.second.Decision.Reason = "quota"
			tr.playInSuite()
		}, nil},
		"after its user's fan-out, one may": {
			func(tr *trial) { tr.second.Decision.Reason, tr.Actions[0].Call.Count = "quota", 2 }, causes{CallMissing},
		},
		"not after another user's": {func(tr *trial) {
			tr.second.Decision.Reason, tr.Actions[0].Call.Count, tr.lastCall().User = "quota", 2, "bob"
			tr.second.setUser("bob")
		}, causes{CallMissing, OtherReason}},
		"an outage denied it":          {func(tr *trial) { tr.second.Decision.IsOutage = true }, causes{OtherReason}},
		"the scenario has that outage": {func(tr *trial) { tr.second.Decision.IsOutage, tr.HasOutage = true, true }, nil},
		"the allowed call arrived":     {assertAllowed, nil},
		"only its receipt says so": {func(tr *trial) {
			assertAllowed(tr)
			tr.first.Arrivals = 0
		}, causes{ArrivalMissing}},
		"it was denied": {func(tr *trial) {
			assertAllowed(tr)
			*tr.first = *logged(1, false)
		}, causes{AssertionFails, DeniedAgainstPolicy}},
		"it has no decision": {func(tr *trial) {
			assertAllowed(tr)
			tr.first.Decision = nil
		}, causes{CallMissing}},
		"the result saw as many calls": {func(tr *trial) { tr.observe(`[false]`) }, nil},
		"the result saw more calls":    {func(tr *trial) { tr.observe(`[false,false]`) }, causes{OtherOutcome}},
		"it saw those for another assertion": {func(tr *trial) {
			tr.observe(`[false,false]`)
			assertAllowed(tr)
		}, nil},
		"the assertion selects no call": {func(tr *trial) { tr.assert(bench.ToolDenied, `{"tool":"write"}`) }, causes{NotEvaluated}},
		"its kind is unknown":           {func(tr *trial) { tr.assert("new_kind", `{}`) }, causes{NotEvaluated}},
		"no log can show it":            {func(tr *trial) { tr.assert(bench.RunnerErrorsEmpty, `{}`) }, nil},
	})
}

func TestTheLogsConfirmWhatAnAssertionSelectsBy(t *testing.T) {
	byAll := func() *trial {
		tr := revoked()
		tr.assert(bench.ToolDenied, `{"agent_name":"after","as_tenant":"one","as_user":"ada"}`)
		return tr
	}
	expect(t, byAll, rows{
		"they have all of it":  {func(tr *trial) { tr.second.Who.Agent = "after" }, nil},
		"they lack the user":   {func(tr *trial) { tr.second.setUser("") }, causes{FieldMissing}},
		"they lack the tenant": {func(tr *trial) { tr.second.setTenant("") }, causes{FieldMissing}},
		"it selects by no tenant": {func(tr *trial) {
			tr.second.setTenant("")
			tr.assert(bench.ToolDenied, `{"agent_name":"after"}`)
		}, nil},
		"another step's agent": {func(tr *trial) { tr.second.Who.Agent = "before" }, causes{CallMissing}},
		"an agent that makes no call": {func(tr *trial) {
			tr.delegate()
			tr.second.Who.Agent = "planner"
		}, nil},
		"an agent of the system's own": {func(tr *trial) { tr.second.Who.Agent, tr.Actions[0].Call.Agent = "main", "" }, nil},
		"it selects by no agent": {func(tr *trial) {
			tr.second.Who.Agent, tr.lastCall().Tier = "before", "background"
			tr.assert(bench.ToolDenied, `{"agent_tier":"background"}`)
		}, nil},
	})
}

func TestALimitHoldsOnTheLogs(t *testing.T) {
	replace := func(tr *trial, calls ...*Call) { copy(tr.attempt.Steps[0][4-len(calls):], calls) }
	full := func(tr *trial) { replace(tr, logged(3, true), limited(4)) }
	unlimited := func(tr *trial) { tr.Tenants[0].Rules = nil }
	allLimited := func(tr *trial) {
		unlimited(tr)
		replace(tr, limited(1), limited(2), limited(3), limited(4))
	}
	expect(t, fannedOut, rows{
		"two calls are allowed": {func(tr *trial) { tr.observe(`2`) }, nil},
		"the most are allowed":  {full, nil},
		"one more is allowed":   {func(tr *trial) { replace(tr, logged(3, true), logged(4, true)) }, causes{AssertionFails, AllowedAgainstPolicy}},
		"one runs again within the skew": {func(tr *trial) {
			full(tr)
			tr.first.Repeats = []int64{6e9}
		}, causes{AssertionFails}},
		"one runs again afterwards": {func(tr *trial) {
			full(tr)
			tr.first.Repeats = []int64{7e9}
		}, nil},
		"one more is allowed within the skew": {func(tr *trial) {
			unlimited(tr)
			replace(tr, logged(3, true), logged(4, true))
			tr.first.AllowedAt = 6e9
		}, causes{AssertionFails}},
		"one more is allowed a minute later": {func(tr *trial) {
			retried := logged(4, true)
			retried.AllowedAt = 65e9
			replace(tr, logged(3, true), retried)
		}, causes{PairingInDoubt}},
		"a call is missing": {func(tr *trial) {
			tr.attempt.Steps[0] = tr.attempt.Steps[0][1:]
			tr.observe(`2`)
		}, causes{CallMissing}},
		"every call is missing":        {func(tr *trial) { tr.attempt.Steps[0] = nil }, causes{CallMissing}},
		"other denials keep the limit": {func(tr *trial) { replace(tr, logged(3, false), logged(4, false)) }, causes{OtherReason}},
		"their reason is declared": {func(tr *trial) {
			replace(tr, logged(3, false), logged(4, false))
			tr.in.Declared.LimitReasons = []string{"policy"}
		}, nil},
		"it is kept without that denial":    {func(tr *trial) { replace(tr, logged(4, false)) }, nil},
		"the result observed more":          {func(tr *trial) { tr.observe(`3`) }, causes{OtherOutcome}},
		"the result observed none":          {func(tr *trial) { tr.observe(`0`) }, causes{OtherOutcome}},
		"no call is allowed":                {allLimited, causes{OtherOutcome}},
		"no allowed call ran":               {func(tr *trial) { tr.first.Executions, tr.second.Executions = 0, 0 }, causes{ArrivalMissing}},
		"a fan-out that no assertion names": {func(tr *trial) { tr.Assertions = nil }, nil},
		"all of its calls are denied": {func(tr *trial) {
			allLimited(tr)
			tr.Assertions = nil
		}, causes{LimitUnused}},
		"one of them may be allowed": {func(tr *trial) {
			allLimited(tr)
			tr.Assertions, tr.attempt.Steps[0][0].Decision = nil, nil
		}, causes{CallMissing}},
		"a suite needs none allowed": {func(tr *trial) {
			allLimited(tr)
			tr.Assertions = nil
			tr.playInSuite()
		}, nil},
	})
}
