package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/cmd/govverify/internal/record/witness"
)

func (env Env) witnessCommand() *cli.Command {
	return &cli.Command{
		Name:      "witness",
		Usage:     "record the calls that reach a tool, as a fake or a relay",
		ArgsUsage: "--log FILE [FLAG...] [-- COMMAND...]",
		Description: "A fake answers POST /tools/NAME, and MCP at /mcp, and connects to nothing. " +
			"With --upstream or the COMMAND of a stdio MCP server, it is a relay in front of a real tool. " +
			"Over HTTP it prints its URL, and runs until it is interrupted.",
		UsageText: "govverify witness --log logs/witness.jsonl\n" +
			"govverify witness --log logs/witness.jsonl --upstream http://127.0.0.1:8080\n" +
			"govverify witness --log logs/ --server files -- ./files-mcp-server",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "log", Usage: "append to `FILE`; in a folder, each witness has a file of its own"},
			&cli.StringFlag{Name: "listen", Usage: "serve HTTP on `ADDRESS`", DefaultText: "a free port of 127.0.0.1"},
			&cli.BoolFlag{Name: "stdio", Usage: "be a fake MCP server on standard input and output"},
			&cli.StringFlag{Name: "tools", Usage: "take a fake's tools and their answers from a JSON `FILE`"},
			&cli.StringFlag{Name: "upstream", Usage: "relay to the HTTP tool or MCP server at `URL`"},
			&cli.BoolFlag{Name: "arguments", Usage: "have a relay log the arguments, and not their hash"},
			&cli.StringFlag{Name: "server", Usage: "cover the tools that clients call mcp__`NAME`__*"},
			&cli.StringSliceFlag{Name: "covers", Usage: "also cover these `TOOLS`, with commas between; * is all"},
			&cli.StringFlag{
				Name:  "max-body",
				Usage: "read a message up to `SIZE`",
				Value: fmt.Sprintf("%dMiB", witness.DefaultMaxBody>>20),
			},
		},
		Action: env.witness,
	}
}

func (env Env) witness(c *cli.Context) error {
	options, err := env.witnessOptions(c)
	if err != nil {
		return err
	}
	defer surviveClosedPipes()()
	// A terminal that closes ends the witness, as an interrupt does.
	ctx, stop := signal.NotifyContext(c.Context, syscall.SIGHUP)
	defer stop()
	streams := witness.Streams{In: env.Stdin, Out: env.Stdout, Err: env.Stderr}
	switch {
	case c.NArg() > 0:
		code, err := witness.RelayCommand(ctx, c.Args().Slice(), streams, options)
		if err != nil {
			return err
		}
		return exitCode(code)
	case c.Bool("stdio"):
		return witness.ServeFake(ctx, streams, options)
	}
	return env.serveWitness(ctx, c, options)
}

func (env Env) serveWitness(ctx context.Context, c *cli.Context, options witness.Options) error {
	var server *witness.Server
	var err error
	if c.IsSet("upstream") {
		server, err = witness.ListenRelay(c.String("listen"), c.String("upstream"), options)
	} else {
		server, err = witness.ListenFake(c.String("listen"), options)
	}
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(env.Stdout, server.URL()); err != nil {
		return errors.Join(err, server.Close())
	}
	env.warn("recording in " + options.Log + " until interrupted")
	select {
	case <-ctx.Done():
	case <-server.Done():
	}
	return server.Close()
}

func (env Env) witnessOptions(c *cli.Context) (witness.Options, error) {
	options := witness.Options{
		Log:            c.String("log"),
		Server:         c.String("server"),
		ClearArguments: c.Bool("arguments"),
		Version:        env.Version,
		Warnings:       env.Stderr,
	}
	if err := checkWitnessFlags(c); err != nil {
		return options, err
	}
	for _, list := range c.StringSlice("covers") {
		options.Covers = append(options.Covers, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
	}
	size, err := parseSize(c.String("max-body"))
	if err != nil || size > witness.LargestMaxBody {
		return options, fmt.Errorf("--max-body is %q, and not a size such as 64MiB, up to 1GiB", c.String("max-body"))
	}
	options.MaxBody = int(size)
	if c.IsSet("tools") {
		options.Tools, err = witness.ReadTools(c.String("tools"))
	}
	return options, err
}

func checkWitnessFlags(c *cli.Context) error {
	hasCommand := c.NArg() > 0
	switch {
	case c.String("log") == "":
		return errors.New("name the log, as in: govverify witness --log logs/witness.jsonl")
	case c.IsSet("upstream") && (hasCommand || c.Bool("stdio")):
		return errors.New("--upstream relays HTTP, and goes with neither --stdio nor a command")
	case c.IsSet("listen") && (hasCommand || c.Bool("stdio")):
		return errors.New("--listen serves HTTP, and goes with neither --stdio nor a command")
	case c.IsSet("tools") && (hasCommand || c.IsSet("upstream")):
		return errors.New("--tools is for a fake; a relay learns the tools from its server, or from --covers")
	}
	return refuseEmpty(c, "upstream", "tools", "listen", "server")
}

// surviveClosedPipes makes a write to a closed standard output fail, where it would end the process
// before the log is whole. A program that is started meanwhile does not inherit that.
func surviveClosedPipes() (restore func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE)
	return func() { signal.Stop(signals) }
}
