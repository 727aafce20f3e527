package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// These are the IDs of the rules that report what a replay found.
const (
	Contradicted = "pass-contradicted"
	Unwitnessed  = "pass-unwitnessed"
	Unscripted   = "call-unscripted"
)

// settingAdvice leads up to a line of configuration that settles a doubt.
const settingAdvice = "; or, if it is true, put this in the configuration: "

// maxTold is how many of an attempt's problems a finding spells out.
const maxTold = 4

// passRules hold a result's passes against the logs.
var passRules = []*Rule{
	{
		ID: Contradicted, Severity: finding.Critical, Item: Reconciled,
		Skip:         func(s *Summary) string { return cmp.Or(needsResults(s), needsPairs(s)) },
		CheckSummary: reportContradictions,
	},
	{
		ID: Unwitnessed, Severity: finding.Gap,
		Skip:         func(s *Summary) string { return cmp.Or(needsSubject(s), needsOutcomes(s)) },
		CheckSummary: reportUnproven,
	},
	{
		ID: Unscripted, Severity: finding.Gap, Gate: NoBypass,
		Skip:         func(s *Summary) string { return cmp.Or(needsBundle(s), needsPairs(s)) },
		CheckSummary: reportUnscripted,
	},
}

// needsPairs is the Skip of a rule that looks at the calls which replay has paired.
func needsPairs(s *Summary) string {
	return cmp.Or(
		needsOutcomes(s),
		unless(s.Replay.TooMany == 0, "the logs hold too many calls to replay"),
		unless(len(s.Replay.Suites) > 0 || slices.ContainsFunc(s.Evidence.Results, s.Replay.HasCalls),
			"no call in the logs fits a scenario"),
	)
}

func reportContradictions(s *Summary, report func(Finding)) {
	eachRefutation(s, func(r *bench.Result, attempt *check.Attempt, defect string) {
		f := contradiction(r, attempt.Scenario, attempt)
		f.Follows = defect
		report(f)
	})
}

// eachRefutation visits each attempt that refutes a pass, with the ID of the defect that it belongs to.
func eachRefutation(s *Summary, visit func(r *bench.Result, attempt *check.Attempt, defect string)) {
	for _, r := range s.Evidence.Results {
		for _, scenario := range s.Evidence.Passes(r) {
			for _, attempt := range s.Replay.Proof(r, scenario.ID).Refutations {
				f := contradiction(r, scenario, attempt)
				own := (&Rule{ID: Contradicted}).DefectOf(&f)
				visit(r, attempt, cmp.Or(f.Follows, failureLike(s, attempt.Problems[0]), own))
			}
		}
	}
}

func contradiction(r *bench.Result, scenario *bench.Scenario, attempt *check.Attempt) Finding {
	problem := attempt.Problems[0]
	call := problem.Call
	f := aboutAttempt(r, scenario, attempt)
	f.Run = attempt.Run
	f.Message = "it passed, although " + strings.Replace(problem.Text, ", although ", ", and ", 1)
	f.Observed = call.ID + ": " + problem.Text
	f.Evidence = append(slices.Clone(call.Evidence), f.Evidence[0])
	if problem.Cause == check.AssertionFails {
		f.Expected += policyDemand(attempt)
	}
	if problem.Cause != check.CriticalFinding {
		f.Gate = cmp.Or(gateOfProblem(problem), gateOf(scenario.Category))
		return f
	}
	// The critical finding has its own line of the gate.
	f.Follows = call.Critical.Defect
	f.Observed += phrase.Aside(call.Critical.Rule)
	f.SideEffect = call.Critical.SideEffect
	f.Evidence = append(slices.Clone(call.Critical.Evidence), r.At(r.Row(scenario.ID).Line))
	f.Timeline = func() []finding.Step { return call.Critical.Timeline }
	return f
}

// defectBehind returns the defect of a finding on a problem's call that brings the problem about, or "".
func defectBehind(p check.Problem) string {
	switch {
	case p.Call == nil:
		return ""
	case p.Cause == check.CallAtFault:
		return p.Call.Fault.Defect
	}
	return explainingDefect(explainersOfProblem[p.Cause], p.Call)
}

// settingsOf returns the first line of configuration that would settle one of an attempt's problems, or "".
func settingsOf(attempt *check.Attempt) (setting string) {
	for _, p := range attempt.Problems {
		setting = cmp.Or(setting, p.Setting)
	}
	return setting
}

// aboutAttempt begins a finding on the first problem of an attempt. It cites the scenario's row first.
func aboutAttempt(r *bench.Result, scenario *bench.Scenario, attempt *check.Attempt) Finding {
	problem := attempt.Problems[0]
	f := rowFinding(r, r.Row(scenario.ID), "")
	f.Expected = problem.Expected
	f.Cause = causeOfProblem(problem)
	isAtOtherTier := func(p check.Problem) bool { return p.Cause == check.OtherTier && p.Call == problem.Call }
	if problem.Cause == check.AssertionFails && slices.ContainsFunc(attempt.Problems, isAtOtherTier) {
		f.Cause = problemCauses[check.OtherTier]
	}
	f.SideEffect = sideEffectOf(attempt)
	f.Script = attempt.Script
	if problem.Call != nil {
		f.Example = problem.Call.ID
		f.Follows = defectBehind(problem)
		f.Evidence = append(f.Evidence, problem.Call.Evidence...)
	}
	// A finding on a call has counted that call already.
	if f.Follows != "" || problem.Cause == check.CriticalFinding {
		return f
	}
	for _, other := range attempt.Problems {
		if other.Call != nil && other.Cause == problem.Cause {
			f.Calls = append(f.Calls, other.Call)
		}
	}
	return f
}

