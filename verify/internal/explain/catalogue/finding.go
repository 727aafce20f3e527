package catalogue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// MaxCited is how many lines a finding cites.
const MaxCited = 8

// A Finding is what a check found, in words. A field that is empty is taken from the rule.
type Finding struct {
	Severity                                finding.Severity
	Run, Request, Scenario, Subject, Detail string
	Tool, Agent                             string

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
	// Calls lists the calls behind a finding of a replay. They count among the calls that its defect affects.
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

// A teller puts one finding into words.
type teller struct {
	*Finding
	summary *rules.Summary
	found   *rules.Finding
	// call is nil unless the finding is about one.
	call *calls.Call
	// name selects the case, and values fills in its sentences.
	name   string
	values []string
}

// Tell puts one of the rule's findings into words. The call is nil unless the finding is about one. Until all calls are
// judged, the summary has only its evidence.
func (r *Rule) Tell(s *rules.Summary, found *rules.Finding, c *calls.Call) *Finding {
	f := &Finding{
		Severity: found.Severity, Run: found.Run, Request: found.Request, Scenario: found.Scenario, Subject: found.Subject,
		Detail: found.Detail, Cited: found.Cited, Evidence: found.Evidence,
	}
	switch fault := found.Fault; {
	case c != nil:
		who := c.Who()
		f.Tool, f.Agent = who.Tool, who.Agent
	case len(found.Cited) > 0:
		f.Tool = found.Cited[0].Event.Tool
	case found.Call != nil:
		f.Tool = found.Call.Who.Tool
	case fault != nil:
		f.Message, f.Observed, f.SideEffect = fault.Message, fault.Observed, fault.SideEffect
		f.Evidence, f.Cause.ID = fault.Evidence, CauseID(fault.Cause)
	}
	t := &teller{Finding: f, summary: s, found: found, call: c, name: found.Case, values: found.Values}
	if refine := refinements[r.ID]; refine != nil {
		refine(t)
	}
	if own, isWorded := r.Cases[t.name]; isWorded {
		t.word(r, own)
	}
	return f
}

func (t *teller) word(r *Rule, own Case) {
	fill := func(own, shared string) string { return phrase.Fill(cmp.Or(own, shared), t.values, t.variable) }
	t.Message, t.Expected = fill(own.Message, r.Words.Message), fill(own.Expected, r.Words.Expected)
	t.Observed, t.SideEffect = fill(own.Observed, r.Words.Observed), fill(own.SideEffect, r.Words.SideEffect)
	t.Lead = fill(own.Lead, r.Words.Lead)
	if _, isCause := r.Causes[CauseID(t.name)]; isCause {
		own.Cause = CauseID(t.name)
	}
	t.Cause.ID, t.Gate = cmp.Or(t.Cause.ID, own.Cause), cmp.Or(t.Gate, own.Gate)
	t.Doubt, t.Undermines = t.Doubt || own.Doubt, t.Undermines || own.Undermines
}

// variable returns the text of a variable in a manual's sentence. "first" and "second" are the cited records.
func (t *teller) variable(name string) string {
	if record, field, isOfRecord := strings.Cut(name, "."); isOfRecord {
		return t.field(t.Cited[slices.Index([]string{"first", "second"}, record)], field)
	}
	switch name {
	case "tool":
		return cmp.Or(t.Tool, "the call")
	case "actor":
		return ActorName(t.call)
	case "request":
		return t.Request
	case "scenario":
		return t.Scenario
	case "file":
		return t.Subject
	case "detail":
		return t.Detail
	case "often":
		return phrase.Times(len(t.call.Executions))
	case "lead":
		return phrase.Duration(max(t.Cited[0].Time-t.Cited[1].Time, t.Cited[1].Time-t.Cited[0].Time))
	case "skew":
		return t.summary.Evidence.Settings.Skew.String()
	}
	return "$" + name
}

func (t *teller) field(r *model.Record, name string) string {
	switch name {
	case "id":
		return string(r.ID)
	case "at":
		return t.summary.Evidence.Locate(r.Place).String()
	case "role":
		return r.Event.Role.String()
	case "noun":
		return Noun(r.Event.Role)
	case "says":
		return Says(r)
	case "tool":
		return ToolName(r)
	case "written":
		return r.Event.WrittenTool
	case "actor":
		return r.Party.Actor
	case "tenant":
		return r.Party.Tenant
	case "reason":
		return r.Event.Reason
	case "under":
		return phrase.Prefixed(" under ", r.Event.Reason)
	case "scopes":
		return phrase.List(r.Event.Scopes)
	case "chain":
		text := phrase.Chain(r.Event.Chain)
		for _, hop := range r.Event.Hops {
			text += "; " + hop.From + " delegated to " + hop.To
		}
		return text
	}
	return "$" + name
}
