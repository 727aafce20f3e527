package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup"
	"github.com/govverify/govverify/verify"
)

func (env Env) setupCommand() *cli.Command {
	client := &cli.StringFlag{
		Name:        "client",
		Usage:       "set up only `CLIENT`: " + strings.Join(setup.Clients(), " or "),
		DefaultText: "those found",
	}
	return &cli.Command{
		Name:      "setup",
		Usage:     "have Claude Code or Codex record a project's calls",
		ArgsUsage: "[DIR]",
		Description: "It puts witness in front of each stdio MCP server, and hook around each hook that can deny. " +
			"It prints the change, and asks first. Afterwards, govverify logs with no PATH audits the project.",
		UsageText: "govverify setup\n" +
			"govverify setup --undo",
		Flags: []cli.Flag{
			newChoiceFlag(client, setup.Clients()),
			&cli.StringFlag{Name: "logs", Usage: "record in `DIR`", DefaultText: "under ~/.local/state/govverify"},
			&cli.BoolFlag{Name: "yes", Usage: "make the change without asking", DisableDefaultText: true},
			&cli.BoolFlag{Name: "undo", Usage: "take out what setup put in", DisableDefaultText: true},
		},
		Before: requireArguments(0, 1),
		Action: env.setup,
	}
}

func (env Env) setup(c *cli.Context) error {
	options, err := setupOptions(c)
	if err != nil {
		return err
	}
	plan, err := setup.NewPlan(options)
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	if err := env.printMasked(describePlan(plan, options.Undo)); err != nil {
		return err
	}
	if len(plan.Changes) > 0 && !c.Bool("yes") {
		if err := env.confirm(); err != nil {
			return err
		}
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	closing := []string{"Done."}
	if len(plan.Changes) == 0 {
		closing = []string{"There is nothing to change."}
	}
	if options.Undo {
		return env.printMasked(append(closing, "Any logs are still in "+plan.Logs()))
	}
	return env.printMasked(append(closing, "The logs go to "+plan.Logs(), "To audit them: govverify logs"))
}

func setupOptions(c *cli.Context) (setup.Options, error) {
	client, clientErr := choice[string](c, "client")
	program, programErr := ownPath()
	options := setup.Options{
		Dir: c.Args().First(), Client: client, Logs: c.String("logs"), Program: program, Undo: c.Bool("undo"),
	}
	return options, cmp.Or(refuseEmpty(c, "logs"), clientErr, programErr)
}

// ownPath returns this program's path. It prefers the one on PATH, which may be a link that outlives an upgrade.
func ownPath() (string, error) {
	own, err := os.Executable()
	if err != nil {
		return "", err
	}
	found, _ := exec.LookPath("govverify")
	ownInfo, ownErr := os.Stat(own)
	foundInfo, foundErr := os.Stat(found)
	if ownErr == nil && foundErr == nil && os.SameFile(ownInfo, foundInfo) {
		return filepath.Abs(found)
	}
	return own, nil
}

func describePlan(plan *setup.Plan, isUndo bool) (lines []string) {
	for _, change := range plan.Changes {
		lines = append(lines, change.Path)
		for _, command := range change.Removed {
			lines = append(lines, "  - "+command)
		}
		for _, command := range change.Added {
			lines = append(lines, "  + "+command)
		}
		lines = append(lines, "")
	}
	if len(plan.Changes) > 0 {
		lines = slices.Concat(lines, []string{"After this change:"}, plan.Advice, []string{""})
	}
	if isUndo {
		return lines
	}
	lines = append(lines, "Not covered:",
		"  built-in tools such as Bash, which have no witness; that a denial of one held is the client's word",
		"  the hooks and servers of plugins and of managed settings")
	for _, what := range plan.Uncovered {
		lines = append(lines, "  "+what)
	}
	return append(lines, "", "The settings name paths of this machine, so keep the change out of version control.", "")
}

// printMasked prints lines that quote the user's settings, which may hold a key.
func (env Env) printMasked(lines []string) error {
	for i, line := range lines {
		lines[i] = printable(verify.Mask(line))
	}
	return env.printLines(lines)
}

// confirm fails unless the user at a terminal says yes.
func (env Env) confirm() error {
	input, ok := env.Stdin.(*os.File)
	if !ok || !term.IsTerminal(int(input.Fd())) {
		return errors.New("nothing was changed, since there is no terminal to ask at; add --yes to make this change")
	}
	fmt.Fprint(env.Stderr, "Make this change? [y/N] ")
	answer, _ := bufio.NewReader(input).ReadString('\n') // No answer is a no.
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("nothing was changed")
	}
	return nil
}
