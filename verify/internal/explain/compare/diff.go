// Package compare says what changed between audits. It works on reports alone,
// so a saved one serves as well as a fresh one.
//
// A report of the first release has cards, and neither a proven score nor defects.
// None is made up for it: what cannot be compared is left out, and a note says so.
package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// The kinds of change.
const (
	defectKind   = "defect"
	scenarioKind = "scenario"
	suiteKind    = "suite"
	cardKind     = "card"
	verdictKind  = "verdict"
)

// absent is the state of a card or a defect that an audit does not have.
const absent = "absent"

type comparison struct {
	diff      finding.Diff
	old, new  *audit
	catalogue catalogue.Catalogue
}

// Diff compares two audits, by defect, scenario and card.
func Diff(before, after *finding.Report) *finding.Diff {
	return compare(newAudit(before), newAudit(after))
}

func compare(before, after *audit) *finding.Diff {
	c := comparison{old: before, new: after, catalogue: catalogue.BuiltIn()}
	subject := after.subject()
	if before.subject() != nil {
		subject = after.successor(*before.subject(), true)
	}
	c.diff = finding.Diff{
		SchemaVersion: finding.SchemaVersion, Tool: "govverify",
		Old: before.side(before.subject()), New: after.side(subject),
	}
	c.noteCommits()
	c.noteDifferences()
	if c.hasDefects() {
		c.compareDefects()
	}
	c.compareScenarios()
	c.compareSuites()
	c.compareCards()
	c.compareVerdicts()
	c.diff.Summary = c.scores() + c.counts()
	return &c.diff
}

// hasDefects reports whether both audits have defects and proofs to compare.
func (c *comparison) hasDefects() bool { return !c.old.isFirstRelease() && !c.new.isFirstRelease() }

func (c *comparison) note(format string, values ...any) {
	c.diff.Notes = append(c.diff.Notes, fmt.Sprintf(format, values...))
}

func (c *comparison) noteCommits() {
	before, after := c.diff.Old.Commit, c.diff.New.Commit
	isUnknown := before == "" || after == ""
	c.diff.Comparable = before == after || isUnknown
	switch {
	case !c.diff.Comparable:
		c.note("The benchmark's commits differ (%.7s and %.7s), so the scores cannot be compared: "+
			"a scenario may have changed, and not the system.", before, after)
	case isUnknown && len(c.old.Results) > 0 && len(c.new.Results) > 0:
		c.note("One side has no single pinned commit, so the scores may come from different benchmarks.")
	}
}

func (c *comparison) noteDifferences() {
	before, after := c.old.Provenance, c.new.Provenance
	if !c.hasDefects() {
		c.note("A report of govverify's first release has no proven score and no defects, so cards are compared. " +
			"Give its evidence in its place to compare those.")
	}
	hasHashes := len(before.PolicyHashes) > 0 && len(after.PolicyHashes) > 0
	if hasHashes && c.diff.Old.Policy == c.diff.New.Policy && !slices.Equal(before.PolicyHashes, after.PolicyHashes) {
		c.note("The policy's hash has changed, and its version has not.")
	}
	if c.old.Basis == finding.Witnessed && c.new.Basis == finding.SelfReported {
		c.note("Every denial was witnessed before, and now some rest on the system's own word.")
	}
	if before.ConfigSHA256 != after.ConfigSHA256 {
		c.note("The two audits used different configurations.")
	}
	if c.old.CardsOmitted || c.new.CardsOmitted {
		c.note("One side has more cards than a report keeps, so the comparison of cards is partial.")
	}
}

// compareVerdicts lets no worse verdict pass for the want of a change that explains it.
func (c *comparison) compareVerdicts() {
	rank := []finding.Verdict{finding.Pass, finding.Incomplete, finding.Fail}
	if len(c.diff.Regressions) > 0 || slices.Index(rank, c.new.Verdict) <= slices.Index(rank, c.old.Verdict) {
		return
	}
	c.diff.Regressions = append(c.diff.Regressions, finding.Change{
		Kind: verdictKind, Title: c.new.Summary, Before: string(c.old.Verdict), After: string(c.new.Verdict),
	})
}

// scores returns a sentence on the proven scores, or "" if the new audit has none.
func (c *comparison) scores() string {
	before, after := c.diff.Old, c.diff.New
	switch {
	case after.Proven == nil:
		return ""
	case before.Proven == nil || !c.diff.Comparable:
		return fmt.Sprintf("%d of %d proven. ", *after.Proven, after.Counts.Total())
	}
	return fmt.Sprintf("%d of %d proven, and %d of %d before. ",
		*after.Proven, after.Counts.Total(), *before.Proven, before.Counts.Total())
}

// counts returns a sentence for each list that has a change.
func (c *comparison) counts() string {
	d := &c.diff
	sentences := []string{"No regression."}
	if len(d.Regressions) > 0 {
		sentences[0] = "Regressed: " + count(d.Regressions) + "."
	}
	add := func(label string, changes []finding.Change) {
		if len(changes) > 0 {
			sentences = append(sentences, label+": "+count(changes)+".")
		}
	}
	isSpread := func(change finding.Change) bool { return change.Spread }
	isAsBefore := func(change finding.Change) bool { return !change.Spread }
	add("Spread", slices.DeleteFunc(slices.Clone(d.Persisting), isAsBefore))
	add("Fixed", d.Fixes)
	add("Gone with their evidence", d.Vanished)
	add("Persisting", slices.DeleteFunc(slices.Clone(d.Persisting), isSpread))
	return strings.Join(sentences, " ")
}

// count leaves out the cards of the defects that it counts.
func count(changes []finding.Change) string {
	counts := map[string]int{}
	defects := map[string]bool{}
	for _, change := range changes {
		if change.Kind == defectKind {
			defects[change.Defect] = true
		}
		if change.Kind != cardKind || !defects[change.Defect] {
			counts[change.Kind]++
		}
	}
	var parts []string
	for _, kind := range []string{defectKind, scenarioKind, suiteKind, cardKind, verdictKind} {
		if counts[kind] > 0 {
			parts = append(parts, phrase.Plural(counts[kind], kind))
		}
	}
	return strings.Join(parts, ", ")
}

// fileGone takes a change for a fix, unless there is a reason why the new audit could not have found it again.
func (c *comparison) fileGone(change finding.Change, reason string) {
	change.Reason = reason
	if reason != "" {
		c.diff.Vanished = append(c.diff.Vanished, change)
	} else {
		c.diff.Fixes = append(c.diff.Fixes, change)
	}
}

func (c *comparison) file(change finding.Change, isRegression bool) {
	if isRegression {
		c.diff.Regressions = append(c.diff.Regressions, change)
	} else {
		c.diff.Persisting = append(c.diff.Persisting, change)
	}
}
