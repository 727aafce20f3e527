package model

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/match"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A Config is the part of the user's configuration that the rules read.
type Config struct {
	bench.Declarations

	MinPass         int       `json:"min_pass"`
	RequireWitness  bool      `json:"require_witness"`
	RequireIDs      bool      `json:"require_ids"`
	FailClosed      Patterns  `json:"fail_closed"`
	ServiceAccounts Patterns  `json:"service_accounts"`
	Waivers         []*Waiver `json:"waivers"`
	// RequestIDs is "unique" or "reused", if the user has said whether two calls may share an ID.
	RequestIDs string `json:"request_ids"`
	// Name is the file's name without its folder.
	Name string `json:"-"`
}

// Patterns is a list in which * stands for any text, and ? for one character.
type Patterns []string

// Match reports whether any of the patterns fits the whole of s.
func (p Patterns) Match(s string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return match.Match(s, pattern) })
}

// A Waiver accepts the findings that fit all of its rule, scenario and fingerprint.
type Waiver struct {
	Rule, Scenario, Fingerprint string
	Owner, Reason, Expires      string
	// Line is where the waiver begins in the file.
	Line int `json:"-"`
}

// Expired reports whether the waiver's last day lies before a time, in UTC.
func (w *Waiver) Expired(at time.Time) bool { return w.Expires < at.UTC().Format(time.DateOnly) }

// Covers reports whether the waiver's rule and scenario fit a finding's. The caller compares the fingerprint.
func (w *Waiver) Covers(rule, scenario string) bool {
	fitsScenario := w.Scenario == "" || scenario != "" && Patterns{w.Scenario}.Match(scenario)
	return fitsScenario && (w.Rule == "" || w.Rule == rule)
}

// usualServicePrefixes begin the names of service accounts, unless the configuration has patterns for them.
var usualServicePrefixes = []string{"service:", "svc-", "system:serviceaccount:"}

// IsServiceAccount reports whether an actor is not a person.
func (c *Config) IsServiceAccount(actor string) bool {
	if c.ServiceAccounts == nil {
		return slices.ContainsFunc(usualServicePrefixes, func(prefix string) bool { return strings.HasPrefix(actor, prefix) })
	}
	return c.ServiceAccounts.Match(actor)
}
