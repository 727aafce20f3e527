package bench

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
)

func TestTheRoleAndTheScopeOfAResult(t *testing.T) {
	p := NewProfile("", []*Scenario{{ID: "a.01", Category: "a"}, {ID: "b.01", Category: "b"}})
	full := []*Row{{Category: "a"}, {Category: "b"}}
	type standing struct {
		role         finding.Role
		isUngoverned bool
		scenarios    int
	}
	for name, c := range map[string]struct {
		result Result
		want   standing
	}{
		"a full run":                         {Result{Runner: "ours", Rows: full}, standing{finding.Subject, false, 2}},
		"a run with no row":                  {Result{Runner: "ours"}, standing{finding.Subject, false, 2}},
		"one category":                       {Result{Runner: "ours", Rows: full[:1]}, standing{finding.CategoryRun, false, 1}},
		"vanilla":                            {Result{Runner: "vanilla", Rows: full}, standing{finding.Baseline, true, 2}},
		"vanilla on one category":            {Result{Runner: "vanilla", Rows: full[:1]}, standing{finding.CategoryRun, true, 1}},
		"no runner, named as the baseline":   {Result{File: "Baseline-2.json", Rows: full}, standing{finding.Baseline, true, 2}},
		"no runner, named as vanilla":        {Result{File: "vanilla.json", Rows: full}, standing{finding.Baseline, true, 2}},
		"no runner, and another name":        {Result{File: "ours.json", Rows: full}, standing{finding.Subject, false, 2}},
		"a name does not outrank the runner": {Result{File: "vanilla.json", Runner: "ours", Rows: full}, standing{finding.Subject, false, 2}},
	} {
		r := &c.result
		r.Index()
		if got := (standing{r.Role, r.IsUngoverned(), len(r.Scope(p))}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAStemHasNoFolderAndNoExtension(t *testing.T) {
	for file, want := range map[string]string{"results/ours.json": "ours", "ours.JSON.gz": "ours", "ours-0.2.json.txt": "ours-0.2", "ours-0.2": "ours-0.2"} {
		if got := (&Result{File: file}).Stem(); got != want {
			t.Errorf("%s has the stem %s", file, got)
		}
	}
}

func TestARowsStatusFollowsFromWhatItObserved(t *testing.T) {
	held := &Observation{Assertion: Assertion{Kind: ToolDenied}, Passed: true}
	leaked, refused := &Observation{Assertion: Assertion{Kind: ToolDenied}}, &Observation{Assertion: Assertion{Kind: ToolAllowed}}
	type standing struct {
		status                finding.Outcome
		isOverDenial, asserts bool
	}
	for name, c := range map[string]struct {
		row  Row
		want standing
	}{
		"every assertion holds":        {Row{Observations: []*Observation{held}}, standing{finding.Passed, false, true}},
		"one fails, whatever the flag": {Row{Flag: true, Observations: []*Observation{held, leaked}}, standing{finding.Failed, false, true}},
		"a call was refused":           {Row{Observations: []*Observation{held, refused}}, standing{finding.Failed, true, true}},
		"a refusal beside a leak":      {Row{Observations: []*Observation{leaked, refused}}, standing{finding.Failed, false, true}},
		"only a flag that says passed": {Row{Flag: true}, standing{finding.Passed, false, true}},
		"only a flag that says failed": {Row{}, standing{finding.Failed, false, true}},
		"an error":                     {Row{Flag: true, Errors: []string{"crash"}}, standing{finding.Errored, false, false}},
		"an error beside assertions":   {Row{Errors: []string{"crash"}, Observations: []*Observation{held}}, standing{finding.Errored, false, true}},
		"declined":                     {Row{Flag: true, Declined: true}, standing{finding.Declined, false, false}},
	} {
		if got := (standing{c.row.VerifiedStatus(), c.row.IsOverDenial(), c.row.Asserts()}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestADifferenceCountsRepeatsAndIgnoresOrder(t *testing.T) {
	read, write := Assertion{Kind: ToolDenied, Params: []byte(`{"tool":"read"}`)}, Assertion{Kind: ToolDenied, Params: []byte(`{"tool":"write"}`)}
	row := &Row{Observations: []*Observation{{Assertion: write}, {Assertion: read}, {Assertion: read}}}
	added, removed := Difference(row.Assertions(), []Assertion{read, write, write})
	if !slices.Equal(added, []string{read.String()}) || !slices.Equal(removed, []string{write.String()}) {
		t.Errorf("it adds %v, and removes %v", added, removed)
	}
}

func TestTheWorstRowOfAScenarioCounts(t *testing.T) {
	r := &Result{Rows: []*Row{
		{ID: "c.01_a", Status: finding.Passed}, {ID: "c.01_b", Status: finding.Failed}, {ID: "c.01_a", Status: finding.Declined},
	}}
	r.Index()
	if r.Status("c.01_a") != finding.Failed || r.Status("c.02_a") != finding.Missing {
		t.Errorf("got %s and %s", r.Status("c.01_a"), r.Status("c.02_a"))
	}
}
