package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) diffCommand() *cli.Command {
	output := outputFlags(reports.Table, reports.JSON, reports.Markdown)
	return &cli.Command{
		Name:        "diff",
		Usage:       "show what changed between two audits",
		ArgsUsage:   "OLD NEW",
		Description: "Each side is evidence to audit, or a saved JSON report. Exits 1 only on a regression.",
		UsageText: "govverify diff last-release.json ./results\n" +
			"govverify diff old.zip new.zip --format markdown",
		Flags:  slices.Concat(output, []cli.Flag{configFlag()}, judgingFlags()),
		Before: requireArguments(2, 2),
		Action: env.diff,
	}
}

func (env Env) diff(c *cli.Context) error {
	var diff *finding.Diff
	err := present(env, c, reports.WriteDiff, func(options verify.Options) (_ *finding.Diff, err error) {
		diff, err = verify.Diff(c.Context, c.Args().Get(0), c.Args().Get(1), options)
		return diff, err
	})
	if err == nil && len(diff.Regressions) > 0 {
		return exitCode(exitFail)
	}
	return err
}
