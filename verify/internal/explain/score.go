package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// score leads the summary with the proven scores: the benchmark's, and then each suite's.
func (a *Audit) score(r *finding.Report) string {
	scores := a.benchmarkScores(r)
	for _, s := range r.Suites {
		score := fmt.Sprintf("%d of %d proven in %s", s.Proven, s.Scenarios, finding.SuiteTitle(s.Name))
		without := phrase.Prefixed("without ", strings.Join(s.Without, ", "))
		scores = append(scores, score+phrase.Aside(without))
	}
	return strings.Join(scores, ", ")
}

// benchmarkScores gives the proven score beside the claim. Of several subjects it gives the lowest. Without a subject it
// gives the score of a category's run, if there is one.
func (a *Audit) benchmarkScores(r *finding.Report) []string {
	subjects := r.Results[:len(a.Evidence.Having(finding.Subject))]
	if len(subjects) == 0 {
		return categoryScores(r)
	}
	least := slices.MinFunc(subjects, func(a, b finding.Result) int { return a.Proven - b.Proven })
	score := fmt.Sprintf("%d of %d proven (%d/%d claimed)",
		least.Proven, least.Counts.Total(), least.ClaimedPassed, least.ClaimedTotal)
	if len(subjects) > 1 {
		score += fmt.Sprintf(" in %s, the lowest of %d subjects", least.File, len(subjects))
	}
	return []string{score}
}

func categoryScores(r *finding.Report) (scores []string) {
	for _, result := range r.Results {
		if result.Role != finding.CategoryRun || len(result.Categories) == 0 {
			continue
		}
		count := fmt.Sprintf("%d of %d", result.Proven, result.Counts.Total())
		if result.Proven == result.Counts.Total() {
			count = fmt.Sprintf("All %d", result.Proven)
		}
		scores = append(scores, count+" scenarios of "+result.Categories[0].Name+" proven")
	}
	return slices.Compact(scores)
}

// otherSubjects says what to pass where a user's own result lies among those of other systems, as it does in the
// benchmark's checkout. It is empty if the logs have a run of every subject.
func (a *Audit) otherSubjects() string {
	subjects := a.Evidence.Having(finding.Subject)
	isUnlogged := func(r *bench.Result) bool { return !a.Summary.Replay.HasCalls(r) }
	logged := slices.DeleteFunc(slices.Clone(subjects), isUnlogged)
	isUnproven := func(r *bench.Result) bool { return a.Summary.Replay.Proven(r) == 0 }
	if len(logged) > 1 && !slices.ContainsFunc(subjects, isUnproven) || len(subjects) < 2 {
		return ""
	}
	// Without logs, the user's own result is the one that they took a checksum of.
	likely := logged
	if len(logged) == 0 {
		likely = slices.DeleteFunc(slices.Clone(subjects), a.isUnlisted)
	}
	own := "FILE"
	if len(likely) == 1 {
		own = likely[0].File
	}
	return fmt.Sprintf("These are the results of %d systems, and all are audited; to audit one alone, pass --subject %s.",
		len(subjects), own)
}

func (a *Audit) isUnlisted(r *bench.Result) bool {
	return slices.ContainsFunc(a.Evidence.Integrity.Faults, func(f bundle.Fault) bool {
		return f.Kind == bundle.Unlisted && f.File == r.File
	})
}
