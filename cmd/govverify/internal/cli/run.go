// Package cli is the command line: flags, streams and exit codes.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
)

// The exit codes.
const (
	exitPass        = 0
	exitFail        = 1
	exitMisuse      = 2
	exitIncomplete  = 3
	exitInterrupted = 130
)

// Env is the world outside the command.
type Env struct {
	Stdin           io.Reader
	Stdout, Stderr  io.Writer
	Version, Commit string // empty unless the build sets them
}

// An exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return "exit " + strconv.Itoa(int(c)) }

// Run executes one command line, given without the program's name, and returns the exit code.
func Run(ctx context.Context, args []string, env Env) int {
	done := make(chan error, 1)
	go func() { done <- env.run(ctx, args) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select { // a read from a terminal or a pipe cannot be interrupted
		case err = <-done:
		case <-time.After(2 * time.Second):
			err = ctx.Err()
		}
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return exitPass
	case ctx.Err() != nil:
		fmt.Fprintln(env.Stderr, "govverify: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(env.Stderr, "govverify: "+printable(verify.Mask(err.Error())))
	if errors.Is(err, verify.ErrRefused) {
		return exitFail
	}
	return exitMisuse
}

func (env Env) run(ctx context.Context, args []string) error {
	app := env.app()
	if len(args) > 0 && args[0] == completeCommand {
		_, err := io.WriteString(env.Stdout, strings.Join(append(complete(app, args[1:]), ""), "\n"))
		return err
	}
	args, err := arrange(app, args)
	if err != nil {
		return err
	} else if args[0] == helpFlag {
		return env.help(app, args[1])
	}
	return app.RunContext(ctx, append([]string{app.Name}, args...))
}

func (env Env) app() *cli.App {
	app := &cli.App{
		Name: "govverify", HelpName: "govverify", Usage: "check that governance evidence proves what it claims", Version: env.version(),
		UsageText: "govverify COMMAND [ARGUMENT...] [FLAG...]",
		Commands: []*cli.Command{
			env.bundleCommand(), env.logsCommand(), env.traceCommand(), env.inspectCommand(), env.diffCommand(), env.sealCommand(),
			env.rulesCommand(), env.explainCommand(), env.schemaCommand(), env.demoCommand(), env.completionCommand(), env.manCommand(),
		},
		Reader: env.Stdin, Writer: env.Stdout, ErrWriter: env.Stderr,
		HideHelpCommand: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {}, // Run picks the code
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // or a folder named help could not be audited
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return err }
	}
	return app
}

func (env Env) version() string {
	version, commit := env.Version, env.Commit
	if info, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = cmp.Or(commit, setting.Value)
			}
		}
	}
	return fmt.Sprintf("%s (commit %s)", cmp.Or(version, "devel"), cmp.Or(commit, "unknown"))
}

// printable keeps a file's name from acting on the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
