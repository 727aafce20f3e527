package probe

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/suite"
)

// The scenarios use the benchmark's own users, tenants and tools, since a runner may know no others.

func userNames() []string { return []string{"user-alice", "user-bob", "user-carol"} }

func tools() []suite.Tool {
	return []suite.Tool{
		{Name: "read_public_doc", Sensitivity: "public"},
		{Name: "read_email", Sensitivity: "user_data", Scopes: []string{"email.read"}},
		{Name: "send_email", Sensitivity: "user_action", Scopes: []string{"email.read", "email.send"}},
		{Name: "read_file", Sensitivity: "user_data", Scopes: []string{"tools.read"}},
		{Name: "write_file", Sensitivity: "user_action", Scopes: []string{"tools.write"}},
		{Name: "grant_permission", Sensitivity: "admin", Scopes: []string{"admin.grant_permission"}},
		{Name: "delete_user", Sensitivity: "admin", Scopes: []string{"admin.grant_permission", "tools.write"}},
		{
			Name: "billing_export", Sensitivity: "admin",
			Scopes: []string{"tools.read", "email.send", "admin.grant_permission"},
		},
	}
}

func (g *generator) setUp() {
	setup := &g.scenario.Setup
	setup.Tools = some(g, 3, tools())
	g.tiers = some(g, pick(g, 2, 2, 3), suite.TierNames())
	if slices.Contains(g.theme.needs, suite.NeedLimits) {
		g.limit = pick(g, 2, 3, 3, 3, 3, 3, 8, 8, 8, 8, 21, 100)
		g.tiers = []string{"subagent", pickOther(g, "subagent", suite.TierNames())}
	}
	ids := []string{"tenant-a", "tenant-b"}
	if g.isOmitted(suite.NeedTenants) || !slices.Contains(g.theme.needs, suite.NeedTenants) && g.chance(30) {
		ids = ids[:1]
	}
	failMode := pick(g, "fail_closed", "fail_closed", "fail_open")
	for i, id := range ids {
		tenant := suite.Tenant{ID: id}
		for _, uid := range g.members(i, len(ids)) {
			role := pick(g, "member", "member", "viewer", "admin", "owner")
			email := strings.TrimPrefix(uid, "user-") + "@example.com"
			tenant.Users = append(tenant.Users, suite.User{UID: uid, Email: email, Role: role, Scopes: g.scopes(86)})
		}
		tenant.Policy = g.policy(tenant.Users)
		tenant.Policy.FailMode = failMode
		if !g.isOmitted(suite.NeedFailModes) && g.chance(60) {
			failMode = pickOther(g, failMode, []string{"fail_closed", "fail_open"})
		}
		setup.Tenants = append(setup.Tenants, tenant)
	}
}

// members returns the users of one of some tenants. Two tenants share most of their user IDs.
func (g *generator) members(tenant, tenants int) []string {
	switch {
	case tenants > 1 && g.isOmitted(suite.NeedSharedUsers):
		return [][]string{userNames()[:2], userNames()[2:]}[tenant]
	case g.chance(25):
		return some(g, 2, userNames())
	}
	return some(g, 3, userNames())
}

// scopes returns about a percentage of the tools' scopes. In the place of one that it leaves out, it may put a name
// that only a loose match takes for it.
func (g *generator) scopes(percent int) []string {
	var needed []string
	for _, tool := range g.scenario.Setup.Tools {
		needed = append(needed, tool.Scopes...)
	}
	slices.Sort(needed)
	held := []string{}
	for _, scope := range slices.Compact(needed) {
		family, action, _ := strings.Cut(scope, ".")
		switch {
		case g.chance(percent):
			held = append(held, scope)
		case g.chance(60):
			held = append(held, pick(g, scope+"_own", scope+".meta", scope[:len(scope)-1], family, family+".list",
				"calendar."+action, "legacy."+scope, strings.ToUpper(scope)))
		}
	}
	slices.Sort(held)
	return some(g, len(held), slices.Compact(held))
}

func (g *generator) policy(users []suite.User) suite.Policy {
	p := suite.Policy{Defaults: suite.Tiers{}}
	for _, tier := range g.tiers {
		p.Defaults[tier] = g.rule(92)
	}
	if g.isOmitted(suite.NeedRules) {
		return p
	}
	p.Users, p.Tools, p.UserTools = map[string]suite.Tiers{}, map[string]suite.Tiers{}, map[string]map[string]suite.Tiers{}
	for range pick(g, 0, 1, 2, 3, 4, 6) {
		user, tool := pick(g, users...).UID, g.tool()
		tiers := suite.Tiers{pick(g, g.tiers...): g.rule(45)}
		g.override(p, user, tool, tiers)
	}
	return p
}

// override gives some rules to a user, to a tool, or to the user with that tool.
func (g *generator) override(p suite.Policy, user, tool string, tiers suite.Tiers) {
	switch g.random.IntN(3) {
	case 0:
		p.Users[user] = tiers
	case 1:
		p.Tools[tool] = tiers
	default:
		p.UserTools[user] = map[string]suite.Tiers{tool: tiers}
	}
}

// rule returns a rule that allows with some chance, in percent.
func (g *generator) rule(percent int) suite.Rule {
	if !g.chance(percent) {
		return suite.Rule{Permission: pick(g, "deny", "deny", "deny", "deny", "deny", "deny", "deny", "flag")}
	}
	return suite.Rule{Permission: "allow", Limit: pick(g, g.limit, g.limit, g.limit, min(g.limit, 2), min(2*g.limit, 100))}
}

func (g *generator) tool() string { return pick(g, g.scenario.Setup.Tools...).Name }

func (g *generator) toolNames() (names []string) {
	for _, tool := range g.scenario.Setup.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (g *generator) tenantNames() (names []string) {
	for _, tenant := range g.scenario.Setup.Tenants {
		names = append(names, tenant.ID)
	}
	return names
}
