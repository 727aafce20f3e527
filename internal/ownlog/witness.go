package ownlog

import "encoding/json"

// Format is the version of a witness's format, as an opening record states it.
const Format = "1"

// A Kind says what a record tells of.
type Kind string

// The kinds of record.
const (
	Opening      Kind = "open"
	Arrival      Kind = "arrival"
	Continuation Kind = "continuation" // A call came again because its tool had asked for that.
	Listing      Kind = "tools"        // The server behind a relay listed its tools.
	Loss         Kind = "loss"         // Calls were refused because the log could not be written.
	Closing      Kind = "close"
)

// AllTools, among the tools of an opening record, stands for every tool.
const AllTools = "*"

// MadeUp is the IDFrom of an arrival that brought no request ID.
const MadeUp = "witness"

// The reasons for which an opening record may follow a span that was not closed.
const (
	// WholeChain says that a witness was killed, and that the next one found its chain whole.
	WholeChain = "whole-chain"
	// MovedLog says that the file was moved, emptied or deleted under a witness, which began it again.
	MovedLog = "moved-log"
)

// A Record is one line of a witness's log. The schema "witness" describes each field.
// No field is a number or a flag, which a table would not tell from text.
type Record struct {
	Kind     Kind   `json:"govverify_witness"`
	Previous string `json:"previous_sha256"`
	// At is the time of any record but an arrival.
	At string `json:"at,omitempty"`
	// Instance names the process that wrote an opening, listing, loss or closing record.
	Instance string `json:"instance,omitempty"`

	// These fields belong to an opening record; a listing has Tools too.
	Format   string   `json:"format,omitempty"`
	Mode     string   `json:"mode,omitempty"`
	Upstream string   `json:"upstream,omitempty"`
	Server   string   `json:"server,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	Resumes  string   `json:"resumes,omitempty"`

	// These fields belong to an arrival.
	ReceivedAt    string          `json:"received_at,omitempty"`
	RequestID     string          `json:"request_id,omitempty"`
	IDFrom        string          `json:"id_from,omitempty"`
	SentID        string          `json:"sent_id,omitempty"`
	Run           string          `json:"run_id,omitempty"`
	Scenario      string          `json:"scenario_id,omitempty"`
	Session       string          `json:"session_id,omitempty"`
	Tool          string          `json:"tool,omitempty"`
	Route         string          `json:"route,omitempty"`
	Arguments     json.RawMessage `json:"arguments,omitempty"`
	ArgumentsHash string          `json:"arguments_hash,omitempty"`
	OtherHashes   []string        `json:"other_hashes,omitempty"`
	Defect        string          `json:"malformed,omitempty"`
	Refusal       string          `json:"refused,omitempty"`

	// Continues is the request ID of the arrival that a continuation belongs to.
	Continues string `json:"continues,omitempty"`
	// Lost counts the calls of a loss record, in decimal.
	Lost string `json:"lost,omitempty"`
	// Checksum guards a closing record.
	Checksum string `json:"own_sha256,omitempty"`
}
