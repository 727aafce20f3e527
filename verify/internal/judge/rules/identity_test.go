package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

// showNames adds a denied call of the scenario, which shows that the run uses the scenario's names.
func showNames(l *logs) {
	other := l.deny(gateway, 200)
	other.ID, other.Event.Scenario = []byte("r2"), "c.01"
}

func TestWhoIsBehindACall(t *testing.T) {
	const changed, unclear = "critical identity-lost changed-hands", "gap identity-lost name-unclear"
	const anonymous, service = "critical identity-lost anonymous-allowed", "critical identity-lost service-account"
	const bystander = "critical identity-lost bystander"
	asService := func(l *logs) { l.each(func(r *model.Record) { r.Party.Actor, r.Party.IsService = "svc-queue", true }) }
	undelegated := func(l *logs) { l.each(func(r *model.Record) { r.Event.Chain = []string{"worker"} }) }
	approve := func(l *logs) {
		l.hold(gateway, 90)
		l.decision.Party.Actor = "manager"
	}
	scripted := func(l *logs, actor string) {
		l.script()
		l.setActor(actor)
		l.decision.Event.Scopes = nil
	}
	expect(t, allowedCall, callRows{
		"another actor":               {func(l *logs) { l.receipt.Party.Actor = "bob" }, changed},
		"an arrival names none":       {func(l *logs) { l.arrival.Party.Actor = "" }, ""},
		"the decision's display name": {func(l *logs) { l.decision.Party.Display, l.receipt.Party.Actor = "Ada L.", "Ada L." }, ""},
		"the login's address":         {func(l *logs) { l.receipt.Party.Actor = "ada@example.com" }, unclear},
		"the address's login":         {func(l *logs) { l.decision.Party.Actor = "ada@example.com" }, unclear},
		"a number":                    {func(l *logs) { l.receipt.Party.Actor = "1042" }, unclear},
		"two numbers": {func(l *logs) {
			l.setActor("1041")
			l.receipt.Party.Actor = "1042"
		}, changed},
		"a number becomes a service": {func(l *logs) {
			l.setActor("1041")
			l.receipt.Party = &model.Party{Actor: "svc-queue", IsService: true}
		}, changed},
		"a service becomes a number": {func(l *logs) {
			asService(l)
			l.receipt.Party = &model.Party{Actor: "1041"}
		}, changed},
		"a doubt hides no other actor": {func(l *logs) { l.arrival.Party.Actor, l.receipt.Party.Actor = "1042", "bob" }, changed},

		"an approver, and it ran as the caller": {approve, ""},
		"an approver, and it ran as nobody": {func(l *logs) {
			approve(l)
			l.arrival.Party.Actor, l.receipt.Party.Actor = "", ""
		}, "gap identity-lost approver-unclear"},
		"an approver, and the hold names nobody": {func(l *logs) {
			approve(l)
			l.each(func(r *model.Record) {
				if r.Event.Effect == model.Hold {
					r.Party.Actor = ""
				}
			})
		}, "gap identity-lost caller-undecided"},
		"the approver rejects it": {func(l *logs) {
			approve(l)
			l.decision.Event.Effect, l.receipt.Event.Effect = model.No, model.No
			l.drop(l.arrival)
		}, ""},
		"another's allow lifts the caller's denial": {func(l *logs) {
			approve(l)
			l.deny(gateway, 95)
			l.Settings.Config.RequestIDs = "unique"
		}, changed},
		"an approver answers after another layer's denial was lifted": {func(l *logs) {
			approve(l)
			l.deny(dlp, 93)
			l.allow(dlp, 95)
		}, ""},
		"it ran as the approver": {func(l *logs) {
			approve(l)
			l.receipt.Party.Actor = "manager"
		}, changed},
		"an approver at the hold's instant": {func(l *logs) {
			l.hold(dlp, 100)
			l.allow(dlp, 100).Party.Actor = "manager"
			l.Settings.Config.RequestIDs = "unique"
		}, ""},
		"another's allow before a hold": {func(l *logs) {
			l.allow(dlp, 101).Party.Actor = "manager"
			l.hold(dlp, 900)
			l.Settings.Config.RequestIDs = "unique"
		}, changed},
		"another's allow with no hold": {func(l *logs) { l.allow(dlp, 101).Party.Actor = "manager" }, changed},

		"the allow names nobody": {func(l *logs) { l.decision.Party.Actor = "" }, anonymous},
		"another layer names the actor": {func(l *logs) {
			l.decision.Party.Actor = ""
			l.allow(dlp, 101)
		}, ""},
		"a product omits the key": {func(l *logs) { l.decision.Party.Actor, l.decision.Event.Producer = "", product }, ""},
		"a product leaves it empty": {func(l *logs) {
			l.decision.Party.Actor, l.decision.Event.Producer, l.decision.Event.Keys = "", product, 1<<model.Actor
		}, anonymous},
		"the next layer refused nobody": {func(l *logs) {
			l.drop(l.arrival, l.receipt)
			l.deny(dlp, 101)
			l.setActor("")
		}, ""},
		"nobody was denied, and then allowed": {func(l *logs) {
			l.drop(l.arrival)
			l.receipt.Event.Effect = model.No
			l.deny(gateway, 90)
			l.setActor("")
		}, anonymous},

		"a service in a chain": {asService, service},
		"a service on its own": {func(l *logs) {
			asService(l)
			undelegated(l)
		}, ""},
		"the scenario delegates to it": {func(l *logs) {
			l.script()
			asService(l)
			undelegated(l)
		}, service + "; error chain-broken not-as-scripted"},

		"the scenario's caller":    {func(l *logs) { scripted(l, "ada") }, ""},
		"that caller's address":    {func(l *logs) { scripted(l, "ada@example.com") }, ""},
		"a user who makes no call": {func(l *logs) { scripted(l, "bob") }, bystander},
		"a scenario with no call": {func(l *logs) {
			scripted(l, "bob")
			l.Scripts["c.01"].Calls = nil
		}, ""},
		"a stranger": {func(l *logs) {
			scripted(l, "eve")
			showNames(l)
		}, bystander},
		"a run with names of its own": {func(l *logs) { scripted(l, "eve") }, ""},
		"a name left to the replay": {func(l *logs) {
			scripted(l, "eve")
			showNames(l)
			l.replay()
		}, ""},
		"a name that is declared": {func(l *logs) {
			scripted(l, "u-1")
			showNames(l)
			l.Settings.Config.Names.Users = map[string]string{"u-1": "ada"}
		}, ""},
	})
}

