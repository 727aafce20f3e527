// Package setup changes a project's settings for Claude Code and Codex, so that the client's calls are recorded.
//
// It puts a witness in front of each stdio MCP server, govverify hook around each hook that can deny, and
// a hook with no command on each event that tells of a call. What it wrote is known by its shape, and holds
// the user's command, so undoing it needs no copy of the settings and keeps every later edit.
package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup/settings"
	"github.com/govverify/govverify/internal/atomicfile"
	"github.com/govverify/govverify/internal/ownlog"
)

// Options say what to set up. Only Program is required.
type Options struct {
	// Dir is the project.
	Dir string
	// Client is one of Clients, or is empty for those that are found.
	Client string
	// Logs is a folder to record in, in place of the one that the project has.
	Logs string
	// Program is the path by which the client is to run govverify.
	Program string
	Undo    bool
}

// A Plan is what setup is about to do.
type Plan struct {
	Changes []Change
	// Uncovered names what is not recorded, and Advice says what to do next.
	Uncovered, Advice []string

	options Options
	state   state
	files   []*settings.File
}

// A Change is the commands that one file loses and gains.
type Change struct {
	Path           string
	Removed, Added []string
}

// NewPlan reads the settings, and writes nothing.
func NewPlan(options Options) (*Plan, error) {
	project, err := resolve(options.Dir)
	if err != nil {
		return nil, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	if resolved, _ := resolve(home); resolved == project {
		return nil, errors.New("the settings in your home hold for every project; run setup in the folder of one")
	}
	p := &Plan{options: options}
	p.state, _, err = readState(project)
	if err == nil && options.Logs != "" {
		err = p.moveLogs(knownClients(project, home))
	}
	if err != nil {
		return nil, err
	}
	clients := chooseClients(knownClients(project, home), options.Client, project)
	if len(clients) == 0 && !options.Undo {
		return nil, errors.New("no client was found; name one with --client " + strings.Join(Clients(), " or "))
	}
	for _, c := range clients {
		if err := p.addClient(c); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// moveLogs takes the folder that the user named. It fails if a client that is left out would go on
// recording in the old one, where an audit of the project no longer looks.
func (p *Plan) moveLogs(clients []client) error {
	logs, err := filepath.Abs(p.options.Logs)
	if err != nil || logs == p.state.Logs {
		return err
	}
	for _, c := range clients {
		text, _ := os.ReadFile(c.recorders) // Without the file, the client is not set up.
		isLeftOut := p.options.Client != "" && p.options.Client != c.name
		if isLeftOut && bytes.Contains(text, []byte(signature)) {
			return fmt.Errorf("%s records in %s; to move the logs of both, leave out --client", c.name, p.state.Logs)
		}
	}
	p.state.Logs = logs
	return nil
}

// Logs returns the folder of the logs.
func (p *Plan) Logs() string { return p.state.Logs }

func (p *Plan) addClient(c client) error {
	if c.name == ownlog.Codex && runtime.GOOS == "windows" {
		return errors.New("setup writes commands for a POSIX shell, and Codex has none on Windows; set it up by hand")
	}
	for _, at := range c.places {
		file, err := settings.Read(at.path)
		if err != nil {
			return err
		}
		e := editor{Plan: p, client: c, place: at, file: file}
		before := e.commands()
		if err := e.edit(); err != nil {
			return err
		}
		e.nameDisabledHooks()
		after := e.commands()
		change := Change{Path: at.path, Removed: without(before, after), Added: without(after, before)}
		if len(change.Removed)+len(change.Added) > 0 {
			p.Changes = append(p.Changes, change)
			p.files = append(p.files, file)
		}
	}
	if !p.options.Undo {
		p.nameShared(c)
	}
	p.Advice = append(p.Advice, c.advice)
	return nil
}

// nameShared lists the hooks and servers that all the user's projects have, and that would mix their calls in one log.
func (p *Plan) nameShared(c client) {
	for _, at := range c.shared {
		file, err := settings.Read(at.path)
		if err != nil {
			p.Uncovered = append(p.Uncovered, "settings that cannot be read: "+err.Error())
			continue
		}
		e := editor{Plan: p, place: at, file: file}
		e.nameDisabledHooks()
		for _, v := range slices.Concat(e.hooks(questions...), e.servers()) {
			e.uncover(v, "holds for all your projects; move it to this one's settings")
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// Apply writes every file, or none.
func (p *Plan) Apply() error {
	var writes []atomicfile.File
	var emptied []string
	for _, file := range p.files {
		text, err := os.ReadFile(file.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(text, file.Original) {
			return fmt.Errorf("%s has changed meanwhile, and nothing was written; run setup again", file.Path)
		}
		if string(bytes.TrimSpace(file.Text)) == "{}" && !p.isKept(file.Path) {
			emptied = append(emptied, file.Path)
		}
		writes = append(writes, atomicfile.File{Name: file.Path, Text: file.Text, Mode: 0o600})
	}
	if !p.options.Undo {
		text, err := json.Marshal(p.state)
		if err := errors.Join(err, os.MkdirAll(p.state.Logs, 0o700)); err != nil {
			return err
		}
		writes = append(writes, atomicfile.File{Name: p.state.path, Text: append(text, '\n'), Mode: 0o600})
	}
	if err := atomicfile.Write(writes...); err != nil {
		return err
	}
	for _, path := range emptied {
		if err := os.Remove(path); err != nil {
			return err
		}
		if !p.isKept(filepath.Dir(path)) {
			_ = os.Remove(filepath.Dir(path)) // It stays if anything else is in it.
		}
	}
	return nil
}

func (p *Plan) isKept(name string) bool { return slices.Contains(p.state.Kept, name) }

func (p *Plan) keep(name string) {
	if !p.isKept(name) {
		p.state.Kept = append(p.state.Kept, name)
	}
}
