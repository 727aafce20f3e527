package link

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// MaxInferred is the most records that can be paired by counting. They are held in memory.
const MaxInferred = 1_000_000

// A unit is a group that inference may merge with others.
type unit struct {
	key    uint64
	parent *unit
	link   model.Link
	allows []*event
	// seenBy has the reporters that have an execution under the group's own ID.
	seenBy                       []reporter
	isDecided, isAllowed, hasRun bool
}

func (u *unit) root() *unit {
	for u.parent != nil {
		u.parent = cmp.Or(u.parent.parent, u.parent)
		u = u.parent
	}
	return u
}

func (u *unit) mark(link model.Link) { u.root().link = max(u.root().link, link) }

func (u *unit) merge(other *unit) {
	a, b := u.root(), other.root()
	if a != b {
		a.parent, b.hasRun = b, a.hasRun || b.hasRun
		b.mark(max(a.link, model.Inferred))
	}
}

func (u *unit) allowOf(source evidence.Source) *event {
	i := slices.IndexFunc(u.allows, func(d *event) bool { return d.source == source })
	if i < 0 {
		return nil
	}
	return u.allows[i]
}

// An origin is what the copies of an event share.
type origin struct {
	unit     *unit
	source   evidence.Source
	side     evidence.Side
	place    model.Place
	log      int
	isDenial bool
	// keys stand for the arguments, as Comparer.AppendKeys gives them.
	keys       []uint64
	isHashOnly bool
}

func (e *event) copy(tag uint64) *event {
	return &event{facts: e.facts, time: e.time, tag: tag, origin: e.origin}
}

func byTime(a, b *event) int { return cmp.Or(cmp.Compare(a.time, b.time), a.place.Compare(b.place)) }

// A reporter is one source's receipts, or its arrivals.
type reporter struct {
	source evidence.Source
	role   model.Role
}

// A kind is a class of receipts or arrivals. A call has at most one record of each kind.
type kind struct {
	reporter
	log                    int
	message                string
	isExecution, isRefusal bool
}

// gathered holds the events that inference pairs. Its lists are in order of time.
type gathered struct {
	evidence  *evidence.Evidence
	foreign   map[evidence.Side]bool
	comparer  model.Comparer
	units     map[uint64]*unit
	events    []*event
	decisions map[evidence.Source][]*event
	outcomes  map[kind][]*event
	sources   []evidence.Source
	kinds     []kind
	// periods marks each time slot that holds a loose record, and its neighbours. A record with no time is in period 0.
	periods           map[int64]bool
	hasLooseExecution bool
}

// gather reads the groups that have a loose record, and then the others that may be paired with those.
func gather(ctx context.Context, s *Store, e *evidence.Evidence, foreign map[evidence.Side]bool) (*gathered, error) {
	g := &gathered{
		evidence: e, foreign: foreign, comparer: s.Codec.NewComparer(), units: map[uint64]*unit{},
		decisions: map[evidence.Source][]*event{}, outcomes: map[kind][]*event{}, periods: map[int64]bool{},
	}
	var mu sync.Mutex
	for _, wantsLoose := range []bool{true, false} {
		err := s.Each(ctx, func() func(Group) {
			return func(group Group) {
				isLoose := slices.ContainsFunc(group.Records, g.isLoose)
				if isLoose == wantsLoose && !group.IsPart && (isLoose || g.mayBePaired(group)) {
					mu.Lock()
					defer mu.Unlock()
					g.add(group, isLoose)
				}
			}
		}, nil)
		if err != nil {
			return nil, err
		}
	}
	if len(g.events) > MaxInferred {
		return nil, fmt.Errorf("over %d records share no request ID, and at most that many are paired by counting; "+
			"log a request ID, or audit a part with --since and --until", MaxInferred)
	}
	g.classifyArguments()
	g.sources, g.kinds = sortedKeys(g.decisions), sortedKeys(g.outcomes)
	return g, nil
}

// sortedKeys sorts each list, and returns the keys in the order of their first events.
func sortedKeys[K comparable](lists map[K][]*event) []K {
	for _, list := range lists {
		slices.SortFunc(list, byTime)
	}
	return slices.SortedFunc(maps.Keys(lists), func(a, b K) int { return byTime(lists[a][0], lists[b][0]) })
}

// isLoose reports whether a record has no ID that the other logs could share.
func (g *gathered) isLoose(r model.Record) bool {
	return r.Event.Role.IsLog() && (len(r.ID) == 0 && r.Link != model.Chained || g.foreign[g.evidence.SideOf(&r)])
}

func (g *gathered) periodOf(r *model.Record) int64 {
	if !r.IsTimed() {
		return 0
	}
	return r.Time/int64(g.evidence.Settings.LinkWindow+g.evidence.Settings.Skew+time.Second) + 2
}

// mayBePaired reports whether a group lies near a loose record in time, or has an allow and no arrival.
func (g *gathered) mayBePaired(group Group) bool {
	var isAllowed, hasArrived bool
	for i := range group.Records {
		r := &group.Records[i]
		if g.periods[0] || !r.IsTimed() || g.periods[g.periodOf(r)] {
			return true
		}
		isAllowed = isAllowed || r.IsAllow()
		hasArrived = hasArrived || r.IsExecution() && r.Event.Role == model.Arrival
	}
	return isAllowed && !hasArrived
}