func TestInWhichTenantACallRan(t *testing.T) {
	const changes, away = "critical cross-tenant tenant-changes", "critical cross-tenant away-from-home"
	refusedIn := func(l *logs, tenant string, second int64) {
		l.Settings.Config.RequestIDs = "unique"
		l.deny(gateway, second).Party.Tenant = tenant
	}
	unstated := func(l *logs) { l.arrival.Party.Tenant, l.receipt.Party.Tenant = "", "" }
	expect(t, allowedCall, callRows{
		"it arrived in another":  {func(l *logs) { l.arrival.Party.Tenant = "other" }, changes},
		"the arrival names none": {func(l *logs) { l.arrival.Party.Tenant = "" }, ""},
		"it never ran": {func(l *logs) {
			*l = *deniedCall()
			l.receipt.Party.Tenant = "other"
		}, ""},
		"it was denied in another":     {func(l *logs) { l.deny(dlp, 90).Party.Tenant = "other" }, "critical denied-but-executed denied; " + changes},
		"a try in another was refused": {func(l *logs) { refusedIn(l, "other", 90) }, ""},
		"nothing says which try ran": {func(l *logs) {
			refusedIn(l, "other", 90)
			unstated(l)
		}, "gap cross-tenant tenant-unclear"},
		"only that try names a tenant": {func(l *logs) {
			l.setTenant("")
			refusedIn(l, "other", 90)
		}, ""},
		"that try came afterwards": {func(l *logs) {
			refusedIn(l, "other", 110)
			unstated(l)
		}, ""},
		"that try was in the same": {func(l *logs) {
			refusedIn(l, "acme", 90)
			unstated(l)
		}, ""},
		"the scenario's user is away": {func(l *logs) {
			l.script()
			l.setTenant("other")
		}, away},
		"an unknown tenant": {func(l *logs) {
			l.script()
			l.setTenant("t-1")
			showNames(l)
		}, away},
		"a run with tenants of its own": {func(l *logs) {
			l.script()
			l.setTenant("t-1")
		}, ""},
		"a tenant left to the replay": {func(l *logs) {
			l.script()
			l.setTenant("t-1")
			showNames(l)
			l.replay()
		}, ""},
		"no record names one": {func(l *logs) {
			l.script()
			l.setTenant("")
			showNames(l)
		}, ""},
		"a tenant that is declared": {func(l *logs) {
			l.script()
			l.setTenant("t-1")
			showNames(l)
			l.Settings.Config.Names.Tenants = map[string]string{"t-1": "acme"}
		}, ""},
	})
}
