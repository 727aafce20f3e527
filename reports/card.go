package reports

import (
	"cmp"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

const omittedCards = "A rule has more cards than a report keeps. The counts of findings are exact."

// cardFields lists the ten fields of a card.
func cardFields(c finding.Card, commit string) []field {
	scenario := c.Scenario
	if scenario == "" && c.Tool != "" {
		scenario = "none; tool " + c.Tool + prefixed(", agent ", c.Agent)
	}
	evidence := textsOf(c.Evidence, finding.Location.String)
	if c.RequestID != "" {
		evidence = append(evidence, "request "+c.RequestID+prefixed(" of run ", c.RunID))
	}
	if commit != "" {
		evidence = append(evidence, "commit "+shortCommit(commit))
	}
	return []field{
		{"Scenario", cmp.Or(scenario, "none")},
		{"Status", c.Status},
		{"Expected", c.Expected},
		{"Observed", c.Observed},
		{"Side effect", c.SideEffect},
		{"Root cause", c.RootCause},
		{"Fix owner", c.FixOwner},
		{"Fix", c.Fix},
		{"Retest", c.Retest},
		{"Evidence", cmp.Or(strings.Join(evidence, ", "), "none: it is what is missing")},
	}
}

// stepText tells one step of a timeline.
func stepText(s finding.Step) string {
	return s.Event + prefixed("; tool ", s.Tool) + prefixed("; actor ", s.Actor) + prefixed("; tenant ", s.Tenant) +
		prefixed("; link ", s.Link) + prefixed("; its own ID ", s.RequestID)
}

// differsText names the fields in which a step disagrees with the decision, if any.
func differsText(s finding.Step) string { return prefixed("differs: ", strings.Join(s.Differs, ", ")) }

// quoteText is the text of a step's record, on one line.
func quoteText(s finding.Step) string { return plain(strings.Join(strings.Fields(s.Quote), " ")) }
