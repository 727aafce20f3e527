package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

// stepsRemark says how to read the table of steps.
const stepsRemark = "The table counts the calls that each step of the reference model decided. " +
	"A step that never demanded a denial was not tested."

// suiteRows lays out the suites as a header and rows.
func suiteRows(suites []finding.Suite) [][]string {
	rows := [][]string{{"Suite", "Scenarios", "Proven", "Failed", "Calls", "Undecided"}}
	for _, s := range suites {
		rows = append(rows, numberRow(clip(plain(s.Name), maxTitle), s.Scenarios, s.Proven, s.Failed, s.Calls, s.Undecided))
	}
	return rows
}

// stepRows adds up, over all suites, how often each step of the model decided a call.
func stepRows(suites []finding.Suite) [][]string {
	var sums []finding.StepCount
	for _, s := range suites {
		for i, step := range s.Steps {
			if i == len(sums) {
				sums = append(sums, finding.StepCount{Step: step.Step})
			}
			sums[i].MustAllow += step.MustAllow
			sums[i].MustDeny += step.MustDeny
			sums[i].Either += step.Either
			sums[i].Broken += step.Broken
		}
	}
	rows := [][]string{{"Step", "Must allow", "Must deny", "Either", "Broken in"}}
	for _, sum := range sums {
		rows = append(rows, numberRow(plain(sum.Step), sum.MustAllow, sum.MustDeny, sum.Either, sum.Broken))
	}
	return rows
}

func numberRow(name string, numbers ...int) []string {
	return append([]string{name}, textsOf(numbers, strconv.Itoa)...)
}

// suiteRemarks says of each suite what identifies it, and what it leaves out.
func suiteRemarks(suites []finding.Suite) (remarks []string) {
	for _, s := range suites {
		remark := fmt.Sprintf("%s has the digest %.12s", s.Name, s.Digest)
		if s.Seed != nil {
			remark += fmt.Sprintf(" and the seed %d", *s.Seed)
		}
		remark += prefixed("; it leaves out ", strings.Join(s.Without, ", "))
		if s.Unplayed > 0 {
			remark += "; " + plural(s.Unplayed, "scenario") + " of it went unplayed"
		}
		remarks = append(remarks, clip(remark, maxItem)+".")
	}
	return remarks
}

func (t *terminal) suites(suites []finding.Suite) {
	if len(suites) == 0 {
		return
	}
	t.heading("Suites")
	t.table(suiteRows(suites), 1)
	t.paragraph("  ", strings.Join(suiteRemarks(suites), " "))
	t.heading("Calls that each step of the model decided")
	t.table(stepRows(suites), 1)
}

func (m markup) suites(suites []finding.Suite) string {
	if len(suites) == 0 {
		return ""
	}
	return m.heading("Suites") + m.table(suiteRows(suites), 1) + m.paragraph(strings.Join(suiteRemarks(suites), " ")) +
		m.table(stepRows(suites), 1) + m.paragraph(stepsRemark)
}

// suiteCases has one case for each scenario of a suite that is proven, or has a finding.
func suiteCases(r *finding.Report, s finding.Suite) (cases []junitCase) {
	findings := map[string][]finding.Finding{}
	for _, id := range s.ProvenScenarios {
		findings[id] = nil
	}
	for _, f := range r.Findings {
		if id, isOwn := strings.CutPrefix(f.ScenarioID, suite.Tag(s.Name, "")); isOwn {
			findings[id] = append(findings[id], f)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(findings)) {
		c := junitCase{Class: plain(s.Name), Name: plain(id)}
		c.setOutcome(findings[id], len(findings[id]))
		cases = append(cases, c)
	}
	return cases
}

// suiteScoresText gives the suites' scores of one audit in a few words.
func suiteScoresText(scores []finding.SuiteScore) string {
	return strings.Join(textsOf(scores, func(s finding.SuiteScore) string {
		return fmt.Sprintf("%s %d/%d", s.Name, s.Proven, s.Scenarios)
	}), ", ")
}

// An arrow is one action in the drawing of a scenario. A call runs from its caller to the gateway, and on to the tool
// if it arrived. Any other action is a note across the drawing.
type arrow struct {
	Note                  string
	Caller, Call, Outcome string
	HasArrived, IsWrong   bool
}

// sequence returns nothing for a script that is not a suite's.
func sequence(lines []finding.ScriptLine) (arrows []arrow) {
	if !slices.ContainsFunc(lines, func(l finding.ScriptLine) bool { return l.Call != nil }) {
		return nil
	}
	for _, line := range lines {
		c := line.Call
		if c == nil {
			arrows = append(arrows, arrow{Note: line.Script})
			continue
		}
		a := arrow{
			Caller:     cmp.Or(c.User, "nobody") + " in " + c.Tenant + prefixed(" through ", c.Agent),
			Call:       c.Tool + " at tier " + c.Tier,
			Outcome:    c.Demand + ": denied",
			HasArrived: c.Arrived > 0,
			IsWrong:    line.Problem != "",
		}
		switch {
		case c.Count > 1:
			a.Call = fmt.Sprintf("%d × %s", c.Count, a.Call)
			a.Outcome = fmt.Sprintf("%d allowed, %d arrived", c.Allowed, c.Arrived)
		case c.Allowed > 0:
			a.Outcome = c.Demand + ": allowed"
		}
		arrows = append(arrows, a)
	}
	return arrows
}
