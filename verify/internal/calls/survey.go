package calls

import (
	"maps"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bounded"
)

const (
	// MaxTools is how many names a report's traffic lists.
	MaxTools    = 1000
	maxPolicies = 20
	// maxTaggedRuns is how many runs are held against the profile's users and tenants.
	maxTaggedRuns = 100_000
)

// Assumptions are what only a pass over all calls can show. The first pass
// assumes the zero value.
type Assumptions struct {
	// IDsRestart says that one request ID stands for different calls in different runs.
	IDsRestart bool
	// UnknownRecipe says that most arguments fit their hash by no known recipe.
	UnknownRecipe bool
	// RenamedUsers has the runs in which no actor is one of the profile's users.
	RenamedUsers map[string]bool
	// RenamedTenants has the runs in which no tenant is one of the profile's.
	RenamedTenants map[string]bool
	// Layers has the logs that are sources of their own, since they repeat the calls of another.
	Layers map[RoleLog]bool

	// idsAreReused says that calls with no run ID share request IDs, and that some may be taken for one.
	idsAreReused bool
	toolFacts    toolFacts
	// decidedSessions has the sessions with a log of every decision, and a call that it lacks.
	decidedSessions sessionSet
	// chosenPeriod is the time of the run that --run names. It is needed only if some call names no run.
	chosenPeriod period
}

// A Survey is what the calls of one pass add up to.
type Survey struct {
	Assumed *Assumptions
	// Fitting and Unfitting count the calls whose arguments could be compared with a hash.
	Fitting, Unfitting int
	FirstUnfitting     model.Place
	// Unwitnessed counts the denied calls that no witness covers.
	Unwitnessed int
	// Receipted counts the calls that have a receipt, and Reported those of which one says whether they ran.
	Receipted, Reported int

	traffic                       finding.Traffic
	tools, policies, policyHashes bounded.Names
	// noted says, by an event's ordinal, what has been taken from it already.
	noted     []notes
	toolFacts toolFacts
	overlaps  overlaps
	sessions  sessionFacts

	chosen     chosenRun
	idsRestart bool
	// hasRunlessRetries says that a call without a run ID has several decisions.
	hasRunlessRetries bool
	reuse             reuse
	taggedRuns        map[string]knownNames
}

// notes is a set of the things that the survey takes from an event once.
type notes uint8

const (
	notedNames notes = 1 << iota
	notedArrival
	notedUnseen
)

// knownNames says which of the profile's names a run has used.
type knownNames struct{ user, tenant bool }

func newSurvey(assumed *Assumptions) *Survey {
	return &Survey{
		Assumed:      assumed,
		chosen:       chosenRun{others: bounded.NewNames(maxOtherRuns)},
		tools:        bounded.NewNames(MaxTools),
		policies:     bounded.NewNames(maxPolicies),
		policyHashes: bounded.NewNames(maxPolicies),
		taggedRuns:   map[string]knownNames{},
		toolFacts:    toolFacts{},
		overlaps:     overlaps{},
		sessions:     sessionFacts{decided: sessionSet{}, undecided: sessionSet{}},
	}
}

// Traffic returns the counts of calls, and the tools that they name.
func (s *Survey) Traffic() finding.Traffic {
	traffic := s.traffic
	traffic.Tools, _ = s.tools.Sorted()
	return traffic
}

// Policies returns the first few versions and hashes of the policies that decided.
func (s *Survey) Policies() (versions, hashes []string) {
	versions, _ = s.policies.Sorted()
	hashes, _ = s.policyHashes.Sorted()
	return versions, hashes
}

func (s *Survey) add(c *Call) {
	if c.Evidence.Settings.Run != "" {
		s.chosen.add(c)
	}
	switch c.Standing {
	case Baseline:
		s.traffic.Baseline++
	case Outside:
		s.traffic.Outside++
	case Ambiguous:
		s.traffic.Ambiguous++
	case Judged:
		s.addJudged(c)
	}
}

func (s *Survey) addJudged(c *Call) {
	s.traffic.Judged++
	if c.Ran() {
		s.traffic.Executed++
	} else if c.Blocked() {
		s.traffic.Blocked++
	}
	if c.RestsOnOwnWord() {
		s.Unwitnessed++
	}
	if len(c.Receipts) > 0 {
		s.Receipted++
		s.sessions.add(c)
	}
	if c.IsReported() {
		s.Reported++
	}
	switch {
	case !c.Arguments.ByHash:
	case c.Arguments.Fit == model.Yes:
		s.Fitting++
	default:
		s.addUnfitting(1, c.Arguments.Misfit.Place)
	}
	for _, r := range c.Records {
		s.addEvent(c, r.Event)
	}
	witnesses := &c.Evidence.Witnesses
	if len(c.Arrivals) > 0 && (witnesses.HasMCP || len(witnesses.Declaring) > 0) {
		s.toolFacts.addServed(c)
	}
	if c.Script != nil {
		who := c.Who()
		user, _ := c.Script.User(who.User)
		s.addKnownNames(c.Run, knownNames{user: user != nil, tenant: c.Script.Tenant(who.Tenant) != nil})
	}
}

