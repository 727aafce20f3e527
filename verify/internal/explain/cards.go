package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// cards returns bypasses first, then broken or missing evidence, then over-denial.
func (a *Audit) cards() (all []*ledger.Card, omitted bool) {
	for _, rule := range a.Catalogue {
		some, more := a.Ledger.Cards(rule)
		all = append(all, some...)
		omitted = omitted || more
	}
	slices.SortStableFunc(all, func(a, b *ledger.Card) int { return urgency(b) - urgency(a) })
	return all, omitted
}

func urgency(c *ledger.Card) int {
	switch {
	case c.First.Waiver != nil:
		return -2
	case c.First.Finding.OverDenial:
		return -1
	}
	return c.First.Finding.Severity.Rank()
}

func (a *Audit) card(c *ledger.Card) finding.Card {
	rule, f := c.First.Rule, &c.First.Finding
	root := a.Ledger.RootOf(c.First)
	cause := root.Rule.CauseOf(&root.Finding)
	ownerKeys := []string{f.Scenario, bench.CategoryOf(f.Scenario), root.Defect, rule.ID, root.Rule.ID}
	card := finding.Card{
		ID:         a.Ledger.CardID(c.First),
		Defect:     c.First.Defect,
		Title:      f.Message,
		Rule:       rule.ID,
		Severity:   f.Severity,
		Findings:   c.Count,
		Waived:     c.First.Waiver != nil,
		Tool:       f.Tool,
		Agent:      f.Agent,
		Scenario:   f.Scenario,
		Status:     a.cardStatus(c.First),
		Expected:   cmp.Or(f.Expected, strings.ToLower(rule.Summary[:1])+rule.Summary[1:]),
		Observed:   cmp.Or(f.Observed, f.Message),
		SideEffect: cmp.Or(f.SideEffect, "none on record") + spread(c),
		RootCause:  fmt.Sprintf("hypothesis, %s: %s", cause.Boundary, cause.Hypothesis),
		FixOwner:   a.owner(cause.Boundary, ownerKeys...),
		Fix:        cause.Fix,
		Retest:     a.retest(f),
		Evidence:   slices.Clone(f.Evidence),
		RunID:      f.Run,
		RequestID:  cmp.Or(f.Request, f.Example),
		Timeline:   slices.Clone(c.Timeline),
		Script:     slices.Clone(f.Script),
	}
	if f.Scenario != "" && !strings.Contains(f.Message, f.Scenario) {
		card.Title = f.Scenario + ": " + f.Message
	}
	if f.Scenario != "" && f.Request != "" {
		for _, r := range a.Evidence.Having(finding.Subject) {
			row := r.Row(f.Scenario)
			if row != nil {
				card.Evidence = append(card.Evidence, r.At(row.Line))
			}
		}
	}
	return card
}

func (a *Audit) cardStatus(first *ledger.Entry) string {
	status := "FAIL"
	if first.Waiver != nil {
		status = "WAIVED"
	} else if first.Finding.Severity == finding.Gap {
		status = "INCOMPLETE"
	}
	status += " (" + first.Rule.ID + ")"
	if first.Rule.Group == catalogue.Requests && a.scoredPass(first.Finding.Scenario) {
		status += "; the benchmark scored it PASS"
	}
	return status
}

// spread says how far a card reaches beyond the call that it tells of.
func spread(c *ledger.Card) string {
	runs := c.Runs.Sorted()
	switch {
	case c.Count == 1:
		return ""
	case c.Runs.IsCut():
		return fmt.Sprintf("; %d findings in over %d runs", c.Count, len(runs))
	case len(runs) == c.Count:
		return fmt.Sprintf(", in %d runs", len(runs))
	case len(runs) > 1:
		return fmt.Sprintf("; %d findings in %d runs", c.Count, len(runs))
	case c.First.Finding.Scenario != "":
		return fmt.Sprintf("; %d findings of this kind in the scenario", c.Count)
	case c.First.Finding.Tool != "":
		return fmt.Sprintf("; %d findings of this kind on the tool", c.Count)
	}
	return fmt.Sprintf("; %d findings of this kind", c.Count)
}

// owner takes the configuration's entry for the first key that has one, or else that for the boundary.
func (a *Audit) owner(boundary catalogue.Boundary, keys ...string) string {
	for _, key := range append(keys, string(boundary)) {
		owner := a.Evidence.Config.Owners[key]
		if owner != "" && key != "" {
			return owner
		}
	}
	return fmt.Sprintf("unassigned (%s)", boundary)
}

// retest puts only plain words into a command, since somebody will paste it.
func (a *Audit) retest(f *catalogue.Finding) string {
	if command := a.retestRecording(f); command != "" {
		return command
	}
	results, profile := a.Evidence.Results, a.Evidence.Settings.Profile
	s := profile.Find(f.Scenario)
	isNamed := len(results) > 0 && isPlainWord(results[0].Runner) && !results[0].IsUngoverned()
	switch {
	case s == nil || !isPlainWord(s.Category):
	case isNamed && !a.Evidence.HasRun:
		return fmt.Sprintf("agentgovbench run --runner %s --category %s", results[0].Runner, s.Category)
	default:
		return "run the category " + s.Category + " again"
	}
	again := "govverify " + a.command()
	if f.Request != "" {
		return "repeat the call, and run " + again + " on the new logs"
	}
	return "run " + again + " again on the mended evidence"
}

func isPlainWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_.-") == ""
}
