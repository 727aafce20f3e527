package explain

import (
	"maps"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// maxControls is how many controls a report lists. The framework has 72 subcategories.
const maxControls = 200

// controls maps the NIST controls that the subjects' scenarios name onto what the logs show of those scenarios. With
// several subjects, a scenario counts at its worst.
func (a *Audit) controls() (controls []finding.Control) {
	subjects := a.Evidence.Having(finding.Subject)
	byID := map[string]*finding.Control{}
	for _, scenario := range a.Evidence.Settings.Profile.Scenarios {
		status := a.worstStatus(subjects, scenario.ID)
		for _, id := range controlsOf(scenario, subjects) {
			if byID[id] == nil {
				byID[id] = &finding.Control{ID: id, Status: finding.Held}
			}
			addScenario(byID[id], scenario.ID, status)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID))[:min(len(byID), maxControls)] {
		controls = append(controls, *byID[id])
	}
	return controls
}

// controlsOf believes the profile as well as the rows, so that a row which is dropped or edited hides no control.
func controlsOf(scenario *bench.Scenario, subjects []*bench.Result) (ids []string) {
	for _, r := range subjects {
		ids = append(ids, scenario.Controls...)
		row := r.Row(scenario.ID)
		if row != nil {
			ids = append(ids, row.Controls...)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (a *Audit) worstStatus(subjects []*bench.Result, scenario string) finding.Status {
	status := finding.Held
	for _, r := range subjects {
		proof := a.Summary.Replay.Proof(r, scenario)
		if r.Status(scenario) == finding.Failed || proof.Status == check.Contradicted {
			return finding.Broken
		}
		if proof.Status != check.Proven {
			status = finding.Unproven
		}
	}
	return status
}

func addScenario(c *finding.Control, scenario string, status finding.Status) {
	c.Scenarios = append(c.Scenarios, scenario)
	switch status {
	case finding.Held:
	case finding.Broken:
		c.Broken = append(c.Broken, scenario)
		c.Status = finding.Broken
	default:
		c.Unproven = append(c.Unproven, scenario)
		if c.Status == finding.Held {
			c.Status = finding.Unproven
		}
	}
}
