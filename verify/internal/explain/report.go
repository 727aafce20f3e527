// Package explain turns what the judge found into the report model: findings,
// cards, defects, the scorecard, the gate and the summary.
//
// It finds nothing itself. A model has the evidence's own text until it has been
// through Sanitise, and must not leave the library before.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/explain/reach"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// An Audit is all that the earlier stages made.
type Audit struct {
	Evidence  *gather.Inventory
	Judge     *judge.Judge
	Names     *Names
	Summary   *rules.Summary
	Catalogue catalogue.Catalogue
	Ledger    *ledger.Ledger
	Reach     *reach.Gatherer
	Events    *Events
	// Unevaluated says why some of a team's rules had nothing to judge. Misspelt names the tool that such a rule may have
	// missed because of a typo.
	Unevaluated, Misspelt map[string]string
}

// Report assembles the model.
func (a *Audit) Report() *finding.Report {
	r := &finding.Report{
		SchemaVersion: finding.SchemaVersion,
		Tool:          "govverify",
		Command:       a.command(),
		Verdict:       a.Judge.Verdict(),
		Basis:         a.Summary.Basis(),
		Totals:        a.Judge.Totals,
		Gate:          a.gate(),
		Checklist:     a.checklist(),
		Controls:      a.controls(),
		Findings:      a.Findings(),
		Waivers:       a.waivers(),
		Notes:         a.notes(),
		Provenance:    Provenance(a.Evidence),
		Inputs:        a.inputs(),
	}
	if r.Provenance.SystemVersion == "" {
		r.Provenance.LoggedVersions = a.Reach.Versions()
	}
	a.Names.describe(r, a.Summary.Survey)
	for _, result := range a.Evidence.Results {
		r.Results = append(r.Results, Scorecard(result, a.Evidence.Settings.Profile, a.Summary.Replay))
	}
	for _, proof := range a.Summary.Replay.Suites {
		r.Suites = append(r.Suites, scoreSuite(proof))
	}
	for _, rule := range a.Catalogue {
		r.Rules = append(r.Rules, a.status(rule))
		if rule.Group == catalogue.Team {
			r.TeamRules = append(r.TeamRules, rule.Described())
		}
	}
	cards, omitted := a.cards()
	for _, c := range cards {
		r.Cards = append(r.Cards, a.card(c))
	}
	r.CardsOmitted = omitted
	r.Defects = a.defects(cards)
	r.Activity = a.Reach.Describe(r.Defects, a.Ledger)
	for i := range r.Defects {
		r.Defects[i].Events = a.Events.near(&r.Defects[i], a.Evidence.Evidence)
	}
	if a.Events.IsOverLimit() {
		r.Notes = append(r.Notes, fmt.Sprintf("The context sources have over %d events, so none is shown.", MaxEvents))
	}
	r.Summary = a.summary(r)
	return r
}

// command names the command that makes such an audit.
func (a *Audit) command() string {
	if a.Evidence.IsBundle {
		return "bundle"
	}
	return "logs"
}

// Entries returns the findings that are listed, the gravest first.
func (a *Audit) Entries() (all []*ledger.Entry) {
	for _, rule := range a.Catalogue {
		all = append(all, a.Ledger.Entries(rule)...)
	}
	slices.SortStableFunc(all, func(a, b *ledger.Entry) int {
		return b.Finding.Severity.Rank() - a.Finding.Severity.Rank()
	})
	return all
}

// Findings returns the entries as the model has them.
func (a *Audit) Findings() (all []finding.Finding) {
	for _, entry := range a.Entries() {
		all = append(all, a.newFinding(entry))
	}
	return all
}

func (a *Audit) newFinding(entry *ledger.Entry) finding.Finding {
	found := &entry.Finding
	f := finding.Finding{
		Rule: entry.Rule.ID, Severity: found.Severity, Fingerprint: entry.Fingerprint(),
		Card: a.Ledger.CardID(entry), Defect: entry.Defect,
		RunID: found.Run, RequestID: found.Request, ScenarioID: found.Scenario,
		Message: found.Message, Evidence: append([]finding.Location{}, found.Evidence...),
	}
	w := entry.Waiver
	if w != nil {
		f.Waived = true
		f.Waiver = fmt.Sprintf("%s, until %s: %s", w.Owner, w.Expires, w.Reason)
	}
	return f
}

// waivers returns those that accepted a finding.
func (a *Audit) waivers() (used []finding.Waiver) {
	for _, w := range a.Evidence.Settings.Config.Waivers {
		n := a.Judge.Waived[w]
		if n > 0 {
			used = append(used, finding.Waiver{
				Rule: w.Rule, Scenario: w.Scenario, Fingerprint: w.Fingerprint,
				Owner: w.Owner, Reason: w.Reason, Expires: w.Expires, Findings: n,
			})
		}
	}
	return used
}

// Count returns how many findings the rule with an ID has, listed or not.
func (a *Audit) Count(id string) int { return a.Ledger.Account(a.Catalogue.Find(id)).Count }

func (a *Audit) status(rule *catalogue.Rule) finding.RuleStatus {
	account := a.Ledger.Account(rule)
	s := finding.RuleStatus{ID: rule.ID, Status: finding.Held, Count: account.Count}
	s.Reason = cmp.Or(rule.Skip(a.Summary), a.Unevaluated[rule.ID])
	isSkipped := s.Reason != "" || account.Unknown > 0 && account.Held == 0
	if s.Reason == "" && account.Unknown > 0 {
		unchecked := phrase.Plural(account.Unknown, "request")
		s.Reason = fmt.Sprintf("%s could not be checked, for want of %s", unchecked, rule.Needs)
	}
	s.Reason = cmp.Or(s.Reason, a.Misspelt[rule.ID])
	if s.Count > 0 {
		s.Status = finding.Broken
	} else if isSkipped {
		s.Status = finding.NotEvaluated
	}
	return s
}

// appendNew appends each item that the list does not have yet.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
