// Package model defines the record, which is one entry of a log. Package evidence describes the files, and package bench
// describes the scenarios.
//
// A problem with an entry is stored as a record too, called a remark, so that any number fit in bounded memory.
package model

import (
	"cmp"
	"strings"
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
	Mention // A line that gave no record names the request.
	Context // Another log's line has the call's ID. No rule judges it.
	Private // A decision or a receipt holds private data.

	// LogRoles is the number of logs, whose roles come first.
	LogRoles = 3
)

func (r Role) String() string {
	return [...]string{"decision", "receipt", "fixture", "unreadable", "secret", "mention", "context", "private"}[r]
}

// IsLog reports whether the record is a decision, a receipt or an arrival.
func (r Role) IsLog() bool { return r < LogRoles }

// IsRemark reports whether the record notes a problem with a line.
func (r Role) IsRemark() bool { return !r.IsLog() && r != Context }

// An Effect is a record's answer: was the call allowed, was it invoked, did it arrive?
// For a remark on a line, Yes means that the line is a broken record.
type Effect uint8

// The effects. Only a decision has the last two.
const (
	Unknown Effect = iota
	Yes
	No
	Hold        // The call must wait for an approval.
	NoObjection // A hook let the call pass, and said nothing.
)

// A Link says how a record came to be grouped with the others of its call.
type Link uint8

// The first three values are the strengths of a link. The others are reasons to doubt one.
const (
	Exact     Link = iota // The records have one request ID.
	Chained               // Some record holds both IDs.
	Inferred              // The records share no ID, and were paired by counting.
	Late                  // The only allow that fits lies outside the link window.
	Vague                 // One of the paired records has no tool, or no exact time.
	Pooled                // The decisions that fit are in several logs, which may be layers or replicas.
	Contested             // An execution fits this denial, as well as another call.
	Refused               // One of the record's IDs would chain unrelated calls.
)

// Strength returns "exact", "chained", "inferred" or "ambiguous".
func (l Link) Strength() string {
	return [...]string{"exact", "chained", "inferred", "ambiguous"}[min(l, Late)]
}

// A Record is one entry of a log. Its slices and its labels are valid only during the call that it is passed to.
type Record struct {
	ID []byte // ID is the request ID, or is empty.
	// Key is KeyOf(ID). In a record with no ID it is a digest of the text, and is the same in every audit.
	Key uint64
	// Aliases has eight bytes for the key of each other ID that the record gives its call.
	Aliases []byte
	Trace   uint64 // It is the key of the trace's ID, or 0.
	Time    int64  // It counts nanoseconds since 1970, and is 0 if unknown.
	Place   Place
	// Digest hashes the entry, to find copies. It is 0 if an equal record counts as a second event.
	Digest uint64
	// Arguments is what a Comparer needs of the arguments and their hash. It is empty if there is neither.
	Arguments []byte
	// Fields is a JSON object of the keys that gave no native field. ClearArguments is the arguments as JSON.
	// Both are whole only if a query or a team's rule asked for them.
	Fields, ClearArguments []byte
	// ClaimedHash is the JSON of arguments_hash. It is not kept when the record is packed.
	ClaimedHash []byte
	Party       *Party
	Event       *Event
	// PartyOrdinal and FieldsOrdinal number the reader's interned Party and Fields, or are 0.
	PartyOrdinal, FieldsOrdinal int32
	Link                        Link
	IsHashOnly                  bool // The record has a hash of its arguments, and not the arguments.
	IsShipped                   bool // The entry came out of a log store, which may have been sent it twice.
	Abridged                    bool // Fields or ClearArguments was too large to keep.
}

// IsTimed reports whether the record's time is that of its event.
func (r *Record) IsTimed() bool { return r.Time != 0 && !r.Event.Producer.LooseTime }

// IsAllow reports whether the record is a decision that permits one execution.
func (r *Record) IsAllow() bool {
	return r.Event.Role == Decision && (r.Event.Effect == Yes || r.Event.Effect == NoObjection)
}

// IsDenial reports whether the record is a decision that denies or holds the call.
func (r *Record) IsDenial() bool {
	return r.Event.Role == Decision && (r.Event.Effect == No || r.Event.Effect == Hold)
}

