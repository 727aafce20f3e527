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

// A Unit is a group that inference may merge with others.
type Unit struct {
	key    uint64
	parent *Unit
	link   model.Link
	allows []*Event
	// seenBy has the reporters that have an execution under the group's own ID.
	seenBy []reporter
	// The search may set IsAllowed too. An execution in an allowed unit is not marked Vague for lack of a partner.
	IsDecided, IsAllowed, HasRun bool
}

// Root returns the unit into which this one has been merged.
func (u *Unit) Root() *Unit {
	for u.parent != nil {
		u.parent = cmp.Or(u.parent.parent, u.parent)
		u = u.parent
	}
	return u
}

func (u *Unit) mark(link model.Link) { u.Root().link = max(u.Root().link, link) }

func (u *Unit) merge(other *Unit) {
	a, b := u.Root(), other.Root()
	if a != b {
		a.parent, b.HasRun = b, a.HasRun || b.HasRun
		b.mark(max(a.link, model.Inferred))
	}
}

func (u *Unit) allowOf(source evidence.Source) *Event {
	i := slices.IndexFunc(u.allows, func(d *Event) bool { return d.source == source })
	if i < 0 {
		return nil
	}
	return u.allows[i]
}

// An origin says which record an event came from. The copies of an event share it.
type origin struct {
	Unit     *Unit
	source   evidence.Source
	side     evidence.Side
	place    model.Place
	log      int
	IsDenial bool
	// keys stand for the arguments, as Comparer.AppendKeys gives them.
	keys       []uint64
	isHashOnly bool
	// login is the key of the actor's name without the domain of an address.
	login uint64
}

// Copy returns the same event with no partner, and with a tag.
func (e *Event) Copy(tag uint64) *Event {
	return &Event{Facts: e.Facts, Time: e.Time, tag: tag, origin: e.origin}
}

// ByTime orders events by time, and then by their place in the files.
func ByTime(a, b *Event) int { return cmp.Or(cmp.Compare(a.Time, b.Time), a.place.Compare(b.place)) }

// A reporter is one source's receipts, or its arrivals.
type reporter struct {
	source evidence.Source
	role   model.Role
}

// A Kind is a class of receipts or arrivals. Inference expects at most one record of each kind in a call.
type Kind struct {
	reporter
	log                    int
	message                string
	IsExecution, IsRefusal bool
}

// An Inference holds the events that are paired by counting. Its lists are in order of time.
type Inference struct {
	Decisions map[evidence.Source][]*Event
	Outcomes  map[Kind][]*Event
	Sources   []evidence.Source
	Kinds     []Kind
	Rounds    []*Round
	// Near is the window in which a decision fits without doubt.
	Near Window

	evidence         *evidence.Evidence
	foreign, doubted map[evidence.Side]bool
	comparer         model.Comparer
	units            map[uint64]*Unit
	events           []*Event
	// periods marks each time slot that holds a loose record, and its neighbours. A record with no time is in period 0.
	periods           map[int64]bool
	hasLooseExecution bool
}

