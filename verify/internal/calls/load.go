package calls

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// load fills in the call from its records, which must be in order and free of copies.
func (c *Call) load(records, mentions, context []*model.Record) {
	c.Records = withoutQuotes(records)
	for _, r := range c.Records {
		c.add(r)
	}
	// The logs may spell a UUID in two cases, or each have an ID of their own. The call takes the ID of its decision.
	hasID := func(r *model.Record) bool { return len(r.ID) > 0 }
	named := cmp.Or(firstOf(c.Decisions, hasID), firstOf(c.Records, hasID))
	if named != nil {
		c.ID = named.ID
	}
	if c.Scenario != "" {
		c.Script = c.Evidence.Script(c.Scenario)
	}
	isOwn := func(r *model.Record) bool { return !Differ(r.Event.Run, c.Run) && !Differ(r.Party.Session, c.Session) }
	c.Mentions, c.Context = filter(mentions, isOwn), filter(context, isOwn)
	c.findArrivals()
	c.findExecutions()
	c.Order = c.findOrder()
	c.compareArguments()
}

func (c *Call) add(r *model.Record) {
	c.Scenario = cmp.Or(c.Scenario, r.Event.Scenario)
	c.Session = cmp.Or(c.Session, r.Party.Session)
	c.Link = max(c.Link, r.Link)
	switch r.Event.Role {
	case model.Receipt:
		c.Receipts = append(c.Receipts, r)
	case model.Decision:
		c.Decisions = append(c.Decisions, r)
	}
	if r.IsAllow() {
		c.Allows++
	} else if r.IsDenial() {
		c.Denials++
	}
}

// stages orders the records of one instant as they would have been written.
var stages = [...]int{model.Decision: 0, model.Arrival: 1, model.Receipt: 2, model.Context: 3}

func byTimeAndPlace(a, b *model.Record) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), stages[a.Event.Role]-stages[b.Event.Role], a.Place.Compare(b.Place))
}

// withoutCopies sorts the records and drops those that were shipped twice, since a copied allow would excuse a replay. It
// counts the dropped copies of each receipt, because each may be an attempt.
func (c *Call) withoutCopies(records []*model.Record) (kept []*model.Record, receiptCopies map[*model.Record]int) {
	if areApartInTime(records) {
		return records, nil
	}
	receiptCopies = map[*model.Record]int{}
	byContent := func(a, b *model.Record) int {
		order := cmp.Or(cmp.Compare(lastingTime(a), lastingTime(b)), cmp.Compare(a.Event.Role, b.Event.Role))
		if order != 0 {
			return order
		}
		return c.comparer.CompareContent(a, b)
	}
	// A digest has a random key, so equal digests are ordered by their first record, and not by their value.
	firstWith := map[uint64]int{}
	for i, r := range slices.Backward(records) {
		firstWith[r.Digest] = i
	}
	sorted := slices.SortedFunc(slices.Values(records), func(a, b *model.Record) int {
		return cmp.Or(byContent(a, b), firstWith[a.Digest]-firstWith[b.Digest], byTimeAndPlace(a, b))
	})
	for i, r := range sorted {
		switch {
		case i == 0 || byContent(sorted[i-1], r) != 0 || !c.isCopy(kept[len(kept)-1], r):
			kept = append(kept, r)
		case isReceipt(r) && !r.Event.Producer.SkipsAllows:
			receiptCopies[kept[len(kept)-1]]++
		}
	}
	slices.SortFunc(kept, byTimeAndPlace)
	return kept, receiptCopies
}

// areApartInTime reports whether each record is later than the one before, so that none is a copy.
func areApartInTime(records []*model.Record) bool {
	for i := 1; i < len(records); i++ {
		if lastingTime(records[i-1]) == 0 || lastingTime(records[i]) <= lastingTime(records[i-1]) {
			return false
		}
	}
	return true
}

// isCopy reports whether r is a copy of the original, and not a second event. The two must have equal content.
func (c *Call) isCopy(original, r *model.Record) bool {
	file := c.Evidence.FileOf(r)
	areCopies := func(declared string, answer Reading) bool {
		return declared == "copies" || declared == "" && c.reading&answer != 0
	}
	switch {
	case mayBeAllowCopy(c.Evidence, original, r):
		return areCopies(file.EqualAllows, AllowCopies)
	case r.Digest != 0 && r.Digest == original.Digest:
		return true
	}
	return r.Event.Role == model.Arrival && areCopies(file.EqualArrivals, Copies) && mayBeCopy(original, r)
}

// lastingTime returns a record's time, or 0 if a copy may bear another, as when a forked session repeats its history.
func lastingTime(r *model.Record) int64 {
	if r.Event.Producer.LooseTime && r.Event.Role != model.Arrival {
		return 0
	}
	return r.Time
}

// findArrivals sets Arrivals and MayHaveArrived. It ignores an outer proxy if the next proxy has logged every attempt,
// since the next one may have refused the call.
func (c *Call) findArrivals() {
	isOuter := func(r *model.Record) bool { return r.Event.Producer.OuterHop }
	outer := firstOf(c.Records, isOuter)
	isInner := func(r *model.Record) bool {
		return r.Event.Role == model.Arrival && sameProduct(r, outer) && !isOuter(r)
	}
	isOutranked := outer != nil && Count(c.Records, isInner) >= Count(c.Records, isOuter)
	for _, r := range c.Records {
		switch {
		case r.Event.Role != model.Arrival || isOutranked && isOuter(r):
		case IsYes(r):
			c.Arrivals = append(c.Arrivals, r)
		case !IsNo(r) && !r.Event.Doubted:
			c.MayHaveArrived = true
		}
	}
}

// unclearArrival returns an ambiguity if the call must not run, and a proxy does not say whether it did.
func (c *Call) unclearArrival() string {
	if c.MayHaveArrived && !c.Ran() && (c.Allows == 0 || c.unliftedDenial() != nil) {
		return "it was not allowed, and a proxy's log leaves open whether it was sent on"
	}
	return ""
}

// HasBrokenDecision reports whether a line of a decision log names the call, and could not be read.
func (c *Call) HasBrokenDecision() bool {
	return slices.ContainsFunc(c.Mentions, func(r *model.Record) bool { return IsYes(r) && c.Evidence.FileOf(r).MayHoldDecisions })
}
