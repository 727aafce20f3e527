package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/cmd/govverify/internal/record/harness"
	"github.com/govverify/govverify/verify/suite"
)

// maxRandomSeed keeps a seed short enough to type, and exact in any reader of JSON.
const maxRandomSeed = 1_000_000_000

func (env Env) probeCommand() *cli.Command {
	flags := []cli.Flag{
		&cli.Uint64Flag{Name: "seed", Usage: "generate the scenarios from the number `N`", DefaultText: "a random one"},
		&cli.IntFlag{Name: "scenarios", Usage: "generate `N` scenarios", Value: harness.DefaultScenarios},
		&cli.DurationFlag{Name: "time", Usage: "stop probing and shrinking after this `DURATION`", DefaultText: "no limit"},
		&cli.StringFlag{Name: "save", Usage: "write each shrunk scenario to `DIR`", DefaultText: "found, inside --out"},
	}
	return &cli.Command{
		Name:      "probe",
		Usage:     "look for the bugs that the benchmark misses, and shrink each to a few calls",
		ArgsUsage: "--checkout DIR --runner NAME --out DIR",
		Description: "It generates scenarios, plays them through your runner before a witness, and holds every call " +
			"against the scenario's own policy. It seals the evidence, and reports and exits as run does. " +
			"run --suite plays the scenarios that it saves.",
		UsageText: "govverify probe --checkout bench --runner mine.py --out probed --save suite\n" +
			"govverify probe --checkout bench --runner mine.py --out probed --time 10m",
		Flags:  slices.Insert(recordingFlags(), 3, flags...),
		Action: env.probe,
	}
}

func (env Env) probe(c *cli.Context) error {
	recording, err := env.recordingOptions(c)
	if err != nil {
		return err
	}
	probing := &harness.ProbeOptions{
		Seed: c.Uint64("seed"), Scenarios: c.Int("scenarios"), Time: c.Duration("time"), Save: c.String("save"),
	}
	switch {
	case probing.Scenarios < 1 || probing.Scenarios > suite.MaxSuiteCalls:
		return fmt.Errorf("--scenarios is %d, and not from 1 to %d", probing.Scenarios, suite.MaxSuiteCalls)
	case probing.Time < 0:
		return errors.New("--time cannot be negative")
	case probing.Time > 0 && !c.IsSet("action-timeout"):
		recording.ActionTimeout = min(recording.ActionTimeout, max(probing.Time, time.Second))
	}
	if probing.Audit, err = env.options(c); err != nil {
		return err
	}
	if err := refuseEmpty(c, "save"); err != nil {
		return err
	}
	if !c.IsSet("seed") {
		probing.Seed = rand.Uint64N(maxRandomSeed)
	}
	env.warn(fmt.Sprintf("probing with --seed %d", probing.Seed))
	recording.Probe = probing
	return env.recordAndAudit(c, recording)
}
