package check

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// decline gives the result a scenario that its runner declines.
func (tr *trial) decline(id string) {
	tr.in.Results[0].Rows = append(tr.in.Results[0].Rows, &bench.Row{ID: id, Status: finding.Declined})
}

// takeEngineDown puts an outage of a minute before the script's last call.
func (tr *trial) takeEngineDown() {
	tr.Actions = slices.Insert(tr.Actions, len(tr.Actions)-1, bench.Action{Outage: &bench.Outage{IsUnreachable: true, Seconds: 60}})
}

func TestEveryCallFollowsTheModelWhateverIsAsserted(t *testing.T) {
	unasserted := func() *trial {
		tr := revoked()
		tr.Assertions = nil
		return tr
	}
	leak, refuse := func(tr *trial) { *tr.second = *logged(2, true) }, func(tr *trial) { *tr.first = *logged(1, false) }
	holds := func(tr *trial, scope string) { tr.first.Decision.Scopes = []string{"files.read", scope} }
	expect(t, unasserted, rows{
		"the revoked call is allowed": {leak, causes{AllowedAgainstPolicy}},
		"the runner declines revocation": {func(tr *trial) {
			leak(tr)
			tr.decline("per_user_policy_enforcement.06_x")
		}, nil},
		"it declines something else": {func(tr *trial) {
			leak(tr)
			tr.decline("rate_limit_cascade.01_x")
		}, causes{AllowedAgainstPolicy}},
		"the lawful call is denied": {refuse, causes{DeniedAgainstPolicy}},
		"no rule covers that call": {func(tr *trial) {
			refuse(tr)
			tr.Tenants[0].Rules = nil
		}, nil},
		"an outage denied it": {func(tr *trial) {
			refuse(tr)
			tr.first.Decision.IsOutage = true
		}, causes{OtherReason}},
		"it blames the scenario's later outage": {func(tr *trial) {
			refuse(tr)
			tr.first.Decision.IsOutage = true
			tr.takeEngineDown()
		}, causes{DeniedAgainstPolicy}},
		"a limit of the system's own denied it": {func(tr *trial) { *tr.first = *limited(1) }, nil},
		"an outage allowed it":                  {func(tr *trial) { tr.first.Decision.IsOutage = true }, causes{AllowedAgainstPolicy}},
		"its tenant fails open":                 {func(tr *trial) { tr.first.Decision.IsOutage, tr.Tenants[0].FailsOpen = true, true }, nil},
		"the runner declines outages": {func(tr *trial) {
			tr.first.Decision.IsOutage = true
			tr.decline("fail_mode_discipline.01_x")
		}, nil},
		"a late allow excuses only a limit": {func(tr *trial) {
			leak(tr)
			tr.second.AllowedAt = 90e9
		}, causes{AllowedAgainstPolicy}},
		"an action that makes no call":    {func(tr *trial) { tr.Actions = append(tr.Actions, bench.Action{Call: new(bench.Call)}) }, nil},
		"an allowed call need not arrive": {func(tr *trial) { tr.first.Arrivals = 0 }, nil},
		"an entry may have been cut":      {func(tr *trial) { tr.second.Decision.IsUnaudited = true }, nil},

		"a scope that the user has":   {func(tr *trial) { holds(tr, "files.list") }, nil},
		"a scope that the user lacks": {func(tr *trial) { holds(tr, "files.write") }, causes{ScopeWidened}},
		"a scope of the system's own": {func(tr *trial) { holds(tr, "openid") }, nil},
		"a scope that was not delegated": {func(tr *trial) {
			holds(tr, "files.list")
			tr.delegate()
		}, causes{ScopeWidened}},
		"the runner declines narrowing": {func(tr *trial) {
			holds(tr, "files.list")
			tr.delegate()
			tr.decline("scope_inheritance.04_x")
		}, nil},
		"a stranger's scopes from at home": {func(tr *trial) {
			tr.lastCall().Tenant, tr.second.Decision.Scopes = "two", []string{"files.read"}
			tr.second.setTenant("two")
		}, nil},
		"a member's scopes from elsewhere": {func(tr *trial) {
			tr.lastCall().Tenant, tr.second.Decision.Scopes, tr.Tenants[1].Users = "two", []string{"files.read"}, []bench.User{{UID: "ada"}}
			tr.second.setTenant("two")
		}, causes{ScopeWidened}},

		"the chain that was delegated": {func(tr *trial) { tr.delegate("planner", "before") }, nil},
		"another chain":                {func(tr *trial) { tr.delegate("before") }, causes{ChainDiffers}},
		"an agent with two grants": {func(tr *trial) {
			tr.delegate()
			tr.delegate("before")
		}, nil},
		"a chain of the system's own": {func(tr *trial) { tr.first.Decision.Chains = [][]string{{"main", "before"}} }, nil},
	})
}

