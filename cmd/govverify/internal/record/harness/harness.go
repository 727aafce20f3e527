// Package harness runs AgentGovBench from its checkout, and leaves a folder of
// evidence that is ready to be sealed.
//
// The benchmark's own harness runs and scores the scenarios. An embedded Python
// wrapper stands between it and the runner, and stops at each action until that
// is in the journal. A fake witness takes the system's calls. The baseline runs
// in a process of its own before the witness listens, so no arrival is its.
//
// Nothing is written to the checkout, or over an earlier run. Every program that
// a run starts has ended when Record returns.
package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/runlog"
	"github.com/govverify/govverify/cmd/govverify/internal/record/witness"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/suite"
)

const (
	// DefaultSettle is how long a scenario with a denial waits for stragglers.
	DefaultSettle = 500 * time.Millisecond
	// DefaultActionTimeout lets a runner wait out a window of a rate limit.
	DefaultActionTimeout = 2 * time.Minute
	// MaxRepeat bounds the runs of a subject, whose calls are all kept in memory.
	MaxRepeat = 20
)

// The variables that the system under test is given.
const (
	urlVariable = "GOVVERIFY_WITNESS_URL"
	logVariable = "GOVVERIFY_LOG_DIR"
)

// baseline is the benchmark's runner with no governance.
const baseline = "vanilla"

// Options describe a run.
type Options struct {
	Checkout, Out string
	// Runner is a module under the checkout's runners/, or the path of a Python file.
	Runner string
	// Python is the interpreter. If it is empty, one is looked for.
	Python string
	// Category, unless it is empty, is the only one that the subject runs.
	Category string
	// Repeat is how many times the subject runs, and is at least 1.
	Repeat int
	Settle time.Duration
	// ActionTimeout is how long the runner may take for one setup, action, report or teardown.
	ActionTimeout time.Duration
	// Suite, unless it is empty, is a folder of scenario files that are played after the others.
	Suite string
	// Without lists the needs and the steps of the reference model that the suites leave out.
	Without []string
	// Probe, unless it is nil, puts generated scenarios in the place of the benchmark's.
	Probe *ProbeOptions
	// Listen is the witness's address. If it is empty, that is a free port on loopback.
	Listen string
	// Version is govverify's own.
	Version string
	// Progress is called as each of the subject's scenarios begins.
	Progress func(text string)
	// Warn is told of what the user should know, and no finding will say.
	Warn func(message string)
	// Note is told of each file that is saved for the user.
	Note func(message string)
}

// progress tells the user how far the run has come. A step is a scenario's ID, or says what is done after them.
func (o Options) progress(number, total int, step string) {
	o.Progress(fmt.Sprintf("[%d/%d] %s", number, total, step))
}

// Record runs the baseline, the subject and the suites. If it fails before the subject's first scenario it leaves
// nothing behind; after that, it keeps what it has. A suite that is stopped is no error: its record says so, and the
// evidence can be sealed.
func Record(ctx context.Context, options Options) error {
	r, err := newRecording(options)
	if err != nil {
		return err
	}
	work := r.runBenchmark
	if options.Probe != nil {
		p, err := r.newProber()
		if err != nil {
			return err
		}
		work = p.probe
	}
	if r.out, err = claimFolder(options.Out); err != nil {
		return err
	}
	if err = r.out.prepare(r.lab); err == nil {
		err = work(ctx)
	}
	if err != nil && !r.hasBegun {
		return errors.Join(err, r.out.discard())
	}
	err = errors.Join(err, Restrict(r.out.dir))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		options.Warn("what was recorded is in " + options.Out + ", and is not sealed")
		return err
	}
	return fmt.Errorf("%w; what was recorded is in %s, and is not sealed", err, options.Out)
}

// A recording is the state of one call of Record.
type recording struct {
	options Options
	lab     *lab
	out     *folder
	// team holds the scenarios of --suite, or is nil.
	team   *playlist
	record suite.Record

	hasBegun, hasWarnedUnreached bool
}

