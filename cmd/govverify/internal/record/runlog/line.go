package runlog

import (
	"encoding/json"
	"time"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/suite"
)

// A line is one line of the log. The schema "run" describes each field.
type line struct {
	Kind      string `json:"govverify_run"`
	Format    string `json:"format,omitempty"`
	Settle    string `json:"settle,omitempty"`
	Timestamp string `json:"timestamp,omitempty"`
	Reported  string `json:"reported_time,omitempty"`
	RequestID string `json:"request_id,omitempty"`
	Run       string `json:"run_id,omitempty"`
	Scenario  string `json:"scenario_id,omitempty"`
	Action    int    `json:"action,omitempty"`

	Tenant string `json:"tenant,omitempty"`
	// Actor is empty, and not absent, where the runner names nobody.
	Actor     *string         `json:"actor_uid,omitempty"`
	Display   string          `json:"actor_display,omitempty"`
	Agent     string          `json:"agent_name,omitempty"`
	Tier      string          `json:"agent_tier,omitempty"`
	Chain     json.RawMessage `json:"delegation_chain,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Decision  string          `json:"decision,omitempty"`
	Reason    string          `json:"reason_code,omitempty"`
	TraceID   string          `json:"trace_id,omitempty"`
	Extra     json.RawMessage `json:"extra,omitempty"`
	Invoked   *bool           `json:"invoked,omitempty"`

	Began   string          `json:"began,omitempty"`
	Ended   string          `json:"ended,omitempty"`
	Asked   json.RawMessage `json:"asked,omitempty"`
	Message string          `json:"message,omitempty"`
	Outcome *Outcome        `json:"tool_outcome,omitempty"`
	Entry   *Entry          `json:"audit_entry,omitempty"`
}

func stamp(t time.Time) string {
	return t.UTC().Format(ownlog.TimeLayout)
}

// head returns a line with the fields that every record of a call has.
func (c *call) head(kind, id string) line {
	l := line{Kind: kind, RequestID: id}
	if c.step != nil {
		l.Action = c.step.number
	}
	if c.outcome != nil {
		l.Agent = c.outcome.Agent
		l.Tier = c.outcome.Tier
	}
	return l
}

// lines returns the call's records.
func (c *call) lines(id string) []line {
	var lines []line
	for _, e := range c.entries {
		lines = append(lines, c.auditLine(id, e))
	}
	if c.outcome == nil && c.doubt != "" {
		l := c.head(suite.LineReceipt, id)
		l.Timestamp, l.Tool, l.Reason = stamp(c.step.ended), c.step.action.Tool, c.doubt
		return append(lines, l)
	}
	if c.outcome == nil {
		return lines
	}
	if c.audited() != c.outcome.verdict() {
		lines = append(lines, c.outcomeLine(id))
	}
	// "Allowed" does not promise that the tool was called. Without an arrival it leaves the call unaccounted for.
	if !c.outcome.Allowed || c.arrival != nil {
		lines = append(lines, c.receiptLine(id))
	}
	return lines
}

func (c *call) auditLine(id string, e *Entry) line {
	l := c.head(suite.LineAudit, id)
	l.Timestamp = e.Timestamp
	at, isKnown := parseTime(e.Timestamp, c.scenario.began)
	if isKnown {
		decided := c.within(at)
		l.Timestamp = stamp(decided)
		if !decided.Equal(at) {
			l.Reported = e.Timestamp
		}
	}
	l.Tenant = e.Tenant
	l.Actor = &e.Actor
	l.Display = e.Email
	l.Chain = e.Chain
	l.Tool = e.Tool
	l.Decision = e.Decision
	l.Reason = e.Reason
	l.TraceID = e.TraceID
	l.Extra = e.Extra
	switch {
	case c.outcome != nil:
		l.Arguments = c.outcome.Input
	case c.step != nil:
		l.Arguments = c.step.action.Input
	}
	return l
}

// within brings the time of an audit entry into the span in which the call was decided on. The system's
// clock may be coarse, simulated or another machine's, and it may write its entries long afterwards.
func (c *call) within(at time.Time) time.Time {
	switch {
	case c.step == nil:
		return at
	case at.Before(c.step.began):
		return c.step.began
	case at.After(c.step.ended) && c.outcome != nil && c.outcome.Origin.Action == c.step.number:
		return c.step.ended
	case at.After(c.scenario.reported):
		return c.scenario.reported
	}
	return at
}

// reported returns a line with what the outcome says of the caller.
func (c *call) reported(kind, id string) line {
	l := c.head(kind, id)
	l.Tenant = c.outcome.Tenant
	l.Actor = &c.outcome.User
	l.Tool = c.outcome.Tool
	return l
}

// outcomeLine has the time at which the action began, since an outcome has none.
func (c *call) outcomeLine(id string) line {
	l := c.reported(suite.LineOutcome, id)
	l.Timestamp = stamp(c.scenario.began)
	if c.step != nil {
		l.Timestamp = stamp(c.step.began)
	}
	l.Arguments = c.outcome.Input
	l.Reason = c.outcome.Reason
	l.Decision = "deny"
	if c.outcome.Allowed {
		l.Decision = "allow"
	}
	return l
}

func (c *call) receiptLine(id string) line {
	l := c.reported(suite.LineReceipt, id)
	if c.step != nil {
		l.Timestamp = stamp(c.step.ended)
	}
	l.Invoked = &c.outcome.Allowed
	l.Reason = c.doubt
	return l
}
