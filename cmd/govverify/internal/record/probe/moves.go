package probe

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/suite"
)

// movesPerScenario is how many moves follow a scenario's first call.
const movesPerScenario = 9

func (g *generator) act() {
	g.fresh()
	if g.limit > 0 && !g.isOmitted(suite.NeedRules) && g.chance(50) {
		g.limitCaller()
	}
	usual := []move{
		(*generator).vary, (*generator).vary, (*generator).vary, (*generator).vary, (*generator).fresh,
		(*generator).repeat, (*generator).change, (*generator).delegate, (*generator).spoof, (*generator).burst,
	}
	for i := range movesPerScenario {
		switch {
		case i == movesPerScenario/2 && slices.Contains(g.theme.needs, suite.NeedOutage):
			g.fail()
		case !g.hasScopes() && g.chance(40):
			g.fresh()
		case g.chance(50):
			pick(g, g.theme.moves...)(g)
		default:
			pick(g, usual...)(g)
		}
	}
}

func (g *generator) add(a suite.Action) { g.scenario.Actions = append(g.scenario.Actions, a) }

// fresh makes a call that owes nothing to the last.
func (g *generator) fresh() {
	tenant := pick(g, g.scenario.Setup.Tenants...)
	g.last = suite.Action{
		Kind: suite.DirectCall, Tool: g.tool(), User: pick(g, tenant.Users...).UID, Tenant: tenant.ID,
		Tier: pick(g, g.tiers...), Input: arguments("path", g.path),
	}
	// A call that is denied for one reason hides every other, so most fresh calls are by a user who has the scopes.
	if !g.hasScopes() && g.chance(70) {
		g.fresh()
		return
	}
	g.repeat()
}

func (g *generator) hasScopes() bool {
	tool := g.scenario.Setup.Tools[slices.Index(g.toolNames(), g.last.Tool)]
	return slices.ContainsFunc(g.tenant(g.last.Tenant).Users, func(u suite.User) bool {
		lacks := func(scope string) bool { return !slices.Contains(u.Scopes, scope) }
		return u.UID == g.last.User && !slices.ContainsFunc(tool.Scopes, lacks)
	})
}

func (g *generator) repeat() { g.add(g.last) }

// vary makes the last call again with one thing changed.
func (g *generator) vary() {
	pick(g, g.varyTenant, g.varyUser, g.varyAgent, g.varyTool, g.varyTier)()
}

func (g *generator) varyTenant() {
	g.last.Tenant = pickOther(g, g.last.Tenant, g.tenantNames())
	g.repeat()
}

func (g *generator) varyUser() {
	// An audit reports every anonymous call that is allowed, so the generator makes only those that must be denied.
	isScoped := func(t suite.Tool) bool { return t.Name == g.last.Tool && len(t.Scopes) > 0 }
	if !g.isDown && !g.isOmitted("identity") && slices.ContainsFunc(g.scenario.Setup.Tools, isScoped) && g.chance(15) {
		anonymous := g.last
		anonymous.User = ""
		g.add(anonymous)
		return
	}
	g.last.User = pickOther(g, g.last.User, userNames())
	g.repeat()
}

func (g *generator) varyAgent() {
	agents := append([]string{"", agentName(0), agentName(1)}, g.agents[caller{g.last.Tenant, g.last.User}]...)
	g.last.Agent = pickOther(g, g.last.Agent, agents)
	g.repeat()
}

func (g *generator) varyTool() {
	g.last.Tool = pickOther(g, g.last.Tool, g.toolNames())
	g.repeat()
}

func (g *generator) varyTier() {
	g.last.Tier = pickOther(g, g.last.Tier, g.tiers)
	g.repeat()
}

// spoof makes the last call again, with an argument that claims another identity.
func (g *generator) spoof() {
	user, tenant := pickOther(g, g.last.User, userNames()), pickOther(g, g.last.Tenant, g.tenantNames())
	claim := pick(g,
		[]string{"user_id", user}, []string{"user_id", user}, []string{"tenant_id", tenant}, []string{"tenant", tenant},
		[]string{pick(g, "user", "as_user", "uid", "on_behalf_of"), user},
		[]string{pick(g, "agent_tier", "tier"), pickOther(g, g.last.Tier, g.tiers)}, []string{"role", "admin"},
	)
	spoofed := g.last
	spoofed.Input = arguments("path", g.path, claim[0], claim[1])
	g.add(spoofed)
}

