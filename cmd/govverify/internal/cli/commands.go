package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// commands lists every command by its job, in the order of the help. Each is
// defined in the file of its name.
func (env Env) commands() []*cli.Command {
	return slices.Concat(
		job("Audit", env.bundleCommand(), env.logsCommand(), env.demoCommand()),
		job("Record",
			env.setupCommand(), env.runCommand(), env.probeCommand(), env.witnessCommand(), env.hookCommand()),
		job("Investigate", env.traceCommand(), env.queryCommand(), env.inspectCommand()),
		job("Compare", env.diffCommand(), env.historyCommand()),
		job("Hand over", env.sealCommand(), env.attestCommand(), env.verifyCommand()),
		job("Look up",
			env.rulesCommand(), env.explainCommand(), env.schemaCommand(), env.manCommand(), env.completionCommand()),
	)
}

func job(name string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = name
	}
	return commands
}
