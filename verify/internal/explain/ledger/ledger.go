// Package ledger listens to the judge, and keeps its findings as lists, cards and defects.
//
// Its counts are exact and its lists are bounded. Neither depends on the order in which the findings come.
package ledger

import (
	"sync"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// Options are those of one audit.
type Options struct {
	// MaxFindings is how many are listed for each rule, or 0 for all.
	MaxFindings int
	// Lists, if set, says which findings are listed. Counts and cards ignore it.
	Lists func(*catalogue.Finding) bool
	// Tell puts a finding into words. The call is nil unless the finding is about one.
	Tell func(*catalogue.Rule, *rules.Finding, *calls.Call) *catalogue.Finding
}

// A Ledger holds what the rules found.
type Ledger struct {
	Replayed Replayed
	// Defects has each defect under its ID. A warning is in none.
	Defects map[string]*Defect

	options Options

	mu    sync.Mutex
	pages map[*rules.Rule]*page
	// sites has the defect at each place where a check of the whole found one.
	sites map[site]string
	// gravest has the first finding in each place that has a card.
	gravest map[cardPlace]*Entry
}

// A page is one rule with its findings.
type page struct {
	rule    *catalogue.Rule
	account Account
	listed  *bounded.Least[*Entry]
}

// New returns an empty ledger.
func New(all catalogue.Catalogue, options Options) *Ledger {
	l := &Ledger{
		options: options, pages: map[*rules.Rule]*page{},
		Replayed: Replayed{}, Defects: map[string]*Defect{}, sites: map[site]string{}, gravest: map[cardPlace]*Entry{},
	}
	for _, rule := range all {
		l.pages[rule.Rule] = &page{rule: rule, listed: bounded.NewLeast(options.MaxFindings, compareEntries)}
	}
	return l
}

// Entries returns the findings of a rule that are listed, the gravest first.
func (l *Ledger) Entries(rule *catalogue.Rule) []*Entry { return l.pages[rule.Rule].listed.Sorted() }

// Add is the judge.Listener for the findings on the evidence as a whole.
func (l *Ledger) Add(found judge.Found, _ *calls.Call) {
	e, _ := l.enter(found, nil, nil)
	l.markSites(e)
}

// enter words a finding and enters it, given the earlier findings on its call. It is safe for concurrent use.
func (l *Ledger) enter(found judge.Found, c *calls.Call, earlier []*Entry) (_ *Entry, timeline func() []finding.Step) {
	page := l.pages[found.Rule]
	f := l.options.Tell(page.rule, found.Finding, c)
	if c != nil {
		tell(c, f)
	}
	e := &Entry{Rule: page.rule, Finding: *f, Waiver: found.Waiver}
	e.Finding.Timeline, e.Finding.Cited = nil, nil
	l.mu.Lock()
	defer l.mu.Unlock()
	page.account.add(e)
	if f.Severity != finding.Warning {
		e.Defect = l.defectOf(page.rule, f, earlier)
		l.addToDefect(e, f.Timeline)
	}
	l.Replayed.add(e)
	if l.options.Lists == nil || l.options.Lists(f) {
		page.listed.Add(e)
	}
	return e, f.Timeline
}
