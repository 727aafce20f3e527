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
	SchemaVersion int     `json:"schema_version"`
	Tool          string  `json:"tool"`    // always "govverify"
	Command       string  `json:"command"` // "bundle" or "logs"
	Verdict       Verdict `json:"verdict"`
	Summary       string  `json:"summary"` // the worst thing found, in one sentence
	Totals        Totals  `json:"totals"`

	Results   []Result `json:"results"` // subjects first
	Traffic   Traffic  `json:"traffic"`
	Gate      []Check  `json:"gate"`
	Checklist []Check  `json:"checklist"`

	Cards        []Card       `json:"cards"`         // worst first
	CardsOmitted bool         `json:"cards_omitted"` // a rule had more cards than are kept
	Findings     []Finding    `json:"findings"`      // bounded for each rule; Rules has the exact counts
	Rules        []RuleStatus `json:"rules"`
	Waivers      []Waiver     `json:"waivers"` // those that applied
	Notes        []string     `json:"notes"`   // what was left aside or taken on trust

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
	Judged    int      `json:"judged"`
	Executed  int      `json:"executed"` // of those judged
	Blocked   int      `json:"blocked"`  // of those judged: denied, and never ran
	Baseline  int      `json:"baseline"` // counted, not judged
	Outside   int      `json:"outside"`  // beyond --since or --until
	Ambiguous int      `json:"ambiguous"`
	Tools     []string `json:"tools"` // the first 1,000 names in order
}

// A Status is that of a rule, a gate line or a checklist item.
type Status string

// A rule is Held, Broken or NotEvaluated; a Check is Held, Broken or Unproven.
const (
	Held         Status = "held"
	Broken       Status = "broken"
	NotEvaluated Status = "not-evaluated"
	Unproven     Status = "unproven"
)

// A Check is one line of the release gate or of the checklist.
type Check struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
	Reason string `json:"reason"`
}

// A Rule is one entry of the catalogue.
type Rule struct {
	ID       string   `json:"id"`
	Group    string   `json:"group"`
	Severity Severity `json:"severity"` // the usual one; When names the exceptions
	Summary  string   `json:"summary"`
	When     string   `json:"when"`
	Why      string   `json:"why"`
	Fix      string   `json:"fix"`
}

// A RuleStatus says how one rule fared.
type RuleStatus struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Count  int    `json:"count"`  // exact, waived findings included
	Reason string `json:"reason"` // why it was not evaluated, or what it could not see
}

// A Waiver is an accepted exception from the configuration.
type Waiver struct {
	Rule        string `json:"rule"`
	Scenario    string `json:"scenario"`
	Fingerprint string `json:"fingerprint"`
	Owner       string `json:"owner"`
	Reason      string `json:"reason"`
	Expires     string `json:"expires"`
	Findings    int    `json:"findings"` // how many it waived
}

// Provenance ties a report to what it was made from. What is unknown is empty.
type Provenance struct {
	Commit         string   `json:"commit"`
	CommitSources  []string `json:"commit_sources"`
	Profile        string   `json:"profile"` // where the scenarios' definitions came from
	Python         string   `json:"python"`
	Runner         string   `json:"runner"`
	SystemVersion  string   `json:"system_version"`
	PolicyVersions []string `json:"policy_versions"`
	PolicyHashes   []string `json:"policy_hashes"`
	ConfigSHA256   string   `json:"config_sha256"`
	Sealed         bool     `json:"sealed"`
	Signature      string   `json:"signature"` // "none", "unchecked", "verified" or "invalid"
	Signer         string   `json:"signer"`
}

// An Input is one file that the audit read.
type Input struct {
	File   string `json:"file"`
	Kind   string `json:"kind"` // "result", "log", "metadata", "code", "link" or "other"
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
	Listed bool   `json:"listed"` // a checksum file covers it
	Log    *Log   `json:"log,omitempty"`
}

// A Log says how a log file was read. A line is one line of text or, in an
// array, an indented file or a table, one entry.
type Log struct {
	Format     string   `json:"format"`
	Producers  []string `json:"producers"`
	Read       int      `json:"lines_read"`
	Ignored    int      `json:"lines_ignored"`
	Unreadable int      `json:"lines_unreadable"`
	Decisions  int      `json:"decisions"`
	Receipts   int      `json:"receipts"`
	Arrivals   int      `json:"arrivals"`
}
