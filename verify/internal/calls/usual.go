package calls

import (
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	products "github.com/govverify/govverify/verify/internal/read/source"
)

// Nearly every call in a large log goes one of two ways: it is allowed and arrives, or it is denied and
// does not. Such a call has nothing to tell apart or to pair, and is put together directly. It is judged
// like any other, and a test holds this shortcut against the long way.

// A usualCall has one native record of each role, of which only the decision must be there.
type usualCall struct{ decision, arrival, receipt *model.Record }

// mayBeUsual is false if anything outside a call's own records can bear on how it is put together.
func (w *worker) mayBeUsual() bool {
	return !w.evidence.HasRun && !w.evidence.HasParallelLogs
}

// findUsual reports whether a group is a usual call.
func findUsual(group link.Group) (u usualCall, isUsual bool) {
	if group.IsPart || len(group.Records[0].ID) == 0 {
		return u, false
	}
	var byRole [model.LogRoles]*model.Record
	for i := range group.Records {
		r := &group.Records[i]
		role := r.Event.Role
		if !role.IsLog() || byRole[role] != nil || r.Event.Producer != products.Native || r.Event.Scenario != "" {
			return u, false
		}
		byRole[role] = r
	}
	u = usualCall{decision: byRole[model.Decision], arrival: byRole[model.Arrival], receipt: byRole[model.Receipt]}
	switch {
	case u.decision == nil || u.decision.Time == 0:
		return u, false
	case IsYes(u.decision):
		return u, u.arrival != nil && u.follows(u.arrival, u.decision) && u.follows(u.receipt, u.arrival)
	}
	return u, IsNo(u.decision) && u.arrival == nil && u.follows(u.receipt, u.decision)
}

// follows reports whether a record, if there is one, bears out the decision and is not ahead of another.
func (u usualCall) follows(r, earlier *model.Record) bool {
	if r == nil {
		return true
	}
	said, decided := r.Event, u.decision.Event
	isSameCall := said.Run == decided.Run && said.WrittenTool == decided.WrittenTool
	isSameSession := r.Party.Session == "" || r.Party.Session == u.decision.Party.Session
	return isSameCall && isSameSession && said.Effect == decided.Effect && !said.Started && r.Time >= earlier.Time
}

// loadUsual makes c a usual call. Its records are put in the list, which is returned.
func (c *Call) loadUsual(u usualCall, records []*model.Record) []*model.Record {
	c.ID, c.Run, c.Session = u.decision.ID, u.decision.Event.Run, u.decision.Party.Session
	c.Scenario, c.Script, c.Ambiguity = "", nil, ""
	c.Order, c.ReceiptCopies, c.MayHaveArrived = Order{}, 0, false
	c.Unarrived, c.Mentions, c.Context = nil, c.Mentions[:0], c.Context[:0]
	c.Arrivals, c.Executions, c.Receipts = c.Arrivals[:0], c.Executions[:0], c.Receipts[:0]

	records = append(records[:0], u.decision)
	c.Decisions = append(c.Decisions[:0], u.decision)
	c.Allows, c.Denials, c.RequestRan = 0, 1, false
	if u.arrival != nil {
		records = append(records, u.arrival)
		c.Arrivals = append(c.Arrivals, u.arrival)
		c.Executions = append(c.Executions, u.arrival)
		c.Allows, c.Denials, c.RequestRan = 1, 0, true
	}
	if u.receipt != nil {
		records = append(records, u.receipt)
		c.Receipts = append(c.Receipts, u.receipt)
	}
	c.Records = records
	c.compareArguments()
	return records
}
