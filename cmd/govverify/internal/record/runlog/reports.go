package runlog

import (
	"encoding/json"
	"slices"
	"time"
)

// pairOutcomes gives each call its outcome, and returns the outcomes that no action asked for.
func pairOutcomes(calls []*call, outcomes []*Outcome) []*Outcome {
	open := func(c *call, o *Outcome) bool { return c.outcome == nil && c.step.action.Tool == o.Tool }
	shownThen := func(c *call, o *Outcome) bool { return c.step.number == o.Origin.Action }
	user := func(c *call, o *Outcome) bool { return c.step.action.User == o.User }
	input := func(c *call, o *Outcome) bool { return c.step.digest == digest(o.Input) }

	fresh := slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool { return o.Origin.IsStale })
	return assign(calls, fresh, func(c *call, o *Outcome) { c.outcome = o },
		all(open, shownThen, user),
		all(open, user, input),
		all(open, user),
		all(open, shownThen),
		open,
	)
}

// pairEntries gives each call its audit entries, and returns those that fit no call.
// The outcomes have been paired.
func pairEntries(calls []*call, entries []*Entry) []*Entry {
	tool := func(c *call, e *Entry) bool { return c.step.action.Tool == e.Tool }
	open := func(c *call, e *Entry) bool { return len(c.entries) == 0 && tool(c, e) }
	actor := func(c *call, e *Entry) bool { return c.step.action.User == e.Actor }
	agrees := func(c *call, e *Entry) bool { return c.verdict() == e.verdict() }
	// An entry that is written in the background may show during the next action, and is then older than that.
	shownThen := func(c *call, e *Entry) bool {
		if c.step.number != e.Origin.Action {
			return false
		}
		at, isKnown := parseTime(e.Timestamp, c.step.began)
		return !isKnown || !at.Before(c.step.began.Truncate(time.Millisecond))
	}
	sameTrace := func(c *call, e *Entry) bool {
		sharesTrace := func(other *Entry) bool { return other.TraceID == e.TraceID }
		return e.TraceID != "" && slices.ContainsFunc(c.entries, sharesTrace)
	}

	// With fewer trace IDs than calls, a trace ID is a session's and not a call's.
	final, earlier := splitByTrace(entries)
	if len(final) < len(calls) {
		final, earlier = entries, nil
	}
	pair := func(c *call, e *Entry) { c.entries = append(c.entries, e) }
	left := assign(calls, final, pair,
		all(open, shownThen, actor, agrees),
		all(open, shownThen, actor),
		// A store may give its entries at the end, in any order, and lawfully have none for some calls.
		all(open, actor, agrees, sameTenant, sameChain, sameReason),
		all(open, actor, agrees, sameTenant, sameChain),
		all(open, actor, agrees, sameTenant, sameReason),
		all(open, actor, agrees),
		all(open, actor),
		all(open, shownThen),
		all(open, agrees),
		open,
	)
	left = assign(calls, slices.Concat(left, earlier), pair,
		all(tool, sameTrace),
		all(tool, shownThen, agrees),
		all(tool, actor, agrees),
		all(tool, shownThen),
	)
	for _, c := range calls {
		slices.SortFunc(c.entries, func(a, b *Entry) int { return slices.Index(entries, a) - slices.Index(entries, b) })
	}
	return left
}

func sameTenant(c *call, e *Entry) bool {
	return c.step.action.Tenant == "" || c.step.action.Tenant == e.Tenant
}

func sameReason(c *call, e *Entry) bool { return c.outcome != nil && c.outcome.Reason == e.Reason }

// sameChain reports whether an entry's chain ends in the call's agent if that has a grant, and is empty if it has none.
func sameChain(c *call, e *Entry) bool {
	asked := c.step.action
	hasGrant := slices.ContainsFunc(c.scenario.steps[:c.step.number], func(earlier *step) bool {
		a := earlier.action
		return a.Calls == 0 && a.Agent != "" && a.Agent == asked.Agent && a.User == asked.User && a.Tenant == asked.Tenant
	})
	var chain []string
	if json.Unmarshal(e.Chain, &chain) != nil || len(chain) < 2 {
		return !hasGrant
	}
	return hasGrant && chain[len(chain)-1] == asked.Agent
}

// splitByTrace returns the last entry of each trace ID and tool, which has the final word, and the others.
func splitByTrace(entries []*Entry) (last, others []*Entry) {
	for i, e := range entries {
		isSameCall := func(later *Entry) bool { return later.TraceID == e.TraceID && later.Tool == e.Tool }
		if e.TraceID != "" && slices.ContainsFunc(entries[i+1:], isSameCall) {
			others = append(others, e)
		} else {
			last = append(last, e)
		}
	}
	return last, others
}

// inOrder sorts entries by their times, if all have one. A store may give the newest first.
func inOrder(entries []*Entry, near time.Time) []*Entry {
	times := map[*Entry]time.Time{}
	for _, e := range entries {
		at, isKnown := parseTime(e.Timestamp, near)
		if !isKnown {
			return entries
		}
		times[e] = at
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *Entry) int { return times[a].Compare(times[b]) })
}

// parseTime reads a time as Python writes it. One without a zone is in UTC or
// in the zone of near, whichever brings it closer to near.
func parseTime(text string, near time.Time) (time.Time, bool) {
	const date, local = len(time.DateOnly), "2006-01-02T15:04:05"
	if len(text) > date && text[date] == ' ' {
		text = text[:date] + "T" + text[date+1:]
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, true
	}
	universal, err := time.Parse(local, text)
	if err != nil {
		return time.Time{}, false
	}
	// What parses in one zone parses in any.
	zoned, _ := time.ParseInLocation(local, text, near.Location())
	if zoned.Sub(near).Abs() < universal.Sub(near).Abs() {
		return zoned, true
	}
	return universal, true
}
