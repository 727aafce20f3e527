package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// logRules ask whether the logs are there at all.
var logRules = []*Rule{
	{
		ID: "log-missing", Severity: finding.Gap, Item: Reconciled,
		CheckSummary: auditRoles,
	},
	{
		ID: "log-unrecognised", Severity: finding.Warning,
		CheckEvidence: faults(evidence.Unrecognised),
	},
}

func auditRoles(s *Summary, report func(Finding)) {
	e := s.Evidence
	proves := [model.LogRoles]string{
		model.Decision: "what was decided",
		model.Receipt:  "what the proxy believes that it did",
		model.Arrival:  "what really reached the tool",
	}
	var empty []finding.Location
	for _, f := range e.Files {
		if f.IsEmptyLog {
			empty = append(empty, finding.Location{File: f.Name})
		}
	}
	missing := slices.DeleteFunc([]model.Role{model.Decision, model.Receipt, model.Arrival}, e.HasLog)
	isForcedInVain := func(f evidence.File) bool { return f.IsReadInVain }
	isMild := !e.IsBundle && len(missing) == 1 && e.Has(model.Decision) && len(empty) == 0 &&
		s.Basis() != finding.NoBasis && !slices.ContainsFunc(e.Files, isForcedInVain)
	var cause Cause
	if e.IsBundle && len(missing) == model.LogRoles {
		cause = Cause{ID: "not-recorded"}
	}
	for _, role := range missing {
		isRequired := role == model.Arrival && e.Settings.RequireWitness
		report(Finding{
			Severity: warningIf(isMild && !isRequired),
			Subject:  role.String(),
			Evidence: empty[:min(len(empty), MaxCited)],
			Message:  fmt.Sprintf("there is no %s record, so nothing shows %s", role, proves[role]),
			Expected: fmt.Sprintf("a %s log lies with the evidence", role),
			Cause:    cause,
		})
	}
	t := s.Survey.Traffic
	if len(missing) < model.LogRoles && t.Judged+t.Ambiguous == 0 && t.Outside+t.Baseline > 0 {
		report(Finding{
			Subject: "requests",
			Message: fmt.Sprintf("no request is left to judge: %d lie outside the time window or the chosen run, "+
				"and %d are the baseline's", t.Outside, t.Baseline),
			Cause: Cause{ID: "nothing-to-judge"},
		})
	}
}
