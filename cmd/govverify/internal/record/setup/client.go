package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/govverify/govverify/internal/ownlog"
)

// A client is a coding agent, and where it keeps its settings for one project.
type client struct {
	name, program string
	// marks are the files and folders by which a project shows that it uses the client.
	marks []string
	// places has the project's own settings, and shared has those that hold for every project of the user.
	places, shared []place
	// recorders is the file that takes govverify's own hooks, and events has the events that they hear.
	recorders string
	events    []string
	// advice says what the user has to do next.
	advice string
}

// A place is a file of settings.
type place struct {
	path     string
	hasHooks bool
	// servers has the keys that lead to the MCP servers, if the file has any.
	servers []string
}

// Clients lists the clients that can be set up.
func Clients() []string { return []string{ownlog.ClaudeCode, ownlog.Codex} }

func knownClients(project, home string) []client {
	return []client{claudeCode(project, home), codex(project, home)}
}

func claudeCode(project, home string) client {
	folder := os.Getenv("CLAUDE_CONFIG_DIR")
	userFile := filepath.Join(cmp.Or(folder, home), ".claude.json")
	local := filepath.Join(project, ".claude", "settings.local.json")
	return client{
		name: ownlog.ClaudeCode, program: "claude", marks: []string{".claude", ".mcp.json"},
		places: []place{
			{path: filepath.Join(project, ".claude", "settings.json"), hasHooks: true},
			{path: local, hasHooks: true},
			{path: filepath.Join(project, ".mcp.json"), servers: []string{"mcpServers"}},
			// This is where claude mcp add puts a project's server, unless it is told otherwise.
			{path: userFile, servers: []string{"projects", filepath.ToSlash(project), "mcpServers"}},
		},
		shared: []place{
			{path: filepath.Join(cmp.Or(folder, filepath.Join(home, ".claude")), "settings.json"), hasHooks: true},
			{path: userFile, servers: []string{"mcpServers"}},
		},
		recorders: local,
		events: []string{
			"SessionStart", "PreToolUse", "PermissionRequest", "PermissionDenied", "PostToolUse", "PostToolUseFailure",
			"Stop", "SessionEnd",
		},
		advice: "Start Claude Code again, so that it reads these settings.",
	}
}

func codex(project, home string) client {
	placesIn := func(folder string) []place {
		return []place{
			{path: filepath.Join(folder, "hooks.json"), hasHooks: true},
			{path: filepath.Join(folder, "config.toml"), hasHooks: true, servers: []string{"mcp_servers"}},
		}
	}
	return client{
		name: ownlog.Codex, program: "codex", marks: []string{".codex"},
		places:    placesIn(filepath.Join(project, ".codex")),
		shared:    placesIn(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))),
		recorders: filepath.Join(project, ".codex", "hooks.json"),
		events:    []string{"SessionStart", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "SessionEnd"},
		advice: "Start Codex again, and trust the project and its changed hooks under /hooks. " +
			"Until you do, it runs none of them, and they deny nothing.",
	}
}

// chooseClients returns the client that the user named, or else those that the project has settings for,
// or else those that are installed.
func chooseClients(all []client, name, project string) []client {
	if name != "" {
		return slices.DeleteFunc(all, func(c client) bool { return c.name != name })
	}
	isThere := func(mark string) bool { return exists(filepath.Join(project, mark)) }
	used := slices.DeleteFunc(slices.Clone(all), func(c client) bool { return !slices.ContainsFunc(c.marks, isThere) })
	if len(used) > 0 {
		return used
	}
	return slices.DeleteFunc(all, func(c client) bool {
		_, err := exec.LookPath(c.program)
		return err != nil
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
