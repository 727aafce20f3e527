package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "say when a rule is raised, why, and what to do",
		ArgsUsage: "RULE",
		UsageText: "govverify explain denied-but-executed",
		Flags:     []cli.Flag{formatFlag(reports.Table, reports.JSON, reports.Markdown), configFlag()},
		Before:    requireArguments(1, 1),
		Action:    env.explain,
	}
}

func (env Env) explain(c *cli.Context) error {
	return present(env, c, reports.WriteRules, func(options verify.Options) ([]finding.Rule, error) {
		rules, err := verify.Rules(options)
		if err != nil {
			return nil, err
		}
		ids := ruleIDs(rules)
		i := slices.Index(ids, c.Args().First())
		if i < 0 {
			return nil, fmt.Errorf("%w\nFor all of them: govverify rules", unknown("rule", c.Args().First(), ids))
		}
		return rules[i : i+1], nil
	})
}

func ruleIDs(rules []finding.Rule) []string {
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}
