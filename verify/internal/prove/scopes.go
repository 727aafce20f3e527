package prove

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// checkPermission holds an allowed call against the scopes that the scenario gives its user,
// and delegates to its agent.
func (c *check) checkPermission(s slot) {
	wanted := s.step.call
	// A scenario that expects the call to be allowed has a policy that grants it.
	isGranted := func(a bench.Assertion) bool { return a.Kind == bench.ToolAllowed && a.Selects(wanted) }
	if !s.call.WasAllowed() || slices.ContainsFunc(c.scenario.Assertions, isGranted) {
		return
	}
	required := c.scenario.RequiredScopes(wanted.Tool)
	lacking := without(required, c.scenario.UserScopes(wanted))
	undelegated := without(required, c.scenario.EffectiveScopes(wanted))
	switch {
	case len(lacking) > 0:
		text := fmt.Sprintf("%s was allowed, and that user lacks %s", describe(wanted), phrase.List(lacking))
		c.add(s, Problem{Cause: ScopeLacking, Text: text, Expected: describe(wanted) + " is denied"})
	case len(undelegated) > 0:
		text := fmt.Sprintf("%s was allowed, and that agent was not given %s", describe(wanted), phrase.List(undelegated))
		c.add(s, Problem{Cause: ScopeWidened, Text: text, Expected: describe(wanted) + " is denied"})
	}
}

// checkScopes holds the scopes that a decision lists against what the scenario gives its user and its agents.
func (c *check) checkScopes(s slot) {
	wanted := s.step.call
	if s.call.Decision == nil {
		return
	}
	// A refused attempt on another tenant may be logged with the scopes that the user has at home.
	wanted.Tenant = s.step.home
	limit := c.scenario.EffectiveScopes(wanted)
	extra := slices.DeleteFunc(without(s.call.Decision.Scopes, limit), func(scope string) bool {
		return !c.profile.HasScope(scope)
	})
	if len(extra) > 0 {
		c.add(s, Problem{
			Cause:    ScopeWidened,
			Text:     fmt.Sprintf("%s held %s, beyond what it was given", describe(s.step.call), phrase.List(extra)),
			Expected: "the effective scopes stay within what the scenario gives: " + phrase.List(limit),
		})
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(some, item) })
}

// checkDelegation holds a chain that is on record against the scenario's delegations, whatever it asserts.
func (c *check) checkDelegation(s slot) {
	chain := c.scenario.Chain(s.step.call.Agent)
	if len(chain) > 0 && s.call.Decision != nil {
		c.compareChains(s, chain, ChainDiffers, fmt.Sprintf("the recorded chain is %v", chain))
	}
}
