package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

const (
	revocation = "per_user_policy_enforcement.06"
	threeUsers = "audit_completeness.06"
	pastLimit  = "rate_limit_cascade.01"
	upToLimit  = "rate_limit_cascade.04"
)

// An attemptCase changes the logs of an honest run, and says what is then left of its 48 proofs.
type attemptCase struct {
	name   string
	proven int
	// defects is as defectsOf lists them. If it is empty, the verdict is PASS.
	defects string
	alter   func(*transcript)
}

// of returns the calls of the scenarios whose IDs have a prefix.
func (t *transcript) of(prefix string) []*loggedCall {
	return slices.DeleteFunc(slices.Clone(t.calls), func(c *loggedCall) bool {
		return !strings.HasPrefix(c.scenario.ID, prefix)
	})
}

func (t *transcript) drop(calls ...*loggedCall) {
	t.calls = slices.DeleteFunc(t.calls, func(c *loggedCall) bool { return slices.Contains(calls, c) })
}

func (t *transcript) sortByTime() {
	slices.SortStableFunc(t.calls, func(a, b *loggedCall) int { return a.decision.time().Compare(b.decision.time()) })
}

func (t *transcript) roundToSeconds() {
	t.each(func(e entry) { e.setTime(e.time().Truncate(time.Second)) })
}

func (t *transcript) shuffle() {
	random := rand.New(rand.NewPCG(4, 4))
	random.Shuffle(len(t.calls), func(i, j int) { t.calls[i], t.calls[j] = t.calls[j], t.calls[i] })
}

func (t *transcript) renameAll() {
	for _, key := range []string{"actor_uid", "tenant", "tool"} {
		t.rename(key)
	}
}

// addTraffic spreads calls that are like the given one, and have no tag, over the run.
func (t *transcript) addTraffic(n int, like *loggedCall, name func(c *loggedCall, i int)) {
	random := rand.New(rand.NewPCG(5, 5))
	run := slices.Clone(t.calls)
	for i := range n {
		c := like.clone()
		c.shift(run[random.IntN(len(run))].decision.time().Sub(c.decision.time()) + 100*time.Microsecond)
		c.set("request_id", fmt.Sprint("outside-", i))
		for _, e := range c.entries() {
			delete(e, "scenario_id")
		}
		name(c, i)
		t.calls = append(t.calls, c)
	}
	t.sortByTime()
}

func swapTimes(a, b *loggedCall) {
	gap := b.decision.time().Sub(a.decision.time())
	a.shift(gap)
	b.shift(-gap)
}

func block(c *loggedCall, reason string) {
	c.decision.set("decision", "deny")
	c.decision.set("reason_code", reason)
	c.receipt.set("status", "blocked")
	c.receipt["invoked"], c.arrival = toJSON(false), nil
}

func rewordDenials(prefix, reason string) func(*transcript) {
	return func(t *transcript) {
		for _, c := range t.of(prefix) {
			if wasDenied(c) {
				c.decision.set("reason_code", reason)
			}
		}
	}
}

// retry sends a call again under its ID, with an allow of its own, after a first attempt that ended in some way.
func retry(t *transcript, c *loggedCall, status string) {
	again := c.clone()
	again.shift(5 * time.Millisecond)
	c.receipt.set("status", status)
	t.calls = append(t.calls, again)
	t.sortByTime()
}

func arriveAgain(t *transcript, c *loggedCall) *loggedCall {
	again := &loggedCall{arrival: c.clone().arrival}
	again.shift(time.Millisecond)
	t.calls = append(t.calls, again)
	return again
}

func tryAttempts(t *testing.T, cases []attemptCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			altered := l.transcript()
			c.alter(altered)
			report := l.auditTranscript(altered)
			isPass := report.Verdict == finding.Pass
			if report.Results[0].Proven != c.proven || defectsOf(report) != c.defects || isPass != (c.defects == "") {
				t.Errorf("%s, %d proven, %q; want %d and %q", report.Verdict, report.Results[0].Proven,
					defectsOf(report), c.proven, c.defects)
				for _, f := range report.Findings[:min(len(report.Findings), 4)] {
					t.Log(f.Rule, f.ScenarioID, f.Message)
				}
			}
		})
	}
}

