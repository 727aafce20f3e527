package check

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestAnIdleWitnessProvesNoDenial(t *testing.T) {
	in, s := revocation()
	in.IsWitnessIdle = true
	calls := []*Call{logged(1, true), logged(2, false)}
	var report Report
	report.Results(in, calls, []Pairing{{Attempts: []*Attempt{{ID: s.ID, Scenario: s, Steps: [][]*Call{calls[:1], calls[1:]}}}}})
	if report.Proven(in.Results[0]) != 0 {
		t.Error("the scenario is proven")
	}
}

func TestEveryCallNeedsADecisionAndNoGraveFinding(t *testing.T) {
	expect(t, revoked, rows{
		"an honest attempt":      {func(*trial) {}, nil},
		"a critical finding":     {func(tr *trial) { tr.first.IsCritical = true }, causes{CriticalFinding}},
		"a call ran twice":       {func(tr *trial) { tr.first.IsAtFault = true }, causes{CallAtFault}},
		"a call has no decision": {func(tr *trial) { tr.second.Decision = nil }, causes{CallMissing}},
		"a call is not there":    {func(tr *trial) { tr.attempt.Steps[0] = nil }, causes{CallMissing}},
		"it has another's tag":   {func(tr *trial) { tr.second.Scenario = "e.01_other" }, causes{CallMissing}},
		"it has an unknown tag":  {func(tr *trial) { tr.second.Scenario = "nightly" }, nil},
		"a refutation goes first": {func(tr *trial) {
			tr.first.IsAtFault = true
			tr.second.setUser("bob")
		}, causes{OtherUser, CallAtFault}},
	})
}

