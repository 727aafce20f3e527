package replayed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

// ofSuite also says what a reader must know of a suite's scenario before they blame the gateway.
func ofSuite(s *rules.Summary, rule string, r *rules.Finding) catalogue.Finding {
	played := r.Suite.Played[slices.Index(r.Suite.Attempts, r.Attempt)]
	p, needs := *r.Problem, strings.Join(played.Needs, ", ")
	f := violation(r.Attempt, p, finding.Location{File: r.Suite.File, Line: played.Line})
	if played.IsUnsteady {
		f.Observed += "; it is unsteady, and did not fail when it was played again"
	}
	f.Observed += phrase.Prefixed("; the scenario needs the runner to pass on ", needs)
	if rule != rules.SuiteUnproven {
		f.Follows = cmp.Or(explainingDefect(explainersOfProblem[p.Cause], r.Attempt.Calls()...), sharedDefect(s, r))
		return f
	}
	f.Follows = defectBehind(p)
	f.Cause.Fix += phrase.Prefixed(settingAdvice, p.Setting)
	if p.Cause == check.RunnerFailed {
		f.Cause.Fix += phrase.Prefixed("; if the runner cannot meet a need, pass --without with it: ", needs)
	}
	return f
}

func violation(a *check.Attempt, p check.Problem, scenario finding.Location) catalogue.Finding {
	f := catalogue.Finding{
		Message: p.Text, Expected: p.Expected, Observed: p.Text, SideEffect: sideEffectOf(a), Cause: causeOfProblem(p),
		Script: a.Script,
	}
	if p.Call != nil {
		f.Example, f.Observed = p.Call.ID, story(p.Call)
		f.Evidence, f.Calls = slices.Clone(p.Call.Evidence), []*check.Call{p.Call}
	}
	f.Evidence = append(f.Evidence, scenario)
	return f
}

// sharedDefect returns the defect that a violation shares with others, or "". One bug may allow one call and deny
// another, so violations of one shape share a defect. A generated scenario has no shape, and takes that of the first
// written or shrunk scenario with the same kind of violation.
func sharedDefect(s *rules.Summary, r *rules.Finding) string {
	var shaped []check.Problem
	for _, suite := range s.Replay.Suites {
		for _, a := range suite.Attempts {
			if suite.Seed == nil {
				shaped = append(shaped, rules.ViolationsIn(a)...)
			}
		}
	}
	slices.SortStableFunc(shaped, func(a, b check.Problem) int { return cmp.Compare(rules.RuleOf(a), rules.RuleOf(b)) })
	p := *r.Problem
	if r.Suite.Seed != nil {
		i := slices.IndexFunc(shaped, func(other check.Problem) bool {
			return other.Cause == p.Cause && (p.Cause != check.AllowedAgainstPolicy || other.Rule == p.Rule)
		})
		if i < 0 {
			return ""
		}
		p = shaped[i]
	}
	for _, shape := range sharedShapes(p) {
		if i := slices.IndexFunc(shaped, func(other check.Problem) bool { return other.Diagnosis == shape }); i >= 0 {
			return defectOf(rules.RuleOf(shaped[i]), causeOfProblem(shaped[i]))
		}
	}
	return defectOf(rules.RuleOf(p), causeOfProblem(p))
}

// sharedShapes lists the shapes whose defect a violation belongs to, the likeliest first. A bug in one step also shows
// in the steps that build on it, and a rule that is looked up wrongly denies too much as well as too little.
func sharedShapes(p check.Problem) []string {
	const scopes, ofRules, changes = string(policy.Scopes), string(policy.Rules), string(policy.Changes)
	switch id := p.Diagnosis; {
	case id == changes:
		return []string{ofRules, id}
	case id == string(policy.Narrowing):
		return []string{scopes, id}
	case id != "":
		return []string{id}
	case p.Cause == check.DeniedAgainstPolicy:
		return []string{ofRules, changes, scopes, string(policy.Outage)}
	case p.Cause == check.ChainDiffers:
		return []string{"grant-shared"}
	}
	return nil
}
