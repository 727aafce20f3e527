package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// pinRules ask which commit of the benchmark was run.
var pinRules = []*Rule{
	{
		ID: "pin-missing", Severity: finding.Gap, Item: Pinned,
		Skip: needsBundle,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if e.IsBundle && len(e.Commits) == 0 &&
				!slices.ContainsFunc(e.Integrity.Faults, func(f bundle.Fault) bool { return f.Kind == bundle.PinMalformed }) {
				report(Finding{Message: "nothing names the benchmark's commit"})
			}
		},
	},
	{
		ID: "pin-malformed", Severity: finding.Error, Item: Pinned,
		Skip: needsBundle,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if e.IsBundle {
				faults("pins nothing", bundle.PinMalformed)(e, report)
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
			return unless(len(checkouts(s.Evidence)) > 0, "neither --checkout nor a manifest shows a git checkout")
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			checkouts := checkouts(e)
			for _, source := range slices.Sorted(maps.Keys(checkouts)) {
				changed := checkouts[source].Changed
				if len(changed) > 0 {
					f := Finding{
						Subject: source,
						Detail:  strings.Join(changed, " "),
						Message: fmt.Sprintf("%s shows changes to the benchmark: %s", source, phrase.List(changed)),
					}
					if source != "--checkout" {
						f.Evidence = []finding.Location{{File: source}}
					}
					report(f)
				}
			}
		},
	},
}

func checkouts(e *evidence.Evidence) map[string]*bundle.Checkout {
	all := map[string]*bundle.Checkout{}
	if e.Settings.Checkout != nil {
		all["--checkout"] = e.Settings.Checkout
	}
	for name, m := range e.Integrity.Manifests {
		if m.Checkout != nil && e.IsBundle {
			all[name] = m.Checkout
		}
	}
	return all
}
