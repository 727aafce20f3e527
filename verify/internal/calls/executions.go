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
		c.Unarrived = c.withoutArrival(invoked, c.Executions)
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

// withoutArrival pairs each arrival with a receipt, and returns the receipts that are left over. A receipt of an error or
// a timeout is the likeliest to have no arrival, so it is paired last, unless the times show that a success has none.
func (c *Call) withoutArrival(receipts, arrivals []*model.Record) (left []*model.Record) {
	turns := [][]*model.Record{receipts}
	if c.UnarrivedSuccess() == nil {
		isTroubled := func(r *model.Record) bool { return r.Event.Troubled }
		turns = [][]*model.Record{slices.DeleteFunc(slices.Clone(receipts), isTroubled), filter(receipts, isTroubled)}
	}
	for _, turn := range turns {
		turn, arrivals = PairByTime(turn, arrivals, func(_, _ *model.Record) {})
		left = append(left, turn...)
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

// UnarrivedSuccess returns a receipt of a success that has no arrival of its own, given that each attempt arrives after its
// allow. It returns nil unless the call arrived, and each arrival has an exact time.
func (c *Call) UnarrivedSuccess() *model.Record {
	if len(c.Arrivals) == 0 || slices.ContainsFunc(c.Arrivals, isUntimed) {
		return nil
	}
	arrivals := c.fullest(c.Arrivals, c.arrived)
	successes := c.fullest(c.Receipts, func(own []*model.Record) []*model.Record {
		return filter(own, func(r *model.Record) bool { return IsYes(r) && !r.Event.Started && !r.Event.Troubled && r.IsTimed() })
	})
	for _, allow := range filter(c.Decisions, func(d *model.Record) bool { return d.IsAllow() && d.IsTimed() }) {
		successes = dropWhile(successes, func(r *model.Record) bool { return r.Time < allow.Time })
		arrivals = dropWhile(arrivals, func(r *model.Record) bool { return c.IsTooLate(allow, r) })
		if len(successes) > len(arrivals) {
			return successes[0]
		}
	}
	return nil
}
