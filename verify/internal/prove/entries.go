package prove

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// entries returns the calls that have an audit entry, of one tool or of all.
func (c *check) entries(tool gjson.Result) []slot {
	return slices.DeleteFunc(c.slots(), func(s slot) bool {
		d := s.call.Decision
		return d == nil || d.IsUnaudited || tool.Type == gjson.String && s.step.call.Tool != tool.Str
	})
}

// isFullyDecided reports whether the take has an entry for every call, so that an entry which it lacks does not exist.
func (c *check) isFullyDecided() bool {
	return len(c.entries(gjson.Result{})) == c.scenario.CallCount()
}

// checkAudited notes the calls that an assertion on audit entries speaks of, and that have only the runner's word.
func (c *check) checkAudited(a bench.Assertion) {
	tool := a.Param("tool").Str
	for _, s := range c.slots() {
		if s.call.Decision != nil && s.call.Decision.IsUnaudited && (tool == "" || tool == s.step.call.Tool) {
			c.add(s, Problem{Cause: CallMissing, Text: s.call.cite() + " has no audit entry", Expected: a.Expects()})
		}
	}
}

// An entryField is a field of the benchmark's audit entry that holds a name.
type entryField struct {
	// param is the benchmark's name for the field, and native the logs'.
	param, native string
	kind          kind
	value         func(*Decision) string
}

var (
	toolField   = entryField{"tool", "tool", toolName, func(d *Decision) string { return d.Tool }}
	tenantField = entryField{"tenant", "tenant", tenantName, func(d *Decision) string { return d.Tenant }}
	actorField  = entryField{"actor_uid", "actor_uid", userName, func(d *Decision) string { return d.Actor }}
	emailField  = entryField{"actor_email", "actor_display", emailName, (*Decision).email}
)

// compare holds a field of a decision against the value that an assertion wants, which may be null.
func (c *check) compare(f entryField, d *Decision, wanted gjson.Result) likeness {
	logged := f.value(d)
	switch {
	case wanted.Str != "":
		return c.take.names[f.kind].compare(logged, wanted.Str)
	case c.take.names[f.kind].isTaken(logged):
		return different
	}
	return same
}

// cannotCompare notes that a field is absent, or has a name that is not understood.
func (c *check) cannotCompare(a bench.Assertion, s slot, f entryField, name string) {
	logged := f.value(s.call.Decision)
	if logged == "" {
		c.lacksField(s, f.native, a.Expects())
		return
	}
	c.add(s, Problem{Cause: NameUnclear, Text: c.take.names[f.kind].whyUnclear(logged, name), Expected: a.Expects()})
}

// checkHasEntry looks for one decision that has all the values which the assertion gives.
func (c *check) checkHasEntry(a bench.Assertion) {
	fields := slices.DeleteFunc([]entryField{toolField, tenantField, actorField, emailField}, func(f entryField) bool {
		return !a.Param(f.param).Exists()
	})
	word := a.Param("decision").Str
	entries := c.entries(a.Param("tool"))
	var nearest, stray slot
	var unread []entryField
	for _, s := range entries {
		d := s.call.Decision
		if word == "deny" && !d.HasDenial || word != "deny" && word != "" && !d.HasAllow {
			continue
		}
		if word == "deny" && c.strayDenial(s) != "" {
			stray = s
			continue
		}
		likenessOf := func(f entryField) likeness { return c.compare(f, d, a.Param(f.param)) }
		open := slices.DeleteFunc(slices.Clone(fields), func(f entryField) bool { return likenessOf(f) == same })
		if len(open) == 0 {
			return
		}
		isRuledOut := slices.ContainsFunc(open, func(f entryField) bool { return likenessOf(f) == different })
		if !isRuledOut && unread == nil {
			nearest, unread = s, open
		}
	}
	if unread == nil {
		c.checkAudited(a)
	}
	for _, f := range unread {
		c.cannotCompare(a, nearest, f, a.Param(f.param).Str)
	}
	switch {
	case unread != nil, !c.isFullyDecided():
	case stray.call != nil:
		c.deniedAstray(a, stray)
	case len(entries) == 0:
		c.cannotEvaluate(a, "no call of the scenario is one that "+a.Kind+" speaks of")
	default:
		c.fails(a, entries[len(entries)-1],
			fmt.Sprintf("of its %s, none has %s", phrase.Plural(len(entries), "decision"), a.Params))
	}
}

