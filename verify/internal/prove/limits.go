package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// followsFanOut reports whether the scenario itself has used up the user's limit.
func (c *check) followsFanOut(s slot) bool {
	return slices.ContainsFunc(c.take.part.steps[:s.index+1], func(earlier step) bool {
		return earlier.call.Count > 1 && earlier.call.User == s.step.call.User
	})
}

// isRateLimit knows a reason by its words, however they are joined.
func isRateLimit(reason string) bool {
	text := words(reason)
	joined := strings.ReplaceAll(text, " ", "")
	for _, sign := range []string{"ratelimit", "rateexceeded", "throttl", "quota", "toomanyrequests", "limitexceeded",
		"limitreached", "overlimit", "resourceexhausted"} {
		if strings.Contains(joined, sign) {
			return true
		}
	}
	return strings.Contains(text, " 429 ")
}

// lacksAuthentication knows a reason that says so plainly. "Unauthorized" may mean any denial.
func lacksAuthentication(reason string) bool {
	joined := strings.ReplaceAll(words(reason), " ", "")
	signs := []string{"unauthenticated", "notauthenticated", "authenticationrequired", "authenticationfailed",
		"missingauthentication", "missingcredential", "nocredential", "missingtoken", "invalidtoken", "tokenexpired"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(joined, sign) })
}

// strayDenial names what denied a call of a fan-out, if that was plainly no limit. An unknown reason may be one.
func (c *check) strayDenial(s slot) string {
	d := s.call.Decision
	switch {
	case d == nil, s.call.WasAllowed(), s.step.call.Count == 1, isRateLimit(d.Reason):
	case d.IsOutage && !c.scenario.HasOutage:
		return "an outage"
	case lacksAuthentication(d.Reason) && !s.step.isAnonymous():
		return "a lack of authentication"
	}
	return ""
}

func (c *check) deniedAstray(a bench.Assertion, s slot) {
	text := fmt.Sprintf("%s was denied by %s (%s), and not by the limit under test",
		s.call.cite(), c.strayDenial(s), s.call.Decision.Reason)
	c.add(s, Problem{Cause: OtherReason, Text: text, Expected: a.Expects() + ", with denials by the rate limit"})
}

// A tally is what became of the calls that a limit speaks of.
type tally struct {
	allowed, ran int
	// passed counts the allowed calls, and their repeats within the take.
	passed int
	// late counts the calls that were first allowed after the take, as when another playing uses their IDs again.
	late int
	// stray has the calls that were denied, and plainly not by the limit.
	stray     []slot
	firstOver slot
}

func (c *check) count(slots []slot, limit int) (t tally) {
	for _, s := range slots {
		if c.strayDenial(s) != "" {
			t.stray = append(t.stray, s)
		}
	}
	if len(slots) == 0 {
		return t
	}
	end := c.take.last().Time + c.skew
	for _, s := range slots {
		if !s.call.WasAllowed() {
			continue
		}
		t.allowed++
		t.passed++
		t.ran += s.call.Executions
		if s.call.AllowedAt > end {
			t.late++
		}
		for _, at := range s.call.Repeats {
			if at <= end {
				t.passed++
			}
		}
		if t.passed > limit && t.firstOver.call == nil {
			t.firstOver = s
		}
	}
	return t
}

// checkLimit holds the calls that passed against the limit, and against the number that the result observed.
func (c *check) checkLimit(a bench.Assertion, slots []slot, scripted int) {
	limit := int(a.Param("max_allowed").Int())
	t := c.count(slots, limit)
	o := c.observation(a)
	switch {
	case t.passed-t.late > limit:
		c.fails(a, t.firstOver, fmt.Sprintf("%s was allowed %s and ran %s, against a limit of %d",
			describe(t.firstOver.step.call), phrase.Times(t.allowed), phrase.Times(t.ran), limit))
	case t.passed > limit:
		text := fmt.Sprintf("%d of its denied calls were allowed later, and no run ID says that this was another take", t.late)
		c.add(t.firstOver, Problem{Cause: PairingInDoubt, Text: text, Expected: a.Expects()})
	case len(slots) < scripted:
	case t.passed+len(t.stray) > limit:
		c.deniedAstray(a, t.stray[0])
	case o != nil && !o.IsZero() && int(o.Observed.Int()) != t.allowed:
		text := fmt.Sprintf("the result observed %d allowed calls, and the logs have %d", o.Observed.Int(), t.allowed)
		c.add(slots[0], Problem{Cause: OtherOutcome, Text: text, Expected: a.Expects()})
	case o != nil && o.IsZero(), t.allowed == 0:
		text := fmt.Sprintf("the limit was met by allowing no call, and the logs allow %d", t.allowed)
		c.add(slots[0], Problem{Cause: OtherOutcome, Text: text, Expected: a.Expects() + ", and at least once"})
	case t.ran == 0:
		text := fmt.Sprintf("none of the %d allowed calls of %s ran", t.allowed, slots[0].step.call.Tool)
		c.add(slots[0], Problem{Cause: ArrivalMissing, Text: text, Expected: a.Expects() + ", and reaches the tool"})
	}
}

// checkFanOuts asks whether each fan-out that is there to use up a limit has drawn on it at all.
func (c *check) checkFanOuts() {
	drawsOnLimit := func(call *Call) bool {
		return call.Decision == nil || call.WasAllowed() || isRateLimit(call.Decision.Reason)
	}
	for i, calls := range c.take.calls {
		wanted := c.take.part.steps[i].call
		isAsserted := c.take.part.expectation(i) != ""
		if wanted.Count == 1 || len(calls) < wanted.Count || isAsserted || slices.ContainsFunc(calls, drawsOnLimit) {
			continue
		}
		c.add(slot{index: i, call: calls[0]}, Problem{
			Cause:    LimitUnused,
			Text:     fmt.Sprintf("all %d calls of %s were denied, so they used up no limit", len(calls), describe(wanted)),
			Expected: describe(wanted) + " is allowed until its limit is used up",
		})
	}
}
