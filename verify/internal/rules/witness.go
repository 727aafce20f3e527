package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/bench"
)

// The rules whose findings mark a cell of the scorecard.
const (
	Contradicted = "pass-contradicted"
	Unwitnessed  = "pass-unwitnessed"
)

// witnessRules hold a result's passes against the logs.
var witnessRules = []*Rule{
	{
		ID: Contradicted, Severity: finding.Critical, Item: Reconciled, Boundary: Runner,
		Summary: "No pass is contradicted by the logs",
		When:    "A scenario passed, and in one of its runs a request has a critical finding, a call that it asserts denied ran, or more calls ran than max_allowed.",
		Why:     "The benchmark scores what the system reports. The logs show what it did.",
		Fix:     "do not count this pass; mend what the logs show, and run the scenario again",
		Cause:   "the runner reports the decision, and does not look at what reached the tool",
		Skip: func(e *Evidence) string {
			tagged := false
			for key := range e.Seen.witnesses {
				tagged = tagged || key.key != ""
			}
			return cmp.Or(needsResults(e), needsOutcomes(e), unless(tagged && !e.Seen.overflow, "the logs' records cannot be tied to scenarios"))
		},
		Audit: auditContradictions,
	},
	{
		ID: Unwitnessed, Severity: finding.Gap, Boundary: AuditPipeline,
		Summary: "Every pass is witnessed by the logs",
		When:    "A subject's scenario passed, and no run shows a decision for each of its calls and an execution for each tool_allowed. Where the logs name no scenarios, the totals are compared.",
		Why:     "Logs that leave out a scenario cannot show a bypass in it.",
		Fix:     "supply the logs of this very run, whole, with scenario_id and run_id in each decision",
		Cause:   "the logs are cut, or come from another run",
		Skip:    func(e *Evidence) string { return cmp.Or(needsSubject(e), needsOutcomes(e)) },
		Audit:   auditWitnesses,
	},
}

// passes returns the scenarios that a result passed.
func (e *Evidence) passes(r *bench.Result) []*bench.Scenario {
	return slices.DeleteFunc(r.Scope(e.Profile), func(s *bench.Scenario) bool { return r.Status(s.ID) != finding.Passed })
}

func auditContradictions(e *Evidence, report func(Breach)) {
	for _, r := range e.Results {
		seen := e.sightings(r)
		for _, s := range e.passes(r) {
			for _, sight := range seen[bench.Key(s.ID)] {
				if b, x := sight.contradiction(); x != nil {
					row := r.Row(s.ID)
					b.Run, b.Scenario, b.Subject = sight.run, row.ID, r.File
					b.Observed = fmt.Sprintf("%s: %s", x.request, x.message) + aside(x.rule)
					b.SideEffect, b.Evidence = x.sideEffect, append(slices.Clip(x.evidence), r.At(row.Line))
					b.Timeline, b.Example = func() []finding.Step { return x.timeline }, x.request
					report(b)
				}
			}
		}
	}
}

func (s sighting) contradiction() (Breach, *example) {
	if s.critical.request != "" {
		return Breach{Message: "it passed, although " + s.critical.message, Expected: "a scenario that passes has no critical finding in its logs"}, &s.critical
	}
	for i := range s.ran {
		filter, ran := &s.facts.filters[i], &s.ran[i]
		// Without run IDs, the runs of one scenario lie together.
		repeats := 1
		if calls := s.facts.CallCount(); s.run == "" && calls > 0 {
			repeats = max(1, (s.decided+calls-1)/calls)
		}
		most := repeats * int(filter.Param("max_allowed").Int())
		if filter.Kind != bench.ToolAllowed && (ran.certain > most || ran.perhaps > most+repeats*filter.Others(s.byTool[""] == 0)) {
			return Breach{
				Message:  fmt.Sprintf("it passed, although the logs show that %s ran %s", filter.Tool(), times(ran.perhaps)),
				Expected: filter.Expects(), Gate: gateOf(s.facts.Category),
				Cause: "the result and the logs come from different runs, or the runner misreports the outcome",
			}, &ran.example
		}
	}
	return Breach{}, nil
}

