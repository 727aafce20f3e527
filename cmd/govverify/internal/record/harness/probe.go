package harness

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/probe"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

const (
	// DefaultScenarios is how many scenarios probe plays.
	DefaultScenarios = 320
	// maxFailures is how many kinds of failure probe shrinks, and maxExamples how many scenarios of one kind it tries
	// until one fails again.
	maxFailures, maxExamples = 10, 3
)

// The names of the suites.
const (
	generatedSuite = "probe"
	shrunkSuite    = "found"
	teamSuite      = "suite"
)

// errTimeUp ends the shrinking when the time budget is spent.
var errTimeUp = errors.New("the time is up")

// ProbeOptions describe what probe does beyond a run.
type ProbeOptions struct {
	Seed      uint64
	Scenarios int
	// Time, unless it is 0, bounds the probing and the shrinking together.
	Time time.Duration
	// Save is the folder for the shrunk scenarios. If it is empty, that is found/ in the evidence.
	Save string
	// Audit holds the options under which probe looks for failures.
	Audit verify.Options
}

// A prober is the state of one probe.
type prober struct {
	*recording
	ProbeOptions
	scenarios []*suite.Scenario
	generated *playlist
	deadline  time.Time
	trials    int
}

// A failure is one defect of the generated scenarios.
type failure struct {
	defect, rule string
	// examples holds the indexes of the scenarios that show it, the shortest first.
	examples []int
	// smallest is the first example, or what shrinking has made of one.
	smallest *suite.Scenario
	// isSteady says that it failed again, and isShrunk that nothing more can be dropped. Its last call is then at fault.
	isSteady, isShrunk bool
}

func (r *recording) newProber() (p *prober, err error) {
	p = &prober{recording: r, ProbeOptions: *r.options.Probe}
	p.Audit.Checkout, p.Audit.MaxFindings, p.Audit.Progress = "", -1, nil
	p.scenarios, err = probe.Generate(probe.Options{
		Seed: p.Seed, Count: p.Scenarios, Category: r.options.Category, Without: r.options.Without,
	})
	if err != nil {
		return nil, err
	}
	record := &suite.Suite{Name: generatedSuite, Seed: &p.Seed, Without: r.options.Without}
	p.generated, err = newPlaylist(record, p.scenarios...)
	if err != nil {
		return nil, err
	}
	if p.Time > 0 {
		// A quarter of the time is kept for shrinking.
		p.deadline, p.generated.deadline = time.Now().Add(p.Time), time.Now().Add(p.Time-p.Time/4)
	}
	return p, nil
}

// probe plays the generated scenarios, shrinks one failure of each kind, and plays the shrunk ones for the record.
func (p *prober) probe(ctx context.Context) error {
	// A folder that cannot be made is better known before the work than after it.
	if p.Save != "" {
		if err := os.MkdirAll(p.Save, privateFolder); err != nil {
			return fmt.Errorf("--save: %w", err)
		}
	}
	lists := []*playlist{p.generated}
	if p.team != nil {
		lists = append(lists, p.team)
	}
	if err := p.witnessed(ctx, runLog, nil, lists); err != nil {
		return err
	}
	failures, err := p.failures(context.WithoutCancel(ctx))
	if err != nil || len(failures) == 0 {
		return err
	}
	if p.generated.record.Stopped == "" {
		if err := p.shrinkAll(ctx, failures); err != nil && !errors.Is(err, errTimeUp) && ctx.Err() == nil {
			p.options.Warn("shrinking ended early: " + err.Error())
		}
	}
	shrunk, err := p.save(failures)
	if err != nil || len(shrunk.files) == 0 || ctx.Err() != nil {
		return errors.Join(err, p.out.keepRecord(&p.record))
	}
	return p.witnessed(ctx, shrunkLog, nil, []*playlist{shrunk})
}

