package explain

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// Scorecard counts over the profile's scenarios, whatever rows the file has. The replay is nil if no log was read.
func Scorecard(r *bench.Result, profile *bench.Profile, replayed *check.Report) finding.Result {
	card := finding.Result{
		File:          r.File,
		Role:          r.Role,
		Runner:        r.Runner,
		Version:       r.Version,
		Shape:         r.Shape,
		ClaimedPassed: r.Claim.Passed,
		ClaimedTotal:  r.Claim.Total,
	}
	for _, s := range r.Scope(profile) {
		i := slices.IndexFunc(card.Categories, func(c finding.Category) bool { return c.Name == s.Category })
		if i < 0 {
			i = len(card.Categories)
			card.Categories = append(card.Categories, finding.Category{Name: s.Category, ClaimedPassed: claimed(r, s.Category)})
		}
		category := &card.Categories[i]
		cell := newCell(r, s, replayed)
		category.Scenarios = append(category.Scenarios, cell)
		tally(&card.Counts, cell.Status)
		tally(&category.Counts, cell.Status)
		if cell.Proven {
			card.Proven++
			category.Proven++
		}
	}
	return card
}

func newCell(r *bench.Result, s *bench.Scenario, replayed *check.Report) finding.Scenario {
	cell := finding.Scenario{ID: s.ID, Status: r.Status(s.ID)}
	row := r.Row(s.ID)
	if row != nil {
		cell.ID = row.ID
	}
	// A baseline has no governance layer whose logs could prove anything.
	if cell.Status == finding.Passed && replayed != nil && !r.IsUngoverned() {
		status := replayed.Proof(r, s.ID).Status
		cell.Proven = status == check.Proven
		cell.Contradicted = status == check.Contradicted
		cell.Unwitnessed = !cell.Proven && !cell.Contradicted
	}
	return cell
}

func claimed(r *bench.Result, category string) (passed int) {
	for _, line := range r.Lines {
		if line.Category == category {
			passed += line.Passed
		}
	}
	for _, row := range r.Rows {
		if r.IsPlain() && row.Category == category && row.Flag {
			passed++
		}
	}
	return passed
}

func tally(c *finding.Counts, status finding.Outcome) {
	switch status {
	case finding.Passed:
		c.Pass++
	case finding.Failed:
		c.Fail++
	case finding.Declined:
		c.Declined++
	case finding.Errored:
		c.Error++
	case finding.Missing:
		c.Missing++
	}
}

// scoredPass reports whether a governed run passed a scenario.
func (a *Audit) scoredPass(scenario string) bool {
	results := a.Evidence.Having(finding.Subject)
	if len(results) == 0 {
		results = a.Evidence.Results
	}
	return slices.ContainsFunc(
		results,
		func(r *bench.Result) bool { return !r.IsUngoverned() && r.Status(scenario) == finding.Passed },
	)
}
