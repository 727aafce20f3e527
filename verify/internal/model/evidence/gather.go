package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/read"
)

// shortestHash is the fewest digits with which git abbreviates a commit.
const shortestHash = 7

// Inputs are what the earlier stages made. Gather changes none of them.
type Inputs struct {
	Settings    Settings
	IsBundle    bool
	Items       []*read.Item
	Integrity   *bundle.Integrity
	Notes       []string
	Suggestions map[*read.Item]*suggest.Suggestion
}

// Gather puts the facts together.
func Gather(in Inputs) *Evidence {
	integrity := *in.Integrity
	integrity.Faults = slices.Clone(integrity.Faults)
	e := &Evidence{Settings: in.Settings, IsBundle: in.IsBundle, Integrity: &integrity, Notes: in.Notes}
	for _, item := range in.Items {
		e.addFile(item)
		e.Files[len(e.Files)-1].Suggestion = in.Suggestions[item]
	}
	order := []finding.Role{finding.Subject, finding.Baseline, finding.CategoryRun}
	slices.SortStableFunc(e.Results, func(a, b *bench.Result) int {
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	})
	e.chooseSubject()
	e.numberLogs()
	e.gatherChains()
	e.gatherWitnesses()
	e.gatherCommits()
	e.IsExact = e.Settings.ProfileFromCheckout || e.Commit() == e.Settings.Profile.Commit
	e.gatherScripts()
	return e
}

func (e *Evidence) addFile(item *read.Item) {
	e.Files = append(
		e.Files,
		File{Name: item.Name, Item: item, Tally: item.Tally, Forced: item.IsMapped && item.Kind == read.Data},
	)
	for role, n := range item.Tally.Records {
		e.Records[role] += n
	}
	e.LogsDenials = e.LogsDenials || item.Tally.LogsDenials()
	if item.Tally.Records[model.Decision] > 0 && item.Tally.Unreadable > 0 {
		e.HasLostDecisions = true
	}
	if slices.ContainsFunc(item.Tally.Producers, func(p *model.Producer) bool { return p.OfRun }) {
		e.HasRun = true
	}
	if item.Recording != nil && e.IsBundle {
		e.Recording = item.Recording
		e.Suites = append(e.Suites, item.Recording.Suites...)
	}
	if item.Result != nil && e.IsBundle {
		e.Results = append(e.Results, item.Result)
	}
	isKnown := func(f bundle.Fault) bool { return f.Kind == bundle.Unreadable && f.File == item.Name }
	if item.Fault != nil && !slices.ContainsFunc(e.Integrity.Faults, isKnown) {
		e.Integrity.Faults = append(e.Integrity.Faults, *item.Fault)
	}
}

func (e *Evidence) gatherCommits() {
	e.Commits = slices.Clone(e.Integrity.Commits)
	for _, r := range e.Results {
		if bundle.IsCommit(r.Commit) {
			e.Commits = append(e.Commits, bundle.Claim{Value: strings.ToLower(r.Commit), File: r.File, Line: r.CommitLine})
		}
	}
	for _, r := range e.Results {
		if r.Commit != "" && !bundle.IsCommit(r.Commit) && !e.abbreviates(r.Commit) {
			e.Integrity.Faults = append(e.Integrity.Faults, bundle.Fault{
				Kind: bundle.PinMalformed, File: r.File, Line: r.CommitLine,
				Detail: "upstream_commit is " + r.Commit + ", which is not a full commit hash",
			})
		}
	}
	if e.Settings.Commit != "" {
		e.Commits = append(e.Commits, bundle.Claim{Value: strings.ToLower(e.Settings.Commit), File: "--commit"})
	}
	if e.Settings.Checkout != nil {
		e.Commits = append(e.Commits, bundle.Claim{Value: e.Settings.Checkout.Commit, File: "--checkout"})
	}
}

// abbreviates reports whether a short hash, which pins nothing, agrees with a source that does.
func (e *Evidence) abbreviates(short string) bool {
	agrees := func(c bundle.Claim) bool { return strings.HasPrefix(c.Value, short) }
	return len(short) >= shortestHash && slices.ContainsFunc(e.Commits, agrees)
}

func (e *Evidence) gatherScripts() {
	e.scripts = map[string]*bench.Scenario{}
	for _, s := range e.Settings.Profile.Scenarios {
		hasDrifted := func(r *bench.Result) bool {
			row := r.Row(s.ID)
			return row != nil && Drift(r, row, s) != ""
		}
		if e.IsExact || !slices.ContainsFunc(e.Results, hasDrifted) {
			e.scripts[bench.Key(s.ID)] = s
		}
	}
}

// Drift says how a row's assertions differ from a scenario's, and is empty if they do not.
func Drift(r *bench.Result, row *bench.Row, s *bench.Scenario) string {
	if r.IsPlain() || s == nil || !row.Asserts() {
		return ""
	}
	added, removed := bench.Difference(row.Assertions(), s.Assertions)
	if len(added)+len(removed) == 0 {
		return ""
	}
	return fmt.Sprintf("it asserts %s in place of %s", phrase.List(added), phrase.List(removed))
}
