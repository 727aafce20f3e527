package calls

import (
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
)

// addUsual is the fast path. Nearly every call in a large log is allowed and arrives, or is denied and does not, with one
// record of each role. Such a call needs no splitting or pairing. The rules judge it like any other, and a test compares
// this path with the general one.
func (w *worker) addUsual(group link.Group) (isUsual bool) {
	if group.IsPart || w.evidence.HasRun {
		return false
	}
	var byRole [model.LogRoles]*model.Record
	for i := range group.Records {
		r := &group.Records[i]
		role, p := r.Event.Role, r.Event.Producer
		if !role.IsLog() || byRole[role] != nil || len(r.ID) == 0 || r.Event.Scenario != "" ||
			p.LooseTime || p.SkipsAllows || p.MayQuoteTool || r.IsChatter() {
			return false
		}
		byRole[role] = r
	}
	decision, arrival, receipt := byRole[model.Decision], byRole[model.Arrival], byRole[model.Receipt]
	switch {
	case decision == nil || decision.Time == 0:
		return false
	case IsYes(decision) && arrival != nil && bearsOut(arrival, decision, decision) && bearsOut(receipt, decision, arrival):
	case IsNo(decision) && arrival == nil && bearsOut(receipt, decision, decision):
	default:
		return false
	}
	c := w.newCall()
	c.ID, c.Run, c.Session, c.Link = decision.ID, decision.Event.Run, decision.Party.Session, decision.Link
	w.records = append(w.records[:0], decision)
	c.Decisions = append(c.Decisions, decision)
	if arrival == nil {
		c.Denials = 1
	} else {
		w.records = append(w.records, arrival)
		c.Arrivals = append(c.Arrivals, arrival)
		c.Executions = append(c.Executions, arrival)
		c.Allows, c.RequestRan = 1, true
	}
	if receipt != nil {
		w.records = append(w.records, receipt)
		c.Receipts = append(c.Receipts, receipt)
	}
	c.Records = w.records
	c.compareArguments()
	c.Status = c.findStatus()
	return true
}

// bearsOut reports whether r is nil, or has the decision's run, tool, session and answer and does not precede earlier.
func bearsOut(r, decision, earlier *model.Record) bool {
	if r == nil {
		return true
	}
	said, decided := r.Event, decision.Event
	isSameCall := said.Run == decided.Run && (said.WrittenTool == decided.WrittenTool || said.WrittenTool == "")
	isSameSession := r.Party.Session == "" || r.Party.Session == decision.Party.Session
	return isSameCall && isSameSession && said.Effect == decided.Effect && !said.Started && r.Time >= earlier.Time
}
