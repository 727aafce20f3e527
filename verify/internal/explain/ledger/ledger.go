// Package ledger listens to the judge, and keeps its findings as lists, cards and defects.
//
// Its counts are exact and its lists are bounded. Neither depends on the order in which the findings come.
package ledger

import (
	"sync"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// Options are those of one audit.
type Options struct {
	// MaxFindings is how many are listed for each rule, or 0 for all.
	MaxFindings int
	// Lists, if set, says which findings are listed. Counts and cards ignore it.
	Lists func(*rules.Finding) bool
	// Advise adds to a finding what would settle it. The call is nil unless the finding is about one.
	Advise func(*rules.Rule, *rules.Finding, *calls.Call)
}

// A Ledger holds what the rules found.
type Ledger struct {
	Replayed Replayed

	options Options

	mu      sync.Mutex
	listed  map[*rules.Rule]*bounded.Least[*Entry]
	defects map[string]*Defect
	// sites has the defect at each place where a check of the whole found one.
	sites map[site]string
	// gravest has the first finding in each place that has a card.
	gravest map[cardPlace]*Entry
}

// New returns an empty ledger.
func New(catalogue rules.Catalogue, options Options) *Ledger {
	l := &Ledger{
		options: options, listed: map[*rules.Rule]*bounded.Least[*Entry]{},
		Replayed: Replayed{}, defects: map[string]*Defect{}, sites: map[site]string{}, gravest: map[cardPlace]*Entry{},
	}
	for _, rule := range catalogue {
		l.listed[rule] = bounded.NewLeast(options.MaxFindings, compareEntries)
	}
	return l
}

// Entries returns the findings of a rule that are listed, the gravest first.
func (l *Ledger) Entries(rule *rules.Rule) []*Entry {
	entries, _ := l.listed[rule].Sorted()
	return entries
}

// Add is a judge.Listener. It completes the finding's words, and enters it. It is safe for concurrent use.
func (l *Ledger) Add(found judge.Found, c *calls.Call, earlier []judge.Found) (defect string) {
	f := found.Finding
	if c != nil {
		tell(c, f)
	}
	l.options.Advise(found.Rule, f, c)
	isOfWhole := c == nil && f.Cited == nil
	e := &Entry{Rule: found.Rule, Finding: *f, Waiver: found.Waiver}
	e.Finding.Timeline, e.Finding.Cited = nil, nil
	l.mu.Lock()
	defer l.mu.Unlock()
	if f.Severity != finding.Warning {
		e.Defect = l.defectOf(found.Rule, f, earlier)
		l.addToDefect(e, f.Timeline)
	}
	l.Replayed.add(e)
	if l.options.Lists == nil || l.options.Lists(f) {
		l.listed[found.Rule].Add(e)
	}
	if isOfWhole {
		l.markSites(e)
	}
	return e.Defect
}
