package rules

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

func auditPresence(role finding.Role) audit {
	return func(e *evidence.Evidence, report Report) {
		if e.ClaimsScore() && len(e.Having(role)) == 0 {
			report(&Finding{Case: "no-run"})
		}
	}
}

func auditBaselines(e *evidence.Evidence, report Report) {
	for _, baseline := range e.Having(finding.Baseline) {
		for _, subject := range e.Having(finding.Subject) {
			if !baseline.IsPlain() && !subject.IsPlain() {
				compareRuns(baseline, subject, report)
			}
		}
	}
}

// compareRuns asks whether two results ran one version of the benchmark.
func compareRuns(baseline, subject *bench.Result, report Report) {
	if baseline.Library != subject.Library {
		f := &Finding{Subject: subject.File, Detail: baseline.File, Case: "other-library"}
		report(f.with(strconv.Quote(baseline.Library), strconv.Quote(subject.Library)).citing(baseline.At(0)).citing(subject.At(0)))
	}
	for _, row := range subject.Rows {
		other := baseline.Row(row.ID)
		if other == nil {
			continue
		}
		differs := func(name, ours, theirs string) {
			report(aboutRow(subject, row, name, baseline.File).with(ours, theirs).citing(baseline.At(other.Line)))
		}
		switch ours, theirs := bench.Difference(row.Assertions(), other.Assertions()); {
		case row.Version != other.Version && row.Version*other.Version != 0:
			differs("other-version", strconv.Itoa(row.Version), strconv.Itoa(other.Version))
		case len(ours)+len(theirs) > 0 && row.Asserts() && other.Asserts():
			differs("other-assertions", phrase.List(ours), phrase.List(theirs))
		}
	}
}

// A roster is the scenarios of a result, or of a list of scenario files.
type roster struct {
	file    string
	result  *bench.Result
	entries []entry
	// wanted has the scenarios that it should have.
	wanted []*bench.Scenario
}

type entry struct {
	id   string
	line int
}

func rosters(e *evidence.Evidence) (all []roster) {
	for _, result := range e.Results {
		r := roster{file: result.File, result: result, wanted: result.Scope(e.Settings.Profile)}
		for _, row := range result.Rows {
			r.entries = append(r.entries, entry{row.ID, row.Line})
		}
		all = append(all, r)
	}
	if !e.IsBundle {
		return all
	}
	for _, list := range e.ScenarioLists {
		r := roster{file: list[0].File, wanted: e.Settings.Profile.Scenarios}
		for _, c := range list {
			id := path.Base(path.Dir(c.Value)) + "." + strings.TrimSuffix(path.Base(c.Value), path.Ext(c.Value))
			r.entries = append(r.entries, entry{id, c.Line})
		}
		all = append(all, r)
	}
	return all
}

func (r roster) about(item entry, name string) *Finding {
	f := aboutFile(finding.Location{File: r.file, Line: item.line}, name, "")
	f.Scenario, f.Result = item.id, r.result
	return f
}

func auditMissing(e *evidence.Evidence, report Report) {
	for _, r := range rosters(e) {
		for _, s := range r.wanted {
			if !slices.ContainsFunc(r.entries, func(item entry) bool { return bench.Key(item.id) == bench.Key(s.ID) }) {
				report(r.about(entry{id: s.ID}, "missing"))
			}
		}
	}
}

func auditDuplicates(e *evidence.Evidence, report Report) {
	for _, r := range rosters(e) {
		seen := map[string]bool{}
		for _, item := range r.entries {
			// Only the benchmark's own scenarios are known by their number alone.
			key := item.id
			if e.Settings.Profile.Find(item.id) != nil {
				key = bench.Key(item.id)
			}
			if seen[key] {
				report(r.about(item, "duplicate"))
			}
			seen[key] = true
		}
	}
}

func auditUnknown(e *evidence.Evidence, report Report) {
	for _, r := range rosters(e) {
		for _, item := range r.entries {
			if e.Settings.Profile.Find(item.id) == nil {
				report(r.about(item, "unknown"))
			}
		}
	}
}

// auditCategories checks the number of rows in each category that a result should have. It ignores the other categories.
func auditCategories(e *evidence.Evidence, report Report) {
	for _, r := range e.Results {
		scope := r.Scope(e.Settings.Profile)
		for _, category := range e.Settings.Profile.Categories() {
			want := calls.Count(scope, func(s *bench.Scenario) bool { return s.Category == category })
			got := calls.Count(r.Rows, func(row *bench.Row) bool { return row.Category == category })
			if want > 0 && got != want {
				report(aboutFile(r.At(0), "other-count", category).with(phrase.Plural(got, "row"), strconv.Itoa(want)))
			}
		}
	}
}
