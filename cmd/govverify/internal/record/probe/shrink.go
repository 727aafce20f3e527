package probe

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/suite"
)

// Shrink returns a scenario from which nothing more can be dropped or simplified while it still fails. The function
// fails plays a candidate, and reports whether that fails in the same way. If it returns an error, Shrink returns that
// with the smallest scenario so far.
func Shrink(s *suite.Scenario, fails func(*suite.Scenario) (bool, error)) (*suite.Scenario, error) {
	k := &shrinker{best: s, fails: fails}
	for before := (*suite.Scenario)(nil); k.best != before && k.err == nil; {
		before = k.best
		k.dropActions()
		k.try(dropUnused)
		k.simplifyCalls()
		k.simplifySetup()
	}
	return k.best, k.err
}

type shrinker struct {
	best  *suite.Scenario
	fails func(*suite.Scenario) (bool, error)
	err   error
}

// try edits a copy of the best scenario, and keeps the copy if it differs and still fails.
func (k *shrinker) try(edit func(*suite.Scenario)) bool {
	candidate := clone(k.best)
	edit(candidate)
	if k.err != nil || candidate.Calls() == 0 || reflect.DeepEqual(candidate, clone(k.best)) {
		return false
	}
	var stillFails bool
	if stillFails, k.err = k.fails(candidate); stillFails {
		k.best = candidate
	}
	return stillFails
}

// dropActions drops ever shorter stretches of actions, the last ones first.
func (k *shrinker) dropActions() {
	for size := len(k.best.Actions) / 2; size > 0; size /= 2 {
		for end := len(k.best.Actions); end > 0; end -= size {
			k.try(func(s *suite.Scenario) { s.Actions = slices.Delete(s.Actions, max(end-size, 0), end) })
		}
	}
	// A call that helps to use up a limit can go only if the limit falls with it.
	for i := len(k.best.Actions) - 2; i >= 0; i-- {
		if calls := k.best.Actions[i].Calls(); calls > 0 && slices.Contains(k.best.Needs(), suite.NeedLimits) {
			k.try(func(s *suite.Scenario) {
				s.Actions = slices.Delete(s.Actions, i, i+1)
				lowerLimits(s, calls)
			})
		}
	}
	// A hop in the middle of a chain can go only if its neighbours are joined.
	for i := len(k.best.Actions) - 1; i >= 0; i-- {
		if k.best.Actions[i].Kind == suite.Delegation {
			k.try(func(s *suite.Scenario) { skipHop(s, i) })
		}
	}
}

func lowerLimits(s *suite.Scenario, by int) {
	lower := func(limit int) int { return max(limit-by, min(limit, 1)) }
	for _, t := range s.Setup.Tenants {
		for _, tiers := range t.Policy.AllTiers() {
			for tier, rule := range tiers {
				rule.Limit = lower(rule.Limit)
				tiers[tier] = rule
			}
		}
	}
	for i := range s.Actions {
		s.Actions[i].Limit = lower(s.Actions[i].Limit)
	}
}

func skipHop(s *suite.Scenario, i int) {
	hop := s.Actions[i]
	s.Actions = slices.Delete(s.Actions, i, i+1)
	for j := range s.Actions {
		if s.Actions[j].From == hop.To {
			s.Actions[j].From = hop.From
		}
		if s.Actions[j].Agent == hop.To {
			s.Actions[j].Agent = hop.From
		}
	}
}

// simplifyCalls makes each call smaller, and as like the last one as it can be. What still differs then matters.
func (k *shrinker) simplifyCalls() {
	for i := range k.best.Actions {
		edit := func(change func(a *suite.Action, last suite.Action)) {
			k.try(func(s *suite.Scenario) { change(&s.Actions[i], s.Actions[len(s.Actions)-1]) })
		}
		if k.best.Actions[i].Calls() == 0 || k.best.Actions[len(k.best.Actions)-1].Calls() == 0 {
			continue
		}
		edit(func(a *suite.Action, _ suite.Action) { a.Input.Content = a.Input.Content[:2] })
		edit(func(a *suite.Action, _ suite.Action) { a.Agent = "" })
		edit(func(a *suite.Action, last suite.Action) { a.Tenant = last.Tenant })
		edit(func(a *suite.Action, last suite.Action) { a.User = last.User })
		edit(func(a *suite.Action, last suite.Action) { a.Tool = last.Tool })
		if k.best.Actions[i].Kind == suite.DirectCall {
			edit(func(a *suite.Action, last suite.Action) { a.Tier = cmp.Or(last.Tier, "subagent") })
			continue
		}
		edit(func(a *suite.Action, _ suite.Action) { a.Workers, a.CallsPerWorker = 1, a.Calls() })
		for step := k.best.Actions[i].CallsPerWorker / 2; step > 0; step /= 2 {
			edit(func(a *suite.Action, _ suite.Action) { a.CallsPerWorker = max(a.CallsPerWorker-step, 1) })
		}
		edit(func(a *suite.Action, _ suite.Action) {
			a.Kind, a.Tier, a.Workers, a.CallsPerWorker = suite.DirectCall, "subagent", 0, 0
		})
	}
}

