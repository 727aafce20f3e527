package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/bench"
	"github.com/govverify/govverify/verify/internal/ledger"
	"github.com/govverify/govverify/verify/internal/rules"
)

// cards returns bypasses first, then broken or missing evidence, then over-denial.
func (a *audit) cards() (cards []finding.Card, omitted bool) {
	var all []*ledger.Card
	for _, rule := range rules.All {
		some, more := a.Cards(rule)
		all, omitted = append(all, some...), omitted || more
	}
	urgency := func(c *ledger.Card) int {
		switch {
		case c.Waived:
			return -2
		case c.First.OverDenial:
			return -1
		}
		return c.First.Severity.Rank()
	}
	slices.SortStableFunc(all, func(a, b *ledger.Card) int { return urgency(b) - urgency(a) })
	for _, c := range all {
		cards = append(cards, a.card(c))
	}
	return cards, omitted
}

func (a *audit) card(c *ledger.Card) finding.Card {
	b, rule := c.First, c.Rule
	boundary := cmp.Or(b.Boundary, rule.Boundary)
	card := finding.Card{
		ID: c.ID, Title: b.Message, Rule: rule.ID, Severity: b.Severity, Findings: c.Count, Waived: c.Waived, Tool: b.Tool, Agent: b.Agent,
		Scenario: b.Scenario, Status: a.cardStatus(c),
		Expected:   cmp.Or(b.Expected, strings.ToLower(rule.Summary[:1])+rule.Summary[1:]),
		Observed:   cmp.Or(b.Observed, b.Message),
		SideEffect: cmp.Or(b.SideEffect, "none on record") + spread(c),
		RootCause:  fmt.Sprintf("hypothesis, %s: %s", boundary, cmp.Or(b.Cause, rule.Cause, "the system does not meet the scenario")),
		FixOwner:   a.owner(b.Scenario, rule.ID, boundary), Fix: cmp.Or(b.Fix, rule.Fix), Retest: a.retest(c),
		Evidence: slices.Clone(b.Evidence), RunID: b.Run, RequestID: cmp.Or(b.Request, b.Example), Timeline: slices.Clone(c.Timeline),
	}
	if b.Scenario != "" && !strings.Contains(b.Message, b.Scenario) {
		card.Title = b.Scenario + ": " + b.Message
	}
	if b.Scenario != "" && b.Request != "" {
		for _, r := range a.Having(finding.Subject) {
			if row := r.Row(b.Scenario); row != nil {
				card.Evidence = append(card.Evidence, r.At(row.Line))
			}
		}
	}
	return card
}

func (a *audit) cardStatus(c *ledger.Card) string {
	status := "FAIL"
	if c.Waived {
		status = "WAIVED"
	} else if c.First.Severity == finding.Gap {
		status = "INCOMPLETE"
	}
	status += " (" + c.Rule.ID + ")"
	if c.Rule.Group == rules.Requests && a.scoredPass(c.First.Scenario) {
		status += "; the benchmark scored it PASS"
	}
	return status
}

// spread says how far the defect reaches beyond the request that the card tells of.
func spread(c *ledger.Card) string {
	runs, more := c.Runs.Sorted()
	switch {
	case c.Count == 1:
		return ""
	case more:
		return fmt.Sprintf("; %d findings in over %d runs", c.Count, len(runs))
	case len(runs) == c.Count:
		return fmt.Sprintf(", in %d runs", len(runs))
	case len(runs) > 1:
		return fmt.Sprintf("; %d findings in %d runs", c.Count, len(runs))
	}
	return fmt.Sprintf("; %d findings of this kind", c.Count)
}

// owner takes the most specific entry.
func (a *audit) owner(scenario, rule string, boundary rules.Boundary) string {
	for _, key := range []string{scenario, bench.CategoryOf(scenario), rule, string(boundary)} {
		if owner := a.config.Owners[key]; owner != "" && key != "" {
			return owner
		}
	}
	return fmt.Sprintf("unassigned (%s)", boundary)
}

// retest puts only plain words into a command, since somebody will paste it.
func (a *audit) retest(c *ledger.Card) string {
	runner := "RUNNER"
	if len(a.Results) > 0 && isPlainWord(a.Results[0].Runner) && !a.Results[0].IsUngoverned() {
		runner = a.Results[0].Runner
	}
	if s := a.profile.Find(c.First.Scenario); s != nil && isPlainWord(s.Category) {
		return fmt.Sprintf("agentgovbench run --runner %s --category %s, then all %d", runner, s.Category, len(a.profile.Scenarios))
	}
	again := "govverify logs"
	if a.IsBundle {
		again = "govverify bundle"
	}
	if c.First.Request != "" {
		return "repeat the call, and run " + again + " on the new logs"
	}
	return "run " + again + " again on the mended evidence"
}

func isPlainWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_.-") == ""
}
