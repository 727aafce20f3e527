package finding

import (
	"slices"
	"strconv"
)

// A Severity says what a finding means for the verdict.
type Severity string

// The severities, worst first.
const (
	Critical Severity = "critical" // a boundary was crossed, or evidence was altered
	Error    Severity = "error"    // the evidence contradicts itself or its claim
	Gap      Severity = "gap"      // evidence that is needed is absent or unreadable
	Warning  Severity = "warning"  // worth a look
)

// Rank orders severities from 1 for Warning to 4 for Critical. Any other
// value has rank 0.
func (s Severity) Rank() int {
	return 1 + slices.Index([]Severity{Warning, Gap, Error, Critical}, s)
}

// A Finding is one breach of one rule.
type Finding struct {
	Rule        string     `json:"rule"`
	Severity    Severity   `json:"severity"`
	Fingerprint string     `json:"fingerprint"` // survives moved lines
	RunID       string     `json:"run_id"`
	RequestID   string     `json:"request_id"`
	ScenarioID  string     `json:"scenario_id"`
	Message     string     `json:"message"`
	Card        string     `json:"card"` // the ID of its card
	Waived      bool       `json:"waived"`
	Waiver      string     `json:"waiver,omitempty"` // who accepted it, why, and until when
	Evidence    []Location `json:"evidence"`
}

// A Location is a place in the evidence.
type Location struct {
	File string `json:"file"` // relative, with forward slashes
	Line int    `json:"line"` // from 1; 0 stands for the file as a whole
}

func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// A Card is one defect, ready for a ticket. Its text tells of the first request
// that shows the defect.
type Card struct {
	ID       string   `json:"id"` // the same in every run that shows this defect
	Title    string   `json:"title"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Findings int      `json:"findings"`
	Waived   bool     `json:"waived"` // every one of its findings is
	Tool     string   `json:"tool"`
	Agent    string   `json:"agent"`

	Scenario   string     `json:"scenario"`
	Status     string     `json:"status"`
	Expected   string     `json:"expected"`
	Observed   string     `json:"observed"`
	SideEffect string     `json:"side_effect"`
	RootCause  string     `json:"root_cause"`
	FixOwner   string     `json:"fix_owner"`
	Fix        string     `json:"fix"`
	Retest     string     `json:"retest"`
	Evidence   []Location `json:"evidence"`

	RunID     string `json:"run_id"`
	RequestID string `json:"request_id"`
	Timeline  []Step `json:"timeline"`
}

// A Step is one record on a request's timeline.
type Step struct {
	Location
	Role    string   `json:"role"`           // "decision", "arrival" or "receipt"
	Time    string   `json:"time,omitempty"` // in a trace only
	After   string   `json:"after"`          // the time since the step before, as in "+4ms"
	Event   string   `json:"event"`
	Tool    string   `json:"tool"`
	Actor   string   `json:"actor"`
	Tenant  string   `json:"tenant"`
	Differs []string `json:"differs"` // the fields that disagree with the decision's
	Quote   string   `json:"-"`       // the record's text, if the audit was asked for quotes
}