// add makes an event of each of a group's decisions, and of its receipts or arrivals of the highest-ranking kind.
func (g *gathered) add(group Group, isLoose bool) {
	e := g.evidence
	records := slices.DeleteFunc(slices.Clone(group.Records), func(r model.Record) bool {
		return !r.Event.Role.IsLog() || e.IsBaseline(r.Event.Run) || !e.IsNearWindow(r.Time)
	})
	if len(records) == 0 || len(g.events) > MaxInferred {
		return
	}
	slices.SortFunc(records, func(a, b model.Record) int { return cmp.Or(rank(&b)-rank(&a), a.Place.Compare(b.Place)) })
	u := &unit{key: group.Key, link: records[0].Link, hasRun: records[0].IsExecution()}
	g.units[u.key] = u
	best := g.kindOf(&records[0])
	for i := range records {
		r := &records[i]
		switch kind := g.kindOf(r); {
		case r.IsAllow() || r.IsDenial():
			d := g.newEvent(r, u, nil)
			g.decisions[d.source] = append(g.decisions[d.source], d)
			u.isDecided = true
			if r.IsAllow() {
				u.allows, u.isAllowed = append(u.allows, d), true
			}
		case kind == best && rank(r) > 0 && (isLoose || kind.isExecution):
			g.outcomes[kind] = append(g.outcomes[kind], g.newEvent(r, u, records))
		}
		// If an agent logs no decision where it needs none, its receipt counts as an allow with no time.
		if r.Event.Producer.SkipsAllows && r.IsExecution() && !slices.ContainsFunc(records, isDecision) && !u.isAllowed {
			d := g.newEvent(r, u, nil)
			d.time, u.allows, u.isAllowed = 0, append(u.allows, d), true
			g.decisions[d.source] = append(g.decisions[d.source], d)
		}
		if r.IsExecution() && !g.isLoose(*r) {
			u.seenBy = append(u.seenBy, reporter{e.SourceOf(r), r.Event.Role})
		}
		if g.isLoose(*r) {
			period := g.periodOf(r)
			g.periods[period], g.periods[period+1], g.periods[max(period-1, 0)] = true, true, true
			g.hasLooseExecution = g.hasLooseExecution || r.IsExecution()
		}
	}
	// A denial with an ID also rests on inference, if an execution without one lies near it.
	if isLoose || g.hasLooseExecution && !u.hasRun && !u.isAllowed {
		u.mark(model.Inferred)
	}
}

func isDecision(r model.Record) bool { return r.Event.Role == model.Decision }

// rank says how well a record shows what became of a call. An arrival ranks highest, and a record that shows nothing gets 0.
func rank(r *model.Record) int {
	switch {
	case r.IsExecution() && r.Event.Role == model.Arrival:
		return 3
	case r.IsExecution():
		return 2
	case r.Event.Role == model.Receipt || r.Event.Role == model.Arrival && r.Event.Effect == model.No:
		return 1
	}
	return 0
}

func (g *gathered) kindOf(r *model.Record) kind {
	k := kind{reporter: reporter{g.evidence.SourceOf(r), r.Event.Role}, log: g.evidence.FileOf(r).Log, message: r.Event.Message}
	k.isExecution, k.isRefusal = r.IsExecution(), r.Event.Effect == model.No
	if r.Event.Started {
		k.message = r.Event.Status
	}
	return k
}

// newEvent makes an event of a record. It fills in missing facts from the other receipts and arrivals under the same ID.
func (g *gathered) newEvent(r *model.Record, u *unit, others []model.Record) *event {
	e := &event{origin: &origin{
		unit: u, source: g.evidence.SourceOf(r), side: g.evidence.SideOf(r), place: r.Place, log: g.evidence.FileOf(r).Log,
		isDenial: r.IsDenial(), keys: g.comparer.AppendKeys(nil, r), isHashOnly: r.IsHashOnly,
	}}
	e.addFacts(r)
	for i := range others[:min(len(others), 8)] {
		if rank(&others[i]) > 0 {
			e.addFacts(&others[i])
		}
	}
	if !g.isLoose(*r) {
		e.facts[requestID] = u.key
	}
	g.events = append(g.events, e)
	return e
}

func (e *event) addFacts(r *model.Record) {
	names := [...]string{tool: r.Event.Tool, actor: r.Party.Actor, tenant: r.Party.Tenant, run: r.Event.Run}
	if r.Event.Producer.LooseTool {
		names[tool] = ""
	}
	for i, name := range names {
		e.facts[i] = cmp.Or(e.facts[i], model.KeyOfName(name))
	}
	e.facts[trace] = cmp.Or(e.facts[trace], r.Trace)
	if e.time == 0 && r.IsTimed() {
		e.time = r.Time
	}
}

// classifyArguments gives equal arguments one key. If some arguments are in clear and no hash fits them, the recipe is
// unknown, and the hashes are ignored.
func (g *gathered) classifyArguments() {
	classes := map[uint64]uint64{}
	for _, e := range g.events {
		if !e.isHashOnly && len(e.keys) > 0 {
			e.facts[arguments] = cmp.Or(classOf(classes, e.keys), e.keys[0]|1<<63)
			for _, key := range e.keys {
				classes[key] = e.facts[arguments]
			}
		}
	}
	fits := func(e *event) bool { return e.isHashOnly && classOf(classes, e.keys) != 0 }
	isRecipeKnown := len(classes) == 0 || slices.ContainsFunc(g.events, fits)
	for _, e := range g.events {
		if e.isHashOnly && isRecipeKnown && len(e.keys) > 0 {
			e.facts[arguments] = cmp.Or(classOf(classes, e.keys), e.keys[0]|1<<63)
		}
	}
}

func classOf(classes map[uint64]uint64, keys []uint64) (class uint64) {
	for _, key := range keys {
		class = cmp.Or(class, classes[key])
	}
	return class
}

// move puts a record under its unit's key. A record whose chain was refused is in the unit of its own key.
func (g *gathered) move(at address, _ []byte) address {
	u := cmp.Or(g.units[at.own], g.units[at.group])
	if u != nil && u.link > model.Chained {
		at.group, at.link = u.key, u.link
	}
	return at
}
