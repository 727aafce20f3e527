package cli

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) logsCommand() *cli.Command {
	return &cli.Command{
		Name:      "logs",
		Usage:     "join and judge any logs, with no benchmark",
		ArgsUsage: "[PATH...]",
		Description: "Each PATH is a file, a folder, an archive, or - for standard input. " +
			"With no PATH, it audits what setup records for this project, and --since also takes a span such as 7d.",
		UsageText: "govverify logs ./logs\n" +
			"govverify logs --since 24h\n" +
			"govverify logs opa.log.gz proxy.csv --since 2026-03-02T09:00:00Z",
		Flags:  slices.Concat(reportFlags(), exitFlags(), windowFlags(), readingFlags(), judgingFlags()),
		Action: env.logs,
	}
}

func (env Env) logs(c *cli.Context) error {
	paths, err := logPaths(c)
	if err != nil {
		return err
	}
	return env.audit(c, paths, func(options verify.Options) (*finding.Report, error) {
		return verify.Logs(c.Context, paths, options)
	})
}

// logPaths returns the paths that the user named, or else the folder in which setup has this project record.
func logPaths(c *cli.Context) ([]string, error) {
	if c.NArg() > 0 || leastPaths(c) == 0 {
		return c.Args().Slice(), nil
	}
	folder, err := setup.Logs(".")
	if err != nil {
		return nil, err
	}
	if files, _ := os.ReadDir(folder); len(files) == 0 {
		return nil, fmt.Errorf("nothing is recorded in %s yet; start the client in this project first", folder)
	}
	// These logs are still being written, so a span can count back from now.
	if span, err := verify.ParseSpan(c.String("since")); err == nil {
		return []string{folder}, c.Set("since", time.Now().Add(-span).UTC().Format(time.RFC3339))
	}
	return []string{folder}, nil
}

// leastPaths is 1, or 0 if a flag already names a log.
func leastPaths(c *cli.Context) int {
	if slices.ContainsFunc([]string{"decisions", "receipts", "fixture"}, c.IsSet) {
		return 0
	}
	return 1
}
