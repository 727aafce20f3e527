// Package check verifies a pairing of the logs' calls with the scenarios' calls, and says of each scenario whether it
// is proven, contradicted or unproven.
//
// One run of a scenario is an attempt. The package checks each attempt against the scenario's assertions and against the
// reference model. A pass is contradicted if some attempt refutes it, proven if some attempt has no problem, and unproven
// otherwise.
//
// A search proposes the pairing. A call counts only in the first step that it is proposed for, and only if its run and its
// tag fit. A call that ran and is in no attempt is unscripted. The package believes the search on an attempt's scenario, its
// number of steps, Doubt, IsSurplus and IsByChance.
package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// Input holds the scenarios, results and settings that a pairing is checked against.
type Input struct {
	Profile *bench.Profile
	// IsKnown reports whether a scenario is still as the profile has it.
	IsKnown func(*bench.Scenario) bool
	// Results holds the governed results, the subjects first.
	Results []*bench.Result
	// Skew is how far the times of two calls may be out of order.
	Skew     time.Duration
	Declared bench.Declarations
	// IsWitnessIdle says that there is a witness, and that it saw no allowed call arrive.
	IsWitnessIdle bool
}

// A Pairing proposes the attempts of one run, in order of time.
type Pairing struct {
	Run      string
	Attempts []*Attempt
	// LacksOrder says that most calls have no tag, and that nothing tells their order.
	LacksOrder bool
}

// An Attempt is one run of a scenario. The search fills in the fields down to IsByChance.
type Attempt struct {
	ID string
	// Scenario is nil if the profile lacks it.
	Scenario *bench.Scenario
	// Steps holds the calls that are paired with each of the scenario's calls.
	Steps [][]*Call
	// Loose holds the calls of a scenario whose steps are not known.
	Loose []*Call
	// Doubt says why the pairing may be wrong. weighDoubt then downgrades the attempt's refutations.
	Doubt string
	// IsSurplus says that the harness cannot have made the attempt, so that its calls are unscripted.
	IsSurplus bool
	// IsByChance says that the calls were assigned to the users' steps arbitrarily, so they prove no renaming.
	IsByChance bool

	Run string
	// Problems begins with those that refute the scenario.
	Problems []Problem
	// Rulings holds the reference model's ruling on each call.
	Rulings map[*Call]policy.Ruling
	// Script sets the steps beside the logs. Only a report reads it.
	Script []finding.ScriptLine

	isKnown bool
	run     *run
	names   [kinds]*Naming
}

// Calls returns the calls of the logs that are paired with the scenario's.
func (a *Attempt) Calls() []*Call { return append(slices.Concat(a.Steps...), a.Loose...) }

// IsKnown reports whether the scenario's steps are known.
func (a *Attempt) IsKnown() bool { return a.isKnown }

// IsRefuted reports whether a problem refutes the scenario.
func (a *Attempt) IsRefuted() bool { return len(a.Problems) > 0 && a.Problems[0].Cause.Refutes() }

// isUntagged reports whether some call is paired by its place in the run alone.
func (a *Attempt) isUntagged() bool {
	return slices.ContainsFunc(a.Calls(), func(c *Call) bool { return bench.Key(c.Scenario) != bench.Key(a.ID) })
}

// A run is the calls that have one run ID, with their attempts.
type run struct {
	id       string
	calls    []*Call
	attempts []*Attempt
	// unmatched holds the calls that are in no attempt.
	unmatched []*Call
	names     [kinds]*Naming
	// off holds the steps of the reference model that demand nothing of this run.
	off []policy.Step
	// isSuite marks a suite's run. keepsLimits says that the runner does not reset the limits between scenarios.
	isSuite, keepsLimits bool
}

// accept builds a run from a proposed pairing. It drops a proposed call that has another run ID or another scenario's
// tag, that is already paired, or that exceeds its step's count.
func accept(in *Input, p Pairing, calls []*Call, isSuite bool) *run {
	r := &run{id: p.Run, attempts: p.Attempts, isSuite: isSuite}
	isFree := map[*Call]bool{}
	for _, c := range calls {
		if c.Run == p.Run {
			r.calls = append(r.calls, c)
			isFree[c] = true
		}
	}
	slices.SortFunc(r.calls, ByTime)
	for _, a := range r.attempts {
		a.Run, a.run = r.id, r
		a.isKnown = a.Scenario != nil && (isSuite || in.IsKnown(a.Scenario))
		claim := func(proposed []*Call, most int) (kept []*Call) {
			for _, c := range proposed {
				isOtherTag := bench.Key(c.Scenario) != bench.Key(a.ID) && (isSuite || in.Profile.Find(c.Scenario) != nil)
				if isFree[c] && !isOtherTag && len(kept) < most {
					kept, isFree[c] = append(kept, c), false
				}
			}
			return kept
		}
		for i := range a.Steps {
			a.Steps[i] = claim(a.Steps[i], a.Scenario.Calls[i].Count)
		}
		if a.isKnown {
			a.Loose = nil
		}
		a.Loose = claim(a.Loose, len(a.Loose))
	}
	r.unmatched = slices.DeleteFunc(slices.Clone(r.calls), func(c *Call) bool { return !isFree[c] })
	return r
}

// unscripted returns the calls that ran one of the scenarios' tools, and that no attempt accounts for.
func (r *run) unscripted(isChanged func(tag string) bool) []*Call {
	calls := slices.Clone(r.unmatched)
	for _, a := range r.attempts {
		if a.IsSurplus {
			calls = append(calls, a.Calls()...)
		}
	}
	slices.SortFunc(calls, ByTime)
	return slices.DeleteFunc(calls, func(c *Call) bool {
		isOtherTool := !r.isSuite && c.Who.Tool != "" && !r.names[toolName].resembles(c.Who.Tool)
		return !c.Ran() || isOtherTool || isChanged(c.Scenario)
	})
}

// ByTime orders calls by time, and then by their place in the files.
func ByTime(a, b *Call) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), strings.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line,
		cmp.Compare(a.Nth, b.Nth), strings.Compare(a.ID, b.ID))
}
