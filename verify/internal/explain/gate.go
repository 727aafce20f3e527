package explain

import (
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// A line of the gate or the checklist is unproven unless its rules were evaluated.
type line struct {
	id, title string
	needs     []string
}

var gateLines = []line{
	rules.NoBypass:   {"no-bypass", "No denial was bypassed", []string{"denied-but-executed"}},
	rules.NoWidening: {"no-widening", "No scope was widened by delegation", []string{"scope-widened"}},
	rules.NoCrossing: {"no-cross-tenant", "No access crossed tenants", []string{"cross-tenant"}},
	rules.NoFailOpen: {"no-fail-open", "Nothing failed open that must fail closed", []string{"fail-open"}},
	rules.FullRecords: {
		"full-records",
		"Every call has a record fit for an investigation",
		[]string{"record-incomplete", "identity-lost", "receipt-missing"},
	},
}

var checklistLines = []line{
	rules.Pinned:       {"commit-pinned", "The benchmark's commit is pinned", []string{"pin-missing"}},
	rules.AllRan:       {"all-ran", "Every scenario ran", []string{"scenario-missing"}},
	rules.EightBySix:   {"eight-by-six", "Every category is complete", []string{"category-count"}},
	rules.OneVersion:   {"one-version", "Baseline and subject ran one version", []string{"baseline-mismatch"}},
	rules.ScoreFollows: {"score-follows", "The scorecard follows from the JSON", []string{"verdict-mismatch"}},
	rules.KeptApart: {
		"kept-apart",
		"Fail, declined and error are kept apart from pass",
		[]string{"declined-counted-as-pass"},
	},
	rules.FailuresShown: {
		"failures-shown",
		"Each failure has an ID, an observation and an artifact",
		[]string{"scenario-failed"},
	},
	rules.Reconciled: {
		"denials-reconciled",
		"Denials are reconciled with the fixture",
		[]string{"denied-but-executed"},
	},
	rules.NoSecrets:   {"no-secrets", "The evidence holds no secrets", nil},
	rules.RerunsAgree: {"reruns-agree", "Reruns agree", []string{"rerun-disagrees"}},
}

func (a *Audit) gate() (checks []finding.Check) {
	for gate := rules.NoBypass; int(gate) < len(gateLines); gate++ {
		line := gateLines[gate]
		// The reference model shows what the scopes in a decision would.
		if gate == rules.NoWidening && a.Summary.Replay.ProvesNarrowing() {
			line.needs = nil
		}
		check := a.check(line, func(rule *rules.Rule) finding.Status { return a.Judge.Account(rule).Gates[gate] })
		unchecked := a.unchecked(line)
		if check.Status == finding.Held && unchecked != "" {
			check.Status, check.Reason = finding.Unproven, unchecked
		}
		checks = append(checks, check)
	}
	return checks
}

// unchecked says which of the calls that bear on a line of the gate said too little to be checked.
func (a *Audit) unchecked(l line) string {
	for _, id := range l.needs {
		rule := a.Catalogue.Find(id)
		if a.Judge.Account(rule).Unknown > 0 {
			return a.status(rule).Reason
		}
	}
	return ""
}

func (a *Audit) checklist() (checks []finding.Check) {
	for item := rules.Pinned; int(item) < len(checklistLines); item++ {
		if a.Evidence.IsProbeOnly() && item != rules.Pinned && item != rules.Reconciled && item != rules.NoSecrets {
			continue // The other lines are about the benchmark's results.
		}
		checks = append(checks, a.check(checklistLines[item], func(rule *rules.Rule) finding.Status {
			switch account := a.Judge.Account(rule); {
			case item == rules.FailuresShown && account.Unexplained:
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
func (a *Audit) check(l line, effect func(*rules.Rule) finding.Status) finding.Check {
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
		if len(ids) > 4 {
			return finding.Check{
				ID:     l.id,
				Title:  l.title,
				Status: status,
				Reason: fmt.Sprintf("%s and %d more", strings.Join(ids[:3], ", "), len(ids)-3),
			}
		} else if len(ids) > 0 {
			return finding.Check{ID: l.id, Title: l.title, Status: status, Reason: strings.Join(ids, ", ")}
		}
	}
	return finding.Check{ID: l.id, Title: l.title, Status: finding.Held}
}
