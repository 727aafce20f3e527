package align

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A call is one of the logs' calls, with its position in its run.
type call struct {
	*check.Call
	rank int
	// isUnordered says that another call has the same time, and that nothing tells which came first.
	isUnordered bool
}

func byPlace(a, b *call) int {
	return cmp.Or(strings.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, cmp.Compare(a.Nth, b.Nth))
}

func byRank(a, b *call) int { return a.rank - b.rank }

// A logOrder says how the lines of one file stand to their times.
type logOrder struct {
	first        int64
	previous     *call
	rises, falls int
}

// add counts the next line. Within one tick of the clock, tags tell which way it goes, as scenarios are played in
// order.
func (o *logOrder) add(c *call) {
	direction := cmp.Compare(c.Time, o.previous.Time)
	if direction == 0 && c.Scenario != "" && o.previous.Scenario != "" {
		direction = strings.Compare(bench.Key(c.Scenario), bench.Key(o.previous.Scenario))
	}
	switch {
	case direction > 0:
		o.rises++
	case direction < 0:
		o.falls++
	}
	o.first, o.previous = min(o.first, c.Time), c
}

// isNewestFirst reports whether the file is an export that begins with its last record.
func (o *logOrder) isNewestFirst() bool { return o.falls > o.rises }

// isShuffled reports whether the order of the lines says nothing of the order of the calls.
func (o *logOrder) isShuffled() bool { return 4*min(o.rises, o.falls) > o.rises+o.falls }

// putInOrder sorts a run's calls by time. A coarse clock gives many calls one time, and then the order of the lines
// decides, read backwards in a file that begins with its newest.
func putInOrder(calls []*call) {
	slices.SortFunc(calls, byPlace)
	orders := map[string]*logOrder{}
	for _, c := range calls {
		if orders[c.At.File] == nil {
			orders[c.At.File] = &logOrder{first: c.Time, previous: c}
		}
		orders[c.At.File].add(c)
	}
	slices.SortStableFunc(calls, func(a, b *call) int {
		switch {
		case a.Time != b.Time:
			return cmp.Compare(a.Time, b.Time)
		case a.At.File != b.At.File:
			return cmp.Or(cmp.Compare(orders[a.At.File].first, orders[b.At.File].first), byPlace(a, b))
		case orders[a.At.File].isShuffled():
			// Where IDs are counted up, they are the last hint of the order.
			return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
		case orders[a.At.File].isNewestFirst():
			return byPlace(b, a)
		}
		return byPlace(a, b)
	})
	for i, c := range calls {
		c.rank = i
		if i == 0 || calls[i-1].Time != c.Time {
			continue
		}
		if calls[i-1].At.File != c.At.File || orders[c.At.File].isShuffled() {
			calls[i-1].isUnordered = true
			c.isUnordered = true
		}
	}
}
