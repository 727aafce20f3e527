package witness

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify"
)

// chainFindings returns the rules about chained logs that a folder breaks.
func chainFindings(t *testing.T, folder string) string {
	t.Helper()
	report, err := verify.Logs(t.Context(), []string{folder}, verify.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var rules []string
	for _, f := range report.Findings {
		if f.Rule == "log-unclosed" || f.Rule == "log-chain-broken" {
			rules = append(rules, f.Rule)
		}
	}
	return strings.Join(rules, " ")
}

// abandon leaves the log of a witness that was killed after two calls, and returns its path.
func abandon(t *testing.T, options Options) string {
	t.Helper()
	l, err := openLog(options, ownlog.Record{Mode: "fake"})
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"first", "second"} {
		if _, err := l.arrive(ownlog.Record{Kind: ownlog.Arrival, RequestID: id, IDFrom: "_meta"}); err != nil {
			t.Fatal(err)
		}
	}
	if err := l.file.Close(); err != nil {
		t.Fatal(err)
	}
	return l.path
}

func TestARestartVouchesOnlyForAWholeChainOfItsOwnServer(t *testing.T) {
	for _, name := range []string{"", "witness.jsonl"} {
		for _, c := range []struct{ server, old, with, want string }{
			{server: "files"},
			{server: "mail", want: "log-unclosed"},
			{server: "files", old: "first", with: "other", want: "log-chain-broken log-unclosed"},
		} {
			folder := t.TempDir()
			log := filepath.Join(folder, name)
			path := abandon(t, Options{Log: log, Server: "files"})
			text, _ := os.ReadFile(path)
			if err := os.WriteFile(path, bytes.Replace(text, []byte(c.old), []byte(c.with), 1), 0o600); err != nil {
				t.Fatal(err)
			}
			stop(t, start(t, "", Options{Log: log, Server: c.server}))
			got := chainFindings(t, folder)
			if c.old != "" && name != "" {
				// The edit parts the opening from the restart, so the break is the one finding.
				c.want = "log-chain-broken"
			}
			if got != c.want {
				t.Errorf("in %q, %+v gives %q", name, c, got)
			}
		}
	}
}

func TestAWitnessLeavesTheLogOfARunningOneAlone(t *testing.T) {
	folder := t.TempDir()
	running := start(t, "", Options{Log: folder})
	stop(t, start(t, "", Options{Log: folder}))
	wantStory(t, running.recorder.log.path, "open")
}

func TestALogThatIsTakenAwayIsBegunAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	for name, c := range map[string]struct {
		takeAway func(path string) error
		want     string
	}{
		"rotated": {func(path string) error { return os.Rename(path, path+".1") }, ""},
		"deleted": {os.Remove, "log-unclosed"},
		"emptied": {func(path string) error { return os.Truncate(path, 0) }, "log-unclosed"},
	} {
		path := logPath(t)
		server := start(t, "", Options{Log: path})
		send(t, http.MethodPost, server.URL()+"/mcp", toolsCall(1, "before", ""))
		if err := c.takeAway(path); err != nil {
			t.Fatal(err)
		}
		send(t, http.MethodPost, server.URL()+"/mcp", toolsCall(2, "after", ""))
		stop(t, server)
		text, _ := os.ReadFile(path)
		if got := chainFindings(t, filepath.Dir(path)); got != c.want || !bytes.Contains(text, []byte("after")) {
			t.Errorf("%s: the findings are %q, and the log is %s", name, got, text)
		}
	}
}
