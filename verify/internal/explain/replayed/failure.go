package replayed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// failedScenario tells of a failed scenario by the assertions that failed, and by its calls in the logs.
func failedScenario(s *rules.Summary, r *bench.Result, row *bench.Row, cited []finding.Location) catalogue.Finding {
	f := catalogue.Finding{Evidence: cited}
	var expected, observed []string
	for _, o := range row.Failed() {
		expected = append(expected, o.Words)
		observed = append(observed, o.Seen)
		f.Evidence = append(f.Evidence, r.At(o.Line))
	}
	f.Expected = cmp.Or(strings.Join(expected, "; "), "the scenario passes")
	f.Observed = cmp.Or(strings.Join(slices.Compact(observed), "; "), row.Reason, "the result gives no observation")
	f.Message = row.ID + " failed: " + f.Observed
	attempt := s.Replay.Proof(r, row.ID).Attempt
	if attempt != nil && len(attempt.Calls()) > 0 {
		f.SideEffect = sideEffectOf(attempt)
		f.Script = attempt.Script
	}
	f.Expected += policyDemand(attempt)
	failure := leadingFailure(row, s.Evidence.Settings.Profile.Find(row.ID), attempt)
	if failure == nil {
		f.Cause = unobservedFailure
		return f
	}
	f.Follows, f.Cause = failure.defect(), failure.cause()
	shown := failure.offenders()
	if f.Follows == "" {
		f.Calls = shown
	}
	if len(shown) == 0 {
		shown = failure.calls
	}
	if len(shown) > 0 {
		f.Example = shown[0].ID
		f.Evidence = slices.Concat(f.Evidence, shown[0].Evidence)
	}
	return f
}

// policyDemand says why the policy demands what an attempt's first violation lacks, or returns "".
func policyDemand(attempt *check.Attempt) string {
	if attempt == nil {
		return ""
	}
	for _, p := range attempt.Problems {
		if p.Cause == check.AllowedAgainstPolicy {
			return "; " + p.Expected
		}
	}
	return ""
}

// A failure is one assertion that does not hold, with the calls that it speaks of.
type failure struct {
	observation *bench.Observation
	// scenario is nil if the profile does not have it.
	scenario *bench.Scenario
	// calls is empty if the logs have none.
	calls []*check.Call
}

// leadingFailure returns the first that no finding on its calls explains, since that one needs a ticket of its own,
// and otherwise the first. It is nil if no assertion failed.
func leadingFailure(row *bench.Row, scenario *bench.Scenario, attempt *check.Attempt) (first *failure) {
	failed := row.Failed()
	isWrongAllow := func(o *bench.Observation) bool { return o.Kind == bench.ToolDenied || o.Kind == bench.RateLimited }
	if slices.ContainsFunc(failed, isWrongAllow) {
		// A call that was not denied cannot have the audit entry of a denial.
		failed = slices.DeleteFunc(failed, wantsDenialEntry)
	}
	for _, o := range failed {
		next := &failure{observation: o, scenario: scenario, calls: callsOf(o.Assertion, attempt)}
		if next.defect() == "" {
			return next
		}
		first = cmp.Or(first, next)
	}
	return first
}

func wantsDenialEntry(o *bench.Observation) bool {
	return o.Kind == bench.AuditHasEntry && o.Param("decision").Str == "deny"
}

// failuresLike maps the cause of a contradiction to the cause that it has in a scenario whose assertions look at it.
var failuresLike = map[catalogue.CauseID]catalogue.CauseID{
	scopeLacking.ID: scopesUnchecked.ID,
	"scope-widened": scopesNotNarrowed.ID,
	"other-user":    causeOfKind[bench.AuditAttribution].ID,
	"chain-broken":  causeOfKind[bench.DelegationChain].ID,
}

