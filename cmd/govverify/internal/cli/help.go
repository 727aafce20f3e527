package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/internal/wrap"
)

// The help is laid out here, since urfave/cli's own runs far past 80 columns.
const (
	helpWidth     = 80
	commandIndent = 14
	flagIndent    = 27
)

const (
	firstSteps = "govverify demo\ngovverify bundle ./results"
	exitCodes  = "0 is PASS, 1 FAIL and 3 INCOMPLETE; 2 is a wrong call, or a path that cannot be read."
)

// help prints the help of a command, or of the program if there is no such command.
func (env Env) help(app *cli.App, name string) error {
	page := appHelp(app)
	command := app.Command(name)
	if command != nil {
		page = commandHelp(command)
	}
	_, err := io.WriteString(env.Stdout, page)
	return err
}

func appHelp(app *cli.App) string {
	page := sentence(app.Usage) + "\n"
	page += "\nUsage: " + app.UsageText + "\n"
	var job string
	for _, command := range app.Commands {
		if command.Category != job {
			job = command.Category
			page += "\n" + job + ":\n"
		}
		page += hanging("  "+command.Name, commandIndent, command.Usage)
	}
	page += "\nExamples:\n" + indented(firstSteps)
	page += "\n" + hanging("Exit codes: ", len("Exit codes: "), exitCodes)
	return page + "\ngovverify COMMAND --help tells of one command, and --version prints the version.\n"
}

// commandHelp takes a command's examples from its UsageText.
func commandHelp(command *cli.Command) string {
	page := hanging("", 0, sentence(command.Usage)+" "+command.Description)
	page += "\nUsage: " + synopsis(command) + "\n"
	page += "\nExamples:\n" + indented(command.UsageText)
	if len(command.Flags) > 0 {
		page += "\nFlags:\n"
	}
	for _, flag := range flagTopics(command) {
		page += hanging("  "+flag.name+" ", flagIndent, flag.usage)
	}
	return page
}

// A topic is a flag or an environment variable, and what it is for.
type topic struct{ name, usage string }

func flagTopics(command *cli.Command) []topic {
	var topics []topic
	for _, flag := range command.Flags {
		described, ok := flag.(cli.DocGenerationFlag)
		if ok {
			topics = append(topics, topic{name: flagName(described), usage: flagUsage(described)})
		}
	}
	return topics
}

// flagName takes the flag's placeholder from between the backquotes in its usage.
func flagName(flag cli.DocGenerationFlag) string {
	names := flag.Names()
	name := "--" + names[0]
	if len(names) > 1 {
		name = "-" + names[1] + ", " + name
	}
	parts := strings.Split(flag.GetUsage(), "`")
	if len(parts) == 3 {
		name += " " + parts[1]
	}
	return name
}

func flagUsage(flag cli.DocGenerationFlag) string {
	usage := strings.ReplaceAll(flag.GetUsage(), "`", "")
	defaultValue := strings.Trim(flag.GetDefaultText(), `"`)
	_, repeatable := flag.(*cli.StringSliceFlag)
	if repeatable {
		usage += "; repeatable"
	} else if defaultValue != "" && flag.TakesValue() {
		usage += " (default " + defaultValue + ")"
	}
	for _, variable := range flag.GetEnvVars() {
		usage += " (default $" + variable + ")"
	}
	return usage
}

func synopsis(command *cli.Command) string {
	words := []string{"govverify", command.Name, command.ArgsUsage}
	// What follows "--" is never a flag, so such a usage places the flags itself.
	if len(command.Flags) > 0 && !strings.Contains(command.ArgsUsage, "-- ") {
		words = append(words, "[FLAG...]")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// hanging wraps a paragraph into the columns from indent on, after a label. A label
// that is wider than the indent gets a line of its own.
func hanging(label string, indent int, paragraph string) string {
	var out strings.Builder
	if len(label) > indent {
		out.WriteString(strings.TrimRight(label, " ") + "\n")
		label = ""
	}
	for _, line := range wrap.Lines(paragraph, helpWidth-indent) {
		fmt.Fprintf(&out, "%-*s%s\n", indent, label, line)
		label = ""
	}
	return out.String()
}

func indented(lines string) string { return "  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n" }

func sentence(usage string) string { return strings.ToUpper(usage[:1]) + usage[1:] + "." }
