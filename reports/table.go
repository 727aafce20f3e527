package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// What the terminal shows without Verbose.
const (
	shownCards    = 3
	shownFindings = 6
)

func tableReport(r *finding.Report, options Options) (string, error) {
	t := newTerminal(options)
	t.WriteString("govverify: " + t.word(string(r.Verdict), 0) + "\n")
	t.styled(bold, "", r.Summary)
	for _, s := range scorecards(r) {
		t.scorecard(s)
	}
	t.checks("Release gate", r.Gate)
	if r.Command == "bundle" {
		t.checks("Checklist", r.Checklist)
	}
	t.cards(r)
	if len(r.Findings) > 0 {
		t.heading("Findings")
		for _, rule := range brokenRules(r) {
			t.rule(rule)
		}
	}
	t.list("Waivers", mapped(r.Waivers, waiverText))
	t.list("Not evaluated", mapped(unevaluated(r), func(f field) string { return f.Name + ": " + f.Value }))
	t.list("Notes", r.Notes)
	if fields := provenance(r); len(fields) > 0 {
		t.heading("Provenance")
		t.fields("  ", fields)
	}
	t.WriteString("\n")
	t.hang("govverify: "+t.word(string(r.Verdict), 0)+" ", "("+totals(r.Totals)+")")
	return t.String(), nil
}

func mapped[T any](items []T, text func(T) string) (all []string) {
	for _, item := range items {
		all = append(all, text(item))
	}
	return all
}

func (t *terminal) list(title string, items []string) {
	if len(items) > 0 {
		t.heading(title)
	}
	for _, item := range items {
		t.hang("  - ", item)
	}
}

func (t *terminal) scorecard(s scorecard) {
	t.heading("Scorecard of " + s.Title)
	rows := s.Rows
	room := t.Width - 52
	if t.Width < 79 {
		rows[0], room = []string{"", "Clm", "Pas", "Fai", "Dec", "Err", "Mis", "Bas"}, t.Width-30
	}
	for _, row := range rows {
		row[0] = clip(row[0], room)
	}
	t.table(rows, 1)
	t.hang("  ", s.Remark)
}

func (t *terminal) checks(title string, checks []finding.Check) {
	t.heading(title)
	held := 0
	for _, c := range checks {
		if c.Status == finding.Held && len(checks) > 5 && !t.Verbose {
			held++
			continue
		}
		t.hang("  "+t.word(string(c.Status), 10), c.Title)
		if c.Reason != "" {
			t.styled(dim, strings.Repeat(" ", 14), c.Reason)
		}
	}
	if held == len(checks) {
		t.hang("  "+t.word(string(finding.Held), 10), fmt.Sprintf("All %d items", held))
	} else if held > 0 {
		t.hang("  "+t.word(string(finding.Held), 10), fmt.Sprintf("The other %d", held))
	}
}

func (t *terminal) cards(r *finding.Report) {
	cards := r.Cards
	if !t.Verbose {
		cards = leading(cards, shownCards)
	}
	if len(cards) < len(r.Cards) {
		t.heading(fmt.Sprintf("Failure cards (%d of %d; --verbose shows all)", len(cards), len(r.Cards)))
	} else if len(cards) > 0 {
		t.heading("Failure cards")
	}
	for _, c := range cards {
		t.WriteString("\n")
		t.styled(bold, "  "+t.word(severityOf(c.Severity, c.Waived), 13), strings.TrimPrefix(c.Title, c.Scenario+": "))
		t.fields("  ", cardFields(c, r.Provenance.Commit))
	}
	if r.CardsOmitted {
		t.WriteString("\n")
		t.hang("  ", omittedCards)
	}
}

const omittedCards = "A rule has more cards than a report keeps. The counts of findings are exact."

func severityOf(s finding.Severity, waived bool) string {
	if waived {
		return "waived"
	}
	return string(s)
}

// rule names where a rule broke: by scenario if it can, or else in its own words.
func (t *terminal) rule(rule brokenRule) {
	t.styled(bold, "  "+t.word(severityOf(rule.Severity, rule.Findings[0].Waived), 10), fmt.Sprintf("%s (%d)", rule.ID, rule.Count))
	indent, told, limit := strings.Repeat(" ", 4), 0, shownFindings
	if rule.Severity == finding.Warning || rule.Findings[0].ScenarioID == "" {
		limit /= 2
	}
	for rest := rule.Findings; len(rest) > 0 && (limit > 0 || t.Verbose); limit-- {
		f, n := rest[0], 1
		switch {
		case t.Verbose:
			t.hang(indent+"- ", findingText(f)+"; fingerprint "+f.Fingerprint)
		case f.ScenarioID == "" || f.Card == "":
			t.hang(indent+"- ", suffixed(f.RequestID, ": ")+f.Message)
		default:
			for n < len(rest) && rest[n].ScenarioID == f.ScenarioID {
				n++
			}
			ids := slices.Compact(mapped(rest[:min(n, 3)], func(f finding.Finding) string { return f.RequestID }))
			if n > 3 && ids[0] != "" {
				ids = append(ids, fmt.Sprintf("%d more", n-3))
			}
			t.hang(indent+"- ", f.ScenarioID+prefixed(": ", strings.Join(ids, ", ")))
		}
		rest, told = rest[n:], told+n
	}
	if told < rule.Count {
		t.styled(dim, indent+"  ", fmt.Sprintf("and %d more", rule.Count-told))
	}
}

func suffixed(s, separator string) string {
	if s == "" {
		return ""
	}
	return s + separator
}

// findingText is a finding on one line.
func findingText(f finding.Finding) string {
	text := suffixed(suffixed(f.RunID, " ")+f.RequestID, ": ") + f.Message
	if f.RequestID == "" {
		text = f.Message
	}
	if !strings.Contains(text, f.ScenarioID) {
		text += ", in " + f.ScenarioID
	}
	if len(f.Evidence) > 0 {
		text += " (" + strings.Join(locations(f.Evidence), ", ") + ")"
	}
	return text + prefixed("; waived by ", f.Waiver)
}
