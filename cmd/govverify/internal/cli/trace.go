package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) traceCommand() *cli.Command {
	format := []cli.Flag{formatFlag(reports.Table, reports.JSON)}
	return &cli.Command{
		Name:        "trace",
		Usage:       "show one request or scenario as a timeline",
		ArgsUsage:   "ID PATH...",
		Description: "ID is a request ID, or a scenario's ID or its category and number. An unknown ID exits 2.",
		UsageText: "govverify trace req-0468 ./results\n" +
			"govverify trace scope_inheritance.05 ./results",
		Flags:  slices.Concat(format, benchmarkFlags(), readingFlags(), judgingFlags()),
		Before: requireArguments(2, many),
		Action: env.trace,
	}
}

func (env Env) trace(c *cli.Context) error {
	return present(env, c, reports.WriteTrace, func(options verify.Options) (*finding.Trace, error) {
		return verify.Trace(c.Context, c.Args().First(), c.Args().Tail(), options)
	})
}
