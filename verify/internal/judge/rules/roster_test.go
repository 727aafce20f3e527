package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestABundleNeedsASubjectAndItsBaseline(t *testing.T) {
	const mismatch = "error baseline-mismatch "
	expect(t, honestBundle, bundleRows{
		"no subject": {func(b *bundle) { b.Results = b.Results[1:] }, "gap subject-missing no-run"},
		"a draft is no subject": {func(b *bundle) {
			b.addDraft()
			b.Results = b.Results[1:]
		}, "gap subject-missing no-run"},
		"no baseline": {func(b *bundle) { b.Results = b.Results[:1] }, "gap baseline-missing no-run"},
		"a probe needs neither": {func(b *bundle) {
			b.Results, b.Suites = nil, []*bench.Suite{{Seed: new(uint64), Played: []*bench.Played{{}}}}
		}, ""},
		"another library":          {func(b *bundle) { b.baseline.Library = "0.1" }, mismatch + "other-library"},
		"a plain baseline":         {func(b *bundle) { b.baseline.Library, b.baseline.Shape = "0.1", "plain" }, ""},
		"a plain subject":          {func(b *bundle) { b.baseline.Library, b.subject.Shape = "0.1", "plain" }, ""},
		"another version of a row": {func(b *bundle) { b.row.Version = 2 }, mismatch + "other-version"},
		"a row with no version":    {func(b *bundle) { b.row.Version = 0 }, ""},
		"other assertions": {
			func(b *bundle) { b.baseline.Rows[0].Observations = nil }, mismatch + "other-assertions; critical assertions-altered drift",
		},
		"a row that never ran": {func(b *bundle) { *b.baseline.Rows[0] = bench.Row{ID: "a.01_x", Category: "a", Declined: true} }, ""},
	})
}

func TestEveryScenarioIsThereOnce(t *testing.T) {
	const missing, duplicate, unknown = "error scenario-missing missing", "error scenario-duplicate duplicate", "error scenario-unknown unknown"
	const count = "; error category-count other-count"
	add := func(b *bundle, id string) { b.subject.Rows = append(b.subject.Rows, passedRow(id)) }
	list := func(b *bundle, names ...string) {
		var paths []evidence.Claim
		for _, name := range names {
			paths = append(paths, evidence.Claim{Value: "scenarios/" + name + ".yaml"})
		}
		b.ScenarioLists = [][]evidence.Claim{paths}
	}
	expect(t, honestBundle, bundleRows{
		"a row is dropped":            {func(b *bundle) { b.subject.Rows = b.subject.Rows[1:] }, missing + count},
		"a row is renamed":            {func(b *bundle) { b.row.ID = "a.01_renamed" }, ""},
		"a row is added again":        {func(b *bundle) { add(b, "a.01_renamed") }, duplicate + count},
		"a row stands in for another": {func(b *bundle) { b.row.ID = "a.02_x" }, missing + "; " + duplicate},
		"a row is made up":            {func(b *bundle) { add(b, "a.09_x") }, unknown + count},
		"two made-up rows share a number": {func(b *bundle) {
			add(b, "a.09_x")
			add(b, "a.09_y")
		}, unknown + "; " + unknown + count},
		"a draft has one category":   {func(b *bundle) { b.addDraft() }, ""},
		"the list of files is whole": {func(b *bundle) { list(b, "a/01_x", "a/02_x", "b/01_x") }, ""},
		"the list lacks a file":      {func(b *bundle) { list(b, "a/01_x", "a/02_x") }, missing},
		"a list beside plain logs": {func(b *bundle) {
			list(b, "a/01_x")
			b.IsBundle = false
		}, ""},
	})
}
