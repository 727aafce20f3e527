// Package model is the model of one entry of a log, with its interning and its packed form.
//
// A parser gathers an entry's JSON values in a Draft. The values that repeat from
// line to line become a Party and an Event, which Labels interns, so that a Record
// is small and packs into a few dozen bytes. Nothing here reads a file.
//
// What is wrong with an entry is a record too, a remark, so that it needs no
// memory of its own however often it occurs.
package model

import (
	"cmp"
	"fmt"
	"time"
)

// A Role says what a record is evidence of.
type Role uint8

// The roles of the three logs, the kinds of remark, and Context.
const (
	Decision Role = iota
	Receipt
	Arrival
	Unreadable
	Secret
	Mention // It names a request in a line that gave no record.
	Context // It is a line of another log, which is joined by its ID and never judged.
	Private // It says that a decision or a receipt holds private data.

	// LogRoles is the number of logs, whose roles come first.
	LogRoles = 3
)

func (r Role) String() string {
	return [...]string{"decision", "receipt", "fixture", "unreadable", "secret", "mention", "context", "private"}[r]
}

// IsLog reports whether the record is a decision, a receipt or an arrival.
func (r Role) IsLog() bool { return r < LogRoles }

// IsRemark reports whether the record is about an entry, and not about a call.
func (r Role) IsRemark() bool { return !r.IsLog() && r != Context }

// An Effect is a record's answer to its role's question: was the call allowed,
// was it invoked, did it arrive? For an unreadable entry the question is
// whether it looks like part of a log.
type Effect uint8

// The effects. Only a decision has the last two.
const (
	Unknown Effect = iota
	Yes
	No
	Hold        // The call must wait for an approval.
	NoObjection // A hook let the call pass, and said nothing.
)

// DecisionWord returns the native word for a decision's effect, and "" for Unknown.
func (e Effect) DecisionWord() string {
	return [...]string{"", "allow", "deny", "hold", "no_objection"}[e]
}

// MaxFields is the size up to which a record's Fields and its ClearArguments are each kept whole.
const MaxFields = 256 << 10

// A Record is one entry of a log. Its slices are valid only during the call
// that it is passed to.
type Record struct {
	ID    []byte // the request ID; empty if there is none
	Time  int64  // nanoseconds since 1970; 0 if unknown
	Place Place
	// Digest stands for what the entry says beyond the other fields, and is 0 where
	// copies count. In a record without an ID it is the same in every audit.
	Digest uint64
	// Arguments is what a Matcher needs of the arguments and their hash. It is empty if there is neither.
	Arguments []byte
	// Fields is a JSON object of the entry's keys that gave no native field, or is empty. Unless all
	// were asked for, it has only a few short scalars.
	Fields []byte
	// ClearArguments is the arguments as JSON, if they were asked for.
	ClearArguments []byte
	// Abridged says that all was asked for, and that something larger than MaxFields was left out.
	Abridged bool
	// ClaimedHash is the JSON of arguments_hash. It is not kept when packed.
	ClaimedHash []byte
	Party       *Party
	Event       *Event

	// partyOrdinal repeats the party's, so that packing need not fetch the party from memory.
	partyOrdinal int
}

// SetParty gives the record its party.
func (r *Record) SetParty(party Interned[*Party]) {
	r.Party, r.partyOrdinal = party.Label, party.Ordinal
}

// InternedParty is the reverse of SetParty.
func (r *Record) InternedParty() Interned[*Party] { return Interned[*Party]{r.Party, r.partyOrdinal} }

// A Place is where a record stands.
type Place struct {
	File int // an index into the audit's files
	Line int
	Nth  uint64 // orders the records of one line
}

// Compare orders places as they stand in the files.
func (p Place) Compare(q Place) int {
	return cmp.Or(p.File-q.File, p.Line-q.Line, cmp.Compare(p.Nth, q.Nth))
}

// A Party is on whose behalf a call was made. It is shared; do not change it.
type Party struct {
	// Written is the party as its log names it, if a run has put the benchmark's names in its place.
	Written *Party

	Tenant, Actor, Display string
	// Session is the agent's session, and never the transport's.
	Session   string
	IsService bool     // the actor is not a person
	Granted   []string // the user's own scopes, if the record gives them
	label     label
}

// An Event is the rest of what a record says. It is shared; do not change it.
type Event struct {
	Role     Role
	Producer *Producer
	Effect   Effect
	Keys     FieldSet // the fields that are there, even as null
	Values   FieldSet // those that have a value

	Run, Scenario string
	Agent, Tier   string
	// Tool is the bare name, and WrittenTool is as logged. Server is its MCP server, if that is known.
	Tool, WrittenTool, Server string
	// Source tells apart the sources of one producer, such as the two sides of a proxy.
	Source string
	// Message is what the line says in words. It is kept for a producer with OneArrival.
	Message            string
	Chain, Scopes      []string // nil if not given
	Hops               []Hop
	Reason             string // of a remark: the cause, or the kind of secret
	Policy, PolicyHash string
	Status             string

	Started  bool // the status says only that the attempt began
	Outage   bool // the reason says that the policy engine was down
	Troubled bool // the status is an error or a timeout
	Doubted  bool // it contradicts itself, and its answer was dropped

	// Problem says why the record's answer could not be read.
	Problem string

	label label
}

// A Hop is one delegation.
type Hop struct {
	From, To string
	Scopes   []string // nil if not given
}

// Ordinal numbers the interned events from 1. It is 0 for any other.
func (e *Event) Ordinal() int { return e.label.ordinal }

// FormatTime writes a record's time in RFC 3339, and nothing for an unknown one.
func FormatTime(ns int64) string {
	if ns == 0 {
		return ""
	}
	return time.Unix(0, ns).UTC().Format(time.RFC3339Nano)
}

// Given returns the fields that have a value, with an allowed flag as the decision.
func (e *Event) Given() FieldSet {
	if e.Values.Has(Allowed) {
		return e.Values | 1<<Verdict
	}
	return e.Values
}

// RoleNamed returns the role of a log.
func RoleNamed(name string) (Role, error) {
	if name == Context.String() {
		return Context, nil
	}
	for role := range Role(LogRoles) {
		if role.String() == name {
			return role, nil
		}
	}
	return 0, fmt.Errorf("%q is no role; the roles are decision, receipt and fixture", name)
}
