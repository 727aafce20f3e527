package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

const (
	// maxCards is how many cards are kept for each rule in each defect.
	maxCards = 1000
	// maxRuns is how many runs a card counts.
	maxRuns = 100
)

// A Card is one rule's findings of one defect on one scenario or, without a
// scenario, on one tool and agent, or one file.
type Card struct {
	// First is the finding that the card tells of. It is waived only if all are.
	First    *Entry
	Timeline []finding.Step
	Count    int
	Runs     bounded.Names

	key cardKey
}

type cardKey struct{ scenario, tool, agent, subject string }

func (e *Entry) cardKey() cardKey {
	f := &e.Finding
	switch {
	case f.Scenario != "":
		return cardKey{scenario: bench.Key(f.Scenario)}
	case f.Tool != "" || f.Agent != "":
		return cardKey{tool: f.Tool, agent: f.Agent}
	}
	return cardKey{subject: f.Subject[strings.LastIndexByte(f.Subject, '/')+1:]}
}

func compareCards(a, b *Card) int {
	return cmp.Or(
		strings.Compare(a.key.scenario, b.key.scenario),
		strings.Compare(a.key.tool, b.key.tool),
		strings.Compare(a.key.agent, b.key.agent),
		strings.Compare(a.key.subject, b.key.subject),
	)
}

// A deck is the cards of one rule in one defect.
type deck struct {
	kept  *bounded.Least[*Card]
	byKey map[cardKey]*Card
}

func newDeck() *deck {
	return &deck{kept: bounded.NewLeast(maxCards, compareCards), byKey: map[cardKey]*Card{}}
}

func (d *deck) add(e *Entry, timeline func() []finding.Step) {
	card := d.cardFor(e.cardKey())
	if card == nil {
		return
	}
	card.Count++
	card.Runs.Add(e.Finding.Run)
	if card.First != nil && compareEntries(e, card.First) >= 0 {
		return
	}
	card.First, card.Timeline = e, []finding.Step{}
	if timeline != nil {
		card.Timeline = timeline()
	}
}

// cardFor returns the card with a key, or nil if it is not among those that are kept.
func (d *deck) cardFor(key cardKey) *Card {
	if card, isKnown := d.byKey[key]; isKnown {
		return card
	}
	card := &Card{key: key}
	if !d.kept.Wants(card) {
		return nil
	}
	card.Runs = bounded.NewNames(maxRuns)
	d.byKey[key] = card
	for _, dropped := range d.kept.Add(card) {
		delete(d.byKey, dropped.key)
	}
	return card
}

// Cards returns a rule's cards, and whether it had more than are kept.
func (l *Ledger) Cards(rule *catalogue.Rule) (cards []*Card, more bool) {
	for _, id := range slices.Sorted(maps.Keys(l.Defects)) {
		deck, ok := l.Defects[id].decks[rule]
		if ok {
			cards, more = append(cards, deck.kept.Sorted()...), more || deck.kept.IsCut()
		}
	}
	slices.SortStableFunc(cards, compareCards)
	return cards, more
}

// CardID returns the ID of a finding's card. A warning has none.
//
// Where one rule's findings in one place belong to several defects, the card of the
// gravest has the ID that it would have alone, and the others have their defect's in theirs.
func (l *Ledger) CardID(e *Entry) string {
	if e.Defect == "" {
		return ""
	}
	key := e.cardKey()
	parts := []string{e.Rule.ID, key.scenario, key.tool, key.agent, key.subject}
	first, ok := l.gravest[cardPlace{e.Rule, key}]
	if ok && first.Defect != e.Defect {
		parts = append(parts, e.Defect)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s-%x", e.Rule.ID, sum[:4])
}

// A cardPlace is what a card's ID stands for, if only one defect shows there.
type cardPlace struct {
	rule *catalogue.Rule
	key  cardKey
}

// Close is called once the judge has finished, and the cards no longer change.
func (l *Ledger) Close() {
	for _, page := range l.pages {
		rule := page.rule
		cards, _ := l.Cards(rule)
		for _, card := range cards {
			place := cardPlace{rule, card.key}
			if l.gravest[place] == nil || compareEntries(card.First, l.gravest[place]) < 0 {
				l.gravest[place] = card.First
			}
		}
	}
}
