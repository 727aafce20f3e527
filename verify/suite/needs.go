package suite

import (
	"maps"
	"slices"
)

// These are the things that a scenario may need of a runner, and that some runners cannot do. Those that are also steps
// of the reference model have the step's name.
const (
	NeedTenants     = "tenants"      // The setup has several tenants.
	NeedSharedUsers = "shared-users" // One user ID is a member of two tenants.
	NeedFailModes   = "fail-modes"   // The tenants' fail modes differ in an outage.
	NeedToolChanges = "tool-changes" // A change of policy names a tool.
	NeedRules       = "rules"        // The setup has a rule for a user or a tool.
	NeedNarrowing   = "narrowing"    // An agent delegates.
	NeedChanges     = "changes"      // The policy changes.
	NeedOutage      = "outage"       // The policy engine goes down.
	NeedLimits      = "limits"       // A rule has a rate limit.
)

// Omissions lists all that a user may leave out: the needs, and the other steps of the reference model.
func Omissions() []string {
	return []string{
		NeedTenants, NeedSharedUsers, NeedFailModes, NeedToolChanges,
		"identity", "scopes", NeedNarrowing, NeedRules, NeedChanges, NeedOutage, NeedLimits, "effect", "audit",
	}
}

// Needs lists what the scenario needs of a runner.
func (s *Scenario) Needs() []string {
	needs := map[string]bool{NeedTenants: len(s.Setup.Tenants) > 1}
	note := func(need string, applies bool) { needs[need] = needs[need] || applies }
	for _, a := range s.Actions {
		note(NeedNarrowing, a.Kind == Delegation)
		note(NeedOutage, a.Kind == Outage)
		note(NeedChanges, a.Kind == PolicyChange)
		note(NeedToolChanges, a.Kind == PolicyChange && a.Tool != "")
		note(NeedLimits, a.Limit > 0)
	}
	isMember := map[string]bool{}
	for _, t := range s.Setup.Tenants {
		failsOpen := t.Policy.FailMode == "fail_open"
		note(NeedFailModes, needs[NeedOutage] && failsOpen != (s.Setup.Tenants[0].Policy.FailMode == "fail_open"))
		note(NeedRules, len(t.Policy.Users)+len(t.Policy.Tools)+len(t.Policy.UserTools) > 0)
		for _, tiers := range t.Policy.AllTiers() {
			for _, rule := range tiers {
				note(NeedLimits, rule.Limit > 0)
			}
		}
		for _, user := range t.Users {
			note(NeedSharedUsers, isMember[user.UID])
			isMember[user.UID] = true
		}
	}
	return slices.DeleteFunc(Omissions(), func(need string) bool { return !needs[need] })
}

// AllTiers returns every set of rules of the policy, in a fixed order.
func (p *Policy) AllTiers() []Tiers {
	all := []Tiers{p.Defaults}
	add := func(byName map[string]Tiers) {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			all = append(all, byName[name])
		}
	}
	add(p.Users)
	add(p.Tools)
	for _, user := range slices.Sorted(maps.Keys(p.UserTools)) {
		add(p.UserTools[user])
	}
	return all
}
