package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/govverify/govverify/"

// layers lists the folders in the order in which data goes through them. A
// package may import its own layer and the earlier ones.
var layers = []string{
	"schemas",
	"bundle",
	"verify/finding",
	"verify/suite",
	"verify/internal/model",
	"verify/internal/read",
	"verify/internal/link",
	"verify/internal/calls",
	"verify/internal/prove",
	"verify/internal/judge",
	"verify/internal/explain",
	"verify",
	"reports",
	"cmd/govverify/internal/record",
	"cmd/govverify/internal/cli",
	"cmd/govverify",
}

func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return within(name, layer) })
}

// imports maps each package of the module to the paths that it imports.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		all[strings.TrimPrefix(paths[0], module)] = paths[1:]
	}
	return all
}

func TestOnlyRecordersListenOrStartPrograms(t *testing.T) {
	for name, paths := range imports(t) {
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, path := range paths {
			if (path == "os/exec" || path == "net/http") && !within(name, "cmd/govverify/internal") {
				t.Errorf("%s imports %s, but an audit runs nothing and fetches nothing", name, path)
			}
		}
	}
}
