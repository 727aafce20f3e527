package cli

import (
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/cmd/govverify/internal/record/harness"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) runCommand() *cli.Command {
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
		&cli.IntFlag{Name: "repeat", Usage: "run `N` times, with one instance of the runner", Value: 1},
		&cli.DurationFlag{
			Name:  "settle",
			Usage: "after a denial, wait this `DURATION` for a late call",
			Value: harness.DefaultSettle,
		},
		&cli.StringFlag{Name: "listen", Usage: "witness calls on `ADDRESS`", DefaultText: "a free port of 127.0.0.1"},
	}
	return &cli.Command{
		Name:      "run",
		Usage:     "run the benchmark before a witness, seal the evidence and audit it",
		ArgsUsage: "--checkout DIR --runner NAME --out DIR",
		Description: "The system under test sends each tool call to $GOVVERIFY_WITNESS_URL, " +
			"as POST /tools/NAME or by MCP at /mcp. It needs no log and no request ID; " +
			"logs that it writes in $GOVVERIFY_LOG_DIR are evidence too. The report and the exit code are bundle's.",
		UsageText: "govverify run --checkout agentgovbench --runner my_gateway --out evidence\n" +
			"govverify run --checkout . --runner ../mine.py --out ../again --repeat 2",
		Flags:  slices.Concat(flags, sealFlags(), reportFlags(), exitFlags(), []cli.Flag{configFlag()}, judgingFlags()),
		Action: env.runBenchmark,
	}
}

func (env Env) runBenchmark(c *cli.Context) error {
	recording, err := env.recordingOptions(c)
	if err != nil {
		return err
	}
	sealing := env.sealingOptions(c)
	// A run may take an hour, so all that comes after it is checked before.
	if err := errors.Join(env.checkAudit(c), sealing.Check()); err != nil {
		return err
	}
	if err := env.record(c, recording); err != nil {
		return err
	}
	seal, err := verify.Seal(c.Context, recording.Out, sealing)
	if err != nil {
		return fmt.Errorf("%w; what was recorded is in %s, and is not sealed", err, recording.Out)
	}
	for _, warning := range seal.Warnings {
		env.warn("warning: " + warning)
	}
	env.warn(fmt.Sprintf("sealed %d files in %s", seal.Files, recording.Out))
	return env.audit(c, []string{recording.Out}, func(options verify.Options) (*finding.Report, error) {
		return verify.Bundle(c.Context, recording.Out, options)
	})
}

// record runs the benchmark, and shows how far it is.
func (env Env) record(c *cli.Context, options harness.Options) error {
	defer surviveClosedPipes()()
	// The benchmark's processes do not hear that the terminal has closed.
	ctx, stop := signal.NotifyContext(c.Context, syscall.SIGHUP)
	defer stop()
	status := env.statusLine()
	status.draw("running the baseline, and loading " + options.Runner)
	defer status.erase()
	options.Progress = status.show
	options.Warn = func(message string) {
		status.erase()
		env.warn("warning: " + verify.Mask(message))
	}
	err := harness.Record(ctx, options)
	if err != nil && ctx.Err() != nil && c.Err() == nil {
		return exitCode(exitInterrupted)
	}
	return err
}

func (env Env) recordingOptions(c *cli.Context) (harness.Options, error) {
	options := harness.Options{
		Checkout: c.String("checkout"),
		Runner:   c.String("runner"),
		Out:      c.String("out"),
		Python:   c.String("python"),
		Category: c.String("category"),
		Repeat:   c.Int("repeat"),
		Settle:   c.Duration("settle"),
		Listen:   c.String("listen"),
		Version:  env.Version,
	}
	switch {
	case c.NArg() > 0 || options.Checkout == "" || options.Runner == "" || options.Out == "":
		return options, errors.New("name the benchmark, the runner and a new folder, as in: " +
			"govverify run --checkout agentgovbench --runner my_gateway --out evidence")
	case options.Repeat < 1 || options.Repeat > harness.MaxRepeat:
		return options, fmt.Errorf("--repeat is %d, and not from 1 to %d", options.Repeat, harness.MaxRepeat)
	case options.Settle < 0:
		return options, errors.New("--settle cannot be negative")
	}
	return options, refuseEmpty(c, "python", "category", "listen", "key", "policy")
}

// sealingOptions asks for a key's passphrase at most once.
func (env Env) sealingOptions(c *cli.Context) verify.SealOptions {
	options := verify.SealOptions{
		Checkout:      c.String("checkout"),
		SystemVersion: c.String("system-version"),
		Policy:        c.String("policy"),
	}
	key := c.String("key")
	if key == "" {
		return options
	}
	options.Key = &bundle.Key{Name: key}
	ask := env.passphrase(key, func() {})
	if ask != nil {
		options.Key.Passphrase = sync.OnceValues(ask)
	}
	return options
}

// checkAudit returns what is wrong with the flags of the audit and its report.
func (env Env) checkAudit(c *cli.Context) error {
	if _, err := choice[finding.Severity](c, "fail-on"); err != nil {
		return err
	}
	if _, err := env.output(c); err != nil {
		return err
	}
	options, err := env.options(c)
	if err != nil {
		return err
	}
	// The harness says better what is wrong with a checkout.
	options.Checkout = ""
	return options.Check()
}
