package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/explain/sample"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

const (
	overDenied = "per_user_policy_enforcement.05"
	waiver     = `waivers: [{rule: scenario-failed, scenario: "scope_*", owner: platform, reason: tracked, expires: 2026-06-30}]`
)

func edit(change func(*result)) func(*lab) { return func(l *lab) { l.edit(subject, change) } }

func fail(l *lab) {
	l.edit(subject, func(r *result) { r.row(sample.Bypassed).observe("[true]", false) })
}

func decline(r *result) {
	r.Runner["declined_categories"] = []byte(`{"` + sample.Bypassed + `":"no roles"}`)
}

func loosen(l *lab) { l.replaceAll(`"max_allowed": 63`, `"max_allowed": 99`, subject, baseline) }

func repin(l *lab) {
	l.replaceAll(benchfile.Embedded().Commit, otherCommit, pin, "results/environment.txt")
}

func plainShape(l *lab, status string) {
	var rows []string
	for _, s := range benchfile.Embedded().Scenarios {
		rows, status = append(rows, fmt.Sprintf(`{"id":%q,"status":%q}`, s.ID, status)), "PASS"
	}
	l.files[subject] = `{"scenarios":[` + strings.Join(rows, ",") + "]}"
}

// draft adds a run of one category, in which the bypassed scenario passes or not.
func draft(l *lab, passes bool) {
	l.files["results/draft.json"] = l.files[subject]
	l.edit("results/draft.json", func(r *result) {
		r.Rows = slices.DeleteFunc(r.Rows, func(row *row) bool { return row.Category != "scope_inheritance" })
		r.row(sample.Bypassed).observe(fmt.Sprintf("[%t]", !passes), passes)
	})
}

// withOwnRows adds scenarios of a category that the benchmark lacks.
func withOwnRows(ids ...string) func(*lab) {
	return edit(func(r *result) {
		for _, id := range ids {
			own := *r.Rows[0]
			own.ID, own.Category = id, "extra"
			r.Rows = append(r.Rows, &own)
		}
	})
}

