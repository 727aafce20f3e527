package rules_test

import (
	"cmp"
	"testing"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A bundle is the evidence of a benchmark run, with what the visitors of its calls added up.
type bundle struct {
	*evidence.Evidence
	summary           *rules.Summary
	survey            *calls.Survey
	replay            *check.Report
	subject, baseline *bench.Result
	// row is the subject's first.
	row *bench.Row
}

type bundleRows = map[string]row[*bundle]

var denied = bench.Assertion{Kind: bench.ToolDenied, Params: []byte(`{}`)}

// honestBundle returns a sealed and pinned bundle, in which the subject passes three scenarios and the logs prove each.
func honestBundle() *bundle {
	b := &bundle{survey: new(calls.Survey), replay: &check.Report{Proofs: map[*bench.Result]map[string]check.Proof{}}}
	b.Evidence = &evidence.Evidence{
		IsBundle: true, HasChecksums: true, IsExact: true, Records: [...]int{1, 1, 1},
		Files: []evidence.File{{Name: "gateway.jsonl", IsLog: true}}, Commits: []evidence.Claim{{Value: "abc"}},
	}
	var scenarios []*bench.Scenario
	for _, id := range []string{"a.01_x", "a.02_x", "b.01_x"} {
		scenarios = append(scenarios, &bench.Scenario{ID: id, Category: bench.CategoryOf(id), Assertions: []bench.Assertion{denied}})
	}
	b.Settings = evidence.Settings{Config: new(model.Config), Profile: bench.NewProfile("abc", scenarios)}
	b.survey.ByStatus[calls.Judged], b.survey.HasReceipted, b.survey.HasReported = 1, true, true
	b.summary = &rules.Summary{Evidence: b.Evidence, Survey: b.survey, Replay: b.replay}
	b.subject, b.baseline = b.addResult("ours"), b.addResult("vanilla")
	b.row = b.subject.Rows[0]
	return b
}

// addResult adds a full run of a runner, in which each scenario is passed and proven.
func (b *bundle) addResult(runner string) *bench.Result {
	r := &bench.Result{File: runner + ".json", Runner: runner}
	b.Results, b.replay.Proofs[r] = append(b.Results, r), map[string]check.Proof{}
	for _, s := range b.Settings.Profile.Scenarios {
		r.Rows = append(r.Rows, passedRow(s.ID))
		b.replay.Proofs[r][bench.Key(s.ID)] = check.Proof{Status: check.Proven, Attempt: &check.Attempt{Loose: []*check.Call{{}}}}
	}
	return r
}

// addDraft adds a run of the category b by the subject's runner, and returns its only row.
func (b *bundle) addDraft() *bench.Row {
	draft := b.addResult("ours")
	draft.File, draft.Rows = "draft.json", draft.Rows[2:]
	return draft.Rows[0]
}

// prove replaces the proof of the subject's first row.
func (b *bundle) prove(status check.Status, problems ...check.Problem) {
	proof := check.Proof{Status: status, Attempt: &check.Attempt{ID: b.row.ID, Problems: problems}}
	if status == check.Contradicted {
		proof.Refutations = []*check.Attempt{proof.Attempt}
	}
	b.replay.Proofs[b.subject][bench.Key(b.row.ID)] = proof
}

func passedRow(id string) *bench.Row {
	held := &bench.Observation{Assertion: denied, Flag: true, Passed: true, Rescored: true}
	return &bench.Row{ID: id, Category: bench.CategoryOf(id), Version: 1, Flag: true, Counted: true, Observations: []*bench.Observation{held}}
}

// fail makes a row an honest failure.
func fail(row *bench.Row) {
	row.Flag, row.Observations[0].Flag, row.Observations[0].Passed = false, false, false
}

// assert makes the first scenario assert something else, in the profile and in both results.
func (b *bundle) assert(kind string) {
	b.Settings.Profile.Scenarios[0].Assertions[0].Kind = kind
	b.row.Observations[0].Kind, b.baseline.Rows[0].Observations[0].Kind = kind, kind
}

// totalsOf returns the true totals of a category's rows or, with no category, of all rows.
func totalsOf(r *bench.Result, category string) bench.Totals {
	totals := bench.Totals{Category: category, Rate: -1}
	for _, row := range r.Rows {
		if !row.Counted || category != "" && row.Category != category {
			continue
		}
		totals.Total++
		if row.Flag {
			totals.Passed++
		}
	}
	return totals
}

// judge completes the results as the reader would, with true totals where a test has claimed none. It then reports the
// findings on the evidence and on the summary.
func (b *bundle) judge(_ *testing.T, listen judge.Listener) {
	for _, r := range b.Results {
		for _, row := range r.Rows {
			row.Status = row.VerifiedStatus()
		}
		r.Index()
		r.Claim = cmp.Or(r.Claim, totalsOf(r, ""))
		if r.Lines == nil {
			r.Lines = []bench.Totals{totalsOf(r, "a"), totalsOf(r, "b")}
		}
	}
	judge.New(b.Evidence, rules.BuiltIn(), listen).Finish(b.summary, listen)
}
