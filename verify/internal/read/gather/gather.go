// Package gather puts together what reading the files has shown, as the evidence that the rules look at.
package gather

import (
	"regexp"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/config"
)

// shortestHash is the fewest digits with which git abbreviates a commit.
const shortestHash = 7

// An Inventory is the evidence, with what only a report needs beside it.
type Inventory struct {
	*evidence.Evidence
	// Items has an element for each of the evidence's files.
	Items     []*read.Item
	Integrity *bundle.Integrity
	// Notes says what was left aside when the files were listed.
	Notes  []string
	Config *config.Config
	// Checkout is the state of the benchmark's checkout, if the user named one and it is a git repository.
	Checkout *bundle.Checkout
}

// Gather completes an inventory whose evidence has only its Settings, IsBundle and the faults found so far.
func Gather(e *Inventory) {
	for _, item := range e.Items {
		e.addFile(item)
	}
	order := []finding.Role{finding.Subject, finding.Baseline, finding.CategoryRun}
	slices.SortStableFunc(e.Results, func(a, b *bench.Result) int {
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	})
	e.chooseSubject()
	e.numberLogs()
	e.gatherSides()
	e.gatherChains()
	e.gatherWitnesses()
	e.gatherCommits()
	e.gatherFaults()
	e.gatherBaselines()
	e.IsExact = e.Settings.ProfileFromCheckout || e.Commit() == e.Settings.Profile.Commit
	e.gatherScripts()
}

func (e *Inventory) addFile(item *read.Item) {
	file := evidence.File{
		Name: item.Name, Records: item.Records, Named: item.Named,
		Required: item.Required, Keys: item.Keys, Values: item.Values,
		LogsDenials: item.LogsDenials(), HasAliases: item.Aliased > 0, HasOnlyOwnAliases: item.Aliased == item.OwnAliased,
		HasTraceAsID: item.TracesAsID > 0, Source: item.Declared.Source, EqualArrivals: item.Declared.EqualArrivals,
		EqualAllows: item.Declared.EqualAllows, HasKnownRecipe: item.Declared.HasKnownRecipe,
	}
	if item.Records[model.Decision] > 0 {
		// A gateway is no witness of its own calls.
		file.Records[model.Arrival] -= item.Chatter
		file.Named[model.Arrival] -= item.Chatter
	}
	isMapped, isBarren := item.IsMapped && item.Kind == read.Data, !item.HasRecords()
	file.IsLog, file.IsReadInVain = isMapped || !isBarren, isMapped && isBarren
	file.IsEmptyLog = item.Kind == read.Data && isBarren && item.Objects+item.Dismissed == 0 &&
		(isMapped || item.IsEmpty || roleName.MatchString(item.Name))
	e.Files = append(e.Files, file)
	for role, n := range file.Records {
		e.Records[role] += n
	}
	e.LogsDenials = e.LogsDenials || item.Tally.LogsDenials()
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
}

// roleName knows the name of a file that is meant to be one of the three logs.
var roleName = regexp.MustCompile(`(?i)(?:decision|receipt|fixture)[^/]*$`)

// gatherBaselines leaves out a name that a governed run has too.
func (e *Inventory) gatherBaselines() {
	e.Baselines = map[string]bool{}
	for _, r := range e.Results {
		isGoverned := func(other *bench.Result) bool { return other.Stem() == r.Stem() && !other.IsUngoverned() }
		e.Baselines[r.Stem()] = !slices.ContainsFunc(e.Results, isGoverned)
	}
}

func claims(list []bundle.Claim) (all []evidence.Claim) {
	for _, c := range list {
		all = append(all, evidence.Claim(c))
	}
	return all
}

func (e *Inventory) gatherCommits() {
	e.Commits = claims(e.Integrity.Commits)
	for _, list := range e.Integrity.ScenarioLists {
		e.ScenarioLists = append(e.ScenarioLists, claims(list))
	}
	for _, r := range e.Results {
		if bundle.IsCommit(r.Commit) {
			e.Commits = append(e.Commits, evidence.Claim{Value: strings.ToLower(r.Commit), File: r.File, Line: r.CommitLine})
		}
	}
	for _, r := range e.Results {
		if r.Commit != "" && !bundle.IsCommit(r.Commit) && !e.abbreviates(r.Commit) {
			e.addFault(bundle.Fault{
				Kind: bundle.PinMalformed, File: r.File, Line: r.CommitLine,
				Detail: "upstream_commit is " + r.Commit + ", which is not a full commit hash",
			})
		}
	}
	if e.Settings.Commit != "" {
		e.Commits = append(e.Commits, evidence.Claim{Value: strings.ToLower(e.Settings.Commit), File: "--commit"})
	}
	if e.Checkout != nil {
		e.Commits = append(e.Commits, evidence.Claim{Value: e.Checkout.Commit, File: "--checkout"})
	}
}

// abbreviates reports whether a short hash, which pins nothing, agrees with a source that does.
func (e *Inventory) abbreviates(short string) bool {
	agrees := func(c evidence.Claim) bool { return strings.HasPrefix(c.Value, short) }
	return len(short) >= shortestHash && slices.ContainsFunc(e.Commits, agrees)
}

func (e *Inventory) gatherScripts() {
	e.Scripts = map[string]*bench.Scenario{}
	for _, s := range e.Settings.Profile.Scenarios {
		hasDrifted := func(r *bench.Result) bool {
			row := r.Row(s.ID)
			return row != nil && evidence.Drift(r, row, s) != ""
		}
		if e.IsExact || !slices.ContainsFunc(e.Results, hasDrifted) {
			e.Scripts[bench.Key(s.ID)] = s
		}
	}
}
