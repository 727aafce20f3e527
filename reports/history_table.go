package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/govverify/govverify/verify/finding"
)

const (
	// shownEvents is how many changes of a history the terminal shows without Verbose.
	shownEvents = 20
	// leastCell is the width below which a column of text is left out.
	leastCell = 12
)

var stateStyles = map[string]style{
	"proven": green, "pass": dim, "": dim, "contradicted": boldRed, "fail": red,
	"unproven": yellow, "declined": yellow, "error": yellow, "missing": yellow,
}

func tableHistory(h *finding.History, options Options) string {
	t := newTerminal(options)
	first, last := firstAndLast(h)
	t.line("govverify history: " + t.word(first, 0) + " to " + t.word(last, 0))
	t.styled(bold, "", h.Summary)
	t.line("")
	t.runTable(runRows(h))
	t.list("Notes", h.Notes)
	t.shortList("Changes", eventLines(h), shownEvents)
	t.scenarioTracks(h)
	return t.String()
}

// runTable shortens the source, the system and the policy to fit, and leaves them out if it must.
func (t *terminal) runTable(rows [][]string) {
	const source, policy = 1, 3
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = plain(row[i])
			widths[i] = max(widths[i], twwidth.Width(row[i]))
		}
	}
	texts := widths[source : policy+1]
	whole := slices.Clone(texts)
	for dropped := 0; tableWidth(widths) > t.width && dropped < len(texts); {
		if slices.Max(texts) > leastCell {
			texts[slices.Index(texts, slices.Max(texts))]--
			continue
		}
		dropped++
		copy(texts, whole)
		clear(texts[len(texts)-dropped:])
	}
	firstNumber := firstRunNumber
	for i := policy; i >= source; i-- {
		for j, row := range rows {
			row[i] = clipStart(row[i], widths[i])
			if widths[i] == 0 {
				rows[j] = slices.Delete(row, i, i+1)
			}
		}
		if widths[i] == 0 {
			firstNumber--
		}
	}
	t.table(rows, firstNumber)
}

func tableWidth(widths []int) int {
	total := 1
	for _, width := range widths {
		total += width + min(width, 1)
	}
	return total
}

// clipStart keeps the end of a path or a version, where they differ.
func clipStart(s string, width int) string {
	if twwidth.Width(s) <= width {
		return s
	}
	runes := []rune(s)
	runes = runes[max(len(runes)-width, 0):]
	for len(runes) > 0 && twwidth.Width(string(runes)) >= width {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

// scenarioTracks shows as many of the latest runs as fit in a line.
func (t *terminal) scenarioTracks(h *finding.History) {
	scenarios := eventful(h)
	if len(scenarios) == 0 {
		return
	}
	skipped := max(len(h.Runs)-(t.width-len("    ")), 0)
	isBeside := len(h.Runs) <= t.width/4
	paintedMark := func(state string) string { return t.paint(stateStyles[state], markOf(state)) }
	t.heading("Scenarios that were not always proven")
	for _, s := range scenarios {
		marks := textsOf(s.States[skipped:], paintedMark)
		if isBeside {
			t.paragraph("  "+strings.Join(marks, "")+"  ", trackName(s))
			continue
		}
		t.paragraph("  ", trackName(s))
		t.line("    " + strings.Join(marks, ""))
	}
	t.styled(dim, "  ", fmt.Sprintf("One sign for each run from run %d: %s.", skipped+1, legendText(scenarios)))
}
