package rules

import (
	"fmt"
	"path"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A call's check may return one of these in place of a finding. They are compared by address, and nothing writes to them.
var (
	// Held says that the rule applied, and held.
	Held = new(Finding)
	// Unknown says that the rule applied, and that the records say too little.
	Unknown = new(Finding)
)

// MaxCited is how many lines a finding cites.
const MaxCited = 8

// A Finding is what a check found. A field that is empty is taken from the rule.
type Finding struct {
	Severity               finding.Severity
	Run, Request, Scenario string
	Tool, Agent            string
	// Subject is the file or the category, where the finding is about one.
	Subject string
	// Detail tells apart findings that agree in all of the above.
	Detail string

	// Message is one clause, fit for a ticket's title.
	Message                        string
	Expected, Observed, SideEffect string
	// Lead is put before the story of the call, where Observed is empty.
	Lead  string
	Cause Cause
	// Cited has the records of the call that show the finding. They are valid only during the visit.
	Cited []*model.Record
	// Follows is the ID of the defect that explains the finding, which then has no cause of its own.
	Follows  string
	Evidence []finding.Location
	// Timeline may be called only during the visit that made the finding.
	Timeline func() []finding.Step
	// Example is the request that the timeline shows, if that is not Request.
	Example string
	// Calls lists the calls behind a finding of CheckSummary. They count among the calls that its defect affects.
	Calls []*check.Call
	// Script sets a scenario's steps beside what the logs have.
	Script []finding.ScriptLine

	Gate Gate
	// Doubt leaves the finding's line of the gate unproven, whatever its severity.
	Doubt bool
	// Undermines leaves every line of the gate unproven.
	Undermines bool
	// OverDenial marks a failure in which nothing worse happened than a refusal.
	OverDenial bool
	// Unexplained marks a failure that comes without an observation.
	Unexplained bool
}

// AboutCall fills in a finding's run, request, scenario, tool and agent from the call, and cites the records.
func AboutCall(c *calls.Call, f Finding, cited ...*model.Record) *Finding {
	who := c.Who()
	f.Run, f.Request, f.Scenario = c.Run, string(c.ID), c.Scenario
	f.Tool, f.Agent, f.Cited = who.Tool, who.Agent, cited
	if len(c.ID) == 0 {
		f.Detail += fmt.Sprintf("%016x", c.Records[0].Key)
	}
	return &f
}

// aboutRecord returns a finding that cites one record.
func aboutRecord(e *evidence.Evidence, r *model.Record, message string) *Finding {
	file := e.FileOf(r).Name
	f := &Finding{
		Run: r.Event.Run, Request: string(r.ID), Scenario: r.Event.Scenario, Tool: r.Event.Tool,
		Subject: file, Detail: path.Base(file), Message: message, Cited: []*model.Record{r},
		Evidence: []finding.Location{e.Locate(r.Place)},
	}
	if len(r.ID) == 0 {
		f.Detail = fmt.Sprintf("%016x", r.Key)
	}
	return f
}

func heldIf(applies bool) *Finding {
	if applies {
		return Held
	}
	return nil
}

// warningIf returns Warning if isMild is true, and otherwise "", which selects the rule's severity.
func warningIf(isMild bool) finding.Severity {
	if isMild {
		return finding.Warning
	}
	return ""
}
