package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// These limit what the terminal shows without Verbose.
const (
	shownFindings = 6 // This many lines tell of each rule.
	shownChecks   = 5 // A longer list only counts the checks that held.
	shownRequests = 3 // This many are named for each scenario.
)

func tableReport(r *finding.Report, options Options) (string, error) {
	t := newTerminal(options)
	verdict := "govverify: " + t.word(string(r.Verdict), 0)
	t.line(verdict)
	t.styled(bold, "", r.Summary)
	t.defects(r)
	for _, s := range scorecards(r) {
		t.scorecard(s)
	}
	t.suites(r.Suites)
	t.checks("Release gate", r.Gate)
	if r.Command == "bundle" {
		t.checks("Checklist", r.Checklist)
	}
	if len(r.Findings) > 0 {
		t.heading("Findings")
	}
	for _, rule := range brokenRules(r) {
		t.brokenRule(rule)
	}
	t.list("Waivers", textsOf(r.Waivers, waiverText))
	t.list("Not evaluated", textsOf(unevaluated(r), field.String))
	t.list("Notes", r.Notes)
	provenance := provenanceFields(r)
	if len(provenance) > 0 {
		t.heading("Provenance")
		t.fields("  ", provenance)
	}
	t.line("")
	t.paragraph(verdict+" ", "("+totalsText(r.Totals)+")")
	return t.String(), nil
}

// scorecard leaves out the columns that are empty, and shortens the header where the
// categories' names would have too little room.
func (t *terminal) scorecard(s scorecard) {
	const indent, longestName = 2, 27
	t.heading("Scorecard of " + s.Title)
	rows := s.Rows
	for column := len(rows[0]) - 1; column > 0; column-- {
		if rows[len(rows)-1][column] == "-" {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	// Each column takes two spaces beside its header.
	roomLeft := func() int { return t.width - indent - len(strings.Join(rows[0][1:], "  ")) - 2 }
	if roomLeft() < longestName {
		rows[0] = textsOf(rows[0], func(header string) string { return header[:3] })
		rows[0][0] = ""
	}
	room := roomLeft()
	for _, row := range rows {
		row[0] = clip(row[0], room)
	}
	t.table(rows, 1)
	t.paragraph("  ", s.Remark)
}

func (t *terminal) checks(title string, checks []finding.Check) {
	t.heading(title)
	label := func(status finding.Status) string { return "  " + t.word(string(status), 10) }
	held := 0
	for _, c := range checks {
		if c.Status == finding.Held && len(checks) > shownChecks && !t.verbose {
			held++
			continue
		}
		t.paragraph(label(c.Status), c.Title)
		if c.Reason != "" {
			t.styled(dim, strings.Repeat(" ", 14), c.Reason)
		}
	}
	if held == len(checks) {
		t.paragraph(label(finding.Held), fmt.Sprintf("All %d items", held))
	} else if held > 0 {
		t.paragraph(label(finding.Held), fmt.Sprintf("The other %d", held))
	}
}

// brokenRule says where a rule broke, and how many of its findings that leaves untold.
func (t *terminal) brokenRule(rule brokenRule) {
	t.styled(bold, "  "+t.word(rule.severityText(), 10), fmt.Sprintf("%s (%d)", rule.ID, rule.Count))
	limit := shownFindings
	if rule.Severity == finding.Warning || rule.Findings[0].ScenarioID == "" {
		limit /= 2
	}
	told := 0
	for lines := 0; told < len(rule.Findings) && (lines < limit || t.verbose); lines++ {
		item, n := t.findingItem(rule.Findings[told:])
		t.paragraph("    - ", item)
		told += n
	}
	if told < rule.Count {
		t.styled(dim, "      ", fmt.Sprintf("and %d more", rule.Count-told))
	}
}

// findingItem words the first n findings as one item of a list. Findings of one
// scenario that have a card share an item, and any other stands in its own words.
func (t *terminal) findingItem(findings []finding.Finding) (item string, n int) {
	first := findings[0]
	if t.verbose {
		return findingText(first) + "; fingerprint " + first.Fingerprint, 1
	}
	if first.ScenarioID == "" || first.Card == "" {
		return suffixed(first.RequestID, ": ") + first.Message, 1
	}
	for n < len(findings) && findings[n].ScenarioID == first.ScenarioID {
		n++
	}
	requestID := func(f finding.Finding) string { return f.RequestID }
	ids := slices.Compact(textsOf(findings[:min(n, shownRequests)], requestID))
	if n > shownRequests && ids[0] != "" {
		ids = append(ids, fmt.Sprintf("%d more", n-shownRequests))
	}
	return first.ScenarioID + prefixed(": ", strings.Join(ids, ", ")), n
}
