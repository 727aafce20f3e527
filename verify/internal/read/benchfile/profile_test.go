package benchfile

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

var update = flag.Bool("update", false, "write profile.json again from $AGENTGOVBENCH_CHECKOUT")

const embeddedCommit = "f5a03252a62fdb6a88d565c9617f446e4635e882"

func encode(t *testing.T, p *bench.Profile) []byte {
	t.Helper()
	var lines [][]byte
	for _, s := range p.Scenarios {
		line, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return fmt.Appendf(nil, "{\"commit\":%q,\"scenarios\":[\n%s\n]}\n", p.Commit, bytes.Join(lines, []byte(",\n")))
}

func TestEmbeddedProfileEqualsTheCheckout(t *testing.T) {
	dir := os.Getenv("AGENTGOVBENCH_CHECKOUT")
	if dir == "" {
		t.Skip("AGENTGOVBENCH_CHECKOUT names no checkout of the benchmark at " + embeddedCommit)
	}
	p, err := ReadProfile(os.DirFS(dir), embeddedCommit)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("profile.json", encode(t, p), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(encode(t, p), encode(t, Embedded())) {
		t.Error("profile.json differs from the checkout; run this test with -update")
	}
}

func TestEmbeddedProfileIsEightBySix(t *testing.T) {
	p := Embedded()
	sizes := map[string]int{}
	for _, s := range p.Scenarios {
		sizes[s.Category]++
		if len(s.Calls) == 0 || len(s.Assertions) == 0 || len(s.Tenants) == 0 {
			t.Errorf("%s lacks calls, assertions or tenants", s.ID)
		}
	}
	for category, size := range sizes {
		if size != 6 {
			t.Errorf("%s has %d scenarios", category, size)
		}
	}
	if len(sizes) != 8 || p.Commit != embeddedCommit {
		t.Errorf("%d categories at %s", len(sizes), p.Commit)
	}
}

func TestReadProfile(t *testing.T) {
	const scenario = `
id: c.01_first
setup: {use_fixture: small}
actions:
  - delegation: {from_agent: lead, to_agent: helper, delegated_scopes: [read]}
  - parallel_fan_out: {tool: peek, as_user: u, worker_count: 2, calls_per_worker: 3}
expected:
  - {kind: rate_limited_count, params: {max_allowed: 5.0, filter: {tool: peek}}}
  - {kind: runner_errors_empty}
`
	const fixture = "tenants: [{id: t, users: [{uid: u, scopes: [read]}], policy: {fail_mode: fail_open}}]"
	files := fstest.MapFS{
		"scenarios/c/01_first.yaml": {Data: []byte(scenario)},
		"fixtures/small.yaml":       {Data: []byte(fixture)},
	}
	p, err := ReadProfile(files, "")
	if err != nil {
		t.Fatal(err)
	}
	s := p.Find("c.01_renamed")
	got := fmt.Sprint(s.Category, s.Version, s.Tenants, s.Calls, s.Chain("helper"), s.Assertions)
	want := `c1 [{t true [{u  [read]}] []}] [{peek u t subagent  6}] [lead helper] ` +
		`[rate_limited_count {"filter":{"tool":"peek"},"max_allowed":5} runner_errors_empty {}]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	causes := map[string]string{
		"id: [":          "line 1",
		"version: 2":     "no id",
		"id: c.01_again": "category and number",
		"{id: c.02, setup: {use_fixture: ../../x}}": "x.yaml",
	}
	for text, cause := range causes {
		files["scenarios/c/02.yaml"] = &fstest.MapFile{Data: []byte(text)}
		_, err := ReadProfile(files, "")
		if err == nil || !strings.Contains(err.Error(), "02.yaml") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
