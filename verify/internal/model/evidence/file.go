package evidence

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
)

// A File describes one file that was read.
type File struct {
	Name string
	// Log is equal for files whose names differ only in a number, a date or a rotation's suffix.
	Log int
	// Records counts the records of each role, and Named those that have a request ID.
	Records, Named [model.LogRoles]int
	// Required lists the fields that its decisions must have. Keys and Values list those that at least one of them has.
	Required, Keys, Values model.FieldSet
	// Covers is what the file declares, if govverify witness wrote it.
	Covers []Coverage

	IsLog            bool // It has records, or the user has called it a log.
	IsEmptyLog       bool // It is meant to be a log, and has nothing in it.
	IsReadInVain     bool // The user has called it a log, and it gave no record.
	IsWitnessLog     bool // It is a witness's own log, or a rotated part of one.
	LogsDenials      bool // Its product would have written any denial there.
	MayHoldDecisions bool // It is a part of a decision log, or nothing says what it is.

	HasAliases        bool // Some record gives its call a second ID.
	HasOnlyOwnAliases bool // Each alias is an engine's own ID for its decision.
	HasTraceAsID      bool // Some record's only ID is that of its trace.
	HasOnlyDenials    bool // Its source only denies, and may use its own IDs. Another source allows.

	// Source is the name that the user has given the file's log.
	Source string
	// EqualArrivals and EqualAllows are "copies" or "calls", if the user has said what such records are.
	EqualArrivals, EqualAllows string
	// HasKnownRecipe says that the user vouches for the recipe of its arguments_hash.
	HasKnownRecipe bool
}

// FileOf returns the file in which a record stands.
func (e *Evidence) FileOf(r *model.Record) *File { return &e.Files[r.Place.File] }

// Locate turns a record's place into one that a report can cite.
func (e *Evidence) Locate(place model.Place) finding.Location {
	return finding.Location{File: e.Files[place.File].Name, Line: place.Line}
}

// A Source is one writer of records. It has a Name if the user declared one, and otherwise a Product. Two logs of one
// Product may be replicas, or may be two sources.
type Source struct {
	Name, Product string
	// Stream separates the streams of one product, such as inbound and outbound.
	Stream string
}

// SourceOf returns the source of a record.
func (e *Evidence) SourceOf(r *model.Record) Source {
	producer, declared := r.Event.Producer, e.FileOf(r).Source
	if producer.IsDeclared {
		declared = producer.Name
	}
	if declared != "" {
		return Source{Name: declared, Stream: r.Event.Source}
	}
	return Source{Product: producer.Name, Stream: r.Event.Source}
}

// A Side is a set of records that draw their request IDs from one place. A producer's records of one role form a side.
// Where a product logs both decisions and receipts, as a coding agent does, they form one side together.
type Side struct {
	Producer string
	Role     model.Role
	Decides  bool
	// Denials is File.Log + 1 for a log that has only denials, and otherwise 0. Such a log is a side of its own.
	Denials int
}

// SideOf returns the side of a record.
func (e *Evidence) SideOf(r *model.Record) Side {
	return e.SideIn(e.FileOf(r), r.Event.Producer, r.Event.Role)
}

// SideIn returns the side of a producer's records that have one role, in one file.
func (e *Evidence) SideIn(f *File, p *model.Producer, role model.Role) Side {
	if role == model.Decision && f.HasOnlyDenials {
		return Side{Role: role, Decides: true, Denials: f.Log + 1}
	}
	if role == model.Receipt && e.Deciders[p.Name] {
		role = model.Decision
	}
	return Side{Producer: p.Name, Role: role, Decides: role == model.Decision}
}

// A Coverage is what a witness declares that it watched, and when.
type Coverage struct {
	// From and To count nanoseconds since 1970. If the log was never closed, To is the time of its last line.
	From, To int64
	Tools    []string
	AllTools bool
	// Server is the MCP server's name, if the witness knows it.
	Server string
	// Upstream stands for what the witness watched. Two coverages in one file have the same one if they had the same tools.
	Upstream string
}

// Includes reports whether the witness was there at a time. An unknown time is not included.
func (c *Coverage) Includes(at int64) bool { return at != 0 && c.From <= at && at <= c.To }

// Witnesses sums up the logs that say what really arrived.
type Witnesses struct {
	// These say that some log of arrivals declares no coverage. HasMCP is for an MCP server's, HasGeneral for any other.
	HasGeneral, HasMCP bool
	// Declaring has the indexes of the files that declare what they cover.
	Declaring []int
	// BenchmarkTools has the tools that any witness in a bundle covers.
	BenchmarkTools map[string]bool
}

// HasWitness reports whether any log says what arrived, even if nothing did.
func (e *Evidence) HasWitness() bool { return e.Has(model.Arrival) || len(e.Witnesses.Declaring) > 0 }

// HasOutcomes reports whether any log says what became of the calls.
func (e *Evidence) HasOutcomes() bool { return e.HasWitness() || e.Has(model.Receipt) }

// HasLog reports whether the log of a role is there. A witness that saw nothing has left one too.
func (e *Evidence) HasLog(role model.Role) bool {
	return e.Has(role) || role == model.Arrival && e.HasWitness()
}

// A FaultKind says what is wrong with a file.
type FaultKind int

// The kinds of fault.
const (
	Unreadable       FaultKind = iota // A file, link or member could not be read.
	NoChecksums                       // A checksum file is empty, or a seal has none.
	Mismatch                          // A listed file has another digest.
	Absent                            // A listed file is not there.
	Malformed                         // A checksum line is unreadable, or leaves the bundle.
	Unlisted                          // No checksum covers a file.
	Unsealed                          // A seal does not list a file in its folder.
	Unsigned                          // No verified signature covers a file.
	SignatureMissing                  // Signers were given, and nothing is signed.
	SignatureInvalid                  // The signature or its key is not accepted.
	PinMalformed                      // A pin holds no full commit hash.
	CheckoutDirty                     // The benchmark's checkout has changes.
	ChainBroken                       // A chained log was changed after it was written.
	ChainUnclosed                     // A chained log may lack lines.
	Unrecognised                      // A file looks like a log, and gave no record.
	AliasAbsent                       // No record has a key that the user has listed under ids.
)

// A Fault is one thing that a reader found wrong with one file. Its words are those of a finding.
type Fault struct {
	Kind                                               FaultKind
	File, Message, Observed, SideEffect, Detail, Cause string
	Evidence                                           []finding.Location
}
