package model

import (
	"strings"
)

// A Field is one native field.
type Field uint8

// The fields. A Party holds those from Tenant to Session, and an Event the rest.
const (
	RequestID Field = iota
	Timestamp
	ReceivedAt
	ArgumentsHash
	OtherHashes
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

// spellings lists each field's native name and then the others that are read,
// the more trusted first. Letter case and separators do not matter.
var spellings = [FieldCount]string{
	RequestID:     "request_id x_request_id req_id tool_call_id correlation_id",
	Timestamp:     "timestamp time ts event_time decided_at datetime created_at @timestamp",
	ReceivedAt:    "received_at arrived_at",
	ArgumentsHash: "arguments_hash args_hash arguments_sha256",
	OtherHashes:   "other_hashes",
	Arguments:     "arguments args",
	Tenant:        "tenant tenant_id",
	Actor:         "actor_uid actor_id actor user_id user subject principal",
	Display:       "actor_display actor_email user_email email",
	Session:       "session_id",
	Run:           "run_id",
	Scenario:      "scenario_id scenario",
	Agent:         "agent_name agent",
	Tier:          "agent_tier tier",
	Chain:         "delegation_chain chain",
	Delegation:    "delegation",
	Tool:          "tool tool_name",
	Verdict:       "decision",
	Allowed:       "allowed allow",
	Reason:        "reason_code reason",
	Scopes:        "effective_scopes",
	Policy:        "policy_version",
	PolicyHash:    "policy_hash policy_sha256",
	Invoked:       "invoked",
	Status:        "status outcome",
	SourceID:      "source_id",
	Server:        "mcp_server",
	Message:       "log_message",
}

func (f Field) String() string {
	name, _, _ := strings.Cut(spellings[f], " ")
	return name
}

// FieldNamed returns the field that a key spells.
func FieldNamed(key string) (Field, bool) {
	field, rank := Spelling(key)
	return field, rank > 0
}

// Spelling returns the field that a key spells, and how far the key is trusted: the rank is 1 for
// the native name, higher for a synonym, and 0 if the key is no field.
func Spelling(key string) (field Field, rank uint8) {
	s := byFoldedKey[Fold(key)]
	return s.field, s.rank
}

// A FieldSet is a set of fields.
type FieldSet uint32

// The fields by where they are kept.
const (
	AllFields   FieldSet = 1<<FieldCount - 1
	PartyFields FieldSet = 1<<Tenant | 1<<Actor | 1<<Display | 1<<Session
	EventFields FieldSet = 1<<FieldCount - 1<<Run

	// doubted, among a draft's keys, marks a record that contradicts itself.
	doubted FieldSet = 1 << FieldCount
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

// A spelling is what a key means. Its rank is 1 for the native name, and higher for less trusted ones.
type spelling struct {
	field Field
	rank  uint8
}

var byFoldedKey = func() map[string]spelling {
	all := map[string]spelling{}
	for f, names := range spellings {
		for i, name := range strings.Fields(names) {
			all[Fold(name)] = spelling{Field(f), uint8(i + 1)}
		}
	}
	return all
}()

// Fold removes the letter case and the separators from a key.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}
