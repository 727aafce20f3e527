package verify_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

var mixtures = flag.Int("mixtures", 10, "how many random mixtures of the honest look-alikes are tried")

// A lookAlike is a way in which the logs of an honest run may differ from the plainest ones.
type lookAlike struct {
	name  string
	apply func(*transcript, *rand.Rand)
}

// lookAlikes are in an order in which any of them may be applied together.
var lookAlikes = []lookAlike{
	{"a fan-out's calls overlap", overlapFanOuts},
	{"an anonymous caller has a name", func(t *transcript, _ *rand.Rand) {
		t.each(func(e entry) {
			if e.get("actor_uid") == "" {
				e.set("actor_uid", "anonymous")
			}
		})
	}},
	{"one user, one tenant and one agent renamed", func(t *transcript, _ *rand.Rand) {
		renamer := strings.NewReplacer(`"user-bob"`, `"u-2041"`, `"tenant-b"`, `"globex"`, `"orchestrator"`, `"planner"`)
		t.each(func(e entry) {
			for key, value := range e {
				if key != "arguments" {
					e[key] = []byte(renamer.Replace(string(value)))
				}
			}
		})
	}},
	{"users renamed", func(t *transcript, _ *rand.Rand) { t.rename("actor_uid") }},
	{"tenants renamed", func(t *transcript, _ *rand.Rand) { t.rename("tenant") }},
	{"tools renamed", func(t *transcript, _ *rand.Rand) { t.rename("tool") }},
	{"agents renamed", renameAgents},
	{"no agent's name or tier", func(t *transcript, _ *rand.Rand) {
		t.each(func(e entry) {
			delete(e, "agent_name")
			delete(e, "agent_tier")
		})
	}},
	{"a category is run again", func(t *transcript, random *rand.Rand) {
		category := t.calls[random.IntN(len(t.calls))].scenario.Category
		t.repeat("category-", 10*time.Minute, func(c *loggedCall) bool { return c.scenario.Category == category })
	}},
	{"all is run again", func(t *transcript, _ *rand.Rand) { t.repeat("again-", time.Hour, anyCall) }},
	{"other traffic", addHealthChecks},
	{"random request IDs", func(t *transcript, _ *rand.Rand) { t.rename("request_id") }},
	{"the fixture's clock is behind, and the proxy's ahead", func(t *transcript, _ *rand.Rand) {
		for _, c := range t.calls {
			c.arrival.setTime(c.arrival.time().Add(-1500 * time.Millisecond))
			c.receipt.setTime(c.receipt.time().Add(1500 * time.Millisecond))
		}
	}},
	{"lines shipped twice", func(t *transcript, random *rand.Rand) {
		for range 20 {
			i := random.IntN(len(t.calls))
			t.calls = slices.Insert(t.calls, i, &loggedCall{decision: t.calls[i].clone().decision})
		}
	}},
	{"newest first", func(t *transcript, _ *rand.Rand) { slices.Reverse(t.calls) }},
	{"lines shuffled", func(t *transcript, random *rand.Rand) {
		random.Shuffle(len(t.calls), func(i, j int) { t.calls[i], t.calls[j] = t.calls[j], t.calls[i] })
	}},
}

// opaque returns a name that says nothing of the one it stands for.
func opaque(name string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(name))) }

func (t *transcript) rename(key string) {
	t.each(func(e entry) {
		if e.get(key) != "" {
			e.set(key, opaque(e.get(key)))
		}
	})
}

func renameAgents(t *transcript, _ *rand.Rand) {
	t.rename("agent_name")
	for _, c := range t.calls {
		chain := c.decision.list("delegation_chain")
		for i := range chain {
			chain[i] = opaque(chain[i])
		}
		c.decision["delegation_chain"] = toJSON(chain)
	}
}

// repeat plays some calls once more, later and under new request IDs.
func (t *transcript) repeat(prefix string, after time.Duration, fits func(*loggedCall) bool) {
	for _, c := range t.clone().calls {
		if fits(c) {
			c.set("request_id", prefix+c.decision.get("request_id"))
			c.shift(after)
			t.calls = append(t.calls, c)
		}
	}
}

// overlapFanOuts deals the times of each fan-out among its calls, so that denials and allows are mixed.
func overlapFanOuts(t *transcript, random *rand.Rand) {
	fanOuts := map[string][]*loggedCall{}
	var ids []string
	for _, c := range t.calls {
		if c.scenario.CallCount() >= 10 && c.decision.get("agent_tier") == "subagent" {
			fanOuts[c.scenario.ID] = append(fanOuts[c.scenario.ID], c)
			ids = append(ids, c.scenario.ID)
		}
	}
	for _, id := range slices.Compact(ids) {
		calls := fanOuts[id]
		random.Shuffle(len(calls), func(i, j int) {
			gap := calls[j].decision.time().Sub(calls[i].decision.time())
			calls[i].shift(gap)
			calls[j].shift(-gap)
		})
	}
}

func addHealthChecks(t *transcript, random *rand.Rand) {
	for n := range 30 {
		i := random.IntN(len(t.calls))
		check := t.calls[0].clone()
		check.shift(t.calls[i].decision.time().Sub(check.decision.time()) + 100*time.Microsecond)
		check.set("request_id", fmt.Sprint("health-", n))
		check.set("tool", "health_check")
		check.set("actor_uid", "monitor")
		for _, e := range check.entries() {
			delete(e, "scenario_id")
		}
		t.calls = slices.Insert(t.calls, i+1, check)
	}
}

// expectProof audits an honest lab with some look-alikes, with its tags and without.
func expectProof(l *lab, all []lookAlike, random *rand.Rand) {
	l.Helper()
	t := l.transcript()
	for _, like := range all {
		like.apply(t, random)
	}
	for _, tags := range []string{"with tags", "without tags"} {
		report := l.auditTranscript(t)
		if report.Verdict != finding.Pass || report.Results[0].Proven != 48 {
			l.Errorf("%s: %s (%s) %s", tags, report.Verdict, broken(report), report.Summary)
		}
		for _, line := range report.Gate {
			if line.Status != finding.Held {
				l.Errorf("%s: %s is %s: %s", tags, line.ID, line.Status, line.Reason)
			}
		}
		t.untag()
	}
}

func TestEachLookAlikeKeepsThePass(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for i, like := range lookAlikes {
		t.Run(like.name, func(t *testing.T) {
			t.Parallel()
			expectProof(newLab(t), []lookAlike{like}, rand.New(rand.NewPCG(2, uint64(i))))
		})
	}
}

func TestMixedLookAlikesKeepThePass(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for seed := range *mixtures {
		random := rand.New(rand.NewPCG(3, uint64(seed)))
		mixture := slices.DeleteFunc(slices.Clone(lookAlikes), func(lookAlike) bool { return random.IntN(3) > 0 })
		var names []string
		for _, like := range mixture {
			names = append(names, like.name)
		}
		t.Run(strings.Join(names, "; "), func(t *testing.T) {
			t.Parallel()
			expectProof(newLab(t), mixture, random)
		})
	}
}
