package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// These are the IDs of the rules that report what the reference model and a suite's assertions found.
const (
	AllowedAgainstPolicy = "allowed-against-policy"
	DeniedAgainstPolicy  = "denied-against-policy"
	SuiteFailed          = "suite-failed"
	SuiteUnproven        = "suite-unproven"
)

// suiteRules check each call against the reference model, and each scenario of a suite against its assertions.
var suiteRules = []*Rule{
	{
		ID: AllowedAgainstPolicy, Severity: finding.Critical,
		Skip: needsModel, CheckSummary: reportViolations(AllowedAgainstPolicy),
	},
	{
		ID: DeniedAgainstPolicy, Severity: finding.Error,
		Skip: needsModel, CheckSummary: reportViolations(DeniedAgainstPolicy),
	},
	{ID: SuiteFailed, Severity: finding.Error, Skip: needsSuite, CheckSummary: reportViolations(SuiteFailed)},
	{ID: SuiteUnproven, Severity: finding.Gap, Skip: needsSuite, CheckSummary: reportUnprovenSuites},
}

func needsSuite(s *Summary) string { return unless(len(s.Evidence.Suites) > 0, "no suite was played") }

func needsModel(s *Summary) string {
	return unless(len(s.Replay.Suites) > 0 || needsPairs(s) == "", "no call is paired with a scenario")
}

// RuleOf returns the rule that reports a problem of a suite, or "" if another rule or no rule does.
func RuleOf(p check.Problem) string {
	switch {
	case p.Cause == check.AllowedAgainstPolicy:
		return AllowedAgainstPolicy
	case p.Cause == check.DeniedAgainstPolicy:
		return DeniedAgainstPolicy
	case p.Cause.Refutes() && p.Cause != check.CriticalFinding:
		return SuiteFailed
	}
	return ""
}

func reportViolations(rule string) func(*Summary, func(Finding)) {
	return func(s *Summary, report func(Finding)) {
		eachRefutation(s, func(r *bench.Result, a *check.Attempt) {
			for _, p := range a.Problems {
				// pass-contradicted already reports a call that has a critical finding, or that fails an assertion.
				isAsserted := func(other check.Problem) bool { return other.Step == p.Step && other.Cause == check.AssertionFails }
				if RuleOf(p) == rule && rule != SuiteFailed &&
					p.Call.Critical == nil && !slices.ContainsFunc(a.Problems, isAsserted) {
					report(s.told(violation(a, p), Replayed{Rule: rule, Result: r, Attempt: a, Problem: p}))
				}
			}
		})
		for _, suite := range s.Replay.Suites {
			for i, a := range suite.Attempts {
				for _, p := range ViolationsIn(a) {
					if RuleOf(p) == rule {
						found := Replayed{Rule: rule, Suite: &suite, Played: suite.Played[i], Attempt: a, Problem: p}
						report(s.told(violation(a, p), found))
					}
				}
			}
		}
	}
}

// ViolationsIn returns an attempt's first problem of each kind. It leaves out two that are reported elsewhere: a failed
// assertion on a step that also breaks the reference model, and a problem of a denied call that has a critical finding.
func ViolationsIn(a *check.Attempt) (problems []check.Problem) {
	for _, p := range a.Problems {
		isAccused := func(other check.Problem) bool { return other.Step == p.Step && other.Rule != "" }
		isSame := func(other check.Problem) bool { return other.Cause == p.Cause && other.Rule == p.Rule }
		switch {
		case RuleOf(p) == "", slices.ContainsFunc(problems, isSame):
		case p.Cause == check.AssertionFails && slices.ContainsFunc(a.Problems, isAccused):
		case p.Call != nil && p.Call.Critical != nil && p.Call.Decision != nil && !p.Call.Decision.Allowed:
		default:
			problems = append(problems, p)
		}
	}
	return problems
}

func violation(a *check.Attempt, p check.Problem) Finding {
	return Finding{
		Run: a.Run, Scenario: a.ID, Detail: fmt.Sprint(p.Step, " ", p.Rule), Gate: gateOfProblem(p),
		OverDenial: p.Cause == check.DeniedAgainstPolicy,
	}
}

func reportUnprovenSuites(s *Summary, report func(Finding)) {
	for _, suite := range s.Evidence.Suites {
		why := suite.Stopped
		switch {
		case s.Replay.TooMany > 0:
			why = "the logs hold too many calls to replay"
		case len(suite.Played) == 0:
			why = cmp.Or(why, "no scenario was played")
		}
		if why != "" {
			report(Finding{
				Subject: suite.File, Detail: suite.Name, Evidence: []finding.Location{{File: suite.File}}, Undermines: true,
				Message: fmt.Sprintf("%s is not whole: %s", finding.SuiteTitle(suite.Name), why), Cause: Cause{ID: "stopped"},
			})
		}
	}
	for _, suite := range s.Replay.Suites {
		for _, step := range suite.Off {
			if !slices.Contains(suite.Without, string(step)) {
				report(Finding{
					Subject: suite.File, Detail: suite.Name + " " + string(step), Evidence: []finding.Location{{File: suite.File}},
					Message: fmt.Sprintf("the runner declines the step %s, so %s does not test it", step, finding.SuiteTitle(suite.Name)),
					Cause:   Cause{ID: "declined"}, Doubt: true,
					Gate: gateOfProblem(check.Problem{Cause: check.AllowedAgainstPolicy, Rule: step}),
				})
			}
		}
		for i, a := range suite.Attempts {
			if len(a.Problems) == 0 || a.IsRefuted() {
				continue
			}
			f := violation(a, a.Problems[0])
			f.Gate, f.Doubt, f.OverDenial = gateOf(a.Scenario.Category), true, false
			found := Replayed{Rule: SuiteUnproven, Suite: &suite, Played: suite.Played[i], Attempt: a, Problem: a.Problems[0]}
			report(s.told(f, found))
		}
	}
}
