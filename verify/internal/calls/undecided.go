package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// NeededNoApproval reports whether a receipt stands for the decision that the call lacks. It does not if another
// of its product's files has the call as refused, or has its receipt and logs every decision.
func (c *Call) NeededNoApproval() bool {
	first := slices.IndexFunc(c.Receipts, standsForAllow)
	if first < 0 {
		return false
	}
	needsDecision := func(r *model.Record) bool {
		return IsYes(r) && !r.Event.Producer.SkipsAllows && sameProduct(r, c.Receipts[first])
	}
	isRefusal := func(r *model.Record) bool { return IsNo(r) && sameProduct(r, c.Receipts[first]) }
	return !slices.ContainsFunc(c.Receipts, needsDecision) && !slices.ContainsFunc(c.Context, isRefusal)
}

// IsInDecidedSession reports whether the call's session has a log of every decision.
func (c *Call) IsInDecidedSession() bool { return c.Assumed.decidedSessions[c.Session] }

// HasOnlyStarted reports whether no receipt tells of the call's end, beside which a product may log its decision.
func (c *Call) HasOnlyStarted() bool {
	return !slices.ContainsFunc(c.Receipts, func(r *model.Record) bool { return !r.Event.Started })
}

// askedStatus marks a record of context as a request for permission.
const askedStatus = "asked"

// IsUnanswered reports whether a product asked for permission more often than it has an answer that names the call.
func (c *Call) IsUnanswered() bool {
	isQuestion := func(r *model.Record) bool { return r.Event.Status == askedStatus }
	first := slices.IndexFunc(c.Context, isQuestion)
	if first < 0 {
		return false
	}
	isOwn := func(r *model.Record) bool { return sameProduct(r, c.Context[first]) }
	questions := map[uint64]bool{}
	for _, r := range c.Context {
		if isQuestion(r) && isOwn(r) {
			questions[r.Digest] = true
		}
	}
	return c.isAgentsOwn(c.Context[first]) && len(questions) > Count(c.Decisions, isOwn)
}

// maxSessions bounds what is learnt of sessions. Past it nothing is learnt.
const maxSessions = 100_000

// sessionFacts finds the sessions in which one of a product's files logs every decision, and another has a
// call that the first lacks.
type sessionFacts struct {
	decided, undecided sessionSet
}

type sessionSet map[string]bool

func (s sessionSet) add(session string) {
	if session != "" && len(s) <= maxSessions {
		s[session] = true
	}
}

func (f sessionFacts) add(c *Call) {
	first := slices.IndexFunc(c.Receipts, standsForAllow)
	if first < 0 {
		return
	}
	if len(c.Decisions) == 0 {
		f.undecided.add(c.Session)
	}
	for _, d := range c.Decisions {
		if IsYes(d) && IsTimed(d) && !d.Event.Producer.SkipsAllows && sameProduct(d, c.Receipts[first]) {
			f.decided.add(d.Party.Session)
		}
	}
}

func (f sessionFacts) merge(other sessionFacts) {
	for session := range other.decided {
		f.decided.add(session)
	}
	for session := range other.undecided {
		f.undecided.add(session)
	}
}

// conclusions returns the sessions that are of both kinds.
func (f sessionFacts) conclusions() sessionSet {
	both := sessionSet{}
	if max(len(f.decided), len(f.undecided)) > maxSessions {
		return both
	}
	for session := range f.undecided {
		if f.decided[session] {
			both.add(session)
		}
	}
	return both
}
