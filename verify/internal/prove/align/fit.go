package align

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A view is a call as the script would have it.
type view struct {
	call *call
	// tag is the part that the call's records name, or nil.
	tag *part
	// who has the script's names. One that is absent or not understood is empty.
	who bench.Call
	// before has the logged names of the call before.
	before bench.Call
}

func newView(s *script, g *guess, c *call) view {
	return view{call: c, tag: s.find(c.Scenario), who: bench.Call{
		Tool:   g.meaning(toolName, c.Who.Tool),
		User:   g.meaning(userName, c.Who.User),
		Tenant: g.meaning(tenantName, c.Who.Tenant),
		Agent:  g.meaning(agentName, c.Who.Agent),
	}}
}

func (a *aligner) view(calls []*call, i int) view {
	v := newView(a.script, a.guess, calls[i])
	if i > 0 {
		v.before = calls[i-1].Who
	}
	return v
}

// mayBeLooseIn reports whether the call may belong to a scenario whose steps are not known.
func (v *view) mayBeLooseIn(p *part) bool {
	return p != nil && !p.isKnown && (v.tag == nil || v.tag == p)
}

// costOfNames says how badly the call's names fit a step. It is 0 unless one of them is plainly another's.
func (v *view) costOfNames(p *part, s *step) (cost int) {
	if v.tag != nil && v.tag != p || v.who.Tool != "" && v.who.Tool != s.call.Tool {
		return impossible
	}
	if v.who.User != "" && v.who.User != s.call.User {
		cost += costOfName
	}
	if v.who.Tenant != "" && v.who.Tenant != s.call.Tenant && v.who.Tenant != s.home {
		cost += costOfName
	}
	if p.hasElsewhere(v.who.Agent, s) {
		cost += costOfAgent
	}
	return cost
}

// hasElsewhere reports whether an agent makes another of the part's calls, and not those of this step.
func (p *part) hasElsewhere(agent string, s *step) bool {
	return agent != "" && agent != s.call.Agent &&
		slices.ContainsFunc(p.steps, func(other step) bool { return other.call.Agent == agent })
}

// costsOfPairing returns what it costs to give a call the first position of a segment, and any of the others.
func (a *aligner) costsOfPairing(v *view, segment int) (first, others int) {
	s := a.segments[segment].step
	if s == nil {
		return impossible, impossible
	}
	cost := v.costOfNames(a.segments[segment].part, s)
	if cost == impossible {
		return impossible, impossible
	}
	// A fan-out under a wrong name is one fault, and must not cost more than to give the scenario up.
	cost /= s.call.Count
	before := s
	if segment > 0 && a.segments[segment-1].step != nil {
		before = a.segments[segment-1].step
	}
	return cost + v.costOfStrangers(s, before), cost + v.costOfStrangers(s, s)
}

// costOfStrangers weighs the names that are not understood. Whatever an adapter calls its users, the name changes
// from one call to the next where the script's does, and that is enough for a first alignment.
func (v *view) costOfStrangers(s, before *step) int {
	cost := func(understood, logged, loggedBefore, name, nameBefore string) int {
		switch {
		case understood != "", logged == "" && name == "":
			return 0
		case logged != "" && (logged == loggedBefore) != (name == nameBefore):
			return costOfStranger + costOfRhythm
		}
		return costOfStranger
	}
	logged := v.call.Who
	return cost(v.who.Tool, logged.Tool, v.before.Tool, s.call.Tool, before.call.Tool) +
		cost(v.who.User, logged.User, v.before.User, s.call.User, before.call.User) +
		cost(v.who.Tenant, logged.Tenant, v.before.Tenant, s.call.Tenant, before.call.Tenant)
}

// costOfOutcome says whether the call fared otherwise than the result saw. A limit lets the first calls through.
func (v *view) costOfOutcome(s *segment, position int) int {
	if s.step == nil || s.step.allowed < 0 || v.call.WasAllowed() == (position-s.start < s.step.allowed) {
		return 0
	}
	return costOfOutcome
}
