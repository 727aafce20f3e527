package gather

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// chooseSubject keeps the result that the user has named and the baselines, and sets the others aside.
func (e *Inventory) chooseSubject() {
	subject := e.chosen()
	if subject == nil {
		return
	}
	all := e.Results
	e.Results = nil
	for _, r := range all {
		if r == subject || r.IsUngoverned() {
			e.Results = append(e.Results, r)
		} else {
			e.SetAside = append(e.SetAside, r)
		}
	}
	e.AsideRuns = map[string]bool{}
	for _, r := range e.SetAside {
		if e.Named(r.Stem()) == nil {
			isRerun := r.Role == finding.CategoryRun && r.Runner == subject.Runner && r.Version == subject.Version
			e.AsideRuns[r.Stem()] = e.AsideRuns[r.Stem()] || isRerun
		}
	}
}

// chosen returns the result that the user has named, or nil.
func (e *Inventory) chosen() *bench.Result {
	i := slices.IndexFunc(e.Results, func(r *bench.Result) bool { return r.File == e.Settings.Subject })
	if i < 0 {
		return nil
	}
	return e.Results[i]
}

// CheckSubject fails if the user has named a subject that cannot be one.
func (e *Inventory) CheckSubject() error {
	name, subject := e.Settings.Subject, e.chosen()
	switch {
	case name == "":
	case subject == nil:
		return fmt.Errorf("--subject: %s is no result that can be read; govverify inspect says what it is", name)
	case subject.IsUngoverned():
		return fmt.Errorf("--subject: %s is a baseline; name the result of the system under test", name)
	}
	return nil
}