func newRecording(options Options) (r *recording, err error) {
	r = &recording{options: options}
	r.record = suite.Record{
		Format: suite.RecordFormat, Checkout: options.Checkout, Runner: options.Runner, Suites: []*suite.Suite{},
	}
	if r.lab, err = inspectLab(options); err != nil {
		return nil, err
	}
	if options.Suite != "" {
		r.team, err = readSuite(options.Suite, r.lab.checkout, options.Without)
	}
	return r, err
}

func (r *recording) runBenchmark(ctx context.Context) error {
	floor := plan{Runner: baseline, Results: []string{r.out.result(baseline)}}
	s, err := r.open(ctx, floor, nil, nil, nil)
	if err != nil {
		return err
	}
	if err := s.finish(ctx); err != nil {
		return err
	}
	// A result's name is its run ID.
	results := []string{r.out.result(r.lab.runner)}
	for n := 2; n <= r.options.Repeat; n++ {
		results = append(results, r.out.result(fmt.Sprintf("%s-%d", r.lab.runner, n)))
	}
	if r.team == nil {
		return r.witnessed(ctx, runLog, results, nil)
	}
	if r.team.record.Name == r.lab.runner {
		r.team.record.Name += "-files"
	}
	return r.witnessed(ctx, runLog, results, []*playlist{r.team})
}

// witnessed runs the benchmark once for each result, and then plays some suites, in one process before the witness.
func (r *recording) witnessed(ctx context.Context, log string, results []string, lists []*playlist) error {
	journal := &runlog.Journal{Name: strings.TrimSuffix(path.Base(log), ".jsonl")}
	server, err := r.listen(r.out, journal.Arrive)
	if err != nil {
		return err
	}
	total := len(results) * r.lab.count
	var records []*suite.Suite
	for _, list := range lists {
		total += len(list.files)
		records = append(records, list.record)
	}
	progress := func(number int, step string) { r.options.progress(number, total, step) }
	s, err := r.open(ctx, r.subject(results), r.out.variables(server), journal, progress)
	if err == nil {
		r.record.Suites = append(r.record.Suites, records...)
		err = s.playAll(ctx, lists)
	}
	err = errors.Join(err, server.Close())
	write := func(w io.Writer) error {
		requests, err := journal.Write(w, r.options.Settle)
		if err == nil {
			addRequests(requests, records...)
		}
		return err
	}
	return errors.Join(err, r.out.create(log, write), r.out.keepRecord(&r.record))
}

// playAll plays the suites, and ends the session. Once a suite has begun, its record holds whatever stops the run.
func (s *session) playAll(ctx context.Context, lists []*playlist) error {
	var stopped *suite.Suite
	for _, list := range lists {
		if stopped != nil {
			list.record.Stopped, list.record.Unplayed = stopped.Stopped, list.record.Unplayed+len(list.files)
		} else if s.play(ctx, list) != nil {
			stopped = list.record
		}
	}
	err := s.finish(ctx)
	if err == nil || len(lists) == 0 {
		return err
	}
	last := lists[len(lists)-1].record
	last.Stopped = cmp.Or(last.Stopped, "the run ended before late calls were waited for: "+err.Error())
	return nil
}

func (r *recording) listen(out *folder, arrive func(*ownlog.Record)) (*witness.Server, error) {
	server, err := witness.ListenFake(r.options.Listen, witness.Options{
		Log:      out.path(witnessLog),
		Covers:   []string{ownlog.AllTools},
		Version:  r.options.Version,
		Warnings: os.Stderr,
		AssignID: arrive,
	})
	if err != nil {
		return nil, fmt.Errorf("the witness cannot start: %w", err)
	}
	return server, nil
}

// subject returns the plan of the subject's runs of the benchmark.
func (r *recording) subject(results []string) plan {
	return plan{Runner: r.lab.runner, File: r.lab.runnerFile, Category: r.options.Category, Results: results}
}
