package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A choiceFlag takes one of a list of words. The same list checks its value and
// completes it in a shell.
type choiceFlag struct {
	*cli.StringFlag // Embedding gives it the methods of a flag.
	words           []string
}

func newChoiceFlag[W ~string](flag *cli.StringFlag, words []W) cli.Flag {
	return choiceFlag{StringFlag: flag, words: texts(words)}
}

// choices returns the words that a flag takes, or nil if it is no choiceFlag.
func choices(command *cli.Command, name string) []string {
	flag, _ := findFlag(command, name).(choiceFlag)
	return flag.words
}

// choice returns the value of a choiceFlag, in lower case. It is "" if the flag has no default and is not given.
func choice[W ~string](c *cli.Context, name string) (W, error) {
	words := choices(c.Command, name)
	word := strings.ToLower(c.String(name))
	if c.IsSet(name) && !slices.Contains(words, word) {
		return "", unknown("--"+name, c.String(name), words)
	}
	return W(word), nil
}

func texts[W ~string](words []W) []string {
	var all []string
	for _, word := range words {
		all = append(all, string(word))
	}
	return all
}
