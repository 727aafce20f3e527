package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) demoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "audit a made-up sample with a bypass under a PASS",
		Description: "The sample scores 48/48, and its verdict is FAIL. The command exits 0.",
		UsageText: "govverify demo\n" +
			"govverify demo --write lab && govverify bundle lab/results\n" +
			"govverify demo --incident -o incident.html",
		Flags: append(reportFlags(),
			&cli.StringFlag{Name: "write", Usage: "keep the sample in a new `DIR`"},
			&cli.BoolFlag{Name: "incident", Usage: "audit a week of logs with a leak instead", DisableDefaultText: true},
		),
		Before: requireArguments(0, 0),
		Action: env.demo,
	}
}

func (env Env) demo(c *cli.Context) (err error) {
	dir := c.String("write")
	// Any further flag is about the report, and so asks for one.
	if dir != "" && c.Bool("incident") && c.NumFlags() == 2 {
		return env.writeIncident(dir)
	}
	if dir == "" {
		dir, err = os.MkdirTemp("", "govverify-demo-*")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	_, err = env.report(c, nil, func(options verify.Options) (*finding.Report, error) {
		if c.Bool("incident") {
			if err := verify.WriteIncidentDemo(dir); err != nil {
				return nil, err
			}
			return verify.Logs(c.Context, []string{dir}, options)
		}
		if err := verify.WriteDemo(dir); err != nil {
			return nil, err
		}
		return verify.Bundle(c.Context, filepath.Join(dir, "results"), options)
	})
	return err
}

// writeIncident keeps the week of logs, and leaves their audit to the user.
func (env Env) writeIncident(dir string) error {
	if err := verify.WriteIncidentDemo(dir); err != nil {
		return err
	}
	_, err := fmt.Fprintf(env.Stdout, "Wrote a week of logs to %s. Audit them with govverify logs.\n", dir)
	return err
}
