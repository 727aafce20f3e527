package ledger

import (
	"cmp"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge"
)

// An Account is what one rule found.
type Account struct {
	Count int
	// Held and Unknown count the calls on which the rule held, and those that said too little.
	Held, Unknown int
	// Worst is the gravest severity among its findings, waived or not.
	Worst       finding.Severity
	Unexplained bool
	// Gates holds the status that the rule's findings give each of catalogue.Gates.
	Gates [len(catalogue.Gates)]finding.Status
}

// Account returns what one rule found.
func (l *Ledger) Account(rule *catalogue.Rule) *Account { return &l.pages[rule.Rule].account }

// AddCoverage adds what one of the judge's workers has counted.
func (l *Ledger) AddCoverage(w *judge.Worker) {
	for _, k := range w.Checks {
		l.pages[k.Rule].account.Held += k.Held
		l.pages[k.Rule].account.Unknown += k.Unknown
	}
}

// add counts a finding even if it is waived, since a waiver accepts a risk and does not remove it.
func (a *Account) add(e *Entry) {
	f := &e.Finding
	a.Count++
	a.Unexplained = a.Unexplained || f.Unexplained
	if f.Severity.Rank() > a.Worst.Rank() {
		a.Worst = f.Severity
	}
	if f.Severity == finding.Warning && (!f.Doubt || f.OverDenial) {
		return
	}
	own := cmp.Or(f.Gate, e.Rule.Gate)
	for i, gate := range catalogue.Gates {
		switch {
		case gate == own && !f.Doubt && (f.Severity != finding.Gap || own == catalogue.FullRecords):
			a.Gates[i] = finding.Broken
		case gate == own || f.Undermines || e.Rule.Undermines:
			a.Gates[i] = cmp.Or(a.Gates[i], finding.Unproven)
		}
	}
}
