package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"
)

// The help and the manual page are laid out here, since urfave/cli's own run far
// past 80 columns. Both are made from the commands' definitions.
const (
	helpWidth  = 80
	helpIndent = 27
)

const (
	firstSteps = "govverify demo\ngovverify bundle ./results"
	exitCodes  = "0 is PASS, 1 FAIL and 3 INCOMPLETE; 2 is a wrong call, or a path that cannot be read."
)

// A topic is a command or a flag, and what it is for.
type topic struct{ name, usage string }

// flagTopics takes a flag's placeholder from between the backquotes in its usage.
func flagTopics(command *cli.Command) (topics []topic) {
	for _, flag := range command.Flags {
		described, ok := flag.(cli.DocGenerationFlag)
		if !ok {
			continue
		}
		t := topic{"--" + flag.Names()[0], strings.ReplaceAll(described.GetUsage(), "`", "")}
		if aliases := flag.Names()[1:]; len(aliases) > 0 {
			t.name = "-" + aliases[0] + ", " + t.name
		}
		if parts := strings.Split(described.GetUsage(), "`"); len(parts) == 3 {
			t.name += " " + parts[1]
		}
		if _, repeatable := flag.(*cli.StringSliceFlag); repeatable {
			t.usage += "; repeatable"
		} else if text := strings.Trim(described.GetDefaultText(), `"`); text != "" && described.TakesValue() {
			t.usage += " (default " + text + ")"
		}
		for _, variable := range described.GetEnvVars() {
			t.usage += " (default $" + variable + ")"
		}
		topics = append(topics, t)
	}
	return topics
}

func synopsis(command *cli.Command) string {
	words := []string{"govverify", command.Name, command.ArgsUsage}
	if len(command.Flags) > 0 {
		words = append(words, "[FLAG...]")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// hanging fills text in after a label, with further lines below the first.
func hanging(label string, indent int, text string) string {
	var out strings.Builder
	line := fmt.Sprintf("%-*s", indent, label)
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > helpWidth {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", indent)
		}
		line += word + " "
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}

func indented(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n" }

func sentence(usage string) string { return strings.ToUpper(usage[:1]) + usage[1:] + "." }

func appHelp(app *cli.App) string {
	text := sentence(app.Usage) + "\n\nUsage: " + app.UsageText + "\n\nCommands:\n"
	for _, command := range app.Commands {
		text += hanging("  "+command.Name, 14, command.Usage)
	}
	return text + "\nExamples:\n" + indented(firstSteps) + "\n" + hanging("Exit codes:", 12, exitCodes) +
		"\ngovverify COMMAND --help tells of one command, and --version prints the version.\n"
}

// commandHelp takes a command's examples from its UsageText.
func commandHelp(command *cli.Command) string {
	text := hanging("", 0, sentence(command.Usage)+" "+command.Description) + "\nUsage: " + synopsis(command) + "\n\nExamples:\n" + indented(command.UsageText)
	for i, t := range flagTopics(command) {
		if i == 0 {
			text += "\nFlags:\n"
		}
		text += hanging("  "+t.name+" ", helpIndent, t.usage)
	}
	return text
}

func manual(app *cli.App) []byte {
	escape := strings.NewReplacer("_", `\_`, "[", `\[`, "*", `\*`).Replace
	var page strings.Builder
	fmt.Fprintf(&page, "%% govverify 1 \"\" \"\" \"User Commands\"\n\n# NAME\n\ngovverify - %s\n\n# SYNOPSIS\n\n%s\n\n# COMMANDS\n\n", app.Usage, escape(app.UsageText))
	for _, command := range app.Commands {
		fmt.Fprintf(&page, "### %s\n\n%s %s\n\n```\n%s\n```\n\n", escape(synopsis(command)), sentence(command.Usage), escape(command.Description), command.UsageText)
		for _, t := range flagTopics(command) {
			fmt.Fprintf(&page, "**%s**\n: %s\n\n", t.name, escape(t.usage))
		}
	}
	fmt.Fprintf(&page, "# EXIT STATUS\n\n%s An interrupt gives 130.\n\n# ENVIRONMENT\n\n", exitCodes)
	for _, t := range []topic{
		{"GOVVERIFY_CONFIG", "the configuration file, unless --config names one"},
		{"NO_COLOR", "turns colour off"},
		{"COLUMNS", "the width of a table that does not go to a terminal"},
		{"TMPDIR", "where records spill past --memory"},
		{"SSH_AUTH_SOCK", "the agent that seal --key may ask"},
	} {
		fmt.Fprintf(&page, "**%s**\n: %s\n\n", escape(t.name), t.usage)
	}
	return md2man.Render([]byte(page.String()))
}

func (env Env) manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Usage: "print the manual page", UsageText: "govverify man > govverify.1",
		Action: func(c *cli.Context) error {
			if _, err := operands(c, 0, 0); err != nil {
				return err
			}
			_, err := env.Stdout.Write(manual(env.app()))
			return err
		},
	}
}

// help prints the help of a command, or of the program if there is no such command.
func (env Env) help(app *cli.App, name string) error {
	text := appHelp(app)
	if command := app.Command(name); command != nil {
		text = commandHelp(command)
	}
	_, err := io.WriteString(env.Stdout, text)
	return err
}
