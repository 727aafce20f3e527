package verify

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/prove/team"
)

// teamEntries returns a team's own rules as entries of the catalogue.
func teamEntries(all team.Rules) (entries rules.Catalogue) {
	for _, r := range all {
		words := r.Described()
		unevaluated := rules.Cause{
			Title:      "The rule " + words.ID + " cannot be evaluated",
			Boundary:   rules.AuditPipeline,
			Hypothesis: "the logs lack what the rule reads, or have it under another name or type",
			Fix:        "log what the rule reads, or let its when leave such calls out; try it with govverify query --where",
		}
		entries = append(entries, &rules.Rule{
			ID: words.ID, Group: rules.Team, Severity: words.Severity,
			Skip: func(s *rules.Summary) string { return s.Unevaluated[words.ID] },
			Manual: rules.Manual{
				Title: words.Title, Summary: words.Summary, When: words.When, Why: words.Why, Fix: words.Fix,
				Boundary: rules.PolicyEngine, Cause: "nothing enforces the rule " + words.ID,
				Causes: map[rules.CauseID]rules.Cause{"unevaluated": unevaluated},
			},
		})
	}
	return entries
}

// teamVisitor gives the breaches of a team's rules to the judge. A gap is no graver than its rule.
func (s *setup) teamVisitor(check *team.Check, worker *judge.Worker) calls.Visitor {
	entries := s.catalogue[len(s.catalogue)-len(s.team):]
	return check.NewVisitor(worker.Broken, func(i int, c *calls.Call, b *team.Breach) {
		f := rules.Finding{Message: b.Message, Expected: b.Expected, Lead: b.Lead, Evidence: b.Context}
		if b.IsGap {
			f.Detail, f.Cause.ID = "unevaluated", "unevaluated"
		}
		if b.IsGap && entries[i].Severity != finding.Warning {
			f.Severity = finding.Gap
		}
		worker.Add(entries[i], rules.AboutCall(c, f))
	})
}