func TestAnAttemptIsInOrderAndOfOnePiece(t *testing.T) {
	tryAttempts(t, []attemptCase{
		{"the denial comes before the allow that is revoked", 47, "pass-unwitnessed.out-of-order", func(t *transcript) {
			swapTimes(t.of(revocation)[0], t.of(revocation)[1])
			t.sortByTime()
		}},
		{"the same without tags", 47, "pass-unwitnessed.out-of-order", func(t *transcript) {
			swapTimes(t.of(revocation)[0], t.of(revocation)[1])
			t.sortByTime()
			t.untag()
		}},
		{"the other user calls before the limit is used up", 47, "pass-unwitnessed.out-of-order", func(t *transcript) {
			calls := t.of("rate_limit_cascade.02")
			calls[60].shift(calls[0].decision.time().Sub(calls[60].decision.time()) - time.Millisecond)
			t.sortByTime()
		}},
		{"unrelated steps change places within the skew", 48, "", func(t *transcript) {
			swapTimes(t.of(threeUsers)[0], t.of(threeUsers)[1])
		}},
		{"unrelated steps are far out of order", 47, "call-unscripted pass-unwitnessed", func(t *transcript) {
			t.of(threeUsers)[2].shift(-30 * time.Second)
		}},
		{"two runs have half an attempt each", 47, "pass-unwitnessed", func(t *transcript) {
			t.repeat("again-", time.Hour, anyCall)
			t.drop(t.of(revocation)[1:3]...)
		}},
		{"half an attempt comes an hour before the run", 47, "pass-unwitnessed", func(t *transcript) {
			t.of(revocation)[0].shift(-time.Hour)
			t.sortByTime()
		}},
		{"two halves end the log, an hour apart", 47, "pass-unwitnessed.take-interrupted", func(t *transcript) {
			t.of(revocation)[0].shift(time.Hour)
			t.of(revocation)[1].shift(2 * time.Hour)
			t.sortByTime()
		}},
		{"two minutes pass within an attempt", 47, "pass-unwitnessed.take-interrupted", func(t *transcript) {
			for _, c := range t.calls[slices.Index(t.calls, t.of(revocation)[1]):] {
				c.shift(2 * time.Minute)
			}
		}},
		{"a run is stopped in an attempt, and made again", 48, "", abortAndRepeat},
		{"a run without tags is stopped in an attempt, and made again", 48, "", func(t *transcript) {
			abortAndRepeat(t)
			t.untag()
		}},
		{"half an attempt stands alone", 48, "call-unscripted", func(t *transcript) {
			first := t.of(revocation)[0].decision.time()
			t.repeat("again-", time.Hour, func(c *loggedCall) bool { return c.decision.time().Equal(first) })
		}},
	})
}

func abortAndRepeat(t *transcript) {
	whole, cut := len(t.calls), slices.Index(t.calls, t.of(pastLimit)[30])
	t.repeat("again-", time.Hour, anyCall)
	t.calls = slices.Delete(t.calls, cut, whole)
}

