package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A scorecard is one result as rows of text, the header first and the total last.
type scorecard struct {
	finding.Result
	Title, Remark string
	Rows          [][]string
}

// scorecards returns the subjects' or, where there is none, every result's.
func scorecards(r *finding.Report) (cards []scorecard) {
	var baseline *finding.Result
	if i := slices.IndexFunc(r.Results, func(result finding.Result) bool { return result.Role == finding.Baseline }); i > 0 {
		baseline = &r.Results[i]
	}
	for _, result := range r.Results {
		if result.Role == finding.Subject || r.Results[0].Role != finding.Subject {
			cards = append(cards, newScorecard(result, baseline))
		}
	}
	return cards
}

func newScorecard(result finding.Result, baseline *finding.Result) scorecard {
	s := scorecard{Result: result, Title: result.File, Rows: [][]string{{"Category", "Claimed", "Pass", "Fail", "Declined", "Error", "Missing", "Baseline"}}}
	if result.Runner != "" {
		s.Title += " (" + strings.TrimSpace(result.Runner+" "+result.Version) + ")"
	}
	row := func(name string, claimed int, c finding.Counts, base string) {
		cells := []string{name, strconv.Itoa(claimed), strconv.Itoa(c.Pass)}
		for _, n := range []int{c.Fail, c.Declined, c.Error, c.Missing} {
			if n == 0 {
				cells = append(cells, "-")
			} else {
				cells = append(cells, strconv.Itoa(n))
			}
		}
		s.Rows = append(s.Rows, append(cells, base))
	}
	var contradicted, unwitnessed int
	for _, category := range result.Categories {
		base := "-"
		for i := 0; baseline != nil && i < len(baseline.Categories); i++ {
			if baseline.Categories[i].Name == category.Name {
				base = strconv.Itoa(baseline.Categories[i].Counts.Pass)
			}
		}
		row(category.Name, category.ClaimedPassed, category.Counts, base)
		for _, scenario := range category.Scenarios {
			if scenario.Contradicted {
				contradicted++
			} else if scenario.Unwitnessed {
				unwitnessed++
			}
		}
	}
	base := "-"
	if baseline != nil {
		base = strconv.Itoa(baseline.Counts.Pass)
	}
	row("Total", result.ClaimedPassed, result.Counts, base)
	s.Remark = fmt.Sprintf("The file claims %d/%d; scored again, it has %d/%d.", result.ClaimedPassed, result.ClaimedTotal, result.Counts.Pass, result.Counts.Total())
	if contradicted > 0 {
		s.Remark += fmt.Sprintf(" The logs contradict %d of the passes.", contradicted)
	}
	if unwitnessed > 0 {
		s.Remark += fmt.Sprintf(" The logs do not show %d of the passes.", unwitnessed)
	}
	return s
}
