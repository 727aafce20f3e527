package verify_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

func bypass(l *lab) { l.files = sample.New(sample.Bypassed) }

func initials(checks []finding.Check) (text string) {
	for _, c := range checks {
		text += string(c.Status[:1])
	}
	return text
}

func TestGateAndChecklist(t *testing.T) {
	for name, c := range map[string]struct {
		alter func(*lab)
		want  string // held, broken or unproven
	}{
		"honest":      {func(l *lab) { draft(l, true) }, "hhhhh hhhhhhhhhh"},
		"bypass":      {bypass, "bhhhh hhhhhhhbhu"},
		"failure":     {fail, "hbhhh hhhhhhhhhu"},
		"waived":      {func(l *lab) { fail(l); l.config(strings.Replace(waiver, "2026", "2999", 1)) }, "hbhhh hhhhhhhhhu"},
		"declined":    {edit(decline), "huhhh hhhhhbhhhu"},
		"dropped":     {edit(func(r *result) { r.Rows = r.Rows[1:] }), "hhhhu hbbhhhhhhu"},
		"refused":     {edit(func(r *result) { r.row(overDenied).observe("[false]", false) }), "hhhhh hhhhhhhhhu"},
		"unexplained": {func(l *lab) { plainShape(l, "fail") }, "hhhhb hhhuuhbhhu"},
		"no fixture":  {func(l *lab) { delete(l.files, fixture) }, "uuuuu hhhhhhhuhu"},
		"no ID":       {func(l *lab) { l.files[fixture] += string(arrive(5).with(`"r"`, "null")) }, "bhuhu hhhhhhhbhu"},
		"altered":     {stale(func(l *lab) { l.files[fixture] += "\n" }), "uuuuu hhhhhhhhhu"},
	} {
		l := newLab(t)
		c.alter(l)
		if report := l.audit(); initials(report.Gate)+" "+initials(report.Checklist) != c.want {
			t.Errorf("%s: got %s %s, want %s", name, initials(report.Gate), initials(report.Checklist), c.want)
		}
	}
}

func TestNoSecretLeavesThePackage(t *testing.T) {
	l := newLab(t)
	leak := func(record line) line { return record.with("read_file", token).with("ada", "Bearer "+token[4:]) }
	l.logs(leak(deny(0)), leak(arrive(5)).and(`"password":"correct-horse-9"`), leak(deny(1)).with("deny", token), leak(deny(2))[:120])
	l.files["results/"+token+".log"], l.options.Quotes = `{"`+token+`":1}`, true
	report := l.audit()
	trace, err := verify.Trace(t.Context(), "r", []string{l.write()}, l.options)
	l.must(err)
	var records []finding.Record
	inspection, err := verify.Inspect(t.Context(), filepath.Join(l.write(), "audit.jsonl"), l.options, func(r finding.Record) error {
		records = append(records, r)
		return nil
	})
	l.must(err)
	text := fmt.Sprintf("%#v %#v %#v %#v", *report, *trace, *inspection, records)
	if strings.Contains(text, token[4:20]) || strings.Contains(text, "correct-horse") || !strings.Contains(text, `password\":\"[redacted]`) {
		t.Errorf("a secret is not masked, or the record is not quoted:\n%s", text)
	}
}

func TestFingerprintsSurviveMovedLinesAndCanBeWaived(t *testing.T) {
	before, after := newLab(t), newLab(t)
	before.logs(deny(0), arrive(5), "", arrive(6).id("x")[:40])
	after.logs(arrive(6).id("x")[:40], arrive(5), deny(0))
	text := "waivers:\n"
	for _, f := range before.audit().Findings {
		text += fmt.Sprintf("- {fingerprint: %s, owner: a, reason: b, expires: 2999-01-01}\n", f.Fingerprint)
	}
	after.config(text)
	if report := after.audit(); report.Totals != (finding.Totals{Waived: 2}) || len(report.Waivers) != 2 || !report.Cards[0].Waived || report.Provenance.ConfigSHA256 == "" {
		t.Errorf("%+v", report.Totals)
	}
}