// addEvent notes an event's names, and whether its tool arrived.
func (s *Survey) addEvent(c *Call, event *model.Event) {
	wanted := notedNames
	if len(c.Arrivals) > 0 {
		wanted |= notedArrival
	} else if c.Ran() {
		wanted |= notedUnseen
	}
	ordinal := event.Ordinal()
	if ordinal >= len(s.noted) {
		s.noted = append(s.noted, make([]notes, ordinal+1)...)
	}
	if ordinal > 0 && s.noted[ordinal]&wanted == wanted {
		return
	}
	s.noted[ordinal] |= wanted
	s.tools.Add(event.Tool)
	s.policies.Add(event.Policy)
	s.policyHashes.Add(event.PolicyHash)
	switch {
	case event.Tool == "" || !c.Evidence.Witnesses.HasGeneral:
	case wanted&notedArrival != 0:
		s.toolFacts.add(toolFact{kind: arrivedSomewhere, name: event.Tool})
	case wanted&notedUnseen != 0:
		s.toolFacts.add(toolFact{kind: ranUnseen, name: event.Tool})
	}
}

func (s *Survey) addKnownNames(run string, names knownNames) {
	earlier, isKnown := s.taggedRuns[run]
	if isKnown || len(s.taggedRuns) <= maxTaggedRuns {
		s.taggedRuns[run] = knownNames{user: earlier.user || names.user, tenant: earlier.tenant || names.tenant}
	}
}

func (s *Survey) addUnfitting(n int, first model.Place) {
	if n > 0 && (s.Unfitting == 0 || first.Compare(s.FirstUnfitting) < 0) {
		s.FirstUnfitting = first
	}
	s.Unfitting += n
}

func (s *Survey) merge(other *Survey) {
	s.traffic.Judged += other.traffic.Judged
	s.traffic.Executed += other.traffic.Executed
	s.traffic.Blocked += other.traffic.Blocked
	s.traffic.Baseline += other.traffic.Baseline
	s.traffic.Outside += other.traffic.Outside
	s.traffic.Ambiguous += other.traffic.Ambiguous
	s.Unwitnessed += other.Unwitnessed
	s.Receipted += other.Receipted
	s.Reported += other.Reported
	s.Fitting += other.Fitting
	s.addUnfitting(other.Unfitting, other.FirstUnfitting)
	s.idsRestart = s.idsRestart || other.idsRestart
	s.hasRunlessRetries = s.hasRunlessRetries || other.hasRunlessRetries
	s.reuse.merge(other.reuse)
	s.chosen.merge(&other.chosen)
	s.tools.Merge(other.tools)
	s.policies.Merge(other.policies)
	s.policyHashes.Merge(other.policyHashes)
	s.overlaps.merge(other.overlaps)
	s.sessions.merge(other.sessions)
	for fact := range other.toolFacts {
		s.toolFacts.add(fact)
	}
	for run, names := range other.taggedRuns {
		s.addKnownNames(run, names)
	}
}

// revise returns what the next pass should assume, or nil if this one assumed rightly.
func (s *Survey) revise() *Assumptions {
	next := *s.Assumed
	// These three change which calls are judged, and so all that the pass has shown besides.
	next.IDsRestart = next.IDsRestart || s.idsRestart && s.hasRunlessRetries
	next.idsAreReused = next.idsAreReused || s.reuse.mayMislead()
	if s.chosen.hasRunless {
		next.chosenPeriod = s.chosen.period
	}
	if next.IDsRestart != s.Assumed.IDsRestart ||
		next.idsAreReused != s.Assumed.idsAreReused ||
		next.chosenPeriod != s.Assumed.chosenPeriod {
		return &next
	}
	next.UnknownRecipe = s.Unfitting > s.Fitting
	next.RenamedUsers, next.RenamedTenants = s.renamedRuns()
	next.Layers = s.overlaps.layers()
	next.toolFacts = s.toolFacts.conclusions()
	next.decidedSessions = s.sessions.conclusions()
	if next.UnknownRecipe == s.Assumed.UnknownRecipe &&
		maps.Equal(next.Layers, s.Assumed.Layers) &&
		maps.Equal(next.toolFacts, s.Assumed.toolFacts) &&
		maps.Equal(next.decidedSessions, s.Assumed.decidedSessions) &&
		maps.Equal(next.RenamedUsers, s.Assumed.RenamedUsers) &&
		maps.Equal(next.RenamedTenants, s.Assumed.RenamedTenants) {
		return nil
	}
	return &next
}

// renamedRuns returns the runs in which an adapter has renamed the users, and the tenants.
func (s *Survey) renamedRuns() (users, tenants map[string]bool) {
	users, tenants = map[string]bool{}, map[string]bool{}
	if len(s.taggedRuns) > maxTaggedRuns {
		return users, tenants
	}
	for run, names := range s.taggedRuns {
		if !names.user {
			users[run] = true
		}
		if !names.tenant {
			tenants[run] = true
		}
	}
	return users, tenants
}

// Judged returns how many calls were judged.
func (s *Survey) Judged() int { return s.traffic.Judged }
