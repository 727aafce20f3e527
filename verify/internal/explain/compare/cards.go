package compare

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// A weight is what a card of the new audit means beside the old one.
type weight int

const (
	asBefore weight = iota
	spread          // A known defect shows in a new place.
	regressed
)

// state is the word for a card or a defect in a Change.
func state(severity finding.Severity, isWaived bool) string {
	if isWaived {
		return "waived"
	}
	return string(severity)
}

func cardChange(card finding.Card, before, after string) finding.Change {
	return finding.Change{
		Kind: cardKind, Defect: card.Defect, Card: card.ID, Rule: card.Rule, Scenario: card.Scenario,
		Title: card.Title, Before: before, After: after,
	}
}

func (c *comparison) compareCards() {
	for _, card := range c.new.Cards {
		change := cardChange(card, absent, state(card.Severity, card.Waived))
		was, isKnown := c.old.counterpart(card)
		status := c.old.statusOf(card.Rule)
		switch {
		case isKnown:
			change.Before = state(was.Severity, was.Waived)
		case c.wasNotReplayed(card):
			change.Reason = notReplayed
		case status.Status == finding.NotEvaluated:
			change.Reason = "it was not evaluated before: " + status.Reason
		}
		weight := c.weigh(card)
		change.Spread = weight == spread
		c.file(change, weight == regressed)
	}
	for _, card := range c.old.Cards {
		_, isThere := c.new.counterpart(card)
		if !isThere {
			c.fileGone(cardChange(card, state(card.Severity, card.Waived), absent), c.lostEvidence(card))
		}
	}
}

// weigh judges a card of the new audit.
func (c *comparison) weigh(card finding.Card) weight {
	was, isKnown := c.old.counterpart(card)
	switch {
	case card.Waived:
		return asBefore
	case isKnown && (was.Waived || card.Severity.Rank() > was.Severity.Rank()):
		return regressed
	case isKnown && !c.hasNewCause(card, was), c.wasNotReplayed(card):
		return asBefore
	}
	// A scenario that had no pass to lose may show what its failure or its crash had hidden.
	before := gradeIn(c.old.subject(), card.Scenario)
	played, _ := c.new.suiteOf(card)
	hadNoPass := card.Scenario != "" && played == nil && c.old.subject() != nil && before != passed && before != unproven
	switch {
	case hadNoPass && !before.claimsPass() && card.Rule == rules.Unwitnessed:
		return asBefore
	case c.isKnownDefect(card) && (hadNoPass || c.isTraced(card.Defect)):
		return spread
	}
	return regressed
}

// hasNewCause reports whether a card has the place of an old one that is still there beside it.
func (c *comparison) hasNewCause(card, was finding.Card) bool {
	if !c.hasDefects() || card.Defect == was.Defect {
		return false
	}
	return !c.old.hasCardLike(card) && c.new.hasCardLike(was)
}

// wasNotReplayed reports whether a card is about a proof that the old audit never asked for.
func (c *comparison) wasNotReplayed(card finding.Card) bool {
	return c.isNewlyReplayed() && card.Rule == rules.Unwitnessed && card.Scenario != ""
}

// isKnownDefect reports whether the old audit had a card's defect, unwaived and at least as grave.
func (c *comparison) isKnownDefect(card finding.Card) bool {
	if c.hasDefects() {
		was, isKnown := c.old.defects[card.Defect]
		return isKnown && !was.Waived && card.Severity.Rank() <= was.Severity.Rank()
	}
	// A report without defects knew this one if it had another of its cards.
	return card.Defect != "" && slices.ContainsFunc(c.new.byDefect[card.Defect], func(other finding.Card) bool {
		was, isKnown := c.old.counterpart(other)
		return isKnown && !was.Waived && card.Severity.Rank() <= was.Severity.Rank()
	})
}