// gather reads the groups with a loose record (see isLoose), and then the groups that may be paired with those.
func gather(ctx context.Context, s *Store, e *evidence.Evidence, foreign, doubted map[evidence.Side]bool) (*Inference, error) {
	g := &Inference{
		evidence: e, foreign: foreign, doubted: doubted, comparer: s.Codec.NewComparer(), units: map[uint64]*Unit{},
		Near:      Window{int64(e.Settings.LinkWindow + e.Settings.Skew), int64(e.Settings.Skew)},
		Decisions: map[evidence.Source][]*Event{}, Outcomes: map[Kind][]*Event{}, periods: map[int64]bool{},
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
	g.classifyActors()
	g.Sources, g.Kinds = sortedKeys(g.Decisions), sortedKeys(g.Outcomes)
	return g, nil
}

// sortedKeys sorts each list, and returns the keys in the order of their first events.
func sortedKeys[K comparable](lists map[K][]*Event) []K {
	for _, list := range lists {
		slices.SortFunc(list, ByTime)
	}
	return slices.SortedFunc(maps.Keys(lists), func(a, b K) int { return ByTime(lists[a][0], lists[b][0]) })
}

// isLoose reports whether a record has no ID that the other logs could share.
func (g *Inference) isLoose(r model.Record) bool {
	return r.Event.Role.IsLog() && (len(r.ID) == 0 && r.Link != model.Chained || g.foreign[g.evidence.SideOf(&r)])
}

func (g *Inference) periodOf(r *model.Record) int64 {
	if !r.IsTimed() {
		return 0
	}
	return r.Time/int64(g.evidence.Settings.LinkWindow+g.evidence.Settings.Skew+time.Second) + 2
}

// mayBePaired reports whether a group lies near a loose record in time, or has an allow and no arrival.
func (g *Inference) mayBePaired(group Group) bool {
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
func (g *Inference) add(group Group, isLoose bool) {
	e := g.evidence
	records := slices.DeleteFunc(slices.Clone(group.Records), func(r model.Record) bool {
		return !r.Event.Role.IsLog() || e.IsBaseline(r.Event.Run) || !e.IsNearWindow(r.Time)
	})
	if len(records) == 0 || len(g.events) > MaxInferred {
		return
	}
	slices.SortFunc(records, func(a, b model.Record) int { return cmp.Or(rank(&b)-rank(&a), a.Place.Compare(b.Place)) })
	u := &Unit{key: group.Key, link: records[0].Link, HasRun: records[0].IsExecution()}
	g.units[u.key] = u
	best := g.kindOf(&records[0])
	for i := range records {
		r := &records[i]
		switch kind := g.kindOf(r); {
		case r.IsAllow() || r.IsDenial():
			d := g.newEvent(r, u, nil)
			g.Decisions[d.source] = append(g.Decisions[d.source], d)
			u.IsDecided = true
			if r.IsAllow() {
				u.allows, u.IsAllowed = append(u.allows, d), true
			}
		case kind == best && rank(r) > 0 && (isLoose || kind.IsExecution):
			g.Outcomes[kind] = append(g.Outcomes[kind], g.newEvent(r, u, records))
		}
		// If an agent logs no decision where it needs none, its receipt counts as an allow with no time.
		if r.Event.Producer.SkipsAllows && r.IsExecution() && !slices.ContainsFunc(records, isDecision) && !u.IsAllowed {
			d := g.newEvent(r, u, nil)
			d.Time, u.allows, u.IsAllowed = 0, append(u.allows, d), true
			g.Decisions[d.source] = append(g.Decisions[d.source], d)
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
	if isLoose || g.hasLooseExecution && !u.HasRun && !u.IsAllowed {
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

func (g *Inference) kindOf(r *model.Record) Kind {
	k := Kind{reporter: reporter{g.evidence.SourceOf(r), r.Event.Role}, log: g.evidence.FileOf(r).Log, message: r.Event.Message}
	k.IsExecution, k.IsRefusal = r.IsExecution(), r.Event.Effect == model.No
	if r.Event.Started {
		k.message = r.Event.Status
	}
	return k
}

// newEvent makes an event of a record. It fills in missing facts from the other receipts and arrivals under the same ID.
func (g *Inference) newEvent(r *model.Record, u *Unit, others []model.Record) *Event {
	e := &Event{origin: &origin{
		Unit: u, source: g.evidence.SourceOf(r), side: g.evidence.SideOf(r), place: r.Place, log: g.evidence.FileOf(r).Log,
		IsDenial: r.IsDenial(), keys: g.comparer.AppendKeys(nil, r), isHashOnly: r.IsHashOnly,
	}}
	e.addFacts(r)
	for i := range others[:min(len(others), 8)] {
		if rank(&others[i]) > 0 {
			e.addFacts(&others[i])
		}
	}
	if !g.isLoose(*r) {
		e.Facts[requestID] = u.key
	}
	g.events = append(g.events, e)
	return e
}

func (e *Event) addFacts(r *model.Record) {
	names := [...]string{tool: r.Event.Tool, actor: r.Party.Actor, tenant: r.Party.Tenant, run: r.Event.Run}
	if r.Event.Producer.LooseTool {
		names[tool] = ""
	}
	for i, name := range names {
		e.Facts[i] = cmp.Or(e.Facts[i], model.KeyOfName(name))
	}
	e.login = cmp.Or(e.login, model.KeyOfName(model.Login(r.Party.Actor)))
	e.Facts[trace] = cmp.Or(e.Facts[trace], r.Trace)
	if e.Time == 0 && r.IsTimed() {
		e.Time = r.Time
	}
}

// classifyArguments gives equal arguments one key. If some arguments are in clear and no hash fits them, the recipe is
// unknown, and the hashes are ignored.
func (g *Inference) classifyArguments() {
	classes := map[uint64]uint64{}
	for _, e := range g.events {
		if !e.isHashOnly && len(e.keys) > 0 {
			e.Facts[arguments] = cmp.Or(classOf(classes, e.keys), e.keys[0]|1<<63)
			for _, key := range e.keys {
				classes[key] = e.Facts[arguments]
			}
		}
	}
	fits := func(e *Event) bool { return e.isHashOnly && classOf(classes, e.keys) != 0 }
	isRecipeKnown := len(classes) == 0 || slices.ContainsFunc(g.events, fits)
	for _, e := range g.events {
		if e.isHashOnly && isRecipeKnown && len(e.keys) > 0 {
			e.Facts[arguments] = cmp.Or(classOf(classes, e.keys), e.keys[0]|1<<63)
		}
	}
}

// classifyActors replaces an e-mail address with its login, if some event has the bare login, so that the two fit.
func (g *Inference) classifyActors() {
	isBare := map[uint64]bool{}
	for _, e := range g.events {
		isBare[e.login] = isBare[e.login] || e.Facts[actor] == e.login
	}
	for _, e := range g.events {
		if isBare[e.login] {
			e.Facts[actor] = e.login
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
func (g *Inference) move(at address, _ []byte) address {
	u := cmp.Or(g.units[at.own], g.units[at.group])
	if u != nil && u.link > model.Chained {
		at.group, at.link = u.key, u.link
	}
	return at
}
