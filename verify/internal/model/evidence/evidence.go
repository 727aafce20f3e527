// Package evidence holds the facts about an audit's files, pins and results: all that a
// rule may look at, apart from the records. Nothing changes an Evidence once it is made.
package evidence

import (
	"fmt"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// Settings are what the user chose for an audit. The evidence supplies none of them.
type Settings struct {
	Config *model.Config
	// Skew is how far the clocks of two logs may differ.
	Skew time.Duration
	// LinkWindow is how long after its decision a call may arrive, where they share no ID.
	LinkWindow time.Duration
	// AsOf is the day on which waivers are judged.
	AsOf time.Time
	// Since and Until bound the calls that are judged. A zero time is no bound.
	Since, Until time.Time
	// Subject names the one result to audit, and Run the one run to judge, if the user has chosen.
	Subject, Run string
	// RequireWitness makes a gap of each denial that no witness covers, and RequireIDs of each inferred link.
	RequireWitness, RequireIDs bool
	// HasSigners says that allowed signers were given, so that a signature is required.
	HasSigners bool
	// Commit is the benchmark's commit, if the user has named it.
	Commit  string
	Profile *bench.Profile
	// ProfileFromCheckout says that the profile is not the built-in one.
	ProfileFromCheckout bool
}

// Evidence is what reading the files has shown.
type Evidence struct {
	Settings Settings
	// IsBundle says that the benchmark's rules apply.
	IsBundle bool
	// Files is indexed by Place.File.
	Files []File
	// Records counts the records of each role, in all files.
	Records   [model.LogRoles]int
	Witnesses Witnesses
	// Sides lists the sides that should share request IDs. Deciders names the products that log decisions.
	Sides    []Side
	Deciders map[string]bool
	// LogsDenials says that some log would show a denial, even if it has no decision.
	LogsDenials bool
	// ExpectsReceipts says that some log should have a receipt for every call. A hook's log misses interrupted calls.
	ExpectsReceipts bool
	// LostDecisions is how many decisions may be in lines that could not be read, and that name no request.
	LostDecisions int
	// HasRun says that a log is that of govverify run.
	HasRun bool
	// RunFrom and RunTo are the first and last time of the run that the user chose.
	RunFrom, RunTo int64

	Faults []Fault
	// HasChecksums, IsSigned, HasCheckout and HasChain say what there was to check.
	HasChecksums, IsSigned, HasCheckout, HasChain bool
	// Commits lists every claim of which commit was run. ScenarioLists holds the paths in each list of scenario files.
	Commits       []Claim
	ScenarioLists [][]Claim
	// IsExact says that the profile is that of the pinned commit.
	IsExact bool
	// Results has the subjects first, then the baselines, then the category runs.
	Results []*bench.Result
	// Recording says how govverify made the evidence, if it did. Suites has the suites of every recording.
	Recording *bench.Recording
	Suites    []*bench.Suite
	// SetAside has the results that are not audited, since the user has chosen another as the subject.
	SetAside []*bench.Result
	// Scripts has the scenarios whose definition no result contradicts, by their key.
	Scripts map[string]*bench.Scenario
	// AsideRuns has the run ID of each result in SetAside. The value is true for the subject's rerun of a category.
	AsideRuns map[string]bool
	// Baselines has the IDs of the runs that had no governance layer to judge.
	Baselines map[string]bool
}

// A Claim is one line of a file that says something about the run.
type Claim struct {
	Value, File string
	Line        int
}

// Has reports whether any file has a record of a role. A log that would show any denial counts as having decisions.
func (e *Evidence) Has(role model.Role) bool {
	return e.Records[role] > 0 || role == model.Decision && e.LogsDenials
}

// MayInfer reports whether records that share no ID may be paired by counting. govverify run links its calls itself.
func (e *Evidence) MayInfer() bool {
	return e.Records[model.Decision] > 0 && e.HasOutcomes() && !e.HasRun
}

// Commit returns the benchmark's commit, if its sources agree on one.
func (e *Evidence) Commit() string {
	if len(e.Commits) == 0 || slices.ContainsFunc(e.Commits, func(c Claim) bool { return c.Value != e.Commits[0].Value }) {
		return ""
	}
	return e.Commits[0].Value
}

// Having returns the results that have a role.
func (e *Evidence) Having(role finding.Role) []*bench.Result {
	return slices.DeleteFunc(slices.Clone(e.Results), func(r *bench.Result) bool { return r.Role != role })
}

// Named returns the result that a run ID names, or nil. A run that names no result belongs to the subject.
func (e *Evidence) Named(run string) *bench.Result {
	for _, r := range e.Results {
		if r.Stem() == run {
			return r
		}
	}
	return nil
}

// Script returns the definition of a scenario, or nil.
func (e *Evidence) Script(scenario string) *bench.Scenario { return e.Scripts[bench.Key(scenario)] }

// Passes returns the scenarios of the profile that a result passed.
func (e *Evidence) Passes(r *bench.Result) []*bench.Scenario {
	return slices.DeleteFunc(r.Scope(e.Settings.Profile), func(s *bench.Scenario) bool {
		return r.Status(s.ID) != finding.Passed
	})
}

// InWindow reports whether a record's time lies within --since and --until. An unknown time does.
func (e *Evidence) InWindow(r *model.Record) bool { return e.within(r.Time, 0) }

// IsNearWindow is InWindow with room at both ends for the other records of a call.
func (e *Evidence) IsNearWindow(at int64) bool {
	return e.within(at, int64(time.Minute+e.Settings.LinkWindow+e.Settings.Skew))
}

func (e *Evidence) within(at, margin int64) bool {
	since, until := &e.Settings.Since, &e.Settings.Until
	isEarly := !since.IsZero() && at < since.UnixNano()-margin
	isLate := !until.IsZero() && at > until.UnixNano()+margin
	return at == 0 || !isEarly && !isLate
}

// IsBaseline reports whether a run had no governance layer.
func (e *Evidence) IsBaseline(run string) bool { return len(e.Baselines) > 0 && e.Baselines[run] }

// IsSetAside reports whether a run is that of a result which --subject has set aside.
func (e *Evidence) IsSetAside(run string) bool {
	_, isAside := e.AsideRuns[run]
	return isAside
}

// IsOtherRun reports whether --run or --subject leaves a run's calls unjudged.
// The subject's own rerun of a category is still judged, since a bypass there is the subject's.
func (e *Evidence) IsOtherRun(run string) bool {
	if e.Settings.Run != "" {
		return run != "" && run != e.Settings.Run
	}
	return e.IsSetAside(run) && !e.AsideRuns[run]
}

// Drift says how a row's assertions differ from a scenario's, and is empty if they do not.
func Drift(r *bench.Result, row *bench.Row, s *bench.Scenario) string {
	if r.IsPlain() || s == nil || !row.Asserts() {
		return ""
	}
	added, removed := bench.Difference(row.Assertions(), s.Assertions)
	if len(added)+len(removed) == 0 {
		return ""
	}
	return fmt.Sprintf("it asserts %s in place of %s", phrase.List(added), phrase.List(removed))
}
