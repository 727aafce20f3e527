package reports

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// WriteHistory renders a history as Table, Markdown, JSON or HTML.
func WriteHistory(w io.Writer, history *finding.History, format Format, options Options) error {
	if len(history.Runs) == 0 {
		return errors.New("the history has no run")
	}
	if format == HTML {
		text, err := htmlHistory(history)
		return writeText(w, text, err)
	}
	others := layouts[*finding.History]{Table: tableHistory, Markdown: markdownHistory}
	return writeModel(w, history, format, options, others)
}

// stateMarks has a sign for each state of a scenario, so that colour is not the only cue.
var stateMarks = []field{
	{"proven", "✓"}, {"pass", "○"}, {"unproven", "?"}, {"contradicted", "!"}, {"fail", "✗"},
	{"declined", "–"}, {"error", "E"}, {"missing", "∅"}, {"", "·"},
}

func markOf(state string) string {
	at := slices.IndexFunc(stateMarks, func(f field) bool { return f.Name == state })
	if at < 0 {
		return ""
	}
	return stateMarks[at].Value
}

// stateName says in words what a scenario's state is.
func stateName(state string) string {
	switch state {
	case "pass":
		return "pass, not replayed"
	case "":
		return "not in the run"
	}
	return state
}

// statesIn lists the states that some scenario has, with their marks.
func statesIn(scenarios []finding.ScenarioTrack) []field {
	return slices.DeleteFunc(slices.Clone(stateMarks), func(f field) bool {
		hasState := func(s finding.ScenarioTrack) bool { return slices.Contains(s.States, f.Name) }
		return !slices.ContainsFunc(scenarios, hasState)
	})
}

func legendText(scenarios []finding.ScenarioTrack) string {
	explain := func(f field) string { return f.Value + " " + stateName(f.Name) }
	return strings.Join(textsOf(statesIn(scenarios), explain), "; ")
}

// eventful returns the scenarios that were ever anything but a pass.
func eventful(h *finding.History) []finding.ScenarioTrack {
	isEvent := func(state string) bool { return state != "proven" && state != "pass" && state != "" }
	return slices.DeleteFunc(slices.Clone(h.Scenarios), func(s finding.ScenarioTrack) bool {
		return !slices.ContainsFunc(s.States, isEvent)
	})
}

func trackName(s finding.ScenarioTrack) string {
	if s.Unsteady {
		return s.ID + " (comes and goes)"
	}
	return s.ID
}

// runRows has a header, and then a row for each run.
func runRows(h *finding.History) [][]string {
	rows := [][]string{{"Run", "Source", "System", "Policy", "Verdict", "Proven", "Claimed", "Defects"}}
	for i, run := range h.Runs {
		number := strconv.Itoa(i + 1)
		if run.CommitChanged {
			number += "*"
		}
		rows = append(rows, []string{
			number, run.Source, cmp.Or(run.SystemVersion, "-"), cmp.Or(run.Policy, "-"), string(run.Verdict),
			cmp.Or(scoreText(run.Proven, run.Side), "-"), cmp.Or(countText(run.Claimed), "-"),
			cmp.Or(countText(run.Defects), "-"),
		})
	}
	if slices.ContainsFunc(h.Runs, func(run finding.Run) bool { return len(run.Suites) > 0 }) {
		rows[0] = append(rows[0], "Suites")
		for i, run := range h.Runs {
			rows[i+1] = append(rows[i+1], cmp.Or(clip(suiteScoresText(run.Suites), maxTitle), "-"))
		}
	}
	return rows
}

// firstRunNumber is the first column of runRows that holds a number.
const firstRunNumber = 5

// runEvents tells what each run changed, the oldest first.
func runEvents(h *finding.History) [][]string {
	titles := map[string]string{}
	for _, d := range h.Defects {
		titles[d.ID] = d.Title
	}
	events := make([][]string, len(h.Runs))
	for i, run := range h.Runs {
		if run.CommitChanged {
			events[i] = append(events[i], "the benchmark moved to commit "+shortCommit(run.Commit)+
				", so the score cannot be compared with earlier ones")
		}
		add := func(verb string, ids []string) {
			for _, id := range ids {
				events[i] = append(events[i], verb+" "+id+prefixed(": ", titles[id]))
			}
		}
		add("opened", run.Opened)
		add("closed", run.Closed)
		add("lost the evidence for", run.Vanished)
		add("added the scenario", run.ScenariosAdded)
		add("removed the scenario", run.ScenariosRemoved)
	}
	return events
}

// eventLines has the latest run first, since a list may be cut short.
func eventLines(h *finding.History) (lines []string) {
	for i, events := range slices.Backward(runEvents(h)) {
		for _, event := range events {
			lines = append(lines, fmt.Sprintf("Run %d: %s", i+1, event))
		}
	}
	return lines
}

func firstAndLast(h *finding.History) (first, last string) {
	return string(h.Runs[0].Verdict), string(h.Runs[len(h.Runs)-1].Verdict)
}

// maxCommentRuns and maxCommentCell keep the table of runs within half a comment.
const (
	maxCommentRuns = 100
	maxCommentCell = 60
)

func markdownHistory(h *finding.History, _ Options) string {
	m := markdown
	first, last := firstAndLast(h)
	c := m.title(fmt.Sprintf("govverify history: %s to %s", first, last)) + m.paragraph(h.Summary)
	rows := clipCells(runRows(h), maxCommentCell)
	skipped := max(len(h.Runs)-maxCommentRuns, 0)
	table := m.table(slices.Concat(rows[:1], rows[1+skipped:]), firstRunNumber)
	for len(table) > m.limit/2 {
		skipped += (len(h.Runs) - skipped) / 2
		table = m.table(slices.Concat(rows[:1], rows[1+skipped:]), firstRunNumber)
	}
	if skipped > 0 {
		c += m.paragraph(fmt.Sprintf("Left out, to fit a comment: the first %s.", plural(skipped, "run")))
	}
	c += table + m.list("Notes", h.Notes, m.limit/16)
	c += m.list("Changes", eventLines(h), (m.limit-len(c)-reserve)/2)
	scenarios := eventful(h)
	if len(scenarios) == 0 {
		return c
	}
	lines := textsOf(scenarios, func(s finding.ScenarioTrack) string {
		return strings.Join(textsOf(s.States[skipped:], markOf), "") + " " + trackName(s)
	})
	c += m.list("Scenarios that were not always proven", lines, m.limit-len(c)-2*reserve)
	return c + m.paragraph("One sign for each run: "+legendText(scenarios)+".")
}