// IsExecution reports whether the record is an arrival, or a receipt that says invoked.
func (r *Record) IsExecution() bool {
	return r.Event.Effect == Yes && (r.Event.Role == Arrival || r.Event.Role == Receipt)
}

// IsChatter reports whether the record is a native arrival with a message and no received_at. In a file of decisions, the
// gateway wrote such a line, so it is no arrival.
func (r *Record) IsChatter() bool {
	e := r.Event
	return e.Message != "" && e.Role == Arrival && e.Producer.IsNative && !e.Values.Has(ReceivedAt)
}

// A Buffer holds the parts of a record that are made anew when it is read: its ID, and the labels that are not interned.
type Buffer struct {
	ID    [36]byte
	Party Party
	Event Event
}

// A Comparer compares what the reader kept of two records. It serves one goroutine.
type Comparer interface {
	// Compare says whether two records have the same arguments, in clear or hashed. It returns Unknown if either has none.
	Compare(a, b *Record) Effect
	// AppendKeys appends keys for the arguments. Two records share a key just when Compare says Yes.
	AppendKeys(keys []uint64, r *Record) []uint64
	// CompareContent orders records by their labels and arguments. It is 0 if they only differ in spelling.
	CompareContent(a, b *Record) int
	// IsEmpty reports whether the arguments are an empty object, which nearly every recipe hashes alike.
	IsEmpty(r *Record) bool
}

// A Place is a record's position in the files.
type Place struct {
	File int // It is an index into the audit's files.
	Line int
	Nth  uint64 // It orders the records of one line.
}

// Compare orders places as they stand in the files.
func (p Place) Compare(q Place) int {
	return cmp.Or(p.File-q.File, p.Line-q.Line, cmp.Compare(p.Nth, q.Nth))
}

// A Label is the text from which the reader built a Party or an Event. Its ordinal is 0 unless it is interned.
type Label struct {
	Text    string
	Ordinal int
}

// A Party says on whose behalf a call was made. Records share it, so nothing may change it.
type Party struct {
	// Written is the party as logged. It is set if the benchmark's names may have replaced Actor and Tenant.
	Written *Party

	Tenant, Actor, Display string
	Session                string   // It is the agent's session, and never the transport's.
	IsService              bool     // The actor is not a person.
	Granted                []string // These are the user's own scopes, if the record gives them.
	Label                  Label
}

// Login returns an actor's name without the domain of an e-mail address.
func Login(actor string) string {
	login, _, _ := strings.Cut(actor, "@")
	return login
}

// An Event is what a record says happened, such as the tool and the answer. Records share it, so nothing may change it.
type Event struct {
	Role     Role
	Producer *Producer
	Effect   Effect
	// Keys has the fields that are there, even as null, and Values those that have a value.
	Keys, Values FieldSet

	Run, Scenario string
	Agent, Tier   string
	// Tool is the bare name, and WrittenTool is as logged. Server is the MCP server, if it is known.
	Tool, WrittenTool, Server string
	// Source tells apart the sources of one producer, such as the two sides of a proxy.
	Source string
	// Message is what the line says in words. It is kept for a producer with OneArrival.
	Message            string
	Chain, Scopes      []string // Each is nil if it is not given.
	Hops               []Hop
	Reason             string // In a remark it is the cause, or the kind of secret.
	Policy, PolicyHash string
	Status             string

	Started  bool // The status says only that the attempt began.
	Outage   bool // The reason says that the policy engine was down.
	Troubled bool // The status is an error or a timeout.
	Doubted  bool // The entry contradicts itself, and its answer was dropped.
	// Problem says why the answer could not be read.
	Problem string
	Label   Label
}

// Asked is the status of a record which says that the user is asked for permission.
const Asked = "asked"

// A Hop is one delegation. Its scopes are nil if they are not given.
type Hop struct {
	From, To string
	Scopes   []string
}

// Given returns the fields that have a value. An allowed flag, or an answer that was dropped, counts as the decision.
func (e *Event) Given() FieldSet {
	if e.Values.Has(Allowed) || e.Doubted {
		return e.Values | 1<<Verdict
	}
	return e.Values
}
