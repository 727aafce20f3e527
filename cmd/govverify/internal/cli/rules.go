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
		Action:    env.rules,
	}
}

func (env Env) rules(c *cli.Context) error {
	t, err := env.task(c, 0, 0)
	if err != nil {
		return err
	}
	rules, err := verify.Rules(t.options)
	if err != nil {
		return err
	}
	return deliver(t.output, rules, reports.WriteRules)
}
