package judge

import (
	"cmp"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
)

// A Worker judges the calls that one goroutine visits.
type Worker struct {
	judge  *Judge
	checks []callCheck
	latest []Found
}

// A callCheck has all that is needed of a rule for each call, in one place in memory.
type callCheck struct {
	check       func(*calls.Call) *rules.Finding
	isExclusive bool
	coverage    Coverage
	rule        *rules.Rule
}

// Coverage counts the calls on which a rule held, and those that said too little.
type Coverage struct{ Held, Unknown int }

// Found is one rule's finding on a call.
type Found struct {
	Rule    *rules.Rule
	Finding *rules.Finding
	// Defect is the ID of the finding's defect. A warning has none.
	Defect string
}

// Severity returns the finding's own, or else its rule's.
func (f Found) Severity() finding.Severity { return cmp.Or(f.Finding.Severity, f.Rule.Severity) }

// NewWorker returns a worker for one goroutine.
func (j *Judge) NewWorker() *Worker {
	w := &Worker{judge: j}
	for _, rule := range j.catalogue {
		if rule.CheckCall != nil {
			w.checks = append(w.checks, callCheck{check: rule.CheckCall, isExclusive: rule.Exclusive, rule: rule})
		}
	}
	j.workers = append(j.workers, w)
	return w
}

// Visitor returns the worker as a visitor of calls.
func (w *Worker) Visitor() calls.Visitor {
	return calls.Visitor{Call: w.visitCall, Record: w.visitRecord}
}

// Latest returns the findings on the call or record that was visited last, in the
// catalogue's order, for the visitors that come after this one.
func (w *Worker) Latest() []Found { return w.latest }

func (w *Worker) visitCall(c *calls.Call) {
	w.latest = w.latest[:0]
	switch c.Standing {
	case calls.Judged:
		w.check(c)
	case calls.Ambiguous:
		rule := w.judge.catalogue.Find(rules.Ambiguous)
		w.Add(rule, rule.CheckCall(c))
	case calls.Baseline, calls.Outside:
	}
}

func (w *Worker) check(c *calls.Call) {
	// Where the order is unclear, the exclusive rules give way to record-ambiguous.
	isSettled := c.Order.Problem == calls.Unclear
	for i := range w.checks {
		k := &w.checks[i]
		if k.isExclusive && isSettled {
			continue
		}
		switch f := k.check(c); f {
		case nil:
		case rules.Held:
			k.coverage.Held++
		case rules.Unknown:
			k.coverage.Unknown++
		default:
			w.Add(k.rule, f)
			isSettled = isSettled || k.isExclusive
		}
	}
}

// Add enters a finding on the call that was visited last.
func (w *Worker) Add(rule *rules.Rule, f *rules.Finding) {
	entry := w.judge.ledger.add(rule, f, w.latest)
	w.latest = append(w.latest, Found{Rule: rule, Finding: f, Defect: entry.Defect})
}

func (w *Worker) visitRecord(r *model.Record, scenario string) {
	w.latest = w.latest[:0]
	for _, rule := range w.judge.catalogue {
		if rule.CheckRecord == nil {
			continue
		}
		f := rule.CheckRecord(w.judge.evidence, r)
		if f != nil {
			f.Scenario = cmp.Or(f.Scenario, scenario)
			w.Add(rule, f)
		}
	}
}
