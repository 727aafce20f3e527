package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

const helpFlag = "--help"

// many stands for no upper limit on the number of a command's arguments.
const many = 1 << 30

// arrange moves a command's flags before its arguments, where urfave/cli looks
// for them, and refuses an unknown command or flag. Any call for help comes out
// as helpFlag and the command's name.
func arrange(app *cli.App, args []string) ([]string, error) {
	switch {
	case len(args) == 0:
		return nil, errors.New("name a command, as in: govverify bundle ./results\nFor all of them: govverify --help")
	case args[0] == "help" && len(args) > 1 && args[1] != "help":
		args = []string{args[1], helpFlag}
	case slices.Contains([]string{"help", helpFlag, "-help", "-h"}, args[0]):
		return []string{helpFlag, ""}, nil
	case slices.Contains([]string{"version", "--version", "-version", "-v"}, args[0]):
		return []string{"--version"}, nil
	case strings.HasPrefix(args[0], "-"):
		return nil, fmt.Errorf("the command comes before %s, as in: govverify bundle ./results --format json", args[0])
	}
	command := app.Command(args[0])
	if command == nil {
		return nil, unknown("command", args[0], commandNames(app))
	}
	return flagsFirst(command, args[1:])
}

// flagsFirst returns the command's name, its flags, "--" and its other arguments.
func flagsFirst(command *cli.Command, words []string) ([]string, error) {
	flags := []string{command.Name}
	operands := []string{"--"}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "--" {
			operands = append(operands, words[i+1:]...)
			break
		}
		if word == "-" || !strings.HasPrefix(word, "-") {
			operands = append(operands, word)
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if name == "help" || name == "h" {
			return []string{helpFlag, command.Name}, nil
		}
		flag := findFlag(command, name)
		if flag == nil {
			return nil, unknown(command.Name+" flag", "--"+name, flagNames(command))
		}
		flags = append(flags, word)
		if flag.TakesValue() && !hasValue {
			i++
			if i == len(words) {
				return nil, fmt.Errorf("%s needs a value", word)
			}
			flags = append(flags, words[i])
		}
	}
	return append(flags, operands...), nil
}

// findFlag returns the flag with a name or an alias, or nil.
func findFlag(command *cli.Command, name string) cli.DocGenerationFlag {
	for _, flag := range command.Flags {
		described, ok := flag.(cli.DocGenerationFlag)
		if ok && slices.Contains(flag.Names(), name) {
			return described
		}
	}
	return nil
}

func commandNames(app *cli.App) []string {
	var names []string
	for _, command := range app.Commands {
		names = append(names, command.Name)
	}
	return names
}

func flagNames(command *cli.Command) []string {
	var names []string
	for _, flag := range command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

// unknown is the error for a word that is not one of the known ones. It names the
// nearest of them or, if none is near and they are few, all.
func unknown(what, word string, known []string) error {
	const leastLikeness, mostListed = 0.78, 24
	bare := strings.TrimLeft(strings.ToLower(word), "-")
	nearest := ""
	best := 0.0
	for _, other := range known {
		likeness := smetrics.JaroWinkler(bare, strings.TrimLeft(other, "-"), 0.7, 4)
		if likeness >= leastLikeness && likeness > best {
			nearest = other
			best = likeness
		}
	}
	switch {
	case nearest != "":
		return fmt.Errorf("there is no %s %q; did you mean %s?", what, word, nearest)
	case len(known) > 0 && len(known) <= mostListed:
		return fmt.Errorf("there is no %s %q; choose from %s", what, word, strings.Join(known, ", "))
	}
	return fmt.Errorf("there is no %s %q", what, word)
}

// requireArguments returns a check that a command has from least to most arguments.
func requireArguments(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() < least || c.NArg() > most {
			return fmt.Errorf("usage: govverify %s %s\nFor an example: govverify %[1]s --help",
				c.Command.Name, c.Command.ArgsUsage)
		}
		return nil
	}
}
