package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// findExecutions takes the arrivals of the source that saw the most. It adds the receipts
// that say invoked, where they outnumber those arrivals.
func (c *Call) findExecutions() {
	for i, r := range c.Receipts {
		// A receipt that also covers a guard proves an execution only if the call was allowed and never denied.
		if r.Event.Producer.HoldsGuard && (c.Allows == 0 || c.Denials > 0) {
			open, event := *r, *r.Event
			event.Effect, open.Event = model.Unknown, &event
			c.Receipts[i] = &open
		}
	}
	c.Executions = append(c.Executions, c.fullest(c.Arrivals, c.arrived)...)
	invoked := c.fullest(c.Receipts, attempts)
	if len(invoked) > len(c.Executions) {
		c.Unarrived = withoutArrival(invoked, c.Executions)
		c.Executions = append(c.Executions, c.Unarrived...)
		slices.SortFunc(c.Executions, byTimeAndPlace)
	}
}

// fullest returns the events of the source that reports the most. In a tie, exact times win, and then earlier times.
func (c *Call) fullest(records []*model.Record, eventsOf func(own []*model.Record) []*model.Record) (best []*model.Record) {
	for own := range c.bySource(records) {
		events := eventsOf(own)
		switch {
		case len(events) == 0 || len(events) < len(best):
		case len(events) > len(best), events[0].IsTimed() && !best[0].IsTimed():
			best = events
		case events[0].IsTimed() == best[0].IsTimed() && events[0].Time < best[0].Time:
			best = events
		}
	}
	return best
}

// arrived returns one record for each arrival that a source logged. A backend may write several lines for one arrival, so
// only the lines with its most frequent message count. If they have different arguments, every line counts.
func (c *Call) arrived(own []*model.Record) []*model.Record {
	producer := own[0].Event.Producer
	differs := func(r *model.Record) bool { return c.comparer.Compare(own[0], r) == model.No }
	if len(own) == 1 || !producer.OneArrival || slices.ContainsFunc(own, differs) {
		return own
	}
	counts := map[string]int{}
	for _, r := range own {
		counts[r.Event.Message]++
	}
	most := slices.MaxFunc(own, func(a, b *model.Record) int { return counts[a.Event.Message] - counts[b.Event.Message] })
	return filter(own, func(r *model.Record) bool { return r.Event.Message == most.Event.Message })
}

// attempts returns one receipt for each time that a source invoked the tool. The receipts for a start, its progress and
// its end count as one attempt.
func attempts(own []*model.Record) []*model.Record {
	var starts []*model.Record
	for _, r := range own {
		if IsYes(r) && r.Event.Started && (len(starts) == 0 || r.Event.Status == starts[0].Event.Status) {
			starts = append(starts, r)
		}
		// An end that says not invoked withdraws a start, unless that start itself says invoked.
		if IsNo(r) && len(starts) > 0 && !starts[len(starts)-1].Event.Values.Has(model.Invoked) {
			starts = starts[:len(starts)-1]
		}
	}
	ends := filter(own, func(r *model.Record) bool { return IsYes(r) && !r.Event.Started })
	if len(starts) >= len(ends) {
		return starts
	}
	return ends
}

// withoutArrival pairs each arrival with a receipt, and returns the receipts that are left over. It pairs those that
// report an error or a timeout last, since they are the likeliest to have no arrival.
func withoutArrival(receipts, arrivals []*model.Record) (left []*model.Record) {
	for _, troubled := range []bool{false, true} {
		some := filter(receipts, func(r *model.Record) bool { return r.Event.Troubled == troubled })
		some, arrivals = PairByTime(some, arrivals, func(_, _ *model.Record) {})
		left = append(left, some...)
	}
	return left
}

// PairByTime pairs each record with the latest free partner that is not later than it, and then pairs the rest in order.
// Both lists must be sorted by time. It returns the records and the partners that stay unpaired.
func PairByTime(records, partners []*model.Record, pair func(r, partner *model.Record)) (left, free []*model.Record) {
	for _, r := range records {
		for ; len(partners) > 0 && partners[0].Time <= r.Time; partners = partners[1:] {
			free = append(free, partners[0])
		}
		if len(free) == 0 {
			left = append(left, r)
			continue
		}
		pair(r, free[len(free)-1])
		free = free[:len(free)-1]
	}
	for free = append(free, partners...); len(left) > 0 && len(free) > 0; left, free = left[1:], free[1:] {
		pair(left[0], free[0])
	}
	return left, free
}

// MostReceipts returns the most attempts for which one source has receipts, plus ReceiptCopies. For each denial it leaves
// out one receipt that says not invoked, which may belong to the denied attempt.
func (c *Call) MostReceipts() (most int) {
	if len(c.Receipts) == 1 && c.Denials == 0 {
		return 1 + c.ReceiptCopies
	}
	for own := range c.bySource(c.Receipts) {
		starts := Count(own, func(r *model.Record) bool { return r.Event.Started })
		most = max(most, min(starts, max(len(attempts(own)), 1)), len(own)-starts-min(Count(own, IsNo), c.Denials))
	}
	return most + c.ReceiptCopies
}

// TroubledAttempts counts the executions, other than the last, that one source says ended in an error or a timeout. It
// returns 0 if the executions differ in their arguments, since they are then no retries.
func (c *Call) TroubledAttempts() (most int) {
	if slices.ContainsFunc(c.Executions, func(e *model.Record) bool { return c.comparer.Compare(c.Executions[0], e) == model.No }) {
		return 0
	}
	for own := range c.bySource(c.Receipts) {
		ends := filter(own, func(r *model.Record) bool { return !r.Event.Started })
		if len(ends) == len(c.Executions) && len(ends) > 0 {
			// Each execution has its receipt, so the two clocks need not be compared.
			most = max(most, Count(ends[:len(ends)-1], func(r *model.Record) bool { return r.Event.Troubled }))
			continue
		}
		n := 0
		for i := 1; i < len(c.Executions); i++ {
			rest := dropWhile(ends, func(r *model.Record) bool { return r.Time < c.Executions[i].Time })
			isTrouble := func(r *model.Record) bool { return r.Event.Troubled && r.Time >= c.Executions[i-1].Time }
			if slices.ContainsFunc(ends[:len(ends)-len(rest)], isTrouble) {
				n++
			}
			ends = rest
		}
		most = max(most, n)
	}
	return most
}
