package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify"
)

// completeCommand is what the scripts call, with the finished words and then the
// unfinished one behind a colon, since PowerShell drops an empty argument. When it
// prints nothing, the shell completes a file name.
const completeCommand = "__complete"

var completionScripts = map[string]string{
	"bash": `_govverify() {
  local IFS=$'\n'
  COMPREPLY=($(govverify __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" ":${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _govverify govverify
`,
	"zsh": `#compdef govverify
_govverify() {
  local -a found
  found=(${(f)"$(govverify __complete "${(@)words[2,CURRENT-1]}" ":${words[CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _govverify ]]; then _govverify; else compdef _govverify govverify; fi
`,
	"fish": `function __govverify
    govverify __complete (commandline -opc)[2..] :(commandline -ct)
end
complete -c govverify -f -n 'count (__govverify) >/dev/null' -a '(__govverify)'
`,
	"powershell": `Register-ArgumentCompleter -Native -CommandName govverify -ScriptBlock {
    param($word, $command, $cursor)
    $before = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
    govverify __complete @before ":$word" | ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}
`,
}

func shells() []string { return slices.Sorted(maps.Keys(completionScripts)) }

func (env Env) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "SHELL",
		UsageText: "source <(govverify completion bash)\n" +
			"source <(govverify completion zsh)\n" +
			"govverify completion fish | source\n" +
			"govverify completion powershell | Out-String | Invoke-Expression",
		Before: requireArguments(1, 1),
		Action: env.completion,
	}
}

func (env Env) completion(c *cli.Context) error {
	script, ok := completionScripts[c.Args().First()]
	if !ok {
		return unknown("shell", c.Args().First(), shells())
	}
	_, err := io.WriteString(env.Stdout, script)
	return err
}

// complete returns the words that the last of these may become.
func complete(app *cli.App, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	last := len(words) - 1
	partial := strings.TrimPrefix(words[last], ":")
	var fitting []string
	for _, word := range candidates(app, words[:last], partial) {
		if strings.HasPrefix(word, partial) {
			fitting = append(fitting, word)
		}
	}
	return fitting
}

// candidates returns every word that may follow the finished ones.
func candidates(app *cli.App, finished []string, partial string) []string {
	if len(finished) == 0 {
		return commandNames(app)
	}
	command := app.Command(finished[0])
	if command == nil {
		return nil
	}
	previous := finished[len(finished)-1]
	values := choices(command, strings.TrimLeft(previous, "-"))
	switch {
	case strings.HasPrefix(previous, "-") && values != nil:
		return values
	case strings.HasPrefix(partial, "-"):
		return append(flagNames(command), helpFlag)
	case command.Name == "explain":
		builtIn, _ := verify.Rules(verify.Options{}) // Only a configuration can fail.
		return ruleIDs(builtIn)
	case command.Name == "schema":
		return schemas.Names()
	case command.Name == "completion":
		return shells()
	}
	return nil
}
