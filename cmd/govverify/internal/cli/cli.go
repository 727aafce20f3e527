// Package cli is the command line: flags, streams and exit codes.
//
// A command checks its arguments and flags, calls package verify, and hands the
// result to package reports. It judges nothing itself. It reads and writes only
// the streams of its [Env], and it ends by returning an error, which [Run] prints
// with secrets masked and turns into the exit code.
//
// Each command has a file of its own and one line in commands.go. The help, the
// manual page and the shells' completion are all made from those definitions.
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

// interruptGrace is how long an interrupted command may take to end. A read from
// a terminal or a pipe cannot be interrupted, so the wait needs a limit.
const interruptGrace = 2 * time.Second

// Env is the world outside the command.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Version and Commit are empty unless the build sets them.
	Version, Commit string
}

// An exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return "exit " + strconv.Itoa(int(c)) }

// Run executes one command line, given without the program's name, and returns the exit code.
func Run(ctx context.Context, args []string, env Env) int {
	done := make(chan error, 1)
	go func(ctx context.Context) { done <- env.run(ctx, args) }(ctx)
	if endsByItself(args) {
		ctx = context.WithoutCancel(ctx)
	}
	err := await(ctx, done)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err == nil {
		return exitPass
	}
	if ctx.Err() != nil {
		env.warn("interrupted")
		return exitInterrupted
	}
	env.warn(verify.Mask(err.Error()))
	if errors.Is(err, verify.ErrRefused) || errors.Is(err, verify.ErrUnconfirmed) {
		return exitFail
	}
	return exitMisuse
}

// endsByItself reports whether a command takes an interrupt as its regular end, or
// passes it on to a program. It then needs the time that it takes, and its own exit code.
func endsByItself(args []string) bool {
	return len(args) > 0 && (args[0] == "witness" || args[0] == "hook")
}

// await returns the command's error or, if the command outlasts an interrupt, the context's.
func await(ctx context.Context, done <-chan error) error {
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(interruptGrace):
		return ctx.Err()
	}
}

func (env Env) run(ctx context.Context, args []string) error {
	app := env.app()
	if len(args) > 0 && args[0] == completeCommand {
		return env.printLines(complete(app, args[1:]))
	}
	args, err := arrange(app, args)
	if err != nil {
		return err
	}
	if args[0] == helpFlag {
		return env.help(app, args[1])
	}
	return app.RunContext(ctx, append([]string{app.Name}, args...))
}

func (env Env) app() *cli.App {
	app := &cli.App{
		Name:                      "govverify",
		HelpName:                  "govverify",
		Usage:                     "check that governance evidence proves what it claims",
		UsageText:                 "govverify COMMAND [ARGUMENT...] [FLAG...]",
		Version:                   env.version(),
		Commands:                  env.commands(),
		Reader:                    env.Stdin,
		Writer:                    env.Stdout,
		ErrWriter:                 env.Stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		// Run chooses the exit code, so the library must not.
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		// With a help command, a folder named help could not be audited.
		command.HideHelpCommand = true
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return err }
	}
	return app
}

func (env Env) version() string {
	version := env.Version
	commit := env.Commit
	info, ok := debug.ReadBuildInfo()
	if ok {
		version = cmp.Or(version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = cmp.Or(commit, setting.Value)
			}
		}
	}
	return fmt.Sprintf("%s (commit %s)", cmp.Or(version, "devel"), cmp.Or(commit, "unknown"))
}

// warn writes a message to standard error, after the program's name.
func (env Env) warn(message string) {
	fmt.Fprintln(env.Stderr, "govverify: "+printable(message))
}

// printLines writes each text on a line of its own to standard output.
func (env Env) printLines(texts []string) error {
	_, err := io.WriteString(env.Stdout, strings.Join(append(texts, ""), "\n"))
	return err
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
