package verify_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const (
	subject     = "results/gateway.json"
	baseline    = "results/vanilla.json"
	decisions   = "results/logs/decisions.jsonl"
	receipts    = "results/logs/receipts.jsonl"
	fixture     = "results/logs/fixture.jsonl"
	sums        = "results/SHA256SUMS"
	pin         = "agentgovbench.commit"
	otherCommit = "0123456789abcdef0123456789abcdef01234567"
)

// token is put together here, so that no scanner takes this file for a leak.
var token = "ghp" + "_" + "Zk3vQ9xLm2Rt7Yb4Nc8Wd1Hs6Jp0Ga5Ue2Fi"

// A lab is honest evidence that a test then alters.
type lab struct {
	*testing.T
	files   sample.Lab
	options verify.Options
	isLogs  bool
	stale   bool // the checksums are not written again
	dir     string
	written bool
}

var honestLab = sync.OnceValue(func() sample.Lab { return sample.New("") })

func newLab(t *testing.T) *lab {
	return &lab{T: t, files: maps.Clone(honestLab()), dir: t.TempDir()}
}

// replace changes the first occurrence of old that follows after.
func (l *lab) replace(file, after, old, with string) {
	l.Helper()
	from := strings.Index(l.files[file], after)
	if from < 0 || !strings.Contains(l.files[file][from:], old) {
		l.Fatalf("%s has no %q after %q", file, old, after)
	}
	l.files[file] = l.files[file][:from] + strings.Replace(l.files[file][from:], old, with, 1)
}

func (l *lab) replaceAll(old, with string, files ...string) {
	for _, file := range files {
		l.files[file] = strings.ReplaceAll(l.files[file], old, with)
	}
}

// dropLines removes the requests that have a line with this text from some logs.
func (l *lab) dropLines(text string, files ...string) {
	var ids []string
	for line := range strings.Lines(l.files[decisions]) {
		if strings.Contains(line, text) {
			ids = append(ids, regexp.MustCompile(`"req-\d+"`).FindString(line))
		}
	}
	for _, file := range files {
		l.files[file] = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(l.files[file])), func(line string) bool {
			return slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(line, id) })
		}), "")
	}
}

type (
	result struct {
		Library   string                     `json:"scenario_library_version"`
		Runner    map[string]json.RawMessage `json:"runner"`
		Aggregate map[string]json.RawMessage `json:"aggregate"`
		Errors    json.RawMessage            `json:"runner_errors,omitempty"`
		Rows      []*row                     `json:"results"`
	}
	row struct {
		ID         string          `json:"scenario_id"`
		Version    int             `json:"scenario_version"`
		Category   string          `json:"category"`
		Passed     bool            `json:"passed"`
		Status     string          `json:"status,omitempty"`
		Outcome    json.RawMessage `json:"outcome,omitempty"`
		Assertions []*assertion    `json:"assertions"`
		leftOut    bool
	}
	assertion struct {
		Kind     string          `json:"kind"`
		Params   json.RawMessage `json:"params"`
		Passed   bool            `json:"passed"`
		Observed json.RawMessage `json:"observed"`
	}
)

func (r *result) row(prefix string) *row {
	return r.Rows[slices.IndexFunc(r.Rows, func(row *row) bool { return strings.HasPrefix(row.ID, prefix) })]
}

func (r *row) observe(observed string, passed bool) {
	r.Assertions[0].Observed, r.Assertions[0].Passed, r.Passed = []byte(observed), passed, passed
}

