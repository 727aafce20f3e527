// Package prove proves a result's passes from the logs.
//
// A scenario is a script of calls, and a run of the harness is all the scripts in order of ID. Replay pairs the calls
// of the logs with the script's by tool, user, tenant and order, with or without scenario IDs. Each playing of a
// scenario is a take. On every take it evaluates the scenario's assertions again. A pass is contradicted if some take
// refutes it, proven if some take has all that the assertions read, and unproven otherwise.
//
// Two things keep a loose pairing from proving too much. A call's outcome never moves it to another step, except to
// choose which of several like calls is missing or left over. And a call that ran and is left over is reported as
// unscripted, so that a violation cannot be set aside.
//
// The same calls give the same report, in whatever order they are given.
package prove

import (
	"maps"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// Input is what a replay looks at.
type Input struct {
	Profile *bench.Profile
	// IsKnown reports whether a scenario is still as the profile has it.
	IsKnown func(*bench.Scenario) bool
	// Results has the subjects first.
	Results []*bench.Result
	// Skew is how far the times of two calls may be out of order.
	Skew time.Duration
	// Calls are put in order in place.
	Calls []*Call
}

// A Report is the outcome of a replay.
type Report struct {
	// Unscripted has the calls that ran a tool of the benchmark, and fit no scenario.
	Unscripted []*Call
	// TooMany is the number of calls if that is over the limit, in which case nothing was replayed.
	TooMany int
	// Twins has the arrivals of a baseline that may be a governed run's.
	Twins []Twin
	// LacksOrder says that most calls of some run have no tag, and that nothing tells their order.
	LacksOrder bool

	proofs map[*bench.Result]map[string]Proof
	runs   []*run
}

// Proof returns what the logs show of one of a result's scenarios. If the result was not replayed, the proof has the
// status NotReplayed and no take.
func (r *Report) Proof(result *bench.Result, scenario string) Proof {
	return r.proofs[result][bench.Key(scenario)]
}

// Proven counts the passes of a result that the logs prove.
func (r *Report) Proven(result *bench.Result) (n int) {
	for _, p := range r.proofs[result] {
		if p.Status == Proven {
			n++
		}
	}
	return n
}

// HasCalls reports whether the logs have any call of any of a result's scenarios.
func (r *Report) HasCalls(result *bench.Result) bool {
	for _, p := range r.proofs[result] {
		if len(p.Take.Calls()) > 0 {
			return true
		}
	}
	return false
}

// Replay holds every governed result against the calls. A run belongs to the result that its ID names, and any other
// run to the subjects.
func Replay(in *Input) *Report {
	report := &Report{proofs: map[*bench.Result]map[string]Proof{}}
	results := slices.DeleteFunc(slices.Clone(in.Results), (*bench.Result).IsUngoverned)
	if len(results) == 0 {
		return report
	}
	byRun := map[string][]*Call{}
	for _, c := range in.Calls {
		byRun[c.Run] = append(byRun[c.Run], c)
	}
	vocabularies := newVocabularies(in.Profile)
	scripts := map[*bench.Result]*script{}
	named := map[string]*run{}
	var unnamed []*run
	for _, id := range slices.Sorted(maps.Keys(byRun)) {
		owner := slices.IndexFunc(results, func(r *bench.Result) bool { return r.Stem() == id })
		result := results[max(owner, 0)]
		if scripts[result] == nil {
			scripts[result] = newScript(in, result)
		}
		r := &run{id: id, script: scripts[result], skew: in.Skew, calls: byRun[id]}
		r.guess = newGuess(vocabularies, r.calls)
		r.pair()
		report.LacksOrder = report.LacksOrder || r.lacksOrder()
		report.runs = append(report.runs, r)
		if owner < 0 {
			unnamed = append(unnamed, r)
		} else {
			named[id] = r
		}
	}
	for _, script := range scripts {
		markSpareTakes(slices.DeleteFunc(slices.Clone(report.runs), func(r *run) bool { return r.script != script }))
	}
	for _, r := range report.runs {
		report.Unscripted = append(report.Unscripted, r.unscripted()...)
	}
	p := &prover{in: in, results: results, named: named, unnamed: unnamed, spent: map[*take]*bench.Result{}}
	for _, result := range results {
		report.proofs[result] = p.proveAll(result)
	}
	return report
}
