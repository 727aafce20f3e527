package link

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func randomEvents(random *rand.Rand, most int) (events []*event) {
	for i := range random.IntN(most + 1) {
		e := &event{time: int64(random.IntN(12)), tag: uint64(random.IntN(3)), origin: &origin{place: model.Place{Line: i}}}
		for _, fact := range []int{tool, actor, arguments} {
			e.facts[fact] = uint64(random.IntN(3))
		}
		events = append(events, e)
	}
	slices.SortFunc(events, byTime)
	return events
}

func fits(e, d *event, w window) bool {
	for i, fact := range e.facts {
		if fact != 0 && d.facts[i] != 0 && fact != d.facts[i] {
			return false
		}
	}
	return e.time == 0 || d.time == 0 || e.time-d.time <= w.before && d.time-e.time <= w.after
}

// mostPairs tries every pairing.
func mostPairs(executions, decisions []*event, w window) int {
	if len(executions) == 0 {
		return 0
	}
	most := mostPairs(executions[1:], decisions, w)
	for i, d := range decisions {
		if fits(executions[0], d, w) {
			most = max(most, 1+mostPairs(executions[1:], slices.Delete(slices.Clone(decisions), i, i+1), w))
		}
	}
	return most
}

func TestPairFindsAsManyPairsAsTryingThemAll(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 3))
		executions, decisions := randomEvents(random, 6), randomEvents(random, 6)
		for _, w := range []window{{3, 1}, {math.MaxInt64, 1}} {
			if !pair(executions, decisions, w) {
				t.Fatalf("seed %d: the search gave up", seed)
			}
			got := 0
			for _, e := range executions {
				if e.partner == nil {
					continue
				}
				got++
				if e.partner.partner != e || !fits(e, e.partner, w) {
					t.Fatalf("seed %d: %+v has the partner %+v", seed, e, e.partner)
				}
			}
			if want := mostPairs(executions, decisions, w); got != want {
				t.Fatalf("seed %d, window %v: %d pairs, and %d are possible", seed, w, got, want)
			}
		}
	}
}

func TestFitsOtherAgreesWithALookAtEveryDecision(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 4))
		decisions, w := randomEvents(random, 12), window{3, 1}
		x := newIndex(decisions)
		for _, e := range randomEvents(random, 12) {
			isOther := func(d *event) bool { return d.tag != e.tag && fits(e, d, w) }
			got := x.fitsOther(e, w, e.tag)
			if (got != nil) != slices.ContainsFunc(decisions, isOther) || got != nil && !isOther(got) {
				t.Fatalf("seed %d: %+v gave %+v", seed, e, got)
			}
		}
	}
}

func TestManyEqualCallsStayWithinTheBound(t *testing.T) {
	const calls, minute = 100_000, 60e9
	var executions, decisions []*event
	for i := range int64(calls) {
		executions = append(executions, &event{time: 2 + i*minute/calls})
		if i%2 == 0 {
			decisions = append(decisions, &event{time: 1 + i*minute/calls})
		}
	}
	if !pair(executions, decisions, window{7e9, 2e9}) || !pair(executions, decisions, window{math.MaxInt64, 2e9}) {
		t.Fatal("the search gave up")
	}
	if slices.ContainsFunc(decisions, func(d *event) bool { return d.partner == nil }) {
		t.Error("an allow is left over")
	}
}
