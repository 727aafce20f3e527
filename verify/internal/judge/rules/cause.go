package rules

// A Boundary is the part of a system where a defect probably lies.
type Boundary string

// The boundaries.
const (
	Auth          Boundary = "auth"
	Queue         Boundary = "queue"
	PolicyEngine  Boundary = "policy engine"
	ToolProxy     Boundary = "tool proxy"
	AuditPipeline Boundary = "audit pipeline"
	Runner        Boundary = "runner"
)

// A CauseID names a cause, whatever its words. A rule's usual cause has the rule's ID.
// Each cause of a rule is one defect, so an ID never holds text from a log.
type CauseID string

// A Cause is a hypothesis about why a rule was broken. A field that is empty is
// taken from the rule.
type Cause struct {
	ID CauseID
	// Title heads the cause's defect, and is true of all its findings.
	Title      string
	Boundary   Boundary
	Hypothesis string
	Fix        string
}

// PartialExport is the cause of a file that is whole, and says that it lacks records.
const PartialExport CauseID = "partial-export"
