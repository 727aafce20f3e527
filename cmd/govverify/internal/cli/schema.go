package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/schemas"
)

func (env Env) schemaCommand() *cli.Command {
	return &cli.Command{
		Name:        "schema",
		Usage:       "print a JSON Schema",
		ArgsUsage:   "[NAME]",
		Description: "Without NAME, lists the schemas.",
		UsageText:   "govverify schema report",
		Before:      requireArguments(0, 1),
		Action:      env.schema,
	}
}

func (env Env) schema(c *cli.Context) error {
	if c.NArg() == 0 {
		return env.printLines(schemas.Names())
	}
	text, err := schemas.Source(c.Args().First())
	if err != nil {
		return unknown("schema", c.Args().First(), schemas.Names())
	}
	_, err = env.Stdout.Write(text)
	return err
}
