package config

import (
	"slices"

	"github.com/tidwall/match"
)

// Patterns is a list in which * stands for any text, and ? for one character.
type Patterns []string

// Match reports whether any of the patterns fits the whole of s.
func (p Patterns) Match(s string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return match.Match(s, pattern) })
}

// usualServiceAccounts apply if the configuration names none.
var usualServiceAccounts = Patterns{"service:*", "svc-*", "system:serviceaccount:*"}

// IsServiceAccount reports whether an actor is not a person.
func (c *Config) IsServiceAccount(actor string) bool {
	if c.ServiceAccounts == nil {
		return usualServiceAccounts.Match(actor)
	}
	return c.ServiceAccounts.Match(actor)
}
