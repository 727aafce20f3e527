package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) historyCommand() *cli.Command {
	output := outputFlags(reports.Table, reports.JSON, reports.Markdown, reports.HTML)
	return &cli.Command{
		Name:        "history",
		Usage:       "show the score, scenarios and defects of each release",
		ArgsUsage:   "PATH...",
		Description: "Each path is evidence to audit, or a saved JSON report. Give the oldest first. Exits 0.",
		UsageText: "govverify history 1.0.json 1.1.json ./results\n" +
			"govverify history reports/*.json -o history.html",
		Flags:  slices.Concat(output, []cli.Flag{configFlag()}, judgingFlags()),
		Before: requireArguments(1, many),
		Action: env.history,
	}
}

func (env Env) history(c *cli.Context) error {
	return present(env, c, reports.WriteHistory, func(options verify.Options) (*finding.History, error) {
		return verify.History(c.Context, c.Args().Slice(), options)
	})
}
