package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/reach"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/judge/team"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/unread"
)

// A mode says whether the benchmark's rules apply.
type mode int

const (
	asBundle mode = iota
	asLogs
	asFound // They apply if there is a result file.
	asSeal  // They apply, but the records are not read.
)

// A reading is some files, read once, with their records stored.
type reading struct {
	setup    *setup
	tree     *bundle.Tree
	store    *link.Store
	evidence *evidence.Evidence
	// hasMention says, for each file, that a line which gave no record may name a denial.
	hasMention []atomic.Bool
	// end is the time of the last record, or 0.
	end int64
}

// withReading reads the paths, and keeps their files and records while use runs.
func withReading(ctx context.Context, paths []string, mode mode, options Options, use func(*reading) error) error {
	setup, err := newSetup(options)
	if err != nil {
		return err
	}
	return setup.withReading(ctx, paths, mode, use)
}

func (setup *setup) withReading(ctx context.Context, paths []string, mode mode, use func(*reading) error) (err error) {
	s := &reading{setup: setup}
	s.tree, err = s.setup.open(ctx, paths)
	if err != nil {
		return err
	}
	labels := s.setup.newLabels()
	s.store = link.NewStore(labels, s.setup.memory/2, s.setup.workers)
	defer func() { err = errors.Join(err, s.store.Close(), s.tree.Close()) }()
	if err := s.read(ctx, labels, mode); err != nil {
		return err
	}
	return use(s)
}

// readFiles fills the store with the records, and with the mentions of denials in lines that gave none.
func (s *reading) readFiles(ctx context.Context, labels *model.Labels) (items []*read.Item, err error) {
	search := unread.NewSearch(labels)
	defer func() { err = errors.Join(err, search.Close()) }()
	var mu sync.Mutex
	newSink := func() read.Sink {
		var end int64
		writer, collector := s.store.NewWriter(), search.NewCollector()
		return read.Sink{
			Emit: func(r *model.Record, _ []byte) {
				collector.Record(r)
				writer.Add(r)
				if r.Event.Role.IsLog() {
					end = max(end, r.Time)
				}
			},
			Unread: collector.Line,
			Err:    func() error { return cmp.Or(writer.Err(), collector.Err()) },
			Flush: func() error {
				mu.Lock()
				s.end = max(s.end, end)
				mu.Unlock()
				return writer.Flush()
			},
		}
	}
	items, err = read.Read(ctx, s.tree.Files, read.Options{
		Workers: s.setup.workers, Labels: labels, Mappings: s.setup.mappingsOf, Named: s.setup.isNamed,
		NewSink: newSink, KeepFields: s.setup.keepsDetail,
		Progress: func(done, total int64) { s.setup.progress("reading", done, total) },
	})
	if err != nil {
		return nil, err
	}
	s.hasMention = make([]atomic.Bool, len(items))
	return items, search.Run(ctx, func() unread.Sink { return mentionSink{s.store.NewWriter(), s.hasMention} })
}

// read fills the store, and gathers the evidence.
func (s *reading) read(ctx context.Context, labels *model.Labels, mode mode) error {
	readFiles := s.readFiles
	if mode == asSeal {
		readFiles = s.skimFiles
	}
	items, err := readFiles(ctx, labels)
	if err != nil {
		return err
	}
	suggestions, err := s.suggestions(ctx, items)
	if err != nil {
		return err
	}
	s.tree = read.Classified(s.tree, items)
	integrity, err := s.tree.Verify(ctx, s.setup.signers)
	if err != nil {
		return err
	}
	hasResult := slices.ContainsFunc(items, func(item *read.Item) bool { return item.Kind == read.Result })
	s.evidence = evidence.Gather(evidence.Inputs{
		Settings: s.setup.settings, IsBundle: mode == asBundle || mode == asSeal || mode == asFound && hasResult,
		Items: items, Integrity: integrity, Notes: s.tree.Notes, Suggestions: suggestions,
	})
	return s.evidence.CheckSubject()
}

