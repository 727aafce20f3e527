package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// totalsText words the counts of findings.
func totalsText(t finding.Totals) string {
	var parts []string
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(t.Critical, fmt.Sprint(t.Critical, " critical"))
	add(t.Error, plural(t.Error, "error"))
	add(t.Gap, plural(t.Gap, "gap"))
	add(t.Warning, plural(t.Warning, "warning"))
	add(t.Waived, fmt.Sprint(t.Waived, " waived"))
	return cmp.Or(strings.Join(parts, ", "), "no findings")
}

// totalsSentence is totalsText where it stands alone.
func totalsSentence(t finding.Totals) string {
	if t == (finding.Totals{}) {
		return "No findings."
	}
	return "Findings: " + totalsText(t) + "."
}

// severityText is the severity, or "waived".
func severityText(s finding.Severity, waived bool) string {
	if waived {
		return "waived"
	}
	return string(s)
}

// findingText is a finding on one line.
func findingText(f finding.Finding) string {
	text := f.Message
	if f.RequestID != "" {
		text = suffixed(f.RunID, " ") + f.RequestID + ": " + text
	}
	if !strings.Contains(text, f.ScenarioID) {
		text += ", in " + f.ScenarioID
	}
	if len(f.Evidence) > 0 {
		text += " (" + strings.Join(textsOf(f.Evidence, finding.Location.String), ", ") + ")"
	}
	return text + prefixed("; waived by ", f.Waiver)
}

func waiverText(w finding.Waiver) string {
	what := strings.Join(strings.Fields(w.Rule+" "+w.Scenario+" "+w.Fingerprint), ", ")
	return fmt.Sprintf("%s: %s accepted by %s until %s (%s)",
		what, plural(w.Findings, "finding"), w.Owner, w.Expires, w.Reason)
}

// A brokenRule is a rule with its listed findings, the worst first.
type brokenRule struct {
	ID       string
	Count    int // It counts the findings that are not listed, too.
	Severity finding.Severity
	Findings []finding.Finding
}

// severityText is the severity of the rule's worst finding, or "waived".
func (b brokenRule) severityText() string { return severityText(b.Severity, b.Findings[0].Waived) }

// brokenRules groups a report's findings by rule, in the order of the findings.
func brokenRules(r *finding.Report) []brokenRule {
	var broken []brokenRule
	indexes := map[string]int{}
	for _, f := range r.Findings {
		i, ok := indexes[f.Rule]
		if !ok {
			i = len(broken)
			indexes[f.Rule] = i
			broken = append(broken, brokenRule{ID: f.Rule, Severity: f.Severity})
		}
		broken[i].Findings = append(broken[i].Findings, f)
	}
	for _, status := range r.Rules {
		i, ok := indexes[status.ID]
		if ok {
			broken[i].Count = status.Count
		}
	}
	return broken
}

// unevaluated has a field for each reason why rules were not, or not wholly,
// evaluated. The field's name lists the rules.
func unevaluated(r *finding.Report) []field {
	const mostListed, listedOfMany = 6, 4
	var reasons []string
	rules := map[string][]string{}
	for _, status := range r.Rules {
		if status.Reason == "" {
			continue
		}
		if rules[status.Reason] == nil {
			reasons = append(reasons, status.Reason)
		}
		name := status.ID
		if status.Status != finding.NotEvaluated {
			name += " (in part)"
		}
		rules[status.Reason] = append(rules[status.Reason], name)
	}
	var groups []field
	for _, reason := range reasons {
		names := rules[reason]
		if len(names) > mostListed {
			names = append(names[:listedOfMany], fmt.Sprintf("%d more", len(names)-listedOfMany))
		}
		groups = append(groups, field{Name: strings.Join(names, ", "), Value: reason})
	}
	return groups
}
