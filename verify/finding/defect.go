package finding

// A Defect is one cause, and one ticket. It holds the cards of that cause, and
// the cards of what follows from it. Its counts and times are exact, however
// many findings the report lists.
type Defect struct {
	// ID is the rule at the defect's root and, unless the cause is that rule's
	// usual one, a dot and the cause. It stays as the defect spreads or shrinks.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Severity is the gravest among the findings that are not waived or, if all are, among those.
	Severity Severity `json:"severity"`
	// Waived is true if every one of the defect's findings is waived.
	Waived bool `json:"waived"`
	// Rules has the rule at the root first.
	Rules []string `json:"rules"`
	// Boundary is the part of the system where the cause probably lies.
	Boundary string `json:"boundary"`
	Owner    string `json:"owner"`
	// Cards has the IDs of its cards. The first is the worked example.
	Cards     []string `json:"cards"`
	Scenarios []string `json:"scenarios"`
	Findings  int      `json:"findings"`

	// Requests counts the calls that show the defect.
	Requests int `json:"requests"`
	// Users counts their actors, also where Actors is cut. It is 0 if the defects have
	// over 200,000 between them, and this one has more than Actors lists.
	Users int `json:"users"`
	// FirstSeen and LastSeen say when the first and the last of those calls began,
	// in RFC 3339. They are empty if none has a time.
	FirstSeen string   `json:"first_seen"`
	LastSeen  string   `json:"last_seen"`
	Actors    []string `json:"actors"`
	Tenants   []string `json:"tenants"`
	Tools     []string `json:"tools"`
	// Policies has the policy versions under which the calls were decided.
	Policies []string `json:"policies"`
	// Versions has the system's own versions, where the calls' records give them.
	Versions []string `json:"versions"`
	// Truncated names those of the lists above that had more than 1,000 names, and
	// hold only the first.
	Truncated []string `json:"truncated"`
	// Common says what sets the calls apart from their like, the most telling first.
	Common []Trait `json:"common"`
	// Events are those near the first and the last call, in order of time. They are facts, and not causes.
	Events []Event `json:"events,omitzero"`
	// Activity counts the calls in each interval of the report's Activity.
	Activity []int `json:"activity,omitzero"`
}

// An Event is a line of a context source that names no call, such as a deploy.
type Event struct {
	Location
	Source string `json:"source"`
	Time   string `json:"time"`
	// When is as in "4m before the first call".
	When string `json:"when"`
	// Text is the beginning of the line.
	Text string `json:"text"`
}

// A Trait is a value that a defect's calls have far more often than their like.
type Trait struct {
	Field string `json:"field"`
	Value string `json:"value"`
	// Percent is the share of the defect's calls that have the value. It is 100
	// only if every one has; any other figure may come from a sample.
	Percent int `json:"percent"`
	// OthersPercent is the share among their like, and may come from a sample.
	OthersPercent int `json:"others_percent"`
	// Others names their like, as in "denied calls".
	Others string `json:"others"`
	// OthersCompared is how many of their like were looked at.
	OthersCompared int `json:"others_compared"`
}

// Activity counts the judged calls over time, in intervals of one length.
type Activity struct {
	// Start is the beginning of the first interval, in RFC 3339.
	Start string `json:"start"`
	// IntervalMillis is the length of each interval.
	IntervalMillis int64 `json:"interval_ms"`
	Calls          []int `json:"calls"`
}
