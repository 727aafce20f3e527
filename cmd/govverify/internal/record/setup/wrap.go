package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/hook"
	"github.com/govverify/govverify/cmd/govverify/internal/record/setup/settings"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/internal/shell"
)

// fallback is a script that runs its arguments, less the first five if govverify is not there.
// A hook that cannot start denies nothing, so the user's hook must not depend on govverify.
const fallback = `command -v "$1" >/dev/null || shift 5; exec "$@"`

// hookWords stand before the user's hook. There are hookWordCount of them.
func (e editor) hookWords() []string {
	return []string{"sh", "-c", fallback, "sh", e.options.Program, "hook", "--log", e.hookLog(), "--"}
}

const hookWordCount = 9

func (e editor) hookLog() string { return filepath.Join(e.state.Logs, hook.LogName) }

func isWrappedHook(words []string) bool { return len(words) > hookWordCount && words[2] == fallback }

// witnessWords stand before a server's command. There are witnessWordCount of them.
func (e editor) witnessWords(server string) []string {
	// The last separator keeps it a folder, even after the user has deleted it.
	return []string{e.options.Program, "witness", "--server=" + server, "--log", e.state.Logs + "/", "--"}
}

const witnessWordCount = 6

// isWrappedServer tells setup's spelling from that of the manual, so that undo leaves a witness that the user put in.
func isWrappedServer(words []string) bool {
	return len(words) > witnessWordCount &&
		words[1] == "witness" && strings.HasPrefix(words[2], "--server=") && words[3] == "--log" && words[5] == "--"
}

// wordsOf returns the command and the args of a server or a hook.
func wordsOf(v *settings.Value) []string {
	words := []string{v.Get("command").String()}
	for _, argument := range v.Get("args").Items() {
		words = append(words, argument.Text)
	}
	return words
}

func (e editor) wrapServer(server *settings.Value) []settings.Edit {
	words := wordsOf(server)
	switch {
	case server.Get("url") != nil:
		e.uncover(server, "is remote; govverify witness --upstream can stand before it")
	case words[0] == "":
		e.uncover(server, "has no command there")
	case len(words) > 1 && words[1] == "witness" && strings.Contains(filepath.Base(words[0]), "govverify"):
		e.uncover(server, "has a witness of your own; take that out, and run setup again")
	default:
		return e.prepend(server, e.witnessWords(server.Key))
	}
	return nil
}

func (e editor) unwrapServer(server *settings.Value) []settings.Edit {
	if !isWrappedServer(wordsOf(server)) {
		return nil
	}
	return e.drop(server, witnessWordCount)
}

func (e editor) wrapHook(v *settings.Value) []settings.Edit {
	command := v.Get("command")
	hasArguments := v.Get("args") != nil
	switch {
	case v.Get("type").String() != "command" || command.String() == "":
		e.uncover(v, "is no command; its denials are recorded only if the client heeds them")
	case v.Get("async").String() == "true" || v.Get("asyncRewake").String() == "true":
		e.uncover(v, "runs in the background, and so cannot deny")
	case v.Get("shell").String() == "powershell" || hasArguments && runtime.GOOS == "windows":
		e.uncover(v, "is run without a POSIX shell; its denials are recorded only if the client heeds them")
	case hasArguments:
		return e.prepend(v, e.hookWords())
	default:
		line := shell.Join(e.hookWords()...) + " " + e.shell() + " -c " + shell.Quote(command.Text)
		return []settings.Edit{settings.Replace(command, settings.Quote(line))}
	}
	return nil
}

// shell spells the shell in which the client runs a hook. Codex takes the user's, and fish has no $0.
func (e editor) shell() string {
	if program := os.Getenv("SHELL"); e.client.name == ownlog.Codex && filepath.Base(program) == "fish" {
		return shell.Quote(program)
	}
	return `"$0"`
}

func (e editor) unwrapHook(v *settings.Value) []settings.Edit {
	if isWrappedHook(wordsOf(v)) {
		return e.drop(v, hookWordCount)
	}
	command := v.Get("command")
	words := shell.Split(command.String())
	// The shell and its -c stand between these words and the user's command.
	const own = hookWordCount + 2
	if !isWrappedHook(words) || len(words) <= own {
		return nil
	}
	original := words[own]
	if len(words) > own+1 {
		// What the user has added to the line since stays after the command.
		_, added, _ := strings.Cut(command.Text, " -c "+shell.Quote(original))
		original += added
	}
	return []settings.Edit{settings.Replace(command, settings.Quote(original))}
}

// prepend puts words before a command and its args.
func (e editor) prepend(v *settings.Value, words []string) []settings.Edit {
	command, arguments := v.Get("command"), v.Get("args")
	var spellings []string
	for _, word := range words[1:] {
		spellings = append(spellings, settings.Quote(word))
	}
	spellings = append(spellings, e.file.Spelling(command))
	program := settings.Replace(command, settings.Quote(words[0]))
	if arguments == nil {
		return []settings.Edit{program, e.file.AddAfter(command, "args", "["+strings.Join(spellings, ", ")+"]")}
	}
	e.keepIfEmpty(arguments)
	return []settings.Edit{program, e.file.Prepend(arguments, spellings)}
}

// drop takes the first words from a command and its args.
func (e editor) drop(v *settings.Value, count int) []settings.Edit {
	arguments := v.Get("args")
	program := settings.Replace(v.Get("command"), e.file.Spelling(arguments.Items()[count-1]))
	// A hook's args are never setup's own, and without them its command would go through a shell.
	isServer := v.Parent.Is(settings.Object)
	if len(arguments.Items()) == count && isServer && !e.isKept(e.nameOf(arguments)) {
		return slices.Concat(e.file.Remove(arguments), []settings.Edit{program})
	}
	return []settings.Edit{program, settings.DropFirst(arguments, count)}
}