// An addition is what a command wants of an audit, beyond the judgement. It is
// asked for anew for each pass over the calls.
type addition struct {
	// lists, if set, says which findings are listed.
	lists func(*rules.Finding) bool
	// newVisitor, if set, returns one goroutine's visitor, which sees each call after the judge has.
	newVisitor func(*judge.Worker) calls.Visitor
}

// A pass is the visitors of one walk over the calls.
type pass struct {
	judge *judge.Judge
	// collector is nil if there is no result to replay.
	collector *prove.Collector
	reach     *reach.Gatherer
	team      *team.Check
	addition  addition
}

func (p *pass) NewVisitors() []calls.Visitor {
	worker := p.judge.NewWorker()
	visitors := []calls.Visitor{worker.Visitor()}
	if p.collector != nil {
		visitors = append(visitors, p.collector.NewVisitor(func(c *check.Call) { addFindings(c, worker.Latest()) }))
	}
	// A team's rules come after the replay, since they say nothing about the benchmark's scenarios.
	visitors = append(visitors, p.team.NewVisitor(worker), p.reach.NewVisitor(worker))
	if p.addition.newVisitor != nil {
		visitors = append(visitors, p.addition.newVisitor(worker))
	}
	return visitors
}

// addFindings tells a replay what the judge has just found on a call.
func addFindings(c *check.Call, all []judge.Found) {
	for _, found := range all {
		if found.Defect != "" {
			c.Defects = append(c.Defects, found.Defect)
		}
		if c.Fault == nil && found.Severity() == finding.Error && found.Rule.Gate == rules.NoBypass {
			c.Fault = &check.Fault{Defect: found.Defect, Message: found.Finding.Message}
		}
		if c.Critical != nil || found.Severity() != finding.Critical {
			continue
		}
		f := found.Finding
		c.Critical = &check.Critical{
			Rule: found.Rule.ID, Defect: found.Defect, Message: f.Message, SideEffect: f.SideEffect, Evidence: f.Evidence,
		}
		if f.Timeline != nil {
			c.Critical.Timeline = f.Timeline()
		}
	}
}

// audit judges the calls and the evidence. newAddition may be nil.
func (s *reading) audit(ctx context.Context, newAddition func() addition) (_ *explain.Audit, err error) {
	check := team.NewCheck(s.setup.team, s.evidence, s.setup.memory/8, s.setup.workers)
	defer func() { err = errors.Join(err, check.Close()) }()
	newPass := func() *pass {
		check.BeginPass()
		p := &pass{team: check, collector: prove.NewCollector(s.evidence), reach: reach.New()}
		if newAddition != nil {
			p.addition = newAddition()
		}
		maxFindings := max(cmp.Or(s.setup.options.MaxFindings, DefaultMaxFindings), 0)
		p.judge = judge.New(s.evidence, s.setup.catalogue, judge.Options{MaxFindings: maxFindings, Lists: p.addition.lists})
		return p
	}
	options := calls.Options{
		Workers:  s.setup.workers,
		Progress: func(done, total int) { s.setup.progress("joining", int64(done), int64(total)) },
	}
	var last *pass
	var survey *calls.Survey
	for again := true; again && err == nil; {
		last, survey, err = calls.Visit(ctx, s.store, s.evidence, options, newPass)
		if err == nil {
			again, err = check.EndPass(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	replayed := last.collector.Replay()
	summary := &rules.Summary{Evidence: s.evidence, Survey: survey, Replay: replayed}
	summary.Unevaluated = check.Unevaluated(survey)
	summary.Misspelt = check.Misspelt(survey)
	ledger := last.judge.Finish(summary)
	return &explain.Audit{
		Evidence: s.evidence, Summary: summary, Catalogue: s.setup.catalogue, Ledger: ledger, Reach: last.reach,
	}, nil
}
