// Govverify verifies AgentGovBench evidence and the audit logs of a governance
// layer. Run "govverify --help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/govverify/govverify/cmd/govverify/internal/cli"
	_ "github.com/govverify/govverify/cmd/govverify/internal/record/hook/early" // It makes a hook start fast.
)

// version and commit are set by a release build.
var version, commit string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version, Commit: commit}
	code := cli.Run(ctx, os.Args[1:], env)
	stop()
	os.Exit(code)
}
