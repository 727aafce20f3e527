package source

import "github.com/govverify/govverify/verify/internal/model"

const runRequired = 1<<model.Timestamp | 1<<model.Verdict | 1<<model.Tool

// The producers of the log that govverify run writes of a benchmark's runner. They are
// two sources, so that an allow in the one account lifts no denial in the other.
var (
	// RunAudit has the system's audit entries.
	RunAudit = &model.Producer{Name: "govverify run", Required: runRequired, OfRun: true}
	// RunOutcome has what the runner said of each call, as decisions and as receipts.
	RunOutcome = &model.Producer{Name: "govverify run, outcomes", Required: runRequired, OfRun: true, Unaudited: true}
)
