package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/govverify/govverify/verify/finding"
)

// shownPersisting is how many persisting changes the terminal shows without Verbose.
const shownPersisting = 10

// WriteDiff renders a comparison as Table, Markdown or JSON.
func WriteDiff(w io.Writer, diff *finding.Diff, format Format, options Options) error {
	return writeModel(w, diff, format, options, layouts[*finding.Diff]{Table: tableDiff, Markdown: markdownDiff})
}

// A changeList is one section of a comparison.
type changeList struct {
	title   string
	changes []finding.Change
	shown   int // If it is not 0, the terminal shows only so many changes without Verbose.
}

func changeLists(d *finding.Diff) []changeList {
	spread, others := partition(d.Persisting, func(c finding.Change) bool { return c.Spread })
	return []changeList{
		{title: "Regressions", changes: d.Regressions},
		{title: "Known defects in new places, which are no regression", changes: spread},
		{title: "Gone with their evidence, so not known to be fixed", changes: d.Vanished},
		{title: "Fixes", changes: d.Fixes},
		{title: "Persisting", changes: others, shown: shownPersisting},
	}
}

// lines leaves out the cards of the defects that it lists, unless all is asked for.
func (l changeList) lines(options Options) []string {
	listed := map[string]bool{}
	for _, c := range l.changes {
		listed[c.Defect] = listed[c.Defect] || c.Kind == "defect"
	}
	isFolded := func(c finding.Change) bool { return c.Kind == "card" && listed[c.Defect] && !options.Verbose }
	return textsOf(slices.DeleteFunc(slices.Clone(l.changes), isFolded), changeText)
}

func changeText(c finding.Change) string {
	text := suffixed(c.Rule, ": ") + c.Title
	switch c.Kind {
	case "defect":
		text = "defect " + c.Defect + ": " + c.Title
	case "scenario":
		c.Reason = cmp.Or(c.Reason, prefixed("because of ", c.Defect))
	}
	if c.Before == c.After {
		return fmt.Sprintf("%s (still %s%s)", text, c.After, prefixed("; ", c.Reason))
	}
	return fmt.Sprintf("%s (was %s, now %s%s)", text, c.Before, c.After, prefixed("; ", c.Reason))
}

// sideRows sets the two audits side by side. It leaves out what neither has.
func sideRows(d *finding.Diff) [][]string {
	rows := [][]string{{"", "Before", "Now"}}
	for _, row := range []struct {
		name string
		text func(finding.Side) string
	}{
		{"System", func(s finding.Side) string { return s.SystemVersion }},
		{"Policy", func(s finding.Side) string { return s.Policy }},
		{"Benchmark", func(s finding.Side) string { return shortCommit(s.Commit) }},
		{"Claimed", func(s finding.Side) string { return scoreText(s.Claimed, s) }},
		{"Proven", func(s finding.Side) string { return scoreText(s.Proven, s) }},
		{"Suites", func(s finding.Side) string { return suiteScoresText(s.Suites) }},
		{"Defects", func(s finding.Side) string { return countText(s.Defects) }},
		{"Basis", func(s finding.Side) string { return string(s.Basis) }},
	} {
		before, now := row.text(d.Old), row.text(d.New)
		if before != "" || now != "" {
			rows = append(rows, []string{row.name, cmp.Or(before, "-"), cmp.Or(now, "-")})
		}
	}
	return rows
}

func shortCommit(commit string) string { return fmt.Sprintf("%.7s", commit) }

// scoreText is empty for a score that the audit does not have.
func scoreText(score *int, s finding.Side) string {
	return suffixed(countText(score), "/"+strconv.Itoa(s.Counts.Total()))
}

func countText(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

// clipCells shortens every cell of a table.
func clipCells(rows [][]string, runes int) [][]string {
	for _, row := range rows {
		for i := range row {
			row[i] = clip(plain(row[i]), runes)
		}
	}
	return rows
}

func tableDiff(d *finding.Diff, options Options) string {
	t := newTerminal(options)
	t.line("govverify diff: " + t.word(string(d.Old.Verdict), 0) + " to " + t.word(string(d.New.Verdict), 0))
	t.styled(bold, "", d.Summary)
	t.line("")
	t.table(clipCells(sideRows(d), (t.width-len("  Benchmark  "))/2), 3)
	t.list("Notes", d.Notes)
	for _, list := range changeLists(d) {
		t.shortList(list.title, list.lines(options), list.shown)
	}
	return t.String()
}

func markdownDiff(d *finding.Diff, options Options) string {
	m := markdown
	text := m.title(fmt.Sprintf("govverify diff: %s to %s", d.Old.Verdict, d.New.Verdict))
	text += m.paragraph(d.Summary)
	text += m.table(clipCells(sideRows(d), maxTitle), 3)
	text += m.list("Notes", d.Notes, m.limit/16)
	for _, list := range changeLists(d) {
		// Each list may take half of the room that is left.
		room := (m.limit - len(text) - reserve) / 2
		text += m.list(list.title, list.lines(options), room)
	}
	return text
}
