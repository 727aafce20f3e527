package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// pinRules ask which commit of the benchmark was run.
var pinRules = []*Rule{
	{
		ID: "pin-missing", Severity: finding.Gap, Item: Pinned,
		Skip: needsBundle,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if e.IsBundle && len(e.Commits) == 0 && !hasFault(e, evidence.PinMalformed) {
				report(Finding{Message: "nothing names the benchmark's commit"})
			}
		},
	},
	{
		ID: "pin-malformed", Severity: finding.Error, Item: Pinned,
		Skip: needsBundle,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if e.IsBundle {
				faults(evidence.PinMalformed)(e, report)
			}
		},
	},
	{
		ID: "pin-mismatch", Severity: finding.Error, Item: Pinned,
		Skip: func(s *Summary) string {
			return cmp.Or(needsBundle(s), unless(len(s.Evidence.Commits) > 0, "nothing names a commit"))
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if !e.IsBundle || len(e.Commits) == 0 || e.Commit() != "" {
				return
			}
			f := Finding{Message: "the sources of the benchmark's commit disagree"}
			var claims []string
			for _, c := range e.Commits {
				claims = append(claims, fmt.Sprintf("%s says %s", c.File, c.Value))
				if !strings.HasPrefix(c.File, "--") {
					f.Evidence = append(f.Evidence, finding.Location{File: c.File, Line: c.Line})
				}
			}
			f.Observed = strings.Join(claims, "; ")
			f.Message, f.Detail = f.Message+": "+f.Observed, f.Observed
			report(f)
		},
	},
	{
		ID: "checkout-dirty", Severity: finding.Error, Undermines: true,
		Skip: func(s *Summary) string {
			return unless(s.Evidence.HasCheckout, "neither --checkout nor a manifest shows a git checkout")
		},
		CheckEvidence: faults(evidence.CheckoutDirty),
	},
}
