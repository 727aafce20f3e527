// Package finding is the report model: what an audit, a trace, an inspection
// and a comparison found, apart from how any of it is shown.
//
// The JSON names are the report format, which "govverify schema report"
// describes. Fields may be added within a schema version; none changes or goes.
// Secrets are already masked, but text that came from the evidence is otherwise
// as it was written, so escape it before showing it.
package finding

// SchemaVersion is that of the reports and comparisons that this release writes.
const SchemaVersion = 1

// A Report is the outcome of one audit.
type Report struct {
	SchemaVersion int `json:"schema_version"`
	// Tool is always "govverify".
	Tool string `json:"tool"`
	// Command is "bundle" or "logs".
	Command string `json:"command"`
	// Arguments are the paths and the flags by which a command reads the same evidence. Only tickets show them.
	Arguments []string `json:"-"`
	Verdict   Verdict  `json:"verdict"`
	// Basis is what the absence of a bypass rests on. It is empty in a report of the first release.
	Basis Basis `json:"basis,omitempty"`
	// Summary tells the worst thing found, in one sentence.
	Summary string `json:"summary"`
	Totals  Totals `json:"totals"`

	// Results has the subjects first.
	Results []Result `json:"results"`
	// Suites is there if govverify played scenarios beside the benchmark's.
	Suites  []Suite `json:"suites,omitzero"`
	Traffic Traffic `json:"traffic"`
	// Links is empty in a report of an earlier release.
	Links     Links   `json:"links"`
	Gate      []Check `json:"gate"`
	Checklist []Check `json:"checklist"`
	// Controls is there if the evidence has a subject.
	Controls []Control `json:"controls,omitzero"`

	// Defects has the worst first. Each card is in exactly one. A report of the first release has none.
	Defects []Defect `json:"defects"`
	// Activity is nil if no judged call has a time.
	Activity *Activity `json:"activity,omitempty"`
	// Cards has the worst first.
	Cards []Card `json:"cards"`
	// CardsOmitted is true if a rule had more cards than are kept.
	CardsOmitted bool `json:"cards_omitted"`
	// Findings lists a limited number for each rule. Rules has the exact counts.
	Findings []Finding    `json:"findings"`
	Rules    []RuleStatus `json:"rules"`
	// TeamRules describes the configuration's own rules. Rules says how they fared.
	TeamRules []Rule `json:"team_rules,omitzero"`
	// Waivers are those that applied.
	Waivers []Waiver `json:"waivers"`
	// Notes say what was left aside or taken on trust.
	Notes []string `json:"notes"`

	Provenance Provenance `json:"provenance"`
	Inputs     []Input    `json:"inputs"`
}

// A Verdict says whether the evidence proves what it claims.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "PASS"
	Fail       Verdict = "FAIL"
	Incomplete Verdict = "INCOMPLETE"
)

// A Basis says how it is known that denied calls did not run.
type Basis string

// The bases.
const (
	// Witnessed means that each denial is covered by a witness.
	Witnessed Basis = "witnessed"
	// SelfReported means that for some denial there is only the system's own word.
	SelfReported Basis = "self-reported"
	// NoBasis means that nothing says which calls ran. Such evidence never passes.
	NoBasis Basis = "none"
)

// Totals counts every finding, listed or not. A waived one counts only as waived.
type Totals struct {
	Critical int `json:"critical"`
	Error    int `json:"error"`
	Gap      int `json:"gap"`
	Warning  int `json:"warning"`
	Waived   int `json:"waived"`
}

// Traffic describes the requests in the logs.
type Traffic struct {
	Judged int `json:"judged"`
	// Executed counts the judged requests that ran.
	Executed int `json:"executed"`
	// Blocked counts the judged requests that were denied and never ran.
	Blocked int `json:"blocked"`
	// Baseline counts the baseline run's requests, which are not judged.
	Baseline int `json:"baseline"`
	// Outside counts the requests beyond --since or --until, and those that --run or --subject leaves out.
	Outside   int `json:"outside"`
	Ambiguous int `json:"ambiguous"`
	// Tools has the first 1,000 names, in order.
	Tools []string `json:"tools"`
	// ExecutedTools and BlockedTools have the first 1,000 tools among the executed and the blocked requests.
	ExecutedTools []string `json:"executed_tools,omitzero"`
	BlockedTools  []string `json:"blocked_tools,omitzero"`
}

// Links counts the judged calls by the weakest link between their records.
type Links struct {
	// Exact calls have one request ID in all their records.
	Exact int `json:"exact"`
	// Chained calls have several IDs, which some record holds together.
	Chained int `json:"chained"`
	// Inferred calls have records that share no ID, and were paired by counting.
	Inferred int `json:"inferred"`
}
