package calls

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// load makes c the call that some records tell of. They are in order, and have no copies.
func (c *Call) load(records []*model.Record) {
	records = withoutQuotes(records)
	c.ID, c.Records = records[0].ID, records
	c.Session, c.Scenario, c.Script = "", "", nil
	c.Decisions, c.Receipts = c.Decisions[:0], c.Receipts[:0]
	c.Allows, c.Denials = 0, 0
	for _, r := range records {
		c.add(r)
	}
	if len(c.Decisions) > 0 {
		c.ID = c.Decisions[0].ID // The logs may spell a UUID in two cases.
	}
	if c.Scenario != "" {
		c.Script = c.Evidence.Script(c.Scenario)
	}
	c.findArrivals()
	c.findExecutions()
	c.Order = c.findOrder()
	c.compareArguments()
}

func (c *Call) add(r *model.Record) {
	if c.Scenario == "" {
		c.Scenario = r.Event.Scenario
	}
	if c.Session == "" {
		c.Session = r.Party.Session
	}
	switch r.Event.Role {
	case model.Receipt:
		c.Receipts = append(c.Receipts, r)
	case model.Decision:
		c.Decisions = append(c.Decisions, r)
		if Covers(r) {
			c.Allows++
		} else if Stops(r) {
			c.Denials++
		}
	}
}

// stage orders the records of one instant as they would have been written.
var stage = [model.LogRoles]int{model.Decision: 0, model.Arrival: 1, model.Receipt: 2}

func byTime(a, b *model.Record) int {
	if a.Time != b.Time {
		return cmp.Compare(a.Time, b.Time)
	}
	return stage[a.Event.Role] - stage[b.Event.Role]
}

func byTimeAndPlace(a, b *model.Record) int { return cmp.Or(byTime(a, b), a.Place.Compare(b.Place)) }

// inOrder sorts records, and drops those that were shipped twice. It also
// returns how many of those were receipts that might each be an attempt.
func inOrder(records []*model.Record) (_ []*model.Record, receiptCopies int) {
	slices.SortFunc(records, byTime)
	mayRepeat := false
	for i := 1; i < len(records); i++ {
		mayRepeat = mayRepeat || byTime(records[i-1], records[i]) == 0 || mayBeRestamped(records[i])
	}
	if !mayRepeat {
		return records, 0
	}
	receipts := Count(records, mayBeOwnAttempt)
	slices.SortFunc(records, func(a, b *model.Record) int {
		return cmp.Or(byOriginal(a, b), byTimeAndPlace(a, b))
	})
	records = slices.CompactFunc(records, func(a, b *model.Record) bool { return a.Digest != 0 && byOriginal(a, b) == 0 })
	slices.SortFunc(records, byTimeAndPlace)
	return records, receipts - Count(records, mayBeOwnAttempt)
}

// byOriginal is 0 for two records of which one may be a copy of the other.
func byOriginal(a, b *model.Record) int {
	byRole := cmp.Compare(a.Event.Role, b.Event.Role)
	return cmp.Or(cmp.Compare(lastingTime(a), lastingTime(b)), byRole, a.CompareContent(b))
}

// lastingTime returns a record's time if its copies keep it, and otherwise 0.
func lastingTime(r *model.Record) int64 {
	if mayBeRestamped(r) {
		return 0
	}
	return r.Time
}

// mayBeRestamped reports whether a copy of a record may bear another time, as the history of a forked session does.
// Its digest is then that of its copy_id, or of all its text.
func mayBeRestamped(r *model.Record) bool {
	return r.Event.Producer.LooseTime && r.Event.Role != model.Arrival
}

// mayBeOwnAttempt is false for a receipt that stands for an allow, lest a copy of it excuse a replay.
func mayBeOwnAttempt(r *model.Record) bool { return isReceipt(r) && !r.Event.Producer.SkipsAllows }

func isReceipt(r *model.Record) bool { return r.Event.Role == model.Receipt }

func isDecision(r *model.Record) bool { return r.Event.Role == model.Decision }

// IsTimed reports whether a record's time is that of its event.
func IsTimed(r *model.Record) bool { return r.Time != 0 && !r.Event.Producer.LooseTime }

func isUntimed(r *model.Record) bool { return !IsTimed(r) }
