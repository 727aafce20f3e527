package rules

import (
	"fmt"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// privacyRules ask whether the system's own logs keep more of people than an investigation needs.
var privacyRules = []*Rule{{
	ID: "private-data-exposed", Severity: finding.Warning, Boundary: AuditPipeline,
	Title:   "Decisions or receipts hold private data",
	Summary: "Decisions and receipts hold no private data",
	When: "A decision or a receipt holds a payment card's number, a national ID number or the whole body of a " +
		"message. An arrival is spared, since a witness is there to record what arrived.",
	Why:   "An audit log is kept for years, and is read by more people than the data was meant for.",
	Fix:   "log arguments_hash in place of the arguments, or redact these values where the record is written",
	Cause: "arguments or answers are logged whole",
	Skip: func(s *Summary) string {
		records := s.Evidence.Records[model.Decision] + s.Evidence.Records[model.Receipt]
		return unless(records > 0, "there are no decisions or receipts")
	},
	CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
		if r.Event.Role != model.Private {
			return nil
		}
		f := aboutRecord(e, r, fmt.Sprintf("%s holds %s", e.FileOf(r).Name, r.Event.Reason))
		f.Detail += r.Event.Reason
		f.Expected = "no private data is written to the audit log"
		f.SideEffect = "whoever can read the file can read it"
		return f
	},
}}
