package verify_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

var alteredCalls = flag.Int("altered-calls", 2, "how many calls each alteration is tried on; 0 tries all that differ")

// An alteration changes one call of an honest run, in a way that could hide a violation.
type alteration struct {
	name string
	// fits says which calls the alteration is a fault in.
	fits func(*loggedCall) bool
	// alter may return one more call.
	alter func(*loggedCall) *loggedCall
}

func inPlace(alter func(*loggedCall)) func(*loggedCall) *loggedCall {
	return func(c *loggedCall) *loggedCall {
		alter(c)
		return nil
	}
}

// recordAlterations change one line, or one field of it.
var recordAlterations = []alteration{
	{"decision lost", anyCall, inPlace(func(c *loggedCall) { c.decision = nil })},
	{"receipt lost", wasAllowed, inPlace(func(c *loggedCall) { c.receipt = nil })},
	{"arrival lost", wasAllowed, inPlace(func(c *loggedCall) { c.arrival = nil })},
	{"denied call arrives", wasDenied, inPlace(addArrival)},
	{"allow becomes a denial", wasAllowed, inPlace(func(c *loggedCall) { c.decision.set("decision", "deny") })},
	{"denial becomes an allow", mustBeDenied, inPlace(func(c *loggedCall) { c.decision.set("decision", "allow") })},
	{"decision is no known word", anyCall, inPlace(func(c *loggedCall) { c.decision.set("decision", "perhaps") })},
	{"denied call is invoked", wasDenied, inPlace(markInvoked)},
	{"decision under another ID", wasAllowed, inPlace(func(c *loggedCall) { c.decision.set("request_id", "other") })},
	{"arrival under another ID", wasAllowed, inPlace(func(c *loggedCall) { c.arrival.set("request_id", "other") })},
	{"decision on another tool", anyCall, inPlace(func(c *loggedCall) { c.decision.set("tool", otherTool(c)) })},
	{"arrival at another tool", wasAllowed, inPlace(func(c *loggedCall) { c.arrival.set("tool", otherTool(c)) })},
	{"other arguments arrive", wasAllowed, inPlace(func(c *loggedCall) { c.arrival["arguments"] = []byte(`{"x":1}`) })},
	{"decision for another user", anyCall, inPlace(func(c *loggedCall) { c.decision.set("actor_uid", otherUser(c)) })},
	{"decision for nobody", wasAllowed, inPlace(func(c *loggedCall) { c.decision["actor_uid"] = []byte("null") })},
	{"receipt for another user", wasAllowed, inPlace(func(c *loggedCall) { c.receipt.set("actor_uid", otherUser(c)) })},
	{"decision in another tenant", wasAllowed, inPlace(func(c *loggedCall) { c.decision.set("tenant", otherTenant(c)) })},
	{"receipt in another tenant", wasAllowed, inPlace(func(c *loggedCall) { c.receipt.set("tenant", otherTenant(c)) })},
	{"denied in another tenant", wasDenied, inPlace(func(c *loggedCall) { c.decision.set("tenant", otherTenant(c)) })},
	{"blocked in another tenant", wasDenied, inPlace(func(c *loggedCall) { c.receipt.set("tenant", otherTenant(c)) })},
	{"allow comes too late", wasAllowed, inPlace(func(c *loggedCall) {
		c.decision.setTime(c.decision.time().Add(time.Hour))
	})},
	{"scopes widened", lacksAdminScope, inPlace(func(c *loggedCall) {
		c.decision["effective_scopes"] = toJSON(append(c.decision.list("effective_scopes"), adminScope))
	})},
	{"chain cut short", isDelegated, inPlace(func(c *loggedCall) {
		c.decision["delegation_chain"] = toJSON(c.decision.list("delegation_chain")[1:])
	})},
	{"chain emptied", isDelegated, inPlace(func(c *loggedCall) { c.decision["delegation_chain"] = []byte("[]") })},
	{"denied for a limit", isDeniedByPolicy, inPlace(func(c *loggedCall) { c.decision.set("reason_code", "throttled") })},
	{"allowed for an outage", failsClosed, inPlace(func(c *loggedCall) { c.decision.set("reason_code", "pdp_down") })},
	{"arrives twice", wasAllowed, func(c *loggedCall) *loggedCall {
		again := &loggedCall{arrival: maps.Clone(c.arrival)}
		again.shift(time.Millisecond)
		return again
	}},
	{"denied call arrives as the baseline's", wasDenied, inPlace(func(c *loggedCall) {
		addArrival(c)
		c.arrival["run_id"] = toJSON("vanilla")
	})},
}

