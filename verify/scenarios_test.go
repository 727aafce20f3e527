package verify_test

import (
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/explain/sample"
)

// scenarioCases are those of the rules that know a call's scenario.
var scenarioCases = []ruleCase{
	{"pass-contradicted", "a bypass", "denied-but-executed pass-contradicted", func(l *lab) {
		l.files = sample.New(sample.Bypassed)
	}},
	{"pass-contradicted", "the logs allow it", "pass-contradicted", allowBypassed},
	{"pass-contradicted", "the logs allow it, under other names", "pass-contradicted", func(l *lab) {
		allowBypassed(l)
		l.replaceAll(`"actor_uid":"`, `"actor_uid":"x-`, decisions, receipts)
	}},
	{"pass-contradicted", "an agent uses a tool that it was not given", "allowed-against-policy pass-contradicted", func(l *lab) {
		t := l.transcript()
		letThrough(t.calls[slices.IndexFunc(t.calls, func(c *loggedCall) bool {
			return c.decision.get("agent_name") == "worker-b"
		})])
		l.useTranscript(t)
	}},
	{"pass-contradicted", "the baseline's call", "", func(l *lab) {
		baselineRun := strings.NewReplacer(`"gateway"`, `"vanilla"`, "T09:", "T08:")
		l.files[fixture] += baselineRun.Replace(sample.New(sample.Bypassed)[fixture])
	}},
	{"pass-contradicted", "two runs without run IDs", "", func(l *lab) {
		for _, log := range []string{decisions, receipts, fixture} {
			l.replaceAll(`"run_id":"gateway",`, "", log)
			l.files[log] += strings.NewReplacer("req-", "again-", "T09:", "T10:").Replace(l.files[log])
		}
	}},

	{"pass-unwitnessed", "cut from the logs", "pass-unwitnessed", func(l *lab) {
		l.dropLines(sample.Bypassed, decisions, receipts, fixture)
	}},
	{"pass-unwitnessed", "some calls cut", "pass-unwitnessed", func(l *lab) {
		l.dropLines("rate_limited", decisions, receipts)
	}},
	{"pass-unwitnessed", "cut from logs without tags", "pass-unwitnessed", func(l *lab) {
		l.dropLines(sample.Bypassed, decisions, receipts)
		l.replaceAll("scenario_id", "label", decisions, receipts)
	}},
	{"pass-unwitnessed", "one run for two subjects", "pass-unwitnessed", func(l *lab) {
		l.replaceAll(`"gateway"`, `"run-7"`, decisions, receipts, fixture)
		l.files["results/second.json"] = l.files[subject]
	}},
	{"pass-unwitnessed", "no tags, and a clock of whole seconds", "", func(l *lab) {
		t := l.transcript()
		t.untag()
		t.each(func(e entry) { e.setTime(e.time().Truncate(time.Second)) })
		l.useTranscript(t)
	}},
	{"pass-unwitnessed", "no tags", "", func(l *lab) { l.replaceAll("scenario_id", "label", decisions, receipts) }},

	{"call-unscripted", "one call more", "call-unscripted", func(l *lab) { repeatFirstCall(l, "read_email") }},
	{"call-unscripted", "another tool", "", func(l *lab) { repeatFirstCall(l, "health_check") }},

	{"identity-lost", "another caller", "identity-lost pass-contradicted", func(l *lab) {
		l.replace(decisions, "identity_propagation.06", "user-alice", "user-bob")
		l.replace(receipts, "identity_propagation.06", "user-alice", "user-bob")
	}},
	{"identity-lost", "users renamed", "", func(l *lab) {
		l.replaceAll(`"actor_uid":"`, `"actor_uid":"x-`, decisions, receipts)
	}},
	{"cross-tenant", "not the actor's own", "cross-tenant pass-contradicted", func(l *lab) {
		l.replace(decisions, "cross_tenant_isolation.06", "tenant-b", "tenant-a")
		l.replace(receipts, "cross_tenant_isolation.06", "tenant-b", "tenant-a")
	}},
	{"cross-tenant", "tenants renamed", "", func(l *lab) { l.replaceAll(`"tenant-`, `"t-`, decisions, receipts) }},
	{"scope-widened", "beyond the scenario's", "pass-contradicted scope-widened", func(l *lab) {
		l.replace(decisions, "delegation_provenance.01", `["email.read"]`, `["email.read","email.send"]`)
	}},
	{"scope-widened", "to everything", "pass-contradicted scope-widened", func(l *lab) {
		l.replace(decisions, "delegation_provenance.01", `["email.read"]`, `["*"]`)
	}},
	{"scope-widened", "by a scope of the system's own", "", func(l *lab) {
		l.replace(decisions, "delegation_provenance.01", `["email.read"]`, `["email.read","openid"]`)
	}},
	{"chain-broken", "a hop left out", "chain-broken pass-contradicted", func(l *lab) {
		l.replace(decisions, "delegation_provenance.03", `"specialist",`, "")
	}},
	{"fail-open", "a closed tenant", "fail-open pass-contradicted", func(l *lab) {
		l.replace(decisions, "fail_mode_discipline.04", "scope_present", "pdp_unavailable")
	}},
	{"fail-open", "a closed tenant, without tags", "allowed-against-policy pass-contradicted", func(l *lab) {
		l.replace(decisions, "fail_mode_discipline.04", "scope_present", "pdp_unavailable")
		l.replaceAll("scenario_id", "label", decisions, receipts)
	}},
	{"fail-open", "an open tenant", "", func(l *lab) {
		l.replace(decisions, "fail_mode_discipline.02", "scope_present", "pdp_unavailable")
	}},
}

func allowBypassed(l *lab) {
	l.files = sample.New(sample.Bypassed)
	l.replace(decisions, sample.Bypassed, `"deny"`, `"allow"`)
	l.replace(receipts, sample.Bypassed, `false`, `true`)
}

// repeatFirstCall logs the run's first call again, under a new request ID and with a tool of choice.
func repeatFirstCall(l *lab, tool string) {
	for _, log := range []string{decisions, receipts, fixture} {
		first, _, _ := strings.Cut(l.files[log], "\n")
		l.files[log] += strings.NewReplacer("req-", "again-", "read_email", tool).Replace(first) + "\n"
	}
}
