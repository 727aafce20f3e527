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
		Action:    env.explain,
	}
}

func (env Env) explain(c *cli.Context) error {
	t, err := env.task(c, 1, 1)
	if err != nil {
		return err
	}
	rules, err := verify.Rules(t.options)
	if err != nil {
		return err
	}
	ids := ruleIDs(rules)
	i := slices.Index(ids, t.operands[0])
	if i < 0 {
		return fmt.Errorf("%w\nFor all of them: govverify rules", unknown("rule", t.operands[0], ids))
	}
	return deliver(t.output, rules[i:i+1], reports.WriteRules)
}

func ruleIDs(rules []finding.Rule) []string {
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	return ids
}