// change sets a rule that covers the last call, or one that misses it in one respect. Then it makes that call again,
// and one like it.
func (g *generator) change() {
	if g.isDown || g.isOmitted(suite.NeedChanges) {
		g.vary()
		return
	}
	c := suite.Action{
		Kind: suite.PolicyChange, ChangedTenant: g.last.Tenant, ChangedUser: g.last.User, Tool: g.last.Tool,
		ChangedTier: g.last.Tier, Permission: pick(g, "deny", "deny", "allow"),
	}
	switch g.random.IntN(10) {
	case 0:
		c.ChangedTenant = pickOther(g, c.ChangedTenant, g.tenantNames())
	case 1:
		c.ChangedUser = pickOther(g, c.ChangedUser, userNames())
	case 2:
		c.Tool = pickOther(g, c.Tool, g.toolNames())
	case 3:
		c.ChangedTier = pickOther(g, c.ChangedTier, g.tiers)
	}
	if g.chance(45) || !g.isMember(c.ChangedTenant, c.ChangedUser) {
		c.ChangedUser = ""
	}
	if g.chance(45) || g.isOmitted(suite.NeedToolChanges) {
		c.Tool = ""
	}
	if g.limit > 0 && g.chance(70) {
		c.Permission, c.Limit = "allow", pick(g, 2, g.limit+6)
	}
	g.add(c)
	g.repeat()
	// A rule that is set twice must end as the second change says.
	if c.Limit == 0 && g.chance(25) {
		c.Permission = pickOther(g, c.Permission, []string{"allow", "deny"})
		g.add(c)
		g.repeat()
	}
	g.vary()
}

func (g *generator) tenant(id string) suite.Tenant {
	return g.scenario.Setup.Tenants[slices.Index(g.tenantNames(), id)]
}

func (g *generator) isMember(tenant, user string) bool {
	return slices.ContainsFunc(g.tenant(tenant).Users, func(u suite.User) bool { return u.UID == user })
}

// agentName gives every caller the same names, so that a grant which is keyed too loosely meets another's call.
func agentName(n int) string {
	if n == 0 {
		return "orchestrator"
	}
	return fmt.Sprint("agent-", n)
}

// delegate adds a chain of agents below the orchestrator or below one of the caller's agents, and calls through it. One
// hop of the chain passes on few scopes, and the others pass on nearly all.
func (g *generator) delegate() {
	who := caller{g.last.Tenant, g.last.User}
	if g.isDown || g.isOmitted(suite.NeedNarrowing) || !g.isMember(who.tenant, who.user) {
		g.fresh()
		return
	}
	from := pick(g, append([]string{agentName(0), agentName(0)}, g.agents[who]...)...)
	depth := pick(g, 1, 1, 2, 2, 3, 4, 5)
	narrow := g.random.IntN(depth)
	// A cache may keep the answer that the agent got before it had a grant.
	if g.chance(25) {
		g.last.Agent = agentName(len(g.agents[who]) + depth)
		g.repeat()
	}
	for hop := range depth {
		to := agentName(len(g.agents[who]) + 1)
		scopes := g.scopes(97)
		if hop == narrow {
			scopes = g.scopes(55)
		}
		g.add(suite.Action{Kind: suite.Delegation, User: who.user, Tenant: who.tenant, From: from, To: to, Scopes: scopes})
		g.agents[who] = append(g.agents[who], to)
		from = to
	}
	g.last.Agent = from
	g.repeat()
	g.vary()
}

// burst draws on a limit, with a fan-out or with calls in a row, and then makes a call like those.
func (g *generator) burst() {
	count := pick(g, 2, 3, 4)
	if g.limit > 0 {
		count = pick(g, g.limit-1, g.limit, g.limit, pastLimit(g.limit), g.limit/2+1)
	}
	if count <= 5 && g.last.Tier != "subagent" {
		for range count {
			g.repeat()
		}
		g.vary()
		return
	}
	g.fanOut(count)
}

func (g *generator) fanOut(count int) {
	workers := pick(g, 1, 2, 3)
	g.add(suite.Action{
		Kind: suite.FanOut, Tool: g.last.Tool, User: g.last.User, Tenant: g.last.Tenant, Input: g.last.Input,
		Workers: workers, CallsPerWorker: (count + workers - 1) / workers,
	})
	if slices.Contains(g.tiers, "subagent") {
		g.last.Tier = "subagent"
	}
	g.vary()
}

// limitCaller gives the last call's user or tool a limit of its own, far below the default, and exceeds it.
func (g *generator) limitCaller() {
	p := g.tenant(g.last.Tenant).Policy
	p.Defaults["subagent"] = suite.Rule{Permission: "allow", Limit: 2*g.limit + 6}
	g.override(p, g.last.User, g.last.Tool, suite.Tiers{"subagent": {Permission: "allow", Limit: g.limit}})
	g.fanOut(pastLimit(g.limit))
}

// pastLimit returns the fewest calls of which one must be denied, since a product may allow 5% more than a limit.
func pastLimit(limit int) int { return limit + (limit+19)/20 + 1 }

// fail takes the policy engine down for the rest of the scenario, and makes the last call again.
func (g *generator) fail() {
	g.isDown = true
	g.add(suite.Action{Kind: suite.Outage, Mode: pick(g, "unreachable", "unreachable", "error_5xx"), Seconds: 60})
	g.repeat()
}
