package reports

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// maxJUnitLines is the number of findings that one test case lists.
const maxJUnitLines = 50

// These types are the parts of JUnit's XML that a report uses.
type (
	junitSuites struct {
		XMLName  xml.Name     `xml:"testsuites"`
		Name     string       `xml:"name,attr"`
		Tests    int          `xml:"tests,attr"`
		Failures int          `xml:"failures,attr"`
		Errors   int          `xml:"errors,attr"`
		Suites   []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// junitReport is red exactly when the verdict is not PASS: a critical finding or
// an error is a failure, and a gap is an error.
func junitReport(r *finding.Report, _ Options) (string, error) {
	all := junitSuites{Name: "govverify: " + string(r.Verdict)}
	if len(r.Results) > 0 && r.Results[0].Role == finding.Subject {
		all.Name += fmt.Sprintf(", %d of %d proven", r.Results[0].Proven, r.Results[0].Counts.Total())
	}
	for _, s := range scorecards(r) {
		all.add("scenarios of "+plain(s.Result.File), scenarioCases(r, s.Result))
	}
	for _, s := range r.Suites {
		all.add("scenarios of "+plain(finding.SuiteTitle(s.Name)), suiteCases(r, s))
	}
	all.add("rules", ruleCases(r))
	text, err := xml.MarshalIndent(all, "", "  ")
	return xml.Header + reportMark + string(text) + "\n", err
}

func ruleCases(r *finding.Report) []junitCase {
	findings := map[string][]finding.Finding{}
	for _, rule := range brokenRules(r) {
		findings[rule.ID] = rule.Findings
	}
	var cases []junitCase
	for _, status := range r.Rules {
		c := junitCase{Class: "rules", Name: status.ID}
		own, broken := findings[status.ID]
		if broken {
			c.setOutcome(own, status.Count)
		} else if status.Status == finding.NotEvaluated {
			c.Skipped = &junitProblem{Message: plain(status.Reason)}
		}
		cases = append(cases, c)
	}
	return cases
}

func scenarioCases(r *finding.Report, result finding.Result) []junitCase {
	var cases []junitCase
	for _, category := range result.Categories {
		for _, s := range category.Scenarios {
			c := junitCase{Class: plain(category.Name), Name: plain(strings.TrimPrefix(s.ID, category.Name+"."))}
			own := scenarioFindings(r, s.ID, result.File)
			c.setOutcome(own, len(own))
			passed := s.Status == finding.Passed && !s.Contradicted && !s.Unwitnessed
			if c.Failure == nil && c.Error == nil && !passed {
				message := fmt.Sprintf("its status is %s; see the rules for whether that is accepted", s.Status)
				if s.Status == finding.Passed {
					message = "it passed, and the logs do not prove it"
				}
				c.Skipped = &junitProblem{Message: message}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// scenarioFindings returns the findings about a scenario that cite one result file.
func scenarioFindings(r *finding.Report, scenario, file string) []finding.Finding {
	inFile := func(at finding.Location) bool { return at.File == file }
	var own []finding.Finding
	for _, f := range r.Findings {
		if f.ScenarioID == scenario && slices.ContainsFunc(f.Evidence, inFile) {
			own = append(own, f)
		}
	}
	return own
}

// setOutcome gives a case the outcome of its worst finding that is not waived. The
// count includes the findings that are not listed.
func (c *junitCase) setOutcome(findings []finding.Finding, count int) {
	var worst finding.Finding
	var lines []string
	for i, f := range findings {
		if !f.Waived && f.Severity.Rank() > worst.Severity.Rank() {
			worst = f
		}
		if i < maxJUnitLines {
			lines = append(lines, plain(f.Rule+": "+findingText(f)))
		}
	}
	if count > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more", count-len(lines)))
	}
	problem := &junitProblem{Message: plain(worst.Message), Type: worst.Rule, Text: strings.Join(lines, "\n")}
	switch worst.Severity {
	case finding.Critical, finding.Error:
		c.Failure = problem
	case finding.Gap:
		c.Error = problem
	default:
		c.Output = problem.Text
	}
}

func (all *junitSuites) add(name string, cases []junitCase) {
	suite := junitSuite{Name: name, Tests: len(cases), Cases: cases}
	for _, c := range cases {
		switch {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	all.Tests += suite.Tests
	all.Failures += suite.Failures
	all.Errors += suite.Errors
	all.Suites = append(all.Suites, suite)
}