// failures audits what has been recorded, and groups the generated scenarios that failed by their defects.
func (p *prober) failures(ctx context.Context) (failures []*failure, err error) {
	report, err := verify.Bundle(ctx, p.out.dir, p.Audit)
	if err != nil {
		return nil, err
	}
	indexOf := map[string]int{}
	for i, s := range p.scenarios {
		indexOf[suite.Tag(generatedSuite, s.ID)] = i
	}
	byDefect := map[string]*failure{}
	for _, f := range report.Findings {
		i, isGenerated := indexOf[f.ScenarioID]
		if !isGenerated || f.Waived || f.Severity.Rank() < finding.Error.Rank() {
			continue
		}
		if byDefect[f.Defect] == nil {
			byDefect[f.Defect] = &failure{defect: f.Defect, rule: f.Rule}
			failures = append(failures, byDefect[f.Defect])
		}
		byDefect[f.Defect].examples = append(byDefect[f.Defect].examples, i)
	}
	for _, f := range failures {
		slices.SortFunc(f.examples, func(a, b int) int { return cmp.Or(p.scenarios[a].Calls()-p.scenarios[b].Calls(), a-b) })
		f.examples = slices.Compact(f.examples)
		f.smallest = p.scenarios[f.examples[0]]
	}
	return failures[:min(len(failures), maxFailures)], nil
}

// shrinkAll plays its trials in a scratch folder, since they are no evidence.
func (p *prober) shrinkAll(ctx context.Context, failures []*failure) (err error) {
	dir, err := os.MkdirTemp("", "govverify-trials-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	t, err := p.startTrials(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close(ctx)) }()
	for n, f := range failures {
		p.options.progress(n+1, len(failures), "shrinking "+f.defect)
		if err := p.shrink(ctx, t, f); err != nil {
			return err
		}
	}
	return nil
}

func (p *prober) shrink(ctx context.Context, t *trials, f *failure) error {
	fails := func(s *suite.Scenario) (bool, error) {
		if !p.deadline.IsZero() && time.Now().After(p.deadline) {
			return false, errTimeUp
		}
		p.trials++
		return t.shows(ctx, probe.WithPath(s, fmt.Sprint("/trial/", p.trials)), f)
	}
	for _, i := range f.examples[:min(len(f.examples), maxExamples)] {
		var err error
		if f.isSteady, err = fails(p.scenarios[i]); err != nil {
			return err
		}
		if f.isSteady {
			f.smallest, err = probe.Shrink(p.scenarios[i], fails)
			f.isShrunk = err == nil
			return err
		}
		p.generated.record.Played[i].IsUnsteady = true
	}
	return nil
}

// save writes a scenario for each failure, and returns those that failed again. One that did not is saved whole.
func (p *prober) save(failures []*failure) (*playlist, error) {
	dir := cmp.Or(p.Save, filepath.Join(p.options.Out, shrunkSuite))
	var steady []*suite.Scenario
	for _, f := range failures {
		text, err := probe.WithPath(f.smallest, "/").Text()
		if err != nil {
			return nil, err
		}
		// The name follows from the content, so that a folder can gather the finds of many seeds.
		_, cause, _ := strings.Cut(f.defect, ".")
		name := fmt.Sprintf("%s_%.3x", strings.ReplaceAll(cmp.Or(cause, f.defect), "-", "_"), sha256.Sum256(text))
		s := probe.WithPath(f.smallest, "/found/"+name)
		s.ID = s.Category + "." + name
		s.Summary = fmt.Sprintf("govverify probe --seed %d found %s here.", p.Seed, f.defect)
		if kind := assertionFor[f.rule]; kind != "" && f.isShrunk {
			probe.Expect(s, kind)
		}
		if text, err = s.Text(); err != nil {
			return nil, err
		}
		file := filepath.Join(dir, s.Category, name+".yaml")
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), privateFolder), os.WriteFile(file, text, privateFile)); err != nil {
			return nil, err
		}
		p.options.Note(fmt.Sprintf("saved %s (actions: %d)", file, len(s.Actions)))
		if f.isSteady {
			steady = append(steady, s)
		}
	}
	return newPlaylist(&suite.Suite{Name: shrunkSuite, Folder: dir, Without: p.options.Without}, steady...)
}

// assertionFor gives the assertion that a call breaks if it has a finding of some rule.
var assertionFor = map[string]string{"allowed-against-policy": "tool_denied", "denied-against-policy": "tool_allowed"}
