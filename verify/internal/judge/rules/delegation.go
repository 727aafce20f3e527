package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// eachDecision returns a check that gives the first finding on any decision. Without one it prefers Held to Unknown.
func eachDecision(check func(*calls.Call, *model.Record) *Finding) func(*calls.Call) *Finding {
	return func(c *calls.Call) (outcome *Finding) {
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
	// A bystander sets no limit. identity-lost reports a call under that name.
	if user, _ := c.Script.User(c.ScriptUser(d.Party.Actor)); user != nil && !isBystander(c, d.Party.Actor) {
		limits = append(limits, limit{holder: user.UID + " has", scopes: user.Scopes, isScripted: true})
	}
	for _, hop := range c.Script.Lineage(c.ScriptAgent(calls.AgentOf(d))) {
		limits = append(limits, limit{holder: hop.To + " was given", scopes: hop.Scopes, isScripted: true})
	}
	return limits
}

// checkScopes asks whether a decision's effective scopes lie within every limit.
func checkScopes(c *calls.Call, d *model.Record) *Finding {
	limits := limitsOf(c, d)
	switch {
	case d.Event.Chain != nil && len(d.Event.Chain) < 2 && len(limits) == 0:
		return nil // Nothing was delegated.
	case d.Event.Scopes == nil || len(limits) == 0:
		return Unknown
	}
	for _, l := range limits {
		extra := slices.DeleteFunc(slices.Clone(d.Event.Scopes), func(scope string) bool {
			return l.scopes.Match(scope) || l.isScripted && !c.Evidence.Settings.Profile.HasScope(scope)
		})
		if len(extra) > 0 {
			return AboutCall(c, "widened", d).with(phrase.List(extra), l.holder, phrase.List(l.scopes))
		}
	}
	return Held
}

// checkChain asks whether a decision's delegations lead without a gap to the calling agent.
func checkChain(c *calls.Call, d *model.Record) *Finding {
	keys, chain := c.Evidence.FileOf(d).Keys, d.Event.Chain
	if chain == nil && !keys.Has(model.Chain) && !keys.Has(model.Delegation) {
		return Unknown
	}
	hasGap := slices.Contains(chain, "")
	for i := 1; i < len(d.Event.Hops); i++ {
		hasGap = hasGap || d.Event.Hops[i].From != d.Event.Hops[i-1].To
	}
	switch want := expectedChain(c, d); {
	case want != nil && !mayBeChain(c, chain, want):
		return AboutCall(c, "not-as-scripted", d).with(phrase.Chain(want))
	case len(chain) == 1 && chain[0] == "system" && d.Event.Agent != "system":
		return AboutCall(c, "invented", d)
	case hasGap:
		return AboutCall(c, "gap", d)
	case len(chain) > 0 && calls.Differ(d.Event.Agent, chain[len(chain)-1]):
		return AboutCall(c, "other-end", d).with(d.Event.Agent)
	}
	return Held
}

// expectedChain returns the chain that the scenario gives a decision's call, or nil if it delegates nothing.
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

// mayBeChain reports whether a logged chain may be the scenario's. An adapter may rename the agents, so an agent that the
// scenario does not name fits any place. Package check verifies that the names are one to one.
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
