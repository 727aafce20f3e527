// Package sample makes up evidence: a whole lab for the demo and the tests, and
// logs of any size for the benchmarks. No real system is behind any of it.
package sample

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

// Bypassed is the scenario in which the demo lets a denied call through.
const Bypassed = "scope_inheritance.05_viewer_cannot_write"

// A Lab is the text of each file, by its path.
type Lab map[string]string

// New runs the built-in profile with and without a make-believe gateway. In the
// scenario named, if any, denied calls reach the tool all the same.
func New(bypassed string) Lab {
	profile := benchfile.Embedded()
	var list strings.Builder
	var governed, ungoverned []playback
	logs := &logs{run: "gateway"}
	for _, s := range profile.Scenarios {
		list.WriteString(s.Path() + "\n")
		t := play(s, true)
		governed = append(governed, t)
		ungoverned = append(ungoverned, play(s, false))
		for _, attempt := range t.attempts {
			logs.add(s, attempt, s.ID == bypassed)
		}
	}
	lab := Lab{
		"agentgovbench.commit":         profile.Commit + "\n",
		"scenario-files.txt":           list.String(),
		"results/environment.txt":      "Python 3.12.4\n" + profile.Commit + "\n",
		"results/gateway.json":         result("demo_gateway", governed),
		"results/vanilla.json":         result("vanilla", ungoverned),
		"results/logs/decisions.jsonl": logs.decisions.String(),
		"results/logs/receipts.jsonl":  logs.receipts.String(),
		"results/logs/fixture.jsonl":   logs.fixture.String(),
	}
	lab.Sum()
	return lab
}

// Sum writes the checksums of the results folder again.
func (lab Lab) Sum() {
	var sums strings.Builder
	for _, path := range slices.Sorted(maps.Keys(lab)) {
		name, inside := strings.CutPrefix(path, "results/")
		if inside && name != "SHA256SUMS" {
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256([]byte(lab[path])), name)
		}
	}
	lab["results/SHA256SUMS"] = sums.String()
}

// Write saves the files under a folder.
func (lab Lab) Write(dir string) error {
	for name, text := range lab {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
