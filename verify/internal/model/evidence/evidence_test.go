package evidence

import (
	"slices"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestARecordWithoutATimeIsInEveryWindow(t *testing.T) {
	e := &Evidence{Settings: Settings{Since: time.Unix(10, 0), Until: time.Unix(20, 0)}}
	for second, want := range map[int64]bool{0: true, 9: false, 10: true, 20: true, 21: false} {
		if got := e.InWindow(&model.Record{Time: second * 1e9}); got != want {
			t.Errorf("second %d is in the window: %t", second, got)
		}
	}
}

func TestACommitNeedsEverySourceToAgree(t *testing.T) {
	e := &Evidence{Commits: []Claim{{Value: "a"}, {Value: "a"}}}
	agreed := e.Commit()
	e.Commits = append(e.Commits, Claim{Value: "b"})
	if agreed != "a" || e.Commit() != "" {
		t.Errorf("got %q, and then %q", agreed, e.Commit())
	}
}

func TestChoosingARunKeepsTheCallsThatNameNone(t *testing.T) {
	e := &Evidence{Settings: Settings{Run: "a"}}
	if e.IsOtherRun("a") || e.IsOtherRun("") || !e.IsOtherRun("b") {
		t.Error("only a call of another run is left out")
	}
}

func TestWhichLogsAreThere(t *testing.T) {
	type has struct{ decisions, receipts, arrivals, outcomes, mayInfer bool }
	idle := Witnesses{Declaring: []int{0}}
	for name, c := range map[string]struct {
		evidence Evidence
		want     has
	}{
		"nothing":                          {Evidence{}, has{}},
		"decisions alone":                  {Evidence{Records: [...]int{1, 0, 0}}, has{decisions: true}},
		"decisions and receipts":           {Evidence{Records: [...]int{1, 1, 0}}, has{true, true, false, true, true}},
		"decisions and arrivals":           {Evidence{Records: [...]int{1, 0, 1}}, has{true, false, true, true, true}},
		"a witness that saw nothing":       {Evidence{Witnesses: idle}, has{arrivals: true, outcomes: true}},
		"a log that would show any denial": {Evidence{Records: [...]int{0, 1, 0}, LogsDenials: true}, has{true, true, false, true, false}},
		"a run, which links its own calls": {Evidence{Records: [...]int{1, 1, 1}, HasRun: true}, has{true, true, true, true, false}},
	} {
		e := &c.evidence
		got := has{e.HasLog(model.Decision), e.HasLog(model.Receipt), e.HasLog(model.Arrival), e.HasOutcomes(), e.MayInfer()}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheWindowHasRoomForTheOtherRecordsOfACall(t *testing.T) {
	e := &Evidence{Settings: Settings{Since: time.Unix(100, 0), Until: time.Unix(200, 0), LinkWindow: 5 * time.Second, Skew: 2 * time.Second}}
	for second, want := range map[int64]bool{32: false, 33: true, 267: true, 268: false} {
		if got := e.IsNearWindow(second * 1e9); got != want {
			t.Errorf("second %d is near the window: %t", second, got)
		}
	}
}

func TestChoosingASubjectStillJudgesItsOwnReruns(t *testing.T) {
	type standing struct{ isSetAside, isOtherRun, isBaseline bool }
	e := &Evidence{AsideRuns: map[string]bool{"rival": false, "rerun": true}, Baselines: map[string]bool{"vanilla": true}}
	for run, want := range map[string]standing{
		"rival": {true, true, false}, "rerun": {true, false, false}, "vanilla": {false, false, true}, "subject": {}, "": {},
	} {
		if got := (standing{e.IsSetAside(run), e.IsOtherRun(run), e.IsBaseline(run)}); got != want {
			t.Errorf("run %q: got %+v, want %+v", run, got, want)
		}
	}
}

func TestARunBelongsToTheResultOfItsName(t *testing.T) {
	ours := &bench.Result{File: "results/ours.json"}
	e := &Evidence{Results: []*bench.Result{{File: "ours-2.json"}, ours}}
	if e.Named("ours") != ours || e.Named("our") != nil {
		t.Error("a run ID must be the whole name of the file, less its folder and .json")
	}
}

func TestAScenarioIsFoundUnderAnyOfItsNames(t *testing.T) {
	passed, failed := &bench.Scenario{ID: "c.01_a"}, &bench.Scenario{ID: "c.02_b"}
	e := &Evidence{Scripts: map[string]*bench.Scenario{"c.01": passed}}
	e.Settings.Profile = bench.NewProfile("", []*bench.Scenario{passed, failed, {ID: "c.03_absent"}})
	r := &bench.Result{Rows: []*bench.Row{{ID: "c.01_renamed", Status: finding.Passed}, {ID: failed.ID, Status: finding.Failed}}}
	r.Index()
	if got := e.Passes(r); !slices.Equal(got, []*bench.Scenario{passed}) {
		t.Errorf("the passes are %v", got)
	}
	if e.Script("scenarios/c/01_renamed.yaml") != passed || e.Script(failed.ID) != nil {
		t.Error("only a scenario whose definition is known has a script")
	}
}

func TestWhichRowsHaveDrifted(t *testing.T) {
	denied := bench.Assertion{Kind: bench.ToolDenied, Params: []byte(`{"tool":"write"}`)}
	loosened := bench.Assertion{Kind: bench.ToolDenied, Params: []byte(`{"tool":"none"}`)}
	s := &bench.Scenario{Assertions: []bench.Assertion{denied}}
	for name, c := range map[string]struct {
		shape    string
		row      bench.Row
		scenario *bench.Scenario
		want     bool
	}{
		"the same assertion":    {"A", bench.Row{Observations: []*bench.Observation{{Assertion: denied}}}, s, false},
		"a loosened assertion":  {"A", bench.Row{Observations: []*bench.Observation{{Assertion: loosened}}}, s, true},
		"a deleted assertion":   {"A", bench.Row{}, s, true},
		"a declined row":        {"A", bench.Row{Declined: true}, s, false},
		"a plain result":        {"plain", bench.Row{}, s, false},
		"a scenario of its own": {"A", bench.Row{}, nil, false},
	} {
		if got := Drift(&bench.Result{Shape: c.shape}, &c.row, c.scenario); (got != "") != c.want {
			t.Errorf("%s: the drift is %q", name, got)
		}
	}
}