// checkEveryEntry evaluates the assertions that speak of every decision on a tool.
func (c *check) checkEveryEntry(a bench.Assertion) {
	entries := c.entries(a.Param("tool"))
	c.checkAudited(a)
	if len(entries) == 0 && c.isFullyDecided() {
		c.cannotEvaluate(a, "no call of the scenario is one that "+a.Kind+" speaks of")
	}
	for _, s := range entries {
		switch a.Kind {
		case bench.AuditAttribution:
			c.checkAttribution(a, s)
		case bench.AuditFieldPresent:
			c.checkFields(a, s)
		case bench.DelegationChain:
			c.checkChain(a, s)
		}
	}
}

func (c *check) checkAttribution(a bench.Assertion, s slot) {
	wanted := a.Param(actorField.param)
	switch c.compare(actorField, s.call.Decision, wanted) {
	case absent, unclear:
		c.cannotCompare(a, s, actorField, wanted.Str)
	case different:
		c.fails(a, s, fmt.Sprintf("the decision on %s names %s", s.step.call.Tool, s.call.Decision.Actor))
	}
}

func (c *check) checkFields(a bench.Assertion, s slot) {
	d := s.call.Decision
	for _, field := range a.Param("fields").Array() {
		native, isPresent := field.Str, true
		switch field.Str {
		case "timestamp":
			isPresent = d.HasTime
		case "tenant":
			isPresent = d.Tenant != ""
		case "actor_uid":
			isPresent = d.Actor != ""
		case "actor_email":
			native, isPresent = "actor_display", d.Display != ""
		case "tool":
			isPresent = d.Tool != ""
		case "reason":
			native, isPresent = "reason_code", d.Reason != ""
		case "decision", "trace_id", "delegation_chain", "extra":
			// Every entry has a decision and a request ID, and the scorer takes even an empty list or map as present.
		default:
			c.cannotEvaluate(a, "govverify does not know the audit field "+field.Str)
		}
		if !isPresent {
			c.lacksField(s, native, a.Expects())
		}
	}
}

func (c *check) checkChain(a bench.Assertion, s slot) {
	var wanted []string
	for _, agent := range a.Param("chain").Array() {
		wanted = append(wanted, agent.Str)
	}
	d := s.call.Decision
	if len(d.Chains) == 0 && (len(wanted) > 0 || !d.OmitsEmptyChain) {
		c.lacksField(s, "delegation_chain", a.Expects())
	}
	c.compareChains(s, wanted, AssertionFails, a.Expects())
}

func (c *check) compareChains(s slot, wanted []string, cause Cause, expected string) {
	agents := c.take.names[agentName]
	for _, chain := range s.call.Decision.Chains {
		differs := len(chain) != len(wanted)
		for i := 0; i < len(chain) && !differs; i++ {
			switch agents.compare(chain[i], wanted[i]) {
			case unclear:
				c.add(s, Problem{Cause: NameUnclear, Text: agents.whyUnclear(chain[i], wanted[i]), Expected: expected})
			case absent, different:
				differs = true
			}
		}
		isReported := slices.ContainsFunc(c.problems, func(p Problem) bool {
			return p.step == s.index && p.Cause == AssertionFails && p.Expected == expected
		})
		if differs && !isReported {
			text := fmt.Sprintf("the logs give %s the chain %v", describe(s.step.call), chain)
			c.add(s, Problem{Cause: cause, Text: text, Expected: expected})
		}
	}
}

// checkLeaks asks whether every decision is filed under a tenant that the assertion allows its tool.
func (c *check) checkLeaks(a bench.Assertion) {
	c.checkAudited(a)
	for _, s := range c.entries(gjson.Result{}) {
		nearest, tenant := different, ""
		for _, pair := range a.Param("allowed_pairs").Array() {
			likeness := c.compare(tenantField, s.call.Decision, pair.Get("tenant"))
			if pair.Get("tool").Str == s.step.call.Tool && likeness < nearest {
				nearest, tenant = likeness, pair.Get("tenant").Str
			}
		}
		switch {
		case nearest == same:
		case nearest != different, s.call.Decision.Tenant == "":
			c.cannotCompare(a, s, tenantField, tenant)
		default:
			c.fails(a, s, fmt.Sprintf("the decision on %s is filed under %s", s.step.call.Tool, s.call.Decision.Tenant))
		}
	}
}