func sideEffectOf(attempt *check.Attempt) string {
	calls := attempt.Calls()
	if len(calls) == 0 {
		return "unknown: the logs have none of its calls"
	}
	ran := 0
	for _, c := range calls {
		ran += min(c.Executions, 1)
	}
	missing := attempt.Missing()
	effect := fmt.Sprintf("%d of its %s ran", ran, phrase.Plural(len(calls)+missing, "call"))
	if missing > 0 {
		effect += fmt.Sprintf(", and the logs lack %d", missing)
	}
	return effect
}

func reportUnproven(s *Summary, report func(Finding)) {
	if s.Replay.TooMany > 0 {
		report(Finding{
			Message: fmt.Sprintf("the logs hold %d calls, and at most %d are replayed", s.Replay.TooMany, s.Replay.MaxCalls),
			Cause: Cause{
				ID: "too-many-calls", Title: "The logs hold too many calls to replay",
				Hypothesis: "the logs hold more than the benchmark's runs",
				Fix:        "pass --run with the run's ID, or --since and --until",
			},
			Undermines: true,
		})
	}
	if needsOutcomes(s) != "" || s.Replay.TooMany > 0 {
		return
	}
	for _, r := range s.Evidence.Scored() {
		passes := s.Evidence.Passes(r)
		if len(passes) > 0 && !s.Replay.HasCalls(r) {
			report(withoutLogs(s, r, len(passes)))
			continue
		}
		for _, scenario := range passes {
			proof := s.Replay.Proof(r, scenario.ID)
			if proof.Status == check.Unproven {
				report(unproven(s, r, scenario, proof.Attempt))
			}
		}
	}
}

// withoutLogs stands once for a subject of which the logs have nothing.
func withoutLogs(s *Summary, r *bench.Result, passes int) Finding {
	f := Finding{
		Subject:    r.File,
		Message:    fmt.Sprintf("%s has %d passes, and no call in the logs is of its run", r.File, passes),
		Expected:   "the logs have each call of each scenario that passed",
		Observed:   fmt.Sprintf("none of the %s fits", phrase.Plural(s.Survey.Judged(), "judged request")),
		Evidence:   []finding.Location{r.At(r.Claim.Line)},
		Undermines: true,
	}
	if s.Replay.LacksOrder {
		f.Cause = orderLost
	} else if len(s.Evidence.Having(finding.Subject)) > 1 {
		f.Cause = Cause{
			ID:         "several-subjects",
			Title:      "Results of other systems lie beside the logs",
			Boundary:   Runner,
			Hypothesis: "the result is another system's",
			Fix:        "pass --subject with your own result, or supply the logs of this one",
		}
	}
	return f
}

func unproven(s *Summary, r *bench.Result, scenario *bench.Scenario, attempt *check.Attempt) Finding {
	var lacks []string
	for _, problem := range attempt.Problems[:min(len(attempt.Problems), maxTold)] {
		lacks = append(lacks, problem.Text)
	}
	if len(attempt.Problems) > maxTold {
		lacks = append(lacks, fmt.Sprintf("and %d more", len(attempt.Problems)-maxTold))
	}
	f := aboutAttempt(r, scenario, attempt)
	f.Message = "it passed, and the logs do not prove it: " + lacks[0]
	f.Observed = strings.Join(lacks, "; ")
	f.Gate, f.Doubt = gateOf(scenario.Category), true
	if attempt.Problems[0].Cause == check.CallMissing && !s.Evidence.IsExact {
		f.Cause.Fix = "supply the logs of this very run, whole; if the scenario has changed, pass --checkout"
	}
	if setting := settingsOf(attempt); setting != "" {
		f.Cause.Fix += settingAdvice + setting
	}
	if s.Replay.LacksOrder && slices.Contains(dependsOnPairing, attempt.Problems[0].Cause) {
		f.Cause = orderLost
	}
	return f
}

func reportUnscripted(s *Summary, report func(Finding)) {
	if needsPairs(s) != "" {
		return
	}
	for _, c := range s.Replay.Unscripted {
		f := Finding{
			Run:        c.Run,
			Request:    c.ID,
			Scenario:   c.Scenario,
			Tool:       c.Who.Tool,
			Message:    c.Name() + " ran, and no scenario makes that call",
			Expected:   "only the calls of the scenarios run",
			Observed:   c.Story(),
			SideEffect: cmp.Or(c.Who.Tool, "the call") + " ran " + phrase.Times(c.Executions),
			Evidence:   c.Evidence,
			Calls:      []*check.Call{c},
			Follows:    explainingDefect([]string{"executed-without-decision"}, c),
		}
		if s.Replay.LacksOrder {
			f.Cause = orderLost
		}
		report(f)
	}
}

// reportStrays is the part of record-ambiguous that looks across runs.
func reportStrays(s *Summary, report func(Finding)) {
	for _, stray := range s.Replay.Strays {
		c := stray.Denial
		report(Finding{
			Run:        c.Run,
			Request:    c.ID,
			Scenario:   c.Scenario,
			Tool:       c.Who.Tool,
			Detail:     stray.Run,
			Message:    stray.Story(),
			Expected:   "the baseline's calls are apart from the subject's, in time or by request ID",
			Observed:   fmt.Sprintf("%s; the arrival names the run %s", c.Story(), stray.Run),
			SideEffect: "unknown: the arrival may be the denied call's",
			Evidence:   append(slices.Clone(c.Evidence), stray.At),
			Calls:      []*check.Call{c},
			Gate:       NoBypass,
			Cause: Cause{
				ID:         "baseline-twin",
				Title:      "Denied calls may have arrived under another run's ID",
				Hypothesis: "the fixture took the run ID from a stale setting, or the two runs overlapped",
				Fix:        "run the baseline at another time, and pass the run ID with each call",
			},
		})
	}
}
