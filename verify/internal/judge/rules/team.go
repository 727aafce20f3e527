package rules

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
)

// Team is the group of a team's own rules. They have no check here, since package team evaluates them.
const Team = "Team"

// AboutCall completes a finding of a team's rule with what the call's records tell.
func AboutCall(c *calls.Call, f Finding) *Finding { return aboutCall(c, f) }

// Described returns the rules as the model has them.
func (c Catalogue) Described() []finding.Rule {
	var all []finding.Rule
	for _, r := range c {
		all = append(all, finding.Rule{
			ID:       r.ID,
			Group:    r.Group,
			Severity: r.Severity,
			Title:    r.Heading(),
			Summary:  r.Summary,
			When:     r.When,
			Why:      r.Why,
			Fix:      r.Fix,
		})
	}
	return all
}

// InGroup returns the rules of one group.
func (c Catalogue) InGroup(name string) (some Catalogue) {
	for _, r := range c {
		if r.Group == name {
			some = append(some, r)
		}
	}
	return some
}
