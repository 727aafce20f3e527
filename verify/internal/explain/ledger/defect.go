package ledger

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// MaxNames is how many scenarios, actors, tenants or tools a defect lists.
const MaxNames = 1000

// A Defect is the findings of one cause, with those that follow from it. There
// are no more defects than the catalogue has causes.
type Defect struct {
	ID       string
	Findings int
	// Worst is the gravest finding, and is waived only if all are.
	Worst *Entry
	// Root is the gravest finding that has the defect's own cause.
	Root      *Entry
	Scenarios bounded.Names
	// Replayed has the calls that show the defect only when they are held against a scenario.
	Replayed map[*check.Call]bool

	decks map[*catalogue.Rule]*deck
}

func (l *Ledger) addToDefect(e *Entry, timeline func() []finding.Step) {
	defect := l.Defects[e.Defect]
	if defect == nil {
		defect = &Defect{
			ID: e.Defect, Worst: e, Scenarios: bounded.NewNames(MaxNames),
			Replayed: map[*check.Call]bool{}, decks: map[*catalogue.Rule]*deck{},
		}
		l.Defects[e.Defect] = defect
	}
	defect.Findings++
	defect.Scenarios.Add(e.Finding.Scenario)
	if compareEntries(e, defect.Worst) < 0 {
		defect.Worst = e
	}
	if e.IsRoot() && (defect.Root == nil || compareEntries(e, defect.Root) < 0) {
		defect.Root = e
	}
	for _, c := range e.Finding.Calls {
		if !slices.Contains(c.Defects, defect.ID) {
			defect.Replayed[c] = true
		}
	}
	if defect.decks[e.Rule] == nil {
		defect.decks[e.Rule] = newDeck()
	}
	defect.decks[e.Rule].add(e, timeline)
}

// RootOf returns the finding whose cause is that of an entry: the entry itself, unless it follows from another.
func (l *Ledger) RootOf(e *Entry) *Entry {
	defect := l.Defects[e.Defect]
	if e.IsRoot() || defect == nil || defect.Root == nil {
		return e
	}
	return defect.Root
}

// A site is where one rule was broken, as far as one scope tells places apart.
type site struct {
	rule  string
	scope string
	place string
}

// siteOf returns false if the finding has no place in that scope.
func siteOf(rule, scope string, f *catalogue.Finding) (site, bool) {
	if scope == "scenario" {
		return site{rule, scope, bench.Key(f.Scenario)}, f.Scenario != ""
	}
	return site{rule, scope, f.Subject}, scope == "file" && f.Subject != ""
}

// markSites lets later findings follow from an entry. No worker may be running.
func (l *Ledger) markSites(e *Entry) {
	if e.Defect == "" {
		return
	}
	for _, scope := range []string{"scenario", "file"} {
		at, ok := siteOf(e.Rule.ID, scope, &e.Finding)
		if ok && (l.sites[at] == "" || e.Defect < l.sites[at]) {
			l.sites[at] = e.Defect
		}
	}
}

// defectOf returns the ID of a finding's defect, given the earlier findings on its call.
func (l *Ledger) defectOf(rule *catalogue.Rule, f *catalogue.Finding, earlier []*Entry) string {
	if f.Follows != "" {
		return f.Follows
	}
	for _, cause := range rule.Follows.Rules {
		if at, ok := siteOf(cause, rule.Follows.Same, f); ok && l.sites[at] != "" {
			return l.sites[at]
		}
		i := slices.IndexFunc(earlier, func(e *Entry) bool { return e.Rule.ID == cause })
		if rule.Follows.Same == "call" && i >= 0 && earlier[i].Defect != "" {
			return earlier[i].Defect
		}
	}
	return rule.DefectOf(f)
}