// edit changes a result, and writes its totals as the benchmark would.
func (l *lab) edit(file string, change func(*result)) {
	var r result
	l.must(json.Unmarshal([]byte(l.files[file]), &r))
	change(&r)
	passed, total := map[string]int{}, map[string]int{}
	for _, row := range r.Rows {
		for _, key := range []string{"", row.Category} {
			if !row.leftOut {
				total[key]++
			}
			if row.Passed && !row.leftOut {
				passed[key]++
			}
		}
	}
	var lines []string
	for _, category := range slices.Sorted(maps.Keys(total))[1:] {
		lines = append(lines, fmt.Sprintf(`{"category":%q,"passed":%d,"total":%d}`, category, passed[category], total[category]))
	}
	r.Aggregate["by_category"] = fmt.Appendf(nil, "[%s]", strings.Join(lines, ","))
	r.Aggregate["total_passed"], r.Aggregate["total_scenarios"] = fmt.Append(nil, passed[""]), fmt.Append(nil, total[""])
	text, err := json.MarshalIndent(r, "", "  ")
	l.must(err)
	l.files[file] = string(text)
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) config(text string) {
	l.options.Config = filepath.Join(l.TempDir(), "govverify.yaml")
	l.must(os.WriteFile(l.options.Config, []byte(text), 0o600))
}

// write saves the files once, and returns the results folder.
func (l *lab) write() string {
	if !l.written {
		if !l.stale {
			l.files.Sum()
		}
		l.must(l.files.Write(l.dir))
		l.written = true
	}
	return filepath.Join(l.dir, "results")
}

// audit also holds every report against the schema.
func (l *lab) audit() (report *finding.Report) {
	l.Helper()
	var err error
	if l.isLogs {
		report, err = verify.Logs(l.Context(), []string{l.write()}, l.options)
	} else {
		report, err = verify.Bundle(l.Context(), l.write(), l.options)
	}
	l.must(err)
	text, err := json.Marshal(report)
	l.must(err)
	if violations, err := schemas.Validate("report", text); err != nil || len(violations) > 0 {
		l.Errorf("the report breaks its schema: %v %v", violations, err)
	}
	return report
}

// broken lists the rules that have a finding, with ~ before one that only warns.
func broken(r *finding.Report) string {
	var ids []string
	for _, f := range r.Findings {
		if !f.Waived && f.Severity == finding.Warning {
			ids = append(ids, "~"+f.Rule)
		} else if !f.Waived {
			ids = append(ids, f.Rule)
		}
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

// logs replaces the lab with one honest request and the given lines, to be audited as logs.
func (l *lab) logs(lines ...line) {
	all := slices.Concat(honest("base-1"), honest("base-2"), lines)
	l.isLogs, l.files = true, sample.Lab{"results/audit.jsonl": joinLines(all)}
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(string(line) + "\n")
	}
	return text.String()
}

func honest(id string) []line { return []line{allow(0).id(id), arrive(5).id(id), invoked(9).id(id)} }

// A line is a native record of the request r, at so many milliseconds.
type line string

func head(key string, ms int) string {
	return fmt.Sprintf(`{%q:%q,"request_id":"r","tool":"read_file"`, key, time.UnixMilli(1_770_000_000_000+int64(ms)).UTC().Format(time.RFC3339Nano))
}

const party = `"tenant":"acme","actor_uid":"ada"`

func hashOf(arguments string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(arguments))) }

func allow(ms int) line {
	return line(fmt.Sprintf(`%s,%s,"decision":"allow","reason_code":"ok","policy_version":"7","delegation_chain":[],"arguments_hash":%q}`, head("timestamp", ms), party, hashOf(`{"a":1}`)))
}

func deny(ms int) line { return allow(ms).with(`"allow"`, `"deny"`) }

func arrive(ms int) line { return line(head("received_at", ms) + `,"arguments":{"a":1}}`) }

func invoked(ms int) line {
	return line(head("timestamp", ms) + "," + party + `,"invoked":true,"status":"success"}`)
}

func blocked(ms int) line {
	return invoked(ms).with(`true,"status":"success"`, `false,"status":"blocked"`)
}

func (l line) with(old, with string) line { return line(strings.Replace(string(l), old, with, 1)) }

func (l line) and(members string) line { return l[:len(l)-1] + "," + line(members) + "}" }

func (l line) id(id string) line { return l.with(`"r"`, `"`+id+`"`) }

func (l line) run(run string) line { return l.and(`"run_id":"` + run + `"`) }

// auditLogs leaves out the schema, which is slow on a large report.
func auditLogs(l *lab) *finding.Report {
	l.Helper()
	report, err := verify.Logs(l.Context(), []string{l.write()}, l.options)
	l.must(err)
	return report
}
