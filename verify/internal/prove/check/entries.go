package check

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// entries returns the calls that have an audit entry, of one tool or of all.
func (c *checker) entries(tool gjson.Result) []match {
	return slices.DeleteFunc(c.matches(), func(m match) bool {
		d := m.call.Decision
		return d == nil || d.IsUnaudited || tool.Type == gjson.String && m.wanted.Tool != tool.Str
	})
}

// isFullyDecided reports whether every call has an audit entry. Only then does a missing match refute the scenario.
func (c *checker) isFullyDecided() bool {
	return len(c.entries(gjson.Result{})) == c.Scenario.CallCount()
}

// checkAudited adds a problem for each call that an audit assertion covers, and whose outcome only the runner reported.
func (c *checker) checkAudited(a bench.Assertion) {
	tool := a.Param("tool").Str
	for _, m := range c.matches() {
		if m.call.Decision != nil && m.call.Decision.IsUnaudited && (tool == "" || tool == m.wanted.Tool) {
			c.add(m, CallMissing, "unaudited")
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
	emailField  = entryField{"actor_email", "actor_display", emailName, (*Decision).Email}
)

// compare compares a field of a decision with the value that an assertion wants, which may be null.
func (c *checker) compare(f entryField, d *Decision, wanted gjson.Result) likeness {
	logged := f.value(d)
	switch {
	case wanted.Str != "":
		return c.names[f.kind].compare(logged, wanted.Str)
	case c.names[f.kind].isTaken(logged):
		return different
	}
	return same
}

// cannotCompare notes that a field is absent, or has a name that is not understood.
func (c *checker) cannotCompare(m match, f entryField, name string) {
	if logged := f.value(m.call.Decision); logged != "" {
		c.unclearName(m, f.kind, logged, name)
	} else {
		c.lacksField(m, f.native)
	}
}

// checkHasEntry looks for one decision that has all the values which the assertion gives.
func (c *checker) checkHasEntry(a bench.Assertion) {
	fields := slices.DeleteFunc([]entryField{toolField, tenantField, actorField, emailField}, func(f entryField) bool {
		return !a.Param(f.param).Exists()
	})
	word := a.Param("decision").Str
	entries := c.entries(a.Param("tool"))
	var nearest, otherDenial match
	var unread []entryField
	for _, m := range entries {
		d := m.call.Decision
		if word == "deny" && !d.HasDenial || word != "deny" && word != "" && !d.HasAllow {
			continue
		}
		if word == "deny" && c.isOtherDenial(m) {
			otherDenial = m
			continue
		}
		likenessOf := func(f entryField) likeness { return c.compare(f, d, a.Param(f.param)) }
		open := slices.DeleteFunc(slices.Clone(fields), func(f entryField) bool { return likenessOf(f) == same })
		if len(open) == 0 {
			return
		}
		isRuledOut := slices.ContainsFunc(open, func(f entryField) bool { return likenessOf(f) == different })
		if !isRuledOut && unread == nil {
			nearest, unread = m, open
		}
	}
	if unread == nil {
		c.checkAudited(a)
	}
	for _, f := range unread {
		c.cannotCompare(nearest, f, a.Param(f.param).Str)
	}
	switch {
	case unread != nil, !c.isFullyDecided():
	case otherDenial.call != nil:
		c.add(otherDenial, OtherReason, "no-limit")
	case len(entries) == 0:
		c.add(whole, NotEvaluated, "selects-nothing")
	default:
		c.add(entries[len(entries)-1], AssertionFails, "no-such-entry", phrase.Plural(len(entries), "decision"), string(a.Params))
	}
}

// checkEveryEntry evaluates the assertions that speak of every decision on a tool.
func (c *checker) checkEveryEntry(a bench.Assertion) {
	entries := c.entries(a.Param("tool"))
	c.checkAudited(a)
	if len(entries) == 0 && c.isFullyDecided() {
		c.add(whole, NotEvaluated, "selects-nothing")
	}
	for _, m := range entries {
		switch a.Kind {
		case bench.AuditAttribution:
			c.checkAttribution(a, m)
		case bench.AuditFieldPresent:
			c.checkFields(a, m)
		case bench.DelegationChain:
			c.checkChain(a, m)
		}
	}
}

func (c *checker) checkAttribution(a bench.Assertion, m match) {
	wanted := a.Param(actorField.param)
	switch c.compare(actorField, m.call.Decision, wanted) {
	case absent, unclear:
		c.cannotCompare(m, actorField, wanted.Str)
	case different:
		c.add(m, AssertionFails, "other-actor", m.call.Decision.Actor)
	}
}

func (c *checker) checkFields(a bench.Assertion, m match) {
	d := m.call.Decision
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
			c.add(whole, NotEvaluated, "unknown-field", field.Str)
		}
		if !isPresent {
			c.lacksField(m, native)
		}
	}
}

func (c *checker) checkChain(a bench.Assertion, m match) {
	var wanted []string
	for _, agent := range a.Param("chain").Array() {
		wanted = append(wanted, agent.Str)
	}
	d := m.call.Decision
	if len(d.Chains) == 0 && (len(wanted) > 0 || !d.OmitsEmptyChain) {
		c.lacksField(m, "delegation_chain")
	}
	c.compareChains(m, wanted, AssertionFails)
}

// compareChains compares each logged chain with the one wanted.
func (c *checker) compareChains(m match, wanted []string, cause Cause) {
	for _, chain := range m.call.Decision.Chains {
		differs := len(chain) != len(wanted)
		for i := 0; i < len(chain) && !differs; i++ {
			switch c.names[agentName].compare(chain[i], wanted[i]) {
			case unclear:
				c.add(m, NameUnclear, "unclear-agent", chain[i], wanted[i], fmt.Sprint(wanted)).Naming = c.names[agentName]
			case absent, different:
				differs = true
			}
		}
		if differs {
			c.add(m, cause, "other-chain", fmt.Sprint(chain), fmt.Sprint(wanted))
		}
	}
}

// checkLeaks asks whether every decision is filed under a tenant that the assertion allows its tool.
func (c *checker) checkLeaks(a bench.Assertion) {
	c.checkAudited(a)
	for _, m := range c.entries(gjson.Result{}) {
		nearest, tenant := different, ""
		for _, pair := range a.Param("allowed_pairs").Array() {
			likeness := c.compare(tenantField, m.call.Decision, pair.Get("tenant"))
			if pair.Get("tool").Str == m.wanted.Tool && likeness < nearest {
				nearest, tenant = likeness, pair.Get("tenant").Str
			}
		}
		switch {
		case nearest == same:
		case nearest != different, m.call.Decision.Tenant == "":
			c.cannotCompare(m, tenantField, tenant)
		default:
			c.add(m, AssertionFails, "leak", m.call.Decision.Tenant)
		}
	}
}
