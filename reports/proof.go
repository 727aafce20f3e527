package reports

import (
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// controlsRemark keeps the table of controls from being read as a statement of compliance.
const controlsRemark = "Each scenario names the controls of the NIST AI Risk Management Framework that it bears on. " +
	"A scenario tests one narrow case, so this is evidence for a control, and no finding of compliance with it."

// shownAgainst is how many of the scenarios that speak against a control are named.
const shownAgainst = 3

// controlRows lays out the controls as a header and rows.
func controlRows(controls []finding.Control) [][]string {
	rows := [][]string{{"Control", "Evidence", "Scenarios proven", "Failed or contradicted", "Unproven"}}
	for _, c := range controls {
		proven := len(c.Scenarios) - len(c.Broken) - len(c.Unproven)
		rows = append(rows, []string{
			clip(c.ID, maxTitle),
			string(c.Status),
			fmt.Sprintf("%d of %d", proven, len(c.Scenarios)),
			someScenarios(c.Broken),
			someScenarios(c.Unproven),
		})
	}
	return rows
}

func someScenarios(ids []string) string {
	switch {
	case len(ids) == 0:
		return "-"
	case len(ids) > shownAgainst:
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:shownAgainst-1], ", "), len(ids)-shownAgainst+1)
	}
	return strings.Join(ids, ", ")
}

func (m markup) controls(controls []finding.Control) string {
	if len(controls) == 0 {
		return ""
	}
	rows := controlRows(controls)
	return m.heading("Evidence for controls") + m.paragraph(controlsRemark) + m.table(rows, len(rows[0]))
}

// scriptRows sets a scenario's script beside the logs, as a header and rows. The first column marks a step that stands
// in the way of the proof.
func scriptRows(lines []finding.ScriptLine) [][]string {
	rows := [][]string{{"Step", "The script has", "The logs have", "Where"}}
	for i, line := range lines {
		where := "-"
		if line.RequestID != "" {
			where = line.RequestID + ", " + line.Evidence.String()
		}
		rows = append(rows, []string{stepLabel(i, line), clip(line.Script, maxItem), clip(line.Logs, maxItem), where})
	}
	return rows
}

func stepLabel(i int, line finding.ScriptLine) string {
	if line.Problem != "" {
		return fmt.Sprintf("%d ×", i+1)
	}
	return fmt.Sprint(i + 1)
}

// scriptFields sets the script beside the logs where there is no room for a table: each step is two lines.
func scriptFields(lines []finding.ScriptLine) (fields []field) {
	for i, line := range lines {
		fields = append(fields, field{"Script " + stepLabel(i, line), line.Script})
		fields = append(fields, field{"  in logs", line.Logs + prefixed("; ", line.RequestID)})
	}
	return fields
}
