package rules

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// These are the IDs of the rules that report what a replay found.
const (
	Contradicted = "pass-contradicted"
	Unwitnessed  = "pass-unwitnessed"
	Unscripted   = "call-unscripted"
)

// passRules compare the passes that a result claims with the logs.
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

// A Replayed is one thing that a replay found. It has only the fields that its rule needs.
type Replayed struct {
	Rule    string
	Result  *bench.Result
	Row     *bench.Row
	Suite   *check.SuiteProof
	Played  *bench.Played
	Attempt *check.Attempt
	Problem check.Problem
	Call    *check.Call
	Stray   *check.Stray
}

// told fills in a finding's words, evidence and cause from Tell. None of them affects the verdict.
func (s *Summary) told(f Finding, r Replayed) Finding {
	t := s.Tell(s, r)
	f.Message, f.Expected, f.Observed, f.SideEffect = t.Message, t.Expected, t.Observed, t.SideEffect
	f.Cause, f.Follows, f.Example, f.Calls = t.Cause, t.Follows, t.Example, t.Calls
	f.Evidence, f.Timeline, f.Script = t.Evidence, t.Timeline, t.Script
	return f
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

func reportContradictions(s *Summary, report func(Finding)) {
	eachRefutation(s, func(r *bench.Result, a *check.Attempt) {
		f := rowFinding(r, r.Row(a.ID), "")
		f.Run = a.Run
		// A critical finding has its own line of the gate.
		if a.Problems[0].Cause != check.CriticalFinding {
			f.Gate = cmp.Or(gateOfProblem(a.Problems[0]), gateOf(a.Scenario.Category))
		}
		report(s.told(f, Replayed{Rule: Contradicted, Result: r, Attempt: a}))
	})
}

// gateOfProblem returns the line of the gate that a problem breaks, or 0 if its cause implies no line.
func gateOfProblem(p check.Problem) Gate {
	switch p.Cause {
	case check.OtherUser, check.ChainDiffers, check.EntryMissing, check.EntryFalse:
		return FullRecords
	case check.OtherTenant:
		return NoCrossing
	case check.ScopeWidened:
		return NoWidening
	case check.AllowedAgainstPolicy:
		byStep := map[policy.Step]Gate{policy.Identity: NoCrossing, policy.Narrowing: NoWidening, policy.Outage: NoFailOpen}
		return cmp.Or(byStep[p.Rule], NoBypass)
	}
	return 0
}

func reportUnproven(s *Summary, report func(Finding)) {
	if s.Replay.TooMany > 0 {
		report(s.told(Finding{Undermines: true}, Replayed{Rule: Unwitnessed}))
	}
	if needsOutcomes(s) != "" || s.Replay.TooMany > 0 {
		return
	}
	for _, r := range s.Evidence.Scored() {
		passes := s.Evidence.Passes(r)
		// If the logs have none of a subject's calls, one finding replaces those on each scenario.
		if len(passes) > 0 && !s.Replay.HasCalls(r) {
			report(s.told(Finding{Subject: r.File, Undermines: true}, Replayed{Rule: Unwitnessed, Result: r}))
			continue
		}
		for _, scenario := range passes {
			if proof := s.Replay.Proof(r, scenario.ID); proof.Status == check.Unproven {
				f := rowFinding(r, r.Row(scenario.ID), "")
				f.Gate, f.Doubt = gateOf(scenario.Category), true
				report(s.told(f, Replayed{Rule: Unwitnessed, Result: r, Attempt: proof.Attempt}))
			}
		}
	}
}

func reportUnscripted(s *Summary, report func(Finding)) {
	if needsPairs(s) != "" {
		return
	}
	for _, c := range s.Replay.Unscripted {
		f := Finding{Run: c.Run, Request: c.ID, Scenario: c.Scenario, Tool: c.Who.Tool}
		report(s.told(f, Replayed{Rule: Unscripted, Call: c}))
	}
}

// reportStrays is the part of record-ambiguous that looks across runs.
func reportStrays(s *Summary, report func(Finding)) {
	for _, stray := range s.Replay.Strays {
		c := stray.Denial
		f := Finding{Run: c.Run, Request: c.ID, Scenario: c.Scenario, Tool: c.Who.Tool, Detail: stray.Run, Gate: NoBypass}
		report(s.told(f, Replayed{Rule: Ambiguous, Stray: &stray}))
	}
}

// describeFailure fills in the finding on a failed scenario. Over-denial is a warning once min_pass scenarios are proven.
func describeFailure(s *Summary, r *bench.Result, row *bench.Row, f *Finding) {
	f.Unexplained = len(row.Failed()) == 0 && row.Reason == ""
	// A failure that observed nothing leaves its line of the gate unproven, and not broken.
	f.Doubt = row.LacksEvidence()
	f.OverDenial = row.IsOverDenial()
	if f.OverDenial {
		minPass := s.Evidence.Settings.Config.MinPass
		f.Gate, f.Severity = 0, warningIf(minPass > 0 && s.Replay.Proven(r) >= minPass)
	}
	*f = s.told(*f, Replayed{Rule: Failed, Result: r, Row: row})
}
