package finding

// A ScriptLine sets one step of a scenario beside what the logs have for it.
type ScriptLine struct {
	// Script says who calls what, and what the scenario asserts of the outcome.
	Script string `json:"script"`
	// Logs says what the calls that are paired with the step are, and what became of them.
	Logs string `json:"logs"`
	// Problem is empty if the step stands in the way of no proof.
	Problem string `json:"problem"`
	// RequestID and Evidence name the call that shows the problem, or else the first. They are empty if there is none.
	RequestID string   `json:"request_id,omitempty"`
	Evidence  Location `json:"evidence,omitzero"`
	// Call gives the parts of a suite's call. It is nil for another action, and in the benchmark's own scenarios.
	Call *ScriptCall `json:"call,omitempty"`
}

// A ScriptCall is one call of a suite's scenario, or one fan-out of equal calls.
type ScriptCall struct {
	User   string `json:"user"`
	Tenant string `json:"tenant"`
	Agent  string `json:"agent"`
	Tier   string `json:"tier"`
	Tool   string `json:"tool"`
	// Demand is the reference model's: "must allow", "must deny" or "either".
	Demand string `json:"demand"`
	// Count is how many calls the step makes. Allowed and Arrived count those that were allowed, and that reached the tool.
	Count   int `json:"count"`
	Allowed int `json:"allowed"`
	Arrived int `json:"arrived"`
}

// A Control is what a subject's scenarios show of one control of the NIST AI Risk Management Framework. It is evidence
// for the control, and no finding of compliance: a scenario tests one narrow case.
type Control struct {
	ID string `json:"id"`
	// Status is Held if every scenario that names the control is proven, Broken if one failed or is contradicted, and
	// Unproven otherwise.
	Status Status `json:"status"`
	// Scenarios has all that name the control. Broken and Unproven have those of them that are not proven.
	Scenarios []string `json:"scenarios"`
	Broken    []string `json:"broken"`
	Unproven  []string `json:"unproven"`
}
