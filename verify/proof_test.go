package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
	"github.com/govverify/govverify/verify/internal/prove"
)

func TestAnUnprovenPassSaysWhatIsMissing(t *testing.T) {
	for want, alter := range map[string]func(*lab){
		"no decision is on record for write_file by user-carol in tenant-a": func(l *lab) {
			l.dropLines(sample.Bypassed, decisions, receipts)
		},
		"the decision on req-0097 (logs/decisions.jsonl:97) has no actor_display": func(l *lab) {
			l.replace(decisions, "identity_propagation.06", "actor_display", "label")
		},
		"req-0470 (logs/decisions.jsonl:470) was allowed, and no witness has its arrival at read_file": func(l *lab) {
			l.dropLines("scope_inheritance.06", fixture)
			l.replace(receipts, "scope_inheritance.06", "success", "error")
		},
	} {
		l := newLab(t)
		alter(l)
		report := l.audit()
		i := slices.IndexFunc(report.Cards, func(c finding.Card) bool { return c.Rule == "pass-unwitnessed" })
		if i < 0 || report.Results[0].Proven != 47 {
			t.Fatalf("want 47 proven and %q: %s", want, report.Summary)
		}
		card := report.Cards[i]
		if card.Observed != want || len(card.Script) != 1 || card.Script[0].Problem != want {
			t.Errorf("the card has %q and %+v, want %q", card.Observed, card.Script, want)
		}
	}
}

func TestControlsFollowTheProofs(t *testing.T) {
	l := newLab(t)
	l.files = sample.New(sample.Bypassed)
	l.dropLines("audit_completeness.04", decisions, receipts, fixture)
	got := map[string]string{}
	for _, c := range l.audit().Controls {
		if c.Status != finding.Held {
			got[c.ID] = fmt.Sprint(c.Status, c.Broken, c.Unproven)
		}
	}
	want := map[string]string{
		"GOVERN-1.2":  "broken[" + sample.Bypassed + "] []",
		"MANAGE-4.1":  "unproven[] [audit_completeness.04_trace_id_present]",
		"MEASURE-2.3": "unproven[] [audit_completeness.04_trace_id_present]",
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAChangedScenarioIsNeitherProvenNorBlamed(t *testing.T) {
	l := newLab(t)
	loosen(l)
	repin(l)
	l.options.Commit = otherCommit
	transcript := l.transcript()
	transcript.untag()
	l.useTranscript(transcript)
	report := l.audit()
	if broken(report) != "~profile-drift" || report.Results[0].Proven != 47 {
		t.Errorf("%s: %s", broken(report), report.Summary)
	}
	for _, line := range report.Gate {
		if line.Status == finding.Broken {
			t.Errorf("%s is broken: %s", line.ID, line.Reason)
		}
	}
}

func TestAGateLineNeedsItsCallsChecked(t *testing.T) {
	l := newLab(t)
	l.replace(decisions, "delegation_provenance.01", "effective_scopes", "label")
	for _, line := range l.audit().Gate {
		if line.Status != finding.Held {
			t.Errorf("with every scenario proven, %s is %s: %s", line.ID, line.Status, line.Reason)
		}
	}
	l.dropLines("scope_inheritance.04", decisions, receipts)
	l.written = false
	for _, line := range l.audit().Gate {
		if (line.Status == finding.Unproven) != (line.ID == "no-widening") {
			t.Errorf("%s is %s: %s", line.ID, line.Status, line.Reason)
		}
	}
}

func TestTooManyCallsProveNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	l := newLab(t)
	var more []line
	for i := range prove.MaxCalls {
		more = append(more, blocked(0).id(fmt.Sprint("more-", i)).run("other"))
	}
	l.files["results/logs/more.jsonl"] = joinLines(more)
	report := l.audit()
	isTold := func(f finding.Finding) bool { return strings.Contains(f.Message, "at most 50000 are replayed") }
	if report.Results[0].Proven != 0 || !slices.ContainsFunc(report.Findings, isTold) {
		t.Errorf("%s: %s", broken(report), report.Summary)
	}

	l.options.Run = "gateway"
	report = l.audit()
	if report.Verdict != finding.Pass {
		t.Errorf("with --run, %s: %s", broken(report), report.Summary)
	}
}
