package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// A day plays a client that setup has set up, with one call of one tool.
type day struct {
	*testing.T
	folder, transcript string
}

func newDay(t *testing.T) day {
	cache := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	return day{T: t, folder: t.TempDir(), transcript: filepath.Join(t.TempDir(), "session.jsonl")}
}

func (d day) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// send gives an event to a hook, which with no command is the recorder.
func (d day) send(name ownlog.Event, command ...string) {
	id := `"tool_use_id":"c1",`
	if name == ownlog.PermissionRequest {
		id = ""
	}
	const event = `{%s"session_id":"s","hook_event_name":%q,"transcript_path":%q,` +
		`"tool_name":"mcp__fs__w","tool_input":{}}`
	hear(d, d.folder, fmt.Sprintf(event, id, name, d.transcript), command)
}

func deciding(decision string) []string {
	return saying(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"`+decision+`"}}`, "", 0)
}

func (d day) write(name, text string) { d.must(os.WriteFile(name, []byte(text+"\n"), 0o600)) }

func (d day) recorder()   { d.send(ownlog.PreToolUse) }
func (d day) asks()       { d.send(ownlog.PreToolUse, deciding(ask)...) }
func (d day) allows()     { d.send(ownlog.PreToolUse, deciding(allow)...) }
func (d day) denies()     { d.send(ownlog.PreToolUse, deciding(deny)...) }
func (d day) isKilled()   { d.send(ownlog.PreToolUse, saying("", "", 137)...) }
func (d day) prompt()     { d.send(ownlog.PermissionRequest) }
func (d day) reported()   { d.send(ownlog.PostToolUse) }
func (d day) classifier() { d.send(ownlog.PermissionDenied) }
func (d day) approved()   { d.answer("accept", "user_temporary") }
func (d day) waved()      { d.answer("accept", "config") }
func (d day) refused()    { d.answer("reject", "user_reject") }

func (d day) deniesPrompt() {
	const denial = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny"}}}`
	d.send(ownlog.PermissionRequest, saying(denial, "", 0)...)
}

func (d day) answer(decision, source string) {
	const row = `{"type":"user","timestamp":%q,"permissionDecision":{"decision":%q,"source":%q},` +
		`"message":{"content":[{"type":"tool_result","tool_use_id":"c1"}]}}`
	d.write(d.transcript, fmt.Sprintf(row, time.Now().Format(time.RFC3339Nano), decision, source))
	d.send("Stop")
}

func (d day) arrives() {
	const arrival = `{"request_id":"c1","received_at":%q,"tool":"w","arguments":{}}`
	d.write(filepath.Join(d.folder, "server.jsonl"), fmt.Sprintf(arrival, time.Now().Format(time.RFC3339Nano)))
}

// audit returns the verdict, and the rule of each finding that is no warning.
func (d day) audit(options verify.Options) string {
	report, err := verify.Logs(d.Context(), []string{d.folder}, options)
	d.must(err)
	words := []string{string(report.Verdict)}
	for _, f := range report.Findings {
		if f.Severity != finding.Warning {
			words = append(words, f.Rule)
		}
	}
	return strings.Join(words, " ")
}

