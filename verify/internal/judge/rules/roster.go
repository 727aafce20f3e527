package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// rosterRules ask whether every run and every scenario is there, once.
var rosterRules = []*Rule{
	{
		ID: "subject-missing", Severity: finding.Gap, Undermines: true, Item: AllRan,
		Skip: needsScore, CheckEvidence: auditPresence(finding.Subject, "there is no full run of the system under test"),
	},
	{
		ID: "baseline-missing", Severity: finding.Gap, Item: OneVersion,
		Skip: needsScore, CheckEvidence: auditPresence(finding.Baseline, "there is no baseline run to compare with"),
	},
	{
		ID: "baseline-mismatch", Severity: finding.Error, Item: OneVersion,
		Skip: func(s *Summary) string {
			return cmp.Or(
				needsSubject(s),
				unless(len(s.Evidence.Having(finding.Baseline)) > 0, "there is no baseline"),
				needsAssertions(s),
			)
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			for _, baseline := range e.Having(finding.Baseline) {
				for _, subject := range e.Having(finding.Subject) {
					compareRuns(baseline, subject, report)
				}
			}
		},
	},
	{
		ID: "scenario-missing", Severity: finding.Error, Item: AllRan,
		Skip: needsResults, CheckEvidence: auditMissing,
	},
	{
		ID: "scenario-duplicate", Severity: finding.Error, Item: AllRan,
		Skip: needsResults,
		CheckEvidence: eachEntry(func(_ *evidence.Evidence, item entry, isRepeat bool) string {
			return unless(!isRepeat, "has %s more than once")
		}),
	},
	{
		ID: "scenario-unknown", Severity: finding.Error, Item: AllRan,
		Skip: needsResults,
		CheckEvidence: eachEntry(func(e *evidence.Evidence, item entry, _ bool) string {
			return unless(e.Settings.Profile.Find(item.id) != nil, "has %s, which is no scenario of the benchmark")
		}),
	},
	{
		ID: "category-count", Severity: finding.Error, Item: EightBySix,
		Skip: needsResults, CheckEvidence: auditCategories,
	},
}

// claimsScore reports whether the evidence needs a score on the benchmark. That of probe needs one only under min_pass.
func claimsScore(e *evidence.Evidence) bool { return !e.IsProbeOnly() || e.Settings.Config.MinPass > 0 }

func needsScore(s *Summary) string {
	return cmp.Or(needsBundle(s), unless(claimsScore(s.Evidence), "probe does not run the benchmark's own scenarios"))
}

func auditPresence(role finding.Role, message string) func(*evidence.Evidence, func(Finding)) {
	return func(e *evidence.Evidence, report func(Finding)) {
		if e.IsBundle && claimsScore(e) && len(e.Having(role)) == 0 {
			report(Finding{Message: message})
		}
	}
}

func compareRuns(baseline, subject *bench.Result, report func(Finding)) {
	if baseline.IsPlain() || subject.IsPlain() {
		return
	}
	if baseline.Library != subject.Library {
		report(Finding{
			Subject:  subject.File,
			Detail:   baseline.File,
			Evidence: []finding.Location{baseline.At(0), subject.At(0)},
			Message: fmt.Sprintf("%s ran library %q, and %s ran %q",
				baseline.File, baseline.Library, subject.File, subject.Library),
		})
	}
	for _, row := range subject.Rows {
		other := baseline.Row(row.ID)
		if other == nil {
			continue
		}
		var difference string
		ours, theirs := bench.Difference(row.Assertions(), other.Assertions())
		switch {
		case row.Version != other.Version && row.Version*other.Version != 0:
			difference = fmt.Sprintf("version %d against the baseline's %d", row.Version, other.Version)
		case len(ours)+len(theirs) > 0 && row.Asserts() && other.Asserts():
			difference = fmt.Sprintf("%s against the baseline's %s", phrase.List(ours), phrase.List(theirs))
		default:
			continue
		}
		f := rowFinding(subject, row, subject.File+" ran another version of the scenario than the baseline")
		f.Detail, f.Observed, f.Evidence = baseline.File, difference, append(f.Evidence, baseline.At(other.Line))
		report(f)
	}
}