func TestACallIsLoggedUnderTheScriptsNames(t *testing.T) {
	anonymous := func(tr *trial, logged string) {
		tr.lastCall().User = ""
		tr.second.setUser(logged)
	}
	away := func(tr *trial, logged string) {
		tr.lastCall().Tenant = "two"
		tr.second.setTenant(logged)
	}
	expect(t, revoked, rows{
		"another tool":                  {func(tr *trial) { tr.second.Who.Tool = "write" }, causes{CallMissing}},
		"no tool":                       {func(tr *trial) { tr.second.Who.Tool = "" }, causes{FieldMissing}},
		"another user":                  {func(tr *trial) { tr.second.setUser("bob") }, causes{OtherUser}},
		"the user's address":            {func(tr *trial) { tr.second.setUser("ada@one.example") }, nil},
		"no user":                       {func(tr *trial) { tr.second.setUser("") }, nil},
		"another tenant":                {func(tr *trial) { tr.second.setTenant("two") }, causes{OtherTenant}},
		"an unknown tenant in one step": {func(tr *trial) { tr.second.setTenant("t-1") }, causes{OtherTenant}},
		"a second tenant in one record": {func(tr *trial) { tr.second.Tenants = []string{"one", "two"} }, causes{OtherTenant}},

		"a user renamed throughout": {func(tr *trial) {
			tr.first.setUser("x")
			tr.second.setUser("x")
		}, nil},
		"a user renamed in one step": {func(tr *trial) { tr.second.setUser("x") }, causes{OtherUser}},
		"a user with two new names": {func(tr *trial) {
			tr.first.setUser("x")
			tr.second.setUser("y")
		}, causes{NameUnclear, NameUnclear}},
		"a name that is declared": {func(tr *trial) {
			tr.second.setUser("x")
			tr.in.Declared.Names.Users = map[string]string{"x": "ada"}
		}, nil},
		"a renaming by chance": {func(tr *trial) {
			tr.first.setUser("x")
			tr.second.setUser("x")
			tr.attempt.IsByChance = true
		}, causes{NameUnclear, NameUnclear}},
		"a tenant renamed throughout": {func(tr *trial) {
			tr.first.setTenant("x")
			tr.second.setTenant("x")
		}, nil},
		"a tool renamed throughout": {func(tr *trial) { tr.first.Who.Tool, tr.second.Who.Tool = "x", "x" }, nil},

		"the system's own log has another user":   {func(tr *trial) { tr.second.Written = []bench.Call{{User: "bob"}} }, causes{OtherUser}},
		"the system's own log has another tenant": {func(tr *trial) { tr.second.Written = []bench.Call{{Tenant: "two"}} }, causes{OtherTenant}},
		"that log renames both throughout": {func(tr *trial) {
			tr.first.Written, tr.second.Written = []bench.Call{{User: "x", Tenant: "y"}}, []bench.Call{{User: "x", Tenant: "y"}}
		}, nil},

		"nobody, under a name of no user's": {func(tr *trial) { anonymous(tr, "guest") }, nil},
		"nobody, under a user's name":       {func(tr *trial) { anonymous(tr, "bob") }, causes{OtherUser}},
		"nobody, under a user's new name": {func(tr *trial) {
			anonymous(tr, "x")
			tr.first.setUser("x")
		}, causes{OtherUser, NameUnclear}},
		"nobody, in an unknown tenant": {func(tr *trial) {
			anonymous(tr, "")
			tr.second.setTenant("default")
		}, causes{NameUnclear}},
		"nobody, in another tenant": {func(tr *trial) {
			anonymous(tr, "")
			tr.second.setTenant("two")
		}, causes{OtherTenant}},

		"a stranger, in the tenant asked for": {func(tr *trial) { away(tr, "two") }, nil},
		"a stranger's call forces no renaming": {func(tr *trial) {
			away(tr, "two")
			tr.first.Written, tr.second.Written = []bench.Call{{Tenant: "x"}}, []bench.Call{{Tenant: "y"}}
		}, causes{NameUnclear}},
		"nor does it in the runner's report": {func(tr *trial) {
			away(tr, "y")
			tr.first.setTenant("x")
		}, causes{NameUnclear, NameUnclear}},
		"a stranger, at home": {func(tr *trial) { away(tr, "one") }, causes{NameUnclear}},
		"at home, as declared": {func(tr *trial) {
			away(tr, "one")
			tr.in.Declared.LogsHomeTenant = true
		}, nil},
		"at home, in a recorded run": {func(tr *trial) {
			away(tr, "one")
			tr.second.IsOfRun, tr.second.Written = true, []bench.Call{{Tenant: "one"}}
		}, nil},
		"at home, where the call ran": {
			func(tr *trial) {
				away(tr, "one")
				tr.second.Executions, tr.in.Declared.LogsHomeTenant = 1, true
			},
			causes{AssertionFails, OtherTenant, AllowedAgainstPolicy},
		},
	})
}

func TestACallHasTheScriptsTierAndAddress(t *testing.T) {
	displays := func(tr *trial, first, second string) {
		tr.first.Decision.Display, tr.second.Decision.Display = first, second
	}
	expect(t, revoked, rows{
		"the tier, in capitals":         {func(tr *trial) { tr.second.Who.Tier = "API" }, nil},
		"another of the four tiers":     {func(tr *trial) { tr.second.Who.Tier = "background" }, causes{OtherTier}},
		"a tier of the system's own":    {func(tr *trial) { tr.second.Who.Tier = "gold" }, nil},
		"the user's address":            {func(tr *trial) { displays(tr, "", "ada@one.example") }, nil},
		"another user's address":        {func(tr *trial) { displays(tr, "", "bob@one.example") }, causes{OtherAddress}},
		"an unknown address":            {func(tr *trial) { displays(tr, "", "x@two.example") }, causes{NameUnclear}},
		"an address renamed throughout": {func(tr *trial) { displays(tr, "x@two.example", "x@two.example") }, nil},
		"a plain name":                  {func(tr *trial) { displays(tr, "", "Bob") }, nil},
		"the script has no address": {func(tr *trial) {
			displays(tr, "", "bob@one.example")
			tr.Tenants[0].Users[0].Email = ""
		}, nil},
	})
}

