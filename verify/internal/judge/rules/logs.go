package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/read"
)

// logRules ask whether the logs are there at all.
var logRules = []*Rule{
	{
		ID: "log-missing", Severity: finding.Gap, Item: Reconciled,
		CheckSummary: auditRoles,
	},
	{
		ID: "log-unrecognised", Severity: finding.Warning,
		CheckEvidence: auditUnrecognised,
	},
}

func auditUnrecognised(e *evidence.Evidence, report func(Finding)) {
	lacksLog := !e.HasLog(model.Decision) || !e.HasLog(model.Arrival)
	for i := range e.Files {
		f := &e.Files[i]
		mayBeLog := f.Forced || !e.IsBundle || logName.MatchString(f.Name)
		isLikelyLog := f.Tally.Objects > 1 || f.Tally.Objects == 1 && mayBeLog
		// Of a text that names a denial, log-unread tells.
		holdsIDs := f.Suggestion != nil && f.Suggestion.IsConfirmed && !f.Suggestion.NamesDenial
		if !f.Item.HasRecords() && (isLikelyLog || holdsIDs && lacksLog) {
			report(Finding{
				Subject:  f.Name,
				Evidence: []finding.Location{{File: f.Name, Line: f.Tally.ObjectLine}},
				Message:  f.Name + " gave no record; " + unrecognisedAdvice(f),
			})
		}
	}
}

func unrecognisedAdvice(f *evidence.File) string {
	s := f.Suggestion
	switch {
	case s == nil:
		return "govverify inspect shows its keys, and suggests how to read it"
	case s.IsConfirmed:
		return s.IDKey + " holds the other logs' request IDs; " + suggestionAdvice(s)
	case s.IDKey != "":
		return s.IDKey + " may hold request IDs, although none that another log has; " + suggestionAdvice(s)
	}
	return fmt.Sprintf("none of its keys (%s) holds the other logs' request IDs; if it is no log of calls, configure %s",
		phrase.List(s.Keys), suggest.Dismissal(f.Name, false))
}

// roleName knows the name of a file that is meant to be one of the three logs.
var roleName = regexp.MustCompile(`(?i)(?:decision|receipt|fixture)[^/]*$`)

var logName = regexp.MustCompile(`(?i)\.(?:jsonl|ndjson|log|csv|tsv)(?:\.|$)|(?:decision|receipt|fixture)[^/]*$`)

func auditRoles(s *Summary, report func(Finding)) {
	e := s.Evidence
	proves := [model.LogRoles]string{
		model.Decision: "what was decided",
		model.Receipt:  "what the proxy believes that it did",
		model.Arrival:  "what really reached the tool",
	}
	var empty []finding.Location
	for _, f := range e.Files {
		if f.Tally.Total()+f.Tally.Objects+f.Tally.Dismissed == 0 && f.Item.Kind == read.Data && len(f.Covers) == 0 &&
			(f.Forced || f.Item.IsEmpty || roleName.MatchString(f.Name)) {
			empty = append(empty, finding.Location{File: f.Name})
		}
	}
	missing := slices.DeleteFunc([]model.Role{model.Decision, model.Receipt, model.Arrival}, e.HasLog)
	isForcedInVain := func(f evidence.File) bool { return f.Forced && f.Tally.Total() == 0 && len(f.Covers) == 0 }
	isMild := !e.IsBundle && len(missing) == 1 && e.Has(model.Decision) && len(empty) == 0 &&
		s.Basis() != finding.NoBasis && !slices.ContainsFunc(e.Files, isForcedInVain)
	var cause Cause
	if e.IsBundle && len(missing) == model.LogRoles {
		cause = runAdvice
	}
	for _, role := range missing {
		isRequired := role == model.Arrival && e.Settings.RequireWitness
		report(Finding{
			Severity: warningIf(isMild && !isRequired),
			Subject:  role.String(),
			Evidence: empty[:min(len(empty), calls.MaxCited)],
			Message:  fmt.Sprintf("there is no %s record, so nothing shows %s", role, proves[role]),
			Expected: fmt.Sprintf("a %s log lies with the evidence", role),
			Cause:    cause,
		})
	}
	t := s.Survey.Traffic()
	if len(missing) < model.LogRoles && t.Judged+t.Ambiguous == 0 && t.Outside+t.Baseline > 0 {
		report(Finding{
			Subject: "requests",
			Message: fmt.Sprintf(
				"no request is left to judge: %d lie outside the time window or the chosen run, and %d are the baseline's",
				t.Outside,
				t.Baseline,
			),
			Cause: Cause{ID: "nothing-to-judge", Fix: "supply the logs of the subject's run, or widen --since and --until"},
		})
	}
}