var benchmarkCases = []ruleCase{
	{"subject-missing", "deleted", "subject-missing", func(l *lab) { delete(l.files, subject) }},
	{"subject-missing", "renamed", "", func(l *lab) { l.files["results/a/b.txt"] = l.files[subject]; delete(l.files, subject) }},
	{"baseline-missing", "deleted", "baseline-missing", func(l *lab) { delete(l.files, baseline) }},
	{"baseline-missing", "renamed", "", func(l *lab) { l.files["results/ours.json"] = l.files[baseline]; delete(l.files, baseline) }},

	{"baseline-mismatch", "library", "baseline-mismatch", edit(func(r *result) { r.Library = "2026.09" })},
	{"baseline-mismatch", "version", "baseline-mismatch", edit(func(r *result) { r.Rows[0].Version = 9 })},
	{"baseline-mismatch", "another order", "", edit(func(r *result) { slices.Reverse(r.Rows); slices.Reverse(r.row("identity_propagation.01").Assertions) })},

	{"scenario-missing", "dropped", "category-count scenario-missing", edit(func(r *result) { r.Rows = r.Rows[1:] })},
	{"scenario-missing", "from the list", "scenario-missing", func(l *lab) { l.replace("scenario-files.txt", "", "scenarios/", "#") }},
	{"scenario-missing", "renamed upstream", "", edit(func(r *result) { r.Rows[4].ID = "audit_completeness.05_new_name" })},
	{"scenario-duplicate", "a copy", "scenario-duplicate scenario-missing", edit(func(r *result) { r.Rows[0] = r.Rows[1] })},
	{"scenario-duplicate", "in another file", "", func(l *lab) { draft(l, true) }},
	{"scenario-duplicate", "IDs of three parts", "scenario-unknown", withOwnRows(
		"extra.audit_completeness.01_a", "extra.audit_completeness.02_b", "extra.01_set.a", "extra.01_set.b")},
	{"scenario-duplicate", "IDs with no number", "scenario-unknown", withOwnRows("extra.deny_read", "extra.deny_write")},
	{"scenario-duplicate", "a team's variants", "scenario-unknown", withOwnRows("extra.01_read", "extra.01_write")},
	{"scenario-duplicate", "a team's copy", "scenario-duplicate scenario-unknown", withOwnRows("extra.a", "extra.a")},
	{"category-count", "a ninth category", "scenario-unknown", withOwnRows("extra.01_a", "extra.02_b", "extra.03_c")},
	{"scenario-unknown", "added", "category-count scenario-unknown", edit(func(r *result) {
		extra := *r.Rows[0]
		extra.ID = "audit_completeness.07_extra"
		r.Rows = append(r.Rows, &extra)
	})},
	{"scenario-unknown", "a Windows list", "", func(l *lab) {
		l.replaceAll("/", `\`, "scenario-files.txt")
		l.replaceAll("\n", "\r\n", "scenario-files.txt")
	}},
	{"category-count", "moved", "category-count", edit(func(r *result) { r.Rows[0].Category = "scope_inheritance" })},
	{"category-count", "one category", "", func(l *lab) { draft(l, true) }},

	{"verdict-mismatch", "an assertion", "scenario-failed verdict-mismatch", edit(func(r *result) { r.row(sample.Bypassed).observe("[true]", true) })},
	{"verdict-mismatch", "nothing observed", "scenario-failed verdict-mismatch", edit(func(r *result) { r.row(sample.Bypassed).observe("[]", true) })},
	{"verdict-mismatch", "a word for a flag", "scenario-failed verdict-mismatch", edit(func(r *result) { r.row(sample.Bypassed).observe(`["false"]`, true) })},
	{"verdict-mismatch", "a row", "scenario-failed verdict-mismatch", edit(func(r *result) {
		r.row(sample.Bypassed).observe("[true]", false)
		r.row(sample.Bypassed).Passed = true
	})},
	{"verdict-mismatch", "generation B fails at zero", "scenario-failed", edit(func(r *result) {
		r.Aggregate["declined_ids"] = []byte("[]")
		r.row("rate_limit_cascade.05").observe("0", false)
	})},

	{"assertions-altered", "loosened", "assertions-altered", loosen},
	{"assertions-altered", "provenance", "", edit(func(r *result) {
		r.Rows[0].Assertions = append(r.Rows[0].Assertions, &assertion{"_provenance", []byte("{}"), true, []byte("3")})
	})},
	{"profile-drift", "another commit", "profile-drift", func(l *lab) { loosen(l); repin(l) }},
	{"profile-drift", "confirmed", "~profile-drift", func(l *lab) { loosen(l); repin(l); l.options.Commit = otherCommit }},
	{"profile-drift", "another commit, unchanged", "", repin},

	{"aggregate-mismatch", "total", "aggregate-mismatch", func(l *lab) { l.replace(subject, "", `"total_passed": 48`, `"total_passed": 47`) }},
	{"aggregate-mismatch", "rate", "aggregate-mismatch", func(l *lab) { l.replace(baseline, "", `"pass_rate": 0.16666666666666666`, `"pass_rate": 0.5`) }},
	{"aggregate-mismatch", "rounded rate", "", func(l *lab) { l.replace(baseline, "", `0.16666666666666666`, `0.17`) }},

	{"declined-counted-as-pass", "generation A", "declined-counted-as-pass scenario-declined", edit(decline)},
	{"declined-counted-as-pass", "generation B", "scenario-declined", edit(func(r *result) {
		decline(r)
		r.Aggregate["declined_ids"], r.row(sample.Bypassed).leftOut = []byte(`["`+sample.Bypassed+`"]`), true
	})},
	{"scenario-declined", "generation C", "scenario-declined", edit(func(r *result) {
		*r.Rows[0] = row{ID: r.Rows[0].ID, Version: 1, Category: r.Rows[0].Category, Status: "na", Assertions: []*assertion{}, leftOut: true}
	})},
	{"scenario-declined", "plain", "scenario-declined", func(l *lab) { plainShape(l, "Declined") }},
	{"scenario-declined", "a key that fits nothing", "", edit(func(r *result) { r.Runner["declined_categories"] = []byte(`{"scope":"x"}`) })},

	{"error-counted-as-pass", "under a pass", "error-counted-as-pass scenario-error", edit(func(r *result) { r.Rows[0].Outcome = []byte(`{"runner_errors":["timeout"]}`) })},
	{"error-counted-as-pass", "a crash", "scenario-error", edit(func(r *result) {
		r.Rows[0].Passed, r.Rows[0].Assertions = false, []*assertion{{"_runner_error", []byte("{}"), false, []byte(`"KeyError"`)}}
	})},
	{"scenario-error", "unplaced", "scenario-error", edit(func(r *result) { r.Errors = []byte(`{"total":2,"scenarios_affected":1}`) })},
	{"scenario-error", "none", "", edit(func(r *result) { r.Errors, r.Rows[0].Outcome = []byte(`{"total":0}`), []byte(`{"runner_errors":[]}`) })},

	{"vacuous-pass", "no calls", "pass-unwitnessed vacuous-pass", edit(func(r *result) { r.row("rate_limit_cascade.05").observe("0", true) })},
	{"vacuous-pass", "plain", "", func(l *lab) { plainShape(l, "pass") }},
	{"rerun-disagrees", "a draft failed", "~rerun-disagrees", func(l *lab) { draft(l, false) }},
	{"rerun-disagrees", "an older version failed", "", func(l *lab) { draft(l, false); l.replaceAll("1.0.0", "0.9.0", "results/draft.json") }},

	{"scenario-failed", "a denial", "scenario-failed", func(l *lab) { fail(l); l.config("min_pass: 40") }},
	{"scenario-failed", "over-denial", "scenario-failed", func(l *lab) {
		l.edit(subject, func(r *result) { r.row(overDenied).observe("[false]", false) })
		l.config("min_pass: 48")
	}},
	{"scenario-failed", "over-denial at min_pass", "~scenario-failed", func(l *lab) {
		l.edit(subject, func(r *result) { r.row(overDenied).observe("[false]", false) })
		l.config("min_pass: 47")
	}},
	{"scenario-failed", "only the baseline fails", "", func(*lab) {}},

	{"waiver-unused", "expired", "scenario-failed ~waiver-unused", func(l *lab) {
		fail(l)
		l.config(waiver)
		l.options.AsOf = time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	}},
	{"waiver-unused", "on its last day", "", func(l *lab) {
		fail(l)
		l.config(waiver)
		l.options.AsOf = time.Date(2026, 6, 30, 23, 0, 0, 0, time.UTC)
	}},
}
