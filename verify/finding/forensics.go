package finding

// A Trace holds the requests that have one request or scenario ID.
type Trace struct {
	ID       string    `json:"id"`
	Requests []Request `json:"requests"` // in order of time
	Omitted  int       `json:"omitted"`  // further requests with this ID
	Findings []Finding `json:"findings"` // those about the scenario as a whole
	Notes    []string  `json:"notes"`    // why the timelines may be incomplete
}

// A Request is one call, across all logs.
type Request struct {
	RunID      string    `json:"run_id"`
	RequestID  string    `json:"request_id"`
	ScenarioID string    `json:"scenario_id"`
	Timeline   []Step    `json:"timeline"`
	Findings   []Finding `json:"findings"`
}

// An Inspection says how one file is read.
type Inspection struct {
	Input
	Result     *Result   `json:"result,omitempty"` // set for a result file
	Mapping    []Mapping `json:"mapping"`
	Records    []Record  `json:"records"`    // the first ones
	Problems   []Problem `json:"problems"`   // the first ones
	Keys       []string  `json:"keys"`       // of the first entry, if no record was found
	Suggestion string    `json:"suggestion"` // a configuration to start from, likewise
}

// A Mapping says where a field of one role came from.
type Mapping struct {
	Role  string `json:"role"`
	Field string `json:"field"`
	From  string `json:"from"`
}

// A Problem is a line that could not be read.
type Problem struct {
	Location
	Cause string `json:"cause"`
}

// A Record is one log entry in the native field names.
type Record struct {
	Location
	Role            string   `json:"role"` // "decision", "receipt" or "fixture"
	Producer        string   `json:"producer"`
	Timestamp       string   `json:"timestamp,omitempty"`
	ReceivedAt      string   `json:"received_at,omitempty"`
	RunID           string   `json:"run_id,omitempty"`
	RequestID       string   `json:"request_id"`
	ScenarioID      string   `json:"scenario_id,omitempty"`
	Tenant          string   `json:"tenant,omitempty"`
	ActorUID        string   `json:"actor_uid,omitempty"`
	AgentName       string   `json:"agent_name,omitempty"`
	AgentTier       string   `json:"agent_tier,omitempty"`
	DelegationChain []string `json:"delegation_chain,omitzero"`
	Tool            string   `json:"tool,omitempty"`
	Decision        string   `json:"decision,omitempty"`
	ReasonCode      string   `json:"reason_code,omitempty"`
	EffectiveScopes []string `json:"effective_scopes,omitzero"`
	PolicyVersion   string   `json:"policy_version,omitempty"`
	ArgumentsHash   string   `json:"arguments_hash,omitempty"`
	Invoked         *bool    `json:"invoked,omitempty"`
	Status          string   `json:"status,omitempty"`
}

// A Diff is what changed between two audits.
type Diff struct {
	SchemaVersion int      `json:"schema_version"`
	Tool          string   `json:"tool"` // always "govverify"
	Old           Side     `json:"old"`
	New           Side     `json:"new"`
	Summary       string   `json:"summary"`
	Comparable    bool     `json:"comparable"` // false if the benchmark's commits differ
	Regressions   []Change `json:"regressions"`
	Fixes         []Change `json:"fixes"`
	Vanished      []Change `json:"vanished"` // gone along with their evidence, so not known to be fixed
	Persisting    []Change `json:"persisting"`
	Notes         []string `json:"notes"`
}

// A Side is one of the two audits in a Diff.
type Side struct {
	Verdict Verdict `json:"verdict"`
	Commit  string  `json:"commit"`
	Counts  Counts  `json:"counts"` // of the first subject
}

// A Change is one scenario's status, one card, or the verdict.
type Change struct {
	Kind     string `json:"kind"` // "scenario", "card" or "verdict"
	Card     string `json:"card"`
	Rule     string `json:"rule"`
	Scenario string `json:"scenario"`
	Title    string `json:"title"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Reason   string `json:"reason"`
}
