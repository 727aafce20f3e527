package rules

import (
	"cmp"
	"fmt"
	"path"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A call's check returns one of these in place of a finding. They are told by
// their address, and nothing writes to them.
var (
	// Held says that the rule applied, and held.
	Held = new(Finding)
	// Unknown says that the rule applied, and that the records say too little.
	Unknown = new(Finding)
)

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
	Cause                          Cause
	// Follows is the ID of the defect that explains the finding, which then has no cause of its own.
	Follows  string
	Evidence []finding.Location
	// Timeline may be called only during the visit that made the finding.
	Timeline func() []finding.Step
	// Example is the request that the timeline shows, if that is not Request.
	Example string
	// Calls has those that show a finding of the summary. They count toward its defect's reach.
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

// aboutCall completes a finding with what a call's records tell. It cites the
// given records before any other.
func aboutCall(c *calls.Call, f Finding, cited ...*model.Record) *Finding {
	who := c.Who()
	f.Run, f.Request, f.Scenario = c.Run, string(c.ID), c.Scenario
	f.Tool, f.Agent = who.Tool, who.Agent
	f.Observed = cmp.Or(f.Observed, c.Story())
	f.SideEffect = cmp.Or(f.SideEffect, c.SideEffect())
	f.Evidence = c.Cite(cited...)
	f.Timeline = func() []finding.Step { return c.Steps(cited...) }
	return &f
}

// aboutRecord returns a finding that cites one record.
func aboutRecord(e *evidence.Evidence, r *model.Record, message string) *Finding {
	file := e.FileOf(r).Name
	f := &Finding{
		Run: r.Event.Run, Request: string(r.ID), Scenario: r.Event.Scenario, Tool: r.Event.Tool,
		Subject: file, Detail: path.Base(file), Message: message, Evidence: []finding.Location{e.Locate(r.Place)},
	}
	if len(r.ID) == 0 {
		f.Detail = fmt.Sprintf("%016x", r.Digest)
	}
	return f
}

func heldIf(applies bool) *Finding {
	if applies {
		return Held
	}
	return nil
}

// warningIf lowers a finding's severity, or else leaves it the rule's.
func warningIf(isMild bool) finding.Severity {
	if isMild {
		return finding.Warning
	}
	return ""
}
