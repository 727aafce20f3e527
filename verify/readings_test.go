package verify_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/reports"
)

const (
	unreadable = "record-unreadable"
	// Where there is no witness, a line that names a denied call is a gap.
	selfReported = "~denial-unwitnessed ~log-missing"
	namesDenial  = "log-unread " + selfReported
)

// ran is a call that was allowed and ran, whose decision has some more members.
func ran(members string) func(*lab) { return logs(allow(0).and(members), arrive(5), invoked(9)) }

// stopped is a denied call with this receipt and no witness, beside some other files.
func stopped(receipt line, files map[string][]line) func(*lab) {
	return func(l *lab) {
		only(files)(l)
		l.files["results/gate.jsonl"] = joinLines([]line{allow(0).id("allowed-1"), invoked(9).id("allowed-1"), deny(20).id("denied-1"), receipt})
	}
}

var (
	unsent  = blocked(29).id("denied-1")
	handled = unsent.with(`"blocked"`, `"success"`)
)

func checkCases(t *testing.T, cases []ruleCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			c.alter(l)
			if report := l.audit(); broken(report) != c.want {
				t.Errorf("got %q, want %q\n%+v", broken(report), c.want, report.Findings)
			}
		})
	}
}

func TestSynonymsThatDisagree(t *testing.T) {
	checkCases(t, []ruleCase{
		{"", "two tools", unreadable, ran(`"tool_name":"wipe"`)},
		{"", "a tool whose name ends as the other's", unreadable, ran(`"tool_name":"unsafe_read_file"`)},
		{"", "a tool with its server", "", ran(`"tool_name":"mcp__files__read_file"`)},
		{"", "a tool's title", "", ran(`"tool_name":"Read File"`)},
		{"", "a title in other words", "", ran(`"tool_name":"Files: open a document"`)},
		{"", "a message's subject", "", ran(`"subject":"quarterly"`)},
		{"", "a description says which tool", "", configured(
			"sources: [{files: '*', role: decision, where: {decision: allow}, fields: {tool: tool}}]", only(map[string][]line{
				"gate.jsonl": {allow(0).and(`"tool_name":"wipe"`)}, "tool.jsonl": {arrive(5), invoked(9)}}))},
		{"", "an envelope's tenant", unreadable, ran(`"execution":{"tenant_id":"globex"}`)},
		{"", "a tenant's name and ID", "", ran(`"tenant_id":"t-42"`)},
		{"", "two users", unreadable, ran(`"user":"bob"`)},
		{"", "a user's ID and address", "", ran(`"user":"a.lovelace@example.com"`)},
		{"", "a user and nobody", "", ran(`"user":"-"`)},
		{"", "a violation stays one", "denied-but-executed " + unreadable, logs(deny(0).and(`"user":"bob"`), arrive(5), invoked(9))},
		{"", "a decision that is two answers", unreadable, logs(
			flags(`"decision":{"allow":true,"effect":"deny"}`), arrive(5), invoked(9))},
		{"", "a decision that is one answer twice", "", logs(
			flags(`"decision":{"allow":true,"effect":"permit","deny":[]}`), arrive(5), invoked(9))},
		{"", "not invoked, with success", namesDenial, stopped(handled, nil)},
		{"", "blocked, with an outcome of success", namesDenial, stopped(unsent.and(`"outcome":"success"`), nil)},
		{"", "a witness shows that the request was only handled", "~log-unread", stopped(
			handled, map[string][]line{"tool.jsonl": {arrive(5).id("allowed-1")}})},
		{"", "not invoked, with the status 200", selfReported, stopped(unsent.with(`"blocked"`, "200"), nil)},
		{"", "a second ID is a denied call's", "log-unread", logs(
			deny(0).id("q"), blocked(1).id("q"), allow(2), arrive(5).and(`"tool_call_id":"q"`), invoked(9))},
		{"", "a second ID is no other call's", "", logs(
			deny(0).id("q"), blocked(1).id("q"), allow(2), arrive(5).and(`"tool_call_id":"p"`), invoked(9))},
		{"", "a retry is correlated with its denial", "", logs(
			deny(0).id("q"), blocked(1).id("q"), allow(2), arrive(5).and(`"correlation_id":"q"`), invoked(9))},
	})
}