// isTraced reports whether a defect is a fault of the system that the logs show. The ID of any other says
// only that scenarios fail or that evidence is lacking, which in a new place is news.
func (c *comparison) isTraced(id string) bool {
	defect := c.new.defects[id]
	if len(defect.Rules) == 0 || defect.Severity == finding.Gap || defect.Rules[0] == rules.Contradicted {
		return false
	}
	rule := c.catalogue.Find(defect.Rules[0])
	return rule == nil || rule.Group == catalogue.Requests
}

// gapRules are those by which a log says less than it did.
var gapRules = []string{
	"log-missing", "file-unreadable", "record-unreadable", "record-ambiguous", "checksum-file-missing",
	"log-unread", "log-unclosed", "log-chain-broken",
}

// lostEvidence says why the new audit could not have found an old card again, or else returns "".
func (c *comparison) lostEvidence(card finding.Card) string {
	if played, _ := c.old.suiteOf(card); played != nil {
		if c.isRetested(card) {
			return ""
		}
		return "no scenario that showed it is proven now"
	}
	status := c.new.statusOf(card.Rule)
	isWarning := func(f finding.Finding) bool {
		return f.Rule == card.Rule && f.Severity == finding.Warning && f.ScenarioID == card.Scenario
	}
	now := gradeIn(c.new.subject(), card.Scenario)
	rule := c.catalogue.Find(card.Rule)
	isAboutProof := card.Rule == rules.Contradicted || card.Rule == rules.Unwitnessed
	switch {
	case status.Status == finding.NotEvaluated:
		return card.Rule + " is no longer evaluated: " + status.Reason
	case teamRuleIn(c.old.Report, card.Rule) != teamRuleIn(c.new.Report, card.Rule):
		return "the rule " + card.Rule + " has changed"
	case isAboutProof && c.new.isFirstRelease() && !c.old.isFirstRelease():
		return "the new report did not replay its passes"
	case card.Scenario != "" && slices.ContainsFunc(c.new.Findings, isWarning):
		return "it is still there, as a warning"
	case card.Scenario != "" && c.old.subject() != nil && now != passed && !now.isBad():
		return "its scenario is now " + string(now)
	case rule != nil && rule.Group != catalogue.Requests:
		return ""
	}
	return c.lostLogs(card)
}

// teamRuleIn returns what decides the findings of a team's rule, and "" for any other rule.
func teamRuleIn(r *finding.Report, id string) string {
	for _, rule := range r.TeamRules {
		if rule.ID == id {
			return string(rule.Severity) + " " + rule.When
		}
	}
	return ""
}

func (c *comparison) lostLogs(card finding.Card) string {
	for _, rule := range gapRules {
		if rule != card.Rule && c.new.statusOf(rule).Count > c.old.statusOf(rule).Count {
			return "the new evidence has gaps: " + rule
		}
	}
	untried := c.untried(card)
	switch {
	case untried != "":
		return untried
	case card.Rule == "denied-but-executed" && c.old.Basis == finding.Witnessed && c.new.Basis == finding.SelfReported:
		return "some denials now have no witness"
	case c.new.CardsOmitted:
		return "the new report does not keep every card"
	}
	return ""
}

// untried says that the new logs never tried what a card found broken, or else returns "".
func (c *comparison) untried(card finding.Card) string {
	traffic := c.new.Traffic
	if card.Scenario != "" && gradeIn(c.new.subject(), card.Scenario) == passed {
		return ""
	}
	what, tools, count := "call that ran", traffic.ExecutedTools, traffic.Executed
	rule := c.catalogue.Find(card.Rule)
	switch {
	case card.Rule == "denied-but-executed", card.Rule == "fail-open":
		what, tools, count = "denial that held", traffic.BlockedTools, traffic.Blocked
	case rule == nil || rule.Gate != catalogue.NoBypass && card.Severity != finding.Critical:
		what, tools, count = "call", traffic.Tools, traffic.Judged
	}
	switch {
	case count == 0:
		return "the new logs have no " + what
	case card.Tool == "" || slices.Contains(tools, card.Tool):
		return ""
	case len(tools) == 0 || len(tools) == explain.MaxTools:
		return "the new report does not say whether " + card.Tool + " has a " + what
	}
	return "the new logs have no " + what + " for " + card.Tool
}
