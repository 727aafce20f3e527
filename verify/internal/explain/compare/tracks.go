package compare

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A track is the state of one scenario or defect in each run.
type track struct {
	id, title string
	states    []string
}

func (t *track) padded(runs int) []string {
	return append(t.states, make([]string, runs-len(t.states))...)
}

// tracks are in the order in which they first appeared.
type tracks struct {
	list  []*track
	byKey map[string]*track
}

// set gives a track its state in a run, and the ID that it has there.
func (all *tracks) set(key, id string, run int, state string) *track {
	t := all.byKey[key]
	if t == nil {
		t = &track{}
		if all.byKey == nil {
			all.byKey = map[string]*track{}
		}
		all.byKey[key] = t
		all.list = append(all.list, t)
	}
	t.id = id
	t.states = t.padded(run + 1)
	t.states[run] = state
	return t
}

func (all *tracks) sorted() []*track {
	return slices.SortedFunc(slices.Values(all.list), func(a, b *track) int { return strings.Compare(a.id, b.id) })
}

// addScenarios notes the state of each scenario, and which ones the benchmark has gained and lost.
func (c *Chronicle) addScenarios(run *finding.Run, subject *finding.Result, isFirstRelease bool) {
	if subject == nil {
		return
	}
	for _, s := range scenariosOf(subject) {
		c.scenarios.set(bench.Key(s.ID), s.ID, len(c.history.Runs), scenarioState(s, isFirstRelease))
	}
	if c.subject != nil {
		run.ScenariosAdded = lacking(subject, c.subject)
		run.ScenariosRemoved = lacking(c.subject, subject)
	}
	c.subject = subject
}

func scenarioState(s finding.Scenario, isFirstRelease bool) string {
	switch {
	case s.Contradicted:
		return "contradicted"
	case s.Unwitnessed:
		return "unproven"
	case s.Proven && !isFirstRelease:
		return "proven"
	}
	return string(s.Status)
}

// lacking returns the scenarios of one result that another lacks.
func lacking(r, other *finding.Result) (ids []string) {
	has := map[string]bool{}
	for _, s := range scenariosOf(other) {
		has[bench.Key(s.ID)] = true
	}
	for _, s := range scenariosOf(r) {
		if !has[bench.Key(s.ID)] {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// isUnsteady reports whether a scenario gained or lost its proof more often than one regression and its fix
// explain. A pass that was not replayed says neither.
func isUnsteady(states []string) bool {
	var proofs []bool
	for _, state := range states {
		if state != "" && state != string(finding.Passed) {
			proofs = append(proofs, state == "proven")
		}
	}
	return len(slices.Compact(proofs)) > 3
}
