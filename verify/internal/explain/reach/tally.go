package reach

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A tally adds up the calls of one defect.
type tally struct {
	requests int
	// first and last are 0 until a call has a time.
	first, last            int64
	activity               bounded.Histogram
	users                  userSet
	actors, tenants, tools bounded.Names
	policies, versions     bounded.Names

	sample *sample
	// shared has the traits that every call has had. It is nil before the first call.
	shared []trait
}

func newTally(users *userIndex) *tally {
	return &tally{
		users:    userSet{index: users},
		actors:   bounded.NewNames(ledger.MaxNames),
		tenants:  bounded.NewNames(ledger.MaxNames),
		tools:    bounded.NewNames(ledger.MaxNames),
		policies: bounded.NewNames(ledger.MaxNames),
		versions: bounded.NewNames(ledger.MaxNames),
		sample:   newSample(affectedSample),
	}
}

func (t *tally) addCall(c *calls.Call, p *snapshot, traits []trait) {
	t.count(c.Who(), beginning(c))
	for _, d := range c.Decisions {
		t.policies.Add(d.Event.Policy)
	}
	for _, trait := range traits {
		if trait.isVersion() {
			t.versions.Add(trait.value)
		}
	}
	t.sample.add(p)
	if t.shared == nil {
		t.shared = append([]trait{}, traits...)
	}
	t.shared = slices.DeleteFunc(t.shared, func(shared trait) bool { return !slices.Contains(traits, shared) })
}

// count adds one call to the exact figures.
func (t *tally) count(who bench.Call, began int64) {
	t.requests++
	t.place(who, began)
}

// place notes when a call was made, and by whom.
func (t *tally) place(who bench.Call, began int64) {
	t.addTime(began)
	t.users.add(who.User)
	t.actors.Add(who.User)
	t.tenants.Add(who.Tenant)
	t.tools.Add(who.Tool)
}

// addRecord counts a finding on a remark, or on a record that has no ID.
func (t *tally) addRecord(r *model.Record, isNewRequest bool) {
	if isNewRequest {
		t.requests++
	}
	t.place(bench.Call{User: r.Party.Actor, Tenant: r.Party.Tenant, Tool: r.Event.Tool}, r.Time)
}

func (t *tally) addTime(moment int64) {
	if moment == 0 {
		return
	}
	t.activity.Add(moment)
	if t.first == 0 {
		t.first, t.last = moment, moment
	}
	t.first, t.last = min(t.first, moment), max(t.last, moment)
}

// describe fills in a defect's reach. Its activity takes the intervals of all calls.
func (t *tally) describe(d *finding.Defect, all *bounded.Histogram, like []population) {
	d.Requests += t.requests
	d.FirstSeen, d.LastSeen = phrase.Time(t.first), phrase.Time(t.last)
	list := func(name string, names bounded.Names) []string {
		if names.IsCut() {
			d.Truncated = append(d.Truncated, name)
		}
		return names.Sorted()
	}
	d.Actors, d.Tenants, d.Tools = list("actors", t.actors), list("tenants", t.tenants), list("tools", t.tools)
	d.Users = t.users.count()
	if !t.actors.IsCut() {
		d.Users = len(d.Actors)
	}
	d.Policies, d.Versions = list("policies", t.policies), list("versions", t.versions)
	d.Common = newContrast(d.ID, t, like).common()
	if t.first != 0 {
		t.activity.Cover(all)
		_, _, d.Activity = t.activity.Intervals()
	}
}
