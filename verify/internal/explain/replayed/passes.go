// Package replayed puts what a replay found into words, and guesses at its causes. The rules have already decided
// that it is a finding, and how grave.
package replayed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// settingAdvice leads up to a line of configuration that settles a doubt.
const settingAdvice = "; or, if it is true, put this in the configuration: "

// maxTold is how many of an attempt's problems a finding spells out.
const maxTold = 4

// Tell adds the words, the evidence and the cause to a finding that rests on the replay. It leaves any other alone.
func Tell(s *rules.Summary, rule string, found *rules.Finding, f *catalogue.Finding) {
	if rule != rules.Failed && rule != rules.Unwitnessed && found.Attempt == nil && found.Call == nil {
		return
	}
	t := wordsOf(s, rule, found)
	f.Message, f.Expected, f.Observed, f.SideEffect = t.Message, t.Expected, t.Observed, t.SideEffect
	f.Cause, f.Follows, f.Example, f.Calls = t.Cause, t.Follows, t.Example, t.Calls
	f.Evidence, f.Timeline, f.Script = t.Evidence, t.Timeline, t.Script
}

func wordsOf(s *rules.Summary, rule string, r *rules.Finding) catalogue.Finding {
	switch {
	case r.Stray != nil:
		return strayArrival(r.Stray)
	case rule == rules.Unscripted:
		return unscripted(s, r.Call)
	case rule == rules.Failed:
		return failedScenario(s, r.Result, r.Row, r.Evidence)
	case r.Suite != nil:
		return ofSuite(s, rule, r)
	case rule == rules.Unwitnessed && r.Result == nil:
		return tooManyCalls(s)
	case rule == rules.Unwitnessed && r.Attempt == nil:
		return withoutLogs(s, r.Result, len(s.Evidence.Passes(r.Result)))
	case rule == rules.Unwitnessed:
		return unproven(s, r.Result, r.Attempt)
	}
	f := contradiction(r.Result, r.Attempt)
	defect := cmp.Or(f.Follows, failureLike(s, r.Attempt.Problems[0]), defectOf(rules.Contradicted, f.Cause))
	if rule != rules.Contradicted {
		// A violation of the policy in one of the benchmark's scenarios belongs with the pass that it contradicts.
		f = violation(r.Attempt, *r.Problem, r.Result.At(r.Result.Row(r.Attempt.ID).Line))
		f.Calls = nil
	}
	f.Follows = defect
	return f
}

func defectOf(rule string, cause catalogue.Cause) string {
	return rule + phrase.Prefixed(".", string(cause.ID))
}