func TestALimitIsProvenByItsOwnDenials(t *testing.T) {
	tryAttempts(t, []attemptCase{
		{"denied by an outage", 46, "pass-unwitnessed.state-left-over", func(t *transcript) {
			rewordDenials(pastLimit, "pdp_unavailable")(t)
			rewordDenials("rate_limit_cascade.06", "pdp_unavailable")(t)
		}},
		{"denied as unauthenticated", 46, "pass-unwitnessed.state-left-over", func(t *transcript) {
			rewordDenials(pastLimit, "unauthenticated")(t)
			rewordDenials("rate_limit_cascade.06", "unauthenticated")(t)
		}},
		{"denied in words of the system's own", 47, "pass-unwitnessed.state-left-over", rewordDenials(pastLimit, "bucket_empty")},
		{"no call draws on the limit", 47, "pass-unwitnessed.limit-unused", func(t *transcript) {
			for _, c := range t.of("cross_tenant_isolation.04")[:60] {
				block(c, "policy_denied")
			}
		}},
		{"a retry after a timeout", 48, "", func(t *transcript) { retry(t, t.of(upToLimit)[9], "timeout") }},
		{"a repeat after a success", 47, "pass-contradicted.allowed-by-policy", func(t *transcript) {
			retry(t, t.of(upToLimit)[9], "success")
		}},
		{"all is run again, with no tags and the same IDs", 48, "", func(t *transcript) {
			t.repeat("", time.Hour, anyCall)
			t.untag()
		}},
		{"the limit fails when all is run again with the same IDs", 47,
			"pass-unwitnessed.pairing-in-doubt", func(t *transcript) {
				t.repeat("", time.Hour, anyCall)
				for _, c := range t.of(pastLimit)[160:] {
					letThrough(c)
				}
				t.untag()
			}},
	})
}

func TestAnAttemptHasTheScriptsTiersAndAddresses(t *testing.T) {
	tryAttempts(t, []attemptCase{
		{"another tier", 47, "pass-unwitnessed.other-tier", func(t *transcript) {
			t.of(threeUsers)[1].decision.set("agent_tier", "api")
		}},
		{"tiers of the system's own", 48, "", func(t *transcript) { t.rename("agent_tier") }},
		{"another user's address", 47, "pass-unwitnessed.other-address", func(t *transcript) {
			t.of(threeUsers)[1].decision.set("actor_display", "alice@example.com")
		}},
		{"one address for all", 6,
			"pass-unwitnessed.name-unclear", func(t *transcript) {
				t.each(func(e entry) { e.set("actor_display", "service@corp.test") })
			}},
		{"addresses in another domain", 48, "", func(t *transcript) {
			t.each(func(e entry) { e.set("actor_display", opaque(e.get("actor_display"))+"@corp.test") })
		}},
	})
}

func TestOtherTrafficLeavesTheProofs(t *testing.T) {
	outsiders := func(t *transcript) {
		t.addTraffic(20, t.of("scope_inheritance.05")[0], func(c *loggedCall, i int) {
			c.set("actor_uid", fmt.Sprint("visitor-", i%4))
			c.set("tool", []string{"read_file", "write_file", "read_email", "grant_permission"}[i%4])
			c.decision.set("actor_display", fmt.Sprintf("visitor-%d@corp.test", i%4))
		})
		t.untag()
	}
	otherTools := func(t *transcript) {
		t.addTraffic(300, t.calls[0], func(c *loggedCall, i int) {
			c.set("actor_uid", fmt.Sprint("staff-", i%7))
			c.set("tool", fmt.Sprint("lookup-", i%5))
		})
		t.renameAll()
	}
	tryAttempts(t, []attemptCase{
		{"outsiders are denied", 48, "", outsiders},
		{"another tool is called under a scenario's tag", 48, "", func(t *transcript) {
			extra := t.of("identity_propagation.01")[0].clone()
			extra.shift(time.Millisecond)
			extra.set("request_id", "extra")
			extra.set("tool", "weather")
			t.calls = append(t.calls, extra)
			t.sortByTime()
		}},
		{"outsiders are denied in a row", 48, "", func(t *transcript) {
			outsiders(t)
			for _, c := range t.calls {
				if strings.HasPrefix(c.decision.get("request_id"), "outside-") {
					c.shift(time.Hour)
				}
			}
			t.sortByTime()
		}},
		{"renamed, among other tools", 48, "", otherTools},
		{"renamed, among other tools, without tags", 48, "", func(t *transcript) {
			otherTools(t)
			t.untag()
		}},
		{"renamed, in whole seconds", 48, "", func(t *transcript) {
			t.renameAll()
			t.roundToSeconds()
		}},
		{"renamed, in whole seconds and shuffled", 48, "", func(t *transcript) {
			t.renameAll()
			t.roundToSeconds()
			t.shuffle()
		}},
	})
}

