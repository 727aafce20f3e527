package prove

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A Status says what the logs make of one scenario of a result.
type Status int

// The statuses.
const (
	// NotReplayed is for a scenario that the result did not pass, for a baseline, and for logs over the limit.
	NotReplayed Status = iota
	Proven
	Contradicted
	Unproven
	// Changed is for a pass that has calls in the logs, and no known script to hold them against.
	Changed
)

// A Proof is what the logs show of one scenario of a result.
type Proof struct {
	Status Status
	// Take is the take that proves the pass or comes nearest to it, or the first that refutes it.
	Take *Take
	// Refutations has the first take that refutes the pass in each run.
	Refutations []*Take
}

// A Take is one playing of a scenario, with all that keeps it from being a proof.
type Take struct {
	Run string
	// Problems begins with those that refute the pass.
	Problems []Problem

	take *take
}

// Calls returns the calls of the logs that are paired with the scenario's.
func (t *Take) Calls() []*Call { return t.take.all() }

// Missing counts the scenario's calls with which none is paired. It is 0 if the script is not known.
func (t *Take) Missing() int {
	if !t.take.part.isKnown {
		return 0
	}
	return t.take.part.scenario.CallCount() - len(t.Calls())
}

// Selected returns the calls whose outcome an assertion speaks of.
func (t *Take) Selected(a bench.Assertion) (calls []*Call) {
	for i, s := range t.take.part.steps {
		if a.Selects(s.call) {
			calls = append(calls, t.take.calls[i]...)
		}
	}
	return calls
}

// CallsOfTool returns the calls that are paired with the scenario's calls of one tool.
func (t *Take) CallsOfTool(tool string) (calls []*Call) {
	for i, s := range t.take.part.steps {
		if s.call.Tool == tool {
			calls = append(calls, t.take.calls[i]...)
		}
	}
	return calls
}

func (t *Take) refutes() bool { return len(t.Problems) > 0 && t.Problems[0].Cause.Refutes() }

func (t *Take) has(cause Cause) bool {
	return slices.ContainsFunc(t.Problems, func(p Problem) bool { return p.Cause == cause })
}

// A prover holds results against the runs that may be theirs.
type prover struct {
	in      *Input
	results []*bench.Result
	named   map[string]*run
	unnamed []*run
	// spent says for which subject a take is the proof. One playing of a scenario cannot prove two systems.
	spent map[*take]*bench.Result
}

// A sighting is a take, or else a call that is tagged with a scenario and is in none of its takes.
type sighting struct {
	run  *run
	take *take
	call *Call
}

func (p *prover) proveAll(result *bench.Result) map[string]Proof {
	own := p.named[result.Stem()]
	var runs []*run
	if own != nil {
		runs = append(runs, own)
	}
	if own == nil || result.Role == finding.Subject {
		runs = append(runs, p.unnamed...)
	}
	sightings := map[string][]sighting{}
	for _, r := range runs {
		for _, t := range r.takes {
			key := bench.Key(t.part.id)
			sightings[key] = append(sightings[key], sighting{run: r, take: t})
		}
		for _, c := range r.spare {
			if c.Critical != nil && r.script.find(c.Scenario) != nil {
				key := bench.Key(c.Scenario)
				sightings[key] = append(sightings[key], sighting{run: r, call: c})
			}
		}
	}
	proofs := map[string]Proof{}
	for _, scenario := range result.Scope(p.in.Profile) {
		key := bench.Key(scenario.ID)
		proofs[key] = p.prove(result, scenario, sightings[key])
	}
	return proofs
}

