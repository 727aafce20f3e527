package judge

import (
	"cmp"
	"sync"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/bounded"
	"github.com/govverify/govverify/verify/internal/read/config"
)

// A Ledger holds what the rules found. It does not change once the judge has finished.
type Ledger struct {
	Totals finding.Totals
	// Waived counts the findings that each waiver accepted.
	Waived map[*config.Waiver]int

	lists   func(*rules.Finding) bool
	waivers *waiverIndex

	mu       sync.Mutex
	accounts map[*rules.Rule]*Account
	defects  map[string]*Defect
	// sites has the defect at each place where a check of the whole found one.
	sites map[site]string
	// gravest has the first finding in each place that has a card.
	gravest map[cardPlace]*Entry
}

// An Account is what one rule found.
type Account struct {
	Count int
	// Worst is the gravest severity among its findings, waived or not.
	Worst       finding.Severity
	Unexplained bool
	Coverage    Coverage
	// Gates says what its findings make of each line of the gate.
	Gates [rules.FullRecords + 1]finding.Status

	findings *bounded.Least[*Entry]
}

func newLedger(catalogue rules.Catalogue, waivers *waiverIndex, options Options) *Ledger {
	l := &Ledger{
		Waived:   map[*config.Waiver]int{},
		lists:    options.Lists,
		waivers:  waivers,
		accounts: map[*rules.Rule]*Account{},
		defects:  map[string]*Defect{},
		sites:    map[site]string{},
		gravest:  map[cardPlace]*Entry{},
	}
	for _, rule := range catalogue {
		l.accounts[rule] = &Account{
			findings: bounded.NewLeast(options.MaxFindings, compareEntries),
		}
	}
	return l
}

// Account returns what one rule found.
func (l *Ledger) Account(rule *rules.Rule) *Account { return l.accounts[rule] }

// Entries returns the findings of a rule that are listed, the gravest first.
func (l *Ledger) Entries(rule *rules.Rule) []*Entry {
	entries, _ := l.accounts[rule].findings.Sorted()
	return entries
}

// add enters a finding, given the earlier ones on its call. It is safe for concurrent use.
func (l *Ledger) add(rule *rules.Rule, f *rules.Finding, earlier []Found) *Entry {
	e := &Entry{Rule: rule, Finding: *f}
	e.Finding.Severity = cmp.Or(f.Severity, rule.Severity)
	e.Finding.Timeline = nil
	e.Waiver = l.waivers.find(e)
	if e.Finding.Severity != finding.Warning {
		e.Defect = l.defectOf(rule, f, earlier)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.count(e)
	account := l.accounts[rule]
	account.count(e)
	account.markGates(e)
	if l.lists == nil || l.lists(f) {
		account.findings.Add(e)
	}
	if e.Defect != "" {
		l.addToDefect(e, f.Timeline)
	}
	return e
}

func (l *Ledger) count(e *Entry) {
	switch severity := e.Finding.Severity; {
	case e.Waiver != nil:
		l.Waived[e.Waiver]++
		l.Totals.Waived++
	case severity == finding.Critical:
		l.Totals.Critical++
	case severity == finding.Error:
		l.Totals.Error++
	case severity == finding.Gap:
		l.Totals.Gap++
	default:
		l.Totals.Warning++
	}
}

func (a *Account) count(e *Entry) {
	a.Count++
	a.Unexplained = a.Unexplained || e.Finding.Unexplained
	if e.Finding.Severity.Rank() > a.Worst.Rank() {
		a.Worst = e.Finding.Severity
	}
}

// markGates pays no heed to a waiver, which accepts a risk and does not remove it.
func (a *Account) markGates(e *Entry) {
	f := &e.Finding
	line := cmp.Or(f.Gate, e.Rule.Gate)
	switch {
	case f.Severity == finding.Warning && (!f.Doubt || f.OverDenial):
		return
	case f.Doubt, f.Severity == finding.Gap && line != rules.FullRecords:
		a.doubt(line)
	default:
		a.Gates[line] = finding.Broken
	}
	if f.Undermines || e.Rule.Undermines {
		for line := rules.NoBypass; line <= rules.FullRecords; line++ {
			a.doubt(line)
		}
	}
}

// doubt leaves a line of the gate unproven, unless it is broken.
func (a *Account) doubt(line rules.Gate) { a.Gates[line] = cmp.Or(a.Gates[line], finding.Unproven) }
