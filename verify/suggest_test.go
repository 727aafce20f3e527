package verify_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// A dozen tells of twelve calls, a line for each. Every third is denied, and the last of those runs anyway.
type dozen func(id, at string, n int, isDenied, ran bool) string

const leaked = "7c1e90ab-11"

func (tell dozen) String() string {
	var text strings.Builder
	for n := range 12 {
		id, isDenied := fmt.Sprintf("7c1e90ab-%02d", n), n%3 == 2
		line := tell(id, fmt.Sprintf("2026-03-02T09:30:%02dZ", n), n, isDenied, !isDenied || id == leaked)
		if line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func either(isFirst bool, first, second string) string {
	if isFirst {
		return first
	}
	return second
}

// ofRuns tells of the calls that ran, by a format that takes the ID, the time and a number.
func ofRuns(format string) string {
	return dozen(func(id, at string, n int, _, ran bool) string {
		return either(ran, fmt.Sprintf(format+"%.0[3]s", id, at, fmt.Sprint(n)), "")
	}).String()
}

var (
	dozenDecisions = dozen(func(id, at string, _ int, isDenied, _ bool) string {
		return fmt.Sprintf(`{"timestamp":%q,"request_id":%q,"tenant":"t","actor_uid":"ada","tool":"wipe","decision":%q,`+
			`"reason_code":"r","policy_version":"1"}`, at, id, either(isDenied, "deny", "allow"))
	}).String()
	dozenArrivals = ofRuns(`{"received_at":%[2]q,"request_id":%[1]q,"tool":"wipe"}`)
)

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func pasted(t *testing.T, config string) verify.Options {
	t.Helper()
	return verify.Options{Config: filepath.Join(writeFiles(t, map[string]string{"c.yaml": config}), "c.yaml")}
}

func auditFolder(t *testing.T, dir string, options verify.Options) *finding.Report {
	t.Helper()
	report, err := verify.Logs(t.Context(), []string{dir}, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestASuggestionPastedUnchangedFindsTheBypass(t *testing.T) {
	native, _, _ := strings.Cut(dozenArrivals, "\n")
	_, foreign, _ := strings.Cut(ofRuns(`{"when":%[2]q,"job":%[1]q}`), "\n")
	for _, c := range []struct{ name, text, beside, role string }{
		{"an address and a counter", ofRuns(`{"req":{"remote":"192.0.2.%[3]s"},"req_id_n":%[3]s,"ctx":{"x":%[1]q},"at":%[2]q}`),
			dozenDecisions, "fixture"},
		{"awkward keys", ofRuns(`{"it's.a*key":%[1]q,"time":"01/02/2026 %[3]s"}`), dozenDecisions, "fixture"},
		{"logfmt", ofRuns(`ts=%[2]s msg="ran it, twice" job=%[1]s`), dozenDecisions, "fixture"},
		{"prose", ofRuns(`2026-03-02 09:30:59,120 wiped the disk for %[1]s in 3 ms`), dozenDecisions, "fixture"},
		{"a message", ofRuns(`{"level":"info","message":"wiped for %[1]s."}`), dozenDecisions, "fixture"},
		{"a table", "Job;Started\n" + ofRuns(`%[1]s;%[2]s`), dozenDecisions, "fixture"},
		{"a wrapper", ofRuns(`{"insertId":"i%[3]s","jsonPayload":{"job":%[1]q}}`), dozenDecisions, "fixture"},
		{"under data", ofRuns(`{"at":%[2]q,"data":{"job":%[1]q},"result":{"ok":true}}`), dozenDecisions, "fixture"},
		{"stored telemetry", ofRuns(`{"Timestamp":%[2]q,"attributes":{"app.job":%[1]q}}`), dozenDecisions, "fixture"},
		{"partly read", native + "\n" + foreign, dozenDecisions, "fixture"},
		{"statuses", dozen(func(id, at string, _ int, _, ran bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"code":%s}`, at, id, either(ran, "200", "403"))
		}).String(), dozenDecisions, "receipt"},
		{"flags", dozen(func(id, at string, _ int, _, ran bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"proxy":{"forwarded":%t}}`, at, id, ran)
		}).String(), dozenDecisions, "receipt"},
		{"a flag of stopping", dozen(func(id, at string, _ int, _, ran bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"blocked":%t}`, at, id, !ran)
		}).String(), dozenDecisions, "receipt"},
		{"a flag of not stopping", dozen(func(id, at string, _ int, _, ran bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"not_blocked":%t}`, at, id, ran)
		}).String(), dozenDecisions, "receipt"},
		{"a flag of denial", dozen(func(id, at string, _ int, isDenied, _ bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"isBlocked":%s}`, at, id, either(isDenied, "1", "0"))
		}).String(), dozenArrivals, "decision"},
		{"words of its own", dozen(func(id, at string, _ int, isDenied, _ bool) string {
			return fmt.Sprintf(`{"at":%q,"job":%q,"what":"wipe","verdict":%q}`, at, id, either(isDenied, "RED", "GREEN"))
		}).String(), dozenArrivals, "decision"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := writeFiles(t, map[string]string{"beside.jsonl": c.beside, "other [1].log": c.text})
			var config string
			for _, f := range auditFolder(t, dir, verify.Options{}).Findings {
				at := strings.Index(f.Message, "sources: [")
				if at >= 0 && (f.Rule == "log-unread" || f.Rule == "log-unrecognised") {
					config = f.Message[at:]
				}
			}
			if !strings.Contains(config, "role: "+c.role) {
				t.Fatalf("the suggestion is %q", config)
			}
			report := auditFolder(t, dir, pasted(t, config))
			got, want := outline(report), "FAIL 12 9 3 denied-but-executed:"+leaked
			if got != want {
				t.Errorf("%s gives %s, and not %s", config, got, want)
			}
		})
	}
}

func TestALogThatNamesEveryDenialIsNotSuggestedAway(t *testing.T) {
	everything := dozen(func(id, _ string, _ int, isDenied, _ bool) string {
		return fmt.Sprintf(`{"job":%q,"user":%q}`, id, either(isDenied, "eve", "ada"))
	})
	dir := writeFiles(t, map[string]string{"decisions.jsonl": dozenDecisions, "tool.log": everything.String()})
	for _, f := range auditFolder(t, dir, verify.Options{}).Findings {
		if f.Rule == "log-unrecognised" && strings.Contains(f.Message, "role: fixture") {
			return
		}
	}
	t.Error("it is not suggested as a fixture log")
}

func TestInspectSuggests(t *testing.T) {
	const gateway = `{"at":1772443800020,"event":"authz","ctx":{"rid":"a1"},"who":{"id":"ada"},"op":"wipe","verdict":"NOPE"}`
	manual, err := os.ReadFile("../docs/sources.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text string
		// want is the decisions, receipts and arrivals that the suggestion gives, or nothing if there is none.
		want string
	}{
		{gateway, "1 0 0"},
		{dozenDecisions + ofRuns(`{"peer":"192.0.2.%[3]s:80","zz":%[1]q}`), "12 0 9"},
		{ofRuns(`{"request":{"address":"192.0.2.%[3]s"},"req":"192.0.2.%[3]s"}`), ""},
		{dozenDecisions + `{"level":"info","msg":"listening"}`, ""},
	} {
		name := filepath.Join(writeFiles(t, map[string]string{"gateway.log": c.text}), "gateway.log")
		before, err := verify.Inspect(t.Context(), name, verify.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if before.Suggestion != "" {
			after, err := verify.Inspect(t.Context(), name, pasted(t, before.Suggestion), nil)
			if err != nil || after.Log.Unreadable > 0 || after.Suggestion != "" {
				t.Fatalf("%s gives %+v, %v", before.Suggestion, after, err)
			}
			got = fmt.Sprint(after.Log.Decisions, after.Log.Receipts, after.Log.Arrivals)
		}
		if got != c.want {
			t.Errorf("%q gives %q, and not %q", before.Suggestion, got, c.want)
		}
		if c.text == gateway && !strings.Contains(string(manual), before.Suggestion) {
			t.Errorf("the manual does not show %s", before.Suggestion)
		}
	}
}

func TestOnlyUnreadLinesAreDismissed(t *testing.T) {
	const chatter = "checking 7c1e90ab-02\n"
	dir := writeFiles(t, map[string]string{"decisions.jsonl": dozenDecisions, "tool.log": dozenArrivals + chatter})
	const bypass = "FAIL 12 9 3 denied-but-executed:" + leaked
	if got := outline(auditFolder(t, dir, verify.Options{})); got != bypass+" log-unread:7c1e90ab-02" {
		t.Error(got)
	}
	options := pasted(t, "sources: [{files: tool.log, role: ignore, only_unread: true}]")
	if got := outline(auditFolder(t, dir, options)); got != bypass {
		t.Error(got)
	}
}

func TestEachLogHasItsFirstAndLastTime(t *testing.T) {
	lines := strings.SplitAfter(dozenDecisions, "\n")
	slices.Reverse(lines)
	dir := writeFiles(t, map[string]string{"decisions.jsonl": strings.Join(lines, "") + `{"request_id":"x","decision":"deny"}`})
	log := auditFolder(t, dir, verify.Options{}).Inputs[0].Log
	if log.FirstTime != "2026-03-02T09:30:00Z" || log.LastTime != "2026-03-02T09:30:11Z" {
		t.Errorf("it runs from %q to %q", log.FirstTime, log.LastTime)
	}
}

func TestLogsInATeamsOwnNamesTellOfEachOther(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"policy.jsonl": dozen(func(id, at string, n int, isDenied, _ bool) string {
			return fmt.Sprintf(`{"seq":%d,"at":%q,"ctx":{"ticket":%q},"action":"wipe","principal":{"kind":"human","login":"ada"},"ruling":%q}`,
				n, at, id, either(isDenied, "deny", "permit"))
		}).String(),
		"tool.jsonl": ofRuns(`{"n":%[3]s,"when":%[2]q,"upstream":%[1]q,"handler":"wipe","as":"ada"}`),
	})
	text, err := json.Marshal(auditFolder(t, dir, verify.Options{}))
	var sources []string
	for _, match := range regexp.MustCompile(`sources: \[(\{files: .*?\})\]["\\]`).FindAllStringSubmatch(string(text), -1) {
		if !strings.Contains(match[1], "role: ignore") && !slices.Contains(sources, match[1]) {
			sources = append(sources, match[1])
		}
	}
	config := "sources: [" + strings.Join(sources, ", ") + "]"
	for _, want := range []string{"ctx.ticket", "tool: action", "principal.login", "request_id: upstream", "tool: handler", "actor_uid: as"} {
		if err != nil || !strings.Contains(strings.ReplaceAll(config, "'", ""), want) {
			t.Fatalf("%s lacks %s (%v)", config, want, err)
		}
	}
	if report := auditFolder(t, dir, pasted(t, config)); report.Totals.Critical != 1 || report.Findings[0].RequestID != leaked {
		t.Errorf("with %s: %s", config, report.Summary)
	}
}