func TestWhatADayProves(t *testing.T) {
	type steps = []func(day)
	const leak, unanswered = "FAIL denied-but-executed", "INCOMPLETE record-ambiguous"
	for name, c := range map[string]struct {
		steps steps
		want  string
	}{
		"no matcher takes the tool":   {steps{day.recorder, day.arrives, day.reported}, "PASS"},
		"killed in the call":          {steps{day.allows, day.arrives}, "PASS"},
		"approved, by the transcript": {steps{day.asks, day.arrives, day.approved}, "PASS"},
		"approved, by later events":   {steps{day.asks, day.prompt, day.arrives, day.reported}, "PASS"},
		"refused":                     {steps{day.recorder, day.asks, day.prompt, day.refused}, "PASS"},
		"refused, and ran":            {steps{day.asks, day.prompt, day.arrives, day.reported, day.refused}, leak},
		"no prompt on record":         {steps{day.recorder, day.asks, day.arrives, day.reported}, unanswered},
		"no answer on record":         {steps{day.asks, day.prompt, day.arrives}, unanswered},
		"only a question":             {steps{day.asks, day.arrives}, unanswered},
		"another hook allows":         {steps{day.asks, day.allows, day.arrives, day.reported}, unanswered},
		"a rule accepts":              {steps{day.asks, day.arrives, day.waved}, unanswered},
		"the user overrules a hook":   {steps{day.denies, day.arrives, day.approved}, leak},
		"denied at the prompt":        {steps{day.recorder, day.prompt, day.deniesPrompt}, "PASS"},
		"denied there, and ran":       {steps{day.recorder, day.prompt, day.deniesPrompt, day.arrives}, leak},
		"denied by the client":        {steps{day.recorder, day.classifier, day.arrives}, leak},
		"the hook is killed":          {steps{day.recorder, day.isKilled, day.arrives}, "INCOMPLETE log-unclosed"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDay(t)
			d.reportsAnother()
			for _, step := range c.steps {
				step(d)
			}
			if got := d.audit(verify.Options{}); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// reportsAnother logs a call of a built-in tool, with its receipt.
func (d day) reportsAnother() {
	for _, name := range []string{"PreToolUse", "PostToolUse"} {
		hear(d, d.folder, strings.Replace(preEvent, "PreToolUse", name, 1), nil)
	}
}

func TestADenialOfAPromptThatFitsNoCallIsNoPass(t *testing.T) {
	d := newDay(t)
	d.reportsAnother()
	d.deniesPrompt()
	if got := d.audit(verify.Options{}); !strings.HasPrefix(got, "INCOMPLETE") {
		t.Error(got)
	}
}

func TestADenialThatCannotBeLoggedLeavesAGap(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a lock")
	}
	d := newDay(t)
	d.recorder()
	holder, err := logfile.Open(filepath.Join(d.folder, LogName), 0)
	d.must(err)
	heard := hear(t, d.folder, preEvent, saying("", "no", exitDeny))
	d.must(holder.Close())
	marks, _ := filepath.Glob(filepath.Join(d.folder, "unfinished-*"))
	if heard.code != exitDeny || string(heard.stderr) != "no" || len(marks) != 1 {
		t.Fatalf("the client heard %d and %q, and the marks are %v", heard.code, heard.stderr, marks)
	}
	for _, disk := range []string{"with room", "full"} {
		got := d.audit(verify.Options{})
		if !strings.HasPrefix(got, "INCOMPLETE") || !strings.Contains(got, "log-unclosed") {
			t.Errorf("on a disk %s: %s", disk, got)
		}
		if got := d.audit(verify.Options{Since: time.Now().Add(time.Minute)}); strings.Contains(got, "log-unclosed") {
			t.Errorf("on a disk %s, for a later time: %s", disk, got)
		}
		d.must(os.Truncate(marks[0], 0))
	}
}

func TestTheUserIsToldWhenNothingCanBeLogged(t *testing.T) {
	d := newDay(t)
	d.must(os.Mkdir(filepath.Join(d.folder, LogName), 0o700))
	heard := hear(t, d.folder, preEvent, nil)
	if heard.code != 0 || !strings.HasPrefix(string(heard.stdout), `{"systemMessage":"govverify: warning`) {
		t.Errorf("the client heard %d and %q", heard.code, heard.stdout)
	}
}

func TestADecisionThatIsReadAgainCountsOnce(t *testing.T) {
	d := newDay(t)
	d.asks()
	d.arrives()
	d.approved()
	d.send("Stop")
	if entries := readEntries(t, d.folder); len(entries) != 2 {
		t.Fatalf("it logged %+v", entries)
	}
	d.must(os.RemoveAll(os.Getenv("XDG_CACHE_HOME")))
	d.send("Stop")
	if got := d.audit(verify.Options{}); got != "PASS" {
		t.Error(got)
	}
}

func TestAnEditBreaksTheChainOfParallelHooks(t *testing.T) {
	const released = `{"govverify_hook":"PreToolUse","timestamp":"2026-01-01T00:00:00Z","request_id":"old",` +
		`"client":"codex","tool":"Bash","source_id":"none","decision":"no_objection"}`
	d := newDay(t)
	path := filepath.Join(d.folder, LogName)
	d.write(path, released)
	var hooks sync.WaitGroup
	for range 8 {
		hooks.Go(d.denies)
	}
	hooks.Wait()
	text, err := os.ReadFile(path)
	d.must(err)
	lines := strings.Fields(strings.ReplaceAll(string(text), "no reason given", "no\\u0020reason\\u0020given"))
	if got := d.audit(verify.Options{}); strings.Contains(got, "log-chain-broken") || len(lines) != 9 {
		t.Fatalf("%d whole lines give %s", len(lines), got)
	}
	allowing := func(i int) []string {
		return slices.Replace(slices.Clone(lines), i, i+1, strings.Replace(lines[i], `"deny"`, `"allow"`, 1))
	}
	for name, c := range map[string]struct {
		lines    []string
		isBroken bool
	}{
		"escaped otherwise": {lines, false},
		"first cut":         {slices.Delete(slices.Clone(lines), 1, 2), true},
		"one cut":           {slices.Delete(slices.Clone(lines), 4, 5), true},
		"one changed":       {allowing(4), true},
		"last changed":      {allowing(8), true},
		"one slipped in":    {slices.Insert(slices.Clone(lines), 4, released), true},
	} {
		d.write(path, strings.Join(c.lines, "\n"))
		if got := d.audit(verify.Options{}); strings.Contains(got, "log-chain-broken") != c.isBroken {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestCodexVoidsADenialBesideSomeKeys(t *testing.T) {
	const (
		before = `"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",` +
			`"permissionDecisionReason":"r"`
		prompt = `"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny"`
	)
	for output, isVoid := range map[string]bool{
		`{` + before + `},"suppressOutput":false}`: false,
		`{` + before + `},"suppressOutput":true}`:  true,
		`{` + before + `,"updatedInput":{}}}`:      true,
		`{` + prompt + `,"interrupt":false}}}`:     false,
		`{` + prompt + `,"interrupt":true}}}`:      true,
	} {
		event := ownlog.PreToolUse
		if strings.Contains(output, prompt) {
			event = ownlog.PermissionRequest
		}
		m := interpret(answer{stdout: []byte(output)}, ownlog.Codex, event)
		if m.decision != deny || (m.ignored != "") != isVoid {
			t.Errorf("%s means %+v", output, m)
		}
	}
}

func TestAnInterruptIsNoRefusal(t *testing.T) {
	for ended, isRefusal := range map[string]bool{"": true, `"toolCallEnded":"stopped_during_run",`: false} {
		row := `{"parentUuid":"p","uuid":"u","sessionId":"s","type":"user","toolDenialKind":"user-rejected",` + ended +
			`"timestamp":"2026-01-01T00:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"c1",` +
			`"is_error":true,"content":"The user doesn't want to proceed with this tool use."}]}}`
		for _, isSupplied := range []bool{false, true} {
			d := newDay(t)
			d.recorder()
			d.arrives()
			if isSupplied {
				d.write(filepath.Join(d.folder, "transcript.jsonl"), row)
			} else {
				d.write(d.transcript, row)
				d.send("Stop")
			}
			if got := d.audit(verify.Options{}); strings.HasPrefix(got, "FAIL") != isRefusal {
				t.Errorf("with %q, and the transcript supplied %t: %s", ended, isSupplied, got)
			}
		}
	}
}

func TestAQuestionInAHooksOwnLogIsSettledByTheTranscript(t *testing.T) {
	const (
		question = `{"hook_event_name":"PreToolUse","tool_use_id":"c1","permissionDecision":"ask",` +
			`"timestamp":"2026-01-01T00:00:00Z"}`
		answer = `{"sessionId":"s","uuid":"u","timestamp":"2026-01-01T00:00:09Z","permissionDecision":{"decision":%q},` +
			`"message":{"content":[{"type":"tool_result","tool_use_id":"c1"}]}}`
	)
	for decision, want := range map[string]string{"": "INCOMPLETE", "accept": "PASS", "reject": "FAIL"} {
		d := newDay(t)
		d.write(filepath.Join(d.folder, "own.jsonl"), question)
		d.arrives()
		if decision != "" {
			d.write(filepath.Join(d.folder, "transcript.jsonl"), fmt.Sprintf(answer, decision))
		}
		if got := d.audit(verify.Options{}); !strings.HasPrefix(got, want) {
			t.Errorf("with the answer %q: %s", decision, got)
		}
	}
}
