package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

type rowCheck func(*evidence.Evidence, *bench.Result, *bench.Row) *Finding

func eachRow(check rowCheck) audit {
	return func(e *evidence.Evidence, report Report) {
		for _, r := range e.Results {
			for _, row := range r.Rows {
				if f := check(e, r, row); f != nil {
					report(f)
				}
			}
		}
	}
}

// checkFlags asks whether each assertion's flag follows from what it observed, and the row's flag from the assertions'.
func checkFlags(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
	allHold := len(row.Failed()) == 0
	switch {
	case slices.ContainsFunc(row.Observations, func(o *bench.Observation) bool { return o.Flag != o.Passed }):
		return aboutRow(r, row, "assertion-flag", "")
	case row.Word != "" && row.Flag != (row.Word == "pass"):
		return aboutRow(r, row, "status-word", "")
	case row.Flag && !allHold, !row.Flag && allHold && row.Status == finding.Passed:
		return aboutRow(r, row, "row-flag", "")
	}
	return nil
}

// checkAssertions(true) reports changed assertions at the profile's own commit, and checkAssertions(false) at any other.
// The second gives only a warning if the user has named the commit.
func checkAssertions(isExact bool) rowCheck {
	return func(e *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
		difference := evidence.Drift(r, row, e.Settings.Profile.Find(row.ID))
		if difference == "" || e.IsExact != isExact {
			return nil
		}
		return aboutRow(r, row, "drift", difference).warningIf(!isExact && e.Settings.Commit != "")
	}
}

// auditTotals compares a result's total, and that of each category, with its rows.
func auditTotals(e *evidence.Evidence, report Report) {
	for _, r := range slices.DeleteFunc(slices.Clone(e.Results), (*bench.Result).IsPlain) {
		claims := append([]bench.Totals{r.Claim}, r.Lines...)
		for _, row := range r.Rows {
			if row.Counted && !slices.ContainsFunc(claims, func(t bench.Totals) bool { return t.Category == row.Category }) {
				claims = append(claims, bench.Totals{Category: row.Category, Rate: -1, Line: r.Claim.Line})
			}
		}
		for i, claim := range claims {
			inside := func(row *bench.Row) bool { return row.Counted && (i == 0 || row.Category == claim.Category) }
			total := calls.Count(r.Rows, inside)
			passed := calls.Count(r.Rows, func(row *bench.Row) bool { return inside(row) && row.Flag })
			f, given := aboutFile(r.At(claim.Line), "other-total", claim.Category), fmt.Sprintf("%d/%d", passed, total)
			if claim.Passed != passed || claim.Total != total {
				report(f.with(fmt.Sprintf("%d/%d", claim.Passed, claim.Total), given))
			} else if claim.Rate >= 0 && total > 0 && math.Abs(claim.Rate-float64(passed)/float64(total)) >= 0.0051 {
				report(f.with(fmt.Sprintf("a pass rate of %g", claim.Rate), given))
			}
		}
	}
}

func countedAsPass(status finding.Outcome) audit {
	return eachRow(func(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
		if row.Status != status || !row.Flag || !row.Counted {
			return nil
		}
		return aboutRow(r, row, "counted", "")
	})
}

// checkVacuous finds a pass that rests on no observation.
func checkVacuous(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
	switch {
	case row.Status != finding.Passed || r.IsPlain() || r.IsUngoverned():
	case !slices.ContainsFunc(row.Observations, func(o *bench.Observation) bool { return o.Rescored }):
		return aboutRow(r, row, "nothing-scored", "")
	case slices.ContainsFunc(row.Observations, func(o *bench.Observation) bool { return o.Kind == bench.RateLimited && o.IsZero() }):
		return aboutRow(r, row, "nothing-allowed", "")
	}
	return nil
}

func auditReruns(e *evidence.Evidence, report Report) {
	eachRow(func(e *evidence.Evidence, r *bench.Result, again *bench.Row) *Finding {
		first, row := e.EarlierRun(r, again.ID)
		if row == nil || row.Status == again.Status {
			return nil
		}
		return aboutRow(first, row, "other-status", r.File).with(string(row.Status), string(again.Status)).citing(r.At(again.Line))
	})(e, report)
}

// scoredAs reports each row with the given status in the results that decide the verdict.
func scoredAs(status finding.Outcome) audit {
	return eachRow(func(e *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
		if row.Status != status || !slices.Contains(e.Scored(), r) {
			return nil
		}
		return aboutRow(r, row, "not-passed", "")
	})
}

// auditFailures reports the failed scenarios. One that only denies too much is a warning once min_pass others are proven.
func auditFailures(s *Summary, report Report) {
	minPass := s.Evidence.Settings.Config.MinPass
	scoredAs(finding.Failed)(s.Evidence, func(f *Finding) {
		attempt := s.Replay.Proof(f.Result, f.Row.ID).Attempt
		onlyDenies := f.Row.IsOverDenial() && (attempt == nil || !slices.ContainsFunc(attempt.Problems, isWorseThanDenial))
		report(f.warningIf(onlyDenies && minPass > 0 && s.Replay.Proven(f.Result) >= minPass))
	})
}

func isWorseThanDenial(p check.Problem) bool {
	isOverDenial := p.Cause == check.DeniedAgainstPolicy || p.Cause == check.AssertionFails && p.Assertion.Kind == bench.ToolAllowed
	return p.Cause.Refutes() && !isOverDenial
}

func auditErrors(e *evidence.Evidence, report Report) {
	scoredAs(finding.Errored)(e, report)
	for _, r := range e.Having(finding.Subject) {
		if r.Unplaced > 0 {
			report(&Finding{Subject: r.File, Result: r, Case: "unplaced"})
		}
	}
}
