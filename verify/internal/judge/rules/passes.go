package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// IsReplayed reports whether the logs have judged calls to check against the scenarios.
func (s *Summary) IsReplayed() bool {
	return s.Evidence.HasOutcomes() && s.Evidence.HasLog(model.Decision) && s.Survey.ByStatus[calls.Judged] > 0 && s.Replay.TooMany == 0
}

// eachRefutation visits each attempt that refutes a pass.
func eachRefutation(s *Summary, visit func(*bench.Result, *check.Attempt)) {
	for _, r := range s.Evidence.Results {
		for _, scenario := range s.Evidence.Passes(r) {
			for _, attempt := range s.Replay.Proof(r, scenario.ID).Refutations {
				visit(r, attempt)
			}
		}
	}
}

func auditContradictions(s *Summary, report Report) {
	eachRefutation(s, func(r *bench.Result, a *check.Attempt) {
		report(&Finding{Run: a.Run, Scenario: r.Row(a.ID).ID, Subject: r.File, Result: r, Attempt: a})
	})
}

// auditUnproven reports each pass that the logs do not prove. If they have none of a subject's calls, one finding
// replaces those on each scenario.
func auditUnproven(s *Summary, report Report) {
	if s.Replay.TooMany > 0 {
		report(new(Finding))
	}
	if !s.IsReplayed() {
		return
	}
	for _, r := range s.Evidence.Scored() {
		passes := s.Evidence.Passes(r)
		if len(passes) > 0 && !s.Replay.HasCalls(r) {
			report(&Finding{Subject: r.File, Result: r})
			continue
		}
		for _, scenario := range passes {
			if proof := s.Replay.Proof(r, scenario.ID); proof.Status == check.Unproven {
				report(&Finding{Scenario: r.Row(scenario.ID).ID, Subject: r.File, Result: r, Attempt: proof.Attempt})
			}
		}
	}
}

func auditUnscripted(s *Summary, report Report) {
	if s.IsReplayed() && (len(s.Replay.Suites) > 0 || slices.ContainsFunc(s.Evidence.Results, s.Replay.HasCalls)) {
		for _, c := range s.Replay.Unscripted {
			report(&Finding{Run: c.Run, Request: c.ID, Scenario: c.Scenario, Call: c})
		}
	}
}

// auditStrays is the part of record-ambiguous that looks across runs.
func auditStrays(s *Summary, report Report) {
	for _, stray := range s.Replay.Strays {
		c := stray.Denial
		report(&Finding{Run: c.Run, Request: c.ID, Scenario: c.Scenario, Detail: stray.Run, Call: c, Stray: &stray})
	}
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

func aboutProblem(r *bench.Result, suite *check.SuiteProof, a *check.Attempt, p check.Problem) *Finding {
	return &Finding{Run: a.Run, Scenario: a.ID, Detail: fmt.Sprint(p.Step, " ", p.Rule), Result: r, Suite: suite, Attempt: a, Problem: &p}
}

func auditViolations(rule string) func(*Summary, Report) {
	return func(s *Summary, report Report) {
		eachRefutation(s, func(r *bench.Result, a *check.Attempt) {
			for _, p := range a.Problems {
				// pass-contradicted already reports a call that has a critical finding, or that fails an assertion.
				isAsserted := func(other check.Problem) bool { return other.Step == p.Step && other.Cause == check.AssertionFails }
				if RuleOf(p) == rule && rule != SuiteFailed && !p.Call.IsCritical && !slices.ContainsFunc(a.Problems, isAsserted) {
					report(aboutProblem(r, nil, a, p))
				}
			}
		})
		for _, suite := range s.Replay.Suites {
			for _, a := range suite.Attempts {
				for _, p := range ViolationsIn(a) {
					if RuleOf(p) == rule {
						report(aboutProblem(nil, &suite, a, p))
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
		case p.Call != nil && p.Call.IsCritical && p.Call.Decision != nil && !p.Call.Decision.Allowed:
		default:
			problems = append(problems, p)
		}
	}
	return problems
}

// auditSuites reports a suite that is not whole, a step that its runner declines, and a scenario that is not proven.
func auditSuites(s *Summary, report Report) {
	for _, suite := range s.Evidence.Suites {
		if suite.Stopped != "" || len(suite.Played) == 0 || s.Replay.TooMany > 0 {
			report(aboutFile(finding.Location{File: suite.File}, "stopped", suite.Name).with(suite.Name, suite.Stopped))
		}
	}
	for _, suite := range s.Replay.Suites {
		for _, step := range suite.Off {
			if step := string(step); !slices.Contains(suite.Without, step) {
				report(aboutFile(finding.Location{File: suite.File}, "declined", suite.Name+" "+step).with(suite.Name, step))
			}
		}
		for _, a := range suite.Attempts {
			if len(a.Problems) > 0 && !a.IsRefuted() {
				report(aboutProblem(nil, &suite, a, a.Problems[0]))
			}
		}
	}
}
