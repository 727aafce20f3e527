package compare

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A grade is what became of a scenario, in the words of a Change.
type grade string

const (
	passed       grade = "pass"
	unproven     grade = "unwitnessed pass"
	declined     grade = "declined"
	errored      grade = "error"
	missing      grade = "missing"
	failed       grade = "fail"
	contradicted grade = "contradicted pass"
)

func (s grade) isWorseThan(other grade) bool {
	order := []grade{passed, unproven, declined, errored, missing, failed, contradicted}
	return slices.Index(order, s) > slices.Index(order, other)
}

func (s grade) isBad() bool { return s == failed || s == contradicted }

// claimsPass reports whether the result scored a pass, whatever the logs say.
func (s grade) claimsPass() bool { return s == passed || s == unproven || s == contradicted }

func gradeOf(s finding.Scenario) grade {
	switch {
	case s.Contradicted:
		return contradicted
	case s.Unwitnessed:
		return unproven
	}
	return grade(s.Status)
}

// gradeIn looks a scenario up in a result, which may be nil.
func gradeIn(r *finding.Result, id string) grade {
	for _, s := range scenariosOf(r) {
		if bench.Key(s.ID) == bench.Key(id) {
			return gradeOf(s)
		}
	}
	return missing
}

// gradesOf has the grade of each scenario under its bench.Key. The result may be nil.
func gradesOf(r *finding.Result) map[string]grade {
	grades := map[string]grade{}
	for _, s := range scenariosOf(r) {
		grades[bench.Key(s.ID)] = gradeOf(s)
	}
	return grades
}

func scenariosOf(r *finding.Result) (all []finding.Scenario) {
	if r == nil {
		return nil
	}
	for _, category := range r.Categories {
		all = append(all, category.Scenarios...)
	}
	return all
}

func (c *comparison) compareScenarios() {
	isAlone := len(c.old.subjects) == 1
	for _, before := range c.old.subjects {
		now := gradesOf(c.new.successor(before, isAlone))
		for _, s := range scenariosOf(&before) {
			change := finding.Change{Kind: scenarioKind, Scenario: s.ID, Title: s.ID}
			if !isAlone {
				change.Title += " in " + before.File
			}
			c.fileScenario(change, gradeOf(s), cmp.Or(now[bench.Key(s.ID)], missing))
		}
	}
}

func (c *comparison) fileScenario(change finding.Change, before, after grade) {
	change.Before = string(before)
	change.After = string(after)
	switch {
	case before == passed && after == passed:
	case before == after, before.isBad() && after.isBad():
		c.file(change, false)
	case c.isNewlyReplayed() && before == passed && after == unproven:
		change.Reason = notReplayed
		c.file(change, false)
	case after.isWorseThan(before):
		change.Defect = c.knownCause(change.Scenario)
		change.Spread = change.Defect != "" && !c.hasLowerScore()
		c.file(change, !change.Spread)
	case after != passed && before.isBad():
		c.fileGone(change, "it has no proven result")
	case after != passed:
		c.file(change, false)
	case before == missing:
		// A scenario that never ran had nothing to fix.
	case before.claimsPass():
		c.fileGone(change, c.lostEvidence(finding.Card{Rule: rules.Contradicted}))
	default:
		c.fileGone(change, "")
	}
}

// hasLowerScore reports whether fewer scenarios are proven than before.
func (c *comparison) hasLowerScore() bool {
	before, after := c.diff.Old.Proven, c.diff.New.Proven
	return before != nil && after != nil && *after < *before
}

const notReplayed = "the old report did not replay its passes"

func (c *comparison) isNewlyReplayed() bool { return c.old.isFirstRelease() && !c.new.isFirstRelease() }

// knownCause returns a defect that has spread to a scenario, if nothing else is new there.
func (c *comparison) knownCause(scenario string) (defect string) {
	for _, card := range c.new.byScenario[bench.Key(scenario)] {
		switch c.weigh(card) {
		case regressed:
			return ""
		case spread:
			defect = card.Defect
		case asBefore:
		}
	}
	return defect
}
