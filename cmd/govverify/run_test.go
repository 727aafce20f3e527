package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify/finding"
)

// TestRunScripts runs the scripts of testdata/run, each beside a checkout named bench.
func TestRunScripts(t *testing.T) {
	checkout := t.TempDir()
	standIn(t, checkout)
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/run",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "bench"), os.DirFS(checkout))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
	})
}

func TestRunJudgesEachKindOfSystem(t *testing.T) {
	checkout := t.TempDir()
	standIn(t, checkout)
	const leak = "denied-but-executed pass-contradicted"
	cases := []struct {
		// habits are those of testdata/standin/runners/gateway.py.
		habits, settle string
		verdict        finding.Verdict
		proven         int
		rules, says    string
	}{
		{habits: "", verdict: finding.Pass, proven: 3},
		{habits: "no-audit", verdict: finding.Pass, proven: 3},
		{habits: "wrong-clock", verdict: finding.Pass, proven: 3},
		{habits: "queues", settle: "2s", verdict: finding.Pass, proven: 3},
		{habits: "sends-ids logs", verdict: finding.Pass, proven: 3},
		{habits: "sends-ids logs prefixes-names", verdict: finding.Pass, proven: 3},

		{habits: "leaks-scope_missing", verdict: finding.Fail, proven: 2, rules: leak},
		{habits: "leaks-rate_limited", verdict: finding.Fail, proven: 2, rules: leak, says: "--runner gateway --out"},
		{habits: "leaks-late", settle: "2s", verdict: finding.Fail, proven: 2, rules: "arguments-mismatch " + leak},
		{habits: "audits-denials", verdict: finding.Fail, proven: 1, rules: leak},
		{habits: "sends-ids logs logs-denials", verdict: finding.Fail, proven: 1, rules: leak},
		{habits: "sends-ids logs logs-bob", verdict: finding.Fail, rules: "identity-lost pass-contradicted"},
		{habits: "rewrites", verdict: finding.Fail, proven: 1, rules: "arguments-mismatch pass-contradicted"},
		{habits: "calls-twice", verdict: finding.Fail, proven: 2, rules: "executed-twice pass-unwitnessed"},
		{habits: "calls-twice sends-ids", verdict: finding.Fail, proven: 2, rules: "executed-twice pass-unwitnessed"},
		{habits: "calls-more", verdict: finding.Fail, proven: 1, rules: "executed-without-decision pass-contradicted"},

		{
			habits: "calls-nothing", verdict: finding.Incomplete,
			rules: "allowed-not-attempted pass-unwitnessed", says: "GOVVERIFY_WITNESS_URL",
		},
		{
			habits: "wrong-path", verdict: finding.Incomplete,
			rules: "pass-unwitnessed record-ambiguous", says: "/tools/NAME",
		},
		{habits: "logs", verdict: finding.Incomplete, proven: 3, rules: "record-ambiguous", says: "X-Request-ID"},
		{habits: "sends-ids logs logs-two-names", verdict: finding.Incomplete, rules: "pass-unwitnessed", says: "names: {users:"},
		{habits: "raises", verdict: finding.Incomplete, proven: 2, rules: "scenario-error", says: "no such tenant"},
		{
			habits: "raises-after-sending", verdict: finding.Incomplete, proven: 2,
			rules: "record-ambiguous scenario-error", says: "no such answer",
		},
	}
	for _, c := range cases {
		t.Run(cmp.Or(c.habits, "honest"), func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			settle := cmp.Or(c.settle, "20ms")
			text, code := reportOf(t, c.habits,
				"run", "--checkout", checkout, "--runner", "gateway", "--out", out, "--settle", settle)
			var report finding.Report
			if err := json.Unmarshal(text, &report); err != nil {
				t.Fatal(err)
			}
			rules := rulesOf(&report)
			if report.Verdict != c.verdict || report.Results[0].Proven != c.proven || rules != c.rules {
				t.Errorf("%s with %d proven and %q", report.Verdict, report.Results[0].Proven, rules)
			}
			if !bytes.Contains(text, []byte(c.says)) {
				t.Errorf("the report does not say %q", c.says)
			}
			later, laterCode := reportOf(t, "", "bundle", out, "--checkout", checkout)
			if !bytes.Equal(text, later) || code != laterCode {
				t.Errorf("run exits %d, and bundle %d; their reports are\n%s\n%s", code, laterCode, text, later)
			}
			checkRunLog(t, filepath.Join(out, "results", "logs", "run.jsonl"))
		})
	}
}

func TestRunBoundsARunnerThatPrintsForEver(t *testing.T) {
	checkout, out := t.TempDir(), t.TempDir()
	standIn(t, checkout)
	text, code := reportOf(t, "babbles",
		"run", "--checkout", checkout, "--runner", "gateway", "--out", out, "--settle", "0", "--action-timeout", "3s")
	if code != 3 || !bytes.Contains(text, []byte("the runner hung")) {
		t.Errorf("the exit code is %d", code)
	}
	console, err := os.ReadFile(filepath.Join(out, "runner", "console.txt"))
	if err != nil || len(console) > 5<<20 || bytes.Contains(console, []byte(checkout)) {
		t.Errorf("the console has %d bytes, or names the checkout: %v", len(console), err)
	}
}

func TestRunLeavesTheCheckoutAsItWas(t *testing.T) {
	checkout := t.TempDir()
	standIn(t, checkout)
	list := func() (names []string) {
		err := filepath.WalkDir(checkout, func(name string, _ os.DirEntry, err error) error {
			names = append(names, name)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return names
	}
	before := list()
	reportOf(t, "", "run", "--checkout", checkout, "--runner", "gateway", "--out", t.TempDir(), "--settle", "0")
	state, err := bundle.ReadCheckout(checkout)
	if err != nil || len(state.Changed) > 0 || !slices.Equal(before, list()) {
		t.Errorf("the checkout is %+v, with the files %q: %v", state, list(), err)
	}
}

// reportOf runs govverify, and returns its JSON report and its exit code.
func reportOf(t *testing.T, habits string, args ...string) ([]byte, int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "govverify", append(args, "--format", "json")...)
	command.Env = append(os.Environ(), "HABITS="+habits)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	text, err := command.Output()
	if len(text) == 0 {
		t.Fatalf("there is no report: %v\n%s", err, &stderr)
	}
	return text, command.ProcessState.ExitCode()
}

// rulesOf lists the rules that a report has findings of.
func rulesOf(report *finding.Report) string {
	rules := map[string]bool{}
	for _, f := range report.Findings {
		rules[f.Rule] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(rules)), " ")
}

func checkRunLog(t *testing.T, name string) {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		violations, err := schemas.Validate("run", line)
		if err != nil || len(violations) > 0 {
			t.Errorf("%s breaks its schema: %v %v", line, violations, err)
		}
	}
}
