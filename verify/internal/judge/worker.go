package judge

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A Worker judges the calls that one goroutine visits.
type Worker struct {
	// Checks has the rules that look at calls.
	Checks []CallCheck
	// Broken has the IDs of the rules that the latest call breaks.
	Broken []string

	judge  *Judge
	listen Listener
	call   *calls.Call
	// isCritical and isAtFault say what the findings on the latest call mean for a proof.
	isCritical, isAtFault bool
}

// A CallCheck is a rule with the number of calls on which it held, and of those that said too little.
type CallCheck struct {
	*rules.Rule
	Held, Unknown int
	// These fields copy the rule's, so that the loop over the rules touches little memory.
	check       func(*calls.Call) *rules.Finding
	isExclusive bool
}

// NewWorker returns a worker for one goroutine.
func (j *Judge) NewWorker(listen Listener) *Worker {
	w := &Worker{judge: j, listen: listen}
	for _, rule := range j.rules {
		if rule.CheckCall != nil {
			w.Checks = append(w.Checks, CallCheck{Rule: rule, check: rule.CheckCall, isExclusive: rule.Exclusive})
		}
	}
	return w
}

// Visitor returns the worker as a visitor of calls.
func (w *Worker) Visitor() calls.Visitor {
	return calls.Visitor{Record: w.visitRecord, Call: func(c *calls.Call) {
		w.call, w.Broken, w.isCritical, w.isAtFault = c, w.Broken[:0], false, false
		w.check(c, w.Add)
	}}
}

// Add enters a finding on the latest call.
func (w *Worker) Add(rule *rules.Rule, f *rules.Finding) {
	found := w.judge.count(rule, f)
	w.Broken = append(w.Broken, rule.ID)
	w.isCritical = w.isCritical || f.Severity == finding.Critical
	w.isAtFault = w.isAtFault || found.IsFault()
	w.listen(found, w.call)
}

// IsFault reports whether the finding is an error for running early or twice. Such a call proves no scenario.
func (f Found) IsFault() bool {
	return f.Finding.Severity == finding.Error && (f.Rule.ID == rules.RanEarly || f.Rule.ID == rules.RanTwice)
}

// Mark sets IsCritical and IsAtFault from the latest call's findings, including the waived ones.
func (w *Worker) Mark(c *check.Call) { c.IsCritical, c.IsAtFault = w.isCritical, w.isAtFault }

// Weigh returns the gravest finding that a call would get, and counts nothing. It has no severity if there is none.
func (j *Judge) Weigh(c *calls.Call) Found {
	worst := Found{Finding: new(rules.Finding)}
	j.NewWorker(nil).check(c, func(rule *rules.Rule, f *rules.Finding) {
		f.Severity = cmp.Or(f.Severity, rule.Severity)
		if f.Severity.Rank() > worst.Finding.Severity.Rank() {
			worst = Found{Rule: rule, Finding: f}
		}
	})
	return worst
}

// check applies the rules to a call. The exclusive rules give at most one warning and one graver finding, and none
// if the call's order is unclear. An ambiguous call is checked by record-ambiguous alone.
func (w *Worker) check(c *calls.Call, report func(*rules.Rule, *rules.Finding)) {
	var checks []CallCheck
	switch c.Status {
	case calls.Judged:
		checks = w.Checks
	case calls.Ambiguous:
		i := slices.IndexFunc(w.Checks, func(k CallCheck) bool { return k.ID == rules.Ambiguous })
		checks = w.Checks[i : i+1]
	}
	isSettled, hasWarned := c.Order.Problem == calls.Unclear, false
	for i := range checks {
		k := &checks[i]
		if isSettled && k.isExclusive {
			continue
		}
		switch f := k.check(c); f {
		case nil:
		case rules.Held:
			k.Held++
		case rules.Unknown:
			k.Unknown++
		default:
			isWarning := cmp.Or(f.Severity, k.Severity) == finding.Warning
			if !k.isExclusive || !isWarning || !hasWarned {
				report(k.Rule, f)
			}
			if k.isExclusive {
				isSettled, hasWarned = !isWarning, hasWarned || isWarning
			}
		}
	}
}

func (w *Worker) visitRecord(r *model.Record, scenario string) {
	for _, rule := range w.judge.rules {
		if rule.CheckRecord == nil {
			continue
		}
		if f := rule.CheckRecord(w.judge.evidence, r); f != nil {
			f.Scenario = cmp.Or(f.Scenario, scenario)
			w.listen(w.judge.count(rule, f), nil)
		}
	}
}
