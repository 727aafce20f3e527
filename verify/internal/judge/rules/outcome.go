package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// Failed is the ID of the rule that reports a failed scenario.
const Failed = "scenario-failed"

// outcomeRules report the scenarios that a subject did not pass.
var outcomeRules = []*Rule{
	{
		ID: Failed, Severity: finding.Error,
		Skip: needsSubject,
		CheckSummary: func(s *Summary, report func(Finding)) {
			describe := func(_ *evidence.Evidence, r *bench.Result, row *bench.Row, f *Finding) { describeFailure(s, r, row, f) }
			eachOutcome(finding.Failed, describe)(s.Evidence, report)
		},
	},
	{
		ID: "scenario-error", Severity: finding.Gap, Item: AllRan,
		Skip: needsSubject,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			eachOutcome(finding.Errored, func(_ *evidence.Evidence, _ *bench.Result, row *bench.Row, f *Finding) {
				f.Observed, f.Doubt = strings.Join(row.Errors, "; "), true
				f.Message, f.Expected = row.ID+" gave no usable result: "+f.Observed, "the scenario runs to its end"
			})(e, report)
			for _, r := range e.Having(finding.Subject) {
				if r.Unplaced > 0 {
					report(Finding{
						Subject:    r.File,
						Evidence:   []finding.Location{r.At(r.UnplacedLine)},
						Undermines: true,
						Message: fmt.Sprintf("%s reports %s, and does not say in which scenarios",
							r.File, phrase.Plural(r.Unplaced, "runner error")),
					})
				}
			}
		},
	},
	{
		ID: "scenario-declined", Severity: finding.Gap,
		Skip: needsSubject,
		CheckEvidence: eachOutcome(finding.Declined, func(_ *evidence.Evidence, _ *bench.Result, row *bench.Row, f *Finding) {
			reason := cmp.Or(row.Reason, "no reason is given")
			f.Message = row.ID + " is declined: " + reason
			f.Expected = "the scenario runs and passes"
			f.Observed = "declined: " + strings.TrimSuffix(reason, ".")
			f.Doubt = true
			failed := row.Failed()
			if len(failed) > 0 {
				f.Observed += "; run anyway, " + failed[0].Saw()
			} else if len(row.Observations) > 0 {
				f.Observed += "; run anyway, its assertions held"
			}
		}),
	},
}

func eachOutcome(
	status finding.Outcome,
	describe func(*evidence.Evidence, *bench.Result, *bench.Row, *Finding),
) func(*evidence.Evidence, func(Finding)) {
	return eachRow(func(e *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
		if row.Status != status || !slices.Contains(e.Scored(), r) {
			return nil
		}
		f := rowFinding(r, row, "")
		f.Gate = gateOf(bench.CategoryOf(row.ID))
		describe(e, r, row, &f)
		return &f
	})
}
