package suite

// LogFormat is the version of the format of a run's log, as its first line states it. The schema "run" describes it.
const LogFormat = "1"

// These are the kinds of line in a run's log. The first four are records, and the others are for people.
const (
	LineAudit   = "audit"   // An audit entry of the runner is a decision.
	LineOutcome = "outcome" // An outcome is a decision too, unless an audit entry says the same.
	LineReceipt = "receipt" // It tells of a call that was refused or has arrived.
	LineStray   = "stray"   // It places an arrival that fits no call in its scenario.
	LineOpening = "open"
	LineAction  = "action"
	LineError   = "error"
	LineUnused  = "unused" // It is a report that is stale, or about no tool.
)
