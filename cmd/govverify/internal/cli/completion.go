package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/schemas"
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
    $before = @($command.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
    govverify __complete @before ":$word" | ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}
`,
}

func shells() []string { return slices.Sorted(maps.Keys(completionScripts)) }

func (env Env) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a shell's completion script", ArgsUsage: "SHELL",
		UsageText: "source <(govverify completion bash)\nsource <(govverify completion zsh)\ngovverify completion fish | source\ngovverify completion powershell | Out-String | Invoke-Expression",
		Action: func(c *cli.Context) error {
			shell, err := operands(c, 1, 1)
			if err != nil {
				return err
			} else if completionScripts[shell[0]] == "" {
				return unknown("shell", shell[0], shells())
			}
			_, err = io.WriteString(env.Stdout, completionScripts[shell[0]])
			return err
		},
	}
}

func complete(app *cli.App, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	finished, partial := words[:len(words)-1], strings.TrimPrefix(words[len(words)-1], ":")
	return slices.DeleteFunc(candidates(app, finished, partial), func(word string) bool { return !strings.HasPrefix(word, partial) })
}

func candidates(app *cli.App, finished []string, partial string) []string {
	if len(finished) == 0 {
		return commandNames(app)
	}
	command, last := app.Command(finished[0]), finished[len(finished)-1]
	switch {
	case command == nil:
		return nil
	case last == "--format" || last == "-f":
		return texts(formats(command.Name))
	case last == "--fail-on":
		return texts(severities)
	case strings.HasPrefix(partial, "-"):
		return append(flagNames(command), helpFlag)
	}
	return map[string][]string{"explain": ruleIDs(), "schema": schemas.Names(), "completion": shells()}[command.Name]
}
