package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// findExecutions takes the arrivals of the source that saw the most, and the
// receipts that say invoked where they outnumber those.
func (c *Call) findExecutions() {
	c.Executions = c.fullest(c.Executions, c.Arrivals, c.appendArrived)
	c.invoked = c.fullest(c.invoked, c.Receipts, appendInvoked)
	c.Unarrived = nil
	switch {
	case len(c.invoked) <= len(c.Executions):
	case len(c.Executions) == 0:
		c.Unarrived = c.invoked
		c.Executions = append(c.Executions, c.invoked...)
	default:
		c.Unarrived = withoutArrival(c.invoked, c.Executions)
		c.Executions = append(c.Executions, c.Unarrived...)
		slices.SortFunc(c.Executions, byTimeAndPlace)
	}
}

// fullest fills a list with the events of the source that reports the most.
func (c *Call) fullest(
	list, records []*model.Record, appendEvents func(list, own []*model.Record) []*model.Record,
) []*model.Record {
	list = list[:0]
	for rest := c.bySource(&c.sorted, records); len(rest) > 0; {
		var own []*model.Record
		own, rest = c.cutSource(rest)
		best := len(list)
		list = appendEvents(list, own)
		if isBetterAccount(list[best:], list[:best]) {
			list = slices.Delete(list, 0, best)
		} else {
			list = list[:best]
		}
	}
	return list
}

// isBetterAccount prefers more events, then exact times, and then the earlier ones.
func isBetterAccount(a, b []*model.Record) bool {
	switch {
	case len(a) != len(b) || len(a) == 0:
		return len(a) > len(b)
	case IsTimed(a[0]) != IsTimed(b[0]):
		return IsTimed(a[0])
	}
	return a[0].Time < b[0].Time
}

// appendArrived appends one source's arrivals. A backend may write several
// lines for one, and then it is its most frequent message that counts.
func (c *Call) appendArrived(list, own []*model.Record) []*model.Record {
	if len(own) == 1 || !own[0].Event.Producer.OneArrival || c.changesOnResuming(own) {
		return append(list, own...)
	}
	counts := map[string]int{}
	for _, r := range own {
		counts[r.Event.Message]++
	}
	most := own[0].Event.Message
	for _, r := range own {
		if counts[r.Event.Message] > counts[most] {
			most = r.Event.Message
		}
	}
	for _, r := range own {
		if r.Event.Message == most {
			list = append(list, r)
		}
	}
	return list
}

// changesOnResuming reports whether an MCP call came again with other arguments, and so is not the same call.
func (c *Call) changesOnResuming(own []*model.Record) bool {
	differs := func(r *model.Record) bool { return c.matcher.Compare(own[0], r) == model.No }
	return own[0].Event.Producer.OwnServerOnly && slices.ContainsFunc(own[1:], differs)
}

// appendInvoked appends one source's attempts. A receipt that says started, any
// that tell of progress, and one that says how it ended are one attempt.
func appendInvoked(list, own []*model.Record) []*model.Record {
	isEnd := func(r *model.Record) bool { return IsYes(r) && !r.Event.Started }
	starts := startsOf(own)
	if len(starts) >= max(Count(own, isEnd), 1) {
		return append(list, starts...)
	}
	for _, r := range own {
		if isEnd(r) {
			list = append(list, r)
		}
	}
	return list
}

// startsOf returns the receipts that begin an attempt: those with the status of the first.
func startsOf(own []*model.Record) (starts []*model.Record) {
	for _, r := range own {
		if IsYes(r) && r.Event.Started && (len(starts) == 0 || r.Event.Status == starts[0].Event.Status) {
			starts = append(starts, r)
		}
		// A start that does not itself say invoked is withdrawn by an end that says not invoked.
		if IsNo(r) && len(starts) > 0 && !starts[len(starts)-1].Event.Values.Has(model.Invoked) {
			starts = starts[:len(starts)-1]
		}
	}
	return starts
}

// withoutArrival returns the receipts that are left when each arrival has taken
// one. Those that tell of trouble are the likeliest to have none.
func withoutArrival(receipts, arrivals []*model.Record) []*model.Record {
	free := make([]slot, len(arrivals))
	for i, arrival := range arrivals {
		free[i].time = arrival.Time
	}
	var left []*model.Record
	for _, troubled := range []bool{false, true} {
		some := filter(receipts, func(r *model.Record) bool { return r.Event.Troubled == troubled })
		some, free = takeSlots(some, free, func(*model.Record, slot) {})
		left = append(left, some...)
	}
	return left
}

// MostReceipts returns how many attempts the fullest source has a receipt for. One that says not invoked
// may belong to an earlier, denied attempt.
func (c *Call) MostReceipts() (most int) {
	for rest := c.bySource(&c.sorted, c.Receipts); len(rest) > 0; {
		var own []*model.Record
		own, rest = c.cutSource(rest)
		most = max(most, len(own)-min(Count(own, IsNo), c.Denials))
	}
	return most + c.ReceiptCopies
}

// RepeatsFollowTrouble reports whether each execution that had no allow can be
// put down to an earlier attempt whose own receipt tells of an error or a timeout.
func (c *Call) RepeatsFollowTrouble() bool { return c.TroubledAttempts() >= c.Order.Uncovered }

// TroubledAttempts counts the executions, other than the last, that ended in trouble by any one source's receipts.
func (c *Call) TroubledAttempts() (most int) {
	for rest := c.bySource(&c.sorted, c.Receipts); len(rest) > 0; {
		var own []*model.Record
		own, rest = c.cutSource(rest)
		ended := slices.DeleteFunc(slices.Clone(own), func(r *model.Record) bool { return r.Event.Started })
		most = max(most, c.troubledAttempts(ended))
	}
	return most
}

// troubledAttempts counts the executions, other than the last, that ended in trouble.
func (c *Call) troubledAttempts(receipts []*model.Record) (n int) {
	if len(receipts) == len(c.Executions) {
		// Each has its receipt, so the two clocks need not be compared.
		return Count(receipts[:len(receipts)-1], isTroubled)
	}
	for i := 1; i < len(c.Executions); i++ {
		from, to := c.Executions[i-1].Time, c.Executions[i].Time
		wasTroubled := false
		for ; len(receipts) > 0 && receipts[0].Time < to; receipts = receipts[1:] {
			wasTroubled = wasTroubled || receipts[0].Time >= from && isTroubled(receipts[0])
		}
		if wasTroubled {
			n++
		}
	}
	return n
}

func isTroubled(r *model.Record) bool { return r.Event.Troubled }
