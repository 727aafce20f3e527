package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
)

// leastHeap keeps a very low --memory from making the collector run without end.
const leastHeap = 48 << 20

func configFlag() cli.Flag {
	return &cli.StringFlag{
		Name:    "config",
		Usage:   "read policy and mappings from a YAML `FILE`",
		EnvVars: []string{"GOVVERIFY_CONFIG"},
	}
}

// readingFlags say how files are read.
func readingFlags() []cli.Flag {
	return []cli.Flag{
		configFlag(),
		&cli.StringSliceFlag{Name: "decisions", Usage: "read `FILE` as a decision log", KeepSpace: true},
		&cli.StringSliceFlag{Name: "receipts", Usage: "read `FILE` as a receipt log", KeepSpace: true},
		&cli.StringSliceFlag{Name: "fixture", Usage: "read `FILE` as a fixture log", KeepSpace: true},
	}
}

// judgingFlags say how requests are judged.
func judgingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.DurationFlag{
			Name:  "clock-skew",
			Usage: "let an allow follow its call by this `DURATION`",
			Value: verify.DefaultClockSkew,
		},
		&cli.IntFlag{
			Name:  "max-findings",
			Usage: "list `N` findings for each rule; 0 lists all",
			Value: verify.DefaultMaxFindings,
		},
		&cli.StringFlag{
			Name:  "memory",
			Usage: "spill to disk past `SIZE`",
			Value: fmt.Sprintf("%dMiB", verify.DefaultMemory>>20),
		},
		&cli.BoolFlag{Name: "require-witness", Usage: "pass only if a witness covers every denial"},
		&cli.BoolFlag{Name: "require-ids", Usage: "pass only if every call's records are linked by IDs"},
		&cli.StringFlag{Name: "as-of", Usage: "judge the expiry of waivers and keys on `DATE`", DefaultText: "today"},
		&cli.StringFlag{Name: "signers", Usage: "require a signature by a key in this allowed_signers `FILE`"},
	}
}

// benchmarkFlags say which benchmark the results belong to.
func benchmarkFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "commit", Usage: "the benchmark's commit, as a full `HASH`"},
		&cli.StringFlag{Name: "checkout", Usage: "take the commit and the scenarios from the benchmark in `DIR`"},
	}
}

// choiceFlags narrow a bundle to one result, one run or a span of time.
func choiceFlags() []cli.Flag {
	subject := &cli.StringFlag{Name: "subject", Usage: "audit only the result in `FILE`, beside the baseline"}
	return append([]cli.Flag{subject}, windowFlags()...)
}

// windowFlags narrow the requests to one run, or to a span of time.
func windowFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "run", Usage: "judge only the requests of the run with this `ID`"},
		&cli.StringFlag{Name: "since", Usage: "judge only requests from this `TIME` on"},
		&cli.StringFlag{Name: "until", Usage: "judge only requests up to this `TIME`"},
	}
}

// options reads whichever of the flags above the command has, and fits the garbage
// collector to --memory.
func (env Env) options(c *cli.Context) (verify.Options, error) {
	o := verify.Options{
		Config:      c.String("config"),
		Commit:      c.String("commit"),
		Checkout:    c.String("checkout"),
		Subject:     c.String("subject"),
		Run:         c.String("run"),
		Signers:     c.String("signers"),
		Decisions:   c.StringSlice("decisions"),
		Receipts:    c.StringSlice("receipts"),
		Fixture:     c.StringSlice("fixture"),
		ClockSkew:   c.Duration("clock-skew"),
		MaxFindings: c.Int("max-findings"),
		Memory:      verify.DefaultMemory,
		Stdin:       env.Stdin,

		RequireWitness: c.Bool("require-witness"),
		RequireIDs:     c.Bool("require-ids"),
	}
	err := refuseEmpty(c, "commit", "checkout", "signers", "subject", "run")
	if err != nil {
		return o, err
	}
	if o.ClockSkew < 0 || o.MaxFindings < 0 {
		return o, errors.New("--clock-skew and --max-findings cannot be negative")
	}
	// In the options 0 stands for the default, and a negative value for the flag's 0.
	if c.IsSet("clock-skew") && o.ClockSkew == 0 {
		o.ClockSkew = -1
	}
	if c.IsSet("max-findings") && o.MaxFindings == 0 {
		o.MaxFindings = -1
	}
	if c.IsSet("memory") {
		o.Memory, err = parseSize(c.String("memory"))
		if err != nil {
			return o, err
		}
	}
	// The heap is mostly records that stay, so collecting is of use only near the limit.
	// The program's own pages take the last eighth.
	debug.SetMemoryLimit(max(o.Memory/8*7, leastHeap))
	debug.SetGCPercent(400)

	var asOfErr, sinceErr, untilErr error
	o.AsOf, asOfErr = parseTime("as-of", c.String("as-of"))
	o.Since, sinceErr = parseTime("since", c.String("since"))
	o.Until, untilErr = parseTime("until", c.String("until"))
	return o, cmp.Or(asOfErr, sinceErr, untilErr)
}

// refuseEmpty fails if one of the flags is given with no text, so that an unset
// variable in a script cannot turn a check off.
func refuseEmpty(c *cli.Context, flags ...string) error {
	for _, name := range flags {
		if c.IsSet(name) && c.String(name) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}
