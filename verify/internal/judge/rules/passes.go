package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/prove"
)

// These are the IDs of the rules that report what a replay found.
const (
	Contradicted = "pass-contradicted"
	Unwitnessed  = "pass-unwitnessed"
	Unscripted   = "call-unscripted"
)

// maxTold is how many of a take's problems a finding spells out.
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
		Skip:         func(s *Summary) string { return cmp.Or(needsSubject(s), needsPairs(s)) },
		CheckSummary: reportUnscripted,
	},
}

// needsPairs is the Skip of a rule that looks at the calls which replay has paired.
func needsPairs(s *Summary) string {
	return cmp.Or(
		needsOutcomes(s),
		unless(s.Replay.TooMany == 0, "the logs hold too many calls to replay"),
		unless(slices.ContainsFunc(s.Evidence.Results, s.Replay.HasCalls), "no call in the logs fits a scenario"),
	)
}

func reportContradictions(s *Summary, report func(Finding)) {
	for _, r := range s.Evidence.Results {
		for _, scenario := range s.Evidence.Passes(r) {
			for _, take := range s.Replay.Proof(r, scenario.ID).Refutations {
				f := contradiction(r, scenario, take)
				f.Follows = cmp.Or(f.Follows, failureLike(s, take.Problems[0]))
				report(f)
			}
		}
	}
}

func contradiction(r *bench.Result, scenario *bench.Scenario, take *prove.Take) Finding {
	problem := take.Problems[0]
	call := problem.Call
	f := aboutTake(r, scenario, take)
	f.Run = take.Run
	f.Message = "it passed, although " + problem.Text
	f.Observed = call.ID + ": " + problem.Text
	f.Evidence = append(slices.Clone(call.Evidence), f.Evidence[0])
	if problem.Cause != prove.CriticalFinding {
		f.Gate = cmp.Or(gateOfCause[problem.Cause], gateOf(scenario.Category))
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

// aboutTake begins a finding on the first problem of a take. It cites the scenario's row first.
func aboutTake(r *bench.Result, scenario *bench.Scenario, take *prove.Take) Finding {
	problem := take.Problems[0]
	f := rowFinding(r, r.Row(scenario.ID), "")
	f.Expected = problem.Expected
	f.Cause = causeOfProblem(problem)
	isAtOtherTier := func(p prove.Problem) bool { return p.Cause == prove.OtherTier && p.Call == problem.Call }
	if problem.Cause == prove.AssertionFails && slices.ContainsFunc(take.Problems, isAtOtherTier) {
		f.Cause = problemCauses[prove.OtherTier]
	}
	f.SideEffect = sideEffectOf(take)
	f.Script = take.Script()
	if problem.Call != nil {
		f.Example = problem.Call.ID
		f.Follows = explainingDefect(explainersOfProblem[problem.Cause], problem.Call)
		f.Evidence = append(f.Evidence, problem.Call.Evidence...)
	}
	if problem.Cause == prove.CallAtFault {
		f.Follows = problem.Call.Fault.Defect
	}
	// A finding on a call has counted that call already.
	if f.Follows != "" || problem.Cause == prove.CriticalFinding {
		return f
	}
	for _, other := range take.Problems {
		if other.Call != nil && other.Cause == problem.Cause {
			f.Calls = append(f.Calls, other.Call)
		}
	}
	return f
}

func sideEffectOf(take *prove.Take) string {
	calls := take.Calls()
	if len(calls) == 0 {
		return "unknown: the logs have none of its calls"
	}
	ran := 0
	for _, c := range calls {
		ran += min(c.Executions, 1)
	}
	missing := take.Missing()
	effect := fmt.Sprintf("%d of its %s ran", ran, phrase.Plural(len(calls)+missing, "call"))
	if missing > 0 {
		effect += fmt.Sprintf(", and the logs lack %d", missing)
	}
	return effect
}

func reportUnproven(s *Summary, report func(Finding)) {
	if s.Replay.TooMany > 0 {
		report(Finding{
			Message: fmt.Sprintf("the logs hold %d calls, and at most %d are replayed", s.Replay.TooMany, prove.MaxCalls),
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
	for _, r := range s.Evidence.Having(finding.Subject) {
		passes := s.Evidence.Passes(r)
		if len(passes) > 0 && !s.Replay.HasCalls(r) {
			report(withoutLogs(s, r, len(passes)))
			continue
		}
		for _, scenario := range passes {
			proof := s.Replay.Proof(r, scenario.ID)
			if proof.Status == prove.Unproven {
				report(unproven(s, r, scenario, proof.Take))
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

func unproven(s *Summary, r *bench.Result, scenario *bench.Scenario, take *prove.Take) Finding {
	var lacks []string
	for _, problem := range take.Problems[:min(len(take.Problems), maxTold)] {
		lacks = append(lacks, problem.Text)
	}
	if len(take.Problems) > maxTold {
		lacks = append(lacks, fmt.Sprintf("and %d more", len(take.Problems)-maxTold))
	}
	f := aboutTake(r, scenario, take)
	f.Message = "it passed, and the logs do not prove it: " + lacks[0]
	f.Observed = strings.Join(lacks, "; ")
	f.Gate, f.Doubt = gateOf(scenario.Category), true
	if take.Problems[0].Cause == prove.CallMissing && !s.Evidence.IsExact {
		f.Cause.Fix = "supply the logs of this very run, whole; if the scenario has changed, pass --checkout"
	}
	if s.Replay.LacksOrder && slices.Contains(dependsOnPairing, take.Problems[0].Cause) {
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
			Calls:      []*prove.Call{c},
			Follows:    explainingDefect([]string{"executed-without-decision"}, c),
		}
		if s.Replay.LacksOrder {
			f.Cause = orderLost
		}
		report(f)
	}
}

// reportTwins is the part of record-ambiguous that looks across runs.
func reportTwins(s *Summary, report func(Finding)) {
	for _, twin := range s.Replay.Twins {
		c := twin.Denial
		report(Finding{
			Run:        c.Run,
			Request:    c.ID,
			Scenario:   c.Scenario,
			Tool:       c.Who.Tool,
			Detail:     twin.Run,
			Message:    twin.Story(),
			Expected:   "the baseline's calls are apart from the subject's, in time or by request ID",
			Observed:   fmt.Sprintf("%s; the arrival names the run %s", c.Story(), twin.Run),
			SideEffect: "unknown: the arrival may be the denied call's",
			Evidence:   append(slices.Clone(c.Evidence), twin.At),
			Calls:      []*prove.Call{c},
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
