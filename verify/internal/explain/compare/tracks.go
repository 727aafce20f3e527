package compare

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// padded returns a track's states for so many runs. The state is "" in each run that it has none for.
func padded(states []string, runs int) []string {
	return append(states, make([]string, max(runs-len(states), 0))...)
}

// withState returns a track's states with that of one run set.
func withState(states []string, run int, state string) []string {
	states = padded(states, run+1)
	states[run] = state
	return states
}

// addScenarios notes the state of each scenario, and which ones the benchmark has gained and lost.
func (c *Chronicle) addScenarios(run *finding.Run, subject *finding.Result, isFirstRelease bool) {
	if subject == nil {
		return
	}
	for _, s := range scenariosOf(subject) {
		key := bench.Key(s.ID)
		states := withState(c.scenarios[key].States, len(c.history.Runs), scenarioState(s, isFirstRelease))
		c.scenarios[key] = finding.ScenarioTrack{ID: s.ID, States: states}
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
	grades := gradesOf(other)
	for _, s := range scenariosOf(r) {
		if grades[bench.Key(s.ID)] == "" {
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