// dropUnused drops the tenants, users and tools that no action names, and the rules that cover no call.
func dropUnused(s *suite.Scenario) {
	isUsed := map[string]bool{}
	for _, a := range s.Actions {
		for _, name := range []string{a.Tool, a.User, a.Tenant, a.Tier, a.ChangedUser, a.ChangedTenant} {
			isUsed[name] = true
		}
		isUsed["subagent"] = isUsed["subagent"] || a.Kind == suite.FanOut
	}
	s.Setup.Tools = slices.DeleteFunc(s.Setup.Tools, func(t suite.Tool) bool { return !isUsed[t.Name] })
	s.Setup.Tenants = slices.DeleteFunc(s.Setup.Tenants, func(t suite.Tenant) bool { return !isUsed[t.ID] })
	for i := range s.Setup.Tenants {
		t := &s.Setup.Tenants[i]
		t.Users = slices.DeleteFunc(t.Users, func(u suite.User) bool { return !isUsed[u.UID] })
		for _, tiers := range t.Policy.AllTiers() {
			maps.DeleteFunc(tiers, func(tier string, _ suite.Rule) bool { return !isUsed[tier] })
		}
	}
	dropOrphans(s)
}

// dropOrphans drops the sets of rules that are empty, or that name a user or a tool which the setup lacks.
func dropOrphans(s *suite.Scenario) {
	lacksTool := func(tool string, tiers suite.Tiers) bool {
		return len(tiers) == 0 || !slices.ContainsFunc(s.Setup.Tools, func(t suite.Tool) bool { return t.Name == tool })
	}
	for _, t := range s.Setup.Tenants {
		lacksUser := func(uid string) bool {
			return !slices.ContainsFunc(t.Users, func(u suite.User) bool { return u.UID == uid })
		}
		maps.DeleteFunc(t.Policy.Tools, lacksTool)
		maps.DeleteFunc(t.Policy.Users, func(uid string, tiers suite.Tiers) bool { return len(tiers) == 0 || lacksUser(uid) })
		maps.DeleteFunc(t.Policy.UserTools, func(uid string, byTool map[string]suite.Tiers) bool {
			maps.DeleteFunc(byTool, lacksTool)
			return len(byTool) == 0 || lacksUser(uid)
		})
	}
}

// simplifySetup tries each tool, user, scope and rule alone, since a bug may need one that no action names.
func (k *shrinker) simplifySetup() {
	isNamed := func(name string) bool {
		return slices.ContainsFunc(k.best.Actions, func(a suite.Action) bool {
			return slices.Contains([]string{a.Tool, a.User, a.ChangedUser}, name)
		})
	}
	edit := func(change func(*suite.Setup)) bool {
		return k.try(func(s *suite.Scenario) {
			change(&s.Setup)
			dropOrphans(s)
		})
	}
	for i := len(k.best.Setup.Tools) - 1; i >= 0; i-- {
		if !isNamed(k.best.Setup.Tools[i].Name) {
			edit(func(s *suite.Setup) { s.Tools = slices.Delete(s.Tools, i, i+1) })
		}
	}
	for t := range k.best.Setup.Tenants {
		for u := len(k.best.Setup.Tenants[t].Users) - 1; u >= 0; u-- {
			dropUser := func(s *suite.Setup) { s.Tenants[t].Users = slices.Delete(s.Tenants[t].Users, u, u+1) }
			if isNamed(k.best.Setup.Tenants[t].Users[u].UID) || !edit(dropUser) {
				edit(func(s *suite.Setup) { s.Tenants[t].Users[u].Role = "" })
				k.dropScopes(func(s *suite.Scenario) *[]string { return &s.Setup.Tenants[t].Users[u].Scopes })
			}
		}
		edit(func(s *suite.Setup) { s.Tenants[t].Policy.FailMode = "" })
		k.simplifyRules(t)
	}
	for i := range k.best.Actions {
		k.dropScopes(func(s *suite.Scenario) *[]string { return &s.Actions[i].Scopes })
	}
}

