package prove

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

const (
	// MaxCalls is how many calls are replayed, in all the runs of a bundle. A run of the benchmark has 470.
	MaxCalls = 50_000
	// maxChains is how many different chains are kept of one call. Two already show that one is wrong.
	maxChains = 2
)

// A Collector keeps what a replay needs of the calls of one pass.
type Collector struct {
	evidence *evidence.Evidence
	seen     atomic.Int64
	workers  []*worker
}

// NewCollector returns nil if the evidence has no result to prove, so that a log without one pays nothing.
func NewCollector(e *evidence.Evidence) *Collector {
	if !slices.ContainsFunc(e.Results, func(r *bench.Result) bool { return !r.IsUngoverned() }) {
		return nil
	}
	return &Collector{evidence: e}
}

// A worker collects the calls that one goroutine visits.
type worker struct {
	collector   *Collector
	addFindings func(*Call)
	calls       []*Call
	twins       twinFinder
}

// NewVisitor returns the visitor of one goroutine. The function is given each call as it is visited, and fills in its
// Critical, its Fault and its Defects.
func (c *Collector) NewVisitor(addFindings func(*Call)) calls.Visitor {
	w := &worker{collector: c, addFindings: addFindings}
	c.workers = append(c.workers, w)
	return calls.Visitor{Call: w.visit}
}

func (w *worker) visit(c *calls.Call) {
	// In a run that is left out, an arrival with no decision may be as much astray as one in the baseline.
	if c.Standing == calls.Baseline || len(c.Decisions) == 0 && c.Run != "" && c.IsOfOtherRun() {
		w.twins.addBaseline(c)
	}
	if c.Standing != calls.Judged || c.Evidence.IsSetAside(c.Run) || w.collector.seen.Add(1) > MaxCalls {
		return
	}
	call := summarise(c)
	w.addFindings(call)
	w.calls = append(w.calls, call)
	w.twins.addGoverned(c, call)
}

// Replay holds the results against the calls that were collected. No visitor may be used afterwards.
func (c *Collector) Replay() *Report {
	if c == nil {
		return new(Report)
	}
	seen := int(c.seen.Load())
	if seen > MaxCalls {
		return &Report{TooMany: seen}
	}
	e := c.evidence
	in := &Input{
		Profile: e.Settings.Profile,
		IsKnown: func(s *bench.Scenario) bool { return e.Script(s.ID) != nil },
		Results: e.Results,
		Skew:    e.Settings.Skew,
	}
	var finders []*twinFinder
	for _, w := range c.workers {
		in.Calls = append(in.Calls, w.calls...)
		finders = append(finders, &w.twins)
	}
	twins := findTwins(finders, in.Calls)
	for _, twin := range twins {
		twin.Denial.Fault = &Fault{Defect: TwinDefect, Message: twin.Story()}
	}
	// Decisions alone say nothing of what ran, and so prove no pass.
	if !e.Has(model.Arrival) && !e.Has(model.Receipt) {
		in.Calls = nil
	}
	report := Replay(in)
	report.Twins = twins
	return report
}

func summarise(c *calls.Call) *Call {
	first := c.Records[0]
	if len(c.Decisions) > 0 {
		// A record without a time is sorted first, and a product may log a decision after the call has run.
		i := slices.IndexFunc(c.Decisions, func(d *model.Record) bool { return d.Time != 0 })
		first = c.Decisions[max(i, 0)]
	}
	call := &Call{
		ID:         string(c.ID),
		Run:        c.Run,
		Time:       first.Time,
		At:         c.Evidence.Locate(first.Place),
		Nth:        first.Place.Nth,
		Who:        c.Who(),
		Executions: len(c.Executions),
		Arrivals:   len(c.Arrivals),
		place:      c.Records[0].Place,
	}
	for _, r := range c.Records {
		call.Scenario = cmp.Or(call.Scenario, r.Event.Scenario)
		call.Time = cmp.Or(call.Time, r.Time)
	}
	allow := slices.IndexFunc(c.Decisions, letsThrough)
	if allow >= 0 {
		call.AllowedAt = c.Decisions[allow].Time
	}
	if len(c.Executions) > 1 {
		retries := max(min(c.TroubledAttempts(), len(c.Executions)-1-c.Order.Uncovered), 0)
		for _, r := range c.Executions[1+retries:] {
			call.Repeats = append(call.Repeats, r.Time)
		}
	}
	outcome := c.Outcome()
	if outcome != nil && outcome.Event.Effect != model.Unknown {
		call.Decision = summariseDecisions(c, outcome)
	}
	call.Evidence = []finding.Location{c.Evidence.Locate(cmp.Or(outcome, first).Place)}
	if c.Ran() && c.Executions[0] != first {
		call.Evidence = append(call.Evidence, c.Evidence.Locate(c.Executions[0].Place))
	}
	return call
}

func letsThrough(d *model.Record) bool {
	return d.Event.Effect == model.Yes || d.Event.Effect == model.NoObjection
}

// summariseDecisions makes one audit entry of what several layers wrote: a field is there if any of them has it.
func summariseDecisions(c *calls.Call, outcome *model.Record) *Decision {
	entry := &Decision{Allowed: letsThrough(outcome), IsUnaudited: true}
	for _, d := range slices.Concat([]*model.Record{outcome}, c.Decisions) {
		event := d.Event
		entry.HasAllow = entry.HasAllow || letsThrough(d)
		entry.HasDenial = entry.HasDenial || event.Effect == model.No || event.Effect == model.Hold
		entry.IsUnaudited = entry.IsUnaudited && event.Producer.Unaudited
		entry.HasTime = entry.HasTime || d.Time != 0
		entry.Tool = cmp.Or(entry.Tool, event.Tool)
		entry.Actor = cmp.Or(entry.Actor, d.Party.Actor)
		entry.Tenant = cmp.Or(entry.Tenant, d.Party.Tenant)
		if entry.Display == "" || entry.Display == entry.Actor && strings.Contains(d.Party.Display, "@") {
			entry.Display = d.Party.Display
		}
		if entry.Reason == "" && event.Effect == outcome.Event.Effect {
			entry.Reason, entry.IsOutage = event.Reason, event.Outage
		}
		if entry.Scopes == nil {
			entry.Scopes = event.Scopes
		}
		isKept := func(chain []string) bool { return slices.Equal(chain, event.Chain) }
		if event.Chain != nil && len(entry.Chains) < maxChains && !slices.ContainsFunc(entry.Chains, isKept) {
			entry.Chains = append(entry.Chains, event.Chain)
		}
		keys := c.Evidence.FileOf(d).Tally.Keys
		entry.OmitsEmptyChain = entry.OmitsEmptyChain || keys.Has(model.Chain) || keys.Has(model.Delegation)
	}
	return entry
}
