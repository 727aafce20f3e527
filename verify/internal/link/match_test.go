package link

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func randomEvents(random *rand.Rand, most int) (events []*Event) {
	for i := range random.IntN(most + 1) {
		e := &Event{Time: int64(random.IntN(12)), tag: uint64(random.IntN(3)), origin: &origin{place: model.Place{Line: i}}}
		for _, fact := range []int{tool, actor, arguments} {
			e.Facts[fact] = uint64(random.IntN(3))
		}
		events = append(events, e)
	}
	slices.SortFunc(events, ByTime)
	return events
}

func TestFitsOtherAgreesWithALookAtEveryDecision(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 4))
		decisions, w := randomEvents(random, 12), Window{3, 1}
		x := NewIndex(decisions)
		for _, e := range randomEvents(random, 12) {
			isOther := func(d *Event) bool { return d.tag != e.tag && e.fits(d, w) }
			got := x.fitsOther(e, w, e.tag)
			if (got != nil) != slices.ContainsFunc(decisions, isOther) || got != nil && !isOther(got) {
				t.Fatalf("seed %d: %+v gave %+v", seed, e, got)
			}
		}
	}
}

// inferred pairs one execution as a search proposes, and returns the links of its unit and of a denial's.
func inferred(allow, denial, execution [factCount]uint64, propose func(r *Round) *Event) (isMerged bool, links [2]model.Link) {
	g := &Inference{Near: Window{10, 1}}
	event := func(facts [factCount]uint64, time int64, isDenial bool) []*Event {
		return []*Event{{Facts: facts, Time: time, tag: facts[arguments], origin: &origin{Unit: new(Unit), IsDenial: isDenial}}}
	}
	r := &Round{Allows: event(allow, 1, false), Denials: event(denial, 2, true), Executions: event(execution, 3, false)}
	r.Executions[0].Partner = propose(r)
	g.link(r)
	g.contest(r)
	ran := r.Executions[0].Unit.Root()
	return ran == r.Allows[0].Unit.Root(), [2]model.Link{ran.link, r.Denials[0].Unit.Root().link}
}

func TestNoSearchClearsADeniedCall(t *testing.T) {
	type facts = [factCount]uint64
	theAllow := func(r *Round) *Event { return r.Allows[0] }
	for name, c := range map[string]struct {
		allow, denial, execution facts
		isMerged                 bool
		ofDenial                 model.Link
	}{
		"the allowed call ran":       {facts{tool: 7}, facts{tool: 8}, facts{tool: 7}, true, model.Exact},
		"the denied tool ran":        {facts{tool: 7}, facts{tool: 8}, facts{tool: 8}, false, model.Contested},
		"the denied user's call ran": {facts{tool: 7, actor: 5}, facts{tool: 7, actor: 6}, facts{tool: 7, actor: 6}, false, model.Contested},
		"either call may have run":   {facts{tool: 7, actor: 5}, facts{tool: 7, actor: 6}, facts{tool: 7}, true, model.Contested},
		"the denied arguments ran":   {facts{tool: 7, arguments: 5}, facts{tool: 7, arguments: 6}, facts{tool: 7, arguments: 6}, false, model.Contested},
		"the allowed arguments ran":  {facts{tool: 7, arguments: 5}, facts{tool: 7, arguments: 6}, facts{tool: 7, arguments: 5}, true, model.Exact},
		"another trace's call ran":   {facts{tool: 7, trace: 5}, facts{tool: 8}, facts{tool: 7, trace: 6}, false, model.Exact},
	} {
		if isMerged, links := inferred(c.allow, c.denial, c.execution, theAllow); isMerged != c.isMerged || links[1] != c.ofDenial {
			t.Errorf("%s: merged with the allow: %t; the denial's link is %d", name, isMerged, links[1])
		}
	}
}
