package finding

// A Card is one rule's findings of one defect in one scenario, or else on one tool
// and agent, or one file. Its text tells of the first request among them.
type Card struct {
	// ID is the same in every run that has these findings.
	ID string `json:"id"`
	// Defect is the ID of the card's defect.
	Defect   string   `json:"defect"`
	Title    string   `json:"title"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Findings int      `json:"findings"`
	// Waived is true if every one of the card's findings is waived.
	Waived bool   `json:"waived"`
	Tool   string `json:"tool"`
	Agent  string `json:"agent"`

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
	// Script sets the scenario's steps beside what the logs have, on a card that a replay gave.
	Script []ScriptLine `json:"script,omitzero"`
}

// A Step is one record on a request's timeline.
type Step struct {
	Location
	// Role is "decision", "arrival" or "receipt".
	Role string `json:"role"`
	// Time is set only in a trace.
	Time string `json:"time,omitempty"`
	// After is the time since the step before, as in "+4ms".
	After  string `json:"after"`
	Event  string `json:"event"`
	Tool   string `json:"tool"`
	Actor  string `json:"actor"`
	Tenant string `json:"tenant"`
	// Differs names the fields that disagree with the decision's.
	Differs []string `json:"differs"`
	// Link is "chained", "inferred" or "ambiguous", unless the call's records have one request ID.
	Link string `json:"link,omitempty"`
	// RequestID is the record's own, if that is not the call's.
	RequestID string `json:"request_id,omitempty"`
	// Fields has the record's other keys and its arguments, as key=value. It is set only in a trace.
	Fields []string `json:"fields,omitzero"`
	// Quote is the record's text, if the audit was asked for quotes.
	Quote string `json:"-"`
}
