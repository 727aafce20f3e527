package setup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup/settings"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/internal/shell"
)

// questions are the events at which a hook can deny a call.
var questions = []string{string(ownlog.PreToolUse), string(ownlog.PermissionRequest)}

// An editor changes one file.
type editor struct {
	*Plan
	client client
	place  place
	file   *settings.File
}

// edit takes out every wrapper and then, unless it is undoing, puts in those that are wanted now.
func (e editor) edit() error {
	steps := []func() error{e.checkShape, e.each(e.servers, e.unwrapServer), e.each(e.deciders, e.unwrapHook)}
	if e.options.Undo {
		steps = append(steps, e.removeRecorders)
	} else {
		steps = append(steps, e.each(e.servers, e.wrapServer), e.each(e.deciders, e.wrapHook), e.addRecorders)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// each returns a step that changes every value of a list.
// It makes the list anew for each, since an edit moves the text.
func (e editor) each(list func() []*settings.Value, change func(*settings.Value) []settings.Edit) func() error {
	return func() error {
		for i := range len(list()) {
			if err := e.file.Apply(change(list()[i])...); err != nil {
				return err
			}
		}
		return nil
	}
}

// servers returns the file's MCP servers.
func (e editor) servers() []*settings.Value {
	if e.place.servers == nil {
		return nil
	}
	return e.file.Root.Get(e.place.servers...).Items()
}

// hooks returns the file's hooks for some events.
func (e editor) hooks(events ...string) (hooks []*settings.Value) {
	for _, event := range events {
		for _, group := range e.groups(event).Items() {
			hooks = append(hooks, group.Get("hooks").Items()...)
		}
	}
	return hooks
}

// groups returns an event's array, in which each element has a matcher and its hooks.
func (e editor) groups(event string) *settings.Value {
	if !e.place.hasHooks {
		return nil
	}
	return e.file.Root.Get("hooks", event)
}

// deciders returns the user's hooks that can deny a call.
func (e editor) deciders() []*settings.Value {
	return slices.DeleteFunc(e.hooks(questions...), isRecorder)
}

// checkShape fails if something that setup reads has another type than the client documents.
func (e editor) checkShape() (err error) {
	want := func(kind settings.Kind, noun string, values ...*settings.Value) {
		for _, v := range values {
			if err == nil && v != nil && !v.Is(kind) {
				err = fmt.Errorf("%s: line %d: %s is not %s", e.file.Path, e.file.Line(v), pathOf(v), noun)
			}
		}
	}
	if e.place.hasHooks {
		want(settings.Object, "an object", e.file.Root.Get("hooks"))
	}
	if e.place.servers != nil {
		want(settings.Object, "an object", e.file.Root.Get(e.place.servers...))
	}
	for _, event := range e.client.events {
		want(settings.Array, "an array", e.groups(event))
		for _, group := range e.groups(event).Items() {
			want(settings.Object, "an object", group)
			want(settings.Array, "an array", group.Get("hooks"))
		}
	}
	for _, v := range slices.Concat(e.servers(), e.deciders()) {
		want(settings.Object, "an object", v)
		want(settings.String, "a string", v.Get("command"))
		want(settings.Array, "an array", v.Get("args"))
		want(settings.String, "a string", v.Get("args").Items()...)
	}
	return err
}

// pathOf returns the keys that lead to a value, with dots between them.
func pathOf(v *settings.Value) string {
	if v.Parent == nil {
		return ""
	}
	return strings.Trim(pathOf(v.Parent)+"."+v.Key, ".")
}

// nameOf names a value among those of all files.
func (e editor) nameOf(v *settings.Value) string {
	return strings.TrimSuffix(e.file.Path+"#"+pathOf(v), "#")
}

// keepIfEmpty notes that a value was there and empty, before setup fills it.
func (e editor) keepIfEmpty(v *settings.Value) {
	switch {
	case len(v.Items()) > 0:
	case e.file.Original != nil:
		e.keep(e.nameOf(v))
	case exists(filepath.Dir(e.file.Path)):
		e.keep(filepath.Dir(e.file.Path))
	}
}

// commands describes each server and hook of the file in a line.
func (e editor) commands() (lines []string) {
	for _, v := range slices.Concat(e.servers(), e.hooks(e.client.events...)) {
		line := v.Get("command").String()
		if v.Get("args") != nil {
			line = shell.Join(wordsOf(v)...)
		}
		lines = append(lines, describe(v)+": "+line)
	}
	return lines
}

// describe names a server or a hook.
func describe(v *settings.Value) string {
	if v.Parent.Is(settings.Object) {
		return "the MCP server " + v.Key
	}
	return "a " + v.Parent.Parent.Parent.Key + " hook"
}

// uncover notes that a server or a hook is left as it is.
func (e editor) uncover(v *settings.Value, why string) {
	e.Uncovered = append(e.Uncovered, fmt.Sprintf("%s in %s, which %s", describe(v), e.file.Path, why))
}

// nameDisabledHooks notes a setting under which the client runs no hook, and so none of govverify's.
func (e editor) nameDisabledHooks() {
	root := e.file.Root
	if root.Get("disableAllHooks").String() == "true" || root.Get("features", "hooks").String() == "false" {
		e.Uncovered = append(e.Uncovered, "every decision, since "+e.file.Path+" switches hooks off")
	}
}
