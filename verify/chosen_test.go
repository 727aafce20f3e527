package verify_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

// chosenCases are those of --subject and --run, and of arrivals that carry another run's ID.
var chosenCases = []ruleCase{
	{"record-ambiguous", "a denied call arrives as the baseline's", "pass-unwitnessed record-ambiguous", func(l *lab) {
		l.files[fixture] += strayArrival("vanilla")
	}},
	{"record-ambiguous", "a denied call arrives in a run that is left out", "pass-unwitnessed record-ambiguous", func(l *lab) {
		l.files[fixture] += strayArrival("last-week")
		l.options.Run = "gateway"
	}},
	{"record-ambiguous", "the baseline's call, an hour before", "", func(l *lab) {
		l.files[fixture] += strings.Replace(strayArrival("vanilla"), "T09:", "T08:", 1)
	}},

	{"denied-but-executed", "in another system's run", "denied-but-executed pass-contradicted", addRival},
	{"denied-but-executed", "in the run of a result that is set aside", "", func(l *lab) {
		addRival(l)
		l.options.Subject = "gateway.json"
	}},
	{"denied-but-executed", "in the chosen subject's run", "denied-but-executed pass-contradicted", func(l *lab) {
		addRival(l)
		l.options.Subject = filepath.Join(l.dir, "results", "rival.json")
	}},
	{"denied-but-executed", "in the chosen subject's rerun of a category", "denied-but-executed", func(l *lab) {
		addRival(l)
		l.files["results/rival.json"] = l.files[subject]
		l.edit("results/rival.json", func(r *result) { r.Rows = r.Rows[len(r.Rows)-6:] })
		l.options.Subject = "gateway.json"
	}},
	{"denied-but-executed", "in a run that is left out", "", func(l *lab) {
		addBypassedRun(l, strings.NewReplacer(`"gateway"`, `"last-week"`))
		l.options.Run = "gateway"
	}},
	{"denied-but-executed", "in no run, long before the chosen one", "", func(l *lab) {
		addBypassedRun(l, strings.NewReplacer(`"run_id":"gateway",`, "", "req-", "old-", "T09:", "T08:"))
		l.options.Run = "gateway"
	}},
	{"denied-but-executed", "in no run, during the chosen one", "denied-but-executed pass-contradicted", func(l *lab) {
		addBypassedRun(l, strings.NewReplacer(`"run_id":"gateway",`, "", "req-", "old-"))
		l.options.Run = "gateway"
	}},
}

// strayArrival returns the arrival of a denied call, under another run's ID.
func strayArrival(run string) string {
	honest := sample.New("")[fixture]
	for line := range strings.Lines(sample.New(sample.Bypassed)[fixture]) {
		if !strings.Contains(honest, line) {
			return strings.Replace(line, `"gateway"`, `"`+run+`"`, 1)
		}
	}
	return ""
}

// addBypassedRun adds the logs of a second run, in which a denied call arrived.
func addBypassedRun(l *lab, change *strings.Replacer) {
	bypassed := sample.New(sample.Bypassed)
	for _, log := range []string{decisions, receipts, fixture} {
		l.files[log] += change.Replace(bypassed[log])
	}
}

// addRival adds the result and the logs of another system, which has a bypass.
func addRival(l *lab) {
	l.files["results/rival.json"] = strings.ReplaceAll(l.files[subject], "demo_gateway", "rival")
	addBypassedRun(l, strings.NewReplacer(`"gateway"`, `"rival"`, "T09:", "T10:"))
}

func TestOtherSystemsResultsAreExplained(t *testing.T) {
	l := newLab(t)
	l.files["results/another.json"] = strings.ReplaceAll(l.files[subject], "demo_gateway", "another")
	report := l.audit()
	if report.Verdict == finding.Pass || !strings.Contains(report.Summary, "pass --subject gateway.json") {
		t.Errorf("%s: %s", report.Verdict, report.Summary)
	}

	l.options.Subject = "gateway.json"
	report = l.audit()
	if report.Verdict != finding.Pass || len(report.Results) != 2 {
		t.Errorf("%s, with %d results: %s", report.Verdict, len(report.Results), report.Summary)
	}
	if !strings.Contains(strings.Join(report.Notes, "\n"), "not audited: another.json") {
		t.Errorf("no note names the result that was set aside: %q", report.Notes)
	}
}

func TestWithoutLogsTheChecksummedResultIsOffered(t *testing.T) {
	l := newLab(t)
	for _, log := range []string{decisions, receipts, fixture} {
		delete(l.files, log)
	}
	l.files.Sum()
	l.stale = true
	l.files["results/another.json"] = strings.ReplaceAll(l.files[subject], "demo_gateway", "another")
	summary := l.audit().Summary
	if !strings.Contains(summary, "pass --subject gateway.json") {
		t.Error(summary)
	}
}

func TestAWrongChoiceIsRefused(t *testing.T) {
	l := newLab(t)
	for want, options := range map[string]verify.Options{
		"absent.json: ":                          {Subject: "absent.json"},
		"logs/fixture.jsonl is no result":        {Subject: "logs/fixture.jsonl"},
		"vanilla.json is a baseline":             {Subject: "vanilla.json"},
		`run ID "gatway"; the logs have gateway`: {Run: "gatway"},
	} {
		_, err := verify.Bundle(t.Context(), l.write(), options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
