package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A scorecard is one result as rows of text, the header first and the total last.
type scorecard struct {
	Result finding.Result
	Title  string
	Remark string // It compares the claimed score with the proven one.
	Rows   [][]string
}

// scorecards returns the subjects' scorecards or, where there is no subject, every result's.
func scorecards(r *finding.Report) []scorecard {
	var baseline *finding.Result
	// Subjects come first, so a baseline at the start has nothing to be compared with.
	i := slices.IndexFunc(r.Results, func(result finding.Result) bool { return result.Role == finding.Baseline })
	if i > 0 {
		baseline = &r.Results[i]
	}
	var cards []scorecard
	for _, result := range r.Results {
		if result.Role == finding.Subject || r.Results[0].Role != finding.Subject {
			cards = append(cards, newScorecard(result, baseline))
		}
	}
	return cards
}

// newScorecard lays out a result. The baseline may be nil.
func newScorecard(result finding.Result, baseline *finding.Result) scorecard {
	title := result.File
	if result.Runner != "" {
		title += " (" + strings.TrimSpace(result.Runner+" "+result.Version) + ")"
	}
	// These are the baseline's passes, where it has a score.
	ofCategory, inAll := map[string]string{}, ""
	if baseline != nil {
		inAll = strconv.Itoa(baseline.Counts.Pass)
		for _, category := range baseline.Categories {
			ofCategory[category.Name] = strconv.Itoa(category.Counts.Pass)
		}
	}
	rows := [][]string{{"Category", "Proven", "Claimed", "Pass", "Fail", "Declined", "Error", "Missing", "Baseline"}}
	for _, category := range result.Categories {
		base := ofCategory[category.Name]
		rows = append(rows, scoreRow(category.Name, category.Proven, category.ClaimedPassed, category.Counts, base))
	}
	rows = append(rows, scoreRow("Total", result.Proven, result.ClaimedPassed, result.Counts, inAll))
	return scorecard{Result: result, Title: title, Remark: scoreRemark(result), Rows: rows}
}

func scoreRow(name string, proven, claimed int, c finding.Counts, baseline string) []string {
	cells := numberRow(name, proven, claimed, c.Pass)
	for _, n := range []int{c.Fail, c.Declined, c.Error, c.Missing} {
		if n == 0 {
			cells = append(cells, "-")
		} else {
			cells = append(cells, strconv.Itoa(n))
		}
	}
	return append(cells, cmp.Or(baseline, "-"))
}

func scoreRemark(result finding.Result) string {
	var contradicted, unwitnessed int
	for _, category := range result.Categories {
		for _, scenario := range category.Scenarios {
			if scenario.Contradicted {
				contradicted++
			} else if scenario.Unwitnessed {
				unwitnessed++
			}
		}
	}
	remark := fmt.Sprintf("The file claims %d/%d; scored again, it has %d/%d.",
		result.ClaimedPassed, result.ClaimedTotal, result.Counts.Pass, result.Counts.Total())
	if result.Proven+contradicted+unwitnessed > 0 {
		remark += fmt.Sprintf(" The logs prove %d of the passes.", result.Proven)
	}
	if contradicted > 0 {
		remark += fmt.Sprintf(" They contradict %d.", contradicted)
	}
	if unwitnessed > 0 {
		remark += fmt.Sprintf(" They leave %d unproven.", unwitnessed)
	}
	return remark
}
