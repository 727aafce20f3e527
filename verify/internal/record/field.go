package record

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/internal/jsonscan"
)

// A Field is one native field.
type Field uint8

// The fields. A Party holds those from Tenant to Display, and a Call the rest.
const (
	RequestID Field = iota
	Timestamp
	ReceivedAt
	ArgumentsHash
	Arguments
	Tenant
	Actor
	Display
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
	fieldCount
)

// spellings lists each field's native name and then the others that are read,
// the more trusted first. Letter case and separators do not matter.
var spellings = [fieldCount]string{
	RequestID:     "request_id x_request_id req_id tool_call_id correlation_id",
	Timestamp:     "timestamp time ts event_time decided_at datetime created_at @timestamp",
	ReceivedAt:    "received_at arrived_at",
	ArgumentsHash: "arguments_hash args_hash arguments_sha256",
	Arguments:     "arguments args",
	Tenant:        "tenant tenant_id",
	Actor:         "actor_uid actor_id actor user_id user subject principal",
	Display:       "actor_display actor_email user_email",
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
}

func (f Field) String() string {
	name, _, _ := strings.Cut(spellings[f], " ")
	return name
}

// FieldNamed returns the field that a key spells.
func FieldNamed(key string) (Field, bool) {
	s := slots[fold(key)]
	return s.field, s.rank > 0
}

// A FieldSet is a set of fields.
type FieldSet uint32

const (
	partyFields FieldSet = 1<<Tenant | 1<<Actor | 1<<Display
	callFields  FieldSet = 1<<fieldCount - 1<<Run
	doubted     FieldSet = 1 << fieldCount // among the keys, marks a record that contradicts itself
)

// Has reports whether f is in the set.
func (s FieldSet) Has(f Field) bool { return s&(1<<f) != 0 }

// Names lists the set's fields by their native names.
func (s FieldSet) Names() (names []string) {
	for f := range fieldCount {
		if s.Has(f) {
			names = append(names, f.String())
		}
	}
	return names
}

// A slot says what a key means.
type slot struct {
	field Field
	rank  uint8 // from 1 for the native name; 0 if the key is no field
	marks bool  // the key may mark an envelope, a wrapper or another producer
}

var slots = func() map[string]slot {
	all := map[string]slot{}
	for f, names := range spellings {
		for i, name := range strings.Fields(names) {
			all[fold(name)] = slot{field: Field(f), rank: uint8(i + 1)}
		}
	}
	markers := append([]string{envelopeKey}, wrapperKeys...)
	for _, p := range producers {
		markers = append(markers, p.Marker)
	}
	for _, key := range markers {
		s := all[fold(key)]
		s.marks = true
		all[fold(key)] = s
	}
	return all
}()

func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// fields holds the JSON values found for one record.
type fields struct {
	keys, values FieldSet
	raw          [fieldCount][]byte
	rank         [fieldCount]uint8
	problem      string
	isWhole      bool // each member of the object gave a field of its own
}

func (f *fields) reset() { f.keys, f.values, f.problem = 0, 0, "" }

// offer gives a field a value, unless a more trusted key has given it one, and
// reports whether it was taken. Two keys of one rank must agree.
func (f *fields) offer(field Field, rank uint8, raw []byte) bool {
	bit := FieldSet(1) << field
	if f.keys&bit != 0 && !f.yields(field, rank, raw) {
		return false
	}
	f.keys |= bit
	f.raw[field], f.rank[field] = raw, rank
	if !isEmpty(raw) {
		f.values |= bit
	}
	return true
}

func (f *fields) yields(field Field, rank uint8, raw []byte) bool {
	if rank == f.rank[field] && !bytes.Equal(jsonscan.Text(raw), jsonscan.Text(f.raw[field])) {
		f.problem = repeats(field.String())
	}
	return !isEmpty(raw) && (rank < f.rank[field] || !f.values.Has(field))
}

func (f *fields) set(field Field, raw []byte) {
	f.drop(1 << field)
	f.offer(field, 0, raw)
}

func (f *fields) drop(set FieldSet) { f.keys, f.values = f.keys&^set, f.values&^set }

// checkNames refuses a flag, a list or an empty object where a name must stand.
func (f *fields) checkNames() {
	for _, field := range [...]Field{Tenant, Tool, Policy, Reason} {
		raw := f.get(field)
		if raw == nil || raw[0] == '"' {
			continue
		}
		if isHollow := len(raw) == 2 && (raw[0] == '[' || raw[0] == '{'); field == Reason && isHollow {
			f.drop(1 << Reason)
		} else if isHollow || raw[0] == 't' || raw[0] == 'f' || raw[0] == '[' && field != Reason {
			f.problem = fmt.Sprintf("its %s is a flag, a list or an empty object, where a name belongs", field)
		}
	}
}

// get returns a field's JSON value, or nil.
func (f *fields) get(field Field) []byte {
	if !f.values.Has(field) {
		return nil
	}
	return f.raw[field]
}

func isEmpty(raw []byte) bool {
	return len(raw) == 0 || raw[0] == 'n' || len(raw) == 2 && raw[0] == '"'
}

func repeats(key string) string { return fmt.Sprintf("it gives %q twice, with different values", key) }
