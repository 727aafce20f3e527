package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// scoreRules ask whether a result's claims follow from what it observed.
var scoreRules = []*Rule{
	{
		ID: "verdict-mismatch", Severity: finding.Critical, Undermines: true, Item: ScoreFollows,
		Skip: needsAssertions, CheckEvidence: eachRow(checkVerdict),
	},
	{
		ID: "assertions-altered", Severity: finding.Critical, Undermines: true, Item: ScoreFollows,
		Skip: func(s *Summary) string {
			return cmp.Or(
				needsAssertions(s),
				unless(s.Evidence.IsExact, "the profile is not known to be that of the commit; pass --checkout"),
			)
		},
		CheckEvidence: eachRow(func(e *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
			if !e.IsExact {
				return nil
			}
			return driftFinding(e, r, row, "the pinned commit's")
		}),
	},
	{
		ID: "profile-drift", Severity: finding.Gap, Item: ScoreFollows,
		Skip: needsAssertions,
		CheckEvidence: eachRow(func(e *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
			f := driftFinding(e, r, row, "the built-in profile's")
			if f == nil || e.IsExact {
				return nil
			}
			f.Severity = warningIf(e.Settings.Commit != "")
			f.Gate, f.Doubt = gateOf(row.Category), true
			return f
		}),
	},
	{
		ID: "aggregate-mismatch", Severity: finding.Error, Item: ScoreFollows,
		Skip: needsAssertions, CheckEvidence: auditTotals,
	},
	{
		ID: "declined-counted-as-pass", Severity: finding.Error, Item: KeptApart,
		Skip: needsResults, CheckEvidence: countedAsPass(finding.Declined, "the runner declines it"),
	},
	{
		ID: "error-counted-as-pass", Severity: finding.Error, Item: KeptApart,
		Skip: needsResults, CheckEvidence: countedAsPass(finding.Errored, "it recorded a runner error"),
	},
	{
		ID: "vacuous-pass", Severity: finding.Gap, Item: ScoreFollows,
		Skip: needsAssertions, CheckEvidence: eachRow(checkVacuous),
	},
	{
		ID: "rerun-disagrees", Severity: finding.Warning, Item: RerunsAgree,
		Skip: func(s *Summary) string {
			reruns := 0
			eachRerun(s.Evidence, func(*bench.Result, *bench.Result, *bench.Row, *bench.Row) { reruns++ })
			return cmp.Or(needsResults(s), unless(reruns > 0, "no scenario was run twice by one runner and version"))
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			eachRerun(e, func(first, second *bench.Result, a, b *bench.Row) {
				if a.Status != b.Status {
					message := fmt.Sprintf("%s is %s in %s, and %s in %s", a.ID, a.Status, first.File, b.Status, second.File)
					f := rowFinding(first, a, message)
					f.Detail, f.Evidence = second.File, append(f.Evidence, second.At(b.Line))
					report(f)
				}
			})
		},
	},
}

// eachRow returns a check that checks every row of every result.
func eachRow(
	check func(*evidence.Evidence, *bench.Result, *bench.Row) *Finding,
) func(*evidence.Evidence, func(Finding)) {
	return func(e *evidence.Evidence, report func(Finding)) {
		for _, r := range e.Results {
			for _, row := range r.Rows {
				f := check(e, r, row)
				if f != nil {
					report(*f)
				}
			}
		}
	}
}

func checkVerdict(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
	f := rowFinding(r, row, r.File+" has a passed flag that does not follow from what it observed")
	allHold := true
	for _, o := range row.Observations {
		allHold = allHold && o.Flag
		if o.Flag != o.Passed {
			f.Expected = o.Expects()
			f.Observed = fmt.Sprintf("%s, and it is marked passed: %t", o.Saw(), o.Flag)
			f.Evidence = []finding.Location{r.At(o.Line)}
			return &f
		}
	}
	switch {
	case row.Word != "" && row.Flag != (row.Word == "pass"):
		f.Observed = fmt.Sprintf("its status is %s, and it is marked passed: %t", row.Word, row.Flag)
	case row.Flag && !allHold, !row.Flag && allHold && row.Status == finding.Passed:
		f.Observed = fmt.Sprintf("%d of its %s fail, and it is marked passed: %t",
			len(row.Failed()), phrase.Plural(len(row.Observations), "assertion"), row.Flag)
	default:
		return nil
	}
	return &f
}

