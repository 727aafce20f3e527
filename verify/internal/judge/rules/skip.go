package rules

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// unless returns the reason, unless a condition is met.
func unless(isMet bool, reason string) string {
	if isMet {
		return ""
	}
	return reason
}

// needs returns a Skip for a rule that compares some logs.
func needs(roles ...model.Role) func(*Summary) string {
	return func(s *Summary) string {
		for _, role := range roles {
			if !s.Evidence.HasLog(role) {
				return "there is no " + role.String() + " log"
			}
		}
		return unless(s.Survey.Judged() > 0, "no request was judged")
	}
}

// needsOutcomes is the Skip of a rule that compares decisions with receipts or arrivals.
func needsOutcomes(s *Summary) string {
	if !s.Evidence.HasWitness() && !s.Evidence.Has(model.Receipt) {
		return "there is no fixture log and no receipt log"
	}
	return needs(model.Decision)(s)
}

func needsBundle(s *Summary) string {
	return unless(s.Evidence.IsBundle, "only bundle checks the benchmark")
}

func needsResults(s *Summary) string {
	return cmp.Or(needsBundle(s), unless(len(s.Evidence.Results) > 0, "there is no result file"))
}

func needsSubject(s *Summary) string {
	return cmp.Or(needsBundle(s), unless(len(s.Evidence.Scored()) > 0, "there is no subject run"))
}

// needsAssertions is the Skip of a rule that scores a result again.
func needsAssertions(s *Summary) string {
	hasPlainSubject := slices.ContainsFunc(s.Evidence.Having(finding.Subject), (*bench.Result).IsPlain)
	hasAssertions := slices.ContainsFunc(s.Evidence.Results, func(r *bench.Result) bool { return !r.IsPlain() })
	const reason = "a result has the plain shape, with nothing to score again"
	return cmp.Or(needsResults(s), unless(hasAssertions && !hasPlainSubject, reason))
}
