// Package chain writes the lines of a witness's log: JSON Lines, in which each
// line holds the SHA-256 of the line before.
//
// A line is one object in canonical form: compact, with sorted keys, and with
// only the escapes that JSON requires. Its digest is taken without the newline.
// A log that was indented or escaped otherwise can thus be put back and checked.
//
// An opening record begins a span, in which the witness saw every call of the
// tools that it covers, and a closing record ends it. The first record of a log
// follows [Start]. Nothing follows the last, so a closing record also holds the
// digest of the line that it would be without that field.
//
// The chain has no key. It shows an edit, and not a log that was written again.
package chain

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/govverify/govverify/verify"
)

// Format is the version of the format, as an opening record states it.
const Format = "1"

// Start stands for the line before the first.
const Start = "0000000000000000000000000000000000000000000000000000000000000000"

// KindKey is the key of a record's kind. It tells a witness's log from any other.
const KindKey = "govverify_witness"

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

// A Record is one line of the log. The schema "witness" describes each field.
// Times are in RFC 3339. No field is a number or a flag, which a table would
// not tell from text.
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
	// Checksum guards a closing record. Line sets it.
	Checksum string `json:"own_sha256,omitempty"`
}

// Line returns the record as it stands in a log, without the newline.
func (r Record) Line() ([]byte, error) {
	r.Checksum = ""
	line, err := r.canonical()
	if err != nil || r.Kind != Closing {
		return line, err
	}
	r.Checksum = Digest(line)
	return r.canonical()
}

func (r Record) canonical() ([]byte, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("writing a witness's record: %w", err)
	}
	return verify.CanonicalJSON(text)
}

// Digest returns what the next record holds of a line.
func Digest(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}