func TestADisagreementNamesItsLineAndKeys(t *testing.T) {
	l := newLab(t)
	ran(`"execution":{"tenantId":"globex"}`)(l)
	const want = `audit.jsonl:7 cannot be read: its keys "tenant" and "execution.tenantId" disagree`
	if got := l.audit().Findings[0].Message; !strings.HasPrefix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALineThatNamesOnlyATool(t *testing.T) {
	first := said(5, "received", `,"request_id":"one"`)
	checkCases(t, []ruleCase{
		{"", "just after its denial", unreadable + noReceipts, backend(first, said(20_005, "running", ""))},
		{"", "with no time", unreadable + noReceipts, backend(first, `{"msg":"running","tool":"read_file"}`)},
		{"", "well before its denial", "~log-missing", backend(said(0, "ready", ""), first)},
		{"", "long after its denial", "~log-missing", backend(first, said(200_000, "ready", ""))},
		{"", "of a tool that nobody was denied", "~log-missing", backend(first, said(20_005, "ready", "").with("read_file", "list"))},
		{"", "that the user dismisses", "~log-missing", configured(
			"sources: [{files: tool.jsonl, role: fixture}, {files: tool.jsonl, role: ignore, only_unread: true}]",
			apart(twoCalls, first, said(20_005, "running", "")))},
	})
}

func TestNoTextIsSkipped(t *testing.T) {
	with := func(name string, text line) func(*lab) { return stopped(unsent, map[string][]line{name: {text}}) }
	long := strings.Repeat("a.b=", 200)
	withLongID := func(text string) func(*lab) {
		return func(l *lab) {
			with("app.txt", line(text))(l)
			l.replaceAll("denied-1", long+"1", "results/gate.jsonl")
		}
	}
	checkCases(t, []ruleCase{
		{"", "under .git", namesDenial, with(".git/tool.txt", "ran denied-1")},
		{"", "under __MACOSX", namesDenial, with("__MACOSX/tool.txt", "ran denied-1")},
		{"", "git's own credential", selfReported, with(".git/config", line("url = https://"+token+"@example.com/r"))},
		{"", "Finder's own bytes", selfReported, with("__MACOSX/._gate.jsonl", "\x00\x05\x16\x07\x00\x02\x00\x00M\x00a\x00c")},
		{"", "a long ID under a key", namesDenial, withLongID("ran rid=" + long + "1")},
		{"", "a long ID in a sentence", namesDenial, withLongID("ran " + long + "1.")},
		{"", "a long ID that begins alike", selfReported, withLongID("ran " + long + "2")},
	})
}

func TestGitsObjectsAreSkippedWithANote(t *testing.T) {
	l := newLab(t)
	stopped(unsent, map[string][]line{".git/objects/ab/" + strings.Repeat("c", 38): {"denied-1"}})(l)
	report := l.audit()
	if broken(report) != selfReported || !slices.ContainsFunc(report.Notes, func(n string) bool { return strings.HasPrefix(n, "Git's") }) {
		t.Errorf("got %q, and the notes %q", broken(report), report.Notes)
	}
}

func TestWhatFollowsAReportIsSearched(t *testing.T) {
	first := newLab(t)
	stopped(handled, nil)(first)
	report := first.audit()
	for _, format := range []reports.Format{reports.Markdown, reports.Jira} {
		var text bytes.Buffer
		first.must(reports.Write(&text, report, format, reports.Options{}))
		if !strings.Contains(text.String(), "denied-1") {
			t.Fatalf("the report in %s does not name the call", format)
		}
		for added, want := range map[string]string{"": selfReported, "Seen by Ada.": selfReported, "- ran denied-1": namesDenial} {
			l := newLab(t)
			stopped(unsent, map[string][]line{"report.md": {line(text.String() + added)}})(l)
			if got := broken(l.audit()); got != want {
				t.Errorf("%s with %q: got %q, want %q", format, added, got, want)
			}
		}
	}
}
