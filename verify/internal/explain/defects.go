package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// defects returns the defects in the order of their most urgent cards.
func (a *Audit) defects(cards []*ledger.Card) (defects []finding.Defect) {
	var order []string
	cardsOf := map[string][]*ledger.Card{}
	for _, c := range cards {
		id := c.First.Defect
		order = appendNew(order, id)
		cardsOf[id] = append(cardsOf[id], c)
	}
	for _, id := range order {
		defects = append(defects, a.defect(a.Ledger.Defects[id], cardsOf[id]))
	}
	return defects
}

func (a *Audit) defect(d *ledger.Defect, cards []*ledger.Card) finding.Defect {
	var roots, consequences []*ledger.Card
	for _, c := range cards {
		if c.First.IsRoot() {
			roots = append(roots, c)
		} else {
			consequences = append(consequences, c)
		}
	}
	cards = slices.Concat(exampleFirst(roots, consequences), consequences)
	example := cards[0].First
	cause := example.Rule.CauseOf(&example.Finding)
	scenarios := d.Scenarios.Sorted()
	defect := finding.Defect{
		ID:        d.ID,
		Title:     cmp.Or(cause.Title, titleOf(example, len(roots))),
		Severity:  d.Worst.Finding.Severity,
		Waived:    d.Worst.Waiver != nil,
		Boundary:  string(cause.Boundary),
		Owner:     a.ownerOfDefect(example, scenarios),
		Scenarios: scenarios,
		Findings:  d.Findings,
	}
	for _, c := range cards {
		defect.Cards = append(defect.Cards, a.Ledger.CardID(c.First))
		defect.Rules = appendNew(defect.Rules, c.First.Rule.ID)
	}
	if d.Scenarios.IsCut() {
		defect.Truncated = append(defect.Truncated, "scenarios")
	}
	return defect
}

// exampleFirst moves up a card whose scenario failed, if it is as urgent as the first. There the harm is plain, and
// the benchmark itself will show the fix.
func exampleFirst(roots, consequences []*ledger.Card) []*ledger.Card {
	failed := map[string]bool{}
	for _, c := range consequences {
		if c.First.Rule.ID == rules.Failed {
			failed[bench.Key(c.First.Finding.Scenario)] = true
		}
	}
	i := slices.IndexFunc(roots, func(c *ledger.Card) bool {
		return failed[bench.Key(c.First.Finding.Scenario)] && urgency(c) == urgency(roots[0])
	})
	if i < 0 {
		return roots
	}
	return slices.Concat(roots[i:i+1], roots[:i], roots[i+1:])
}

// ownerOfDefect asks for a scenario's or a category's owner first only if the defect stays within it.
func (a *Audit) ownerOfDefect(example *ledger.Entry, scenarios []string) string {
	scenario := example.Finding.Scenario
	category := bench.CategoryOf(scenario)
	boundary := example.Rule.CauseOf(&example.Finding).Boundary
	keys := []string{example.Defect, example.Rule.ID, string(boundary), scenario, category}
	if !slices.ContainsFunc(scenarios, func(s string) bool { return bench.CategoryOf(s) != category }) {
		keys = slices.Insert(keys, 0, category)
	}
	if len(scenarios) == 1 {
		keys = slices.Insert(keys, 0, scenario)
	}
	return a.owner(boundary, keys...)
}

// titleOf heads a defect whose cause has no title, given how many cards have that cause.
func titleOf(example *ledger.Entry, cards int) string {
	if cards < 2 {
		return example.Finding.Message
	}
	return cmp.Or(example.Rule.SpreadTitle, fmt.Sprintf("%s, and %d more like it", example.Finding.Message, cards-1))
}
