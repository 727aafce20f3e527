package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// MaxFacts is how many facts of one kind a survey holds.
const MaxFacts = 100_000

// A fact is something that a single call proves about the logs.
type fact struct {
	kind factKind
	// log identifies the log of a hash, or the file of a witness. upstream is the witness's Coverage.Upstream.
	log            int
	upstream, name string
}

type factKind uint8

// These are the kinds of fact. Once a kind has over MaxFacts facts, the survey gives a fixed answer about it: true for the
// first four kinds, and false for the rest.
const (
	arrived        factKind = iota // The tool arrived at some witness.
	scriptUser                     // A call of the run has one of its scenario's users.
	scriptTenant                   // A call of the run has one of its scenario's tenants.
	decidedSession                 // The session has a log of every decision.
	ranUnseen                      // The tool ran by its receipts, with no arrival.
	servesTool                     // The tool arrived at this witness.
	servesServer                   // A call to the server arrived at this witness. An empty name stands for any server.
	fitsInClear                    // A hash in this log fits arguments in clear.
	fitsHash                       // A hash in this log fits another hash.
	factKinds
)

// A Survey is what all the calls show together.
type Survey struct {
	facts [factKinds]map[uint64]struct{}
	// recent caches the latest keys, which saves a map write for the facts that nearly every call repeats.
	recent [factKinds][64]uint64
	// Undecided counts the calls that ran with no decision, and that no broken line names.
	Undecided int
	// IDsRestart says that one request ID stands for calls in different runs or scenarios.
	IDsRestart bool
	Totals
}

// key combines the fields by hand, which is cheaper than hashing the struct.
func (f fact) key() uint64 {
	return model.KeyOfName(f.name) + 3*model.KeyOfName(f.upstream) + uint64(f.log)
}

func (s *Survey) note(f fact) { s.noteKey(f.kind, f.key()) }

func (s *Survey) noteKey(kind factKind, key uint64) {
	recent := &s.recent[kind][key%uint64(len(s.recent[kind]))]
	if *recent == key && key != 0 {
		return
	}
	*recent = key
	if s.facts[kind] == nil {
		s.facts[kind] = map[uint64]struct{}{}
	}
	if len(s.facts[kind]) <= MaxFacts {
		s.facts[kind][key] = struct{}{}
	}
}

func (s *Survey) has(f fact) bool {
	if len(s.facts[f.kind]) > MaxFacts {
		return f.kind <= decidedSession
	}
	_, found := s.facts[f.kind][f.key()]
	return found
}

// IsFull reports whether the survey had too many facts of some kind.
func (s *Survey) IsFull() bool {
	return slices.ContainsFunc(s.facts[:], func(set map[uint64]struct{}) bool { return len(set) > MaxFacts })
}

// add notes what a call shows, and reports whether its judgement may depend on a call that is still to come.
func (s *Survey) add(c *Call) (mustWait bool) {
	if c.Status != Judged {
		return false
	}
	for i, hashed := range c.Arguments.fitted {
		if hashed != nil {
			s.note(fact{kind: fitsInClear + factKind(i), log: c.Evidence.FileOf(hashed).Log})
		}
	}
	if c.Script != nil {
		s.addNames(c)
	}
	for _, d := range c.Decisions {
		if IsYes(d) && d.IsTimed() && d.Party.Session != "" && c.logsEveryDecision(d) {
			s.note(fact{kind: decidedSession, name: d.Party.Session})
		}
	}
	isUndecided := c.Ran() && len(c.Decisions) == 0
	if isUndecided && !c.NeededNoApproval() && !c.HasBrokenDecision() {
		s.Undecided++
	}
	return s.addWitnessed(c) || isUndecided || c.MayBeRecipe() || c.Script != nil
}

func (s *Survey) addNames(c *Call) {
	who := c.Who()
	if user, _ := c.Script.User(who.User); user != nil {
		s.note(fact{kind: scriptUser, name: c.Run})
	}
	if c.Script.Tenant(who.Tenant) != nil {
		s.note(fact{kind: scriptTenant, name: c.Run})
	}
}

// HasScriptUsers reports whether the call's run knows its users by the scenarios' names.
func (c *Call) HasScriptUsers() bool { return c.Survey.has(fact{kind: scriptUser, name: c.Run}) }

// HasScriptTenants reports whether the call's run knows its tenants by the scenarios' names.
func (c *Call) HasScriptTenants() bool { return c.Survey.has(fact{kind: scriptTenant, name: c.Run}) }

func (s *Survey) merge(other *Survey) {
	for kind, set := range other.facts {
		for key := range set {
			s.noteKey(factKind(kind), key)
		}
	}
	s.Undecided += other.Undecided
	s.IDsRestart = s.IDsRestart || other.IDsRestart
}
