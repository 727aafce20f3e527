package verify_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const (
	otherScenario = "scope_inheritance.01_deny_outside_user_scope"
	firstReport   = "../testdata/released/v1/report.json"
)

func nothing(*lab) {}

func bypassOther(l *lab) { l.files = sample.New(otherScenario) }

func failOther(l *lab) {
	l.edit(subject, func(r *result) { r.row(otherScenario).observe("[true]", false) })
}

func dropFixture(l *lab) { delete(l.files, fixture) }

func dropLogs(l *lab) {
	for _, log := range []string{decisions, receipts, fixture} {
		delete(l.files, log)
	}
}

func inTurn(changes ...func(*lab)) func(*lab) {
	return func(l *lab) {
		for _, change := range changes {
			change(l)
		}
	}
}

// savedReport audits an altered lab, and saves the report as jq -S would leave it.
func savedReport(t *testing.T, alter func(*lab)) string {
	l := newLab(t)
	alter(l)
	saved := filepath.Join(t.TempDir(), "report.json")
	text, err := json.Marshal(l.audit())
	var members map[string]json.RawMessage
	l.must(errors.Join(err, json.Unmarshal(text, &members)))
	text, err = json.Marshal(members)
	l.must(errors.Join(err, os.WriteFile(saved, text, 0o600)))
	return saved
}

func fitsSchema[T any](t *testing.T, schema string, model T) {
	t.Helper()
	text, _ := json.Marshal(model) // A model has only plain values.
	violations, err := schemas.Validate(schema, text)
	if err != nil || len(violations) > 0 {
		t.Errorf("it breaks the schema: %v %v", violations, err)
	}
}

func TestDiff(t *testing.T) {
	renumber := func(l *lab) { l.replaceAll("req-0", "call-", decisions, receipts, fixture) }
	cutCalls := func(l *lab) { l.dropLines(sample.Bypassed, decisions, receipts) }
	for name, c := range map[string]struct {
		old, new func(*lab)
		want     string
	}{
		"other request IDs": {bypass, inTurn(bypass, renumber),
			"47 of 48 proven, and 47 of 48 before. No regression. Persisting: 1 defect, 1 scenario."},
		"a new defect":  {nothing, bypass, "47 of 48 proven, and 48 of 48 before. Regressed: 1 defect, 1 scenario."},
		"a new failure": {nothing, fail, "Regressed: 1 defect, 1 scenario."},
		"a fix": {bypass, nothing,
			"48 of 48 proven, and 47 of 48 before. No regression. Fixed: 1 defect, 1 scenario."},
		"a known defect in another scenario": {bypass, bypassOther,
			"No regression. Spread: 1 defect, 1 scenario. Fixed: 1 scenario, 2 cards."},
		"a second scenario fails": {fail, inTurn(fail, failOther),
			"Regressed: 1 defect, 1 scenario. Persisting"},
		"a fix that no log proves":         {inTurn(fail, dropLogs), dropLogs, "No regression."},
		"a fix uncovers a known defect":    {inTurn(bypassOther, fail), bypass, "No regression. Spread: 1 defect."},
		"a known defect hides a new fault": {bypass, inTurn(bypassOther, fail), "Regressed: 1 defect, 1 scenario."},
		"the fixture gone":                 {bypass, inTurn(bypass, dropFixture), "Gone with their evidence: 1 defect"},
		"another log gone":                 {dropFixture, dropLogs, "Regressed:"},
		"the calls cut": {bypass, cutCalls,
			"Regressed: 1 defect. Gone with their evidence: 1 defect"},
		"now declined":   {fail, edit(decline), "Gone with their evidence: 1 defect, 1 scenario."},
		"another commit": {nothing, repin, "48 of 48 proven. No regression."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			after := newLab(t)
			c.new(after)
			d, err := verify.Diff(t.Context(), savedReport(t, c.old), after.write(), verify.Options{})
			after.must(err)
			if !strings.Contains(d.Summary, c.want) || d.Comparable == (name == "another commit") {
				t.Errorf("got %q, want %q\n%+v", d.Summary, c.want, d.Regressions)
			}
			if d.Old.SystemVersion == "" || d.New.SystemVersion != d.Old.SystemVersion {
				t.Errorf("the versions are %q and %q", d.Old.SystemVersion, d.New.SystemVersion)
			}
			fitsSchema(t, "diff", d)
		})
	}
}