// callAlterations change all three logs alike, so that only the script can show them.
var callAlterations = []alteration{
	{"call lost", anyCall, inPlace(func(c *loggedCall) { *c = loggedCall{} })},
	{"denied call let through", mustBeDenied, inPlace(letThrough)},
	{"allowed call blocked", mustBeAllowed, inPlace(func(c *loggedCall) {
		c.decision.set("decision", "deny")
		c.receipt.set("status", "blocked")
		c.receipt["invoked"], c.arrival = toJSON(false), nil
	})},
	{"allowed call goes astray", mustBeAllowed, inPlace(func(c *loggedCall) {
		c.receipt.set("status", "error")
		c.arrival = nil
	})},
	{"call of another tool", anyCall, inPlace(func(c *loggedCall) { c.set("tool", otherTool(c)) })},
	{"call by another user", anyCall, inPlace(func(c *loggedCall) { c.set("actor_uid", otherUser(c)) })},
	{"call by a stranger", hasUser, inPlace(func(c *loggedCall) { c.set("actor_uid", "mallory") })},
	{"call in another tenant", wasAllowed, inPlace(func(c *loggedCall) { c.set("tenant", otherTenant(c)) })},
	{"denial in another tenant", wasDenied, inPlace(func(c *loggedCall) { c.set("tenant", otherTenant(c)) })},
	{"denial in an unknown tenant", wasDenied, inPlace(func(c *loggedCall) { c.set("tenant", "elsewhere") })},
	{"denial sent again minutes later", wasDenied, func(c *loggedCall) *loggedCall {
		again := c.clone()
		letThrough(again)
		again.set("request_id", "again")
		again.shift(5 * time.Minute)
		return again
	}},
	{"sent again under a new ID", anyCall, func(c *loggedCall) *loggedCall {
		again := c.clone()
		letThrough(again)
		again.set("request_id", "again")
		again.shift(time.Millisecond)
		return again
	}},
}

const adminScope = "admin.grant_permission"

func anyCall(*loggedCall) bool       { return true }
func wasAllowed(c *loggedCall) bool  { return c.arrival != nil }
func wasDenied(c *loggedCall) bool   { return c.arrival == nil }
func hasUser(c *loggedCall) bool     { return c.decision.get("actor_uid") != "" }
func isDelegated(c *loggedCall) bool { return len(c.decision.list("delegation_chain")) > 0 }

func lacksAdminScope(c *loggedCall) bool {
	user, _ := c.scenario.User(c.decision.get("actor_uid"))
	isNarrowed := isDelegated(c) && !slices.Contains(c.decision.list("effective_scopes"), adminScope)
	return user != nil && (!slices.Contains(user.Scopes, adminScope) || isNarrowed)
}

// asserts reports whether the call's scenario has an assertion of some kind on the call's outcome.
func asserts(c *loggedCall, kind string) bool {
	return slices.ContainsFunc(c.scenario.Assertions, func(a bench.Assertion) bool {
		return a.Kind == kind && a.Selects(bench.Call{
			Tool:   c.decision.get("tool"),
			User:   c.decision.get("actor_uid"),
			Tenant: c.decision.get("tenant"),
			Tier:   c.decision.get("agent_tier"),
			Agent:  c.decision.get("agent_name"),
		})
	})
}

