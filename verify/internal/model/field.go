package model

// A Field is one native field.
type Field uint8

// The fields. Those before Tenant differ from line to line. A Party holds those from
// Tenant to Session, and an Event holds the rest.
const (
	RequestID Field = iota
	Timestamp
	ReceivedAt
	ArgumentsHash
	OtherHashes
	DecisionID
	TraceID
	Arguments
	Tenant
	Actor
	Display
	Session
	Run
	Scenario
	Agent
	Tier
	Chain
	Delegation
	Tool
	Verdict
	Allowed
	Denied
	Reason
	Scopes
	Policy
	PolicyHash
	Invoked
	Status
	SourceID
	Server
	Message
	FieldCount
)

var fieldNames = [FieldCount]string{
	"request_id", "timestamp", "received_at", "arguments_hash", "other_hashes", "decision_id", "trace_id", "arguments",
	"tenant", "actor_uid", "actor_display", "session_id",
	"run_id", "scenario_id", "agent_name", "agent_tier", "delegation_chain", "delegation", "tool",
	"decision", "allowed", "denied", "reason_code", "effective_scopes", "policy_version", "policy_hash",
	"invoked", "status", "source_id", "mcp_server", "log_message",
}

func (f Field) String() string { return fieldNames[f] }

// A FieldSet is a set of fields.
type FieldSet uint32

// These sets hold all fields, those of a Party, and those of an Event.
const (
	AllFields   FieldSet = 1<<FieldCount - 1
	PartyFields FieldSet = 1<<Tenant | 1<<Actor | 1<<Display | 1<<Session
	EventFields FieldSet = 1<<FieldCount - 1<<Run
)

// Has reports whether f is in the set.
func (s FieldSet) Has(f Field) bool { return s&(1<<f) != 0 }

// Names lists the set's fields by their native names.
func (s FieldSet) Names() (names []string) {
	for f := range FieldCount {
		if s.Has(f) {
			names = append(names, f.String())
		}
	}
	return names
}
