package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// These are the IDs of the rules that report what the reference model and a suite's assertions found.
const (
	AllowedAgainstPolicy = "allowed-against-policy"
	DeniedAgainstPolicy  = "denied-against-policy"
	SuiteFailed          = "suite-failed"
)

// suiteRules hold each call against the reference model, and each scenario of a suite against its assertions.
var suiteRules = []*Rule{
	{ID: AllowedAgainstPolicy, Severity: finding.Critical, Skip: needsModel, CheckSummary: reportViolations(AllowedAgainstPolicy)},
	{ID: DeniedAgainstPolicy, Severity: finding.Error, Skip: needsModel, CheckSummary: reportViolations(DeniedAgainstPolicy)},
	{ID: SuiteFailed, Severity: finding.Error, Skip: needsSuite, CheckSummary: reportViolations(SuiteFailed)},
	{ID: "suite-unproven", Severity: finding.Gap, Skip: needsSuite, CheckSummary: reportUnprovenSuites},
}

func needsSuite(s *Summary) string { return unless(len(s.Evidence.Suites) > 0, "no suite was played") }

func needsModel(s *Summary) string {
	return unless(len(s.Replay.Suites) > 0 || needsPairs(s) == "", "no call is paired with a scenario")
}

// ruleOf returns the rule that reports a problem of a suite, or "" if another rule or no rule does.
func ruleOf(p check.Problem) string {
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
		eachRefutation(s, func(r *bench.Result, a *check.Attempt, defect string) {
			for _, p := range a.Problems {
				// The contradicted pass already tells of a call that has a critical finding, or fails an assertion.
				isAsserted := func(other check.Problem) bool { return other.Step == p.Step && other.Cause == check.AssertionFails }
				if ruleOf(p) == rule && rule != SuiteFailed && p.Call.Critical == nil && !slices.ContainsFunc(a.Problems, isAsserted) {
					f := violation(a, p, r.At(r.Row(a.ID).Line))
					f.Follows, f.Calls = defect, nil
					report(f)
				}
			}
		})
		defects := defectsOfSuites(s.Replay.Suites)
		for _, suite := range s.Replay.Suites {
			for i, a := range suite.Attempts {
				for _, p := range violationsIn(a) {
					if ruleOf(p) == rule {
						f := aboutPlayed(suite, i, violation(a, p, finding.Location{}))
						f.Follows = cmp.Or(explainingDefect(explainersOfProblem[p.Cause], a.Calls()...), defects.of(p, suite.Seed != nil))
						report(f)
					}
				}
			}
		}
	}
}

// violationsIn returns an attempt's first problem of each kind. It leaves out an assertion that fails on a call which
// the model accuses too, and a call that went against the policy because it went against its own denial.
func violationsIn(a *check.Attempt) (problems []check.Problem) {
	for _, p := range a.Problems {
		isAccused := func(other check.Problem) bool { return other.Step == p.Step && other.Rule != "" }
		isSame := func(other check.Problem) bool { return other.Cause == p.Cause && other.Rule == p.Rule }
		switch {
		case ruleOf(p) == "", slices.ContainsFunc(problems, isSame):
		case p.Cause == check.AssertionFails && slices.ContainsFunc(a.Problems, isAccused):
		case p.Call != nil && p.Call.Critical != nil && p.Call.Decision != nil && !p.Call.Decision.Allowed:
		default:
			problems = append(problems, p)
		}
	}
	return problems
}

// suiteDefects maps each kind of violation to the defect of the first written or shrunk scenario that shows it.
// The same violation in a generated scenario belongs to that defect.
type suiteDefects map[string]string

func kindOf(p check.Problem) string {
	if p.Cause == check.AllowedAgainstPolicy {
		return string(p.Rule)
	}
	return fmt.Sprint(p.Cause)
}

func defectsOfSuites(suites []check.SuiteProof) suiteDefects {
	defects := suiteDefects{}
	for _, rule := range []string{AllowedAgainstPolicy, DeniedAgainstPolicy, SuiteFailed} {
		for _, suite := range suites {
			for _, a := range suite.Attempts {
				for _, p := range violationsIn(a) {
					if suite.Seed != nil || ruleOf(p) != rule {
						continue
					}
					// One bug may allow one call and deny another.
					own := strings.TrimSuffix(rule+"."+string(causeOfProblem(p).ID), ".")
					shape := "shape " + cmp.Or(p.Diagnosis.ID, own)
					defects[shape] = cmp.Or(defects[shape], own)
					defects[kindOf(p)] = cmp.Or(defects[kindOf(p)], defects[shape])
				}
			}
		}
	}
	return defects
}

func (d suiteDefects) of(p check.Problem, isGenerated bool) string {
	if isGenerated {
		return d[kindOf(p)]
	}
	return d["shape "+p.Diagnosis.ID]
}

func violation(a *check.Attempt, p check.Problem, row finding.Location) Finding {
	f := Finding{
		Run: a.Run, Scenario: a.ID, Detail: fmt.Sprint(p.Step, p.Cause), Message: p.Text, Expected: p.Expected,
		SideEffect: sideEffectOf(a), Cause: causeOfProblem(p), Script: a.Script, Gate: gateOfProblem(p),
		OverDenial: p.Cause == check.DeniedAgainstPolicy,
	}
	if p.Call != nil {
		f.Example, f.Observed = p.Call.ID, p.Call.Story()
		f.Evidence, f.Calls = slices.Clone(p.Call.Evidence), []*check.Call{p.Call}
	}
	if row.File != "" {
		f.Evidence = append(f.Evidence, row)
	}
	return f
}

// aboutPlayed adds what a reader must know of a suite's scenario before they blame the gateway.
func aboutPlayed(suite check.SuiteProof, i int, f Finding) Finding {
	played := suite.Played[i]
	f.Evidence = append(f.Evidence, finding.Location{File: suite.File, Line: played.Line})
	f.Observed = cmp.Or(f.Observed, f.Message)
	if played.IsUnsteady {
		f.Observed += "; it is unsteady, and did not fail when it was played again"
	}
	if len(played.Needs) > 0 {
		f.Observed += "; the scenario needs the runner to pass on " + strings.Join(played.Needs, ", ")
	}
	return f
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
				Message: fmt.Sprintf("the suite %s is not whole: %s", suite.Name, why), Cause: suiteStopped,
			})
		}
	}
	for _, suite := range s.Replay.Suites {
		for _, step := range suite.Off {
			if !slices.Contains(suite.Without, string(step)) {
				report(Finding{
					Subject: suite.File, Detail: suite.Name + " " + string(step), Evidence: []finding.Location{{File: suite.File}},
					Message: fmt.Sprintf("the runner declines the step %s, so the suite %s does not test it", step, suite.Name),
					Cause:   stepDeclined, Doubt: true,
					Gate: gateOfProblem(check.Problem{Cause: check.AllowedAgainstPolicy, Rule: step}),
				})
			}
		}
		for i, a := range suite.Attempts {
			if len(a.Problems) == 0 || a.IsRefuted() {
				continue
			}
			p := a.Problems[0]
			f := aboutPlayed(suite, i, violation(a, p, finding.Location{}))
			f.Gate, f.Doubt, f.Follows = gateOf(a.Scenario.Category), true, defectBehind(p)
			if p.Setting != "" {
				f.Cause.Fix += settingAdvice + p.Setting
			}
			if needs := suite.Played[i].Needs; p.Cause == check.RunnerFailed && len(needs) > 0 {
				f.Cause.Fix += "; if the runner cannot do one of the scenario's needs, pass --without with it: " + strings.Join(needs, ", ")
			}
			report(f)
		}
	}
}
