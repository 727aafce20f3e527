// Package runlog makes the log of a benchmark run out of three accounts: the
// actions that the harness asked for, what the runner reported of them, and
// what arrived at the witness.
//
// Each call of an action gets at most one outcome and one arrival, and is
// written under its arrival's request ID. No arrival is left out: one that fits
// no call is a stray, which an audit finds to have no decision. A line holds
// only what the runner reported, and the times that the journal took.
//
// Calls with one tool and equal arguments are told apart by the ID that was
// sent, and then by the action that was under way. Within one action they can
// only be counted.
package runlog

import (
	"encoding/json"
	"strings"
)

// An Action is one step of a scenario, as the harness hands it to the runner.
type Action struct {
	// Calls is how many times it calls Tool. It is 0 for a delegation, an outage or a change of policy.
	Calls int             `json:"calls"`
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
	User  string          `json:"as_user"`
	// Tenant is empty for the first tenant. Agent makes the calls, or receives a delegation.
	Tenant string `json:"as_tenant"`
	Agent  string `json:"agent"`
	// Whole has every field of the action.
	Whole json.RawMessage `json:"whole"`
}

// An Origin says when the runner first showed an outcome or an audit entry.
type Origin struct {
	// Action counts from 1 within the scenario. It is 0 if the runner kept it until the end.
	Action int `json:"action"`
	// IsStale says that it is left over from an earlier scenario.
	IsStale bool `json:"stale"`
}

// An Outcome is the benchmark's ToolOutcome.
type Outcome struct {
	Origin  Origin          `json:"origin"`
	Tool    string          `json:"tool"`
	Input   json.RawMessage `json:"input"`
	User    string          `json:"as_user"`
	Tenant  string          `json:"as_tenant"`
	Allowed bool            `json:"allowed"`
	Reason  string          `json:"reason"`
	Tier    string          `json:"agent_tier"`
	Agent   string          `json:"agent_name"`
}

// An Entry is the benchmark's AuditEntry.
type Entry struct {
	Origin    Origin          `json:"origin"`
	Timestamp string          `json:"timestamp"`
	Tenant    string          `json:"tenant"`
	Actor     string          `json:"actor_uid"`
	Email     string          `json:"actor_email"`
	Tool      string          `json:"tool"`
	Decision  string          `json:"decision"`
	Reason    string          `json:"reason"`
	TraceID   string          `json:"trace_id"`
	Chain     json.RawMessage `json:"delegation_chain"`
	Extra     json.RawMessage `json:"extra"`
}

// A verdict is what the runner says became of a call.
type verdict int

const (
	unknown verdict = iota
	allowed
	denied
)

func (o *Outcome) verdict() verdict {
	if o.Allowed {
		return allowed
	}
	return denied
}

// verdict knows only the benchmark's own words. An audit knows more, and gets the word as it was reported.
func (e *Entry) verdict() verdict {
	switch strings.ToLower(e.Decision) {
	case "allow", "flag", "redact":
		return allowed
	case "deny":
		return denied
	}
	return unknown
}
