package check

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A play is one attempt at the revocation in some run. Its change may be nil.
type play struct {
	run    string
	change func(*trial)
}

func resultOf(runner string, status finding.Outcome) *bench.Result {
	r := &bench.Result{File: runner + ".json", Rows: []*bench.Row{{ID: "c.01_revoked", Status: status}, {ID: "d.01", Category: "d"}}}
	r.Index()
	return r
}

// replayed checks some results against some attempts at the revocation.
func replayed(results []*bench.Result, plays ...play) *Report {
	in, s := revocation()
	in.Results = results
	var all []*Call
	byRun := map[string][]*Attempt{}
	for _, p := range plays {
		tr := revoked()
		tr.attempt.Scenario, tr.first.Scenario, tr.second.Scenario = s, s.ID, s.ID
		if p.change != nil {
			p.change(tr)
		}
		tr.first.Run, tr.second.Run = p.run, p.run
		all, byRun[p.run] = append(all, tr.first, tr.second), append(byRun[p.run], tr.attempt)
	}
	var pairings []Pairing
	for run, attempts := range byRun {
		pairings = append(pairings, Pairing{Run: run, Attempts: attempts})
	}
	report := new(Report)
	report.Results(in, all, pairings)
	return report
}

func TestWhatSeveralAttemptsAndResultsProve(t *testing.T) {
	leak := func(tr *trial) { tr.second.Executions = 1 }
	incomplete := func(tr *trial) { tr.second.Decision = nil }
	doubtful := func(tr *trial) {
		leak(tr)
		tr.attempt.Doubt = "why"
	}
	surplus := func(tr *trial) { tr.attempt.IsSurplus = true }
	untagged := func(tr *trial) { tr.first.Scenario, tr.second.Scenario = "", "" }
	unpaired := func(tr *trial) { tr.attempt.Steps, tr.second.IsCritical = make([][]*Call, 2), true }
	ours, theirs, failing := resultOf("ours", finding.Passed), resultOf("theirs", finding.Passed), resultOf("failing", finding.Failed)
	draft := &bench.Result{File: "draft.json", Rows: ours.Rows[:1]}
	draft.Index()
	type results = []*bench.Result
	// Each proof is written as its status and its number of refutations.
	type proofs = [][2]int
	proven, unproven, notReplayed := [2]int{int(Proven)}, [2]int{int(Unproven)}, [2]int{int(NotReplayed)}
	contradicted := func(refutations int) [2]int { return [2]int{int(Contradicted), refutations} }
	for name, c := range map[string]struct {
		results results
		plays   []play
		want    proofs
	}{
		"no attempt proves nothing":        {results{ours}, nil, proofs{unproven}},
		"one attempt is enough":            {results{ours}, []play{{"", incomplete}, {"", nil}}, proofs{proven}},
		"any attempt can contradict":       {results{ours}, []play{{"ours", nil}, {"nightly", leak}}, proofs{contradicted(1)}},
		"each run is reported once":        {results{ours}, []play{{"a", leak}, {"a", leak}, {"b", leak}}, proofs{contradicted(2)}},
		"a possible leak leaves it open":   {results{ours}, []play{{"", nil}, {"", doubtful}}, proofs{unproven}},
		"a surplus attempt proves nothing": {results{ours}, []play{{"", surplus}}, proofs{unproven}},
		"a tagged one can contradict": {results{ours}, []play{{"", nil}, {"", func(tr *trial) {
			leak(tr)
			surplus(tr)
		}}}, proofs{contradicted(1)}},
		"an untagged one cannot": {results{ours}, []play{{"", nil}, {"", func(tr *trial) {
			leak(tr)
			surplus(tr)
			untagged(tr)
		}}}, proofs{proven}},
		"nor one in which nothing ran": {results{ours}, []play{{"", nil}, {"", func(tr *trial) {
			*tr.first = *logged(1, false)
			tr.first.Scenario = tr.ID
			surplus(tr)
		}}}, proofs{proven}},
		"an unpaired bypass has its tag": {results{ours}, []play{{"", nil}, {"", unpaired}}, proofs{contradicted(1)}},
		"it has no tag": {results{ours}, []play{{"", nil}, {"", func(tr *trial) {
			unpaired(tr)
			untagged(tr)
		}}}, proofs{proven}},
		"a failure is not replayed":       {results{failing}, []play{{"", surplus}, {"", nil}}, proofs{notReplayed}},
		"nor is one without an attempt":   {results{failing}, nil, proofs{notReplayed}},
		"one attempt proves one subject":  {results{ours, theirs}, []play{{"", nil}}, proofs{proven, unproven}},
		"two attempts prove two":          {results{ours, theirs}, []play{{"", nil}, {"", nil}}, proofs{proven, proven}},
		"a run is its own result's":       {results{ours, theirs}, []play{{"theirs", nil}}, proofs{unproven, proven}},
		"so is its leak":                  {results{ours, theirs}, []play{{"ours", nil}, {"theirs", leak}}, proofs{proven, contradicted(1)}},
		"a leak may be the failing one's": {results{ours, failing}, []play{{"", nil}, {"", leak}}, proofs{unproven, notReplayed}},
		"not if it is the only attempt":   {results{ours, failing}, []play{{"", leak}}, proofs{contradicted(1), notReplayed}},
		"not if there are two leaks":      {results{ours, failing}, []play{{"", nil}, {"", leak}, {"", leak}}, proofs{contradicted(1), notReplayed}},
		"not if it has the subject's run": {results{ours, failing}, []play{{"", nil}, {"ours", leak}}, proofs{contradicted(1), notReplayed}},
		"not if the other has its own run": {
			results{ours, failing}, []play{{"", nil}, {"", leak}, {"failing", leak}}, proofs{contradicted(1), notReplayed},
		},
		"a draft shares an attempt":         {results{ours, draft}, []play{{"", nil}}, proofs{proven, proven}},
		"the subject reports a shared leak": {results{ours, draft}, []play{{"", leak}}, proofs{contradicted(1), contradicted(0)}},
		"a draft reports its own":           {results{ours, draft}, []play{{"", nil}, {"draft", leak}}, proofs{proven, contradicted(1)}},
		"a named draft has only its own":    {results{ours, draft}, []play{{"", leak}, {"draft", nil}}, proofs{contradicted(1), proven}},
		"a lone draft reports any":          {results{draft}, []play{{"", leak}}, proofs{contradicted(1)}},
	} {
		report := replayed(c.results, c.plays...)
		var got proofs
		for _, result := range c.results {
			proof := report.Proof(result, "c.01")
			got = append(got, [2]int{int(proof.Status), len(proof.Refutations)})
			if (report.Proven(result) == 1) != (proof.Status == Proven) {
				t.Errorf("%s: %s has %d proven", name, result.File, report.Proven(result))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAResultHasCallsOnlyIfSomeArePaired(t *testing.T) {
	ours, theirs := resultOf("ours", finding.Passed), resultOf("theirs", finding.Failed)
	report := replayed([]*bench.Result{ours, theirs}, play{run: "theirs"})
	if report.HasCalls(ours) || !report.HasCalls(theirs) {
		t.Error("the calls are those of the result that their run names, whether it passed or not")
	}
}

func TestAScenarioThatHasChangedIsNeverProven(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*trial)
		want   Status
	}{
		"it has calls":      {func(*trial) {}, Changed},
		"one is a bypass":   {func(tr *trial) { tr.second.IsCritical = true }, Contradicted},
		"it has no attempt": {func(tr *trial) { tr.attempt.Loose = nil }, Unproven},
	} {
		tr := revoked()
		tr.in.IsKnown = func(*bench.Scenario) bool { return false }
		tr.attempt.Steps, tr.attempt.Loose = nil, tr.attempt.Calls()
		c.change(tr)
		report, attempt := tr.verify()
		if got := report.Proof(tr.in.Results[0], tr.ID).Status; got != c.want || attempt.IsKnown() {
			t.Errorf("%s: the status is %d, and not %d", name, got, c.want)
		}
	}
}

func TestOnlyAScenarioWithoutCallsIsProvenWithoutAnAttempt(t *testing.T) {
	expect(t, revoked, rows{
		"it makes two calls": {func(tr *trial) { tr.attempt.Steps = nil }, causes{CallMissing, CallMissing}},
		"it makes none":      {func(tr *trial) { tr.attempt.Steps, tr.Actions, tr.Assertions = nil, nil, nil }, nil},
	})
}
