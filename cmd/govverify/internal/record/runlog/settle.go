package runlog

import (
	"context"
	"slices"
	"time"
)

const (
	// poll is how often a wait looks at what has arrived.
	poll = 2 * time.Millisecond
	// maxVainWaits is how often a run waits for a system from which nothing has ever come.
	maxVainWaits = 4
)

// IsUnreached reports whether the system's tools seem to be elsewhere than at the witness.
// Nothing is then waited for, until a call arrives after all.
func (j *Journal) IsUnreached() bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return len(j.arrivals) == 0 && j.vainWaits >= maxVainWaits
}

// Separate waits for the allowed calls of a tool that have not arrived yet, so
// that none of them is taken for a call of the action that comes next.
func (j *Journal) Separate(ctx context.Context, tool string, patience time.Duration) {
	if tool != "" {
		j.await(ctx, tool, patience)
	}
}

// AwaitAllowed waits for the scenario's allowed calls alone.
func (j *Journal) AwaitAllowed(ctx context.Context, patience time.Duration) {
	j.await(ctx, "", patience)
}

// Settle waits for the scenario's allowed calls and then, if any call was not allowed, for stragglers.
func (j *Journal) Settle(ctx context.Context, patience time.Duration) {
	if j.await(ctx, "", patience) && j.hasDenial() {
		Sleep(ctx, patience)
	}
}

// Sleep waits for some time, or until the context ends.
func Sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// await reports whether the allowed calls of a tool, or with "" of every tool,
// have all arrived. Each one that comes renews its patience, since a queue is draining.
func (j *Journal) await(ctx context.Context, tool string, patience time.Duration) bool {
	owed := j.owed(tool)
	deadline := time.Now().Add(patience)
	for owed > 0 && ctx.Err() == nil && !j.IsUnreached() && time.Now().Before(deadline) {
		Sleep(ctx, poll)
		left := j.owed(tool)
		if left < owed {
			deadline = time.Now().Add(patience)
		}
		owed = left
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if owed > 0 {
		j.vainWaits++
		j.giveUp(tool)
	}
	return owed == 0
}

// owed counts the scenario's allowed calls of a tool, or with "" of every tool, that have not arrived.
func (j *Journal) owed(tool string) int {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	s := j.latest()
	shown := map[string]int{}
	for _, st := range s.steps {
		shown[st.action.Tool] += st.allowed
	}
	reported := map[string]int{}
	for _, o := range s.outcomes {
		if o.Allowed && !o.Origin.IsStale {
			reported[o.Tool]++
		}
	}
	owed := 0
	for name := range shown {
		if tool == "" || tool == name {
			owed += max(max(shown[name], reported[name])-len(s.arrived[name]), 0)
		}
	}
	return owed
}

// giveUp notes that the scenario's allowed calls of a tool, or with "" all its calls, are no longer waited for.
func (j *Journal) giveUp(tool string) {
	if len(j.scenarios) == 0 {
		return
	}
	for _, st := range j.latest().steps {
		if tool == "" || st.action.Tool == tool && st.allowed > 0 {
			st.overdue = min(st.overdue, len(j.arrivals))
		}
	}
}

// hasDenial reports whether anything says that a call of the scenario was not allowed, or nothing that it was.
func (j *Journal) hasDenial() bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	s := j.latest()
	calls := s.calls()
	pairOutcomes(calls, s.outcomes)
	return slices.ContainsFunc(calls, func(c *call) bool { return c.verdict() != allowed }) ||
		slices.ContainsFunc(s.entries, func(e *Entry) bool { return e.verdict() != allowed })
}
