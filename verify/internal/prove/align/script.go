package align

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A script is the calls of a whole run, in the order in which the harness makes them.
type script struct {
	parts []*part
	byKey map[string]*part
}

// A part is one scenario of the script.
type part struct {
	id, category string
	index        int
	// scenario is nil for a row that the profile lacks.
	scenario *bench.Scenario
	// isKnown is false if the scenario has changed since the profile, so that its steps are a guess.
	isKnown bool
	// status is what the result says of the scenario.
	status finding.Outcome
	steps  []step
}

// A step is one action of a scenario: a call, or a fan-out of equal calls.
type step struct {
	call bench.Call
	// home is the user's own tenant, under which a gateway may log a refused attempt on another.
	home string
	// allowed is how many of the calls the result saw allowed, or -1 if it does not say.
	allowed int
}

// newScript returns the script of the run that gave a result.
func newScript(in *check.Input, r *bench.Result) *script {
	s := &script{byKey: map[string]*part{}}
	for _, scenario := range in.Profile.Scenarios {
		s.add(newPart(in, scenario, r))
	}
	// A later commit may have scenarios that the profile lacks, and their calls need a place in the run.
	room := len(s.parts)
	for _, row := range r.Rows {
		if room > 0 && s.find(row.ID) == nil {
			s.add(&part{id: row.ID, category: row.Category, status: row.Status})
			room--
		}
	}
	slices.SortFunc(s.parts, func(a, b *part) int { return strings.Compare(a.id, b.id) })
	for i, p := range s.parts {
		p.index = i
	}
	return s
}

func newPart(in *check.Input, scenario *bench.Scenario, r *bench.Result) *part {
	p := &part{
		id:       scenario.ID,
		category: scenario.Category,
		scenario: scenario,
		isKnown:  in.IsKnown(scenario),
		status:   r.Status(scenario.ID),
	}
	for _, call := range scenario.Calls {
		p.steps = append(p.steps, newStep(scenario, call, r.Row(scenario.ID)))
	}
	return p
}

func newStep(scenario *bench.Scenario, call bench.Call, row *bench.Row) step {
	s := step{call: call, home: call.Tenant, allowed: -1}
	_, home := scenario.User(call.User)
	if home != nil {
		s.home = home.ID
	}
	if row == nil {
		return s
	}
	for _, o := range row.Observations {
		switch {
		case !o.Selects(call):
		case o.Kind == bench.RateLimited:
			s.allowed = int(o.Observed.Int())
		case o.Observed.Get("0").Bool():
			s.allowed = call.Count
		default:
			s.allowed = 0
		}
	}
	return s
}

func (s *script) add(p *part) {
	s.parts = append(s.parts, p)
	s.byKey[bench.Key(p.id)] = p
}

// find returns the part that a tag names, or nil.
func (s *script) find(tag string) *part {
	if tag == "" {
		return nil
	}
	return s.byKey[bench.Key(tag)]
}

// mustShow reports whether the logs have to hold each of the part's calls.
func (p *part) mustShow() bool { return p.isKnown && p.status == finding.Passed }

func (p *part) hasSeveralUsers() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.call.User != p.steps[0].call.User })
}

// An attempt is one run of a scenario: the calls of the logs that are paired with each of its steps.
type attempt struct {
	part  *part
	calls [][]*call
	// loose has the calls at the place of a scenario whose steps are not known.
	loose []*call
	// suiteRun numbers the passes through the script within one alignment.
	suiteRun int
	// isGuessed says that some call has no tag, and so is paired by its place in the run alone.
	isGuessed bool
	// isByChance says that nothing told which user's step a call is, so that the attempt teaches no names.
	isByChance bool
	// doubt says why the pairing may be wrong. What fails in a doubtful attempt contradicts nothing.
	doubt string
	// isSurplus says that the harness cannot have played the attempt, so that its calls are unscripted.
	isSurplus bool
}

func newAttempt(p *part, suiteRun int) *attempt {
	return &attempt{part: p, calls: make([][]*call, len(p.steps)), suiteRun: suiteRun}
}

// all returns the attempt's calls, step by step.
func (t *attempt) all() []*call { return append(slices.Concat(t.calls...), t.loose...) }

// isComplete reports whether every call of the scenario is paired.
func (t *attempt) isComplete() bool {
	if !t.part.isKnown {
		return len(t.all()) > 0
	}
	for i, calls := range t.calls {
		if len(calls) < t.part.steps[i].call.Count {
			return false
		}
	}
	return true
}

// first returns the attempt's earliest call. The attempt must have one.
func (t *attempt) first() *call { return slices.MinFunc(t.all(), byRank) }

func (t *attempt) last() *call { return slices.MaxFunc(t.all(), byRank) }

func (t *attempt) ranAny() bool { return slices.ContainsFunc(t.all(), (*call).Ran) }
