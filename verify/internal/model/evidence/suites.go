package evidence

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// IsReplayed reports whether the calls are checked against scenarios, which takes a governed result or a suite.
func (e *Evidence) IsReplayed() bool {
	return len(e.Suites) > 0 || slices.ContainsFunc(e.Results, func(r *bench.Result) bool { return !r.IsUngoverned() })
}

// IsSuiteRun reports whether a run ID is a suite's name.
func (e *Evidence) IsSuiteRun(run string) bool {
	return slices.ContainsFunc(e.Suites, func(s *bench.Suite) bool { return s.Name == run })
}

// IsProbeOnly reports whether the evidence is that of govverify probe, which claims no score on the benchmark.
func (e *Evidence) IsProbeOnly() bool {
	return len(e.Results) == 0 && slices.ContainsFunc(e.Suites, func(s *bench.Suite) bool { return s.Seed != nil })
}

// Scored returns the results whose scenarios decide the verdict: the subjects or, if govverify recorded a run of one
// category and no full run, that run.
func (e *Evidence) Scored() []*bench.Result {
	subjects := e.Having(finding.Subject)
	if len(subjects) > 0 || !e.HasRun {
		return subjects
	}
	return slices.DeleteFunc(e.Having(finding.CategoryRun), (*bench.Result).IsUngoverned)
}

// ClaimsScore reports whether the evidence needs a score on the benchmark. That of probe needs one only under min_pass.
func (e *Evidence) ClaimsScore() bool { return !e.IsProbeOnly() || e.Settings.Config.MinPass > 0 }

// EarlierRun returns the first result before r in which the same runner and version ran a scenario, with its row, or nil.
func (e *Evidence) EarlierRun(r *bench.Result, scenario string) (*bench.Result, *bench.Row) {
	for _, first := range e.Results[:slices.Index(e.Results, r)] {
		isAlike := first.Runner == r.Runner && first.Version == r.Version && first.IsUngoverned() == r.IsUngoverned()
		if row := first.Row(scenario); isAlike && row != nil {
			return first, row
		}
	}
	return nil, nil
}
