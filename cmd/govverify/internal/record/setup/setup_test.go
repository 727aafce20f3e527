package setup

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/govverify/govverify/cmd/govverify/internal/record/setup/settings"
)

// files holds the texts of a project, by their paths in it.
type files map[string]string

func newProject(t *testing.T, texts files) string {
	if runtime.GOOS == "windows" {
		t.Skip("the settings are those of a POSIX shell")
	}
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "SHELL"} {
		t.Setenv(name, "")
	}
	project, err := resolve(t.TempDir())
	must(t, err)
	texts.write(t, project)
	return project
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (texts files) write(t *testing.T, folder string) {
	for name, text := range texts {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func readFiles(t *testing.T, project string) files {
	texts := files{}
	must(t, fs.WalkDir(os.DirFS(project), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(project, name))
		texts[name] = string(text)
		return err
	}))
	return texts
}

func apply(t *testing.T, project string, undo bool) *Plan {
	t.Helper()
	plan, err := NewPlan(Options{Dir: project, Program: "/no such/govverify", Undo: undo})
	must(t, err)
	must(t, plan.Apply())
	return plan
}

const guard = `{"hooks": [{"type": "command", "command": "echo 'it'\\''s' \"$HOME\" || exit 2"}]}`

func TestSetupTwiceIsOnceAndUndoGivesBackEveryByte(t *testing.T) {
	for name, c := range map[string]struct {
		texts   files
		wrapped int
	}{
		"one line": {files{
			".claude/settings.json": `{"z":1,"hooks":{"PreToolUse":[` + guard +
				`],"PermissionRequest":[` + guard + `]},"a":2}`,
			".mcp.json": `{"mcpServers":{"a":{"command":"x"},"b":{"args":[],"command":"y"},` +
				`"c":{"url":"u"}}}`,
		}, 4},
		"comments and CRLF": {files{
			".claude/settings.local.json": "\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t" + guard +
				" // mine\r\n\t\t],\r\n\t\t\"Stop\": [],\r\n\t}\r\n}\r\n",
			".mcp.json": "{\"mcpServers\": {\"a\": {\n  \"command\": \"x\",\n" +
				"  \"args\": [\n    \"1\",\n    \"2\"\n  ]\n}}}",
		}, 2},
		"empty": {files{".claude/settings.local.json": "{}", ".codex/hooks.json": `{"hooks": {}}`}, 0},
		"no shell": {files{
			".claude/settings.json": `{"hooks":{"PreToolUse":[{"hooks":[` +
				`{"type":"command","command":"a b","args":[]}]}]}}`,
		}, 1},
		"TOML": {files{".codex/config.toml": `# Mine.
when = 2026-01-02T03:04:05Z
[mcp_servers]
dotted.command = 'C:\x' # Why.
inline = { env = { A = "]" }, n = [1.5, [true]], command = "x" }
[mcp_servers."a b"]
  args = [ # First.
    '''1''', "2", # Last.
  ]
  command = """y"""
[[hooks.PreToolUse]]
[[hooks.PreToolUse.hooks]]
type = "command"
command = "one"
[[hooks.PreToolUse]]
hooks = [{ type = "command", command = "two" }]
[mcp_servers.last]
command = "z"`}, 6},
	} {
		t.Run(name, func(t *testing.T) {
			project := newProject(t, c.texts)
			apply(t, project, false)
			once := readFiles(t, project)
			wrapped := 0
			for _, text := range once {
				wrapped += strings.Count(text, `"witness"`) + strings.Count(text, "shift 5")
			}
			if wrapped != c.wrapped {
				t.Errorf("%d commands are wrapped in %v", wrapped, once)
			}
			if again := apply(t, project, false); len(again.Changes) > 0 || !maps.Equal(readFiles(t, project), once) {
				t.Errorf("a second setup changed %v", again.Changes)
			}
			apply(t, project, true)
			if got := readFiles(t, project); !maps.Equal(got, c.texts) {
				t.Errorf("undo left %q", got)
			}
		})
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	const local = ".claude/settings.local.json"
	project := newProject(t, files{".mcp.json": `{"mcpServers": {"a": {"command": "x"}}}`})
	apply(t, project, false)
	edited := readFiles(t, project)
	edited[".mcp.json"] = strings.Replace(edited[".mcp.json"], `"x"]`, `"x", "--new"]`, 1)
	edited[local] = strings.Replace(edited[local], `"Stop": [`, `"Stop": [`+guard+", // mine\n", 1)
	edited.write(t, project)
	apply(t, project, true)
	got := readFiles(t, project)
	isKept := strings.Contains(got[local], guard) && strings.Contains(got[local], "// mine")
	if got[".mcp.json"] != `{"mcpServers": {"a": {"command": "x", "args": ["--new"]}}}` || !isKept ||
		strings.Contains(got[local], "govverify") {
		t.Errorf("undo left %q", got)
	}
}

func TestAHookStillRunsAsItDidWhereGovverifyIsGone(t *testing.T) {
	const command = `printf '%s|' "a  b" 'c\\d' it\'s "$0"` + "\nexit 2"
	text := `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":` + settings.Quote(command) + `}]}]}}`
	project := newProject(t, files{".claude/settings.json": text})
	apply(t, project, false)
	file, err := settings.Read(filepath.Join(project, ".claude/settings.json"))
	must(t, err)
	wrapped := file.Root.Get("hooks", "PreToolUse").Items()[0].Get("hooks").Items()[0].Get("command").Text
	shell := exec.CommandContext(t.Context(), "sh", "-c", wrapped)
	output, _ := shell.Output()
	if wrapped == command || string(output) != `a  b|c\\d|it's|sh|` || shell.ProcessState.ExitCode() != 2 {
		t.Errorf("%s printed %q, and ended with %v", wrapped, output, shell.ProcessState)
	}
}

func TestBadSettingsAreNamedByFileLineAndCause(t *testing.T) {
	for want, texts := range map[string]files{
		"settings.json: line 2, column":               {".claude/settings.json": "{\n\"hooks\": "},
		"settings.json: line 1: the settings are not": {".claude/settings.json": "[]"},
		"line 2: hooks.PreToolUse is not an array":    {".claude/settings.json": "{\"hooks\":\n{\"PreToolUse\": 1}}"},
		"line 1: mcpServers.a.args is not a string":   {".mcp.json": `{"mcpServers":{"a":{"args":[1]}}}`},
		"config.toml: line 2: ":                       {".codex/config.toml": "a = 1\na = 2\n"},
	} {
		_, err := NewPlan(Options{Dir: newProject(t, texts)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheUsersOwnFileKeepsItsModeAndOtherProjects(t *testing.T) {
	project := newProject(t, files{".mcp.json": "{}"})
	const servers = `{"mcpServers":{"a":{"command":"x"}}}`
	text := `{"mcpServers":{"everywhere":{"command":"x"}},"projects":{"/other":` + servers +
		`,"` + project + `":` + servers + "}}"
	files{"dotfiles/claude.json": text}.write(t, os.Getenv("HOME"))
	target := filepath.Join(os.Getenv("HOME"), "dotfiles/claude.json")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, filepath.Join(os.Getenv("HOME"), ".claude.json")))
	plan := apply(t, project, false)
	after, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if strings.Count(string(after), "witness") != 1 || !strings.Contains(string(after), `"/other":`+servers) ||
		info.Mode() != 0o640 {
		t.Errorf("with the mode %v, it is %s", info.Mode(), after)
	}
	if len(plan.Uncovered) != 1 || !strings.Contains(plan.Uncovered[0], "everywhere") {
		t.Errorf("it names %q as not covered", plan.Uncovered)
	}
}

func TestNothingIsWrittenOverAnEditMadeMeanwhile(t *testing.T) {
	project := newProject(t, files{".mcp.json": `{"mcpServers":{"a":{"command":"x"}}}`})
	plan, err := NewPlan(Options{Dir: project})
	must(t, err)
	edited := files{".mcp.json": "{}"}
	edited.write(t, project)
	if err := plan.Apply(); err == nil || !maps.Equal(readFiles(t, project), edited) {
		t.Errorf("got %v, and %q", err, readFiles(t, project))
	}
}

func TestTwoClientsRecordInOneFolder(t *testing.T) {
	project := newProject(t, files{".claude/settings.json": `{"disableAllHooks": true}`})
	if plan := apply(t, project, false); len(plan.Uncovered) != 1 {
		t.Errorf("with hooks switched off, it names %q as not covered", plan.Uncovered)
	}
	for client, isRefused := range map[string]bool{"codex": true, "claude-code": false, "": false} {
		_, err := NewPlan(Options{Dir: project, Client: client, Logs: t.TempDir()})
		if (err != nil) != isRefused {
			t.Errorf("moving the logs of %q gives %v", client, err)
		}
	}
}