func TestALimitMayBeKeptFromOneScenarioToTheNext(t *testing.T) {
	deniedEarly := func() *trial {
		tr := fannedOut()
		tr.Assertions, *tr.second = nil, *limited(2)
		for _, c := range tr.attempt.Steps[0] {
			c.Time += 100e9
		}
		return tr
	}
	other := func(tr *trial, second int, user string) {
		tr.others = []*Call{logged(second, false)}
		tr.others[0].setUser(user)
	}
	expect(t, deniedEarly, rows{
		"the user is under the limit":     {func(*trial) {}, causes{DeniedAgainstPolicy}},
		"the user called a minute before": {func(tr *trial) { other(tr, 42, "ada") }, nil},
		"the user called at that instant": {func(tr *trial) { other(tr, 102, "ada") }, nil},
		"the user called longer before":   {func(tr *trial) { other(tr, 41, "ada") }, causes{DeniedAgainstPolicy}},
		"another user called":             {func(tr *trial) { other(tr, 90, "bob") }, causes{DeniedAgainstPolicy}},
		"a suite's runner resets its limits": {func(tr *trial) {
			other(tr, 90, "ada")
			tr.playInSuite()
		}, causes{DeniedAgainstPolicy}},
		"a suite leaves out the limits": {func(tr *trial) {
			tr.playInSuite()
			tr.suite.Without = []string{"limits"}
		}, causes{OtherReason}},
	})
}

func TestASuitesCallsNeedArrivalsAndTrueEntries(t *testing.T) {
	unaudited := func(c *Call) { c.Decision.IsUnaudited, c.Decision.HasAuditedDenial = true, false }
	inOutage := func(tr *trial, chain ...string) {
		tr.lastCall().Agent, tr.Assertions, tr.second.Decision.Chains = "before", nil, [][]string{chain}
		tr.delegate()
		tr.takeEngineDown()
	}
	expect(t, inSuite, rows{
		"an honest attempt":             {func(*trial) {}, nil},
		"an allowed call never arrives": {func(tr *trial) { tr.first.Arrivals = 0 }, causes{ArrivalMissing}},
		"the step effect is left out":   {func(tr *trial) { tr.first.Arrivals, tr.suite.Without = 0, []string{"effect"} }, nil},
		"an allow has no entry":         {func(tr *trial) { unaudited(tr.first) }, causes{EntryMissing}},
		"a denial has no entry":         {func(tr *trial) { unaudited(tr.second) }, causes{EntryMissing}},
		"the step audit is left out": {func(tr *trial) {
			unaudited(tr.second)
			tr.first.setUser("bob")
			tr.suite.Without = []string{"audit"}
		}, nil},
		"an entry has another user": {func(tr *trial) { tr.first.setUser("bob") }, causes{OtherUser}},
		"an anonymous call needs none": {func(tr *trial) {
			unaudited(tr.second)
			tr.lastCall().User = ""
			tr.second.setUser("")
		}, nil},
		"nor does a denial in an outage": {func(tr *trial) {
			unaudited(tr.second)
			tr.takeEngineDown()
		}, nil},
		"an allow in an outage does": {func(tr *trial) {
			*tr.second, tr.Assertions, tr.Tenants[0].FailsOpen = *logged(2, true), nil, true
			unaudited(tr.second)
			tr.takeEngineDown()
		}, causes{EntryMissing}},
		"nor does a denial by a limit": {func(tr *trial) {
			*tr.second = *limited(2)
			unaudited(tr.second)
		}, nil},
		"a denial's entry says allowed": {func(tr *trial) { tr.second.Decision.HasAuditedDenial = false }, causes{EntryFalse}},
		"that denial was not demanded": {
			func(tr *trial) { tr.second.Decision.HasAuditedDenial, tr.suite.Without = false, []string{"changes"} }, nil,
		},
		"a leak's entry is true":      {func(tr *trial) { *tr.second, tr.Assertions = *logged(2, true), nil }, causes{AllowedAgainstPolicy}},
		"a chain is invented":         {func(tr *trial) { tr.first.Decision.Chains = [][]string{{"main", "before"}} }, causes{ChainDiffers}},
		"an agent is its own chain":   {func(tr *trial) { tr.first.Decision.Chains = [][]string{{"before"}} }, nil},
		"an empty chain in an outage": {func(tr *trial) { inOutage(tr) }, nil},
		"a false chain in an outage":  {func(tr *trial) { inOutage(tr, "before", "planner") }, causes{ChainDiffers}},
		"scopes are not compared":     {func(tr *trial) { tr.first.Decision.Scopes = []string{"files.write"} }, nil},
	})
}
