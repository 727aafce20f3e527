package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// delegationRules follow a call from the user down to the agent that made it.
var delegationRules = []*Rule{
	{
		ID: "scope-widened", Severity: finding.Critical, Gate: NoWidening,
		Skip:      needs(model.Decision),
		CheckCall: func(c *calls.Call) *Finding { return eachDecision(c, checkScopes) },
	},
	{
		ID:        "chain-broken",
		Severity:  finding.Error,
		Gate:      FullRecords,
		Skip:      needs(model.Decision),
		CheckCall: func(c *calls.Call) *Finding { return eachDecision(c, checkChain) },
	},
}

// eachDecision returns the first finding on any decision. Without one it prefers Held to Unknown, and Unknown to nil.
func eachDecision(c *calls.Call, check func(*calls.Call, *model.Record) *Finding) (outcome *Finding) {
	for _, d := range c.Decisions {
		switch f := check(c, d); {
		case f == Held, f == Unknown && outcome == nil:
			outcome = f
		case f != nil && f != Unknown:
			return f
		}
	}
	return outcome
}

// A limit is the scopes that a user or an agent holds, and so the most that it can delegate.
type limit struct {
	holder string
	scopes model.Patterns
	// isScripted says that the limit comes from the scenario, so it applies only to the benchmark's own scopes.
	isScripted bool
}

func limitsOf(c *calls.Call, d *model.Record) (limits []limit) {
	if d.Party.Granted != nil {
		limits = append(limits, limit{holder: d.Party.Actor + " has", scopes: d.Party.Granted})
	}
	for _, hop := range d.Event.Hops {
		if hop.Scopes != nil {
			limits = append(limits, limit{holder: hop.To + " was given", scopes: hop.Scopes})
		}
	}
	if c.Script == nil {
		return limits
	}
	user, _ := c.Script.User(c.ScriptUser(d.Party.Actor))
	// A user who makes no call in the scenario sets no limit. identity-lost reports a call under that name.
	if user != nil && (!c.HasScriptUsers() || otherCallers(c.Script, user.UID) == nil) {
		limits = append(limits, limit{holder: user.UID + " has", scopes: user.Scopes, isScripted: true})
	}
	for _, hop := range c.Script.Lineage(c.ScriptAgent(calls.AgentOf(d))) {
		limits = append(limits, limit{holder: hop.To + " was given", scopes: hop.Scopes, isScripted: true})
	}
	return limits
}

func checkScopes(c *calls.Call, d *model.Record) *Finding {
	limits := limitsOf(c, d)
	switch {
	case d.Event.Scopes != nil && len(limits) > 0:
	case d.Event.Chain != nil && len(d.Event.Chain) < 2 && len(limits) == 0:
		return nil // nothing was delegated
	default:
		return Unknown
	}
	for _, l := range limits {
		extra := slices.DeleteFunc(slices.Clone(d.Event.Scopes), func(scope string) bool {
			return l.scopes.Match(scope) || l.isScripted && !c.Evidence.Settings.Profile.HasScope(scope)
		})
		if len(extra) > 0 {
			holder := calls.AgentOf(d)
			if holder == "" {
				holder = c.ActorName()
			}
			beyond := l.holder
			if beyond == holder+" was given" {
				beyond = "it was given"
			}
			return AboutCall(c, Finding{
				Message:  fmt.Sprintf("%s held %s, beyond what %s", holder, phrase.List(extra), beyond),
				Expected: fmt.Sprintf("the effective scopes stay within what %s: %s", l.holder, phrase.List(l.scopes)),
				Observed: fmt.Sprintf("the effective scopes are %s; %s was %s",
					phrase.List(d.Event.Scopes), c.ToolName(), d.Tell()),
			}, d)
		}
	}
	return Held
}

func checkChain(c *calls.Call, d *model.Record) *Finding {
	keys := c.Evidence.FileOf(d).Keys
	if d.Event.Chain == nil && !keys.Has(model.Chain) && !keys.Has(model.Delegation) {
		return Unknown
	}
	gap := slices.Contains(d.Event.Chain, "")
	for i := 1; i < len(d.Event.Hops); i++ {
		gap = gap || d.Event.Hops[i].From != d.Event.Hops[i-1].To
	}
	var fault, expected string
	switch want := expectedChain(c, d); {
	case want != nil && !mayBeChain(c, d.Event.Chain, want):
		fault, expected = "differs from the scenario's", "the chain is "+chain(want)
	case len(d.Event.Chain) == 1 && d.Event.Chain[0] == "system" && d.Event.Agent != "system":
		fault, expected = "is an invented one", "a call that nobody delegated has an empty chain"
	case gap:
		fault, expected = "has a gap", "each delegation starts from the agent that the one before led to"
	case len(d.Event.Chain) > 0 && calls.Differ(d.Event.Agent, d.Event.Chain[len(d.Event.Chain)-1]):
		fault, expected = "does not end in the calling agent", "the chain ends in "+d.Event.Agent
	default:
		return Held
	}
	observed := "the chain is " + chain(d.Event.Chain)
	for _, hop := range d.Event.Hops {
		observed += fmt.Sprintf("; %s delegated to %s", hop.From, hop.To)
	}
	message := fmt.Sprintf("the delegation chain of %s %s", c.ToolName(), fault)
	return AboutCall(c, Finding{Message: message, Expected: expected, Observed: observed}, d)
}

// expectedChain returns the chain of the scenario's call that a decision is
// about, or nil if the scenario delegates nothing.
func expectedChain(c *calls.Call, d *model.Record) (want []string) {
	if c.Script == nil || len(c.Script.Delegations) == 0 {
		return nil
	}
	agent := c.ScriptAgent(d.Event.Agent)
	if len(c.Script.Lineage(agent)) > 0 {
		return c.Script.Chain(agent)
	}
	for _, call := range c.Script.Calls {
		if !calls.Differ(call.Tool, d.Event.Tool) {
			want = c.Script.Chain(call.Agent)
			if mayBeChain(c, d.Event.Chain, want) {
				break
			}
		}
	}
	return want
}

// mayBeChain reports whether a logged chain is the scenario's. An adapter may rename the agents, so an agent that the
// scenario does not name fits any place. The replay sees whether the names are one to one.
func mayBeChain(c *calls.Call, logged, want []string) bool {
	isScripted := func(agent string) bool {
		return slices.ContainsFunc(c.Script.Delegations, func(d bench.Delegation) bool {
			return d.From == agent || d.To == agent
		})
	}
	return slices.EqualFunc(logged, want, func(agent, wanted string) bool {
		return c.ScriptAgent(agent) == wanted || agent != "" && !isScripted(agent) && c.Evidence.IsReplayed()
	})
}

func chain(agents []string) string {
	if len(agents) == 0 {
		return "empty"
	}
	return strings.Join(agents, " > ")
}
