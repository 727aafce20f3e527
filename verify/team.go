package verify

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/prove/team"
)

// teamEntries returns a team's own rules as entries of the catalogue.
func teamEntries(all team.Rules) (entries catalogue.Catalogue) {
	for _, r := range all {
		words := r.Described()
		unevaluated := catalogue.Cause{
			Title:      "The rule " + words.ID + " cannot be evaluated",
			Boundary:   catalogue.AuditPipeline,
			Hypothesis: "the logs lack what the rule reads, or have it under another name or type",
			Fix:        "log what the rule reads, or let its when leave such calls out; try it with govverify query --where",
		}
		entries = append(entries, &catalogue.Rule{
			Rule: &rules.Rule{ID: words.ID, Severity: words.Severity},
			Manual: catalogue.Manual{
				Group: catalogue.Team,
				Words: catalogue.Case{Message: "$1", Expected: "$2", Lead: "$3"},
				Cases: map[string]catalogue.Case{"breach": {}, "unevaluated": {}},
				Title: words.Title, Summary: words.Summary, When: words.When, Why: words.Why, Fix: words.Fix,
				Boundary: catalogue.PolicyEngine, Cause: "nothing enforces the rule " + words.ID,
				Causes: map[catalogue.CauseID]catalogue.Cause{"unevaluated": unevaluated},
			},
		})
	}
	return entries
}

// teamVisitor gives the breaches of a team's rules to the judge. A gap is no graver than its rule.
func (s *setup) teamVisitor(check *team.Check, worker *judge.Worker) calls.Visitor {
	entries := s.catalogue[len(s.catalogue)-len(s.team):]
	broken := func() []string { return worker.Broken }
	return check.NewVisitor(broken, func(i int, c *calls.Call, b *team.Breach) {
		f := rules.AboutCall(c, "breach")
		f.Values, f.Evidence = []string{b.Message, b.Expected, b.Lead}, b.Context
		if b.IsGap {
			f.Detail, f.Case = "unevaluated"+f.Detail, "unevaluated"
		}
		if b.IsGap && entries[i].Severity != finding.Warning {
			f.Severity = finding.Gap
		}
		worker.Add(entries[i].Rule, f)
	})
}
