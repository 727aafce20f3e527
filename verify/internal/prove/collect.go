// Package prove holds the calls of the logs against the scenarios.
//
// It collects the calls, lets package align search for a pairing, and has package check verify it.
package prove

import (
	"slices"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/align"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// MaxCalls is how many calls are replayed, in all the runs of a bundle. A run of the benchmark has 470.
const MaxCalls = 50_000

// A Collector keeps what a replay needs of the calls of one pass.
type Collector struct {
	evidence *evidence.Evidence
	seen     atomic.Int64
	workers  []*worker
}

// NewCollector returns nil if the evidence has nothing to prove, so that a log without one pays nothing.
func NewCollector(e *evidence.Evidence) *Collector {
	if !e.IsReplayed() {
		return nil
	}
	return &Collector{evidence: e}
}

// A worker collects the calls that one goroutine visits.
type worker struct {
	collector   *Collector
	addFindings func(*check.Call)
	calls       []*check.Call
	strays      strayFinder
}

// NewVisitor returns the visitor of one goroutine. The function is given each call as it is visited, and adds what
// the judge has found on it.
func (c *Collector) NewVisitor(addFindings func(*check.Call)) calls.Visitor {
	w := &worker{collector: c, addFindings: addFindings}
	c.workers = append(c.workers, w)
	return calls.Visitor{Call: w.visit}
}

func (w *worker) visit(c *calls.Call) {
	// In a run that is left out, an arrival with no decision may be as much astray as one in the baseline.
	if c.Status == calls.Baseline || len(c.Decisions) == 0 && c.Run != "" && c.IsOfOtherRun() {
		w.strays.addBaseline(c)
	}
	if c.Status != calls.Judged || c.Evidence.IsSetAside(c.Run) || w.collector.seen.Add(1) > MaxCalls {
		return
	}
	call := check.Summarise(c)
	w.addFindings(call)
	w.calls = append(w.calls, call)
	w.strays.addGoverned(c, call)
}

// Replay holds the results and the suites against the calls that were collected. No visitor may be used afterwards.
func (c *Collector) Replay() *check.Report {
	report := &check.Report{MaxCalls: MaxCalls}
	if c == nil {
		return report
	}
	if seen := int(c.seen.Load()); seen > MaxCalls {
		report.TooMany = seen
		return report
	}
	var all []*check.Call
	var finders []*strayFinder
	for _, w := range c.workers {
		all = append(all, w.calls...)
		finders = append(finders, &w.strays)
	}
	report.Strays = findStrays(finders, all)
	for _, stray := range report.Strays {
		stray.Denial.IsAtFault = true
	}

	e := c.evidence
	in := newInput(e, all)
	for _, suite := range e.Suites {
		report.Suite(in, suite, all, align.Suite(suite, all))
	}
	if len(in.Results) > 0 {
		others := slices.DeleteFunc(all, func(call *check.Call) bool { return e.IsSuiteRun(call.Run) })
		// Decisions alone say nothing of what ran, and so prove no pass.
		if !e.Has(model.Arrival) && !e.Has(model.Receipt) {
			others = nil
		}
		report.Results(in, others, align.Benchmark(in, others))
	}
	return report
}

func newInput(e *evidence.Evidence, all []*check.Call) *check.Input {
	hasArrived := func(c *check.Call) bool { return c.Arrivals > 0 && c.Decision != nil }
	return &check.Input{
		Profile:       e.Settings.Profile,
		IsKnown:       func(s *bench.Scenario) bool { return e.Script(s.ID) != nil },
		Results:       slices.DeleteFunc(slices.Clone(e.Results), (*bench.Result).IsUngoverned),
		Skew:          e.Settings.Skew,
		Declared:      e.Settings.Config.Declarations,
		IsWitnessIdle: (e.HasWitness() || len(e.Suites) > 0) && !slices.ContainsFunc(all, hasArrived),
	}
}
