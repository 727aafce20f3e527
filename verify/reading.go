package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/link/search"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/gather"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/unread"
)

// A mode says whether the benchmark's rules apply.
type mode int

const (
	asBundle mode = iota
	asLogs
	asFound  // They apply if there is a result file.
	asSealed // They apply if anything shows that the evidence is of a benchmark run.
	asSeal   // They apply, but the records are not read.
)

// A reading is some files, read once, with their records stored.
type reading struct {
	setup    *setup
	tree     *bundle.Tree
	store    *link.Store
	labels   *record.Labels
	evidence *gather.Inventory
	// suggestions says how some files might be read, and undeclaredKeys which keys might link them.
	suggestions    map[*read.Item]*suggest.Suggestion
	undeclaredKeys []evidence.Fault
	runs           chosenRun
	// hasMention says, for each file, that a line which gave no record may name a denial.
	hasMention []atomic.Bool
	events     explain.Events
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
	s.labels = s.setup.newLabels()
	s.store = link.NewStore(s.labels, s.setup.memory/2, s.setup.workers)
	defer func() { err = errors.Join(err, s.store.Close(), s.tree.Close()) }()
	if err := s.read(ctx, s.labels, mode); err != nil {
		return err
	}
	return use(s)
}

// readFiles fills the store with the records, and with the mentions of denials in lines that gave none.
func (s *reading) readFiles(ctx context.Context, labels *record.Labels) (items []*read.Item, err error) {
	search := unread.NewSearch(labels)
	defer func() { err = errors.Join(err, search.Close()) }()
	var mu sync.Mutex
	s.runs = newChosenRun(s.setup.options.Run)
	newSink := func() read.Sink {
		var end int64
		runs := newChosenRun(s.setup.options.Run)
		writer, collector := s.store.NewWriter(), search.NewCollector()
		return read.Sink{
			Emit: func(r *model.Record, _ []byte) {
				collector.Record(r)
				writer.Add(r)
				if r.Event.Role.IsLog() {
					end = max(end, r.Time)
					runs.add(r)
				}
			},
			Unread: collector.Line,
			Event:  s.events.Add,
			Err:    func() error { return cmp.Or(writer.Err(), collector.Err()) },
			Flush: func() error {
				mu.Lock()
				s.end = max(s.end, end)
				s.runs.merge(runs)
				mu.Unlock()
				return writer.Flush()
			},
		}
	}
	items, err = read.Read(ctx, s.tree.Files, read.Options{
		Workers: s.setup.workers, Labels: labels, Mappings: s.setup.mappingsOf, Declared: s.setup.config.Declared, Named: s.setup.isNamed,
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
func (s *reading) read(ctx context.Context, labels *record.Labels, mode mode) error {
	readFiles := s.readFiles
	if mode == asSeal {
		readFiles = s.skimFiles
	}
	items, err := readFiles(ctx, labels)
	if err != nil {
		return err
	}
	s.suggestions, err = s.suggest(ctx, items)
	if err != nil {
		return err
	}
	s.tree = read.Classified(s.tree, items)
	integrity, err := s.tree.Verify(ctx, s.setup.signers)
	if err != nil {
		return err
	}
	hasResult := slices.ContainsFunc(items, func(item *read.Item) bool { return item.Kind == read.Result })
	if mode == asSealed && s.isOfRelease(items) {
		mode = asBundle
	}
	e := &evidence.Evidence{
		Settings: s.setup.settings, IsBundle: mode == asBundle || mode == asSeal || mode == asFound && hasResult,
		RunFrom: s.runs.times.First, RunTo: s.runs.times.Last,
	}
	s.evidence = &gather.Inventory{
		Evidence: e, Items: items, Integrity: integrity, Notes: s.tree.Notes, Config: s.setup.config, Checkout: s.setup.checkout,
	}
	gather.Gather(s.evidence)
	e.Faults = append(e.Faults, suggest.Unrecognised(s.evidence, s.suggestions)...)
	if err := cmp.Or(s.evidence.CheckSubject(), s.runs.check()); err != nil || mode == asSeal {
		return err
	}
	return s.link(ctx)
}

// link merges the groups of records that belong together, although they have no one request ID.
func (s *reading) link(ctx context.Context) error {
	e := s.evidence.Evidence
	foreign, err := s.store.Chain(ctx, e)
	if err != nil {
		return err
	}
	var doubted map[evidence.Side]bool
	s.undeclaredKeys, doubted, err = suggest.UndeclaredKeys(ctx, s.store, e, foreign)
	if err != nil {
		return err
	}
	return s.store.Infer(ctx, e, foreign, doubted, link.Search{Executions: search.Executions, Receipts: search.Receipts})
}
