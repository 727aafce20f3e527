package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/schemas"
)

const preEvent = `{"session_id":"s","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"a":1},` +
	`"tool_use_id":"toolu_1"}`

// The test binary stands in for a hook. It says what its arguments tell it to, and "input" for its input.
func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != "be-a-hook" {
		os.Exit(m.Run())
	}
	if os.Args[2] == "input" {
		_, _ = io.Copy(os.Stdout, os.Stdin)
	} else {
		fmt.Print(os.Args[2])
	}
	fmt.Fprint(os.Stderr, os.Args[3])
	code, _ := strconv.Atoi(os.Args[4])
	os.Exit(code)
}

func saying(stdout, stderr string, code int) []string {
	return []string{os.Args[0], "be-a-hook", stdout, stderr, strconv.Itoa(code)}
}

// hear returns what a client hears.
func hear(t testing.TB, log, input string, command []string) answer {
	var stdout, stderr bytes.Buffer
	h := Hook{Log: log, Command: command, Stdin: strings.NewReader(input), Stdout: &stdout, Stderr: &stderr}
	code := h.Run(t.Context())
	return answer{code: code, stdout: stdout.Bytes(), stderr: stderr.Bytes()}
}

func readEntries(t *testing.T, folder string) []ownlog.Entry {
	text, err := os.ReadFile(filepath.Join(folder, "hook.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []ownlog.Entry
	for line := range bytes.Lines(text) {
		var e ownlog.Entry
		violations, err := schemas.Validate("hook", line)
		if err != nil || len(violations) > 0 || json.Unmarshal(line, &e) != nil {
			t.Fatalf("%s: %v, %v", line, violations, err)
		}
		entries = append(entries, e)
	}
	return entries
}

func TestTheClientHearsTheHookWhetherOrNotItIsLogged(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for log, isBroken := range map[string]bool{t.TempDir(): false, filepath.Join(file, "below"): true} {
		for _, code := range []int{0, 1, 2} {
			for _, input := range []string{preEvent, "no JSON \xff"} {
				got := hear(t, log, input, saying("input", "words\n", code))
				warning, found := strings.CutPrefix(string(got.stderr), "words\n")
				wantsWarning := code != exitDeny && (isBroken || input != preEvent)
				if got.code != code || string(got.stdout) != input || !found || (warning != "") != wantsWarning {
					t.Errorf("with %s, the client heard %d, %q and %q", log, got.code, got.stdout, got.stderr)
				}
			}
		}
	}
}

func TestADenialThatClientsIgnoreIsLoggedAndWarnedOf(t *testing.T) {
	folder := t.TempDir()
	got := hear(t, folder, preEvent, saying(`{"permissionDecision":"deny"}`, "", 0))
	e := readEntries(t, folder)[0]
	if !strings.Contains(string(got.stderr), "may ignore this deny") || !strings.Contains(e.Reason, e.Ignored) {
		t.Errorf("it warned %q, and logged the reason %q", got.stderr, e.Reason)
	}
	if e.Decision != deny || e.RequestID != "toolu_1" || e.Session != "s" ||
		e.Tool != "Bash" || e.Client != ownlog.ClaudeCode {
		t.Errorf("it logged %+v", e)
	}
}

func TestManyHooksShareALogAndEachCommandIsASource(t *testing.T) {
	folder := t.TempDir()
	var hooks sync.WaitGroup
	for i := range 16 {
		hooks.Go(func() { hear(t, folder, preEvent, saying("", "", i%2*2)) })
	}
	hooks.Wait()
	counts := map[string]int{}
	for _, e := range readEntries(t, folder) {
		counts[e.Source]++
	}
	if counts[sourceOf(saying("", "", 0))] != 8 || counts[sourceOf(saying("", "", 2))] != 8 {
		t.Errorf("the sources are %v", counts)
	}
}

func TestOtherEventsAndHooks(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"PostToolUse", "Stop", "PostToolUseFailure"} {
		hear(t, folder, strings.Replace(preEvent, "PreToolUse", name, 1), nil)
	}
	missing := hear(t, folder, preEvent, []string{filepath.Join(folder, "missing")})
	const rewriting = `{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":{"a": 2}}}`
	hear(t, folder, preEvent, saying(rewriting, "", 0))
	var got []string
	for _, e := range readEntries(t, folder) {
		got = append(got, fmt.Sprint(e.Status, e.Decision, " ", e.ArgumentsHash == chain.Digest([]byte(`{"a":1}`))))
	}
	want := "success true, error true, no_objection true, allow false"
	if strings.Join(got, ", ") != want || missing.code != exitNotFound {
		t.Errorf("it logged %q, and a missing hook gave %d", got, missing.code)
	}
}

func TestASecretInAReasonIsMasked(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	folder := t.TempDir()
	hear(t, folder, preEvent, saying("", "never push "+token+"\nmore", 2))
	if reason := readEntries(t, folder)[0].Reason; !strings.HasPrefix(reason, "never push ") || strings.Contains(reason, token) {
		t.Errorf("the reason is %q", reason)
	}
}
