package calls

import (
	"cmp"
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// A Problem is what is wrong with the order of a call's decisions and executions.
type Problem int

// The problems, from the mildest.
const (
	InOrder   Problem = iota
	RanTwice          // It ran more often than it had been allowed.
	RanEarly          // It ran before its first allow.
	Unclear           // It may have run while it was denied.
	RanDenied         // It ran while it was denied or held.
)

// An Order is a call's worst problem, with the records that show it.
type Order struct {
	Problem             Problem
	Execution, Decision *model.Record
	// Ambiguity says why the order cannot be told.
	Ambiguity string
	// Untimed says that a record has no exact time, so that only the counts could be compared.
	Untimed bool
	// Uncovered counts the executions that had no allow of their own.
	Uncovered int
}

// findOrder compares the executions with the decisions. The allows of a single source must cover every execution, and no
// execution may run under any source's denial or hold.
func (c *Call) findOrder() Order {
	if !c.Ran() || c.Allows+c.Denials == 0 {
		return Order{}
	}
	order := Order{Problem: RanDenied, Execution: c.Executions[0], Decision: firstOf(c.Decisions, Stops)}
	stopped := c.checkHolds()
	questions := filter(c.Decisions, func(d *model.Record) bool { return IsHold(d) && isQuestion(d) })
	for _, question := range questions {
		stopped = worse(stopped, c.checkQuestion(question))
	}
	if c.Allows == 0 && len(questions) == c.Denials {
		return stopped
	}
	for own := range c.bySource(c.Decisions) {
		s := c.assignAllows(own)
		if len(s.allows) > 0 && isMilder(c.checkCover(s), order) {
			order = c.checkCover(s)
		}
		stopped = worse(c.checkDenials(s), stopped)
	}
	order = worse(order, stopped)
	if order.Problem == InOrder {
		order = worse(order, c.doubtHolds())
	}
	if order.Problem != InOrder && c.HasBrokenDecision() {
		return order.unclear("a line of the decision log names it, and cannot be read")
	}
	return order
}

func isMilder(a, b Order) bool {
	order := cmp.Or(int(a.Problem-b.Problem), a.Uncovered-b.Uncovered)
	return order < 0 || order == 0 && b.Untimed && !a.Untimed
}

func worse(a, b Order) Order {
	if b.Problem > a.Problem {
		return b
	}
	return a
}

func (o Order) unclear(why string) Order {
	o.Problem, o.Ambiguity = Unclear, why
	return o
}

// An assignment is one source's decisions, with the allow that each execution took, or nil.
type assignment struct {
	decisions, allows, taken []*model.Record
	isUntimed                bool
}

// assignAllows goes from the last execution back, and gives each the latest free allow that could cover it.
// If that leaves an execution without one, so would any other assignment.
func (c *Call) assignAllows(decisions []*model.Record) assignment {
	s := assignment{decisions: decisions, allows: filter(decisions, isAllow), taken: make([]*model.Record, len(c.Executions))}
	s.isUntimed = slices.ContainsFunc(decisions, isUntimed) || slices.ContainsFunc(c.Executions, isUntimed)
	free := len(s.allows)
	for i, e := range slices.Backward(c.Executions) {
		for !s.isUntimed && free > 0 && c.IsTooLate(s.allows[free-1], e) {
			free--
		}
		if free > 0 {
			free--
			s.taken[i] = s.allows[free]
		}
	}
	return s
}

// IsTooLate reports whether a decision follows an execution by more than the clocks may differ.
func (c *Call) IsTooLate(decision, execution *model.Record) bool {
	return decision.Time-execution.Time > int64(c.Evidence.Settings.Skew)
}

// IsInTime reports whether a decision may precede the call's last execution. It is true if the call never ran.
func (c *Call) IsInTime(decision *model.Record) bool {
	if !c.Ran() {
		return true
	}
	last := c.Executions[len(c.Executions)-1]
	return !c.IsTooLate(decision, last) || !decision.IsTimed() || !last.IsTimed()
}

// checkCover says whether a source's allows were enough, and in time.
func (c *Call) checkCover(s assignment) Order {
	order := Order{Untimed: s.isUntimed, Uncovered: Count(s.taken, func(allow *model.Record) bool { return allow == nil })}
	first, last := c.Executions[0], c.Executions[len(c.Executions)-1]
	switch {
	case order.Uncovered == 0:
	case !s.isUntimed && c.IsTooLate(s.allows[0], first):
		order.Problem, order.Execution, order.Decision = RanEarly, first, s.allows[0]
	default:
		order.Problem, order.Execution, order.Decision = RanTwice, last, s.allows[0]
	}
	return order
}

// checkDenials looks for an execution that ran under one source's denial. A denial stays in force until that source allows.
func (c *Call) checkDenials(s assignment) (worst Order) {
	denial := firstOf(s.decisions, IsNo)
	if denial == nil {
		return Order{}
	}
	denied := Order{Problem: RanDenied, Execution: c.Executions[0], Decision: denial}
	// later is the first execution that may follow the denial, given the clock skew.
	later := firstOf(c.Executions, func(e *model.Record) bool { return !c.IsTooLate(denial, e) })
	switch {
	case s.isUntimed && slices.ContainsFunc(s.decisions, IsYes):
		return denied.unclear("it was both allowed and denied, and a record has no exact time")
	case s.isUntimed:
		return denied
	case len(s.allows) == 0 && later != nil:
		denied.Execution = later
		return denied
	}
	answers := filter(s.decisions, func(d *model.Record) bool { return IsYes(d) || IsNo(d) })
	for i, e := range c.Executions {
		before := sort.Search(len(answers), func(i int) bool { return answers[i].Time > e.Time })
		if before == 0 {
			continue
		}
		order := checkExecution(e, s.taken[i], answers[:before])
		switch {
		case order.Problem != RanDenied || worst.Problem == RanDenied || s.taken[i] == nil:
		case c.isReportedAllowed(i, answers[:before]):
			order = order.unclear("its receipt precedes the denial, and its arrival follows within the clock skew")
		case isReceipt(e) && e.Event.Troubled && !e.Event.Started && slices.ContainsFunc(c.Receipts, IsNo):
			order = order.unclear("an allowed attempt may have failed only after a later one was denied")
		}
		worst = worse(worst, order)
	}
	return worst
}

// isReportedAllowed reports whether the nth receipt was written while an allow was in force, and its arrival follows
// within the clock skew.
func (c *Call) isReportedAllowed(nth int, answers []*model.Record) bool {
	ended := c.fullest(c.Receipts, func(own []*model.Record) []*model.Record {
		return filter(own, func(r *model.Record) bool { return IsYes(r) && !r.Event.Started && r.IsTimed() })
	})
	if len(ended) != len(c.Executions) || c.IsTooLate(c.Executions[nth], ended[nth]) {
		return false
	}
	governing := lastOf(answers, func(d *model.Record) bool { return d.Time <= ended[nth].Time })
	return governing != nil && IsYes(governing)
}

// OneCheck is the ambiguity of a call whose ID stands for several resources.
const OneCheck = "one check allowed one resource and denied another, and nothing says which of them the call used"

// maxSimultaneous is how many decisions of one instant are compared with each other.
const maxSimultaneous = 64

// checkExecution says whether one execution ran while it was denied. It takes the allow assigned to the execution, and
// one source's answers up to the execution's time. The last of those answers governs.
func checkExecution(e, allow *model.Record, answers []*model.Record) Order {
	governing := answers[len(answers)-1]
	denied := Order{Problem: RanDenied, Execution: e, Decision: governing}
	// Line order breaks a tie within one file, unless the lines came from a log store or from a LooseTool producer.
	isOneCheck := func(d *model.Record) bool {
		return d.Event.Producer.LooseTool && d.Place.File == governing.Place.File && d.Place.Line == governing.Place.Line
	}
	rival := firstOf(answers[max(0, len(answers)-maxSimultaneous):], func(d *model.Record) bool {
		isUnordered := d.Place.File != governing.Place.File || d.IsShipped || d.Event.Producer.LooseTool
		return d.Time == governing.Time && IsYes(d) != IsYes(governing) && isUnordered
	})
	switch {
	case rival != nil && isOneCheck(rival):
		return denied.unclear(OneCheck)
	case rival != nil:
		return denied.unclear("an allow and a denial bear the same time, and nothing says which came first")
	case IsYes(governing):
		return Order{}
	case allow != nil && IsYes(allow) && allow.Time > e.Time:
		return denied.unclear("it ran after a denial, and an allow follows within the clock skew")
	}
	return denied
}
