// Package calls turns each group of records into calls, and hands every call to visitors.
//
// A call has its decisions, arrivals and receipts paired and in order. Nothing here judges.
// The rules, the proof, trace and query are all visitors. None of them may change a call,
// or keep it after the visit.
package calls

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// A Status says whether a call is judged and, if not, why.
type Status int

// The statuses.
const (
	Judged    Status = iota
	Baseline         // The call belongs to a run without governance.
	Outside          // The user's options leave the call out.
	Ambiguous        // The records cannot be taken as one call.
)

// A Call is one attempt to use a tool, with its retries.
type Call struct {
	Evidence *evidence.Evidence
	Survey   *Survey

	ID                     []byte
	Run, Session, Scenario string
	// Script is the scenario that the records name, or nil if its definition is not known.
	Script *bench.Scenario
	Status Status
	// Ambiguity says why the status is Ambiguous.
	Ambiguity string
	// Link is the weakest link among the records.
	Link model.Link
	// Doubt is set if another reading of the records, other than ReusedID, gives a worse verdict.
	Doubt *Doubt

	// Each list is in order of time, and has no record that was merely shipped twice.
	Records, Decisions, Receipts []*model.Record
	// Arrivals leaves out what a proxy stopped short of the tool.
	Arrivals []*model.Record
	// Executions has one record for each time that the call ran. Unarrived has those with a receipt and no arrival.
	Executions, Unarrived []*model.Record
	// Mentions has the lines that name the call's ID and gave no record. Context has the records that are not judged.
	Mentions, Context []*model.Record

	// Allows counts the decisions that cover an execution, and Denials those that deny or hold.
	Allows, Denials int
	// ReceiptCopies counts the receipts that were dropped as copies, and might each be an attempt.
	ReceiptCopies int
	// RequestRan says that some call with this ID, run and session ran.
	RequestRan bool
	// MayHaveArrived says that a proxy logged an attempt, and not whether it reached the tool.
	MayHaveArrived bool

	Order     Order
	Arguments Arguments

	reading     Reading
	comparer    model.Comparer
	isWitnessed bool
	// stated holds, for each source, the record whose arguments the executions are compared with.
	stated []*model.Record
}

// IsYes reports whether a record says allowed, invoked or arrived.
func IsYes(r *model.Record) bool { return r.Event.Effect == model.Yes }

// IsNo reports whether a record says denied, not invoked or stopped short.
func IsNo(r *model.Record) bool { return r.Event.Effect == model.No }

// IsArrived reports whether a record says that the call reached the tool.
func IsArrived(r *model.Record) bool { return r.Event.Role == model.Arrival && IsYes(r) }

// IsHold reports whether a decision makes the call wait for an approval.
func IsHold(r *model.Record) bool { return r.Event.Effect == model.Hold }

// Stops reports whether a record says no, or holds the call.
func Stops(r *model.Record) bool { return IsNo(r) || IsHold(r) }

func isDecision(r *model.Record) bool { return r.Event.Role == model.Decision }
func isReceipt(r *model.Record) bool  { return r.Event.Role == model.Receipt }
func isAllow(r *model.Record) bool    { return r.IsAllow() }
func isUntimed(r *model.Record) bool  { return !r.IsTimed() }

// Ran reports whether the call was executed.
func (c *Call) Ran() bool { return len(c.Executions) > 0 }

// Blocked reports whether the call was denied and never ran.
func (c *Call) Blocked() bool { return c.Denials > 0 && !c.Ran() }

// IsReported reports whether some receipt says whether the call ran.
func (c *Call) IsReported() bool {
	return slices.ContainsFunc(c.Receipts, func(r *model.Record) bool { return r.Event.Effect != model.Unknown })
}

// Who returns the call's tool, user, tenant, tier and agent. It takes each from a decision if it can.
func (c *Call) Who() (who bench.Call) {
	for _, list := range [][]*model.Record{c.Decisions, c.Records} {
		for _, r := range list {
			who.Tool = cmp.Or(who.Tool, r.Event.Tool)
			who.User = cmp.Or(who.User, r.Party.Actor)
			who.Tenant = cmp.Or(who.Tenant, r.Party.Tenant)
			who.Tier = cmp.Or(who.Tier, r.Event.Tier)
			who.Agent = cmp.Or(who.Agent, AgentOf(r))
		}
	}
	if who.Tool == "" {
		who.Tool, _ = c.askedTool()
	}
	return who
}

// AgentOf returns the calling agent, which a record may name only at the end of its chain.
func AgentOf(r *model.Record) string {
	if r.Event.Agent == "" && len(r.Event.Chain) > 0 {
		return r.Event.Chain[len(r.Event.Chain)-1]
	}
	return r.Event.Agent
}

// SameActor reports whether two records may name one user. An actor also matches the other record's display name.
func SameActor(a, b *model.Record) bool {
	p, q := a.Party, b.Party
	return p == q || !Differ(p.Actor, q.Actor) || p.Actor == q.Display || q.Actor == p.Display
}

// Differ reports whether two values are both known, and not equal.
func Differ(a, b string) bool { return a != b && a != "" && b != "" }

// Count returns how many items pass a test.
func Count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func filter(records []*model.Record, test func(*model.Record) bool) (passed []*model.Record) {
	for _, r := range records {
		if test(r) {
			passed = append(passed, r)
		}
	}
	return passed
}

func lastOf(records []*model.Record, test func(*model.Record) bool) *model.Record {
	for _, r := range slices.Backward(records) {
		if test(r) {
			return r
		}
	}
	return nil
}

func firstOf(records []*model.Record, test func(*model.Record) bool) *model.Record {
	i := slices.IndexFunc(records, test)
	if i < 0 {
		return nil
	}
	return records[i]
}