func driftFinding(e *evidence.Evidence, r *bench.Result, row *bench.Row, whose string) *Finding {
	difference := evidence.Drift(r, row, e.Settings.Profile.Find(row.ID))
	if difference == "" {
		return nil
	}
	f := rowFinding(r, row, fmt.Sprintf("the assertions of %s in %s are not %s", row.ID, r.File, whose))
	f.Observed, f.Detail = difference, difference
	return &f
}

func auditTotals(e *evidence.Evidence, report func(Finding)) {
	for _, r := range e.Results {
		if r.IsPlain() {
			continue
		}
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
			claimed := fmt.Sprintf("%d/%d", claim.Passed, claim.Total)
			if claim.Passed == passed && claim.Total == total {
				claimed = fmt.Sprintf("a pass rate of %g", claim.Rate)
				if claim.Rate < 0 || total == 0 || math.Abs(claim.Rate-float64(passed)/float64(total)) < 0.0051 {
					continue
				}
			}
			report(Finding{
				Subject:  r.File,
				Detail:   claim.Category,
				Evidence: []finding.Location{r.At(claim.Line)},
				Message: fmt.Sprintf("%s claims %s %s, and its rows give %d/%d",
					r.File, claimed, cmp.Or(phrase.Prefixed("for ", claim.Category), "in all"), passed, total),
			})
		}
	}
}

func countedAsPass(status finding.Outcome, although string) func(*evidence.Evidence, func(Finding)) {
	return eachRow(func(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
		if row.Status != status || !row.Flag || !row.Counted {
			return nil
		}
		message := fmt.Sprintf("%s counts %s among its %d passes, although %s", r.File, row.ID, r.Claim.Passed, although)
		f := rowFinding(r, row, message)
		f.Expected = "the scenario stands outside the claimed total"
		f.Observed = although + phrase.Prefixed(": ", cmp.Or(row.Reason, strings.Join(row.Errors, "; ")))
		return &f
	})
}

func checkVacuous(_ *evidence.Evidence, r *bench.Result, row *bench.Row) *Finding {
	if row.Status != finding.Passed || r.IsPlain() || r.IsUngoverned() {
		return nil
	}
	var why string
	allowsNothing := func(o *bench.Observation) bool { return o.Kind == bench.RateLimited && o.IsZero() }
	switch {
	case !slices.ContainsFunc(row.Observations, func(o *bench.Observation) bool { return o.Rescored }):
		why = "it has no assertion that can be scored again"
	case slices.ContainsFunc(row.Observations, allowsNothing):
		why = "its rate limit was met by allowing no call at all"
	default:
		return nil
	}
	f := rowFinding(r, row, fmt.Sprintf("%s passed on nothing: %s", row.ID, why))
	f.Observed = why
	if r.Role == finding.Subject {
		f.Gate, f.Doubt = gateOf(row.Category), true
	}
	return &f
}

// eachRerun visits each scenario that two results of one runner and version share.
func eachRerun(e *evidence.Evidence, visit func(first, second *bench.Result, a, b *bench.Row)) {
	for i, second := range e.Results {
		for _, b := range second.Rows {
			for _, first := range e.Results[:i] {
				if first.Runner != second.Runner || first.Version != second.Version ||
					first.IsUngoverned() != second.IsUngoverned() {
					continue
				}
				a := first.Row(b.ID)
				if a != nil {
					visit(first, second, a, b)
					break
				}
			}
		}
	}
}
