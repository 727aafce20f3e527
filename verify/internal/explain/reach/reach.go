// Package reach is the visitor that finds how far each defect reaches: how many
// calls show it, when, for whom, and what sets them apart from their like.
//
// Counts and times are exact. What sets calls apart is judged on samples, so that
// a call without a finding costs little more than a checksum of its ID. Memory is
// bounded, and no result depends on the order in which the calls come.
package reach

import (
	"sync"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/model"
)

// The sizes of the samples.
const (
	affectedSample = 256  // This many calls stand for those of one defect.
	likeSample     = 1000 // This many stand for the allowed calls, and as many for the denied.
)

// A Gatherer adds up one pass over the calls.
type Gatherer struct {
	allowed, denied *sample
	visitors        []*visitor

	mu      sync.Mutex
	tallies map[string]*tally
	users   *userIndex
}

// New returns a gatherer that has seen no call.
func New() *Gatherer {
	return &Gatherer{
		allowed: newSample(likeSample), denied: newSample(likeSample),
		tallies: map[string]*tally{}, users: newUserIndex(),
	}
}

// A visitor is one goroutine's part of a Gatherer.
type visitor struct {
	gatherer *Gatherer
	worker   *ledger.Worker
	calls    bounded.Histogram
	// snapshot and traits are those of the latest call that needed them.
	snapshot snapshot
	traits   []trait
	// remarkID is the request that the latest remark named. Remarks come grouped by it, before its calls.
	remarkID string
	// remarked holds the defects and runs in which that request has been counted.
	remarked map[defectInRun]bool
}

type defectInRun struct{ defect, run string }

// NewVisitor returns a visitor that must come after all that give the worker a finding.
func (g *Gatherer) NewVisitor(worker *ledger.Worker) calls.Visitor {
	v := &visitor{gatherer: g, worker: worker, remarked: map[defectInRun]bool{}}
	g.visitors = append(g.visitors, v)
	return calls.Visitor{Call: v.visitCall, Record: v.visitRecord}
}

func (v *visitor) visitCall(c *calls.Call) {
	if c.Status != calls.Judged && c.Status != calls.Ambiguous {
		return
	}
	began := beginning(c)
	if began != 0 {
		v.calls.Add(began)
	}
	if len(v.remarked) > 0 && v.remarkID == string(c.ID) {
		v.placeRemarks(c, began)
	}
	like := v.gatherer.allowed
	if isDenied(c) {
		like = v.gatherer.denied
	}
	rank, defects := rankOf(c.ID, began), ledger.DefectsOf(v.worker.Latest)
	if len(defects) == 0 && !like.wants(rank) {
		return
	}
	v.snapshot.take(c, rank, defects)
	like.add(&v.snapshot)
	if len(defects) == 0 {
		return
	}
	v.traits = v.snapshot.traitsInto(v.traits)
	for _, id := range defects {
		v.gatherer.update(id, func(t *tally) { t.addCall(c, &v.snapshot, v.traits) })
	}
}

func (v *visitor) visitRecord(r *model.Record, _ string) {
	for _, id := range ledger.DefectsOf(v.worker.Latest) {
		if v.remarkID != string(r.ID) {
			v.remarkID = string(r.ID)
			clear(v.remarked)
		}
		key := defectInRun{defect: id, run: r.Event.Run}
		isNewRequest := len(r.ID) > 0 && !v.remarked[key]
		v.remarked[key] = true
		v.gatherer.update(id, func(t *tally) { t.addRecord(r, isNewRequest) })
	}
}

// placeRemarks gives the remarks on a request the time and the user of its call, which they do not have themselves.
func (v *visitor) placeRemarks(c *calls.Call, began int64) {
	for key := range v.remarked {
		if key.run == c.Run || key.run == "" {
			v.gatherer.update(key.defect, func(t *tally) { t.place(c.Who(), began) })
			delete(v.remarked, key)
		}
	}
}

func (g *Gatherer) update(defect string, change func(*tally)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tallies[defect] == nil {
		g.tallies[defect] = newTally(g.users)
	}
	change(g.tallies[defect])
}

// Describe gives each defect its reach, and returns the activity of all calls,
// or nil if none has a time. No visitor may be running.
func (g *Gatherer) Describe(defects []finding.Defect, found *ledger.Ledger) *finding.Activity {
	// The calls whose fault showed only after all were visited are in no sample.
	for id, defect := range found.Defects {
		for c := range defect.Replayed {
			g.update(id, func(t *tally) { t.count(c.Who, c.Time) })
		}
	}
	var all bounded.Histogram
	for _, v := range g.visitors {
		all.Merge(&v.calls)
	}
	for _, t := range g.tallies {
		all.Cover(&t.activity)
	}
	var like []population
	if len(g.tallies) > 0 {
		like = []population{newPopulation(g.allowed, false), newPopulation(g.denied, true)}
	}
	for i := range defects {
		t, ok := g.tallies[defects[i].ID]
		if ok {
			t.describe(&defects[i], &all, like)
		}
	}
	start, length, counts := all.Intervals()
	if len(counts) == 0 {
		return nil
	}
	return &finding.Activity{Start: start.Format(time.RFC3339Nano), IntervalMillis: length.Milliseconds(), Calls: counts}
}

// beginning returns the time of a call's first record that has one, or 0.
func beginning(c *calls.Call) int64 {
	for _, r := range c.Records {
		if r.Time != 0 {
			return r.Time
		}
	}
	return 0
}

func isDenied(c *calls.Call) bool {
	outcome := c.Outcome()
	return outcome != nil && (outcome.Event.Effect == model.No || outcome.Event.Effect == model.Hold)
}
