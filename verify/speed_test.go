package verify_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

var requests = flag.Int("requests", 100_000, "the size of BenchmarkLogs, as a multiple of 800")

// eachObject returns a rewriting of logs, line by line, from each line's members.
func eachObject(rewrite func(members []string) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for line := range strings.Lines(text) {
			var members []string
			for _, m := range jsonscan.Members([]byte(line)) {
				members = append(members, line[m.KeyStart-1:m.End])
			}
			out.WriteString(rewrite(members) + "\n")
		}
		return out.String()
	}
}

func spaced(text string) string { return strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(text) }

func shuffled(text string) string {
	random := rand.New(rand.NewPCG(1, 1))
	return eachObject(func(members []string) string {
		random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		return spaced("{" + strings.Join(members, ",") + "}")
	})(text)
}

func asOPA(members []string) string {
	line := "{" + strings.Join(members, ",") + "}"
	if !strings.Contains(line, `"decision":`) {
		return line
	}
	result := map[bool]string{true: "true", false: "false"}[strings.Contains(line, `"decision":"allow"`)]
	return `{` + strings.Replace(members[2], "request_id", "decision_id", 1) + `,"input":` + line + `,"labels":{"id":"bench","version":"1.0.0"},"level":"info",` +
		`"msg":"Decision Log","path":"agents/authz","result":{"allow":` + result + `},` + members[0] + `,"type":"openpolicyagent.org/decision_logs"}`
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // a Buffer takes every write
	_ = w.Close()
	return out.String()
}

func BenchmarkLogs(b *testing.B) {
	same := func(text string) string { return text }
	for _, c := range []struct {
		name   string
		write  func(string) string
		config string
	}{
		{"compact", same, ""},
		{"spaced", spaced, ""},
		{"shuffled", shuffled, ""},
		{"prefixed", strings.NewReplacer(`{"timestamp`, `09:30:00 INFO {"timestamp`).Replace, ""},
		{"gzip", gzipped, ""},
		{"opa", eachObject(asOPA), ""},
		{"wrapped", eachObject(func(members []string) string {
			return `{"logName":"gateway","jsonPayload":{` + strings.Join(members, ",") + "}}"
		}), ""},
		{"exact", eachObject(withUUIDs(false)), ""},
		{"chained", eachObject(withUUIDs(true)), ""},
		{"unique", eachObject(withUniqueNames), ""},
		{"mapped", eachObject(func(members []string) string {
			if line := strings.Join(members, ","); !strings.Contains(line, `"decision":`) {
				return "{" + line + "}"
			}
			members[2] = strings.Replace(members[2], `"request_id"`, `"ctx":{"rid"`, 1) + "}"
			return strings.NewReplacer(`"timestamp"`, `"at"`, `"decision"`, `"verdict"`, `"tool"`, `"op"`).Replace("{" + strings.Join(members, ",") + "}")
		}), "sources: [{files: decisions.jsonl, role: decision, fields: {request_id: ctx.rid, timestamp: at, decision: verdict, tool: op}}]"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var options verify.Options
			if c.config != "" {
				options.Config = filepath.Join(b.TempDir(), "govverify.yaml")
				if err := os.WriteFile(options.Config, []byte(c.config), 0o600); err != nil {
					b.Fatal(err)
				}
			}
			dir := writeTraffic(b, c.write)
			for b.Loop() {
				report, err := verify.Logs(b.Context(), []string{dir}, options)
				if err != nil {
					b.Fatal(err)
				} else if report.Totals != (finding.Totals{Critical: *requests / 800}) {
					b.Fatal(report.Totals, report.Summary)
				}
			}
		})
	}
}

func writeTraffic(b *testing.B, write func(string) string) (dir string) {
	files, dir := sample.Traffic(*requests, 100), b.TempDir()
	delete(files, "results/SHA256SUMS")
	for name, text := range files {
		files[name] = write(text)
	}
	files.Sum()
	if err := files.Write(dir); err != nil {
		b.Fatal(err)
	}
	return dir
}

func BenchmarkBundle(b *testing.B) {
	dir := b.TempDir()
	if err := sample.New("").Write(dir); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if report, err := verify.Bundle(b.Context(), filepath.Join(dir, "results"), verify.Options{}); err != nil || report.Verdict != finding.Pass {
			b.Fatal(report, err)
		}
	}
}

// requestOf returns the place of a line's request ID among its members, and that ID.
func requestOf(members []string) (at int, id string) {
	at = slices.IndexFunc(members, func(member string) bool { return strings.HasPrefix(member, `"request_id"`) })
	return at, strings.Trim(members[at][len(`"request_id":`):], `"`)
}

// withUUIDs gives each request a UUID. If isChained, the other records have a UUID of their own beside the decision's.
func withUUIDs(isChained bool) func(members []string) string {
	uuid := func(seed string) string {
		sum := sha256.Sum256([]byte(seed))
		return fmt.Sprintf(`"%x-%x-%x-%x-%x"`, sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	}
	return func(members []string) string {
		at, id := requestOf(members)
		members[at] = `"request_id":` + uuid(id)
		if isChained && !strings.Contains(strings.Join(members, ","), `"decision":`) {
			members[at] = `"request_id":` + uuid("own "+id) + `,"decision_id":` + uuid(id)
		}
		return "{" + strings.Join(members, ",") + "}"
	}
}

// withUniqueNames gives each call an actor and a tool of its own.
func withUniqueNames(members []string) string {
	_, id := requestOf(members)
	for i, member := range members {
		if strings.HasPrefix(member, `"tool"`) || strings.HasPrefix(member, `"actor_uid"`) {
			members[i] = strings.TrimSuffix(member, `"`) + "-" + id + `"`
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
