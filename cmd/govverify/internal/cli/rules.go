package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
)

func (env Env) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "list the rules, each with what is true while it holds",
		UsageText: "govverify rules --format json",
		Flags:     []cli.Flag{formatFlag(reports.Table, reports.JSON, reports.Markdown), verboseFlag(), configFlag()},
		Before:    requireArguments(0, 0),
		Action:    func(c *cli.Context) error { return present(env, c, reports.WriteRules, verify.Rules) },
	}
}
