package cli

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/cmd/govverify/internal/record/harness"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

// recordingFlags are those that run and probe share.
func recordingFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "checkout", Usage: "run the clone of AgentGovBench in `DIR`"},
		&cli.StringFlag{Name: "runner", Usage: "test the runner `NAME` of its runners/, or a Python file"},
		&cli.StringFlag{Name: "out", Usage: "keep the evidence in `DIR`, which is new or empty"},
		&cli.StringFlag{
			Name:        "python",
			Usage:       "use this interpreter or virtual environment at `PATH`",
			DefaultText: "the active one, the checkout's .venv, or python3",
		},
		&cli.StringFlag{Name: "category", Usage: "run only the scenarios of the category `NAME`"},
		&cli.StringFlag{Name: "suite", Usage: "also run your own scenario files in `DIR`"},
		&cli.StringSliceFlag{Name: "without", Usage: "leave a `NEED` or a step of the model out of the suites; repeatable"},
		&cli.DurationFlag{
			Name:  "action-timeout",
			Usage: "give up a scenario in which the runner takes over this `DURATION` for one action",
			Value: harness.DefaultActionTimeout,
		},
		&cli.DurationFlag{
			Name:  "settle",
			Usage: "after a denial, wait this `DURATION` for a late call",
			Value: harness.DefaultSettle,
		},
		&cli.StringFlag{Name: "listen", Usage: "witness calls on `ADDRESS`", DefaultText: "a free port of 127.0.0.1"},
	}
	return slices.Concat(flags, sealFlags(), reportFlags(), exitFlags(), []cli.Flag{configFlag()}, judgingFlags())
}

func (env Env) runCommand() *cli.Command {
	repeat := &cli.IntFlag{Name: "repeat", Usage: "run `N` times, with one instance of the runner", Value: 1}
	return &cli.Command{
		Name:      "run",
		Usage:     "run the benchmark before a witness, seal the evidence and audit it",
		ArgsUsage: "--checkout DIR --runner NAME --out DIR",
		Description: "The system under test sends each tool call to $GOVVERIFY_WITNESS_URL, " +
			"as POST /tools/NAME or by MCP at /mcp. It needs no log and no request ID; " +
			"logs that it writes in $GOVVERIFY_LOG_DIR are evidence too. The report and the exit code are bundle's.",
		UsageText: "govverify run --checkout agentgovbench --runner my_gateway --out evidence\n" +
			"govverify run --checkout . --runner ../mine.py --out ../again --repeat 2",
		Flags:  slices.Insert(recordingFlags(), 5, cli.Flag(repeat)),
		Action: env.runBenchmark,
	}
}

func (env Env) runBenchmark(c *cli.Context) error {
	recording, err := env.recordingOptions(c)
	if err != nil {
		return err
	}
	recording.Repeat = c.Int("repeat")
	if recording.Repeat < 1 || recording.Repeat > harness.MaxRepeat {
		return fmt.Errorf("--repeat is %d, and not from 1 to %d", recording.Repeat, harness.MaxRepeat)
	}
	if len(recording.Without) > 0 && recording.Suite == "" {
		return errors.New("--without applies to the scenarios of --suite, and never to the benchmark's own")
	}
	return env.recordAndAudit(c, recording)
}

// recordAndAudit records evidence, seals it and audits it. It does so even if the user interrupts a suite.
func (env Env) recordAndAudit(c *cli.Context, recording harness.Options) error {
	sealing := env.sealOptions(c, func() {})
	if sealing.Key != nil && sealing.Key.Passphrase != nil {
		// The check and the seal both need the passphrase, and the user is asked once.
		sealing.Key.Passphrase = sync.OnceValues(sealing.Key.Passphrase)
	}
	// A run may take an hour, so all that comes after it is checked before.
	if err := errors.Join(env.checkAudit(c), sealing.Check()); err != nil {
		return err
	}
	if err := env.record(c, recording); err != nil {
		return err
	}
	isInterrupted := c.Err() != nil
	if isInterrupted {
		c.Context = context.WithoutCancel(c.Context)
	}
	seal, err := verify.Seal(c.Context, recording.Out, sealing)
	if err = errors.Join(err, harness.Restrict(recording.Out)); err != nil {
		return fmt.Errorf("%w; what was recorded is in %s, and is not sealed", err, recording.Out)
	}
	for _, warning := range seal.Warnings {
		env.warn("warning: " + warning)
	}
	env.warn(fmt.Sprintf("sealed %d files in %s", seal.Files, recording.Out))
	err = env.bundle(c, recording.Out)
	if _, isVerdict := errors.AsType[exitCode](err); isInterrupted && (err == nil || isVerdict) {
		return exitCode(exitInterrupted)
	}
	return err
}

// record runs the benchmark, and shows how far it is.
func (env Env) record(c *cli.Context, options harness.Options) error {
	defer surviveClosedPipes()()
	// The benchmark's processes do not hear that the terminal has closed.
	ctx, stop := signal.NotifyContext(c.Context, syscall.SIGHUP)
	defer stop()
	status := screenOf(env.Stderr)
	status.draw("loading " + options.Runner)
	defer status.erase()
	options.Progress = status.show
	options.Warn = func(message string) {
		status.erase()
		env.warn("warning: " + verify.Mask(message))
	}
	options.Note = func(message string) {
		status.erase()
		env.warn(message)
	}
	err := harness.Record(ctx, options)
	if err != nil && ctx.Err() != nil && c.Err() == nil {
		return exitCode(exitInterrupted)
	}
	return err
}

func (env Env) recordingOptions(c *cli.Context) (harness.Options, error) {
	options := harness.Options{
		Checkout:      c.String("checkout"),
		Runner:        c.String("runner"),
		Out:           c.String("out"),
		Python:        c.String("python"),
		Category:      c.String("category"),
		Suite:         c.String("suite"),
		Without:       c.StringSlice("without"),
		ActionTimeout: c.Duration("action-timeout"),
		Settle:        c.Duration("settle"),
		Listen:        c.String("listen"),
		Version:       env.Version,
	}
	switch {
	case c.NArg() > 0 || options.Checkout == "" || options.Runner == "" || options.Out == "":
		return options, errors.New("name the benchmark, the runner and a new folder, as in: " +
			"govverify " + c.Command.Name + " --checkout agentgovbench --runner my_gateway --out evidence")
	case options.ActionTimeout <= 0 || options.ActionTimeout > 24*time.Hour:
		return options, errors.New("--action-timeout must be more than 0, and at most 24h")
	case options.Settle < 0:
		return options, errors.New("--settle cannot be negative")
	}
	options.Without = strings.FieldsFunc(strings.Join(options.Without, ","), func(r rune) bool { return r == ',' })
	for _, omitted := range options.Without {
		if !slices.Contains(suite.Omissions(), omitted) {
			return options, fmt.Errorf("--without is %q; choose from %s", omitted, strings.Join(suite.Omissions(), ", "))
		}
	}
	return options, refuseEmpty(c, "suite", "python", "category", "listen", "key", "policy")
}

// checkAudit returns what is wrong with the flags of the audit and its report.
func (env Env) checkAudit(c *cli.Context) error {
	if _, err := choice[finding.Severity](c, "fail-on"); err != nil {
		return err
	}
	_, options, err := env.prepare(c)
	if err != nil {
		return err
	}
	// The harness says better what is wrong with a checkout.
	options.Checkout = ""
	return options.Check()
}
