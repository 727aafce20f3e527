package ledger

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A Worker enters the findings of one goroutine, and remembers those on the call or record that it visited last.
type Worker struct {
	Latest []*Entry

	ledger *Ledger
	// critical and fault are the first finding of each kind on the latest call, or nil.
	critical, fault *Entry
	timeline        func() []finding.Step
}

// NewWorker returns a worker for one goroutine.
func (l *Ledger) NewWorker() *Worker { return &Worker{ledger: l} }

// Visitor returns a visitor that must come before the judge's.
func (w *Worker) Visitor() calls.Visitor {
	forget := func() { w.Latest, w.critical, w.fault = w.Latest[:0], nil, nil }
	return calls.Visitor{Call: func(*calls.Call) { forget() }, Record: func(*model.Record, string) { forget() }}
}

// Add is a judge.Listener.
func (w *Worker) Add(found judge.Found, c *calls.Call) {
	e, timeline := w.ledger.enter(found, c, w.Latest)
	w.Latest = append(w.Latest, e)
	if w.critical == nil && found.Finding.Severity == finding.Critical {
		w.critical, w.timeline = e, timeline
	}
	if w.fault == nil && found.IsFault() {
		w.fault = e
	}
}

// Describe gives a replay's copy of the latest call the words and the defects of its findings.
func (w *Worker) Describe(c *check.Call) {
	c.Defects = append(c.Defects, DefectsOf(w.Latest)...)
	if e := w.fault; e != nil {
		c.Fault = &check.Story{Defect: e.Defect, Message: e.Finding.Message}
	}
	if e := w.critical; e != nil {
		c.Critical = &check.Story{
			Rule: e.Rule.ID, Defect: e.Defect, Message: e.Finding.Message, SideEffect: e.Finding.SideEffect,
			Evidence: e.Finding.Evidence, Timeline: w.timeline(),
		}
	}
}