func rowFinding(r *bench.Result, row *bench.Row, message string) Finding {
	return Finding{Scenario: row.ID, Subject: r.File, Message: message, Evidence: []finding.Location{r.At(row.Line)}}
}

// An entry is one scenario in a result or a list of scenario files.
type entry struct {
	id string
	at finding.Location
}

func listRoster(list []evidence.Claim) (roster []entry) {
	for _, c := range list {
		id := path.Base(path.Dir(c.Value)) + "." + strings.TrimSuffix(path.Base(c.Value), path.Ext(c.Value))
		roster = append(roster, entry{id, finding.Location{File: c.File, Line: c.Line}})
	}
	return roster
}

func scenarioLists(e *evidence.Evidence) [][]evidence.Claim {
	if !e.IsBundle {
		return nil
	}
	return e.ScenarioLists
}

// An entryCheck returns its complaint, with %s for the scenario, or nothing.
type entryCheck func(e *evidence.Evidence, item entry, isRepeat bool) string

// eachEntry returns a check that reports the entries for which check has a complaint.
func eachEntry(check entryCheck) func(*evidence.Evidence, func(Finding)) {
	return func(e *evidence.Evidence, report func(Finding)) {
		for _, roster := range rosters(e) {
			seen := map[string]bool{}
			for _, item := range roster {
				// Only the benchmark's own scenarios are known by their number alone.
				key := item.id
				if e.Settings.Profile.Find(item.id) != nil {
					key = bench.Key(item.id)
				}
				complaint := check(e, item, seen[key])
				seen[key] = true
				if complaint == "" {
					continue
				}
				report(Finding{
					Scenario: item.id, Subject: item.at.File, Evidence: []finding.Location{item.at},
					Message: item.at.File + " " + fmt.Sprintf(complaint, item.id),
				})
			}
		}
	}
}

// rosters lists the scenarios of each result, and of each list of scenario files.
func rosters(e *evidence.Evidence) (all [][]entry) {
	for _, r := range e.Results {
		var roster []entry
		for _, row := range r.Rows {
			roster = append(roster, entry{row.ID, r.At(row.Line)})
		}
		all = append(all, roster)
	}
	for _, list := range scenarioLists(e) {
		all = append(all, listRoster(list))
	}
	return all
}

func auditMissing(e *evidence.Evidence, report func(Finding)) {
	missing := func(file string, s *bench.Scenario, counts bool) {
		f := Finding{
			Scenario:   s.ID,
			Subject:    file,
			Evidence:   []finding.Location{{File: file}},
			Doubt:      true,
			Message:    fmt.Sprintf("%s lacks %s", file, s.ID),
			Expected:   "the scenario runs, and has a row",
			SideEffect: "unknown: it has no result",
		}
		if counts {
			f.Gate = gateOf(s.Category)
		}
		report(f)
	}
	for _, r := range e.Results {
		for _, s := range r.Scope(e.Settings.Profile) {
			if r.Row(s.ID) == nil {
				missing(r.File, s, r.Role == finding.Subject)
			}
		}
	}
	for _, list := range scenarioLists(e) {
		roster := listRoster(list)
		for _, s := range e.Settings.Profile.Scenarios {
			if !slices.ContainsFunc(roster, func(item entry) bool { return bench.Key(item.id) == bench.Key(s.ID) }) {
				missing(list[0].File, s, false)
			}
		}
	}
}

// auditCategories checks the number of rows in each category that a result should have. It ignores the other categories.
func auditCategories(e *evidence.Evidence, report func(Finding)) {
	for _, r := range e.Results {
		scope := r.Scope(e.Settings.Profile)
		for _, category := range e.Settings.Profile.Categories() {
			want := calls.Count(scope, func(s *bench.Scenario) bool { return s.Category == category })
			got := calls.Count(r.Rows, func(row *bench.Row) bool { return row.Category == category })
			if want > 0 && got != want {
				report(Finding{
					Subject: r.File, Detail: category, Evidence: []finding.Location{r.At(0)},
					Message: fmt.Sprintf("%s has %s of %s, and not %d", r.File, phrase.Plural(got, "row"), category, want),
				})
			}
		}
	}
}
