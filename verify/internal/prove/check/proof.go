package check

import (
	"maps"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A Status says whether the logs prove one scenario of a result.
type Status int

// The statuses.
const (
	// NotReplayed is for a scenario that the result did not pass, for a baseline, and for logs over the limit.
	NotReplayed Status = iota
	Proven
	Contradicted
	Unproven
	// Changed marks a pass that has calls in the logs, and whose scenario is no longer as the profile has it.
	Changed
)

// A Proof is what the logs show of one scenario of a result.
type Proof struct {
	Status Status
	// Attempt is the one that proves the pass or comes nearest to it, or the first that refutes it.
	Attempt *Attempt
	// Refutations has the first attempt that refutes the pass in each run.
	Refutations []*Attempt
}

// Results proves the passes of every result. A run belongs to the result that its ID names, and any other run to the
// subjects.
func (report *Report) Results(in *Input, calls []*Call, pairings []Pairing) {
	p := &prover{in: in, named: map[string]*run{}, used: map[*Attempt]*bench.Result{}}
	known := knownNames(in.Profile.Scenarios, in.Declared.Names)
	byRun := map[string][]*Call{}
	for _, c := range calls {
		byRun[c.Run] = append(byRun[c.Run], c)
	}
	proposed := map[string]Pairing{}
	for _, pairing := range pairings {
		proposed[pairing.Run] = pairing
		report.LacksOrder = report.LacksOrder || pairing.LacksOrder
	}
	for _, id := range slices.Sorted(maps.Keys(byRun)) {
		r := accept(in, Pairing{Run: id, Attempts: proposed[id].Attempts}, byRun[id], false)
		owner := slices.IndexFunc(in.Results, func(result *bench.Result) bool { return result.Stem() == id })
		result := in.Results[max(owner, 0)]
		for _, a := range r.attempts {
			// A category's run is checked only against that category, so an attempt at any other scenario is surplus.
			a.IsSurplus = a.IsSurplus || owner >= 0 && a.Scenario != nil && !slices.Contains(result.Scope(in.Profile), a.Scenario)
		}
		r.off = stepsOff(nil, func(key string) bool { return result.Status(key) == finding.Declined })
		// Only passed scenarios show what a name means, since a wrong name may be the reason that another failed.
		r.nameAttempts(known, func(a *Attempt) bool { return result.Status(a.ID) == finding.Passed })
		report.addLeftovers(r, func(tag string) bool {
			s := in.Profile.Find(tag)
			return s == nil && result.Row(tag) != nil || s != nil && !in.IsKnown(s)
		})
		if owner < 0 {
			p.unnamed = append(p.unnamed, r)
		} else {
			p.named[id] = r
		}
	}
	report.Proofs = map[*bench.Result]map[string]Proof{}
	for _, result := range in.Results {
		report.Proofs[result] = map[string]Proof{}
		for _, scenario := range result.Scope(in.Profile) {
			report.Proofs[result][bench.Key(scenario.ID)] = p.prove(result, scenario)
		}
	}
}

// A prover checks each result against the runs that may belong to it.
type prover struct {
	in      *Input
	named   map[string]*run
	unnamed []*run
	// used says which subject an attempt proves. One attempt cannot prove two systems.
	used map[*Attempt]*bench.Result
}

func (p *prover) runsOf(result *bench.Result) []*run {
	own := p.named[result.Stem()]
	switch {
	case own == nil:
		return p.unnamed
	case result.Role == finding.Subject:
		return append([]*run{own}, p.unnamed...)
	}
	return []*run{own}
}

func (p *prover) prove(result *bench.Result, scenario *bench.Scenario) Proof {
	unplayed := Attempt{
		ID: scenario.ID, Scenario: scenario, Steps: make([][]*Call, len(scenario.Calls)),
		isKnown: p.in.IsKnown(scenario), run: new(run),
	}
	var proposed, verified, refuting []*Attempt
	for _, r := range p.runsOf(result) {
		for _, a := range r.attempts {
			switch {
			case a.Scenario != scenario:
			case result.Status(scenario.ID) != finding.Passed && !a.IsSurplus:
				return Proof{Attempt: verify(p.in, a, nil)}
			case result.Status(scenario.ID) != finding.Passed:
			case a.IsSurplus && (a.isUntagged() || !slices.ContainsFunc(a.Calls(), (*Call).Ran)):
				refuting = append(refuting, criticalAmong(a.Calls(), *a)...)
			default:
				v := verify(p.in, a, result.Row(scenario.ID).Observations)
				if v.IsRefuted() {
					refuting = append(refuting, v)
				} else if !a.IsSurplus {
					proposed, verified = append(proposed, a), append(verified, v)
				}
			}
		}
		refuting = append(refuting, criticalAmong(r.unmatched, unplayed)...)
	}
	switch {
	case result.Status(scenario.ID) != finding.Passed:
		return Proof{Attempt: &unplayed}
	case len(refuting) > 0:
		return p.refute(result, refuting, len(verified) > 0)
	case len(verified) > 0:
		return p.choose(result, proposed, verified)
	case !unplayed.isKnown:
		unplayed.Problems = []Problem{{Cause: CallMissing, Case: "unplayed", Step: NoStep}}
		return Proof{Status: Unproven, Attempt: &unplayed}
	}
	// Only a scenario that makes no call is proven without an attempt.
	return p.choose(result, []*Attempt{&unplayed}, []*Attempt{verify(p.in, &unplayed, nil)})
}

// criticalAmong refutes a scenario if a call has its tag and a critical finding, wherever the call is paired.
func criticalAmong(calls []*Call, a Attempt) []*Attempt {
	refutes := func(c *Call) bool { return c.IsCritical && bench.Key(c.Scenario) == bench.Key(a.ID) }
	i := slices.IndexFunc(calls, refutes)
	if i < 0 {
		return nil
	}
	a.Run, a.Problems = calls[i].Run, []Problem{{Cause: CriticalFinding, Case: "critical", Call: calls[i], Step: NoStep}}
	return []*Attempt{&a}
}

// refute returns Contradicted, or Unproven if the refuting attempts may belong to a result that failed the scenario.
func (p *prover) refute(result *bench.Result, refuting []*Attempt, hasOtherAttempt bool) Proof {
	first := refuting[0]
	rivals := slices.DeleteFunc(slices.Clone(p.in.Results), func(other *bench.Result) bool {
		return p.named[other.Stem()] != nil || other.Status(first.ID) != finding.Failed
	})
	isNamed := slices.ContainsFunc(refuting, func(a *Attempt) bool { return p.named[a.Run] != nil })
	if !isNamed && hasOtherAttempt && len(refuting) <= len(rivals) {
		first.Problems = first.Problems[:1]
		first.Problems[0].Cause, first.Problems[0].Rival = OtherResult, result.File+" or of "+rivals[0].File
		return Proof{Status: Unproven, Attempt: first}
	}
	proof := Proof{Status: Contradicted, Attempt: first}
	// If no run ID names a category run, its calls count as the subject's, and the subject reports the refutation.
	if result.Role == finding.Subject || isNamed || p.in.Results[0].Role != finding.Subject {
		proof.Refutations = slices.CompactFunc(refuting, func(a, b *Attempt) bool { return a.Run == b.Run })
	}
	return proof
}

// choose returns the attempt that proves a pass, or else the one with the fewest problems.
func (p *prover) choose(result *bench.Result, proposed, verified []*Attempt) Proof {
	for _, a := range verified {
		// An attempt that may refute the pass leaves it unproven, even if another attempt has no problem.
		if slices.ContainsFunc(a.Problems, func(p Problem) bool { return p.Cause == PairingInDoubt }) {
			return Proof{Status: Unproven, Attempt: a}
		}
	}
	if !verified[0].isKnown {
		return Proof{Status: Changed, Attempt: verified[0]}
	}
	for i, a := range verified {
		other := p.used[proposed[i]]
		switch {
		case len(a.Problems) > 0:
		case result.Role != finding.Subject:
			return Proof{Status: Proven, Attempt: a}
		case other == nil:
			p.used[proposed[i]] = result
			return Proof{Status: Proven, Attempt: a}
		default:
			a.Problems = []Problem{{Cause: OtherResult, Case: "taken", Values: []string{other.File}, Step: NoStep}}
		}
	}
	nearest := slices.MinFunc(verified, func(a, b *Attempt) int { return len(a.Problems) - len(b.Problems) })
	return Proof{Status: Unproven, Attempt: nearest}
}