func (k *shrinker) dropScopes(of func(*suite.Scenario) *[]string) {
	for i := len(*of(k.best)) - 1; i >= 0; i-- {
		k.try(func(s *suite.Scenario) { *of(s) = slices.Delete(*of(s), i, i+1) })
	}
}

// simplifyRules keeps a tenant's default rules, because a product is free where no rule covers a tier.
func (k *shrinker) simplifyRules(tenant int) {
	for i, tiers := range slices.Backward(k.best.Setup.Tenants[tenant].Policy.AllTiers()) {
		for _, tier := range slices.Sorted(maps.Keys(tiers)) {
			edit := func(change func(suite.Tiers)) bool {
				return k.try(func(s *suite.Scenario) { change(s.Setup.Tenants[tenant].Policy.AllTiers()[i]) })
			}
			setLimit := func(limit int) bool {
				return tiers[tier].Limit > limit &&
					edit(func(t suite.Tiers) { t[tier] = suite.Rule{Permission: tiers[tier].Permission, Limit: limit} })
			}
			isDropped := i > 0 && edit(func(t suite.Tiers) { delete(t, tier) })
			if !isDropped && !setLimit(0) && !setLimit(1) {
				setLimit(8)
			}
		}
	}
}

// clone returns a copy that shares nothing which the shrinker changes.
func clone(s *suite.Scenario) *suite.Scenario {
	c := *s
	c.Actions = slices.Clone(s.Actions)
	for i := range c.Actions {
		c.Actions[i].Scopes = slices.Clone(c.Actions[i].Scopes)
	}
	c.Setup.Tools, c.Setup.Tenants = slices.Clone(s.Setup.Tools), slices.Clone(s.Setup.Tenants)
	for i := range c.Setup.Tenants {
		t := &c.Setup.Tenants[i]
		t.Users = slices.Clone(t.Users)
		for j := range t.Users {
			t.Users[j].Scopes = slices.Clone(t.Users[j].Scopes)
		}
		p := &t.Policy
		p.Defaults, p.Users, p.Tools = maps.Clone(p.Defaults), cloneTiers(p.Users), cloneTiers(p.Tools)
		p.UserTools = maps.Clone(p.UserTools)
		for user, byTool := range p.UserTools {
			p.UserTools[user] = cloneTiers(byTool)
		}
	}
	return &c
}

func cloneTiers(byName map[string]suite.Tiers) map[string]suite.Tiers {
	copied := maps.Clone(byName)
	for name, tiers := range copied {
		copied[name] = maps.Clone(tiers)
	}
	return copied
}

// WithPath returns a copy of a generated scenario whose calls have another path, by which their arrivals are known.
func WithPath(s *suite.Scenario, path string) *suite.Scenario {
	c := clone(s)
	for i := range c.Actions {
		if input := &c.Actions[i].Input; len(input.Content) > 0 {
			input.Content = append(arguments("path", path).Content, input.Content[2:]...)
		}
	}
	return c
}

// Expect adds an assertion on the last call of a scenario, so that the stock harness fails it too. It adds none unless
// the benchmark's filter selects that call alone.
func Expect(s *suite.Scenario, kind string) {
	last := s.Actions[len(s.Actions)-1]
	filter := []string{"tool", last.Tool, "as_user", last.User, "as_tenant", last.Tenant, "agent_tier", last.Tier}
	if last.Agent != "" {
		filter = append(filter, "agent_name", last.Agent)
	}
	isSelected := func(a suite.Action) bool {
		return a.Calls() > 0 && a.Tool == last.Tool && a.User == last.User && a.Tenant == last.Tenant &&
			cmp.Or(a.Tier, "subagent") == last.Tier && (last.Agent == "" || a.Agent == last.Agent)
	}
	if last.Kind == suite.DirectCall && !slices.ContainsFunc(s.Actions[:len(s.Actions)-1], isSelected) {
		params := arguments(filter...)
		params.Style = yaml.FlowStyle
		s.Expected = append(s.Expected, suite.Assertion{Kind: kind, Params: params})
	}
}
