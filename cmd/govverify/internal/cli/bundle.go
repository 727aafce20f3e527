package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) bundleCommand() *cli.Command {
	return &cli.Command{
		Name:        "bundle",
		Usage:       "audit benchmark results and their logs",
		ArgsUsage:   "PATH",
		Description: "PATH is a results folder, the lab above it, an archive of either, or one result file.",
		UsageText: "govverify bundle ./results\n" +
			"govverify bundle ./results --config govverify.yaml -o report.html",
		Flags:  slices.Concat(reportFlags(), exitFlags(), choiceFlags(), benchmarkFlags(), readingFlags(), judgingFlags()),
		Before: requireArguments(1, 1),
		Action: func(c *cli.Context) error { return env.bundle(c, c.Args().First()) },
	}
}

// bundle audits the results at a path.
func (env Env) bundle(c *cli.Context, path string) error {
	return env.audit(c, []string{path}, func(options verify.Options) (*finding.Report, error) {
		return verify.Bundle(c.Context, path, options)
	})
}
