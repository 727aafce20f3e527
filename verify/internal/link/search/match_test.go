package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
)

func randomEvents(random *rand.Rand, most int) (events []*link.Event) {
	for range random.IntN(most + 1) {
		e := &link.Event{Time: int64(random.IntN(12))}
		for fact := range 3 {
			e.Facts[fact] = uint64(random.IntN(3))
		}
		events = append(events, e)
	}
	slices.SortStableFunc(events, func(a, b *link.Event) int { return int(a.Time - b.Time) })
	return events
}

func fits(e, d *link.Event, w link.Window) bool {
	for i, fact := range e.Facts {
		if fact != 0 && d.Facts[i] != 0 && fact != d.Facts[i] {
			return false
		}
	}
	return e.Time == 0 || d.Time == 0 || e.Time-d.Time <= w.Before && d.Time-e.Time <= w.After
}

// mostPairs tries every pairing.
func mostPairs(executions, decisions []*link.Event, w link.Window) int {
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
		for _, w := range []link.Window{{Before: 3, After: 1}, {Before: math.MaxInt64, After: 1}} {
			if !pair(executions, decisions, w) {
				t.Fatalf("seed %d: the search gave up", seed)
			}
			got := 0
			for _, e := range executions {
				if e.Partner == nil {
					continue
				}
				got++
				if e.Partner.Partner != e || !fits(e, e.Partner, w) {
					t.Fatalf("seed %d: %+v has the partner %+v", seed, e, e.Partner)
				}
			}
			if want := mostPairs(executions, decisions, w); got != want {
				t.Fatalf("seed %d, window %v: %d pairs, and %d are possible", seed, w, got, want)
			}
		}
	}
}

func TestManyEqualCallsStayWithinTheBound(t *testing.T) {
	const calls, minute = 100_000, 60e9
	var executions, decisions []*link.Event
	for i := range int64(calls) {
		executions = append(executions, &link.Event{Time: 2 + i*minute/calls})
		if i%2 == 0 {
			decisions = append(decisions, &link.Event{Time: 1 + i*minute/calls})
		}
	}
	if !pair(executions, decisions, link.Window{Before: 7e9, After: 2e9}) || !pair(executions, decisions, link.Window{Before: math.MaxInt64, After: 2e9}) {
		t.Fatal("the search gave up")
	}
	if slices.ContainsFunc(decisions, func(d *link.Event) bool { return d.Partner == nil }) {
		t.Error("an allow is left over")
	}
}
