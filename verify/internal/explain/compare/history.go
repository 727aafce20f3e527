package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A Chronicle makes a history of reports. It keeps only the latest of them.
type Chronicle struct {
	history finding.History
	// latest is the last audit that has defects or, failing that, the last one.
	latest *audit
	// subject is the result of the system that is followed, in the last audit that had one.
	subject *finding.Result
	// commit is the last that was known, and began the last time at which logs did.
	commit string
	began  time.Time

	// scenarios has each track under its scenario's bench.Key.
	scenarios map[string]finding.ScenarioTrack
	// The lists have the numbers of the runs that need a note.
	firstRelease, crowded, early []string
}

// NewChronicle returns an empty one.
func NewChronicle() *Chronicle { return &Chronicle{scenarios: map[string]finding.ScenarioTrack{}} }

// Add takes the next report.
func (c *Chronicle) Add(source string, report *finding.Report) {
	a := newAudit(report)
	subject := a.subject()
	if c.subject != nil {
		subject = a.successor(*c.subject, true)
	}
	run := finding.Run{Source: source, Side: a.side(subject)}
	run.CommitChanged = c.commit != "" && run.Commit != "" && run.Commit != c.commit
	c.commit = cmp.Or(run.Commit, c.commit)
	c.addScenarios(&run, subject, a.isFirstRelease())
	if !a.isFirstRelease() {
		c.addDefects(&run, a)
	}
	c.history.Runs = append(c.history.Runs, run)
	c.addNotes(a)
	if c.latest == nil || c.latest.isFirstRelease() || !a.isFirstRelease() {
		c.latest = a
	}
}

// addDefects notes which defects a run opened and closed. One that a report without defects had cards of was open.
func (c *Chronicle) addDefects(run *finding.Run, a *audit) {
	for _, defect := range a.Defects {
		i := slices.IndexFunc(c.history.Defects, func(t finding.DefectTrack) bool { return t.ID == defect.ID })
		if i < 0 {
			i = len(c.history.Defects)
			c.history.Defects = append(c.history.Defects, finding.DefectTrack{ID: defect.ID})
		}
		t := &c.history.Defects[i]
		t.Title = defect.Title
		t.States = withState(t.States, len(c.history.Runs), state(defect.Severity, defect.Waived))
		if !c.wasOpen(defect, a) {
			run.Opened = append(run.Opened, defect.ID)
		}
	}
	if c.latest == nil || c.latest.isFirstRelease() {
		return
	}
	diff := compare(c.latest, a)
	for _, change := range slices.Concat(diff.Fixes, diff.Persisting) {
		if change.Kind == defectKind && change.After == absent {
			run.Closed = append(run.Closed, change.Defect)
		}
	}
	for _, change := range diff.Vanished {
		if change.Kind == defectKind {
			run.Vanished = append(run.Vanished, change.Defect)
		}
	}
}

func (c *Chronicle) wasOpen(defect finding.Defect, a *audit) bool {
	if c.latest == nil {
		return false
	}
	_, isKnown := c.latest.defects[defect.ID]
	hadCard := func(card finding.Card) bool {
		_, isThere := c.latest.counterpart(card)
		return isThere
	}
	return isKnown || c.latest.isFirstRelease() && slices.ContainsFunc(a.byDefect[defect.ID], hadCard)
}

func (c *Chronicle) addNotes(a *audit) {
	number := fmt.Sprint(len(c.history.Runs))
	if a.isFirstRelease() {
		c.firstRelease = append(c.firstRelease, number)
	}
	if len(a.subjects) > 1 {
		c.crowded = append(c.crowded, number)
	}
	if a.Activity == nil {
		return
	}
	began, err := time.Parse(time.RFC3339Nano, a.Activity.Start)
	if err != nil {
		return
	}
	length := time.Duration(a.Activity.IntervalMillis) * time.Millisecond * time.Duration(len(a.Activity.Calls))
	if began.Add(length).Before(c.began) {
		c.early = append(c.early, number)
	}
	c.began = began
}

// History returns what has been added, which is at least one report.
func (c *Chronicle) History() *finding.History {
	h := c.history
	h.SchemaVersion = finding.SchemaVersion
	h.Tool = "govverify"
	for _, t := range c.scenarios {
		t.States = padded(t.States, len(h.Runs))
		t.Unsteady = isUnsteady(t.States)
		h.Scenarios = append(h.Scenarios, t)
	}
	slices.SortFunc(h.Scenarios, func(a, b finding.ScenarioTrack) int { return strings.Compare(a.ID, b.ID) })
	for i, t := range h.Defects {
		h.Defects[i].States = padded(t.States, len(h.Runs))
	}
	h.Summary = summarise(&h)
	note := func(runs []string, text string) {
		if len(runs) == 1 {
			h.Notes = append(h.Notes, "Run "+runs[0]+": "+text)
		} else if len(runs) > 1 {
			h.Notes = append(h.Notes, "Runs "+phrase.List(runs)+": "+text)
		}
	}
	note(c.firstRelease, "a report of govverify's first release has no proven score and no defects. "+
		"Give its evidence in its place to get them.")
	note(c.crowded, "there are several subjects. The score is that of one, and the defects are those of all.")
	note(c.early, "the logs are older than those of the run before. Give the oldest first.")
	return &h
}

func summarise(h *finding.History) string {
	last := h.Runs[len(h.Runs)-1]
	text := fmt.Sprintf("The last of %d runs is %s", len(h.Runs), last.Verdict)
	if len(h.Runs) == 1 {
		text = fmt.Sprintf("The one run is %s", last.Verdict)
	}
	switch {
	case last.Proven != nil:
		text += fmt.Sprintf(", with %d of %d proven and %s open",
			*last.Proven, last.Counts.Total(), phrase.Plural(*last.Defects, "defect"))
	case last.Defects != nil:
		text += fmt.Sprintf(", with %s open", phrase.Plural(*last.Defects, "defect"))
	}
	for _, s := range last.Suites {
		text += fmt.Sprintf(", %d of %d proven in %s", s.Proven, s.Scenarios, finding.SuiteTitle(s.Name))
	}
	if last.Basis == finding.SelfReported {
		text += ", on the system's own word"
	}
	text += "."
	unsteady := calls.Count(h.Scenarios, func(s finding.ScenarioTrack) bool { return s.Unsteady })
	if unsteady > 0 {
		text += fmt.Sprintf(" The proof of %s came and went.", phrase.Plural(unsteady, "scenario"))
	}
	return text
}
