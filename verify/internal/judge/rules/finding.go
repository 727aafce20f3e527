package rules

import (
	"fmt"
	"path"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A call's check may return one of these in place of a finding. Held says that the rule applied, and held. Unknown says
// that it applied, and that the records say too little. They are compared by address, and nothing writes to them.
var Held, Unknown = new(Finding), new(Finding)

// A Finding is what a check found.
type Finding struct {
	// Severity is the rule's, unless the check sets it.
	Severity finding.Severity
	// These fields make the fingerprint. Subject is a file, and Detail separates findings that agree in the rest.
	Run, Request, Scenario, Subject, Detail string

	// The remaining fields only tell a report what to say. Case selects the words in the manual, and Values fills them in.
	Case   string
	Values []string
	// Cited has the records that show the finding. They are valid only during the visit.
	Cited    []*model.Record
	Evidence []finding.Location
	Fault    *evidence.Fault
	Waiver   *model.Waiver
	Result   *bench.Result
	Row      *bench.Row
	Suite    *check.SuiteProof
	Attempt  *check.Attempt
	Problem  *check.Problem
	Call     *check.Call
	Stray    *check.Stray
}

// AboutCall returns a finding on a call, which cites some of its records.
func AboutCall(c *calls.Call, name string, cited ...*model.Record) *Finding {
	f := &Finding{Run: c.Run, Request: string(c.ID), Scenario: c.Scenario, Case: name, Cited: cited}
	if len(c.ID) == 0 {
		f.Detail = fmt.Sprintf("%016x", c.Records[0].Key)
	}
	return f
}

func aboutRecord(e *evidence.Evidence, r *model.Record, name string) *Finding {
	f := &Finding{Run: r.Event.Run, Request: string(r.ID), Scenario: r.Event.Scenario, Case: name, Cited: []*model.Record{r}}
	f.Subject, f.Detail = e.FileOf(r).Name, path.Base(e.FileOf(r).Name)
	if len(r.ID) == 0 {
		f.Detail = fmt.Sprintf("%016x", r.Key)
	}
	return f.citing(e.Locate(r.Place))
}

func aboutFile(at finding.Location, name, detail string) *Finding {
	return &Finding{Subject: at.File, Case: name, Detail: detail, Evidence: []finding.Location{at}}
}

func aboutRow(r *bench.Result, row *bench.Row, name, detail string) *Finding {
	f := aboutFile(r.At(row.Line), name, detail)
	f.Scenario, f.Result, f.Row = row.ID, r, row
	return f
}

func (f *Finding) with(values ...string) *Finding {
	f.Values = values
	return f
}

func (f *Finding) citing(at finding.Location) *Finding {
	f.Evidence = append(f.Evidence, at)
	return f
}

func (f *Finding) rated(severity finding.Severity) *Finding {
	f.Severity = severity
	return f
}

func (f *Finding) warningIf(isMild bool) *Finding {
	if isMild {
		f.Severity = finding.Warning
	}
	return f
}

func heldIf(applies bool) *Finding {
	if applies {
		return Held
	}
	return nil
}