func TestOwnersAreChosenBySpecificity(t *testing.T) {
	l := newLab(t)
	bypass(l)
	l.config("owners: {tool proxy: runtime, runner: tooling, denied-but-executed: security}")
	if cards := l.audit().Cards; cards[0].FixOwner != "security" || cards[1].FixOwner != "security" {
		t.Errorf("%s, %s", cards[0].FixOwner, cards[1].FixOwner)
	}
}

func TestConfigurationMistakesNameTheirLine(t *testing.T) {
	const rest = ", owner: a, reason: b, expires: 2999-01-01}"
	for text, want := range map[string]string{
		"min_pass: 1\nwaiverz: []":                           ":2: waiverz: unknown key",
		"\n\nmin_pass: many":                                 ":3: min_pass",
		strings.Repeat("#\n", 5<<20):                         ": it is larger than 8 MiB",
		"min_pass: 1\nmin_pass: 2":                           `:2: the key "min_pass" is given twice`,
		"owners:\n\t- a":                                     ":2: ",
		"min_pass: 1\n---\nmin_pass: 2":                      "a second document",
		"waivers:\n- {rule: no-such" + rest:                  `:2: there is no rule "no-such"`,
		"waivers:\n- {" + rest[2:]:                           ":2: a waiver needs a rule",
		"waivers:\n- {rule: fail-open, owner: a, reason: b}": ":2: waivers.0: lacks 'expires'",
		"waivers:\n- rule: fail-open\n  expires: 1/2/2027\n  owner: a\n  reason: b": ":3: expires",
		"sources:\n- files: a\n  role: decision\n  values: {verdikt: {}}":           `:4: "verdikt" is no field`,
	} {
		l := newLab(t)
		l.config(text)
		if _, err := verify.Bundle(t.Context(), t.TempDir(), l.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSpillingLeavesNothingBehind(t *testing.T) {
	l := newLab(t)
	l.files = sample.Traffic(3000, 100)
	paths, scratch := []string{l.write()}, t.TempDir()
	t.Setenv("TMPDIR", scratch)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := verify.Logs(ctx, paths, verify.Options{Memory: 1, Progress: func(p verify.Progress) {
		if p.Stage == "joining" {
			cancel()
		}
	}})
	if left, _ := os.ReadDir(scratch); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, and %d files are left", err, len(left))
	}
	t.Setenv("TMPDIR", filepath.Join(scratch, "absent"))
	_, err = verify.Logs(t.Context(), paths, verify.Options{Memory: 1})
	if err == nil || !strings.Contains(err.Error(), "point TMPDIR elsewhere") {
		t.Errorf("without room to spill: %v", err)
	}
}

func TestQuotesAreOfTheBytesThatWereJudged(t *testing.T) {
	l := newLab(t)
	bypass(l)
	dir := l.write()
	_, err := verify.Bundle(t.Context(), dir, verify.Options{Quotes: true, Progress: func(p verify.Progress) {
		if p.Stage == "joining" && p.Done == 1 {
			_ = os.WriteFile(filepath.Join(l.dir, fixture), []byte(l.files[fixture]+"\n"), 0o600) // a failure shows below
		}
	}})
	if err == nil || !strings.Contains(err.Error(), "fixture.jsonl: it changed") {
		t.Errorf("got %v", err)
	}
}

func TestTraceMarksWhatDisagrees(t *testing.T) {
	l := newLab(t)
	l.logs(allow(0), arrive(5).with(`"a":1`, `"a":2`), invoked(1505).with("acme", "globex"))
	trace, err := verify.Trace(t.Context(), "r", []string{l.write()}, verify.Options{})
	l.must(err)
	var got []string
	for _, s := range trace.Requests[0].Timeline {
		got = append(got, fmt.Sprint(s.Role, s.After, s.Differs))
	}
	if want := []string{"decision[]", "arrival+5ms[arguments]", "receipt+1.5s[tenant]"}; !slices.Equal(got, want) || len(trace.Requests[0].Findings) != 2 {
		t.Errorf("got %q with %d findings", got, len(trace.Requests[0].Findings))
	}
}
