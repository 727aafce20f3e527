package compare

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/phrase"
)

func defectChange(defect finding.Defect, before, after string) finding.Change {
	change := finding.Change{Kind: defectKind, Defect: defect.ID, Title: defect.Title, Before: before, After: after}
	if len(defect.Rules) > 0 {
		change.Rule = defect.Rules[0]
	}
	return change
}

func (c *comparison) compareDefects() {
	for _, defect := range c.new.Defects {
		c.filePresent(defect)
	}
	for _, defect := range c.old.Defects {
		_, isThere := c.new.defects[defect.ID]
		if !isThere {
			c.fileAbsent(defect)
		}
	}
}

// filePresent gives a defect the weight of its heaviest card.
func (c *comparison) filePresent(defect finding.Defect) {
	change := defectChange(defect, absent, state(defect.Severity, defect.Waived))
	was, isKnown := c.old.defects[defect.ID]
	heaviest := asBefore
	var places []string
	for _, card := range c.new.byDefect[defect.ID] {
		weight := c.weigh(card)
		heaviest = max(heaviest, weight)
		if place := cmp.Or(card.Scenario, card.Tool); weight != asBefore && place != "" {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	if isKnown {
		change.Before = state(was.Severity, was.Waived)
	}
	switch {
	case len(places) > 0 && change.Before == change.After:
		change.Reason = "now also in " + phrase.List(places)
	case len(places) > 0:
		change.Reason = "in " + phrase.List(places)
	case !isKnown && !defect.Waived && heaviest == asBefore:
		change.Reason = "it shows only where the old audit had a fault too"
	}
	change.Spread = heaviest == spread
	c.file(change, heaviest == regressed)
}

// fileAbsent takes a defect for fixed only if every card of its root rule is.
func (c *comparison) fileAbsent(defect finding.Defect) {
	change := defectChange(defect, state(defect.Severity, defect.Waived), absent)
	reason := ""
	for _, card := range c.old.byDefect[defect.ID] {
		if card.Rule != change.Rule {
			continue
		}
		now, isThere := c.new.counterpart(card)
		if isThere && !c.old.hasCardLike(now) {
			change.Reason = "what it showed is now put down to " + now.Defect
			c.file(change, false)
			return
		}
		if !isThere && reason == "" {
			reason = c.lostEvidence(card)
		}
	}
	c.fileGone(change, reason)
}

// hasCardLike reports whether the audit has a card of the same defect in the same place.
func (a *audit) hasCardLike(card finding.Card) bool {
	isSame := func(own finding.Card) bool { return placeOf(own) == placeOf(card) }
	return slices.ContainsFunc(a.byDefect[card.Defect], isSame)
}
