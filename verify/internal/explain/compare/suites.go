package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

// compareSuites files a lower score of the same scenarios as a regression, and notes a suite that has gone.
func (c *comparison) compareSuites() {
	for _, before := range c.old.Suites {
		i := slices.IndexFunc(c.new.Suites, func(s finding.Suite) bool { return s.Digest == before.Digest })
		if i < 0 {
			c.note("The scenarios of %s were not played again, so its score cannot be compared.", finding.SuiteTitle(before.Name))
			continue
		}
		after := c.new.Suites[i]
		change := finding.Change{
			Kind: suiteKind, Title: finding.SuiteTitle(after.Name), Before: suiteScore(before), After: suiteScore(after),
		}
		switch {
		case after.Proven < before.Proven:
			c.file(change, true)
		case after.Proven > before.Proven && slices.Equal(after.Without, before.Without):
			c.fileGone(change, "")
		}
	}
}

func suiteScore(s finding.Suite) string { return fmt.Sprintf("%d of %d proven", s.Proven, s.Scenarios) }

// suiteOf returns the suite that a card's scenario is one of, or nil. It also returns the scenario's ID in that suite.
func (a *audit) suiteOf(card finding.Card) (*finding.Suite, string) {
	for i, s := range a.Suites {
		if id, isOwn := strings.CutPrefix(card.Scenario, suite.Tag(s.Name, "")); isOwn {
			return &a.Suites[i], id
		}
	}
	return nil, ""
}

// isRetested reports whether the new audit proves a scenario of a suite in which a card's defect showed. A generated
// scenario is the same one only under the same seed and options.
func (c *comparison) isRetested(card finding.Card) bool {
	for _, shown := range c.old.byDefect[card.Defect] {
		before, id := c.old.suiteOf(shown)
		if before == nil {
			continue
		}
		for _, after := range c.new.Suites {
			isSame := after.Digest == before.Digest || after.Seed == nil && before.Seed == nil
			if isSame && slices.Equal(after.Without, before.Without) && slices.Contains(after.ProvenScenarios, id) {
				return true
			}
		}
	}
	return false
}
