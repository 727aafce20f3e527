package finding

// A Diff is what changed between two audits.
type Diff struct {
	SchemaVersion int `json:"schema_version"`
	// Tool is always "govverify".
	Tool    string `json:"tool"`
	Old     Side   `json:"old"`
	New     Side   `json:"new"`
	Summary string `json:"summary"`
	// Comparable is false if the benchmark's commits differ.
	Comparable  bool     `json:"comparable"`
	Regressions []Change `json:"regressions"`
	Fixes       []Change `json:"fixes"`
	// Vanished has what went along with its evidence, and so is not known to be fixed.
	Vanished   []Change `json:"vanished"`
	Persisting []Change `json:"persisting"`
	Notes      []string `json:"notes"`
}

// A Side is one of the two audits in a Diff.
type Side struct {
	Verdict Verdict `json:"verdict"`
	Commit  string  `json:"commit"`
	// Basis is empty for a report of the first release.
	Basis         Basis  `json:"basis"`
	SystemVersion string `json:"system_version"`
	// Policy has the policy's versions or, if it has none, the beginning of its hashes.
	Policy string `json:"policy"`
	// Claimed, Proven and Counts are those of the first subject. Claimed is nil if there is no
	// subject. So is Proven, and also for a report of the first release, which proved nothing.
	Claimed *int   `json:"claimed"`
	Proven  *int   `json:"proven"`
	Counts  Counts `json:"counts"`
	// Defects counts those that are not waived. It is nil for a report of the first release.
	Defects *int `json:"defects"`
	// Suites is there if the audit has scenarios beside the benchmark's.
	Suites []SuiteScore `json:"suites,omitzero"`
}

// A Change is one defect, one scenario's status, one card, or the verdict.
type Change struct {
	// Kind is "defect", "scenario", "suite", "card" or "verdict".
	Kind string `json:"kind"`
	// Defect is the ID of the defect, or of the card's.
	Defect   string `json:"defect"`
	Card     string `json:"card"`
	Rule     string `json:"rule"`
	Scenario string `json:"scenario"`
	Title    string `json:"title"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Reason   string `json:"reason"`
	// Spread is true where a known defect shows in a new place, which is no regression.
	Spread bool `json:"spread"`
}