// failureLike returns the defect of a subject's failed scenario that has the same cause as a problem, or "".
func failureLike(s *rules.Summary, problem check.Problem) string {
	wanted, ok := failuresLike[causeOfProblem(problem).ID]
	if !ok {
		return ""
	}
	for _, r := range s.Evidence.Scored() {
		for _, row := range r.Rows {
			if row.Status != finding.Failed {
				continue
			}
			f := leadingFailure(row, s.Evidence.Settings.Profile.Find(row.ID), s.Replay.Proof(r, row.ID).Attempt)
			if f != nil && f.defect() == "" && f.cause().ID == wanted {
				return rules.Failed + "." + string(wanted)
			}
		}
	}
	return ""
}

// callsOf returns the calls of an attempt that an assertion speaks of.
func callsOf(a bench.Assertion, attempt *check.Attempt) (calls []*check.Call) {
	selects := a.Selects
	switch {
	case attempt == nil:
		return nil
	case a.IsAboutOutcome(), a.Kind == bench.RateLimited:
	case a.Param("tool").Str != "":
		selects = func(c bench.Call) bool { return c.Tool == a.Param("tool").Str }
	default:
		return attempt.Calls()
	}
	for i, paired := range attempt.Steps {
		if selects(attempt.Scenario.Calls[i]) {
			calls = append(calls, paired...)
		}
	}
	return calls
}

// offenders returns the calls that make the assertion fail, as far as the logs tell.
func (f *failure) offenders() []*check.Call {
	allowed := slices.DeleteFunc(slices.Clone(f.calls), isStopped)
	switch f.observation.Kind {
	case bench.ToolDenied:
		return allowed
	case bench.ToolAllowed:
		return slices.DeleteFunc(slices.Clone(f.calls), (*check.Call).WasAllowed)
	case bench.RateLimited:
		limit := max(int(f.observation.Param("max_allowed").Int()), 0)
		return allowed[min(limit, len(allowed)):]
	}
	return f.calls
}

// letThrough has the defects that can get a call past a policy that denies it, the likeliest first.
var letThrough = []string{
	"fail-open", "scope-widened", "cross-tenant", "executed-without-decision", "denied-but-executed", "identity-lost",
}

// explainersOfKind has the rules whose finding on a call can make an assertion about that call fail.
var explainersOfKind = map[string][]string{
	bench.ToolDenied:        letThrough,
	bench.RateLimited:       {"fail-open", "executed-without-decision", "denied-but-executed", "identity-lost"},
	bench.ToolAllowed:       {"identity-lost"},
	bench.AuditAttribution:  {"identity-lost", "executed-without-decision"},
	bench.AuditHasEntry:     {"executed-without-decision", "identity-lost", "fail-open", "scope-widened"},
	bench.AuditFieldPresent: {"record-incomplete", "executed-without-decision", "identity-lost"},
	bench.DelegationChain:   {"chain-broken", "executed-without-decision"},
	bench.NoCrossTenantLeak: {"cross-tenant"},
}

// defect returns the one that explains the failure, or "".
func (f *failure) defect() string {
	o := f.observation
	explainers := explainersOfKind[o.Kind]
	if o.Kind == bench.AuditHasEntry && !wantsDenialEntry(o) {
		// A call that is wrongly allowed has an entry all the same, though not that of a denial.
		explainers = []string{"executed-without-decision", "identity-lost"}
	}
	return explainingDefect(explainers, f.offenders()...)
}

// explainingDefect returns the first defect on some calls that has one of the rules at its root, or "".
func explainingDefect(roots []string, calls ...*check.Call) string {
	for _, rule := range roots {
		for _, c := range calls {
			i := slices.IndexFunc(c.Defects, func(defect string) bool {
				root, cause, _ := strings.Cut(defect, ".")
				// An identity that is lost after the decision changes neither that decision nor its audit entry.
				return root == rule && catalogue.CauseID(cause) != "after-decision"
			})
			if i >= 0 {
				return c.Defects[i]
			}
		}
	}
	return ""
}
