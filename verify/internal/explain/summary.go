package explain

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
)

// summary is how the report begins: the proven score, with the worst thing found or what a PASS rests on.
func (a *Audit) summary(r *finding.Report) string {
	if r.Verdict == finding.Incomplete && !slices.ContainsFunc(a.Evidence.Items, holdsEvidence) {
		return fmt.Sprintf(
			"No result and no log record was found, in %s; check the path, or try govverify inspect on a file.",
			phrase.Plural(len(r.Inputs), "file"),
		)
	}
	if r.Verdict != finding.Pass && len(r.Cards) > 0 {
		return phrase.Suffixed(a.otherSubjects(), " ") + phrase.Suffixed(a.score(r), ". ") + a.worstCard(r)
	}
	traffic := fmt.Sprintf("%s reconciled (%d ran, %d blocked)",
		phrase.Plural(r.Traffic.Judged, "request"), r.Traffic.Executed, r.Traffic.Blocked)
	if r.Links.Inferred > 0 {
		traffic += fmt.Sprintf(", %d of them by inference and not by a request ID", r.Links.Inferred)
	}
	if r.Basis == finding.SelfReported {
		traffic += " on self-reported evidence"
	}
	if r.Totals.Waived > 0 {
		traffic += fmt.Sprintf(", with %s waived", phrase.Plural(r.Totals.Waived, "finding"))
	}
	return phrase.Suffixed(a.score(r), ", and ") + traffic + "." + a.coverage(r) + a.idleRules(r)
}

// idleRules names the team's own rules that had nothing to judge, since a PASS says nothing of them.
func (a *Audit) idleRules(r *finding.Report) string {
	var ids []string
	for _, status := range r.Rules {
		if status.Status == finding.NotEvaluated && a.Catalogue.Find(status.ID).Group == catalogue.Team {
			ids = append(ids, status.ID)
		}
	}
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return " Your rule " + ids[0] + " was not evaluated."
	}
	return " Your rules " + phrase.List(ids) + " were not evaluated."
}

func holdsEvidence(item *read.Item) bool {
	return item.Kind == read.Result || item.HasRecords() || item.Unreadable > 0 || item.Fault != nil
}

func (a *Audit) worstCard(r *finding.Report) string {
	card, calls := r.Cards[0], r.Defects[0].Requests
	isAboutCall := a.Catalogue.Find(card.Rule).Group == catalogue.Requests && card.RequestID != ""
	isAboutPass := card.Rule == rules.Contradicted || card.Rule == rules.Unwitnessed
	if isAboutCall && !isAboutPass && a.scoredPass(card.Scenario) {
		return card.Title + ", and the benchmark scored it PASS."
	}
	if isAboutCall && card.Scenario == "" && calls > 1 {
		return fmt.Sprintf("%s. It is one of %d such calls.", card.Title, calls)
	}
	return card.Title + "."
}