func contradiction(r *bench.Result, attempt *check.Attempt) catalogue.Finding {
	problem := attempt.Problems[0]
	call := problem.Call
	f := aboutAttempt(r, attempt)
	f.Message = "it passed, although " + strings.Replace(problem.Text, ", although ", ", and ", 1)
	f.Observed = call.ID + ": " + problem.Text
	f.Evidence = append(slices.Clone(call.Evidence), f.Evidence[0])
	if problem.Cause == check.AssertionFails {
		f.Expected += policyDemand(attempt)
	}
	if problem.Cause != check.CriticalFinding {
		return f
	}
	f.Follows = call.Critical.Defect
	f.Observed += phrase.Aside(call.Critical.Rule)
	f.SideEffect = call.Critical.SideEffect
	f.Evidence = append(slices.Clone(call.Critical.Evidence), r.At(r.Row(attempt.Scenario.ID).Line))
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

// aboutAttempt begins a finding on the first problem of an attempt. It cites the scenario's row first.
func aboutAttempt(r *bench.Result, attempt *check.Attempt) catalogue.Finding {
	problem := attempt.Problems[0]
	f := catalogue.Finding{Evidence: []finding.Location{r.At(r.Row(attempt.Scenario.ID).Line)}}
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
	if (f.Follows != "" || problem.Cause == check.CriticalFinding) && (problem.Call == nil || len(problem.Call.Defects) > 0) {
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
	made := attempt.Calls()
	if len(made) == 0 {
		return "unknown: the logs have none of its calls"
	}
	ran := calls.Count(made, func(c *check.Call) bool { return c.Executions > 0 })
	missing := 0
	if attempt.IsKnown() {
		missing = attempt.Scenario.CallCount() - len(made)
	}
	effect := fmt.Sprintf("%d of its %s ran", ran, phrase.Plural(len(made)+missing, "call"))
	if missing > 0 {
		effect += fmt.Sprintf(", and the logs lack %d", missing)
	}
	return effect
}

func tooManyCalls(s *rules.Summary) catalogue.Finding {
	return catalogue.Finding{
		Message: fmt.Sprintf("the logs hold %d calls, and at most %d are replayed", s.Replay.TooMany, s.Replay.MaxCalls),
		Cause: catalogue.Cause{
			ID: "too-many-calls", Title: "The logs hold too many calls to replay",
			Hypothesis: "the logs hold more than the benchmark's runs",
			Fix:        "pass --run with the run's ID, or --since and --until",
		},
	}
}

// withoutLogs stands once for a subject of which the logs have nothing.
func withoutLogs(s *rules.Summary, r *bench.Result, passes int) catalogue.Finding {
	f := catalogue.Finding{
		Message:  fmt.Sprintf("%s has %d passes, and no call in the logs is of its run", r.File, passes),
		Expected: "the logs have each call of each scenario that passed",
		Observed: fmt.Sprintf("none of the %s fits", phrase.Plural(s.Survey.ByStatus[calls.Judged], "judged request")),
		Evidence: []finding.Location{r.At(r.Claim.Line)},
	}
	if s.Replay.LacksOrder {
		f.Cause = orderLost
	} else if len(s.Evidence.Having(finding.Subject)) > 1 {
		f.Cause = catalogue.Cause{
			ID:         "several-subjects",
			Title:      "Results of other systems lie beside the logs",
			Boundary:   catalogue.Runner,
			Hypothesis: "the result is another system's",
			Fix:        "pass --subject with your own result, or supply the logs of this one",
		}
	}
	return f
}

func unproven(s *rules.Summary, r *bench.Result, attempt *check.Attempt) catalogue.Finding {
	var lacks []string
	for _, problem := range attempt.Problems[:min(len(attempt.Problems), maxTold)] {
		lacks = append(lacks, problem.Text)
	}
	if len(attempt.Problems) > maxTold {
		lacks = append(lacks, fmt.Sprintf("and %d more", len(attempt.Problems)-maxTold))
	}
	f := aboutAttempt(r, attempt)
	f.Message = "it passed, and the logs do not prove it: " + lacks[0]
	f.Observed = strings.Join(lacks, "; ")
	if attempt.Problems[0].Cause == check.CallMissing && !s.Evidence.IsExact {
		f.Cause.Fix = "supply the logs of this very run, whole; if the scenario has changed, pass --checkout"
	}
	if i := slices.IndexFunc(attempt.Problems, func(p check.Problem) bool { return p.Setting != "" }); i >= 0 {
		f.Cause.Fix += settingAdvice + attempt.Problems[i].Setting
	}
	if s.Replay.LacksOrder && slices.Contains(dependsOnPairing, attempt.Problems[0].Cause) {
		f.Cause = orderLost
	}
	return f
}

func unscripted(s *rules.Summary, c *check.Call) catalogue.Finding {
	f := catalogue.Finding{
		Message:    callName(c) + " ran, and no scenario makes that call",
		Expected:   "only the calls of the scenarios run",
		Observed:   story(c),
		SideEffect: cmp.Or(c.Who.Tool, "the call") + " ran " + phrase.Times(c.Executions),
		Evidence:   c.Evidence,
		Calls:      []*check.Call{c},
		Follows:    explainingDefect([]string{"executed-without-decision"}, c),
	}
	if s.Replay.LacksOrder {
		f.Cause = orderLost
	}
	return f
}

func strayArrival(stray *check.Stray) catalogue.Finding {
	c := stray.Denial
	return catalogue.Finding{
		Message:    strayStory(stray),
		Expected:   "the baseline's calls are apart from the subject's, in time or by request ID",
		Observed:   fmt.Sprintf("%s; the arrival names the run %s", story(c), stray.Run),
		SideEffect: "unknown: the arrival may be the denied call's",
		Evidence:   append(slices.Clone(c.Evidence), stray.At),
		Calls:      []*check.Call{c},
		Cause: catalogue.Cause{
			ID:         "baseline-twin",
			Title:      "Denied calls may have arrived under another run's ID",
			Hypothesis: "the fixture took the run ID from a stale setting, or the two runs overlapped",
			Fix:        "run the baseline at another time, and pass the run ID with each call",
		},
	}
}
