package reports

import (
	"fmt"
	"io"

	"github.com/govverify/govverify/verify/finding"
)

const shownChanges = 10 // that persist, without Verbose

// WriteDiff renders a comparison as Table, Markdown or JSON.
func WriteDiff(w io.Writer, diff *finding.Diff, format Format, options Options) error {
	return writeModel(w, diff, format, map[Format]func() string{
		Table:    func() string { return tableDiff(diff, options) },
		Markdown: func() string { return markdownDiff(diff) },
	})
}

type changeList struct {
	title   string
	changes []finding.Change
}

func changeLists(d *finding.Diff) []changeList {
	return []changeList{{"Regressions", d.Regressions}, {"Gone with their evidence, so not known to be fixed", d.Vanished}, {"Fixes", d.Fixes}, {"Persisting", d.Persisting}}
}

func changeText(c finding.Change) string {
	text := c.Title
	if c.Rule != "" {
		text = c.Rule + ": " + text
	}
	if c.Before == c.After {
		return fmt.Sprintf("%s (still %s)", text, c.After)
	}
	return fmt.Sprintf("%s (was %s, now %s%s)", text, c.Before, c.After, prefixed("; ", c.Reason))
}

func diffSummary(d *finding.Diff) string {
	if d.Old.Counts.Total() == 0 || d.New.Counts.Total() == 0 || !d.Comparable {
		return d.Summary
	}
	return fmt.Sprintf("%s Verified passes: %d/%d before, %d/%d now.", d.Summary, d.Old.Counts.Pass, d.Old.Counts.Total(), d.New.Counts.Pass, d.New.Counts.Total())
}

func tableDiff(d *finding.Diff, options Options) string {
	t := newTerminal(options)
	fmt.Fprintf(t, "govverify diff: %s to %s\n", t.word(string(d.Old.Verdict), 0), t.word(string(d.New.Verdict), 0))
	t.styled(bold, "", diffSummary(d))
	t.list("Notes", d.Notes)
	for _, list := range changeLists(d) {
		lines := mapped(list.changes, changeText)
		if list.title == "Persisting" && len(lines) > shownChanges && !t.Verbose {
			lines = append(lines[:shownChanges], fmt.Sprintf("and %d more; --verbose shows all", len(lines)-shownChanges))
		}
		t.list(list.title, lines)
	}
	return t.String()
}

func markdownDiff(d *finding.Diff) string {
	m := markdown
	text := m.title(fmt.Sprintf("govverify diff: %s to %s", d.Old.Verdict, d.New.Verdict)) + m.paragraph(diffSummary(d)) + m.bullets("Notes", d.Notes, m.limit/16)
	for _, list := range changeLists(d) {
		text += m.bullets(list.title, mapped(list.changes, changeText), (m.limit-len(text)-reserve)/2)
	}
	return text
}
