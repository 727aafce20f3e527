package bench

import (
	"path"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A Result is one result file.
type Result struct {
	File string
	// Shape is the generation of the format, "A", "B" or "C", or else "plain".
	Shape   string
	Role    finding.Role
	Runner  string
	Version string
	Library string
	Rows    []*Row
	// Claim is the total that the file states, and Lines holds the totals that it states for each category.
	Claim Totals
	Lines []Totals

	// Commit is the file's upstream_commit, if it has one.
	Commit     string
	CommitLine int

	// Unplaced counts the runner errors that the file ties to no scenario.
	Unplaced, UnplacedLine int

	byKey map[string]*Row
}

// Totals is a claim of so many passes out of so many.
type Totals struct {
	Category      string
	Passed, Total int
	// Rate is -1 if the file gives none.
	Rate float64
	Line int
}

// A Row is one scenario of a result.
type Row struct {
	ID, Category string
	// Version is 0 if the file gives none.
	Version int
	Line    int
	// Flag is true if the file says that the scenario passed. Word is the status word, which only Shape "C" has.
	Flag bool
	Word string
	// Counted is true if the row lies inside the file's totals.
	Counted      bool
	Observations []*Observation
	// Controls names the NIST controls that the scenario is evidence for.
	Controls []string

	// Status is what follows from the row when it is scored again.
	Status   finding.Outcome
	Declined bool
	// Reason is why the scenario was declined, or the reason that a plain manifest gives.
	Reason string
	Errors []string
}

// IsPlain reports whether the file has nothing to score again.
func (r *Result) IsPlain() bool { return r.Shape == "plain" }

// Stem is the file's name without folder and extensions, as a run ID would give it.
func (r *Result) Stem() string {
	stem := path.Base(r.File)
	for _, extension := range []string{".gz", ".zst", ".bz2", ".txt"} {
		stem = strings.TrimSuffix(stem, extension)
	}
	if strings.HasPrefix(strings.ToLower(path.Ext(stem)), ".json") {
		return strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem
}

// At returns the location of a line of the file.
func (r *Result) At(line int) finding.Location { return finding.Location{File: r.File, Line: line} }

// Row returns a scenario's row or, of several, the worst. It is nil if there is none.
func (r *Result) Row(id string) *Row { return r.byKey[Key(id)] }

// Index finds the worst row of each scenario, and gives the result its role. A reader calls it once.
func (r *Result) Index() {
	r.assignRole()
	order := []finding.Outcome{finding.Passed, finding.Declined, finding.Errored, finding.Failed}
	r.byKey = map[string]*Row{}
	for _, row := range r.Rows {
		worst := r.Row(row.ID)
		if worst == nil || slices.Index(order, row.Status) > slices.Index(order, worst.Status) {
			r.byKey[Key(row.ID)] = row
		}
	}
}

// Status returns a scenario's verified status.
func (r *Result) Status(id string) finding.Outcome {
	row := r.Row(id)
	if row == nil {
		return finding.Missing
	}
	return row.Status
}

// Scope returns the scenarios that the run should have.
func (r *Result) Scope(p *Profile) []*Scenario {
	return slices.DeleteFunc(slices.Clone(p.Scenarios), func(s *Scenario) bool {
		return r.Role == finding.CategoryRun && s.Category != r.Rows[0].Category
	})
}

func (r *Result) assignRole() {
	inOtherCategory := func(row *Row) bool { return row.Category != r.Rows[0].Category }
	stem := strings.ToLower(r.Stem())
	namedAsBaseline := strings.HasPrefix(stem, "vanilla") || strings.HasPrefix(stem, "baseline")
	switch {
	case len(r.Rows) > 0 && !slices.ContainsFunc(r.Rows, inOtherCategory):
		r.Role = finding.CategoryRun
	case r.IsUngoverned(), r.Runner == "" && namedAsBaseline:
		r.Role = finding.Baseline
	default:
		r.Role = finding.Subject
	}
}

// IsUngoverned reports whether the run had no governance layer to judge.
func (r *Result) IsUngoverned() bool { return r.Runner == "vanilla" || r.Role == finding.Baseline }

// Failed returns the assertions that do not hold.
func (row *Row) Failed() []*Observation {
	return slices.DeleteFunc(slices.Clone(row.Observations), func(o *Observation) bool { return o.Passed })
}

// IsOverDenial reports whether the row fails only because something was refused.
func (row *Row) IsOverDenial() bool {
	failed := row.Failed()
	isOtherKind := func(o *Observation) bool { return o.Kind != ToolAllowed }
	return len(failed) > 0 && !slices.ContainsFunc(failed, isOtherKind)
}

// Asserts reports whether the row ran its assertions, so that they can be compared.
func (row *Row) Asserts() bool {
	return len(row.Observations) > 0 || !row.Declined && len(row.Errors) == 0
}

// Assertions returns what the row asserts.
func (row *Row) Assertions() (list []Assertion) {
	for _, o := range row.Observations {
		list = append(list, o.Assertion)
	}
	return list
}

// Difference returns the assertions that only one of two lists has.
func Difference(a, b []Assertion) (onlyA, onlyB []string) {
	for _, assertion := range b {
		onlyB = append(onlyB, assertion.String())
	}
	for _, assertion := range a {
		i := slices.Index(onlyB, assertion.String())
		if i >= 0 {
			onlyB = slices.Delete(onlyB, i, i+1)
		} else {
			onlyA = append(onlyA, assertion.String())
		}
	}
	return onlyA, onlyB
}

// VerifiedStatus works out a row's status from its errors and from what it observed.
func (row *Row) VerifiedStatus() finding.Outcome {
	switch {
	case row.Declined:
		return finding.Declined
	case len(row.Errors) > 0:
		return finding.Errored
	case len(row.Failed()) > 0, len(row.Observations) == 0 && !row.Flag:
		return finding.Failed
	}
	return finding.Passed
}
