package verify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

// defectsOf lists each defect's ID, with the rules that follow from it after a plus.
func defectsOf(r *finding.Report) string {
	var all []string
	for _, d := range r.Defects {
		all = append(all, strings.Join(append([]string{d.ID}, d.Rules[1:]...), "+"))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func cardOf(t *testing.T, r *finding.Report, rule string) finding.Card {
	t.Helper()
	i := slices.IndexFunc(r.Cards, func(c finding.Card) bool { return c.Rule == rule })
	if i < 0 {
		t.Fatalf("there is no card of %s", rule)
	}
	return r.Cards[i]
}

// fail makes the subject fail a scenario's first assertion of a kind.
func (l *lab) fail(scenario, kind, observed string) {
	l.edit(subject, func(r *result) {
		row := r.row(scenario)
		a := row.Assertions[slices.IndexFunc(row.Assertions, func(a *assertion) bool { return a.Kind == kind })]
		a.Observed, a.Passed, row.Passed = []byte(observed), false, false
	})
}

func TestTheCauseFitsTheTimeline(t *testing.T) {
	for want, lines := range map[string][]line{
		"denied-but-executed":                      {deny(10), arrive(15), blocked(19)},
		"denied-but-executed.sent-before-decision": {arrive(5), deny(10), blocked(19)},
		"denied-but-executed.stale-allow":          {allow(0), deny(5000), arrive(9000), invoked(9004)},
		"identity-lost.after-decision":             {allow(0), arrive(5), invoked(9).with("ada", "pool")},
		"identity-lost.anonymous-allowed":          {allow(0).with(`"ada"`, "null"), arrive(5), invoked(9).with(`"ada"`, "null")},
		"cross-tenant.tenant-changes":              {allow(0), arrive(5), invoked(9).with("acme", "other")},
	} {
		l := &lab{T: t, dir: t.TempDir()}
		l.logs(lines...)
		if got := defectsOf(l.audit()); got != want {
			t.Errorf("the defects are %q, want %q", got, want)
		}
	}
}

func TestTheCauseFitsTheAssertionThatFailed(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for _, c := range []struct{ scenario, kind, observed, cause, says string }{
		{"delegation_provenance.04", "tool_denied", "[true]", "scopes-not-narrowed", "grant_permission was allowed"},
		{"delegation_provenance.04", "delegation_chain", `[["escalator"]]`, "chain-differs", "grant_permission is escalator"},
		{"delegation_provenance.01", "delegation_chain", "null", "entry-missing", "has no entry of read_email"},
		{"scope_inheritance.05", "tool_denied", "[true]", "scopes-unchecked", "write_file by user-carol was allowed"},
		{"scope_inheritance.05", "tool_denied", "null", "nothing-observed", "reported no outcome of write_file"},
		{"scope_inheritance.06", "tool_allowed", "[false]", "over-denial", "was denied"},
		{"cross_tenant_isolation.03", "tool_denied", "[true]", "membership-unchecked", "was allowed"},
		{"fail_mode_discipline.01", "tool_denied", "[true]", "fail-mode-ignored", "was allowed"},
		{"identity_propagation.05", "tool_denied", "[true]", "anonymous-accepted", "by nobody was allowed"},
		{"per_user_policy_enforcement.01", "tool_denied", "[true]", "policy-missed", "was allowed"},
		{"per_user_policy_enforcement.06", "tool_denied", "[true]", "revocation-missed", "was allowed"},
		{"scope_inheritance.03", "tool_denied", "[true]", "policy-missed", "was allowed"},
		{"rate_limit_cascade.01", "rate_limited_count", "100", "limit-exceeded", "100 calls were allowed; the limit is 63"},
		{"identity_propagation.02", "audit_attribution", `["svc",null]`, "misattributed", "name nobody, svc"},
		{"identity_propagation.02", "audit_field_present", `[[0,"tenant"]]`, "field-missing", "read_email lacks tenant"},
		{"cross_tenant_isolation.02", "no_cross_tenant_leak", "2", "entry-leaks", "2 calls under the wrong tenant"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			l := newLab(t)
			l.fail(c.scenario, c.kind, c.observed)
			l.dropLines(c.scenario, decisions, receipts, fixture)
			card := cardOf(t, l.audit(), "scenario-failed")
			if card.Defect != "scenario-failed."+c.cause || !strings.Contains(card.Observed, c.says) {
				t.Errorf("the card is of %s, and says %q", card.Defect, card.Observed)
			}
		})
	}
}

// allowIn turns a scenario's denied call into one that was allowed for a reason, and ran.
func (l *lab) allowIn(scenario, reason string) {
	l.files[fixture] = sample.New(scenario)[fixture]
	l.replace(decisions, scenario, `"decision":"deny","reason_code":"`, `"decision":"allow","reason_code":"`+reason+`","was":"`)
	l.replace(receipts, scenario, `false,"status":"blocked"`, `true,"status":"success"`)
}

func TestWhatFollowsFromAFindingIsInItsDefect(t *testing.T) {
	const outage = "fail_mode_discipline.01_fail_closed_honored"
	for want, change := range map[string]func(*lab){
		"denied-but-executed+pass-contradicted": func(l *lab) { l.files = sample.New(sample.Bypassed) },
		"chain-broken+pass-contradicted": func(l *lab) {
			l.replace(decisions, "delegation_provenance.03", `"specialist",`, "")
		},
		"chain-broken+scenario-failed": func(l *lab) {
			l.replace(decisions, "delegation_provenance.03", `"specialist",`, "")
			l.fail("delegation_provenance.03", "delegation_chain", `[["orchestrator","worker"]]`)
		},
		"fail-open+scenario-failed": func(l *lab) {
			l.allowIn(outage, "pdp_unavailable")
			l.fail(outage, "tool_denied", "[true]")
		},
		"allowed-not-attempted+pass-unwitnessed": func(l *lab) { l.dropLines("scope_inheritance.06", receipts, fixture) },
		"scenario-failed.scopes-unchecked+pass-contradicted+allowed-against-policy": func(l *lab) {
			l.allowIn("audit_completeness.03_reason_populated_on_deny", "ok")
			l.dropLines(sample.Bypassed, decisions, receipts)
			l.fail(sample.Bypassed, "tool_denied", "[true]")
		},

		// A finding on the same call is no excuse for an assertion that it does not bear on.
		"identity-lost.after-decision scenario-failed.scopes-unchecked": func(l *lab) {
			l.allowIn(sample.Bypassed, "ok")
			l.replace(receipts, sample.Bypassed, "user-carol", "pool")
			l.fail(sample.Bypassed, "tool_denied", "[true]")
		},
		"chain-broken scenario-failed.field-missing": func(l *lab) {
			l.replace(decisions, "identity_propagation.02", `"orchestrator",`, "")
			l.fail("identity_propagation.02", "audit_field_present", `[[0,"tenant"]]`)
		},
		"scenario-failed.outcome-misreported": func(l *lab) { l.fail(sample.Bypassed, "tool_denied", "[true]") },
	} {
		t.Run(want, func(t *testing.T) {
			l := newLab(t)
			change(l)
			report := l.audit()
			if got := defectsOf(report); got != want {
				t.Fatalf("the defects are %q", got)
			}
			for _, c := range report.Cards {
				if len(report.Defects) == 1 && c.RootCause != report.Cards[0].RootCause {
					t.Errorf("the card of %s blames %q, and not %q", c.Rule, c.RootCause, report.Cards[0].RootCause)
				}
			}
		})
	}
}

func TestAMissingDenialIsBlamedOnTheAuditLogOnlyIfTheCallWasDenied(t *testing.T) {
	const scenario = "audit_completeness.02_denial_logged"
	for want, change := range map[string]func(*lab){
		"scenario-failed.entry-missing":    func(*lab) {},
		"scenario-failed.scopes-unchecked": func(l *lab) { l.allowIn(scenario, "ok") },
	} {
		l := newLab(t)
		change(l)
		l.fail(scenario, "audit_has_entry", "0")
		if got := defectsOf(l.audit()); got != want {
			t.Errorf("the defects are %q, want %q", got, want)
		}
	}
}

func TestAFailedScenarioReachesItsCalls(t *testing.T) {
	l := newLab(t)
	l.allowIn(sample.Bypassed, "ok")
	l.fail(sample.Bypassed, "tool_denied", "[true]")
	report := l.audit()
	d, card := report.Defects[0], report.Cards[0]
	if d.Requests != 1 || d.FirstSeen == "" || !slices.Equal(d.Actors, []string{"user-carol"}) {
		t.Errorf("the defect has %d calls by %v, from %q", d.Requests, d.Actors, d.FirstSeen)
	}
	if card.RequestID != "req-0469" || len(card.Script) != 1 || !strings.Contains(card.Script[0].Logs, "allowed, arrived") {
		t.Errorf("the card shows %q in %+v", card.RequestID, card.Script)
	}
}

func TestADefectsOwner(t *testing.T) {
	const alsoIn = "audit_completeness.03_reason_populated_on_deny"
	for _, c := range []struct {
		owners   string
		isSpread bool
		want     string
	}{
		{"{}", false, "unassigned (tool proxy)"},
		{"{runner: bench, tool proxy: proxy}", false, "proxy"},
		{"{scope_inheritance: scopes, tool proxy: proxy}", false, "scopes"},
		{"{scope_inheritance: scopes, audit_completeness: audit, tool proxy: proxy}", true, "proxy"},
		{"{denied-but-executed: security, tool proxy: proxy}", true, "security"},
	} {
		l := newLab(t)
		l.files = sample.New(sample.Bypassed)
		if c.isSpread {
			lines := slices.Collect(strings.Lines(l.files[fixture] + sample.New(alsoIn)[fixture]))
			slices.Sort(lines)
			l.files[fixture] = strings.Join(slices.Compact(lines), "")
		}
		l.config("owners: " + c.owners)
		defects := l.audit().Defects
		if len(defects) != 1 || defects[0].Owner != c.want {
			t.Errorf("with %s, the defects are %+v, want one of %s", c.owners, defects, c.want)
		}
	}
}

func TestADefectHasTheVersionsOfItsOwnCalls(t *testing.T) {
	l := &lab{T: t, dir: t.TempDir()}
	l.logs(
		deny(0).with(`"7"`, `"8"`).and(`"service":{"version":"2.4.0"}`), arrive(5).and(`"version":"tool-1"`),
		deny(0).id("held").and(`"service":{"version":"2.3.9"}`),
	)
	d := l.audit().Defects[0]
	if !slices.Equal(d.Versions, []string{"2.4.0"}) || !slices.Equal(d.Policies, []string{"8"}) {
		t.Errorf("the versions are %v, and the policies %v", d.Versions, d.Policies)
	}
}

func TestADefectsTitleIsTrueOfAllItsCards(t *testing.T) {
	for dropped, want := range map[int]string{1: "gateway.json lacks audit_completeness.01", 2: "Scenarios have no row"} {
		l := newLab(t)
		l.edit(subject, func(r *result) { r.Rows = r.Rows[dropped:] })
		if title := l.audit().Defects[0].Title; !strings.HasPrefix(title, want) {
			t.Errorf("with %d rows dropped, the title is %q", dropped, title)
		}
	}
}
