package finding

// A Suite is some scenarios beside the benchmark's: those that probe generated, those that it shrank, or a team's own.
// It is scored apart.
type Suite struct {
	SuiteScore
	Failed int `json:"failed"`
	// ProvenScenarios has the IDs of the proven scenarios, as their files give them.
	ProvenScenarios []string `json:"proven_scenarios"`
	// Unplayed counts the scenarios that were left out or not reached.
	Unplayed int `json:"unplayed"`
	// Calls counts the calls that the reference model looked at, and Undecided those on which it demands nothing.
	Calls     int `json:"calls"`
	Undecided int `json:"undecided"`
	// Without lists the steps and needs that the user left out, and the steps that the runner declines.
	Without []string `json:"without"`
	// Steps says how often each step of the model decided a call.
	Steps []StepCount `json:"steps"`
}

// A StepCount counts the calls that one step of the reference model decided.
type StepCount struct {
	Step      string `json:"step"`
	MustAllow int    `json:"must_allow"`
	MustDeny  int    `json:"must_deny"`
	Either    int    `json:"either"`
	// Broken counts the scenarios in which the gateway broke the step.
	Broken int `json:"broken"`
}

// A SuiteScore is what a comparison keeps of a suite.
type SuiteScore struct {
	Name string `json:"name"`
	// Digest is the SHA-256 of the scenarios' text.
	Digest string `json:"digest"`
	// Seed is there if probe generated the scenarios.
	Seed *uint64 `json:"seed,omitempty"`
	// Scenarios counts those that were played.
	Scenarios int `json:"scenarios"`
	Proven    int `json:"proven"`
}

// SuiteTitle names a suite in a sentence. The suite of run --suite is itself named "suite".
func SuiteTitle(name string) string {
	if name == "suite" {
		return "your own suite"
	}
	return "the suite " + name
}
