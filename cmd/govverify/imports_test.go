package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists every package. Each imports only those after it.
var layers = []string{
	"cmd/govverify",
	"cmd/govverify/internal/cli",
	"cmd/govverify/internal/harness",
	"cmd/govverify/internal/tie",
	"cmd/govverify/internal/witness",
	"cmd/govverify/internal/hook",
	"cmd/govverify/internal/child",
	"cmd/govverify/internal/logfile",
	"cmd/govverify/internal/chain",
	"reports",
	"verify",
	"verify/internal/explain/sample",
	"verify/internal/explain/compare",
	"verify/internal/explain",
	"verify/internal/explain/trace",
	"verify/internal/explain/query",
	"verify/internal/judge/team",
	"verify/internal/judge/expression",
	"verify/internal/judge/row",
	"verify/internal/explain/reach",
	"verify/internal/judge",
	"verify/internal/judge/rules",
	"verify/internal/prove",
	"verify/internal/calls",
	"verify/internal/model/evidence",
	"verify/internal/explain/suggest",
	"verify/internal/read/unread",
	"verify/internal/read",
	"verify/internal/read/config",
	"verify/internal/read/bench",
	"verify/internal/link",
	"verify/internal/read/parse",
	"verify/internal/read/source",
	"verify/internal/read/frame",
	"verify/internal/read/hashchain",
	"verify/internal/model",
	"verify/internal/read/secret",
	"verify/internal/read/jsonscan",
	"verify/internal/link/sorter",
	"verify/internal/model/bounded",
	"verify/internal/model/phrase",
	"verify/finding",
	"bundle",
	"schemas",
}

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/govverify/govverify/"
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if len(lines) != len(layers) {
		t.Errorf("there are %d packages, and %d layers", len(lines), len(layers))
	}
	for _, line := range lines {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		if !slices.Contains(layers, name) {
			t.Errorf("%s has no layer", name)
		}
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, module)
			switch {
			case ours && slices.Index(layers, imported) <= slices.Index(layers, name):
				t.Errorf("%s imports %s, which lies above it", name, imported)
			case (path == "os/exec" || path == "net/http") && !strings.HasPrefix(name, "cmd/govverify/internal/"):
				t.Errorf("%s imports %s, but an audit runs nothing and fetches nothing", name, path)
			case path == "os" && name == "verify/internal/judge/rules":
				t.Error("the rules import os, but they read no file")
			}
		}
	}
}
