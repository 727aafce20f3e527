package calls

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// findAmbiguity says why the records of one ID cannot be judged as one request, if they cannot.
func (w *worker) findAmbiguity(records []*model.Record) string {
	if namesSeveralScenarios(records) {
		w.survey.idsRestart = true
		scenarios := distinct(records, func(r *model.Record) string { return r.Event.Scenario })
		return "its records name the scenarios " + scenarios
	}
	if w.call.Run == "" && w.call.decidedRepeatedly(records) {
		w.survey.hasRunlessRetries = true
		if w.call.Assumed.IDsRestart {
			return "it has several decisions and no run ID, and request IDs restart in these logs"
		}
	}
	if w.evidence.HasRun {
		return ambiguityInRun(records)
	}
	return ""
}

func namesSeveralScenarios(records []*model.Record) bool {
	var first string
	for _, r := range records {
		scenario := r.Event.Scenario
		if Differ(first, scenario) && bench.Key(first) != bench.Key(scenario) {
			return true
		}
		if first == "" {
			first = scenario
		}
	}
	return false
}

// decidedRepeatedly reports whether one source has several decisions among some records.
func (c *Call) decidedRepeatedly(records []*model.Record) bool {
	// With more decisions than this, two are taken to share a source.
	var seen [maxCompared]*model.Record
	decisions := seen[:0]
	for _, r := range records {
		if !isDecision(r) {
			continue
		}
		sharesSource := func(other *model.Record) bool { return c.SameSource(r, other) }
		if len(decisions) == len(seen) || slices.ContainsFunc(decisions, sharesSource) {
			return true
		}
		decisions = append(decisions, r)
	}
	return false
}

// distinct lists the first few values that some records have.
func distinct(records []*model.Record, value func(*model.Record) string) string {
	var values []string
	for _, r := range records {
		if value(r) != "" {
			values = append(values, value(r))
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) > 4 {
		values = append(values[:3], fmt.Sprintf("%d more", len(values)-3))
	}
	return strings.Join(values, ", ")
}