func (p *prover) prove(result *bench.Result, scenario *bench.Scenario, sightings []sighting) Proof {
	row := result.Row(scenario.ID)
	unplayed := newTake(newPart(p.in, scenario, result), 0)
	if result.Status(scenario.ID) != finding.Passed {
		i := slices.IndexFunc(sightings, func(s sighting) bool { return s.take != nil && !s.take.isSpare })
		if i < 0 {
			return Proof{Take: &Take{take: unplayed}}
		}
		return Proof{Take: &Take{Run: sightings[i].run.id, take: sightings[i].take}}
	}

	var takes, refuting []*Take
	for _, s := range sightings {
		t := p.evaluate(s, row, unplayed)
		switch {
		case t == nil:
		case t.refutes():
			refuting = append(refuting, t)
		case !s.take.isSpare:
			takes = append(takes, t)
		}
	}
	if len(refuting) > 0 {
		return p.refute(result, refuting, takes)
	}
	if len(takes) == 0 {
		problems := problemsOf(unplayed, row, p.in)
		switch {
		case !unplayed.part.isKnown:
			problems = []Problem{{Cause: CallMissing, Text: "no record is of this scenario", step: noStep}}
		case len(problems) == 0:
			// The scenario makes no call.
			return Proof{Status: Proven, Take: &Take{take: unplayed}}
		}
		return Proof{Status: Unproven, Take: &Take{Problems: problems, take: unplayed}}
	}
	return p.choose(result, takes)
}

// evaluate returns nil for a spare take that says nothing of the scenario.
func (p *prover) evaluate(s sighting, row *bench.Row, unplayed *take) *Take {
	switch {
	case s.call != nil:
		return &Take{Run: s.run.id, Problems: []Problem{criticalProblem(s.call)}, take: unplayed}
	case s.take.isSpare && (s.take.isGuessed || !s.take.ranAny()):
		i := slices.IndexFunc(s.take.all(), func(c *Call) bool { return c.Critical != nil && c.Scenario != "" })
		if i < 0 {
			return nil
		}
		return &Take{Run: s.run.id, Problems: []Problem{criticalProblem(s.take.all()[i])}, take: s.take}
	}
	return &Take{Run: s.run.id, Problems: problemsOf(s.take, row, p.in), take: s.take}
}

// refute reports a contradiction, unless the takes that refute the pass may be those of another result.
func (p *prover) refute(result *bench.Result, refuting, others []*Take) Proof {
	first := refuting[0]
	var rivals []*bench.Result
	for _, other := range p.results {
		if p.named[other.Stem()] == nil && other.Status(first.take.part.id) == finding.Failed {
			rivals = append(rivals, other)
		}
	}
	isNamed := slices.ContainsFunc(refuting, func(t *Take) bool { return p.named[t.Run] != nil })
	if !isNamed && len(others) > 0 && len(refuting) <= len(rivals) {
		problem := first.Problems[0]
		problem.Cause = OtherResult
		problem.Text = fmt.Sprintf("in one take %s, and no run ID says whether that is the run of %s or of %s",
			problem.Text, result.File, rivals[0].File)
		return Proof{Status: Unproven, Take: &Take{Run: first.Run, Problems: []Problem{problem}, take: first.take}}
	}
	proof := Proof{Status: Contradicted, Take: first}
	// A category's run that no ID names is among the subject's, and is reported there.
	if result.Role == finding.Subject || isNamed || p.results[0].Role != finding.Subject {
		proof.Refutations = slices.CompactFunc(refuting, func(a, b *Take) bool { return a.Run == b.Run })
	}
	return proof
}

// choose returns the take that proves a pass or, failing that, the one that says best what is missing.
func (p *prover) choose(result *bench.Result, takes []*Take) Proof {
	// What may be a refutation is not outweighed by another take.
	i := slices.IndexFunc(takes, func(t *Take) bool { return t.has(PairingInDoubt) })
	if i >= 0 {
		return Proof{Status: Unproven, Take: takes[i]}
	}
	if !takes[0].take.part.isKnown {
		return Proof{Status: Changed, Take: takes[0]}
	}
	for _, t := range takes {
		other := p.spent[t.take]
		switch {
		case len(t.Problems) > 0:
		case result.Role != finding.Subject:
			return Proof{Status: Proven, Take: t}
		case other == nil:
			p.spent[t.take] = result
			return Proof{Status: Proven, Take: t}
		default:
			text := "its calls in the logs already stand for " + other.File
			t.Problems = []Problem{{Cause: OtherResult, Text: text, step: noStep}}
		}
	}
	nearest := slices.MinFunc(takes, func(a, b *Take) int { return len(a.Problems) - len(b.Problems) })
	return Proof{Status: Unproven, Take: nearest}
}
