package cli

import (
	"fmt"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"
)

func (env Env) manCommand() *cli.Command {
	return &cli.Command{
		Name:      "man",
		Usage:     "print the manual page",
		UsageText: "govverify man > govverify.1",
		Flags:     []cli.Flag{&cli.BoolFlag{Name: "markdown", Usage: "print it as Markdown, and not as roff"}},
		Before:    requireArguments(0, 0),
		Action:    env.man,
	}
}

func (env Env) man(c *cli.Context) error {
	page := manual(env.app())
	if c.Bool("markdown") {
		page = []byte(reference(env.app()))
	}
	_, err := env.Stdout.Write(page)
	return err
}

// environmentTopics lists the environment variables that the program reads.
func environmentTopics() []topic {
	return []topic{
		{"GOVVERIFY_CONFIG", "the configuration file, unless --config names one"},
		{"NO_COLOR", "turns colour off"},
		{"COLUMNS", "the width of a table that does not go to a terminal"},
		{"TMPDIR", "where records spill past --memory"},
		{"SSH_AUTH_SOCK", "the agent that --key may ask"},
	}
}

// manual writes the page as Markdown, and converts it to roff.
func manual(app *cli.App) []byte {
	escape := strings.NewReplacer("_", `\_`, "[", `\[`, "*", `\*`).Replace
	var page strings.Builder
	page.WriteString(`% govverify 1 "" "" "User Commands"` + "\n\n")
	fmt.Fprintf(&page, "# NAME\n\ngovverify - %s\n\n", app.Usage)
	fmt.Fprintf(&page, "# SYNOPSIS\n\n%s\n\n", escape(app.UsageText))
	page.WriteString("# COMMANDS\n\n")
	for _, command := range app.Commands {
		fmt.Fprintf(&page, "### %s\n\n", escape(synopsis(command)))
		fmt.Fprintf(&page, "%s %s\n\n", sentence(command.Usage), escape(command.Description))
		fmt.Fprintf(&page, "```\n%s\n```\n\n", command.UsageText)
		for _, flag := range flagTopics(command) {
			fmt.Fprintf(&page, "**%s**\n: %s\n\n", flag.name, escape(flag.usage))
		}
	}
	fmt.Fprintf(&page, "# EXIT STATUS\n\n%s An interrupt gives 130.\n\n", exitCodes)
	page.WriteString("# ENVIRONMENT\n\n")
	for _, variable := range environmentTopics() {
		fmt.Fprintf(&page, "**%s**\n: %s\n\n", escape(variable.name), variable.usage)
	}
	return md2man.Render([]byte(page.String()))
}
