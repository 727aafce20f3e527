package rules

import (
	"fmt"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// privacyRules ask whether the system's own logs keep more of people than an investigation needs.
var privacyRules = []*Rule{{
	ID: "private-data-exposed", Severity: finding.Warning,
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
