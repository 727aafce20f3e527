package setup

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup/settings"
	"github.com/govverify/govverify/internal/shell"
)

// A recorder is a hook with no matcher and no command of the user's. It logs each call, so
// that one which the user's matchers skip is on record too, and the client's own decisions.

// signature ends a recorder's command.
const signature = " # added by govverify setup"

func isRecorder(hook *settings.Value) bool {
	return strings.HasSuffix(hook.Get("command").String(), signature)
}

func (e editor) addRecorders() error {
	if e.file.Path != e.client.recorders {
		return nil
	}
	command := settings.Quote(shell.Join(e.options.Program, "hook", "--log", e.hookLog()) + signature)
	if e.file.Root.Get("hooks") == nil {
		e.keepIfEmpty(e.file.Root)
		if err := e.file.Apply(e.file.Append(e.file.Root, "hooks", "{}")); err != nil {
			return err
		}
	} else {
		e.keepIfEmpty(e.file.Root.Get("hooks"))
	}
	for _, event := range e.client.events {
		if err := e.file.Apply(e.recorderEdit(event, command)); err != nil {
			return err
		}
	}
	return nil
}

// recorderEdit renews an event's recorder, or adds one after the user's hooks. Codex trusts a hook by its position.
func (e editor) recorderEdit(event, command string) settings.Edit {
	hooks := e.hooks(event)
	if at := slices.IndexFunc(hooks, isRecorder); at >= 0 {
		return settings.Replace(hooks[at].Get("command"), command)
	}
	group := `{"hooks": [{"type": "command", "command": ` + command + `}]}`
	groups := e.groups(event)
	if groups == nil {
		return e.file.Append(e.file.Root.Get("hooks"), event, "["+group+"]")
	}
	e.keepIfEmpty(groups)
	return e.file.Append(groups, "", group)
}

// removeRecorders takes out each recorder, and whatever was made only to hold it.
func (e editor) removeRecorders() error {
	for e.file.Path == e.client.recorders {
		hooks := e.hooks(e.client.events...)
		at := slices.IndexFunc(hooks, isRecorder)
		if at < 0 {
			break
		}
		item := hooks[at]
		if len(item.Parent.Items()) == 1 {
			item = item.Parent.Parent
			for item.Parent != e.file.Root && len(item.Parent.Items()) == 1 && !e.isKept(e.nameOf(item.Parent)) {
				item = item.Parent
			}
		}
		if err := e.file.Apply(e.file.Remove(item)...); err != nil {
			return err
		}
	}
	return nil
}
