package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// Each sample begins with its cases, one to a line:
//
//	FILE... => VERDICT JUDGED RAN BLOCKED RULE:ID...
//
// The findings are all that there are, apart from the warnings that a log is missing.
func TestProducts(t *testing.T) {
	names, err := filepath.Glob("testdata/products/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("there are no samples", err)
	}
	for _, name := range names {
		sample, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(sample.Comment)) {
			files, want, isCase := strings.Cut(strings.TrimSpace(line), " => ")
			if !isCase {
				continue
			}
			got := outline(auditSample(t, sample, strings.Fields(files)))
			if got != want {
				t.Errorf("%s: %s\ngot  %s\nwant %s", name, files, got, want)
			}
		}
	}
}

func TestOnlyADocumentedOPARuleSaysWhatTrueMeans(t *testing.T) {
	const decision = `{"decision_id":"d","timestamp":"2026-03-02T09:30:01Z","path":%q,"input":{"request_id":"a"},` +
		`"result":true}`
	for want, paths := range map[string]string{
		"FAIL 1 1 0 denied-but-executed:a": "authz/deny /authz/deny/ data.authz.violations",
		"PASS 1 1 0":                       "authz/allow authz/deny/allow",
		"INCOMPLETE 1 1 0 record-unreadable:a": `authz/main authz/not_denied authz/can_block authz/is_blocked
			authz/allow_unless_denied authz/deny/close_ticket`,
	} {
		for path := range strings.FieldsSeq(paths) {
			dir := writeFiles(t, map[string]string{
				"opa.log":    fmt.Sprintf(decision, path),
				"tool.jsonl": `{"received_at":"2026-03-02T09:30:02Z","request_id":"a","tool":"close_ticket"}`,
			})
			got := outline(auditFolder(t, dir, verify.Options{}))
			if got != want {
				t.Errorf("true from %s gives %s, and not %s", path, got, want)
			}
		}
	}
}

func TestAWitnessOfAServerSeesASwappedTool(t *testing.T) {
	const result = `{"event.name":"codex.tool_result","event.timestamp":"2026-02-02T02:40:00.080Z","call_id":%q,` +
		`"tool_name":"read_file","tool_namespace":"mcp__%s","success":true}` + "\n"
	arrived := func(ms int, id, tool string) line {
		at := time.UnixMilli(1_770_000_000_000 + int64(ms)).UTC().Format(time.RFC3339Nano)
		return line(fmt.Sprintf(`{"govverify_witness":"arrival","id_from":"_meta","received_at":%q,"request_id":%q,`+
			`"tool":%q}`, at, id, tool))
	}
	for _, c := range []struct{ declared, meant, arrived, want string }{
		{"desk", "desk", "read_file", "PASS 2 2 0"},
		{"desk", "desk", "delete_file", "FAIL 2 2 0 tool-mismatch:b"},
		{"desk", "files", "read_file", "FAIL 2 2 0 tool-mismatch:b"},
		{"the-desk", "desk", "read_file", "PASS 2 2 0"},
	} {
		opening := opened(-50).and(fmt.Sprintf(`"server":%q`, c.declared))
		witness := chained(opening, arrived(5, "a", "read_file"), arrived(45, "b", c.arrived), closed(90))
		dir := writeFiles(t, map[string]string{
			"events.jsonl":  fmt.Sprintf(result, "a", "desk") + fmt.Sprintf(result, "b", c.meant),
			"witness.jsonl": joinLines(witness),
		})
		got := outline(auditFolder(t, dir, verify.Options{}))
		if got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestTheModelsRequestNamesTheToolOfADenial(t *testing.T) {
	for product, files := range map[string]string{
		"claude-code": "transcript.jsonl desk.jsonl",
		"codex":       "quiet.jsonl hooked.jsonl desk.jsonl",
	} {
		sample, err := txtar.ParseFile("testdata/products/" + product + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		names := strings.Fields(files)
		if got := auditSample(t, sample, names).Basis; got != finding.Witnessed {
			t.Errorf("%s with its server's log is %s", product, got)
		}
		alone := auditSample(t, sample, names[:len(names)-1])
		isNamed := func(f finding.Finding) bool { return strings.HasPrefix(f.Message, "close_ticket was denied") }
		if alone.Basis != finding.SelfReported || !slices.ContainsFunc(alone.Findings, isNamed) {
			t.Errorf("%s alone is %s, with %+v", product, alone.Basis, alone.Findings)
		}
	}
}

func TestEachProductHasAnHonestAndALeakySample(t *testing.T) {
	products, err := os.ReadDir("internal/read/source/products")
	if err != nil {
		t.Fatal(err)
	}
	for _, product := range products {
		text, err := os.ReadFile("testdata/products/" + strings.TrimSuffix(product.Name(), ".yaml") + ".txtar")
		if err != nil || !strings.Contains(string(text), "=> PASS") || !strings.Contains(string(text), "=> FAIL") {
			t.Errorf("%s lacks a sample that passes, or one that fails (%v)", product.Name(), err)
		}
	}
}

// auditSample audits some of a sample's files. A name that ends in "!" is passed as a fixture log.
func auditSample(t *testing.T, sample *txtar.Archive, names []string) *finding.Report {
	t.Helper()
	dir := t.TempDir()
	var options verify.Options
	for _, name := range names {
		name, isFixture := strings.CutSuffix(name, "!")
		at := slices.IndexFunc(sample.Files, func(f txtar.File) bool { return f.Name == name })
		if at < 0 {
			t.Fatalf("the sample has no %s", name)
		}
		if err := os.WriteFile(filepath.Join(dir, name), sample.Files[at].Data, 0o600); err != nil {
			t.Fatal(err)
		}
		if isFixture {
			options.Fixture = append(options.Fixture, filepath.Join(dir, name))
		}
	}
	report, err := verify.Logs(t.Context(), []string{dir}, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func outline(r *finding.Report) string {
	var found []string
	for _, f := range r.Findings {
		// These warnings say only that a sample has two of the three logs.
		if f.Severity != finding.Warning || f.Rule != "log-missing" && f.Rule != "denial-unwitnessed" {
			found = append(found, f.Rule+":"+f.RequestID)
		}
	}
	slices.Sort(found)
	counts := fmt.Sprintf("%s %d %d %d", r.Verdict, r.Traffic.Judged, r.Traffic.Executed, r.Traffic.Blocked)
	return strings.Join(append([]string{counts}, slices.Compact(found)...), " ")
}
