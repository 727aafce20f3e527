// Package row shows a call as named fields: those that a query prints and groups by, and
// that an expression reads.
//
// Where a call's records disagree, a field has the word of the decision that settled the
// call, then of any other decision, and then of the earliest record. Nothing here is
// masked, and nothing outlives the visit of the call.
package row

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// A Row is the fields of one call. It works out a field when it is asked for it. One
// goroutine loads it again for each call.
type Row struct {
	Call *calls.Call
	// Turn is the execution whose time and arguments are shown. A row begins at the first, which is 0.
	Turn int

	outcome  *model.Record
	findings []string
	defects  []string

	// These are scratch space, kept from one call to the next.
	believed []*model.Record
	lent     [][]byte
	json     jsonScratch
}

// Load makes r the row of a call, which breaks the rules with these IDs.
func (r *Row) Load(c *calls.Call, findings []string) {
	r.Call = c
	r.findings = findings
	r.defects = nil
	r.Turn = 0
	r.lent = r.lent[:0]
	r.outcome = c.Outcome()
	r.believed = r.believed[:0]
	if r.outcome != nil {
		r.believed = append(r.believed, r.outcome)
	}
	for _, d := range c.Decisions {
		if d != r.outcome {
			r.believed = append(r.believed, d)
		}
	}
	for _, other := range c.Records {
		if other.Event.Role != model.Decision {
			r.believed = append(r.believed, other)
		}
	}
}

// first returns the value of the most believed record that has one.
func (r *Row) first(value func(*model.Record) string) string {
	for _, rec := range r.believed {
		text := value(rec)
		if text != "" {
			return text
		}
	}
	return ""
}

// ID returns the request ID.
func (r *Row) ID() string { return string(r.Call.ID) }

// Run returns the ID of the run.
func (r *Row) Run() string { return r.Call.Run }

// Session returns the ID of the agent's session.
func (r *Row) Session() string {
	return r.first(func(rec *model.Record) string { return rec.Party.Session })
}

// Scenario returns the scenario that the records name.
func (r *Row) Scenario() string { return r.Call.Scenario }

// Place returns where the call's first record stands.
func (r *Row) Place() model.Place { return r.Call.Records[0].Place }

// Tenant returns the tenant.
func (r *Row) Tenant() string {
	return r.first(func(rec *model.Record) string { return rec.Party.Tenant })
}

// Actor returns the ID of the user on whose behalf the call was made.
func (r *Row) Actor() string {
	return r.first(func(rec *model.Record) string { return rec.Party.Actor })
}

// Display returns the name or the address by which the records show the actor.
func (r *Row) Display() string {
	return r.first(func(rec *model.Record) string { return rec.Party.Display })
}

// Agent returns the calling agent.
func (r *Row) Agent() string { return r.first(calls.AgentOf) }

// Tier returns the agent's tier.
func (r *Row) Tier() string {
	return r.first(func(rec *model.Record) string { return rec.Event.Tier })
}

// Chain returns the agents through which the call was delegated. It is nil if no record says.
func (r *Row) Chain() (chain []string) {
	for _, rec := range r.believed {
		if len(chain) == 0 && rec.Event.Chain != nil {
			chain = rec.Event.Chain
		}
	}
	return chain
}

// Tool returns the tool's bare name.
func (r *Row) Tool() string {
	return r.first(func(rec *model.Record) string { return rec.Event.Tool })
}

// WrittenTool returns the tool's name as it was logged.
func (r *Row) WrittenTool() string {
	return r.first(func(rec *model.Record) string { return rec.Event.WrittenTool })
}

// Server returns the tool's MCP server.
func (r *Row) Server() string {
	return r.first(func(rec *model.Record) string { return rec.Event.Server })
}

// The values of the field decision, apart from "" for a call that has none.
const (
	Allow = "allow"
	Deny  = "deny"
	Hold  = "hold"
)

// Decision returns the call's outcome. A hook that had no objection has allowed it.
func (r *Row) Decision() string {
	if r.outcome == nil {
		return ""
	}
	switch r.outcome.Event.Effect {
	case model.Yes, model.NoObjection:
		return Allow
	case model.No:
		return Deny
	case model.Hold:
		return Hold
	}
	return ""
}

// Reason returns the reason for the call's outcome.
func (r *Row) Reason() string {
	if r.outcome == nil {
		return ""
	}
	return r.outcome.Event.Reason
}

// Policy returns the version of the policy that decided.
func (r *Row) Policy() string {
	return r.first(func(rec *model.Record) string { return rec.Event.Policy })
}

// Scopes returns the scopes that were in effect for the call's outcome.
func (r *Row) Scopes() []string {
	if r.outcome == nil {
		return nil
	}
	return r.outcome.Event.Scopes
}

// Ran reports whether the call was executed.
func (r *Row) Ran() bool { return r.Call.Ran() }

// Status returns the last status that a receipt gives.
func (r *Row) Status() string {
	for _, receipt := range slices.Backward(r.Call.Receipts) {
		if receipt.Event.Status != "" {
			return receipt.Event.Status
		}
	}
	return ""
}

// Findings returns the IDs of the rules that the call breaks, waived or not.
func (r *Row) Findings() []string { return r.findings }

// SetDefects gives the row the IDs of the defects that its findings belong to.
func (r *Row) SetDefects(ids []string) { r.defects = ids }

// Defects returns those IDs.
func (r *Row) Defects() []string { return r.defects }

// Link returns the strength of the weakest link between the call's records.
func (r *Row) Link() string { return r.Call.Link.Strength() }

// File returns the name of the file in which the call's first record stands.
func (r *Row) File() string { return r.Call.Evidence.Files[r.Place().File].Name }