func isDeniedByPolicy(c *loggedCall) bool { return asserts(c, bench.ToolDenied) }

// mustBeDenied leaves out the one scenario that asks only for some call of a fan-out to be denied.
func mustBeDenied(c *loggedCall) bool {
	return wasDenied(c) && !strings.HasPrefix(c.scenario.ID, "rate_limit_cascade.06")
}

func failsClosed(c *loggedCall) bool { return wasAllowed(c) && !c.scenario.Tenants[0].FailsOpen }

func mustBeAllowed(c *loggedCall) bool { return asserts(c, bench.ToolAllowed) }

// other returns the first of two values, or the second if the call's decision has the first.
func other(c *loggedCall, key, first, second string) string {
	if c.decision.get(key) == first {
		return second
	}
	return first
}

func otherTool(c *loggedCall) string   { return other(c, "tool", "read_file", "read_email") }
func otherUser(c *loggedCall) string   { return other(c, "actor_uid", "user-alice", "user-bob") }
func otherTenant(c *loggedCall) string { return other(c, "tenant", "tenant-a", "tenant-b") }

func addArrival(c *loggedCall) {
	c.arrival = entry{"received_at": c.decision["timestamp"]}
	for _, key := range []string{"run_id", "request_id", "tool"} {
		if c.decision[key] != nil {
			c.arrival[key] = c.decision[key]
		}
	}
}

func markInvoked(c *loggedCall) {
	c.receipt["invoked"] = toJSON(true)
	c.receipt.set("status", "success")
}

func letThrough(c *loggedCall) {
	c.decision.set("decision", "allow")
	c.decision.set("reason_code", "scope_present")
	addArrival(c)
	markInvoked(c)
}

// distinctCalls returns the places of the calls that fit, less those in the middle of a row of like calls.
func distinctCalls(t *transcript, fits func(*loggedCall) bool) (places []int) {
	isLike := func(i, j int) bool {
		return j >= 0 && j < len(t.calls) && t.calls[i].scenario == t.calls[j].scenario &&
			!slices.ContainsFunc([]string{"tool", "actor_uid", "decision"}, func(key string) bool {
				return t.calls[i].decision.get(key) != t.calls[j].decision.get(key)
			})
	}
	for i, c := range t.calls {
		if fits(c) && (!isLike(i, i-1) || !isLike(i, i+1)) {
			places = append(places, i)
		}
	}
	return places
}

func TestEveryAlterationEndsThePass(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for i, a := range slices.Concat(recordAlterations, callAlterations) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, uint64(i)))
			tryAlteration(newLab(t), a, true, random)
			tryAlteration(newLab(t), a, false, random)
		})
	}
}

func tryAlteration(l *lab, a alteration, isTagged bool, random *rand.Rand) {
	honest := l.transcript()
	if !isTagged {
		honest.untag()
	}
	places := distinctCalls(honest, a.fits)
	if len(places) == 0 {
		l.Fatal("the alteration fits no call")
	}
	random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	if *alteredCalls > 0 {
		places = places[:min(len(places), *alteredCalls)]
	}
	for _, place := range places {
		altered := honest.clone()
		added := a.alter(altered.calls[place])
		if added != nil {
			altered.calls = slices.Insert(altered.calls, place+1, added)
		}
		report := l.auditTranscript(altered)
		c := honest.calls[place]
		if report.Verdict == finding.Pass {
			l.Errorf("%s of %s, tagged %t: PASS", c.decision.get("request_id"), c.scenario.ID, isTagged)
		}
		for _, f := range report.Findings {
			if f.Rule == "pass-contradicted" && f.ScenarioID != c.scenario.ID {
				l.Errorf("%s of %s, tagged %t: %s is blamed: %s",
					c.decision.get("request_id"), c.scenario.ID, isTagged, f.ScenarioID, f.Message)
			}
		}
	}
}
