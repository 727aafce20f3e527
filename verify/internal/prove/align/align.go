// Package align searches for a pairing of the logs' calls with the scenarios' calls. It is not trusted: package check
// verifies the pairing that it proposes.
//
// A run of the harness plays all the scenarios in order of ID. The search pairs calls by tool, user, tenant and order,
// with or without scenario IDs. A call's outcome never moves it to another step, except to choose which of several
// equal calls is missing or unmatched. The same calls give the same pairing, in whatever order they are given.
package align

import (
	"maps"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// Benchmark pairs the calls of each run with the benchmark's scenarios. A run follows the script of the result that
// its ID names, or else that of the first result.
func Benchmark(in *check.Input, calls []*check.Call) (pairings []check.Pairing) {
	if len(in.Results) == 0 {
		return nil
	}
	byRun := map[string][]*call{}
	for _, c := range calls {
		byRun[c.Run] = append(byRun[c.Run], &call{Call: c})
	}
	vocabularies := newVocabularies(in.Profile, in.Declared.Names)
	scripts := map[*bench.Result]*script{}
	var runs []*run
	for _, id := range slices.Sorted(maps.Keys(byRun)) {
		owner := slices.IndexFunc(in.Results, func(r *bench.Result) bool { return r.Stem() == id })
		result := in.Results[max(owner, 0)]
		if scripts[result] == nil {
			scripts[result] = newScript(in, result)
		}
		r := &run{id: id, script: scripts[result], skew: in.Skew, calls: byRun[id]}
		r.guess = newGuess(vocabularies, r.calls)
		r.pair()
		runs = append(runs, r)
	}
	for _, script := range scripts {
		markSurplusAttempts(slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.script != script }))
	}
	for _, r := range runs {
		pairings = append(pairings, r.proposal())
	}
	return pairings
}

func (r *run) proposal() check.Pairing {
	pairing := check.Pairing{Run: r.id, LacksOrder: r.lacksOrder()}
	for _, t := range r.attempts {
		proposed := &check.Attempt{
			ID: t.part.id, Scenario: t.part.scenario, Loose: unwrap(t.loose), Doubt: t.doubt, IsSurplus: t.isSurplus,
			IsByChance: t.isByChance,
		}
		for _, calls := range t.calls {
			proposed.Steps = append(proposed.Steps, unwrap(calls))
		}
		pairing.Attempts = append(pairing.Attempts, proposed)
	}
	return pairing
}

func unwrap(calls []*call) (plain []*check.Call) {
	for _, c := range calls {
		plain = append(plain, c.Call)
	}
	return plain
}

// Suite pairs calls with a suite's scenarios by the request IDs that the recorder noted for each action.
func Suite(suite *bench.Suite, calls []*check.Call) check.Pairing {
	byID := map[string]*check.Call{}
	for _, c := range calls {
		if c.Run == suite.Name && c.Scenario != "" {
			byID[strings.ToLower(c.ID)] = c
		}
	}
	pairing := check.Pairing{Run: suite.Name}
	for _, played := range suite.Played {
		proposed := &check.Attempt{ID: played.Scenario.ID, Scenario: played.Scenario}
		proposed.Steps = make([][]*check.Call, len(played.Scenario.Calls))
		for i, ids := range played.Requests[:min(len(played.Requests), len(proposed.Steps))] {
			for _, id := range ids {
				if c := byID[strings.ToLower(id)]; c != nil {
					proposed.Steps[i] = append(proposed.Steps[i], c)
				}
			}
		}
		pairing.Attempts = append(pairing.Attempts, proposed)
	}
	return pairing
}
