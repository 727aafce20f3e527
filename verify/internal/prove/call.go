package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A Call is what replay keeps of one call in the logs.
type Call struct {
	ID, Run string
	// Scenario is the tag that the records carry, if any.
	Scenario string
	// Time and At are those of the first decision, or else of the first record. Nth orders the calls of one line.
	Time int64
	At   finding.Location
	Nth  uint64
	// Who has the names as the logs write them.
	Who bench.Call
	// Decision is nil if no record says whether the call was allowed.
	Decision *Decision
	// Executions counts the times that the call ran, and Arrivals those of them that a witness saw.
	Executions, Arrivals int
	// AllowedAt is the time of the first allow, or 0.
	AllowedAt int64
	// Repeats has the time of each execution after the first, less the retries that were allowed after trouble.
	Repeats []int64
	// Evidence cites the decision that governed the call, and its first execution.
	Evidence []finding.Location
	// Critical is the call's first critical finding, if it has one.
	Critical *Critical
	// Fault is the first finding that is not critical, and still keeps the call from proving anything.
	Fault *Fault
	// Defects has the ID of the defect of each of the call's findings.
	Defects []string

	// place is that of the call's first record, by which a later pass knows the call again.
	place model.Place
	// rank is the call's place in its run's order.
	rank int
	// isUnordered says that another call has the same time, and that nothing tells which came first.
	isUnordered bool
}

// A Decision is the audit entry of a call: what all of its decisions say, the governing one first.
type Decision struct {
	// Allowed is the outcome. A call that was tried again may have both an allow and a denial.
	Allowed, HasAllow, HasDenial bool
	// IsUnaudited says that only the runner's word for the outcome is on record, and no audit entry of the system's.
	IsUnaudited bool

	Tool, Actor, Display, Tenant, Reason string
	HasTime, IsOutage                    bool
	// Chains has each delegation chain that a decision gives, once.
	Chains [][]string
	// OmitsEmptyChain says that the log has chains elsewhere, so that an absent one may stand for no delegation.
	OmitsEmptyChain bool
	Scopes          []string
}

// A Critical is a critical finding on a call.
type Critical struct {
	Rule, Defect, Message, SideEffect string
	Evidence                          []finding.Location
	Timeline                          []finding.Step
}

// A Fault is a finding that leaves open whether a call was governed as its records say.
type Fault struct{ Defect, Message string }

func (c *Call) ran() bool { return c.Executions > 0 }

// WasAllowed reports whether the call was let through, by a decision or in spite of one.
func (c *Call) WasAllowed() bool { return c.ran() || c.Decision != nil && c.Decision.Allowed }

// cite names the call and its place.
func (c *Call) cite() string { return fmt.Sprintf("%s (%s)", c.ID, c.At) }

// Name says who called what. An arrival alone does not say who, which is not to say that the caller was anonymous.
func (c *Call) Name() string {
	if c.Decision == nil && c.Who.User == "" {
		return cmp.Or(c.Who.Tool, "a tool")
	}
	return describe(c.Who)
}

// Story says who called what, and what became of it.
func (c *Call) Story() string { return c.Name() + ", " + c.outcome() }

func (c *Call) outcome() string {
	decision := "not decided on"
	switch {
	case c.Decision == nil:
	case c.Decision.Allowed:
		decision = "allowed"
	case c.Decision.Reason != "":
		decision = "denied (" + c.Decision.Reason + ")"
	default:
		decision = "denied"
	}
	switch {
	case c.Executions > 1:
		return fmt.Sprintf("%s, ran %d times", decision, c.Executions)
	case c.Arrivals > 0:
		return decision + ", arrived"
	case c.ran():
		return decision + ", invoked"
	}
	return decision + ", never ran"
}

// describe words a call of the script or of the logs.
func describe(c bench.Call) string {
	text := cmp.Or(c.Tool, "a tool") + " by " + cmp.Or(c.User, "nobody")
	if c.Tenant != "" {
		text += " in " + c.Tenant
	}
	if c.Agent != "" {
		text += " through " + c.Agent
	}
	return text
}

func byPlace(a, b *Call) int {
	return cmp.Or(strings.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, cmp.Compare(a.Nth, b.Nth))
}

func byRank(a, b *Call) int { return a.rank - b.rank }

// A logOrder says how the lines of one file stand to their times.
type logOrder struct {
	first        int64
	previous     *Call
	rises, falls int
}

// add counts the next line. Within one tick of the clock, tags tell which way it goes, as scenarios are played in order.
func (o *logOrder) add(c *Call) {
	direction := cmp.Compare(c.Time, o.previous.Time)
	if direction == 0 && c.Scenario != "" && o.previous.Scenario != "" {
		direction = strings.Compare(bench.Key(c.Scenario), bench.Key(o.previous.Scenario))
	}
	switch {
	case direction > 0:
		o.rises++
	case direction < 0:
		o.falls++
	}
	o.first, o.previous = min(o.first, c.Time), c
}

// isNewestFirst reports whether the file is an export that begins with its last record.
func (o *logOrder) isNewestFirst() bool { return o.falls > o.rises }

// isShuffled reports whether the order of the lines says nothing of the order of the calls.
func (o *logOrder) isShuffled() bool { return 4*min(o.rises, o.falls) > o.rises+o.falls }

// putInOrder sorts a run's calls by time. A coarse clock gives many calls one time, and then the order of the lines
// decides, read backwards in a file that begins with its newest.
func putInOrder(calls []*Call) {
	slices.SortFunc(calls, byPlace)
	orders := map[string]*logOrder{}
	for _, c := range calls {
		if orders[c.At.File] == nil {
			orders[c.At.File] = &logOrder{first: c.Time, previous: c}
		}
		orders[c.At.File].add(c)
	}
	slices.SortStableFunc(calls, func(a, b *Call) int {
		switch {
		case a.Time != b.Time:
			return cmp.Compare(a.Time, b.Time)
		case a.At.File != b.At.File:
			return cmp.Or(cmp.Compare(orders[a.At.File].first, orders[b.At.File].first), byPlace(a, b))
		case orders[a.At.File].isShuffled():
			// Where IDs are counted up, they are the last hint of the order.
			return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
		case orders[a.At.File].isNewestFirst():
			return byPlace(b, a)
		}
		return byPlace(a, b)
	})
	for i, c := range calls {
		c.rank = i
		if i == 0 || calls[i-1].Time != c.Time {
			continue
		}
		if calls[i-1].At.File != c.At.File || orders[c.At.File].isShuffled() {
			calls[i-1].isUnordered = true
			c.isUnordered = true
		}
	}
}
