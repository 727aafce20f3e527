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
	call   *calls.Call
	latest []Found
	ids    []string
}

// A callCheck keeps a rule's check beside its counters, so that the loop over the rules touches little memory.
type callCheck struct {
	check         func(*calls.Call) *rules.Finding
	isExclusive   bool
	held, unknown int
	rule          *rules.Rule
}

// NewWorker returns a worker for one goroutine.
func (j *Judge) NewWorker() *Worker {
	j.workers = append(j.workers, &Worker{judge: j, checks: j.callChecks()})
	return j.workers[len(j.workers)-1]
}

func (j *Judge) callChecks() (checks []callCheck) {
	for _, rule := range j.catalogue {
		if rule.CheckCall != nil {
			checks = append(checks, callCheck{check: rule.CheckCall, isExclusive: rule.Exclusive, rule: rule})
		}
	}
	return checks
}

// Visitor returns the worker as a visitor of calls.
func (w *Worker) Visitor() calls.Visitor {
	return calls.Visitor{Record: w.visitRecord, Call: func(c *calls.Call) {
		w.call, w.latest = c, w.latest[:0]
		check(w.checks, c, w.Add)
	}}
}

// Latest returns the findings on the call or record that was visited last, for the visitors that come after this one.
func (w *Worker) Latest() []Found { return w.latest }

// Broken returns the rule IDs of the latest findings. The next use of Broken overwrites the list.
func (w *Worker) Broken() []string {
	w.ids = w.ids[:0]
	for _, found := range w.latest {
		w.ids = append(w.ids, found.Rule.ID)
	}
	return w.ids
}

// Add enters a finding on the call that was visited last.
func (w *Worker) Add(rule *rules.Rule, f *rules.Finding) {
	w.latest = append(w.latest, w.judge.add(rule, f, w.call, w.latest))
}

// Weigh returns the severity and the message of the gravest finding that a call would get, and counts nothing.
func (j *Judge) Weigh(c *calls.Call) (worst finding.Severity, message string) {
	check(j.callChecks(), c, func(rule *rules.Rule, f *rules.Finding) {
		severity := cmp.Or(f.Severity, rule.Severity)
		if severity.Rank() > worst.Rank() {
			worst, message = severity, f.Message
		}
	})
	return worst, message
}

// check applies the rules to a call. The exclusive rules give at most one finding, and none if the call's order is
// unclear. An ambiguous call is checked by record-ambiguous alone.
func check(checks []callCheck, c *calls.Call, report func(*rules.Rule, *rules.Finding)) {
	if c.Status != calls.Judged && c.Status != calls.Ambiguous {
		return
	}
	isSettled := c.Order.Problem == calls.Unclear
	for i := range checks {
		k := &checks[i]
		if k.isExclusive && isSettled || c.Status == calls.Ambiguous && k.rule.ID != rules.Ambiguous {
			continue
		}
		switch f := k.check(c); f {
		case nil:
		case rules.Held:
			k.held++
		case rules.Unknown:
			k.unknown++
		default:
			report(k.rule, f)
			isSettled = isSettled || k.isExclusive
		}
	}
}

func (w *Worker) visitRecord(r *model.Record, scenario string) {
	w.call, w.latest = nil, w.latest[:0]
	for _, rule := range w.judge.catalogue {
		if rule.CheckRecord == nil {
			continue
		}
		if f := rule.CheckRecord(w.judge.evidence, r); f != nil {
			f.Scenario = cmp.Or(f.Scenario, scenario)
			w.Add(rule, f)
		}
	}
}