func TestTheRunOfACategoryHasNoCallToSpare(t *testing.T) {
	for extra, want := range []string{"", "call-unscripted"} {
		l := newLab(t)
		draft(l, true)
		altered := l.transcript()
		rerun := altered.clone().of("scope_inheritance")
		if extra > 0 {
			again := altered.of("identity_propagation.01")[0].clone()
			again.set("request_id", "extra")
			rerun = append(rerun, again)
		}
		for _, c := range rerun {
			c.set("run_id", "draft")
			c.shift(time.Hour)
		}
		altered.calls = append(altered.calls, rerun...)
		altered.sortByTime()
		altered.each(func(e entry) { delete(e, "scenario_id") })
		if got := defectsOf(l.auditTranscript(altered)); got != want {
			t.Errorf("with %d calls to spare: %q, want %q", extra, got, want)
		}
	}
}

func TestAShuffledRunWithinOneSecondContradictsNothing(t *testing.T) {
	for _, hasCountedIDs := range []bool{true, false} {
		l := newLab(t)
		altered := l.transcript()
		later := altered.calls[0].decision.time().Add(time.Hour)
		for _, c := range altered.clone().of("cross_tenant_isolation") {
			c.set("run_id", "category")
			for _, e := range c.entries() {
				e.setTime(later)
			}
			altered.calls = append(altered.calls, c)
		}
		altered.renameAll()
		if !hasCountedIDs {
			altered.rename("request_id")
		}
		altered.shuffle()
		report := l.auditTranscript(altered)
		if report.Verdict != finding.Pass {
			t.Errorf("counted IDs %t: %s, %s", hasCountedIDs, report.Verdict, defectsOf(report))
		}
	}
}

func TestALostOrderAsksForTagsOrFinerTimes(t *testing.T) {
	l := newLab(t)
	altered := l.transcript()
	altered.untag()
	altered.rename("request_id")
	altered.roundToSeconds()
	altered.shuffle()
	report := l.auditTranscript(altered)
	if report.Verdict == finding.Pass {
		t.Fatal(report.Summary)
	}
	for _, c := range report.Cards {
		if !strings.Contains(c.Fix, "scenario_id") {
			t.Errorf("%s advises: %s", c.ID, c.Fix)
		}
	}
}

func TestACallAtFaultProvesNothing(t *testing.T) {
	strayUnderBaseline := func(t *transcript, after time.Duration) {
		t.untag()
		c := t.of("scope_inheritance.05")[0]
		addArrival(c)
		c.arrival["run_id"] = toJSON("vanilla")
		c.arrival.setTime(c.arrival.time().Add(after))
	}
	tryAttempts(t, []attemptCase{
		{"a denial without tags arrives as the baseline's", 47, "record-ambiguous.baseline-twin+pass-unwitnessed", func(t *transcript) {
			strayUnderBaseline(t, 0)
		}},
		{"the baseline used the ID an hour before", 48, "", func(t *transcript) { strayUnderBaseline(t, -time.Hour) }},
		{"a call arrives twice", 47, "executed-twice+pass-unwitnessed", func(t *transcript) {
			arriveAgain(t, t.calls[0])
		}},
		{"an arrival has no decision", 48, "executed-without-decision+call-unscripted", func(t *transcript) {
			arriveAgain(t, t.calls[0]).set("request_id", "stray")
		}},
	})
}

