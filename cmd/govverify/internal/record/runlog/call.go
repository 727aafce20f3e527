package runlog

import "slices"

// A call is one use of a tool that an action asks for, with all that is paired with it.
type call struct {
	scenario *scenario
	// step is nil if the runner reported a call that no action asked for.
	step    *step
	outcome *Outcome
	// entries are in order of time. A system may write several for one call.
	entries []*Entry
	arrival *arrival
	// doubt says why the arrival may not be this call's.
	doubt string
}

// calls returns those of the scenario's actions, with nothing paired with them.
func (s *scenario) calls() []*call {
	var calls []*call
	for _, st := range s.steps {
		for range st.action.Calls {
			calls = append(calls, &call{scenario: s, step: st})
		}
	}
	return calls
}

// verdict is the outcome's or, failing one, the last audit entry's.
func (c *call) verdict() verdict {
	if c.outcome != nil {
		return c.outcome.verdict()
	}
	return c.audited()
}

// audited is the verdict of the last audit entry.
func (c *call) audited() verdict {
	if len(c.entries) == 0 {
		return unknown
	}
	return c.entries[len(c.entries)-1].verdict()
}

// A test says whether an item may be paired with a call.
type test[T any] func(c *call, item T) bool

// all returns a test that every one of some tests passes.
func all[T any](tests ...test[T]) test[T] {
	return func(c *call, item T) bool {
		return !slices.ContainsFunc(tests, func(t test[T]) bool { return !t(c, item) })
	}
}

// assign pairs each item with the first call that passes a test, and returns the items that are left.
// Every item is tried with one test before any is tried with the next, so a loose fit never takes an exact one's place.
func assign[T any](calls []*call, items []T, pair func(*call, T), tests ...test[T]) []T {
	for _, t := range tests {
		var left []T
		for _, item := range items {
			i := slices.IndexFunc(calls, func(c *call) bool { return t(c, item) })
			if i < 0 {
				left = append(left, item)
			} else {
				pair(calls[i], item)
			}
		}
		items = left
	}
	return items
}
