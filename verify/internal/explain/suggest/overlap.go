package suggest

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// An Overlap is what the records that were read say of the values in some samples.
// Add is safe for concurrent use.
type Overlap struct {
	// byID has an entry for each value that could be an ID. Only what they point to changes.
	byID map[string]*call
	mu   sync.Mutex

	allows, denials, arrivals atomic.Int64
}

// A call is what is known under one ID.
type call struct {
	isKnown, isAllowed, isDenied, ran bool
	// names has each tool, actor and tenant that a record gives.
	names map[name]bool
}

type name struct {
	field model.Field
	value string
}

// NewOverlap returns an overlap that has seen no record.
func NewOverlap(samples ...*Sample) *Overlap {
	o := &Overlap{byID: map[string]*call{}}
	for _, s := range samples {
		for _, c := range s.columns {
			for _, value := range c.values {
				if value != "" && o.byID[foldID(value)] == nil && couldBeID(value) {
					o.byID[foldID(value)] = new(call)
				}
			}
		}
	}
	return o
}

// IsEmpty reports whether the samples have no value to look for.
func (o *Overlap) IsEmpty() bool { return len(o.byID) == 0 }

// AddStored notes every record in a store, unless there is nothing to look for.
func (o *Overlap) AddStored(ctx context.Context, store *link.Store) error {
	if o.IsEmpty() {
		return nil
	}
	return eachRecord(ctx, store, o.Add)
}

func foldID(id string) string {
	return string(record.FoldID([]byte(id)))
}

// Add notes a record that was read.
func (o *Overlap) Add(r *model.Record) {
	role, effect := r.Event.Role, r.Event.Effect
	if !role.IsLog() {
		return
	}
	isAllow := role == model.Decision && (effect == model.Yes || effect == model.NoObjection)
	isDenial := role == model.Decision && (effect == model.No || effect == model.Hold)
	switch {
	case isAllow:
		o.allows.Add(1)
	case isDenial:
		o.denials.Add(1)
	case role == model.Arrival:
		o.arrivals.Add(1)
	}
	c := o.byID[string(record.FoldID(r.ID))]
	if c == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !c.isKnown {
		c.isKnown, c.names = true, map[name]bool{}
	}
	c.isAllowed, c.isDenied = c.isAllowed || isAllow, c.isDenied || isDenial
	c.ran = c.ran || role != model.Decision && effect == model.Yes
	c.names[name{model.Tool, r.Event.Tool}] = true
	c.names[name{model.Actor, r.Party.Actor}] = true
	c.names[name{model.Tenant, r.Party.Tenant}] = true
}

// of returns what is known under an ID, which may be nothing.
func (o *Overlap) of(id string) call {
	c := o.byID[foldID(id)]
	if c == nil {
		return call{}
	}
	return *c
}

func (o *Overlap) hasDecisions() bool { return o.allows.Load()+o.denials.Load() > 0 }

// A tally counts the calls that a column names.
type tally struct{ known, allowed, denied int }

func (o *Overlap) tally(ids *column) (t tally) {
	for _, id := range ids.distinct() {
		c := o.of(id)
		switch {
		case c.isAllowed:
			t.allowed++
		case c.isDenied:
			t.denied++
		case !c.isKnown:
			continue
		}
		t.known++
	}
	return t
}

// sparesDenials reports whether denied calls are clearly rarer among those named than among all.
func (o *Overlap) sparesDenials(t tally) bool {
	allows, denials := float64(o.allows.Load()), float64(o.denials.Load())
	return t.allowed > 0 && denials > 0 && float64(t.denied)/denials < 0.75*float64(t.allowed)/allows
}

func (c *call) gives(field model.Field) bool {
	for n := range c.names {
		if n.field == field && n.value != "" {
			return true
		}
	}
	return false
}