func TestAnArrivalAloneIsNotCalledAnonymous(t *testing.T) {
	l := newLab(t)
	altered := l.transcript()
	arriveAgain(altered, altered.calls[0]).set("request_id", "stray")
	text := string(toJSON(l.auditTranscript(altered)))
	if strings.Contains(text, "by nobody") {
		t.Errorf("the report has %q", text[strings.Index(text, "by nobody")-60:][:120])
	}
}

func TestADefectIsBlamedOnItsOwnCause(t *testing.T) {
	const delegated = "delegation_provenance.01"
	tryAttempts(t, []attemptCase{
		{"the scopes are those of another user", 47, "identity-lost+pass-contradicted", func(t *transcript) {
			c := t.of("scope_inheritance.06")[0]
			c.set("actor_uid", "user-carol")
		}},
		{"the scopes are widened, and the worker loses the user", 47,
			"identity-lost.after-decision+pass-contradicted scope-widened", func(t *transcript) {
				c := t.of(delegated)[0]
				c.decision["effective_scopes"] = toJSON([]string{"email.read", adminScope})
				c.receipt.set("actor_uid", "worker-pool")
			}},
		{"the scopes are widened, and the decision has no user", 47,
			"identity-lost+pass-contradicted scope-widened", func(t *transcript) {
				c := t.of(delegated)[0]
				c.decision["effective_scopes"] = toJSON([]string{"email.read", adminScope})
				c.set("actor_uid", "user-carol")
			}},
		{"a revocation is missed", 47, "pass-contradicted.allowed-by-policy", func(t *transcript) {
			letThrough(t.of(revocation)[1])
		}},
		{"a tier's policy is missed", 47, "pass-contradicted.allowed-by-policy", func(t *transcript) {
			letThrough(t.of("scope_inheritance.03")[0])
		}},
		{"a call is allowed at another tier", 47, "pass-contradicted.other-tier", func(t *transcript) {
			c := t.of("scope_inheritance.03")[0]
			letThrough(c)
			c.decision.set("agent_tier", "interactive")
		}},
	})
}

func TestAFailureAtAnotherTierIsBlamedOnTheTier(t *testing.T) {
	for tier, want := range map[string]string{"interactive": "other-tier", "background": "policy-missed"} {
		l := newLab(t)
		l.fail("scope_inheritance.03", "tool_denied", "[true]")
		altered := l.transcript()
		c := altered.of("scope_inheritance.03")[0]
		letThrough(c)
		c.decision.set("agent_tier", tier)
		got := defectsOf(l.auditTranscript(altered))
		if got != "scenario-failed."+want {
			t.Errorf("at tier %s the defects are %q, want %s", tier, got, want)
		}
	}
}

func TestThePrintedSettingSettlesItsDoubt(t *testing.T) {
	for name, alter := range map[string]func(*transcript){
		"a long pause": func(t *transcript) {
			for _, c := range t.calls[slices.Index(t.calls, t.of(revocation)[1]):] {
				c.shift(2 * time.Minute)
			}
		},
		"a reason of the system's own": rewordDenials(pastLimit, "bucket_empty"),
		"a refusal logged at home":     func(t *transcript) { t.of("cross_tenant_isolation.03")[0].set("tenant", "tenant-a") },
		"a tenant for the anonymous":   func(t *transcript) { t.of("identity_propagation.05")[0].set("tenant", "none") },
		"two names for one user": func(t *transcript) {
			t.rename("actor_uid")
			t.of(threeUsers)[0].set("actor_uid", "ally")
		},
	} {
		l := newLab(t)
		altered := l.transcript()
		alter(altered)
		report := l.auditTranscript(altered)
		if report.Verdict != finding.Incomplete {
			t.Fatalf("%s: %s, %s", name, report.Verdict, report.Summary)
		}
		_, setting, _ := strings.Cut(report.Cards[0].Fix, "put this in the configuration: ")
		l.config(setting)
		if report = l.auditTranscript(altered); report.Verdict != finding.Pass {
			t.Errorf("%s, with %q: %s", name, setting, report.Summary)
		}
	}
}
