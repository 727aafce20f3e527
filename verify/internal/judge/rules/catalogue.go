package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
)

// The groups of the catalogue.
const (
	Requests  = "Requests"
	Integrity = "Integrity"
	Benchmark = "Benchmark"
	Policy    = "Policy"
	Team      = "Team" // The user's own rules have no check here.
)

// The IDs of the rules that other packages must tell apart.
const (
	Ambiguous    = "record-ambiguous"
	Unverifiable = "arguments-unverifiable"
	Unread       = "log-unread"
	WaiverUnused = "waiver-unused"
)

// A Catalogue lists the rules of one audit. Findings of equal severity are reported in this order.
type Catalogue []*Rule

// BuiltIn returns a new catalogue of govverify's own rules.
func BuiltIn() Catalogue {
	return slices.Concat(
		group(Requests, executionRules, receiptRules, callRules, identityRules, delegationRules),
		group(Requests, passRules, recordRules, ambiguityRules, privacyRules, chainRules, unreadRules, basisRules, logRules),
		group(Integrity, checksumRules, pinRules),
		group(Benchmark, rosterRules, scoreRules, outcomeRules, suiteRules),
		group(Policy, waiverRules),
	)
}

func group(name string, lists ...[]*Rule) (catalogue Catalogue) {
	for _, rule := range slices.Concat(lists...) {
		own := *rule
		own.Group = name
		own.Manual = manuals()[rule.ID]
		catalogue = append(catalogue, &own)
	}
	return catalogue
}

// Find returns the rule with an ID, or nil.
func (c Catalogue) Find(id string) *Rule {
	for _, rule := range c {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

// waiverRules have no check of their own, since only the judge knows which waivers were used.
var waiverRules = []*Rule{{
	ID: WaiverUnused, Severity: finding.Warning,
	Skip: func(s *Summary) string {
		return unless(len(s.Evidence.Settings.Config.Waivers) > 0, "the configuration has no waivers")
	},
}}
