package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// jsonLines is one JSON object on each line. It is written as the work goes on.
const jsonLines reports.Format = "jsonl"

func (env Env) inspectCommand() *cli.Command {
	return &cli.Command{
		Name:      "inspect",
		Usage:     "show how one file is read",
		ArgsUsage: "FILE",
		Description: "Shows the format, the role, where each field comes from, and the first records. " +
			"With --format jsonl it prints every record in the native names.",
		UsageText: "govverify inspect logs/opa.log.gz\n" +
			"govverify inspect export.csv --format jsonl | jq .tool",
		Flags:  append([]cli.Flag{formatFlag(reports.Table, reports.JSON, jsonLines)}, readingFlags()...),
		Before: requireArguments(1, 1),
		Action: env.inspect,
	}
}

func (env Env) inspect(c *cli.Context) error {
	out, options, err := env.prepare(c)
	if err != nil {
		return err
	}
	if out.format == jsonLines {
		return env.printRecords(c, options)
	}
	inspection, err := verify.Inspect(c.Context, c.Args().First(), options, nil)
	if err != nil {
		return err
	}
	return deliver(out, inspection, reports.WriteInspection)
}

// printRecords writes every record to standard output, and tells on standard error
// of the lines that gave none.
func (env Env) printRecords(c *cli.Context, options verify.Options) error {
	out := bufio.NewWriter(env.Stdout)
	inspection, err := verify.Inspect(c.Context, c.Args().First(), options, func(record finding.Record) error {
		return reports.WriteRecord(out, record)
	})
	if err := errors.Join(err, out.Flush()); err != nil {
		return err
	}
	for _, problem := range inspection.Problems {
		env.warn(problem.Location.String() + ": " + problem.Cause)
	}
	log := inspection.Log
	if log != nil && log.Ignored+log.Unreadable > 0 {
		env.warn(fmt.Sprintf("lines read %d, ignored %d, unreadable %d", log.Read, log.Ignored, log.Unreadable))
	}
	return nil
}
