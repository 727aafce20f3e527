package judge

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

func newJudge(waivers []*model.Waiver, catalogue ...*rules.Rule) *Judge {
	e := new(evidence.Evidence)
	e.Settings.Config = &model.Config{Waivers: waivers}
	e.Settings.AsOf = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	catalogue = append(catalogue, &rules.Rule{ID: rules.WaiverUnused, Severity: finding.Warning})
	return New(e, catalogue, ignore)
}

func ignore(Found, *calls.Call) {}

// broken returns a rule that the evidence breaks once.
func broken(severity finding.Severity) *rules.Rule {
	check := func(_ *evidence.Evidence, report rules.Report) { report(new(rules.Finding)) }
	return &rules.Rule{ID: string(severity), Severity: severity, CheckEvidence: check}
}

// brokenByCalls returns a rule that every call breaks.
func brokenByCalls(id string, isExclusive bool) *rules.Rule {
	check := func(*calls.Call) *rules.Finding { return new(rules.Finding) }
	return &rules.Rule{ID: id, Severity: finding.Gap, Exclusive: isExclusive, CheckCall: check}
}

func TestTheGravestFindingGivesTheVerdict(t *testing.T) {
	for _, c := range []struct {
		found []finding.Severity
		want  finding.Verdict
	}{
		{nil, finding.Pass},
		{[]finding.Severity{finding.Warning}, finding.Pass},
		{[]finding.Severity{finding.Warning, finding.Gap}, finding.Incomplete},
		{[]finding.Severity{finding.Error, finding.Gap}, finding.Fail},
		{[]finding.Severity{finding.Gap, finding.Critical}, finding.Fail},
	} {
		var catalogue []*rules.Rule
		for _, severity := range c.found {
			catalogue = append(catalogue, broken(severity))
		}
		if got := newJudge(nil, catalogue...).Verdict(); got != c.want {
			t.Errorf("%v gives %s, and not %s", c.found, got, c.want)
		}
	}
}

func TestAWaiverHoldsThroughItsLastDay(t *testing.T) {
	for expires, want := range map[string]finding.Totals{"2026-06-01": {Waived: 1}, "2026-05-31": {Critical: 1, Warning: 1}} {
		rule := broken(finding.Critical)
		j := newJudge([]*model.Waiver{{Rule: rule.ID, Expires: expires}}, rule)
		j.Finish(new(rules.Summary), ignore)
		if j.Totals != want {
			t.Errorf("until %s: got %+v", expires, j.Totals)
		}
	}
}

func TestWhichRulesSeeACall(t *testing.T) {
	for name, c := range map[string]struct {
		call calls.Call
		want int
	}{
		"one exclusive rule, and the others": {calls.Call{}, 3},
		"no exclusive rule if it is unclear": {calls.Call{Order: calls.Order{Problem: calls.Unclear}}, 2},
		"one rule if it is ambiguous":        {calls.Call{Status: calls.Ambiguous}, 1},
		"none in the baseline":               {calls.Call{Status: calls.Baseline}, 0},
	} {
		j := newJudge(nil, brokenByCalls("first", true), brokenByCalls("second", true),
			brokenByCalls("other", false), brokenByCalls(rules.Ambiguous, false))
		if severity := j.Weigh(&c.call).Finding.Severity; (severity == finding.Gap) != (c.want > 0) || j.Totals.Gap > 0 {
			t.Errorf("%s: weighing gives %q, and counts %d", name, severity, j.Totals.Gap)
		}
		j.NewWorker(ignore).Visitor().Call(&c.call)
		if j.Totals.Gap != c.want {
			t.Errorf("%s: %d findings, and not %d", name, j.Totals.Gap, c.want)
		}
	}
}

func TestAFingerprintOutlivesAMoveOfTheFile(t *testing.T) {
	of := func(subject, request string) string {
		return Found{Rule: &rules.Rule{ID: "x"}, Finding: &rules.Finding{Subject: subject, Request: request}}.Fingerprint()
	}
	if of("a/log.jsonl", "1") != of("b/log.jsonl", "1") || of("a/log.jsonl", "1") == of("a/log.jsonl", "2") {
		t.Error("a fingerprint must follow the request, and not the folder")
	}
}

func TestAWaivedFindingStillKeepsItsCallFromProvingAnything(t *testing.T) {
	for id, want := range map[string][2]bool{"critical": {true, false}, rules.RanTwice: {false, true}, "other": {}} {
		rule := brokenByCalls(id, false)
		rule.Severity = finding.Error
		if id == "critical" {
			rule.Severity = finding.Critical
		}
		j := newJudge([]*model.Waiver{{Rule: id, Expires: "2027-01-01"}}, rule)
		worker := j.NewWorker(ignore)
		worker.Visitor().Call(new(calls.Call))
		var c check.Call
		worker.Mark(&c)
		if got := [2]bool{c.IsCritical, c.IsAtFault}; got != want || j.Verdict() != finding.Pass {
			t.Errorf("%s: the call is marked %v, and the verdict is %s", id, got, j.Verdict())
		}
	}
}
