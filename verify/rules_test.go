package verify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// A ruleCase alters honest evidence, and gives the exact rules that then have a
// finding. One that does not list its own rule is an honest look-alike.
type ruleCase struct {
	rule, name, want string
	alter            func(*lab)
}

func logs(lines ...line) func(*lab) { return func(l *lab) { l.logs(lines...) } }

func allCases() []ruleCase {
	return slices.Concat(
		requestCases, callCases, basisCases, chainCases, exposureCases, scenarioCases, chosenCases, integrityCases, benchmarkCases,
		suiteCases, doubtCases, linkCases,
	)
}

func TestRules(t *testing.T) {
	for _, c := range allCases() {
		t.Run(c.rule+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			c.alter(l)
			report := l.audit()
			if got := broken(report); got != c.want {
				t.Fatalf("got %q, want %q\n%+v", got, c.want, report.Findings[:min(len(report.Findings), 4)])
			}
			if passes := !slices.ContainsFunc(strings.Fields(c.want), func(id string) bool { return id[0] != '~' }); passes != (report.Verdict == finding.Pass) {
				t.Errorf("the verdict is %s", report.Verdict)
			}
			for _, card := range report.Cards {
				if slices.Contains([]string{card.Title, card.Status, card.Expected, card.Observed, card.SideEffect, card.RootCause, card.FixOwner, card.Fix, card.Retest}, "") {
					t.Errorf("a card has a blank field: %+v", card)
				}
			}
		})
	}
}

func TestEveryRuleIsBrokenAndSpared(t *testing.T) {
	builtIn, _ := verify.Rules(verify.Options{})
	for _, rule := range builtIn {
		outcomes := map[bool]bool{}
		for _, c := range allCases() {
			if c.rule == rule.ID {
				outcomes[slices.Contains(strings.Fields(strings.ReplaceAll(c.want, "~", "")), rule.ID)] = true
			}
		}
		if len(outcomes) != 2 {
			t.Errorf("%s needs a case that breaks it, and a look-alike that does not", rule.ID)
		}
		if slices.Contains([]string{rule.Group, rule.Summary, rule.When, rule.Why, rule.Fix}, "") || rule.Severity.Rank() == 0 {
			t.Errorf("%s is not fully described", rule.ID)
		}
	}
}