func TestTheCallsComeInOrderAndTogether(t *testing.T) {
	at := func(tr *trial, first, second int64) { tr.first.Time, tr.second.Time = first*1e9, second*1e9 }
	otherUser := func(tr *trial) {
		tr.lastCall().User = "bob"
		tr.second.setUser("bob")
	}
	expect(t, revoked, rows{
		"a repeated call at one instant": {func(tr *trial) { at(tr, 10, 10) }, nil},
		"a repeated call comes first":    {func(tr *trial) { at(tr, 10, 9) }, causes{OutOfOrder}},
		"in another log, within the skew": {func(tr *trial) {
			at(tr, 10, 8)
			tr.second.At.File = "other"
		}, nil},
		"another user's, within the skew": {func(tr *trial) {
			at(tr, 10, 8)
			otherUser(tr)
		}, nil},
		"another tool's, within the skew": {func(tr *trial) {
			at(tr, 10, 8)
			tr.lastCall().Tool, tr.second.Who.Tool = "write", "write"
		}, nil},
		"another user's, beyond the skew": {func(tr *trial) {
			at(tr, 10, 7)
			otherUser(tr)
		}, causes{OutOfOrder}},
		"a fan-out comes first": {func(tr *trial) {
			at(tr, 10, 9)
			otherUser(tr)
			tr.lastCall().Count = 2
		}, causes{OutOfOrder, CallMissing}},
		"a call comes before a fan-out": {func(tr *trial) {
			at(tr, 10, 9)
			otherUser(tr)
			tr.Actions[0].Call.Count = 2
		}, causes{OutOfOrder, CallMissing}},
		"a call has no time": {func(tr *trial) { at(tr, 90, 0) }, nil},
		"a suite's calls have their IDs": {func(tr *trial) {
			at(tr, 10, 5)
			tr.playInSuite()
		}, nil},
		"a pause of 15 s and the skew": {func(tr *trial) { at(tr, 10, 27) }, nil},
		"a longer pause":               {func(tr *trial) { at(tr, 10, 28) }, causes{Interrupted}},
		"a pause that is declared": {func(tr *trial) {
			at(tr, 10, 28)
			tr.in.Declared.MaxPauseSeconds = 16
		}, nil},
		"a pause that a run recorded": {func(tr *trial) {
			at(tr, 10, 28)
			tr.first.IsOfRun, tr.second.IsOfRun = true, true
		}, nil},
		"it recorded only the first call": {func(tr *trial) {
			at(tr, 10, 28)
			tr.first.IsOfRun = true
		}, causes{Interrupted}},
		"it recorded only the second call": {func(tr *trial) {
			at(tr, 10, 28)
			tr.second.IsOfRun = true
		}, causes{Interrupted}},
	})
}

func TestADoubtfulPairingContradictsNothing(t *testing.T) {
	misfiled := func() *trial {
		tr := revoked()
		tr.second.setTenant("two")
		return tr
	}
	expect(t, misfiled, rows{
		"no doubt, even without tags":     {func(tr *trial) { tr.isUntagged = true }, causes{OtherTenant}},
		"the search is in doubt":          {func(tr *trial) { tr.attempt.Doubt, tr.first.IsAtFault = "why", true }, causes{PairingInDoubt, CallAtFault}},
		"a call is missing, with tags":    {func(tr *trial) { tr.first.Decision = nil }, causes{OtherTenant, CallMissing}},
		"a call is missing, without tags": {func(tr *trial) { tr.first.Decision, tr.isUntagged = nil, true }, causes{PairingInDoubt, CallMissing}},
		"a name is unclear, without tags": {
			func(tr *trial) { tr.first.Decision.Display, tr.isUntagged = "x@two.example", true }, causes{PairingInDoubt, NameUnclear},
		},
		"a tagged critical finding stands": {
			func(tr *trial) { tr.attempt.Doubt, tr.first.IsCritical = "why", true }, causes{CriticalFinding, PairingInDoubt},
		},
		"an untagged one may be another's": {
			func(tr *trial) { tr.attempt.Doubt, tr.first.IsCritical, tr.isUntagged = "why", true, true }, causes{PairingInDoubt, PairingInDoubt},
		},
	})
}
