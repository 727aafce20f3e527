package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/cmd/govverify/internal/record/hook"
	"github.com/govverify/govverify/verify"
)

func (env Env) hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "run a coding agent's hook, and log what it decided",
		ArgsUsage: "--log FILE [-- COMMAND...]",
		Description: "It goes in the settings of Claude Code or Codex, in front of a PreToolUse or " +
			"PermissionRequest hook; govverify setup puts it there. " +
			"The client hears the hook's own output and exit code. " +
			"With no COMMAND it logs the event, such as that a call ran, and the client's own decisions.",
		UsageText: "govverify hook --log logs/hook.jsonl -- python3 guard.py\n" +
			"govverify hook --log logs/hook.jsonl",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "log", Usage: "append to `FILE`, which any number of hooks may share"},
		},
		Action: env.hook,
	}
}

func (env Env) hook(c *cli.Context) error {
	// An empty name, as from a variable that is not set, only makes the logging fail.
	if !c.IsSet("log") {
		return errors.New("name the log, as in: govverify hook --log logs/hook.jsonl -- python3 guard.py")
	}
	defer surviveClosedPipes()()
	h := hook.Hook{
		Log:      c.String("log"),
		CheckLog: verify.CheckAppend,
		Command:  c.Args().Slice(),
		Stdin:    env.Stdin,
		Stdout:   env.Stdout,
		Stderr:   env.Stderr,
	}
	return exitCode(h.Run(c.Context))
}
