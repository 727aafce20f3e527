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