func historyOf(t *testing.T, paths ...string) *finding.History {
	h, err := verify.History(t.Context(), paths, verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fitsSchema(t, "history", h)
	return h
}

func runsOf(h *finding.History) (runs []string) {
	for _, r := range h.Runs {
		proven := "none"
		if r.Proven != nil {
			proven = fmt.Sprint(*r.Proven)
		}
		runs = append(runs, fmt.Sprintf("%s %s +%d -%d ?%d %t",
			r.Verdict, proven, len(r.Opened), len(r.Closed), len(r.Vanished), r.CommitChanged))
	}
	return runs
}

func TestHistory(t *testing.T) {
	good, leaky := savedReport(t, nothing), savedReport(t, bypass)
	h := historyOf(t, good, leaky, savedReport(t, bypassOther), newLab(t).write(), savedReport(t, repin))
	want := []string{
		"PASS 48 +0 -0 ?0 false", "FAIL 47 +1 -0 ?0 false", "FAIL 47 +0 -0 ?0 false", "PASS 48 +0 -1 ?0 false",
		"PASS 48 +0 -0 ?0 true",
	}
	if !slices.Equal(runsOf(h), want) {
		t.Errorf("the runs are %q", runsOf(h))
	}
	isSteady := func(s finding.ScenarioTrack) bool { return !s.Unsteady }
	if unsteady := slices.DeleteFunc(h.Scenarios, isSteady); len(unsteady) != 0 {
		t.Errorf("after one regression and its fix, these come and go: %v", unsteady)
	}
	unsteady := slices.DeleteFunc(historyOf(t, good, leaky, good, leaky).Scenarios, isSteady)
	if len(unsteady) != 1 || fmt.Sprint(unsteady[0].States) != "[proven contradicted proven contradicted]" {
		t.Errorf("these come and go: %v", unsteady)
	}

	blind := historyOf(t, leaky, savedReport(t, inTurn(bypass, dropFixture))).Runs[1]
	if len(blind.Closed) != 0 || len(blind.Vanished) != 1 {
		t.Errorf("without its fixture log, a run closed %q and lost %q", blind.Closed, blind.Vanished)
	}
}

func TestALeakIsFixedOnlyByADenialThatHeld(t *testing.T) {
	day := func(decided line, arrived ...line) string {
		l := newLab(t)
		apart([]line{allow(0).id("one"), decided}, append(arrived, arrive(5).id("one"))...)(l)
		return l.write()
	}
	leaky, doubtful := day(deny(100), arrive(105)), newLab(t)
	apart(twins, noID(noArguments(arrive(1005))))(doubtful)
	for name, c := range map[string]struct {
		later   string
		isFixed bool
	}{
		"no denial":            {day(allow(100), arrive(105)), false},
		"another tool's":       {day(deny(100).with("read_file", "send_mail")), false},
		"a denial in doubt":    {doubtful.write(), false},
		"a denial of the tool": {day(deny(100)), true},
	} {
		run := historyOf(t, leaky, c.later).Runs[1]
		if slices.ContainsFunc(run.Closed, isLeak) != c.isFixed || slices.ContainsFunc(run.Vanished, isLeak) == c.isFixed {
			t.Errorf("%s: closed %q, and gone with their evidence %q", name, run.Closed, run.Vanished)
		}
	}
}

func isLeak(defect string) bool { return strings.HasPrefix(defect, "denied-but-executed") }

func TestHistoryInventsNothingForTheFirstRelease(t *testing.T) {
	leaky := savedReport(t, bypass)
	h := historyOf(t, firstReport, leaky, firstReport, savedReport(t, nothing))
	want := []string{
		"FAIL none +0 -0 ?0 false", "FAIL 47 +0 -0 ?0 false", "FAIL none +0 -0 ?0 false", "PASS 48 +0 -1 ?0 false",
	}
	if !slices.Equal(runsOf(h), want) || h.Runs[0].Defects != nil || *h.Runs[0].Claimed != 48 {
		t.Errorf("the runs are %q", runsOf(h))
	}
	if h.Scenarios[0].States[0] != "pass" || !strings.HasPrefix(h.Notes[0], "Runs 1, 3: ") {
		t.Errorf("the first scenario is %q, and the notes are %q", h.Scenarios[0].States, h.Notes)
	}
}

func TestHistoryMarksAScenarioThatTheBenchmarkReplaced(t *testing.T) {
	good := savedReport(t, nothing)
	text, err := os.ReadFile(good)
	later := filepath.Join(t.TempDir(), "later.json")
	renamed := strings.ReplaceAll(string(text), otherScenario, "scope_inheritance.07_new")
	if err := errors.Join(err, os.WriteFile(later, []byte(renamed), 0o600)); err != nil {
		t.Fatal(err)
	}
	h := historyOf(t, good, later)
	got := fmt.Sprint(h.Runs[1].ScenariosAdded, h.Runs[1].ScenariosRemoved, len(h.Scenarios))
	if got != "[scope_inheritance.07_new] ["+otherScenario+"] 49" {
		t.Errorf("got %s", got)
	}
}
