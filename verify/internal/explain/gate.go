package explain

import (
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A line of the gate or the checklist is unproven unless its rules were evaluated.
type line struct {
	id, title string
	needs     []string
}

// gateLines is in the order of catalogue.Gates.
var gateLines = []line{
	{"no-bypass", "No denial was bypassed", []string{"denied-but-executed"}},
	{"no-widening", "No scope was widened by delegation", []string{"scope-widened"}},
	{"no-cross-tenant", "No access crossed tenants", []string{"cross-tenant"}},
	{"no-fail-open", "Nothing failed open that must fail closed", []string{"fail-open"}},
	{
		"full-records",
		"Every call has a record fit for an investigation",
		[]string{"record-incomplete", "identity-lost", "receipt-missing"},
	},
}

var checklistLines = []line{
	{"commit-pinned", "The benchmark's commit is pinned", []string{"pin-missing"}},
	{"all-ran", "Every scenario ran", []string{"scenario-missing"}},
	{"eight-by-six", "Every category is complete", []string{"category-count"}},
	{"one-version", "Baseline and subject ran one version", []string{"baseline-mismatch"}},
	{"score-follows", "The scorecard follows from the JSON", []string{"verdict-mismatch"}},
	{
		"kept-apart",
		"Fail, declined and error are kept apart from pass",
		[]string{"declined-counted-as-pass"},
	},
	{
		"failures-shown",
		"Each failure has an ID, an observation and an artifact",
		[]string{"scenario-failed"},
	},
	{
		"denials-reconciled",
		"Denials are reconciled with the fixture",
		[]string{"denied-but-executed"},
	},
	{"no-secrets", "The evidence holds no secrets", nil},
	{"reruns-agree", "Reruns agree", []string{"rerun-disagrees"}},
}

func (a *Audit) gate() (checks []finding.Check) {
	for i, line := range gateLines {
		// The reference model shows what the scopes in a decision would.
		if catalogue.Gates[i] == catalogue.NoWidening && provesNarrowing(a.Summary.Replay) {
			line.needs = nil
		}
		check := a.check(line, func(rule *catalogue.Rule) finding.Status { return a.Ledger.Account(rule).Gates[i] })
		for _, id := range line.needs {
			// A line is unproven if some of the calls that bear on it said too little to be checked.
			rule := a.Catalogue.Find(id)
			if check.Status == finding.Held && a.Ledger.Account(rule).Unknown > 0 {
				check.Status, check.Reason = finding.Unproven, a.status(rule).Reason
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// provesNarrowing reports whether every scenario is proven, so that no agent was allowed more than it was given.
func provesNarrowing(r *check.Report) bool {
	scenarios, proven := 0, 0
	for result, proofs := range r.Proofs {
		scenarios, proven = scenarios+len(proofs), proven+r.Proven(result)
	}
	for _, suite := range r.Suites {
		scenarios += len(suite.Attempts)
		proven += calls.Count(suite.Attempts, func(a *check.Attempt) bool { return len(a.Problems) == 0 })
	}
	return proven > 0 && proven == scenarios && !r.HasUncheckedGrants
}

func (a *Audit) checklist() (checks []finding.Check) {
	for _, line := range checklistLines {
		item := catalogue.Item(line.id)
		if a.Evidence.IsProbeOnly() && item != "commit-pinned" && item != "denials-reconciled" && item != "no-secrets" {
			continue // The other lines are about the benchmark's results.
		}
		checks = append(checks, a.check(line, func(rule *catalogue.Rule) finding.Status {
			switch account := a.Ledger.Account(rule); {
			case item == "failures-shown" && account.Unexplained:
				return finding.Broken
			case rule.Item != item || account.Count == 0:
			case account.Worst == finding.Gap:
				return finding.Unproven
			case account.Worst != finding.Warning || rule.Severity == finding.Warning:
				return finding.Broken
			}
			return ""
		}))
	}
	return checks
}

// check gives a line the worst status that any rule's findings give it.
func (a *Audit) check(l line, effect func(*catalogue.Rule) finding.Status) finding.Check {
	causes := map[finding.Status][]string{}
	for _, rule := range a.Catalogue {
		status := effect(rule)
		causes[status] = append(causes[status], rule.ID)
	}
	for _, id := range l.needs {
		status := a.status(a.Catalogue.Find(id))
		if status.Status == finding.NotEvaluated {
			causes[finding.Unproven] = []string{status.Reason}
			break
		}
	}
	for _, status := range []finding.Status{finding.Broken, finding.Unproven} {
		ids := causes[status]
		reason := strings.Join(ids, ", ")
		if len(ids) > 4 {
			reason = fmt.Sprintf("%s and %d more", strings.Join(ids[:3], ", "), len(ids)-3)
		}
		if len(ids) > 0 {
			return finding.Check{ID: l.id, Title: l.title, Status: status, Reason: reason}
		}
	}
	return finding.Check{ID: l.id, Title: l.title, Status: finding.Held}
}
