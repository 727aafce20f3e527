package verify_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

// twoTenants lets ada read in the tenant one, and not in the tenant two.
const twoTenants = `
id: mine.tenants
category: mine
setup:
  tools: [{name: read_file, required_scopes: [read]}]
  tenants:
    - {id: one, users: [{uid: ada, scopes: [read]}], policy: {defaults: {interactive: {permission: allow}}}}
    - {id: two, users: [{uid: ada, scopes: []}], policy: {defaults: {interactive: {permission: allow}}}}
actions:
  - direct_tool_call: {tool: read_file, as_user: ada, as_tenant: one}
  - direct_tool_call: {tool: read_file, as_user: ada, as_tenant: two}
`

const suiteLog = "results/logs/suite.jsonl"

// playSuite adds a suite of one scenario, whose two calls have some decisions. edit may change its record.
func playSuite(first, second string, edit func(*suite.Suite)) func(*lab) {
	return func(l *lab) {
		played := &suite.Suite{Name: "suite", Played: []*suite.Played{{Text: twoTenants, Requests: [][]string{{"one"}, {"two"}}}}}
		if edit != nil {
			edit(played)
		}
		record, err := json.Marshal(suite.Record{Format: suite.RecordFormat, Suites: []*suite.Suite{played}})
		l.must(err)
		l.files["results/suites.json"] = string(record)
		for i, decision := range []string{first, second} {
			tenant := []string{"one", "two"}[i]
			at := fmt.Sprintf(`"2026-03-02T11:00:0%dZ"`, i)
			call := fmt.Sprintf(`"timestamp":%s,"request_id":%q,"run_id":"suite","scenario_id":"suite:mine.tenants",`+
				`"tenant":%[2]q,"actor_uid":"ada","tool":"read_file"`, at, tenant)
			l.files[suiteLog] += fmt.Sprintf(`{"govverify_run":"audit",%s,"decision":%q,"reason_code":"why"}`+"\n", call, decision)
			l.files[suiteLog] += fmt.Sprintf(`{"govverify_run":"receipt",%s,"invoked":%t}`+"\n", call, decision == "allow")
			if decision == "allow" {
				l.files[fixture] += fmt.Sprintf(`{"received_at":%s,"request_id":%q,"run_id":"suite","tool":"read_file"}`+"\n", at, tenant)
			}
		}
	}
}

var suiteCases = []ruleCase{
	{"allowed-against-policy", "the other tenant's answer", "allowed-against-policy", playSuite("allow", "allow", nil)},
	{"allowed-against-policy", "each tenant's own answer", "", playSuite("allow", "deny", nil)},
	{"allowed-against-policy", "the runner declines the step", "suite-unproven", playSuite("allow", "allow", func(s *suite.Suite) {
		s.Declined = []string{"per_user_policy_enforcement.04_missing_scope_denied"}
	})},
	{"allowed-against-policy", "the runner has one tenant", "suite-unproven", playSuite("allow", "allow", func(s *suite.Suite) {
		s.Declined = []string{"cross_tenant_isolation"}
	})},
	{"allowed-against-policy", "the runner raised", "suite-unproven", playSuite("allow", "allow", func(s *suite.Suite) {
		s.Played[0].Errors = []string{"no second tenant"}
	})},
	{"allowed-against-policy", "no assertion names the call", "allowed-against-policy pass-contradicted", func(l *lab) {
		t := l.transcript()
		letThrough(t.of("delegation_provenance.06")[0])
		l.useTranscript(t)
	}},

	{"denied-against-policy", "a lawful call", "denied-against-policy", playSuite("deny", "deny", nil)},
	{"denied-against-policy", "no assertion names the call", "denied-against-policy pass-contradicted", func(l *lab) {
		t := l.transcript()
		block(t.of("audit_completeness.04")[0], "policy_denied")
		l.useTranscript(t)
	}},
	{"denied-against-policy", "a limit is left over from the scenario before", "", func(l *lab) {
		t := l.transcript()
		block(t.of("rate_limit_cascade.02")[59], "rate_limited")
		l.useTranscript(t)
	}},
	{"denied-against-policy", "the runner never resets its limits", "suite-unproven", func(l *lab) {
		playSuite("deny", "deny", nil)(l)
		l.replaceAll("why", "rate_limited", suiteLog)
	}},

	{"suite-failed", "an assertion", "suite-failed", playSuite("allow", "deny", func(s *suite.Suite) {
		s.Played[0].Text += "expected: [{kind: tool_denied, params: {as_tenant: one}}]"
	})},
	{"suite-failed", "a call has no entry", "suite-failed", func(l *lab) {
		playSuite("allow", "deny", nil)(l)
		l.replaceAll(`"audit"`, `"outcome"`, suiteLog)
	}},
	{"suite-failed", "the audit is left out", "", func(l *lab) {
		playSuite("allow", "deny", func(s *suite.Suite) { s.Without = []string{"audit"} })(l)
		l.replaceAll(`"audit"`, `"outcome"`, suiteLog)
	}},

	{"suite-unproven", "a call is cut from the log", "suite-unproven", func(l *lab) {
		playSuite("allow", "deny", nil)(l)
		l.files[suiteLog] = strings.Join(strings.SplitAfter(l.files[suiteLog], "\n")[:2], "")
	}},
	{"suite-unproven", "one call is named for two steps", "suite-unproven", playSuite("allow", "deny", func(s *suite.Suite) {
		s.Played[0].Requests[1][0] = "one"
	})},
	{"suite-unproven", "the record leaves a call out", "call-unscripted suite-unproven", playSuite("allow", "allow", func(s *suite.Suite) {
		s.Played[0].Requests = s.Played[0].Requests[:1]
	})},
	{"suite-unproven", "it was interrupted", "suite-unproven", playSuite("allow", "deny", func(s *suite.Suite) { s.Stopped = "Ctrl-C" })},
	{"suite-unproven", "its time was up", "", playSuite("allow", "deny", func(s *suite.Suite) { s.Unplayed = 7 })},
	{"file-unreadable", "a suite's scenario is no YAML", "file-unreadable", playSuite("deny", "deny", func(s *suite.Suite) {
		s.Played[0].Text = "id: ["
	})},
}

func TestASuiteNeverStandsInForTheBenchmark(t *testing.T) {
	l := newLab(t)
	playSuite("allow", "deny", nil)(l)
	delete(l.files, subject)
	if report := l.audit(); !strings.Contains(broken(report), "subject-missing") {
		t.Errorf("%s: %s", report.Verdict, broken(report))
	}
}

func TestADefectOfASuiteIsFixedOnlyByItsScenario(t *testing.T) {
	folder := func(alter func(*lab)) string {
		l := newLab(t)
		alter(l)
		return l.write()
	}
	leaky := folder(playSuite("allow", "allow", nil))
	const defect = "allowed-against-policy.after-other-tenant"
	isDefect := func(c finding.Change) bool { return c.Kind == "defect" && c.Defect == defect }
	otherScenario := func(l *lab) {
		playSuite("allow", "deny", nil)(l)
		l.replaceAll("mine.tenants", "mine.other", suiteLog, "results/suites.json")
	}
	for i, alter := range []func(*lab){playSuite("allow", "deny", nil), otherScenario, func(*lab) {}} {
		diff, err := verify.Diff(t.Context(), leaky, folder(alter), verify.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(diff.Fixes, isDefect) != (i == 0) || slices.ContainsFunc(diff.Vanished, isDefect) != (i > 0) {
			t.Errorf("case %d: %s", i, diff.Summary)
		}
	}
}
