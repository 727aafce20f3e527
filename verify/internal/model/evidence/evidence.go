// Package evidence holds the facts about an audit's files, pins and results:
// all that a rule may look at, apart from the records.
//
// Gather makes an Evidence once, and nothing changes it afterwards, so any
// number of goroutines may read it.
package evidence

import (
	"slices"
	"time"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/config"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
)

// DefaultSkew is how far clocks may differ, unless the user says otherwise.
const DefaultSkew = 2 * time.Second

// Settings are what the user chose for an audit. The evidence supplies none of them.
type Settings struct {
	Config *config.Config
	// Skew is how far the clocks of two logs may differ.
	Skew time.Duration
	// AsOf is the day on which waivers are judged.
	AsOf time.Time
	// Since and Until bound the calls that are judged. A zero time is no bound.
	Since, Until time.Time
	// Subject is the name of the one result to audit, and Run the ID of the one run to judge, if the user has chosen.
	Subject, Run string
	// RequireWitness makes it a gap if only the system says that a denied call never ran.
	RequireWitness bool
	// HasSigners says that allowed signers were given, so that a signature is required.
	HasSigners bool
	// Commit is the benchmark's commit, if the user has named it.
	Commit string
	// Checkout is the state of the benchmark's checkout, if that is a git repository.
	Checkout *bundle.Checkout
	Profile  *bench.Profile
	// ProfileFromCheckout says that the profile is not the built-in one.
	ProfileFromCheckout bool
}

// Evidence is what reading the files has shown.
type Evidence struct {
	Settings Settings
	// IsBundle says that the benchmark's rules apply.
	IsBundle bool

	// Files is in the order by which a record's place names its file.
	Files []File
	// Records counts the records of each role, in all files.
	Records   [model.LogRoles]int
	Witnesses Witnesses
	// LogsDenials says that some log would show a denial, even if it has no decision.
	LogsDenials bool
	// HasParallelLogs says that two logs have records of one role.
	HasParallelLogs bool
	// HasLostDecisions says that a decision log has an unreadable line.
	HasLostDecisions bool
	// HasRun says that a log is that of govverify run.
	HasRun    bool
	Integrity *bundle.Integrity
	// Notes says what was left aside when the files were listed.
	Notes []string

	// Commits has every source of the pin.
	Commits []bundle.Claim
	// IsExact says that the profile is that of the pinned commit.
	IsExact bool
	// Results has the subjects first, then the baselines, then the category runs.
	Results []*bench.Result
	// Recording says how govverify made the evidence, if it did. Suites has the suites of every recording.
	Recording *bench.Recording
	Suites    []*bench.Suite
	// SetAside has the results that are not audited, since the user has chosen another as the subject.
	SetAside []*bench.Result

	// scripts has the scenarios whose definition can be relied on, by their key.
	scripts map[string]*bench.Scenario
	// asideRuns has the run ID of each result that is set aside. It is true for the subject's rerun of a category.
	asideRuns map[string]bool
}

// A File is what reading one file gave.
type File struct {
	Name string
	// Item says what kind of file it is.
	Item  *read.Item
	Tally model.Tally
	// Suggestion says how its lines that gave no record might be read. It is nil unless they matter.
	Suggestion *suggest.Suggestion
	// Forced says that the user has called it a log.
	Forced bool
	// Log numbers the log that the file is a rotated part of, and Family that log with its replicas.
	Log, Family int
	// Covers is what the file declares, if it is a witness's.
	Covers []Coverage
	// ChainFaults is what is wrong with its chain.
	ChainFaults []hashchain.Fault
}

// IsLog reports whether a file's unreadable lines matter.
func (f *File) IsLog() bool { return f.Forced || f.Tally.Total() > 0 || len(f.Covers) > 0 }

// Has reports whether any file has a record of a role. A log that had no denial to record has its decisions.
func (e *Evidence) Has(role model.Role) bool {
	return e.Records[role] > 0 || role == model.Decision && e.LogsDenials
}

// FileOf returns the file in which a record stands.
func (e *Evidence) FileOf(r *model.Record) *File { return &e.Files[r.Place.File] }

// Locate turns a record's place into one that a report can cite.
func (e *Evidence) Locate(place model.Place) finding.Location {
	return finding.Location{File: e.Files[place.File].Name, Line: place.Line}
}

// Commit returns the benchmark's commit, if its sources agree on one.
func (e *Evidence) Commit() string {
	if len(e.Commits) == 0 {
		return ""
	}
	first := e.Commits[0].Value
	if slices.ContainsFunc(e.Commits, func(c bundle.Claim) bool { return c.Value != first }) {
		return ""
	}
	return first
}

// Having returns the results that have a role.
func (e *Evidence) Having(role finding.Role) []*bench.Result {
	return slices.DeleteFunc(slices.Clone(e.Results), func(r *bench.Result) bool { return r.Role != role })
}

// Named returns the result that a run ID names, or nil. Any other run is the subject's.
func (e *Evidence) Named(run string) *bench.Result {
	for _, r := range e.Results {
		if r.Stem() == run {
			return r
		}
	}
	return nil
}

// Script returns the definition of a scenario. It is nil if the profile lacks
// the scenario, or if a result shows that it has changed since.
func (e *Evidence) Script(scenario string) *bench.Scenario { return e.scripts[bench.Key(scenario)] }

// Passes returns the scenarios of the profile that a result passed.
func (e *Evidence) Passes(r *bench.Result) []*bench.Scenario {
	return slices.DeleteFunc(r.Scope(e.Settings.Profile), func(s *bench.Scenario) bool {
		return r.Status(s.ID) != finding.Passed
	})
}

// InWindow reports whether a record's time lies within --since and --until. An unknown time does.
func (e *Evidence) InWindow(r *model.Record) bool {
	since, until := &e.Settings.Since, &e.Settings.Until
	tooEarly := !since.IsZero() && r.Time < since.UnixNano()
	tooLate := !until.IsZero() && r.Time > until.UnixNano()
	return r.Time == 0 || !tooEarly && !tooLate
}
