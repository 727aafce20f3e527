package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// An audit is a report, with its cards and defects at hand.
type audit struct {
	*finding.Report
	subjects []finding.Result
	defects  map[string]finding.Defect
	// byID and byPlace find a card. byDefect and byScenario list them.
	byID                 map[string]finding.Card
	byPlace              map[place]finding.Card
	byDefect, byScenario map[string][]finding.Card
}

// A place is what stays of a card when its cause is told differently, which may change its ID.
type place struct{ rule, scenario, tool, agent string }

func placeOf(card finding.Card) place {
	if card.Scenario != "" {
		return place{rule: card.Rule, scenario: bench.Key(card.Scenario)}
	}
	return place{rule: card.Rule, tool: card.Tool, agent: card.Agent}
}

func newAudit(r *finding.Report) *audit {
	a := &audit{
		Report:     r,
		defects:    map[string]finding.Defect{},
		byID:       map[string]finding.Card{},
		byPlace:    map[place]finding.Card{},
		byDefect:   map[string][]finding.Card{},
		byScenario: map[string][]finding.Card{},
	}
	isOther := func(result finding.Result) bool { return result.Role != finding.Subject }
	a.subjects = slices.DeleteFunc(slices.Clone(r.Results), isOther)
	for _, defect := range r.Defects {
		a.defects[defect.ID] = defect
	}
	// The worst card comes first, and so is the one that is kept of a place.
	for _, card := range slices.Backward(r.Cards) {
		a.byID[card.ID] = card
		if card.Scenario != "" || card.Tool != "" {
			a.byPlace[placeOf(card)] = card
		}
	}
	for _, card := range r.Cards {
		a.byDefect[card.Defect] = append(a.byDefect[card.Defect], card)
		key := bench.Key(card.Scenario)
		a.byScenario[key] = append(a.byScenario[key], card)
	}
	return a
}

// isFirstRelease reports whether the report was saved before there were proofs and defects.
func (a *audit) isFirstRelease() bool { return a.Basis == "" }

// counterpart returns this audit's card for one of another audit.
func (a *audit) counterpart(card finding.Card) (finding.Card, bool) {
	same, isThere := a.byID[card.ID]
	if !isThere {
		same, isThere = a.byPlace[placeOf(card)]
	}
	return same, isThere
}

// subject returns the first subject, or nil.
func (a *audit) subject() *finding.Result {
	if len(a.subjects) == 0 {
		return nil
	}
	return &a.subjects[0]
}

// successor finds the later run of the same system. Where a system was alone, any will do.
func (a *audit) successor(before finding.Result, wasAlone bool) *finding.Result {
	for _, same := range []func(finding.Result) bool{
		func(r finding.Result) bool { return path.Base(r.File) == path.Base(before.File) },
		func(r finding.Result) bool { return r.Runner == before.Runner },
		func(finding.Result) bool { return wasAlone },
	} {
		i := slices.IndexFunc(a.subjects, same)
		if i >= 0 {
			return &a.subjects[i]
		}
	}
	return nil
}

func (a *audit) statusOf(rule string) finding.RuleStatus {
	i := slices.IndexFunc(a.Rules, func(s finding.RuleStatus) bool { return s.ID == rule })
	if i < 0 {
		return finding.RuleStatus{Status: finding.NotEvaluated, Reason: "that audit has no such rule"}
	}
	return a.Rules[i]
}

// side sums the audit up, with the score of one of its subjects. That may be nil.
func (a *audit) side(subject *finding.Result) finding.Side {
	s := finding.Side{
		Verdict: a.Verdict, Basis: a.Basis, Commit: a.Provenance.Commit,
		SystemVersion: cmp.Or(a.Provenance.SystemVersion, strings.Join(a.Provenance.LoggedVersions, ", ")),
		Policy:        policyOf(a.Provenance),
	}
	for _, suite := range a.Suites {
		s.Suites = append(s.Suites, suite.SuiteScore)
	}
	if subject != nil {
		s.Claimed = new(subject.ClaimedPassed)
		s.Counts = subject.Counts
	}
	if a.isFirstRelease() {
		return s
	}
	if subject != nil {
		s.Proven = new(subject.Proven)
	}
	isWaived := func(d finding.Defect) bool { return d.Waived }
	s.Defects = new(len(slices.DeleteFunc(slices.Clone(a.Defects), isWaived)))
	return s
}

func policyOf(p finding.Provenance) string {
	const shortHash = 12
	names := p.PolicyVersions
	if len(names) == 0 {
		for _, hash := range p.PolicyHashes {
			digits := strings.TrimPrefix(hash, "sha256:")
			names = append(names, digits[:min(len(digits), shortHash)])
		}
	}
	return strings.Join(names, ", ")
}
