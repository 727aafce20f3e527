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
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/tie"
	"github.com/govverify/govverify/cmd/govverify/internal/record/witness"
)

const (
	// DefaultSettle is how long a scenario with a denial waits for stragglers.
	DefaultSettle = 500 * time.Millisecond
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
	// Listen is the witness's address. If it is empty, that is a free port on loopback.
	Listen string
	// Version is govverify's own.
	Version string
	// Progress is called as each of the subject's scenarios begins, and after the last.
	Progress func(Progress)
	// Warn is told of what the user should know, and no finding will say.
	Warn func(message string)
}

// Progress says how far a run has come.
type Progress struct {
	// Step is a scenario's ID, or says what is done after the scenarios.
	Step string
	// Number counts the subject's scenarios that have begun, over all repeats.
	Number, Total int
}

func (p Progress) String() string {
	return fmt.Sprintf("[%d/%d] %s", p.Number, p.Total, p.Step)
}

// Record runs the baseline and the subject. If it fails before the subject's
// first scenario it leaves nothing behind; after that, it keeps what it has.
func Record(ctx context.Context, options Options) error {
	l, err := inspectLab(options)
	if err != nil {
		return err
	}
	out, err := claimFolder(options.Out)
	if err != nil {
		return err
	}
	r := &recording{options: options, lab: l, out: out}
	err = r.record(ctx)
	switch {
	case err == nil:
		return nil
	case r.begun == 0:
		return errors.Join(err, out.discard())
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
	journal tie.Journal

	// run and scenario name what the subject is at, and begun counts its scenarios.
	run, scenario string
	begun         int

	hasWarnedUnreached bool
}

func (r *recording) record(ctx context.Context) error {
	if err := r.out.prepare(r.lab); err != nil {
		return err
	}
	floor := plan{Checkout: r.lab.checkout, Runner: baseline, Results: []string{r.out.result(baseline)}}
	if err := r.converse(ctx, floor, nil, func(event) error { return nil }); err != nil {
		return err
	}
	server, err := witness.ListenFake(r.options.Listen, witness.Options{
		Log:      r.out.path(witnessLog),
		Covers:   []string{chain.AllTools},
		Version:  r.options.Version,
		Warnings: os.Stderr,
		Tie:      r.journal.Arrive,
	})
	if err != nil {
		return fmt.Errorf("the witness cannot start: %w", err)
	}
	variables := []string{urlVariable + "=" + server.URL(), logVariable + "=" + r.out.path(systemLogs)}
	err = r.converse(ctx, r.subject(), variables, func(e event) error { return r.hear(ctx, e) })
	err = errors.Join(err, server.Close())
	write := func(w io.Writer) error { return r.journal.Write(w, r.options.Settle) }
	return errors.Join(err, r.out.create(runLog, write))
}

// subject returns the plan of the subject's runs. A result's name is its run ID.
func (r *recording) subject() plan {
	p := plan{Checkout: r.lab.checkout, Runner: r.lab.runner, File: r.lab.runnerFile, Category: r.options.Category}
	p.Results = []string{r.out.result(r.lab.runner)}
	for n := 2; n <= r.options.Repeat; n++ {
		p.Results = append(p.Results, r.out.result(fmt.Sprintf("%s-%d", r.lab.runner, n)))
	}
	return p
}