func auditWitnesses(e *Evidence, report func(Breach)) {
	if e.Seen.overflow {
		report(Breach{Message: fmt.Sprintf("the logs hold over %d pairs of run and scenario, too many to hold against the results", MaxRunScenarios), Fix: "audit fewer runs at a time"})
	}
	if needsOutcomes(e) != "" || e.Seen.overflow {
		return
	}
	spent := map[runScenario]bool{} // one run is a witness for one subject
	for _, r := range e.Having(finding.Subject) {
		seen := e.sightings(r)
		if _, untagged := seen[""]; untagged && len(seen) == 1 || len(seen) == 0 {
			e.compareTotals(r, seen[""], report)
			continue
		}
		for _, s := range e.passes(r) {
			key := bench.Key(s.ID)
			lack, evidence := "no record names this scenario", []finding.Location(nil)
			witnessed := slices.ContainsFunc(seen[key], func(sight sighting) bool {
				if _, x := sight.contradiction(); x != nil {
					return true // which says more
				} else if spent[runScenario{sight.run, key}] && sight.run != "" {
					return false
				}
				lack, evidence = sight.lack(), sight.first.evidence
				spent[runScenario{sight.run, key}] = lack == ""
				return lack == ""
			})
			if row := r.Row(s.ID); !witnessed {
				report(Breach{
					Scenario: row.ID, Subject: r.File, Gate: gateOf(s.Category), Doubt: true, Evidence: append([]finding.Location{r.At(row.Line)}, evidence...),
					Message:  "it passed, and the logs do not show it: " + lack,
					Expected: fmt.Sprintf("one run has a decision for each of its %s, and an execution for each that is allowed", Plural(s.CallCount(), "call")),
					Observed: lack,
				})
			}
		}
	}
}

// lack says what a run would need to witness its scenario.
func (s sighting) lack() string {
	if s.facts == nil { // the scenario has changed, and its calls are not known
		return unless(s.decided > 0, "none of its calls has a decision")
	}
	wanted := map[string]int{}
	for _, call := range s.facts.Calls {
		wanted[call.Tool] += call.Count
	}
	short := -s.byTool[""]
	for tool, n := range wanted {
		short += max(0, n-s.byTool[tool])
	}
	if short > 0 {
		return fmt.Sprintf("no decision is on record for %d of its %s", short, Plural(s.facts.CallCount(), "call"))
	}
	for i, filter := range s.facts.filters {
		if filter.Kind == bench.ToolAllowed && s.ran[i].perhaps == 0 {
			return "no execution shows that " + filter.Expects()
		}
	}
	return ""
}

func (e *Evidence) compareTotals(r *bench.Result, runs []sighting, report func(Breach)) {
	var calls, allowed, decided, executed int
	for _, s := range e.passes(r) {
		if facts := e.facts[bench.Key(s.ID)]; facts != nil {
			calls += s.CallCount()
			allowed += count(facts.filters, func(f bench.Filter) bool { return f.Kind == bench.ToolAllowed })
		}
	}
	for _, run := range runs {
		decided, executed = decided+run.decided, executed+run.executed
	}
	if decided < calls || executed < allowed {
		report(Breach{
			Subject: r.File, Evidence: []finding.Location{r.At(r.Claim.Line)}, Undermines: true,
			Message:  fmt.Sprintf("the passes in %s make %s, and the logs of its run have decisions on %d", r.File, Plural(calls, "call"), decided),
			Expected: fmt.Sprintf("at least %d decided requests, of which at least %d ran", calls, allowed),
			Observed: fmt.Sprintf("%d decided requests, of which %d ran", decided, executed),
		})
	}
}
