package finding

import (
	"encoding/json"
	"iter"
	"time"
)

// An Answer is what a query found. It may be larger than memory, so its rows or groups
// come one at a time, and each is valid only until the next.
type Answer struct {
	// By names the fields by which the calls are grouped. The answer has Groups if it is set or HasSum is,
	// and otherwise Rows.
	By     []string
	HasSum bool
	// Rows are in order of time. A row or a group with an error is nil, and the last.
	Rows iter.Seq2[*Row, error]
	// Groups has the largest first or, if By begins with a time, the earliest.
	Groups iter.Seq2[*Group, error]
	// Notes say what was left out, and why rows may be missing.
	Notes []string
}

// A Row is one call. What its records do not say is empty.
type Row struct {
	ID       string `json:"id"`
	Run      string `json:"run"`
	Session  string `json:"session"`
	Scenario string `json:"scenario"`
	// Time is that of the call's earliest record.
	Time   time.Time `json:"time,omitzero"`
	Tenant string    `json:"tenant"`
	Actor  string    `json:"actor"`
	Agent  string    `json:"agent"`
	Tier   string    `json:"tier"`
	Chain  []string  `json:"chain"`
	Server string    `json:"server"`
	Tool   string    `json:"tool"`
	// Decision is "allow", "deny", "hold" or "".
	Decision string   `json:"decision"`
	Reason   string   `json:"reason"`
	Policy   string   `json:"policy"`
	Scopes   []string `json:"scopes"`
	Ran      bool     `json:"ran"`
	// Status is the last that a receipt gives.
	Status string `json:"status"`
	// Findings has the IDs of the rules that the call breaks, waived or not.
	Findings []string `json:"findings"`
	// Arguments is null if no record has them in clear.
	Arguments json.RawMessage `json:"arguments"`
	// Fields is an object of the records' other keys.
	Fields json.RawMessage `json:"fields"`
	// Context is an array of the context sources' records, each with source, time and fields.
	Context json.RawMessage `json:"context"`
	// File and Line say where the call's first record stands.
	File string `json:"file"`
	Line int    `json:"line"`
	// Link is the weakest link between the call's records: "exact", "chained", "inferred" or "ambiguous".
	Link string `json:"link"`
	// Defects has the IDs of the defects that the call shows.
	Defects []string `json:"defects"`
}

// A Group is the calls that agree in some fields.
type Group struct {
	// Values has the JSON value of each field in the answer's By.
	Values []json.RawMessage
	// Requests counts the calls, Ran those that were executed, and Denied those whose decision is "deny".
	Requests, Ran, Denied int
	// Findings counts the findings on those calls.
	Findings int
	// Sum is the total of the number that the question asked for, or "".
	Sum json.Number
	// First and Last are the times of the earliest and the latest call.
	First, Last time.Time
}
