package evidence

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestWhatTheEvidenceMustProve(t *testing.T) {
	type duties struct{ isReplayed, claimsScore bool }
	subject, baseline := []*bench.Result{{Role: finding.Subject}}, []*bench.Result{{Role: finding.Baseline}}
	probed, written := []*bench.Suite{{Seed: new(uint64)}}, []*bench.Suite{{}}
	for name, c := range map[string]struct {
		evidence Evidence
		minPass  int
		want     duties
	}{
		"a subject":                {Evidence{Results: subject}, 0, duties{true, true}},
		"a baseline alone":         {Evidence{Results: baseline}, 0, duties{false, true}},
		"a probe":                  {Evidence{Suites: probed}, 0, duties{true, false}},
		"a probe under min_pass":   {Evidence{Suites: probed}, 1, duties{true, true}},
		"a probe beside a result":  {Evidence{Suites: probed, Results: baseline}, 0, duties{true, true}},
		"a suite that is no probe": {Evidence{Suites: written}, 0, duties{true, true}},
	} {
		c.evidence.Settings.Config = &model.Config{MinPass: c.minPass}
		if got := (duties{c.evidence.IsReplayed(), c.evidence.ClaimsScore()}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestASuitesNameIsItsRunID(t *testing.T) {
	e := &Evidence{Suites: []*bench.Suite{{Name: "probe"}}}
	if !e.IsSuiteRun("probe") || e.IsSuiteRun("nightly") {
		t.Error("only the run with the suite's name is the suite's")
	}
}

func TestWhichResultsDecideTheVerdict(t *testing.T) {
	subject, category := &bench.Result{Role: finding.Subject}, &bench.Result{Role: finding.CategoryRun}
	ungoverned := &bench.Result{Role: finding.CategoryRun, Runner: "vanilla"}
	for name, c := range map[string]struct {
		results, want []*bench.Result
		hasRun        bool
	}{
		"the subject, and not its draft": {[]*bench.Result{subject, category}, []*bench.Result{subject}, true},
		"a recorded run of a category":   {[]*bench.Result{category, ungoverned}, []*bench.Result{category}, true},
		"no draft that is not recorded":  {[]*bench.Result{category}, nil, false},
	} {
		e := &Evidence{Results: c.results, HasRun: c.hasRun}
		if got := e.Scored(); !slices.Equal(got, c.want) {
			t.Errorf("%s: %d results are scored", name, len(got))
		}
	}
}

func TestAnEarlierRunIsOfTheSameRunnerAndVersion(t *testing.T) {
	for name, c := range map[string]struct {
		runner, version, scenario string
		want                      bool
	}{
		"the same":         {"ours", "1", "c.01", true},
		"another runner":   {"theirs", "1", "c.01", false},
		"another version":  {"ours", "2", "c.01", false},
		"another scenario": {"ours", "1", "c.02", false},
	} {
		first := &bench.Result{Runner: c.runner, Version: c.version, Rows: []*bench.Row{{ID: c.scenario}}}
		second := &bench.Result{Runner: "ours", Version: "1", Rows: []*bench.Row{{ID: "c.01"}}}
		first.Index()
		second.Index()
		e := &Evidence{Results: []*bench.Result{first, second}}
		if result, row := e.EarlierRun(second, "c.01"); (result == first) != c.want || (row == first.Rows[0]) != c.want {
			t.Errorf("%s: got %v and %v", name, result, row)
		}
	}
}
